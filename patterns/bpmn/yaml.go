package bpmn

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// lineWidth is how long a line may get before its map or list is written over several.
const lineWidth = 110

// yamlNode is a scalar, or a map if it has keys, or else a list.
type yamlNode struct {
	text     string
	isScalar bool
	isMap    bool
	keys     []string
	items    []*yamlNode
	// tall keeps it off one line, and spaced puts an empty line between its entries.
	tall, spaced bool
}

func scalar(text string) *yamlNode { return &yamlNode{text: text, isScalar: true} }

func mapping() *yamlNode { return &yamlNode{isMap: true} }

func sequence(texts []string) *yamlNode {
	list := &yamlNode{}
	for _, text := range texts {
		list.items = append(list.items, scalar(text))
	}
	return list
}

func (n *yamlNode) set(key string, value *yamlNode) *yamlNode {
	n.keys, n.items = append(n.keys, key), append(n.items, value)
	return n
}

// word, words and flag set a key unless its value is the default.
func (n *yamlNode) word(key, text string) *yamlNode {
	if text != "" {
		n.set(key, scalar(text))
	}
	return n
}

func (n *yamlNode) words(key string, texts []string) *yamlNode {
	if texts != nil {
		n.set(key, sequence(texts))
	}
	return n
}

func (n *yamlNode) flag(key string, set bool) *yamlNode {
	if set {
		n.word(key, "true")
	}
	return n
}

var (
	plainInBrackets = regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN_ ./()<>=~+*@-]*[\pL\pM\pN_)*.])?$`)
	plainOnALine    = regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN_ ./()<>=~+*@,;?!'"…-]*[\pL\pM\pN_)*.?!"…])?$`)
)

func printable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}

func quoted(text string, plain *regexp.Regexp) string {
	switch {
	case plain.MatchString(text) && !strings.EqualFold(text, "null"):
		return text
	case strings.ContainsAny(text, `"\`) && printable(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text)
}

// inBrackets returns the node on one line.
func (n *yamlNode) inBrackets() string {
	if n.isScalar {
		return quoted(n.text, plainInBrackets)
	}
	entries := make([]string, len(n.items))
	for i, item := range n.items {
		if entries[i] = item.inBrackets(); n.isMap {
			entries[i] = quoted(n.keys[i], plainInBrackets) + ": " + entries[i]
		}
	}
	if n.isMap {
		return "{" + strings.Join(entries, ", ") + "}"
	}
	return "[" + strings.Join(entries, ", ") + "]"
}

// lines returns a map's or a list's entries, each on lines of its own. The indent only counts towards their width.
func (n *yamlNode) lines(indent int) []string {
	var lines []string
	for i, item := range n.items {
		head := "-"
		if n.isMap {
			head = quoted(n.keys[i], plainInBrackets) + ":"
		}
		if n.spaced && i > 0 && (item.tall || n.items[i-1].tall) {
			lines = append(lines, "")
		}
		var below []string
		switch short := item.inBrackets(); {
		case item.isScalar && n.isMap && isBlock(item.text):
			head, below = head+" |-", strings.Split(item.text, "\n")
		case item.isScalar:
			head += " " + quoted(item.text, plainOnALine)
		case len(item.items) == 0 || !item.tall && indent+utf8.RuneCountInString(head+short) < lineWidth:
			head += " " + short
		case n.isMap:
			below = item.lines(indent + 2)
		default:
			below = item.lines(indent + 2)
			head, below = head+" "+below[0], below[1:]
		}
		lines = append(lines, head)
		for _, line := range below {
			lines = append(lines, strings.TrimRight("  "+line, " "))
		}
	}
	return lines
}

// isBlock reports whether text has several lines, and keeps them when it is written as a block.
func isBlock(text string) bool {
	lines := strings.Split(text, "\n")
	return len(lines) > 1 && !slices.ContainsFunc(lines, func(line string) bool {
		return line == "" || line != strings.TrimSpace(line) || !printable(line)
	})
}
