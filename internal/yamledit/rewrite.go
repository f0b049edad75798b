package yamledit

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	blankLine  = regexp.MustCompile(`^[^\n]*\n[ \t\r]*\n`)
	blankLines = regexp.MustCompile(`^(\r*\n)(?:[ \t\r]*\n)+`)
	// apart matches the lines above an entry up to the last blank one: comments there are not about the entry.
	apart         = regexp.MustCompile(`(?s)^.*\n[ \t\r]*\n`)
	commentIndent = regexp.MustCompile(`([\r\n])[ \x{A0}]*#`)
)

// Rewrite returns the file with other content. A node that came from [File.Tree] keeps its text and its comments,
// also under another key or at another place in its list or map; a comment goes only with the entry that it is about.
// An alias stays for as long as it means what is wanted, and is otherwise written out.
//
// The result has been read back. If it would not say what is wanted, there is an error.
func (f *File) Rewrite(wanted *Node) ([]byte, error) {
	wanted = wanted.Clone()
	normalise(wanted)
	if wanted.Kind != Map || len(wanted.Children) == 0 {
		return nil, errors.New("nothing would be left of the file")
	}
	w := &writer{File: f, emitter: emitter{eol: f.newline}, anchors: map[string]*Node{}}
	root := f.root
	text := f.text[:root.body.start] + w.collection(root, wanted, root.body.start)
	for _, comment := range w.orphans {
		text += w.lineAt(0) + comment
	}
	text = f.before + text + w.following(root.end, len(f.text), 0) + f.after
	data, err := f.encoding.NewEncoder().Bytes([]byte(text))
	if err != nil { // Windows-1252 lacks the new letters
		data = []byte(text)
	}
	written, err := Parse(data)
	if err != nil {
		return nil, err
	}
	if !alike(written.root.value, wanted) {
		return nil, errors.New("it is written in a way that does not allow this change")
	}
	return data, nil
}

func normalise(n *Node) {
	n.Key, n.Text = tidy(n.Key), tidy(strings.ToValidUTF8(n.Text, "\uFFFD"))
	for _, child := range n.Children {
		normalise(child)
	}
}

// alike is [Equal] without the order of keys, since those of a << come last wherever they are wanted.
func alike(a, b *Node) bool {
	if b == nil || a.Kind != b.Kind || a.Text != b.Text || len(a.Children) != len(b.Children) {
		return false
	}
	for i, child := range a.Children {
		other := b.Children[i]
		if a.Kind == Map && other.Key != child.Key {
			other = b.Get(child.Key)
		}
		if !alike(child, other) {
			return false
		}
	}
	return true
}

type writer struct {
	*File
	emitter
	// anchors holds what each anchor written so far now stands for.
	anchors map[string]*Node
	// orphans are comments whose place has gone. They follow the entry that is being written.
	orphans []string
	// textEnd is where the text after a | that was copied last ends in the file.
	textEnd int
}

// pairing is a wanted value with the entry that it had in the file, if any, and that entry's index.
type pairing struct {
	wanted *Node
	old    *entry
	index  int
}

// pair finds the entries that stay. One that does not stay gives up its comments.
func pair(e *entry, wanted *Node) []pairing {
	pairs, taken := make([]pairing, len(wanted.Children)), map[*entry]bool{}
	match := func(fits func(old *entry, child *Node) bool) {
		for i, child := range wanted.Children {
			if pairs[i].wanted = child; pairs[i].old != nil {
				continue
			}
			at := slices.IndexFunc(e.entries, func(old *entry) bool { return fits(old, child) && !taken[old] && !old.merge })
			if at >= 0 {
				pairs[i].old, pairs[i].index, taken[e.entries[at]] = e.entries[at], at, true
			}
		}
	}
	match(func(old *entry, child *Node) bool { return child.origin == old })
	match(func(old *entry, child *Node) bool {
		return wanted.Kind == Map && child.Key == old.value.Key || wanted.Kind == List && Equal(child, old.value)
	})
	for at, old := range e.entries {
		merged := old.merged()
		if !old.merge || slices.ContainsFunc(merged, func(n *Node) bool { return wanted.Get(n.Key) == nil }) {
			continue
		}
		pairs = slices.DeleteFunc(pairs, func(p pairing) bool {
			return p.old == nil && Equal(p.wanted, NewMap(merged...).Get(p.wanted.Key))
		})
		before := slices.IndexFunc(pairs, func(p pairing) bool { return p.old == nil || p.index > at })
		if before < 0 {
			before = len(pairs)
		}
		pairs = slices.Insert(pairs, before, pairing{old.value, old, at})
	}
	return pairs
}

