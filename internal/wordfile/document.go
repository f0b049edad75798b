// Package wordfile joins parallel edits of a .docx file, paragraph by paragraph.
//
// The result is the original's file with the changed paragraphs put in, each with the pictures, links, styles, lists,
// footnotes and comments that it needs.
package wordfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"example.org/lwe/internal/ooxml"
)

// noteKinds describes what is kept in a part of its own, and referred to from the text by number.
var noteKinds = []struct{ kind, reference, element string }{
	{"footnotes", "w:footnoteReference", "w:footnote"},
	{"endnotes", "w:endnoteReference", "w:endnote"},
	{"comments", "w:commentReference", "w:comment"},
}

type document struct {
	label string
	// level is the detail in which it can be compared with the base.
	level detail
	pkg   *ooxml.Package
	part  string
	root  *ooxml.Node
	// notes holds footnotes, endnotes and comments by the name of the element that refers to them, and their number.
	notes map[[2]string]*ooxml.Node
	// styles holds the styles by their id, and bookmarks their names by their number.
	styles    map[string]*ooxml.Node
	bookmarks map[string]string
	digests   map[string]string
	// defaults holds the properties that no style changes.
	defaults *ooxml.Node
	// copied names the parts that the result has taken from it, and lists maps its lists to the result's.
	copied, lists map[string]string
}

func open(label string, data []byte, budget *ooxml.Budget) (*document, error) {
	pkg, err := ooxml.Open(data, budget)
	if err != nil {
		return nil, err
	}
	d := &document{
		label: label, pkg: pkg, part: pkg.Linked("", "officeDocument"), notes: map[[2]string]*ooxml.Node{},
		styles: map[string]*ooxml.Node{}, bookmarks: map[string]string{}, digests: map[string]string{},
		copied: map[string]string{}, lists: map[string]string{},
	}
	if d.root = pkg.Tree(d.part); d.body() == nil {
		return nil, cmp.Or(pkg.Err(), errors.New("it is not a Word document"))
	}
	for _, k := range noteKinds {
		for _, n := range d.linked(k.kind).Named(k.element) {
			d.notes[[2]string{k.reference, n.Get("w:id")}] = n
		}
	}
	d.defaults = d.linked("styles").Child("w:docDefaults")
	for _, style := range d.linked("styles").Named("w:style") {
		d.styles[style.Get("w:styleId")] = style
	}
	for n := range d.root.All() {
		if n.Name == "w:bookmarkStart" {
			d.bookmarks[n.Get("w:id")] = n.Get("w:name")
		}
	}
	return d, pkg.Err()
}

func (d *document) body() *ooxml.Node { return d.root.Child("w:body") }

func (d *document) linked(kind string) *ooxml.Node { return d.pkg.Tree(d.pkg.Linked(d.part, kind)) }

// note returns the footnote, endnote or comment that an element refers to, if any.
func (d *document) note(n *ooxml.Node) *ooxml.Node {
	name := n.Name
	if strings.HasPrefix(name, "w:commentRange") {
		name = "w:commentReference"
	}
	return d.notes[[2]string{name, n.Get("w:id")}]
}

// styleNamed returns the id of the style that has this name, or "". Programs change ids, but not names.
func (d *document) styleNamed(name string) string {
	for _, style := range d.linked("styles").Named("w:style") {
		if strings.EqualFold(style.Child("w:name").Get("w:val"), name) {
			return style.Get("w:styleId")
		}
	}
	return ""
}

// text returns what some blocks say, for a person to read.
func (d *document) text(blocks ...*ooxml.Node) string {
	var text strings.Builder
	for _, block := range blocks {
		for n := range block.All() {
			switch {
			case text.Len() > 10_000:
			case n.Name == "w:t":
				text.WriteString(n.Text)
			case n.Name == "w:p" && text.Len() > 0:
				text.WriteString(" ¶ ")
			case n.Name == "w:drawing":
				text.WriteString("[picture]")
			case strings.HasSuffix(n.Name, "Reference") && d.note(n) != nil:
				text.WriteString(" [" + d.note(n).TextOf("t") + "]")
			case slices.Contains([]string{"w:headerReference", "w:footerReference"}, n.Name):
				text.WriteString(d.pkg.Tree(d.pkg.Link(d.part, n.Get("r:id")).Target).TextOf("t") + " ")
			}
		}
	}
	return strings.TrimSpace(text.String())
}
