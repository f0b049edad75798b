package workbook

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.org/lwe/internal/ooxml"
)

// maxStyles is the most that Excel opens.
const maxStyles = 65_000

var styleOrder = strings.Fields("numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs")

// newStyles returns a table whose default is the given format.
func newStyles(normal *format) *styles {
	s := &styles{root: ooxml.New("styleSheet", "xmlns", mainNamespace), codes: map[int]string{}}
	for _, pattern := range []string{"none", "gray125"} { // Excel takes the first two to be these
		s.append("fills", ooxml.New("fill").Add(ooxml.New("patternFill", "patternType", pattern)))
	}
	s.append("borders", ooxml.New("border"))
	s.find(normal)
	s.append("cellStyleXfs", ooxml.New("xf", "numFmtId", "0", "fontId", "0", "fillId", "0", "borderId", "0"))
	s.append("cellStyles", ooxml.New("cellStyle", "name", "Normal", "xfId", "0", "builtinId", "0"))
	return s
}

// append adds an item to one of the lists, and returns its index.
func (s *styles) append(name string, item *ooxml.Node) string {
	list := s.root.Need(name, styleOrder[:slices.Index(styleOrder, name)]...).Add(item)
	list.Set("count", strconv.Itoa(len(list.Kids)))
	return strconv.Itoa(len(list.Kids) - 1)
}

// fragment parses XML that a format holds. It is nil for "".
func fragment(text string) *ooxml.Node {
	n, _ := ooxml.Parse([]byte(text), false, new(ooxml.Budget), nil) // A format's XML was written by Node.String.
	return n
}

// find returns the index of a style with the format, and adds one if need be.
func (s *styles) find(f *format) int {
	if s.index == nil {
		s.index = map[format]int{}
		for i, known := range slices.Backward(s.formats) {
			s.index[*known] = i
		}
	}
	if i, ok := s.index[*f]; ok {
		return i
	}
	xf := ooxml.New("xf", "numFmtId", strconv.Itoa(s.numberFormat(f[numberFormat])),
		"fontId", s.append("fonts", fragment("<font>"+strings.Join(f[:len(fontElements)], "")+"</font>")),
		"fillId", s.unlessEmpty("fills", f[fill]), "borderId", s.unlessEmpty("borders", f[border]), "xfId", "0")
	for name := range strings.FieldsSeq("NumberFormat Font Fill Border Alignment Protection") {
		xf.Set("apply"+name, "1")
	}
	s.index[*f] = number(s.append("cellXfs", xf.Add(fragment(f[alignment]), fragment(f[protection]))))
	s.formats = append(s.formats, f)
	return s.index[*f]
}

func (s *styles) unlessEmpty(list, item string) string {
	if item == "" {
		return "0"
	}
	return s.append(list, fragment(item))
}

func (s *styles) numberFormat(code string) int {
	if id, ok := strings.CutPrefix(code, numbered); ok || code == "" {
		return number(id)
	}
	found, free := 0, 164
	for _, codes := range []map[int]string{builtIn, s.codes} {
		for id, known := range codes {
			if free = max(free, id+1); known == code && cmp.Or(s.codes[id], code) == code && (found == 0 || id < found) {
				found = id
			}
		}
	}
	if found > 0 {
		return found
	}
	s.codes[free] = code
	s.append("numFmts", ooxml.New("numFmt", "numFmtId", strconv.Itoa(free), "formatCode", code))
	return free
}