// collection writes a list or map that stays one. A block's text starts at from, which lies on the line above its
// first entry if that has a line to itself.
func (w *writer) collection(e *entry, wanted *Node, from int) string {
	if e.style == flow {
		return w.flow(e, wanted)
	}
	column, ownLine := w.column(e.body.start), from < e.body.start
	lead := func(i int) span {
		if i == 0 {
			return span{from, e.body.start}
		}
		return span{w.endOfLine(e.entries[i-1].end), e.entries[i].start}
	}
	last := lead(len(e.entries) - 1)
	airy := blankLine.MatchString(w.text[last.start:last.end])
	pairs := pair(e, wanted)
	var out strings.Builder
	for i, p := range pairs {
		above := w.lineAt(column)
		if p.old != nil && (p.index > 0 || ownLine) {
			above = w.following(lead(p.index).start, lead(p.index).end, column)
		}
		moved := p.old == nil || p.index == 0
		switch {
		case i == 0 && !ownLine:
			if above = ""; !moved {
				w.orphans = append(w.orphans, w.commentsIn(lead(p.index).start, lead(p.index).end)...)
			}
		case i == 0 && !moved:
			above = blankLines.ReplaceAllString(above, "$1")
		case i > 0 && moved && airy && len(p.wanted.Children) > 0 && !blankLine.MatchString(above):
			above = w.eol + above
		}
		out.WriteString(above)
		if p.old == nil {
			out.WriteString(w.entry(wanted.Kind, p.wanted, column))
			w.textEnd = -1
		} else {
			out.WriteString(w.blockEntry(wanted.Kind, p, column))
		}
		for _, comment := range w.orphans {
			out.WriteString(w.lineAt(column) + comment)
		}
		w.orphans = nil
	}
	for i, old := range e.entries {
		if gone := lead(i); !slices.ContainsFunc(pairs, func(p pairing) bool { return p.old == old }) {
			for _, comment := range w.commentsIn(gone.start, gone.start+len(apart.FindString(w.text[gone.start:gone.end]))) {
				out.WriteString(w.lineAt(column) + comment)
			}
		}
	}
	return out.String()
}

// following copies the lines between two entries. Comments that come to stand below other text after a | than before
// are moved out to a column.
func (w *writer) following(start, end, column int) string {
	text := w.text[start:end]
	if w.endedInText && w.textEnd != start {
		text = commentIndent.ReplaceAllString(text, "${1}"+strings.Repeat(" ", column)+"#")
	}
	w.endedInText = false
	return text
}

func (w *writer) keyOf(in Kind, p pairing) string {
	e := p.old
	if in == List || p.wanted.Key == e.value.Key {
		return w.text[e.start:e.mark]
	}
	return w.text[e.start:e.key.start] + quoted(p.wanted.Key) + w.text[e.key.end:e.mark]
}

