package workbook

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/ooxml"
)

// The aspects of a format, each of which is merged by itself. Those of the font are in the order of the schema.
const (
	bold = iota
	italic
	strike
	underline
	script
	fontSize
	fontColour
	fontName
	numberFormat
	fill
	border
	alignment
	protection
	aspects
)

var (
	fontElements = [...]string{"b", "i", "strike", "u", "vertAlign", "sz", "color", "name"}
	aspectNames  = [aspects]string{
		"bold", "italic", "strikethrough", "underlining", "superscript", "font size", "font colour", "font", "number format",
		"fill", "border", "alignment", "protection",
	}
)

// format is how a cell looks, in a form that belongs to no file: a number format's code, and XML for the rest.
// Defaults are left out and colours written out, so that two programs' files give the same.
type format [aspects]string

var (
	dateSpelling = strings.NewReplacer(`\`, "", "mm", "m", "dd", "d", "yyyy", "yy", "-", "/")
	unquoted     = strings.NewReplacer(`\`, "", `"`, "")
)

// differs compares one aspect. LibreOffice spells out the formats that Excel only numbers.
func (f *format) differs(other *format, aspect int) bool {
	a, b := f[aspect], other[aspect]
	if aspect != numberFormat || a == b {
		return a != b
	}
	if a == builtIn[14] || b == builtIn[14] {
		return dateSpelling.Replace(a) != dateSpelling.Replace(b)
	}
	return unquoted.Replace(a) != unquoted.Replace(b)
}

// describe says an aspect in words, roughly.
func (f *format) describe(aspect int) string {
	if aspect == numberFormat || f[aspect] == "" {
		return cmp.Or(f[aspect], "none")
	}
	var words []string
	for i, value := range strings.Split(f[aspect], `"`) {
		if len(value) == 8 && strings.HasPrefix(value, "FF") {
			value = "#" + value[2:]
		}
		if i%2 == 1 && !slices.Contains(words, value) {
			words = append(words, value)
		}
	}
	return cmp.Or(strings.Join(words, " "), "yes")
}

// builtIn holds the number formats that need no definition (ECMA-376 part 1, 18.8.30). The rest depend on the country,
// and are kept by their number.
var builtIn = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	14: "mm-dd-yy", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm",
	21: "h:mm:ss", 22: "m/d/yy h:mm", 45: "mm:ss", 46: "[h]:mm:ss", 48: "##0.0E+0", 49: "@",
}

const numbered = "built-in format "

// styles is a workbook's table of formats.
type styles struct {
	root    *ooxml.Node
	theme   []string
	codes   map[int]string
	formats []*format
	// index finds the first style with a format. It is made when the first is looked for.
	index map[format]int
}

func number(text string) int {
	n, _ := strconv.Atoi(text) // What is no number counts as 0, the default of every attribute that is read so.
	return n
}

func item(list *ooxml.Node, index string) *ooxml.Node {
	if i := number(index); i >= 0 && i < len(list.Children()) {
		return list.Kids[i]
	}
	return nil
}

func readStyles(p *ooxml.Package, main string) *styles {
	s := &styles{root: p.Tree(p.Linked(main, "styles")), codes: map[int]string{}}
	scheme := p.Tree(p.Linked(main, "theme")).Child("a:themeElements", "a:clrScheme")
	for name := range strings.FieldsSeq("lt1 dk1 lt2 dk2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink") {
		colour := scheme.Child("a:" + name)
		s.theme = append(s.theme, cmp.Or(colour.Child("a:srgbClr").Get("val"), colour.Child("a:sysClr").Get("lastClr")))
	}
	for _, n := range s.root.Child("numFmts").Children() {
		s.codes[number(n.Get("numFmtId"))] = n.Get("formatCode")
	}
	for _, xf := range s.root.Child("cellXfs").Children() {
		f := s.read(xf)
		if p.Fail(p.Budget.Spend(8 * len(strings.Join(f[:], "")))); p.Err() != nil {
			break
		}
		s.formats = append(s.formats, f)
	}
	if len(s.formats) == 0 {
		s.formats = []*format{{}}
	}
	return s
}

// at returns a style's format. A number that names none counts as the default.
func (s *styles) at(index int) *format {
	if index < 0 || index >= len(s.formats) {
		index = 0
	}
	return s.formats[index]
}

func (s *styles) read(xf *ooxml.Node) *format {
	f := s.font(item(s.root.Child("fonts"), xf.Get("fontId")))
	id := number(xf.Get("numFmtId"))
	if f[numberFormat] = cmp.Or(s.codes[id], builtIn[id], numbered+strconv.Itoa(id)); id == 0 || strings.EqualFold(s.codes[id], "General") {
		f[numberFormat] = ""
	}
	f[fill] = s.fill(item(s.root.Child("fills"), xf.Get("fillId"))).String()
	f[border] = s.border(item(s.root.Child("borders"), xf.Get("borderId"))).String()
	f[alignment] = beyond(xf.Child("alignment"), "horizontal", "general", "vertical", "bottom", "textRotation", "0",
		"wrapText", "0", "indent", "0", "shrinkToFit", "0", "readingOrder", "0").String()
	f[protection] = beyond(xf.Child("protection"), "locked", "1", "hidden", "0").String()
	return &f
}

