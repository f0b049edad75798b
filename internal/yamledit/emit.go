package yamledit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// width is the column beyond which a list or map is written one entry a line.
const width = 100

var (
	// harmless matches text that needs no quotation marks anywhere, and bareList what needs none outside brackets.
	harmless = regexp.MustCompile(`^[\pL\pN_(][\pL\pM\pN_ .@/*+()<>=~?!%^$€£-]*$`)
	bareList = regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_ .,@/*-]*$`)
)

func unprintable(r rune) bool { return !unicode.IsPrint(r) }

func quoted(text string) string {
	switch {
	case harmless.MatchString(text) && !strings.EqualFold(text, "null") && !strings.Contains(text, "<<") &&
		!strings.Contains(text, " ?"):
		return text
	case strings.ContainsAny(text, `"\`) && !strings.ContainsFunc(text, unprintable):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case unprintable(r) && r <= 0xFFFF:
			fmt.Fprintf(&out, `\u%04X`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}

// inline writes a value on one line, as it may stand inside brackets.
func inline(n *Node) string {
	var parts []string
	for _, child := range n.Children {
		if n.Kind == Map {
			parts = append(parts, quoted(child.Key)+": "+inline(child))
		} else {
			parts = append(parts, inline(child))
		}
	}
	switch n.Kind {
	case Scalar:
		return quoted(n.Text)
	case List:
		return "[" + strings.Join(parts, ", ") + "]"
	case Map:
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "~"
}

func isParagraphs(n *Node) bool {
	return strings.Contains(n.Text, "\n") && !strings.Contains(n.Text, " \n") &&
		!strings.ContainsFunc(n.Text, func(r rune) bool { return r != '\n' && unprintable(r) })
}

func wantsLines(n *Node) bool {
	return n.Block && len(n.Children) > 0 || isParagraphs(n) || slices.ContainsFunc(n.Children, wantsLines)
}

// emitter writes new values outside brackets.
type emitter struct {
	eol string
	// spread gives every entry a line of its own.
	spread bool
	// endedInText says that the last thing written was text after a |, which would take in a comment below it.
	endedInText bool
}

func (e *emitter) lineAt(column int) string { return e.eol + strings.Repeat(" ", column) }

// value returns what follows the colon or the dash of an entry that starts in a column. An item's map may start
// on the dash's line.
func (e *emitter) value(n *Node, column int, item bool) string {
	e.endedInText = false
	short := inline(n)
	switch {
	case n.Bare && bareList.MatchString(n.Text) && strings.Contains(n.Text, ","):
		return " " + n.Text // a path reads this as a list, and in quotation marks as one name
	case isParagraphs(n) && !e.spread:
		text := " |"
		for line := range strings.SplitSeq(n.Text, "\n") {
			text += e.eol + strings.TrimRight(strings.Repeat(" ", column+2)+line, " ")
		}
		e.endedInText = true
		return text
	case len(n.Children) == 0,
		!e.spread && !wantsLines(n) && column+utf8.RuneCountInString(n.Key+": "+short) <= width:
		return " " + short
	}
	var out strings.Builder
	for i, child := range n.Children {
		if i == 0 && item && n.Kind == Map && !e.spread {
			out.WriteString(" ")
		} else {
			out.WriteString(e.lineAt(column + 2))
		}
		out.WriteString(e.entry(n.Kind, child, column+2))
	}
	return out.String()
}

func (e *emitter) entry(in Kind, n *Node, column int) string {
	if in == List {
		return "-" + e.value(n, column, true)
	}
	return quoted(n.Key) + ":" + e.value(n, column, false)
}

// Spread writes a map with every entry on a line of its own, so that a message about a line names one value. It also
// returns, for each line from 1, the keys and the indexes that lead to that value.
func Spread(root *Node) (text []byte, places [][]string) {
	e := &emitter{eol: "\n", spread: true}
	for _, child := range root.Children {
		text = append(text, e.entry(Map, child, 0)+"\n"...)
	}
	var visit func(*Node, []string)
	visit = func(n *Node, place []string) {
		places = append(places, place)
		for i, child := range n.Children {
			step := child.Key
			if n.Kind == List {
				step = strconv.Itoa(i)
			}
			visit(child, append(slices.Clip(place), step))
		}
	}
	visit(root, nil)
	return text, places
}