// kept returns the value with all that follows its colon or dash, if it can be written as it was, changes inside it
// apart.
func (w *writer) kept(e *entry, wanted *Node) (text string, can bool) {
	switch {
	case e.alias != "":
		return w.text[e.mark:e.end], Equal(w.anchors[e.alias], wanted)
	case e.style < block || len(e.entries) == 0:
		w.endedInText, w.textEnd = e.style == literal, w.endOfLine(e.end)
		return w.text[e.mark:e.end], Equal(e.value, wanted)
	case wanted.Kind != e.value.Kind || len(wanted.Children) == 0 && !Equal(e.value, wanted):
		return "", false
	}
	from := e.body.start
	if e.style == block {
		from = min(from, w.endOfLine(e.mark))
		if strings.ContainsAny(stripComments(w.text[from:e.body.start]), "&!") { // the anchor has a line to itself
			from = e.body.start
		}
	}
	return w.text[e.mark:from] + w.collection(e, wanted, from), true
}

var comment = regexp.MustCompile(`#[^\r\n]*`)

func stripComments(text string) string { return comment.ReplaceAllString(text, "") }

// blockEntry writes an entry outside brackets, to the end of its last line.
func (w *writer) blockEntry(in Kind, p pairing, column int) string {
	e, key := p.old, w.keyOf(in, p)
	defer w.remember(p)
	tail, orphans := w.text[e.end:w.endOfLine(e.end)], w.orphans
	text, can := w.kept(e, p.wanted)
	old := w.text[e.mark:e.end]
	// Brackets that were on one line and have outgrown it give way to a block.
	outgrown := e.style == flow && len(text) > len(old) && !strings.ContainsAny(old, "&*\r\n") &&
		column+utf8.RuneCountInString(key+text) > width && column+utf8.RuneCountInString(key+old) <= width
	if can && !outgrown {
		return key + text + tail
	}
	inside := w.commentsIn(e.mark, e.end)
	if first := w.commentsIn(e.mark, min(e.end, w.endOfLine(e.mark))); first != nil && tail == "" {
		tail, inside = " "+first[0], inside[1:]
	}
	w.orphans, w.textEnd = slices.Concat(orphans, inside), -1
	text = w.value(p.wanted, column, in == List && e.anchor == "")
	if in == Map && e.mark == e.key.end {
		key += w.lineAt(column) + ":"
	}
	if e.anchor != "" {
		key += " &" + e.anchor
	}
	if first, rest, several := strings.Cut(text, w.eol); several {
		return key + first + tail + w.eol + rest
	}
	return key + text + tail
}

func (w *writer) remember(p pairing) {
	if p.old.anchor != "" {
		w.anchors[p.old.anchor] = p.wanted
	}
}

func (w *writer) flow(e *entry, wanted *Node) string {
	if len(e.entries) == 0 {
		return inline(wanted)
	}
	gap := func(i int) string { return w.text[e.entries[i-1].end:e.entries[i].start] }
	usual, used := ", ", map[int]bool{}
	if last := len(e.entries) - 1; last > 0 && !strings.Contains(gap(last), "#") && strings.Contains(gap(last), "\n") {
		usual = gap(last)
	}
	var out strings.Builder
	out.WriteString(w.text[e.body.start:e.entries[0].start])
	for i, p := range pair(e, wanted) {
		switch {
		case i > 0 && p.old != nil && p.index > 0:
			out.WriteString(gap(p.index))
			used[p.index] = true
		case i > 0:
			out.WriteString(usual)
		}
		out.WriteString(w.flowEntry(wanted.Kind, p))
	}
	for i := 1; i < len(e.entries); i++ {
		if !used[i] {
			w.orphans = append(w.orphans, w.commentsIn(e.entries[i-1].end, e.entries[i].start)...)
		}
	}
	w.endedInText = false
	return out.String() + w.text[e.entries[len(e.entries)-1].end:e.body.end]
}

func (w *writer) flowEntry(in Kind, p pairing) string {
	e, text := p.old, inline(p.wanted)
	if e != nil {
		defer w.remember(p)
		if kept, can := w.kept(e, p.wanted); can {
			return w.keyOf(in, p) + kept
		}
		if w.orphans = append(w.orphans, w.commentsIn(e.start, e.end)...); e.anchor != "" {
			text = "&" + e.anchor + " " + text
		}
	}
	if in == Map {
		return quoted(p.wanted.Key) + ": " + text
	}
	return text
}
