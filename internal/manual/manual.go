// Package manual reads the code out of the README and the pages under docs, for the tests that keep it true.
package manual

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// The kinds of [Code] besides the languages of fenced blocks.
const (
	Indented = "indented"
	Inline   = "inline"
	Comment  = "comment"
)

// Code is one block or span of code, or an HTML comment.
type Code struct {
	// Page is named from the repository's root.
	Page       string
	Line       int
	Kind, Text string
}

func (c Code) String() string { return fmt.Sprintf("%s:%d", c.Page, c.Line) }

// Commands returns the block's lines that run lwe, each joined with those that continue it, without any remark.
func (c Code) Commands() (commands []string) {
	for line := range strings.Lines(strings.ReplaceAll(c.Text, "\\\n", "")) {
		if line, _, _ = strings.Cut(line, "  # "); strings.HasPrefix(line, "lwe ") {
			commands = append(commands, strings.TrimSpace(line))
		}
	}
	return commands
}

// All returns the code of every page. Root is the repository's, as seen from the test.
func All(t testing.TB, root string) []Code {
	t.Helper()
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md")) // The pattern is well formed.
	if len(pages) == 0 {
		t.Fatalf("there are no docs in %s", root)
	}
	all := Page(t, root, "README.md")
	for _, page := range pages {
		all = append(all, Page(t, root, "docs/"+filepath.Base(page))...)
	}
	return all
}

// Page returns the code of one page, in order.
func Page(t testing.TB, root, page string) (all []Code) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(root, page))
	if err != nil {
		t.Fatal(err)
	}
	source = bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))
	add := func(kind string, lines *text.Segments) {
		if lines.Len() > 0 {
			all = append(all, Code{page, 1 + bytes.Count(source[:lines.At(0).Start], []byte("\n")), kind, string(lines.Value(source))})
		}
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // It returns no error.
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			add(string(node.Language(source)), node.Lines())
		case *ast.CodeBlock:
			add(Indented, node.Lines())
		case *ast.HTMLBlock:
			add(Comment, node.Lines())
		case *ast.CodeSpan:
			pieces := text.NewSegments()
			for piece := node.FirstChild(); piece != nil; piece = piece.NextSibling() {
				pieces.Append(piece.(*ast.Text).Segment)
			}
			add(Inline, pieces)
		}
		return ast.WalkContinue, nil
	})
	return all
}
