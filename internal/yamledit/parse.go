package yamledit

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding"
	"golang.org/x/text/unicode/norm"

	"example.org/lwe/internal/charset"
)

// The limits of a file, which no path that passes the checker reaches.
const (
	maxBytes  = 1 << 20
	maxTokens = 150_000
	maxDepth  = 64
	// maxValues counts the values with their aliases written out.
	maxValues = 300_000
)

var (
	errTooLarge = errors.New("it is larger than 1 MB, nested more than 64 deep, or has too many values")
	// wrapping matches what editors and chats put round the YAML: a byte order mark, a Markdown fence, DOS's Ctrl-Z.
	wrapping = regexp.MustCompile("(?s)^\uFEFF*(?:\\s*```[a-z]* *\\r?\\n(.*\\n)```\\s*|(.*?))\x1a?$")
	indented = regexp.MustCompile(`(?m)^[ \x{A0}]+`)
	lineEnd  = regexp.MustCompile("\r\r\n|\r\n|\r|\n")
)

// File is a parsed file whose top is a map. It never changes.
type File struct {
	// text is the YAML, which has before and after round it.
	before, text, after string
	encoding            encoding.Encoding
	newline             string
	root                *entry
	comments            []span
}

type span struct{ start, end int }

// entry is a key and its value, or an item, and where it is written.
type entry struct {
	span
	value *Node
	// key is the key's text, and mark is where the colon or the dash ends. Without one, it is where the key does.
	key  span
	mark int
	// body is the value after its anchor and tag. That of a block starts at its first entry, and ends with its last line.
	body          span
	anchor, alias string
	style         style
	entries       []*entry
	// merge says that the key is <<.
	merge bool
}

type style uint8

const (
	single  style = iota // written as one piece
	literal              // text after | or >
	block
	flow
)

// Parse reads a file in UTF-8, UTF-16 or Windows-1252.
func Parse(data []byte) (f *File, err error) {
	if len(data) > maxBytes {
		return nil, errTooLarge
	}
	defer func() {
		if cause := recover(); cause != nil { // goccy/go-yaml panics on some malformed files
			f, err = nil, fmt.Errorf("it cannot be read as YAML: %v", cause)
		}
	}()
	f = &File{encoding: charset.Of(data), newline: "\n"}
	decoded, err := f.encoding.NewDecoder().String(string(data))
	if back, _ := f.encoding.NewEncoder().String(decoded); err != nil || back != string(data) ||
		strings.Contains(decoded, "\x00") {
		return nil, errors.New("it is not plain text")
	}
	at := wrapping.FindStringSubmatchIndex(decoded)
	start, end := max(at[2], at[4]), max(at[3], at[5])
	f.before, f.text, f.after = decoded[:start], decoded[start:end], decoded[end:]
	if first := lineEnd.FindString(f.text); first != "" {
		f.newline = first
	}
	return f, f.read()
}

func (f *File) read() error {
	tokens := lexer.Tokenize(indented.ReplaceAllStringFunc(lineEnd.ReplaceAllString(f.text, "\n"),
		func(spaces string) string { return strings.ReplaceAll(spaces, "\u00A0", " ") }))
	b := &builder{File: f, anchors: map[string]*Node{}}
	var err error
	if b.spans, err = f.locate(tokens); err != nil {
		return err
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		said, _, _ := strings.Cut(err.Error(), "\n")
		return fmt.Errorf("it cannot be read as YAML: %s", said)
	}
	docs := slices.DeleteFunc(parsed.Docs, func(doc *ast.DocumentNode) bool {
		_, directive := doc.Body.(*ast.DirectiveNode)
		return doc.Body == nil || directive
	})
	if len(docs) != 1 {
		return errors.New("it is empty, or holds several documents")
	}
	f.root = &entry{}
	if b.fill(f.root, docs[0].Body, 0); b.err == nil && (f.root.value.Kind != Map || f.root.style == single) {
		return errors.New("it does not start with a key and a colon")
	}
	return b.err
}

// Tree returns a copy of the file's content, for the caller to change.
func (f *File) Tree() *Node { return f.root.value.Clone() }

type builder struct {
	*File
	spans   map[*token.Token]span
	anchors map[string]*Node
	values  int
	// brackets counts those that are open.
	brackets int
	// reached is the end of the last token that has been given its place.
	reached int
	err     error
}

func (b *builder) at(t *token.Token) span {
	s, written := b.spans[t]
	if !written { // the parser has made up a null
		return span{b.reached, b.reached}
	}
	if s.start < b.reached {
		b.err = errors.New("its brackets or its indentation are too unusual")
	}
	b.reached = s.end
	return s
}