var truth = strings.NewReplacer("true", "1", "false", "0")

// beyond returns the element with those of the attributes that differ from their defaults, or nil if none does.
func beyond(n *ooxml.Node, namesAndDefaults ...string) *ooxml.Node {
	if n == nil {
		return nil
	}
	kept := ooxml.New(n.Name)
	for pair := range slices.Chunk(namesAndDefaults, 2) {
		if value := truth.Replace(n.Get(pair[0])); value != pair[1] {
			kept.Set(pair[0], value)
		}
	}
	if kept.Attrs == nil {
		return nil
	}
	return kept
}

func (s *styles) font(font *ooxml.Node) (f format) {
	for aspect, name := range fontElements {
		n := font.Child(name)
		switch value := truth.Replace(n.Get("val")); {
		case n == nil || value == "0" || value == "none" || value == "baseline":
		case aspect == fontColour:
			f[aspect] = s.ink(n).String()
		case aspect == fontSize:
			size, _ := strconv.ParseFloat(value, 64)
			f[aspect] = ooxml.New(name, "val", fmt.Sprint(size)).String()
		case aspect <= strike || value == "single":
			f[aspect] = ooxml.New(name).String()
		default:
			f[aspect] = ooxml.New(name, "val", n.Get("val")).String()
		}
	}
	return f
}

func (s *styles) fill(fill *ooxml.Node) *ooxml.Node {
	if gradient := fill.Child("gradientFill"); gradient != nil {
		return ooxml.New("fill").Add(s.withoutTheme(gradient))
	}
	pattern := fill.Child("patternFill")
	kind := cmp.Or(pattern.Get("patternType"), "none")
	if kind == "none" {
		return nil
	}
	kept := ooxml.New("patternFill", "patternType", kind).Add(s.colour(pattern.Child("fgColor")))
	if kind != "solid" {
		kept.Add(s.colour(pattern.Child("bgColor")))
	}
	return ooxml.New("fill").Add(kept)
}

func (s *styles) border(border *ooxml.Node) *ooxml.Node {
	kept, drawn := cmp.Or(beyond(border, "diagonalUp", "0", "diagonalDown", "0"), ooxml.New("border")), false
	for _, name := range []string{"left", "right", "top", "bottom", "diagonal"} {
		side := ooxml.New(name)
		if style := border.Child(name).Get("style"); style != "" && style != "none" {
			side, drawn = ooxml.New(name, "style", style).Add(s.ink(border.Child(name, "color"))), true
		}
		kept.Add(side)
	}
	if !drawn {
		return nil
	}
	return kept
}

// ink is colour for what is black by default.
func (s *styles) ink(n *ooxml.Node) *ooxml.Node {
	if colour := s.colour(n); colour.Get("rgb") != "FF000000" {
		return colour
	}
	return nil
}

// colour writes out a colour of the theme. It returns nil for the automatic one.
func (s *styles) colour(n *ooxml.Node) *ooxml.Node {
	rgb := n.Get("rgb")
	if i := number(n.Get("theme")); n.Get("theme") != "" && i >= 0 && i < len(s.theme) {
		rgb = s.theme[i]
	}
	if value, err := strconv.ParseUint(rgb, 16, 32); err == nil {
		tint, _ := strconv.ParseFloat(n.Get("tint"), 64)
		return ooxml.New(n.Name, "rgb", tinted(value, tint))
	}
	if n.Get("indexed") != "" && number(n.Get("indexed")) < 64 {
		return ooxml.New(n.Name, "indexed", n.Get("indexed"))
	}
	return nil
}

// tinted changes a colour's lightness, and keeps its hue and saturation (ECMA-376 part 1, 18.8.19).
func tinted(rgb uint64, tint float64) string {
	channels := []float64{float64(rgb>>16&255) / 255, float64(rgb>>8&255) / 255, float64(rgb&255) / 255}
	was := (slices.Max(channels) + slices.Min(channels)) / 2
	now := was*(1-math.Abs(tint)) + max(tint, 0)
	chroma := (1 - math.Abs(2*now-1)) / max(1-math.Abs(2*was-1), 1e-9)
	text := "FF"
	for _, c := range channels {
		text += fmt.Sprintf("%02X", uint8(math.Round(255*(now+(c-was)*chroma))))
	}
	return text
}

// withoutTheme returns a copy that can stand in another workbook.
func (s *styles) withoutTheme(n *ooxml.Node) *ooxml.Node {
	n = n.Clone()
	for inner := range n.All() {
		if colour := s.colour(inner); inner.Get("theme") != "" && colour != nil {
			inner.Attrs = colour.Attrs
		}
	}
	return n
}
