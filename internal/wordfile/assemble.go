package wordfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/ooxml"
)

const typePrefix = "application/vnd.openxmlformats-officedocument.wordprocessingml."

// assembler makes blocks from several files into one: it brings over what they refer to, and numbers it all anew.
type assembler struct {
	*merger
	// numbers holds the new number of each bookmark and comment, by what it is. Its two ends may come from two files.
	numbers map[string]string
	last    int
	placed  map[string]bool
	// notes holds the new footnotes, endnotes and comments by kind, in the order of the text, as LibreOffice needs them.
	notes map[string][]*ooxml.Node
}

func newAssembler(m *merger) *assembler {
	return &assembler{merger: m, numbers: map[string]string{}, placed: map[string]bool{}, notes: map[string][]*ooxml.Node{}}
}

func (a *assembler) assemble(body *ooxml.Node) {
	a.base.body().Kids = a.adopt(body, a.base, "").Kids
	for _, k := range noteKinds {
		if root := a.base.linked(k.kind); root != nil {
			root.Kids = append(slices.DeleteFunc(root.Kids, func(n *ooxml.Node) bool { return !isSeparator(n) }), a.notes[k.kind]...)
		}
	}
}

func isSeparator(note *ooxml.Node) bool {
	return note.Get("w:type") != "" && note.Get("w:type") != "normal"
}

// adopt returns a copy of a node that fits into the result, or nil if it has no place there. It is in the main part,
// or in that of a kind of note.
func (a *assembler) adopt(n *ooxml.Node, from *document, kind string) *ooxml.Node {
	if origin := a.origins[n]; origin != nil && origin != from {
		from = origin
		declare(a.base.root, from.root)
	}
	adopted := &ooxml.Node{Name: n.Name, Attrs: slices.Clone(n.Attrs), Text: n.Text}
	if a.base.pkg.Fail(a.base.pkg.Budget.Spend(200)); a.base.pkg.Err() != nil {
		return adopted
	}
	if !a.renumber(adopted, from, kind) {
		return nil
	}
	if from != a.base {
		a.bringOver(adopted, from, kind)
	}
	for _, kid := range n.Kids {
		adopted.Add(a.adopt(kid, from, kind))
	}
	return adopted
}

func (a *assembler) next() string {
	a.last++
	return strconv.Itoa(a.last)
}

// renumber reports whether the element stays. A paragraph that clashes is there twice, but a bookmark may not be.
func (a *assembler) renumber(n *ooxml.Node, from *document, kind string) bool {
	n.Set("w14:textId", "")
	if id := n.Get("w14:paraId"); id != "" && a.placed[id] {
		n.Set("w14:paraId", "")
	} else {
		a.placed[id] = true
	}
	note, identity := from.note(n), ""
	switch {
	case strings.HasPrefix(n.Name, "w:bookmark"):
		identity = "bookmark " + from.bookmarks[n.Get("w:id")]
	case note != nil && kind != "":
		return false
	case note != nil && note.Name == "w:comment":
		identity = "comment " + note.Get("w:author") + note.Get("w:date") + note.TextOf("t")
		if a.placed[n.Name+identity] { // Someone may have said the same twice in a minute.
			identity += from.label + n.Get("w:id")
		}
	case n.Name == "wp:docPr":
		n.Set("id", a.next())
	case note == nil && n.Get("w:author") != "" && n.Get("w:id") != "" && n.Name != "w:comment" && !strings.Contains(n.Name, "Range"):
		n.Set("w:id", a.next())
	}
	if identity != "" {
		if a.placed[n.Name+identity] {
			return false
		}
		a.placed[n.Name+identity], a.numbers[identity] = true, cmp.Or(a.numbers[identity], a.next())
		n.Set("w:id", a.numbers[identity])
	}
	for _, k := range noteKinds {
		if n.Name == k.reference && note != nil {
			a.addNote(n, note, from, k.kind)
		}
	}
	return true
}

func (a *assembler) addNote(reference, note *ooxml.Node, from *document, kind string) {
	root := a.need(kind, from)
	if note.Name != "w:comment" { // They follow the separators, without a gap.
		first := 1
		for _, n := range root.Kids {
			if id, err := strconv.Atoi(n.Get("w:id")); err == nil && isSeparator(n) {
				first = max(first, id+1)
			}
		}
		reference.Set("w:id", strconv.Itoa(first+len(a.notes[kind])))
	}
	adopted := a.adopt(note, from, kind)
	adopted.Set("w:id", reference.Get("w:id"))
	a.notes[kind] = append(a.notes[kind], adopted)
}

// need returns the result's part of a kind, ready for content from a version. If there is none it is made.
func (m *merger) need(kind string, from *document) *ooxml.Node {
	root, theirs := m.base.linked(kind), from.linked(kind)
	if root == nil {
		root = ooxml.New(theirs.Name)
		for _, n := range theirs.Kids {
			if strings.HasSuffix(kind, "notes") && isSeparator(n) {
				root.Add(n.Clone())
			}
		}
		m.base.pkg.Attach(m.base.part, kind, "word/"+kind+".xml", typePrefix+kind+"+xml", root)
	}
	declare(root, theirs)
	return root
}

// declare gives a root the namespaces of another.
func declare(root, other *ooxml.Node) {
	for _, a := range other.Attrs {
		if strings.HasPrefix(a.Name, "xmlns:") && root.Get(a.Name) == "" {
			root.Set(a.Name, a.Value)
		}
	}
	ignorable := strings.Fields(root.Get("mc:Ignorable") + " " + other.Get("mc:Ignorable"))
	slices.Sort(ignorable)
	root.Set("mc:Ignorable", strings.Join(slices.Compact(ignorable), " "))
}

// bringOver gives the result what an element of a version refers to.
func (a *assembler) bringOver(n *ooxml.Node, from *document, kind string) {
	for i, attr := range n.Attrs {
		if !strings.HasPrefix(attr.Name, "r:") && attr.Name != "o:relid" {
			continue
		}
		ours, theirs := a.base.part, from.part
		if kind != "" {
			ours, theirs = a.base.pkg.Linked(ours, kind), from.pkg.Linked(theirs, kind)
		}
		if link := from.pkg.Link(theirs, attr.Value); link.ID != "" {
			n.Attrs[i].Value = a.base.pkg.Import(ours, from.pkg, link, from.copied)
		}
	}
	a.translate(n, from)
}
