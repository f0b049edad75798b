package source

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/unicode/norm"
)

const (
	// maxDepth leaves room for routes nested to the checker's limit, at three levels of YAML each.
	maxDepth = 64
	// maxTokens bounds the names, values and signs in path.yaml.
	maxTokens = 100_000
	// maxKeys bounds the keys of one map.
	maxKeys = 2000
)

const (
	tooDeep    = "the file is nested more than 64 deep; look for brackets that are not closed"
	tabMessage = "this line is indented with a tab, which YAML does not allow; use spaces"
)

var (
	indentation = regexp.MustCompile(`(?m)^[ \x{A0}]+`)
	fenced      = regexp.MustCompile("(?s)^(\\s*)```[a-z]* *\\n(.*\\n)```\\s*$")
	tabIndented = regexp.MustCompile(`^\t\s*[^\s#]`)
)

// parse returns the file as a tree, or nil after saying why not.
func (r *reader) parse(text string) *node {
	// Text copied from a web page is indented with no-break spaces, and macOS may hand over decomposed accents.
	text = indentation.ReplaceAllStringFunc(norm.NFC.String(text), func(spaces string) string {
		return strings.ReplaceAll(spaces, "\u00A0", " ")
	})
	// Text copied from a manual or a chat may still be in its Markdown fence.
	text = fenced.ReplaceAllString(text, "$1\n$2")
	lines := strings.Split(text, "\n")
	if !r.worthParsing(lines) {
		return nil
	}
	file, err := parseYAML(text)
	if err != nil {
		line, message := explain(err, lines)
		r.errorf(line, "%s", message)
		return nil
	}
	var root *node
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		if root != nil {
			r.errorf(lineOf(doc.Body), "a second YAML document starts here; remove the --- above it")
			break
		}
		if root = (&builder{reader: r, anchors: map[string]*node{}}).tree(doc.Body); root == nil {
			return nil
		}
	}
	if root == nil {
		r.errorf(1, "the file is empty; a path needs a name, roles and activities")
	}
	return root
}

// worthParsing refuses what can be seen at a glance. Its count of brackets takes in those inside text, so it allows
// far more than maxDepth; it spares the YAML scanner a megabyte of them.
func (r *reader) worthParsing(lines []string) bool {
	const absurd = 5000
	open := 0
	for i, line := range lines {
		open += strings.Count(line, "[") + strings.Count(line, "{")
		if open -= strings.Count(line, "]") + strings.Count(line, "}"); open > absurd {
			r.errorf(i+1, tooDeep)
			return false
		}
		if tabIndented.MatchString(line) {
			r.errorf(i+1, tabMessage)
			return false
		}
	}
	return true
}

// limitError is a limit that the file passed on some line.
type limitError struct {
	line    int
	message string
}

func (e *limitError) Error() string { return e.message }

func parseYAML(text string) (file *ast.File, err error) {
	defer func() {
		// Should goccy/go-yaml panic on a malformed file, the author still gets a message.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	tokens := lexer.Tokenize(text)
	if err := withinLimits(tokens); err != nil {
		return nil, err
	}
	return parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
}

// withinLimits runs before goccy/go-yaml's parser, whose time and memory grow with the square of the nesting.
func withinLimits(tokens token.Tokens) error {
	if len(tokens) > maxTokens {
		return &limitError{tokens[maxTokens].Position.Line,
			fmt.Sprintf("the file has more than %d names, values and signs; divide it into several paths", maxTokens)}
	}
	brackets, prefixes := 0, 0 // the second counts signs that nest without a bracket, as in "- - - -"
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType, token.TagType, token.AnchorType:
			prefixes++
		default:
			if t.Prev == nil || t.Prev.Type != token.AnchorType {
				prefixes = 0
			}
		}
		if brackets+prefixes > maxDepth {
			return &limitError{t.Position.Line, tooDeep}
		}
	}
	return blocksWithinLimits(tokens)
}

// blocksWithinLimits follows the indented maps, of whose length the parser's time is also the square.
func blocksWithinLimits(tokens token.Tokens) error {
	type block struct{ column, keys int }
	var open []block
	for _, t := range tokens {
		if t.Type != token.MappingValueType || t.Prev == nil {
			continue
		}
		key := t.Prev
		if key.Prev != nil && key.Prev.Position.Line == key.Position.Line && key.Prev.Type != token.SequenceEntryType {
			continue // it does not start its line
		}
		for len(open) > 0 && open[len(open)-1].column > key.Position.Column {
			open = open[:len(open)-1]
		}
		if len(open) == 0 || open[len(open)-1].column < key.Position.Column {
			open = append(open, block{column: key.Position.Column})
		}
		if open[len(open)-1].keys++; open[len(open)-1].keys > maxKeys {
			return &limitError{key.Position.Line,
				fmt.Sprintf("there are more than %d keys under one another; divide the file into several paths",
					maxKeys)}
		}
	}
	return nil
}

// causes tell from the look of a line why YAML could not read it.
var causes = []struct {
	look    *regexp.Regexp
	message string
}{
	{regexp.MustCompile(`^ *\t`), tabMessage},
	{regexp.MustCompile(`[:-]\x{A0}`),
		"this line has a no-break space where YAML needs an ordinary one; type it again"},
	{regexp.MustCompile(`[:,\[] *[“„‘«]`), smartQuotes},
	{regexp.MustCompile(`^\s*(title|name|instructions|description|label|help): +[{\[]`), bracketedText},
	{regexp.MustCompile(`\b(if|check|value): +(#|["'][^"']*["'] *[^ ,}]|[^"'][^}]*(\([^)]*,|\[))`),
		"YAML takes part of this expression for its own signs; put the whole of it in single quotation marks"},
	{regexp.MustCompile(`^\s*[^\s:{\[#]+: +[^"'{\[#]*:( |$)`),
		"YAML takes the second colon on this line for another key; put the text in quotation marks"},
	{regexp.MustCompile(`^\s*[\pL\d_-]+:[^\s]`), "a space is missing after the colon; add one"},
}

func explain(err error, lines []string) (line int, message string) {
	if limit, ok := errors.AsType[*limitError](err); ok {
		return limit.line, limit.message
	}
	said := err.Error()
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, said = syntax.GetToken().Position.Line, syntax.GetMessage()
	}
	line = max(1, min(line, len(lines)))
	for _, cause := range causes {
		if cause.look.MatchString(lines[line-1]) {
			return line, cause.message
		}
	}
	said, _, _ = strings.Cut(said, "\n")
	return line, fmt.Sprintf("this cannot be read as YAML (%.200s); look at the indentation, brackets and "+
		"quotation marks here and just above", said)
}