// fill gives an entry its value, and its end.
func (b *builder) fill(e *entry, from ast.Node, depth int) {
	e.value = &Node{origin: e}
	e.body = span{b.reached, b.reached}
	if b.values++; depth > maxDepth || b.values > maxValues {
		b.err = errTooLarge
	}
	if b.err != nil {
		return
	}
	switch from := from.(type) {
	case nil:
	case *ast.NullNode:
		e.body = b.at(from.GetToken())
	case *ast.AnchorNode:
		b.at(from.Name.GetToken())
		b.fill(e, from.Value, depth)
		e.anchor = from.Name.GetToken().Value
		b.anchors[e.anchor] = e.value
	case *ast.TagNode:
		b.at(from.Start)
		b.fill(e, from.Value, depth)
	case *ast.AliasNode:
		b.alias(e, from)
	case *ast.MappingNode:
		b.mapping(e, from, depth)
	case *ast.SequenceNode:
		b.list(e, from, depth)
	case *ast.LiteralNode:
		e.style, e.value.Kind, e.value.Text = literal, Scalar, tidy(from.Value.Value)
		e.body = span{b.at(from.Start).start, b.at(from.Value.GetToken()).end}
	default:
		t := from.GetToken()
		e.body, e.value.Kind, e.value.Text, e.value.Bare = b.at(t), Scalar, tidy(t.Value), !isQuoted(t)
	}
	e.end = e.body.end
}

func tidy(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

func (b *builder) alias(e *entry, from *ast.AliasNode) {
	e.body = span{b.at(from.Start).start, b.at(from.Value.GetToken()).end}
	e.alias = from.Value.GetToken().Value
	anchored := b.anchors[e.alias]
	if anchored == nil {
		b.err = fmt.Errorf("no anchor is called %q", e.alias)
		return
	}
	b.values += size(anchored)
	e.value = e.value.With(anchored)
}

func size(n *Node) int {
	total := 1 + len(n.Text)/64
	for _, child := range n.Children {
		total += size(child)
	}
	return total
}

// collection reads the entries of a list or map between its brackets, if it has any.
func (b *builder) collection(e *entry, inFlow bool, opening, closing *token.Token, entries func()) {
	if inFlow && closing != nil && (opening.Type == token.MappingStartType || opening.Type == token.SequenceStartType) {
		e.style, e.body.start = flow, b.at(opening).start
		b.brackets++
		entries()
		b.brackets--
		e.body.end = b.at(closing).end
		return
	}
	if entries(); len(e.entries) == 0 {
		return
	}
	e.body = span{e.entries[0].start, e.entries[len(e.entries)-1].end}
	if !inFlow { // or else it is a pair without brackets, as in [a: b]
		e.style, e.body.end = block, b.endOfLine(e.body.end)
	}
}

func (b *builder) list(e *entry, from *ast.SequenceNode, depth int) {
	e.value.Kind = List
	b.collection(e, from.IsFlowStyle, from.Start, from.End, func() {
		for i, value := range from.Values {
			item := &entry{}
			if from.IsFlowStyle {
				item.start = b.nextValue(b.reached)
				item.mark, b.reached = item.start, item.start
			} else {
				dash := b.at(from.Entries[i].Start)
				item.start, item.mark = dash.start, dash.end
			}
			b.fill(item, value, depth+1)
			e.entries, e.value.Children = append(e.entries, item), append(e.value.Children, item.value)
		}
	})
}

func (b *builder) mapping(e *entry, from *ast.MappingNode, depth int) {
	e.value.Kind = Map
	b.collection(e, from.IsFlowStyle || b.brackets > 0, from.Start, from.End, func() {
		for _, pair := range from.Values {
			child := b.pair(pair, depth)
			if e.entries = append(e.entries, child); !child.merge {
				e.value.Children = append(e.value.Children, child.value)
			}
		}
	})
	has := map[string]bool{}
	for _, child := range e.value.Children {
		if has[child.Key] {
			b.err = fmt.Errorf("%q is written twice", child.Key)
		}
		has[child.Key] = true
	}
	for _, child := range e.entries {
		for _, merged := range child.merged() {
			if !has[merged.Key] {
				has[merged.Key], e.value.Children = true, append(e.value.Children, merged.Under(merged.Key))
			}
		}
	}
}

func (b *builder) pair(from *ast.MappingValueNode, depth int) *entry {
	e, key := &entry{merge: from.Key.IsMergeKey()}, &entry{}
	e.start = b.nextValue(b.reached)
	written := ast.Node(from.Key)
	if explicit, is := written.(*ast.MappingKeyNode); is {
		written = explicit.Value
	}
	if b.fill(key, written, depth+1); key.value.Kind > Scalar || key.anchor != "" || key.alias != "" {
		b.err = errors.New("a key is not a plain name")
	} else if key.value.Kind == Null {
		key.value.Text = b.text[key.body.start:key.body.end]
	}
	e.key, e.mark = key.body, key.end
	if colon, written := b.spans[from.Start]; written && from.Start.Type == token.MappingValueType &&
		colon.start >= b.reached {
		e.mark = b.at(from.Start).end
	}
	b.fill(e, from.Value, depth+1)
	e.value.Key = key.value.Text
	return e
}

// merged returns the keys that a << brings.
func (e *entry) merged() []*Node {
	if !e.merge {
		return nil
	}
	all := slices.Clone(e.value.Entries())
	if e.value.Kind == List {
		for _, from := range e.value.Children {
			all = append(all, from.Entries()...)
		}
	}
	return all
}
