package wordfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/ooxml"
)

func set(names string) map[string]bool {
	found := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		found["w:"+name] = true
	}
	return found
}

var (
	// noise is what programs add and drop as they please.
	noise = set("proofErr lastRenderedPageBreak bookmarkStart bookmarkEnd lang noProof footnoteRef endnoteRef annotationRef")
	// plainly holds the properties that survive being saved by another program.
	plainly = set("b i u strike color sz highlight vertAlign caps jc pStyle numPr ilvl gridSpan vMerge sectPr ins del")
	// chosen holds the further properties that count as deliberate.
	chosen = set("rFonts ind spacing shd pBdr tcBorders tblBorders top bottom left right smallCaps vanish tabs tab " +
		"pageBreakBefore keepNext vAlign tblStyle rStyle pgSz pgMar cols")
	// offValues are values that say the same as leaving the property out.
	offValues = []string{"0", "false", "off", "none", "auto", "000000", "baseline", "left", "start", "normal"}
	// unwrapped are elements whose content counts, but not they themselves.
	unwrapped = set("smartTag fldSimple customXml")
)

// detail says which properties a key takes in.
type detail int

const (
	// coarse is for files that different programs saved, which rewrite all other properties.
	coarse detail = iota
	// deliberate adds those that only a person changes. fine has all, some of which a program changes by itself.
	deliberate
	fine
)

// keyer describes blocks so that those which look the same get the same key, however their runs were cut.
type keyer struct {
	*document
	level detail
	out   strings.Builder
	// run holds the properties of the text that was written last.
	run string
	// style is the id of the current paragraph's style.
	style string
	// inNote keeps a note or a header from leading to itself.
	inNote bool
}

func (d *document) key(block *ooxml.Node, level detail) string {
	k := &keyer{document: d, level: level}
	k.add(block)
	d.pkg.Fail(d.pkg.Budget.Spend(k.out.Len()))
	return k.out.String()
}

func (d *document) keys(blocks []*ooxml.Node, level detail) []string {
	keys := make([]string, len(blocks))
	for i, block := range blocks {
		keys[i] = d.key(block, level)
	}
	return keys
}

func (k *keyer) add(n *ooxml.Node) {
	switch {
	case n == nil || noise[n.Name] || k.pkg.Err() != nil:
	case n.Name == "w:r":
		k.addRun(n)
	case n.Name == "w:t" || n.Name == "w:delText":
		k.out.WriteString(n.Text)
	case n.Name == "w:sectPr":
		k.addSection(n)
	case strings.HasSuffix(n.Name, "Pr") && strings.HasPrefix(n.Name, "w:") || n.Name == "w:tblGrid" || n.Name == "w:tblPrEx":
		k.out.WriteString(k.properties(n))
		k.add(n.Child("w:sectPr"))
	case k.note(n) != nil:
		k.addOnce(k.part, k.note(n))
	case n.Name == "w:drawing" || n.Name == "w:pict" || n.Name == "w:object" || n.Name == "mc:AlternateContent":
		k.addPicture(n)
	case n.Name == "w:instrText" || n.Name == "w:fldChar":
		if k.level > coarse {
			k.out.WriteString(strings.TrimSpace(n.Text))
		}
	default:
		k.addElement(n)
	}
}

func (k *keyer) addElement(n *ooxml.Node) {
	if n.Name == "w:p" {
		k.style = cmp.Or(n.Child("w:pPr", "w:pStyle").Get("w:val"), "Normal")
	}
	if !unwrapped[n.Name] {
		k.out.WriteString("\x01" + n.Name + n.Get("w:type") + n.Get("w:char") + strings.TrimSuffix(k.target(n.Get("r:id")), "/") + n.Text + "\x02")
	}
	for _, kid := range n.Kids {
		k.add(kid)
	}
	if n.Name == "w:ins" || n.Name == "w:del" || n.Name == "w:hyperlink" {
		k.out.WriteString("\x03")
	}
}

func (k *keyer) addRun(run *ooxml.Node) {
	properties := k.properties(run.Child("w:rPr"))
	for _, kid := range run.Kids {
		if kid.Name == "w:t" && kid.Text != "" && properties != k.run {
			k.run = properties
			k.out.WriteString("\x01" + properties + "\x02")
		}
		if kid.Name != "w:rPr" {
			k.add(kid)
		}
	}
}

