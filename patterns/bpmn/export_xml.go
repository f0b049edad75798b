package bpmn

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// tag is an element to be written. Package xml cannot be told which prefixes to use, and modellers want the usual ones.
type tag struct {
	name     string
	attrs    []string // names and values in turn
	text     string
	children []*tag
}

func newTag(name string, attrs ...string) *tag { return &tag{name: name, attrs: attrs} }

func (t *tag) set(name, value string) { t.attrs = append(t.attrs, name, value) }

func (t *tag) get(name string) string {
	for pair := range slices.Chunk(t.attrs, 2) {
		if pair[0] == name {
			return pair[1]
		}
	}
	return ""
}

func (t *tag) id() string { return t.get("id") }

func (t *tag) with(children ...*tag) *tag {
	t.children = append(t.children, children...)
	return t
}

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder does not fail
	return out.String()
}

// write leaves out the attributes that are empty.
func (t *tag) write(out *bytes.Buffer, indent string) {
	out.WriteString(indent + "<" + t.name)
	for pair := range slices.Chunk(t.attrs, 2) {
		if pair[1] != "" {
			out.WriteString(" " + pair[0] + `="` + escaped(pair[1]) + `"`)
		}
	}
	switch {
	case len(t.children) > 0:
		out.WriteString(">\n")
		for _, child := range t.children {
			child.write(out, indent+"  ")
		}
		out.WriteString(indent + "</" + t.name + ">\n")
	case t.text != "":
		out.WriteString(">" + strings.ReplaceAll(escaped(t.text), "&#34;", `"`) + "</" + t.name + ">\n")
	default:
		out.WriteString("/>\n")
	}
}

func (t *tag) extend(own *settings) error {
	if own == nil {
		return nil
	}
	text, err := json.Marshal(own)
	t.with(newTag("extensionElements").with(&tag{name: "lwe:settings", text: string(text)}))
	return err
}

const poolID, collaborationID, processID = "pool", "collaboration", "process"

func laneID(lane int) string { return "lane_" + strconv.Itoa(lane+1) }

// document writes the model, with each element's children in the order of the schema.
func (x *exporter) document() ([]byte, error) {
	head := *x.path
	head.Name, head.Activities, head.Services, head.Aliases = "", nil, nil, nil
	process := newTag("process", "id", processID, "name", x.path.Name, "isExecutable", "false")
	if x.path.Description != "" {
		process.with(&tag{name: "documentation", text: x.path.Description})
	}
	if err := process.extend(&settings{Path: &head}); err != nil {
		return nil, err
	}
	lanes := newTag("laneSet", "id", "lanes")
	for i, role := range x.lanes {
		lanes.with(newTag("lane", "id", laneID(i), "name", model.Humanise(role)))
	}
	process.with(lanes)
	incoming, outgoing := map[*node][]*tag{}, map[*node][]*tag{}
	for _, f := range x.flows {
		incoming[f.to] = append(incoming[f.to], &tag{name: "incoming", text: f.id()})
		outgoing[f.from] = append(outgoing[f.from], &tag{name: "outgoing", text: f.id()})
	}
	for _, n := range x.nodes {
		if err := n.extend(n.own); err != nil {
			return nil, err
		}
		process.with(n.with(slices.Concat(incoming[n], outgoing[n], n.details)...))
		lanes.children[n.lane].with(&tag{name: "flowNodeRef", text: n.id()})
	}
	for _, f := range x.flows {
		process.with(f.tag)
	}
	root := newTag("definitions", "xmlns", modelSpace, "xmlns:bpmndi", "http://www.omg.org/spec/BPMN/20100524/DI",
		"xmlns:dc", "http://www.omg.org/spec/DD/20100524/DC", "xmlns:di", "http://www.omg.org/spec/DD/20100524/DI",
		"xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance", "xmlns:lwe", ownSpace,
		"id", "definitions", "targetNamespace", ownSpace, "exporter", "LWE")
	root.with(x.named...).with(
		newTag("collaboration", "id", collaborationID).with(newTag("participant", "id", poolID, "name", x.path.Name, "processRef", processID)),
		process, x.drawing())
	out := bytes.NewBufferString(xml.Header)
	root.write(out, "")
	return out.Bytes(), nil
}
