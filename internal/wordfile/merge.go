package wordfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/ooxml"
)

// containers are the blocks whose children are merged one by one, where several people changed them.
var containers = set("tbl tr tc sdt sdtContent")

// settings are the children of a container that there may be only one of.
var settings = set("tblPr tblGrid tblPrEx trPr tcPr sdtPr sdtEndPr sectPr")

type merger struct {
	base    *document
	referee *merge.Referee
	// origins holds the version of each block of the result that is not the base's.
	origins map[*ooxml.Node]*document
	// originalStyles holds the base's styles as they were before any version's were taken.
	originalStyles map[string]*ooxml.Node
}

// draft is one version of a container.
type draft struct {
	*document
	node *ooxml.Node
}

// Merge joins the changes that each version made to base. Tables are merged by row and by cell. What several people
// inserted at one place is all kept. Where they changed the same paragraph and the referee has no choice, the result
// has each one's, between marked lines.
func Merge(base []byte, versions []merge.Version, referee *merge.Referee) ([]byte, error) {
	budget := new(ooxml.Budget)
	m := &merger{referee: referee, origins: map[*ooxml.Node]*document{}}
	var err error
	if m.base, err = open("", base, budget); err != nil {
		return nil, merge.Blame("", err)
	}
	m.originalStyles = map[string]*ooxml.Node{}
	for id, style := range m.base.styles {
		m.originalStyles[id] = style.Clone()
	}
	var drafts []draft
	for _, v := range versions {
		d, err := open(v.Label, v.Content, budget)
		if err != nil {
			return nil, merge.Blame(v.Label, err)
		}
		if m.savedAlike(d) {
			d.level = fine
		}
		m.matchLists(d)
		drafts = append(drafts, draft{d, d.body()})
	}
	body := m.container(m.base.body(), drafts, "")
	for _, d := range slices.Backward(drafts) {
		m.takeStyles(d.document)
	}
	newAssembler(m).assemble(body)
	for _, d := range drafts {
		m.base.pkg.Fail(d.pkg.Err())
	}
	return m.base.pkg.Pack()
}

// savedAlike reports whether a version was saved by the base's program, and so left the details of what was not edited.
// A template's name for its program is not to be trusted, so most paragraphs have to bear it out.
func (m *merger) savedAlike(d *document) bool {
	if d.pkg.Application() != m.base.pkg.Application() {
		return false
	}
	old, now, balance := m.base.body().Kids, d.body().Kids, 0
	merge.Unchanged(m.base.keys(old, coarse), d.keys(now, coarse), func(i, j int) {
		if balance--; m.base.key(old[i], deliberate) == d.key(now[j], deliberate) {
			balance += 5
		}
	})
	return balance >= 0
}

// container returns the base's container with the changes of every draft. within names it for the holder.
func (m *merger) container(base *ooxml.Node, drafts []draft, within string) *ooxml.Node {
	old := blocks(base)
	var outlines []merge.Outline
	own := make([][]*ooxml.Node, len(drafts))
	for i, d := range drafts {
		own[i] = blocks(d.node)
		outlines = append(outlines, merge.Outline{Base: m.base.keys(old, d.level), Items: d.keys(own[i], d.level)})
	}
	out, at := &ooxml.Node{Name: base.Name, Attrs: base.Attrs}, 0
	for _, stretch := range merge.Stretches(outlines) {
		out.Add(old[at:stretch.Start]...)
		at = stretch.End
		var readings []reading
		for _, r := range stretch.Readings {
			next := reading{document: drafts[r.Version].document}
			for _, item := range r.Items {
				if item.InBase {
					next.blocks = append(next.blocks, old[item.Index])
				} else {
					next.blocks = append(next.blocks, own[r.Version][item.Index])
					m.origins[own[r.Version][item.Index]] = next.document
				}
			}
			readings = append(readings, next)
		}
		out.Add(m.settle(base, old[stretch.Start:stretch.End], readings, placeOf(within, old, stretch.Start))...)
	}
	out.Add(old[at:]...)
	m.mend(out, base, drafts)
	return out
}

// blocks returns the children that are merged as a list.
func blocks(container *ooxml.Node) []*ooxml.Node {
	return slices.DeleteFunc(slices.Clone(container.Kids), func(n *ooxml.Node) bool { return settings[n.Name] })
}

// mend gives a container its settings, and the paragraph with which a cell must end.
func (m *merger) mend(out, base *ooxml.Node, drafts []draft) {
	if last := len(out.Kids) - 1; out.Name == "w:tc" && (last < 0 || out.Kids[last].Name != "w:p") {
		out.Add(ooxml.New("w:p"))
	}
	var first []*ooxml.Node
	for name := range strings.FieldsSeq("w:sdtPr w:sdtEndPr w:tblPr w:tblGrid w:tblPrEx w:trPr w:tcPr w:sectPr") {
		var ballot merge.Ballot[*ooxml.Node]
		for _, d := range drafts {
			was, now, level := base.Child(name), d.node.Child(name), min(d.level, deliberate)
			if d.key(now, level) != m.base.key(was, level) || name == "w:tblGrid" && d.key(now, d.level) != m.base.key(was, d.level) {
				ballot.Cast(d.label, d.key(now, level), cmp.Or(d.text(now), "Changed it"), now)
				m.origins[now] = d.document
			}
		}
		choice := 0
		if name == "w:sectPr" && len(ballot.Values) > 1 {
			choice = max(m.referee.Decide(merge.Clash{Place: "Page, header and footer", Was: m.base.text(base.Child(name)), Options: ballot.Options}), 0)
		}
		if chosen := append(ballot.Values, base.Child(name))[choice]; name == "w:sectPr" {
			out.Add(chosen)
		} else if chosen != nil {
			first = append(first, chosen)
		}
	}
	out.Kids = append(first, out.Kids...)
}