func (k *keyer) properties(list *ooxml.Node) string {
	var all []string
	for _, n := range list.Children() {
		value := n.Get("w:val")
		if strings.HasSuffix(n.Name, "Style") {
			value = cmp.Or(k.styles[value].Child("w:name").Get("w:val"), value)
		}
		value = strings.ToLower(value)
		switch {
		case noise[n.Name] || n.Name == "w:sectPr" || n.Name == "w:numId" && value != "0" || n.Name == "w:id":
		case n.Name == "w:rPr":
			// Of a paragraph mark, only that it is inserted or deleted can be seen.
			if n.Child("w:ins") != nil || n.Child("w:del") != nil {
				all = append(all, "tracked")
			}
		case k.level == deliberate && !plainly[n.Name] && !chosen[n.Name]:
		case k.level == coarse && (!plainly[n.Name] || slices.Contains(offValues, value) || k.inherits(list.Name, n)):
		case n.Name == "w:numPr" && n.Child("w:numId").Get("w:val") == "0" && k.level == coarse:
		case k.level == coarse:
			all = append(all, n.Name+strings.NewReplacer("true", "", "end", "right").Replace(value)+k.properties(n))
		default:
			all = append(all, n.Name+value+attributes(n)+k.properties(n))
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// inherits reports whether a property only repeats what the paragraph's style says. LibreOffice writes many such.
func (k *keyer) inherits(list string, property *ooxml.Node) bool {
	const deepest = 20
	inherited := k.defaults.Child(list+"Default", list, property.Name)
	for style, depth := k.styles[k.style], 0; style != nil && depth < deepest; style, depth = k.styles[style.Child("w:basedOn").Get("w:val")], depth+1 {
		if own := style.Child(list, property.Name); own != nil {
			inherited = own
			break
		}
	}
	return inherited != nil && strings.EqualFold(inherited.Get("w:val"), property.Get("w:val"))
}

// attributes leaves out the value, and whatever only numbers or dates an edit.
func attributes(n *ooxml.Node) string {
	var all []string
	for _, a := range n.Attrs {
		if !slices.Contains([]string{"w:val", "w:id", "w:date", "w:hint", "r:id"}, a.Name) && !strings.HasPrefix(a.Name, "w:rsid") {
			all = append(all, a.Name+"="+a.Value)
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func (k *keyer) addSection(section *ooxml.Node) {
	k.out.WriteString("\x01section" + strings.TrimPrefix(section.Child("w:pgSz").Get("w:orient"), "portrait"))
	if k.level > coarse {
		k.out.WriteString(k.properties(section))
	}
	for _, name := range []string{"w:headerReference", "w:footerReference"} {
		for _, kind := range []string{"default", "first", "even"} {
			for _, n := range section.Named(name) {
				if part := k.pkg.Link(k.part, n.Get("r:id")).Target; n.Get("w:type") == kind && (k.level > coarse || kind == "default") {
					k.addOnce(part, k.pkg.Tree(part))
				}
			}
		}
	}
}

// addOnce adds the words and pictures of a note, a header or a footer.
func (k *keyer) addOnce(part string, n *ooxml.Node) {
	if k.inNote || n == nil {
		return
	}
	within := *k.document
	within.part = part
	inner := &keyer{document: &within, inNote: true}
	for picture := range n.All() {
		if picture.Name == "w:drawing" {
			inner.addPicture(picture)
		}
	}
	words := strings.TrimSpace(n.TextOf("t")) + inner.out.String()
	if k.pkg.Fail(k.pkg.Budget.Spend(len(words) + 1000)); words != "" {
		k.out.WriteString("\x01" + words + "\x02")
	}
}

func (k *keyer) addPicture(picture *ooxml.Node) {
	k.out.WriteString("\x01picture")
	for n := range picture.All() {
		switch {
		case n.Name == "mc:Fallback":
			return
		case n.Name == "w:t":
			k.out.WriteString(n.Text)
		case n.Name == "wp:extent": // to the nearest few millimetres
			fmt.Fprint(&k.out, len(n.Get("cx")), n.Get("cx")[:min(2, len(n.Get("cx")))])
		case k.level > coarse && n.Name == "wp:posOffset":
			k.out.WriteString(n.Text)
		}
		k.out.WriteString(k.target(cmp.Or(n.Get("r:embed"), n.Get("r:id"))))
	}
}

// target describes what a link leads to: an address, a picture's bytes or a chart's numbers.
func (k *keyer) target(id string) string {
	link := k.pkg.Link(k.part, id)
	if link.External || link.Target == "" {
		return link.Target
	}
	if k.digests[link.Target] == "" {
		data := k.pkg.Bytes(link.Target)
		if link.Kind() == "chart" {
			data = []byte(k.pkg.Tree(link.Target).TextOf("v"))
		}
		k.digests[link.Target] = fmt.Sprintf("%.8x", sha256.Sum256(data))
	}
	return k.digests[link.Target]
}
