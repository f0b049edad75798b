package fieldfile

import (
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

const (
	xmlNamespace = "http://www.w3.org/XML/1998/namespace"
	xmlBlanks    = " \t\r\n"
)

// declaration has been dealt with by decode. encoding/xml would refuse its encoding, and version 1.1.
var declaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*\?>`)

type xmlParser struct {
	*xml.Decoder
	budget
}

// parseXML returns the root element. No entity that a document type declares is ever expanded or fetched.
func parseXML(text string) (*node, error) {
	declared := declaration.FindString(text)
	text = strings.Repeat("\n", strings.Count(declared, "\n")) + text[len(declared):]
	p := &xmlParser{Decoder: xml.NewDecoder(strings.NewReader(text))}
	p.Entity = xml.HTMLEntity
	document := &node{}
	err := p.content(document, 0, false)
	if syntax, is := errors.AsType[*xml.SyntaxError](err); is {
		remedy := "correct it there"
		if strings.Contains(syntax.Msg, "entity") {
			remedy = "write & as &amp; and spell out any entities of its own, which LWE does not expand"
		}
		return nil, fmt.Errorf("line %d: it is not valid XML (%.200s); %s", syntax.Line, syntax.Msg, remedy)
	}
	if !errors.Is(err, io.EOF) {
		line, _ := p.InputPos()
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	switch len(document.children) {
	case 0:
		return nil, errors.New("its XML holds no element")
	case 1:
		return document.children[0], nil
	}
	document.kind, document.element = mapNode, true // fields without an element around them
	return document, nil
}

// content reads up to the end of an element.
func (p *xmlParser) content(n *node, depth int, preserve bool) error {
	var text strings.Builder
	for {
		token, err := p.Token()
		switch token := token.(type) {
		case nil:
			return err
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			child, err := p.element(token, depth+1, preserve)
			if err != nil {
				return err
			}
			n.kind, n.children = mapNode, append(n.children, child)
		case xml.EndElement:
			if n.text = text.String(); !preserve || n.kind == mapNode {
				n.text = strings.Trim(n.text, xmlBlanks)
			}
			if n.kind == mapNode && n.text != "" {
				return fmt.Errorf("<%.80s> mixes text and elements; in text, write < as &lt;", n.name)
			}
			return nil
		}
	}
}

func (p *xmlParser) element(start xml.StartElement, depth int, preserve bool) (*node, error) {
	if err := p.spend(depth); err != nil {
		return nil, err
	}
	n, encoded := &node{name: start.Name.Local, element: true}, false
	for _, a := range start.Attr {
		if err := p.spend(depth); err != nil {
			return nil, err
		}
		switch {
		case a.Name == xml.Name{Space: xmlNamespace, Local: "space"}:
			preserve = a.Value == "preserve"
		case a.Name.Local == "encoding" && a.Value == "base64":
			encoded = true
		case a.Name.Local != "xmlns" && a.Name.Space != "xmlns" && a.Name.Space != "xsi" &&
			!strings.HasPrefix(a.Name.Space, "http://www.w3.org/"):
			n.attributes = append(n.attributes, &node{name: a.Name.Local, text: a.Value})
		}
	}
	if err := p.content(n, depth, preserve); err != nil || !encoded {
		return n, err
	}
	text, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(n.text), ""))
	if n.text = string(text); err != nil {
		return nil, fmt.Errorf("<%.80s> says that it holds base64, and does not", n.name)
	}
	return n, nil
}
