package wordfile

import (
	"slices"
	"strconv"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/ooxml"
)

var styleReferences = set("pStyle rStyle tblStyle basedOn next link styleLink numStyleLink")

// translate makes an element of a version name the result's style or list.
func (m *merger) translate(n *ooxml.Node, from *document) {
	if styleReferences[n.Name] {
		n.Set("w:val", m.style(n.Get("w:val"), from))
	} else if n.Name == "w:numId" && n.Get("w:val") != "0" {
		n.Set("w:val", m.list(n.Get("w:val"), from))
	}
}

// style returns the result's id for a style of a version, and copies one that the result lacks.
func (m *merger) style(id string, from *document) string {
	style := from.styles[id]
	if style == nil {
		return id
	}
	if ours, ok := from.copied["style "+id]; ok {
		return ours
	}
	ours := m.base.styleNamed(style.Child("w:name").Get("w:val"))
	if from.copied["style "+id] = ours; ours != "" {
		return ours
	}
	for ours = id; m.base.styles[ours] != nil; {
		ours += "1"
	}
	style = style.Clone()
	style.Set("w:styleId", ours)
	style.Set("w:default", "")
	m.base.styles[ours], from.copied["style "+id] = style, ours
	m.need("styles", from).Add(style)
	for n := range style.All() {
		m.translate(n, from)
	}
	return ours
}

// takeStyles takes the styles that a version redefined, if it was saved by the base's program.
func (m *merger) takeStyles(from *document) {
	if from.level == coarse {
		return
	}
	for _, theirs := range from.linked("styles").Named("w:style") {
		id := theirs.Get("w:styleId")
		if m.originalStyles[id] == nil {
			continue
		}
		for _, name := range []string{"w:pPr", "w:rPr"} {
			ours, now := m.base.styles[id].Child(name), theirs.Child(name)
			if ours != nil && now != nil && from.key(now, deliberate) != m.base.key(m.originalStyles[id].Child(name), deliberate) {
				ours.Kids = now.Clone().Kids
				for n := range ours.All() {
					m.translate(n, from)
				}
			}
		}
	}
}

// matchLists learns a version's numbers for the base's lists, from the paragraphs that have the same words in both.
func (m *merger) matchLists(from *document) {
	items := func(d *document) (texts, lists []string) {
		for n := range d.body().All() {
			if list := n.Child("w:pPr", "w:numPr", "w:numId").Get("w:val"); list != "" && list != "0" {
				texts, lists = append(texts, n.TextOf("t")), append(lists, list)
			}
		}
		return texts, lists
	}
	oldTexts, ours := items(m.base)
	texts, theirs := items(from)
	merge.Unchanged(oldTexts, texts, func(i, j int) {
		if listKind(m.base, ours[i]) == listKind(from, theirs[j]) {
			from.lists[theirs[j]] = ours[i]
		}
	})
}

// definition returns a list and the abstract list that it follows.
func definition(d *document, id string) (list, abstract *ooxml.Node) {
	all := d.linked("numbering").Children()
	if i := slices.IndexFunc(all, func(n *ooxml.Node) bool { return n.Name == "w:num" && n.Get("w:numId") == id }); i >= 0 {
		list = all[i]
	}
	id = list.Child("w:abstractNumId").Get("w:val")
	if i := slices.IndexFunc(all, func(n *ooxml.Node) bool { return n.Name == "w:abstractNum" && n.Get("w:abstractNumId") == id }); i >= 0 {
		abstract = all[i]
	}
	return list, abstract
}

// listKind says whether a list has bullets, numbers or letters.
func listKind(d *document, id string) string {
	_, abstract := definition(d, id)
	return abstract.Child("w:lvl", "w:numFmt").Get("w:val")
}

// list returns the result's number for a list of a version, and copies one that is new.
func (m *merger) list(id string, from *document) string {
	if ours := from.lists[id]; ours != "" {
		return ours
	}
	list, abstract := definition(from, id)
	if list == nil || abstract == nil {
		return "0"
	}
	root, last := m.need("numbering", from), 0
	for _, n := range root.Kids {
		number, _ := strconv.Atoi(n.Get("w:numId") + n.Get("w:abstractNumId")) // It has one of them at most.
		last = max(last, number)
	}
	ours := strconv.Itoa(last + 1)
	from.lists[id], list, abstract = ours, list.Clone(), abstract.Clone()
	list.Set("w:numId", ours)
	list.Need("w:abstractNumId").Set("w:val", ours)
	abstract.Set("w:abstractNumId", ours)
	abstract.Remove("w:nsid") // Word joins the lists that share one.
	root.Place(abstract, "w:numPicBullet")
	root.Place(list, "w:numPicBullet", "w:abstractNum")
	for n := range abstract.All() {
		n.Remove("w:lvlPicBulletId")
		m.translate(n, from)
	}
	return ours
}