var blockNames = map[string]string{"w:tbl": "table", "w:tr": "row", "w:tc": "cell", "w:sdt": "field", "w:sdtContent": "content"}

// placeOf names a block by its number among those of its kind in the original, as in "table 1, row 2, cell 3".
func placeOf(within string, blocks []*ooxml.Node, at int) func() string {
	return func() string {
		if at == len(blocks) {
			return within + "end"
		}
		number := len((&ooxml.Node{Kids: blocks[:at+1]}).Named(blocks[at].Name))
		return fmt.Sprint(within, cmp.Or(blockNames[blocks[at].Name], "paragraph"), " ", number)
	}
}

// reading is a stretch of blocks as one version left it.
type reading struct {
	*document
	blocks []*ooxml.Node
}

func (m *merger) originOf(block *ooxml.Node) *document { return cmp.Or(m.origins[block], m.base) }

func (m *merger) keyOf(blocks []*ooxml.Node, level detail) string {
	var keys []string
	for _, block := range blocks {
		keys = append(keys, m.originOf(block).key(block, level))
	}
	return strings.Join(keys, "\x00")
}

func (m *merger) settle(parent *ooxml.Node, old []*ooxml.Node, readings []reading, place func() string) []*ooxml.Node {
	if len(readings) == 1 {
		return readings[0].blocks
	}
	if drafts := inner(old, readings); drafts != nil {
		return []*ooxml.Node{m.container(old[0], drafts, place()+", ")}
	}
	var ballot merge.Ballot[[]*ooxml.Node]
	level := deliberate
	for _, r := range readings {
		level = min(level, r.level)
	}
	for _, r := range readings {
		if own := min(r.level, deliberate); m.keyOf(r.blocks, own) == m.keyOf(old, own) {
			continue
		}
		var texts []string
		for _, block := range r.blocks {
			texts = append(texts, m.originOf(block).text(block))
		}
		text := strings.Join(texts, " ¶ ")
		if len(r.blocks) == 0 {
			text = "(deleted)"
		} else if text == m.base.text(old...) {
			text += " (format changed)"
		}
		ballot.Cast(r.label, m.keyOf(r.blocks, level), text, r.blocks)
	}
	if len(ballot.Values) == 0 {
		return readings[0].blocks
	}
	if len(ballot.Values) == 1 || len(old) == 0 {
		return slices.Concat(ballot.Values...)
	}
	name := place()
	clash := merge.Clash{
		Place: strings.ToUpper(name[:1]) + name[1:], Was: m.base.text(old...), Options: ballot.Options,
		Marked: parent.Name == "w:body" || parent.Name == "w:tc",
	}
	choice := m.referee.Decide(clash)
	if choice >= 0 || !clash.Marked {
		return ballot.Values[max(choice, 0)]
	}
	var marked []*ooxml.Node
	for i, blocks := range ballot.Values {
		marked = append(append(marked, marker("the version from "+strings.Join(ballot.Options[i].By, " and "))), blocks...)
	}
	return append(marked, marker("keep what is right and delete the marked lines"))
}

// inner returns the drafts of a container that everyone changed in place, or nil. If anyone changed the number of a
// table's columns, its rows no longer fit together.
func inner(old []*ooxml.Node, readings []reading) (drafts []draft) {
	for _, r := range readings {
		if len(old) != 1 || len(r.blocks) != 1 || r.blocks[0].Name != old[0].Name || !containers[old[0].Name] ||
			len(r.blocks[0].Child("w:tblGrid").Children()) != len(old[0].Child("w:tblGrid").Children()) ||
			len(r.blocks[0].Named("w:tc")) != len(old[0].Named("w:tc")) {
			return nil
		}
		drafts = append(drafts, draft{r.document, r.blocks[0]})
	}
	return drafts
}

func marker(text string) *ooxml.Node {
	return ooxml.New("w:p").Add(ooxml.New("w:r").Add(
		ooxml.New("w:rPr").Add(ooxml.New("w:highlight", "w:val", "yellow")), &ooxml.Node{Name: "w:t", Text: merge.Mark + " " + text + ">>"}))
}

// Paragraphs returns the text of each paragraph, those in tables included.
func Paragraphs(data []byte) ([]string, error) {
	d, err := open("", data, new(ooxml.Budget))
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for n := range d.body().All() {
		switch n.Name {
		case "w:p":
			text.WriteByte(0)
		case "w:t":
			text.WriteString(n.Text)
		}
	}
	return strings.Split(text.String(), "\x00")[1:], nil
}
