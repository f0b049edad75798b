package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// findings is what the source holds: the strings, each with an empty counterpart, and what keeps others from
// translation.
type findings struct {
	strings map[string]string
	faults  []error
	files   *token.FileSet
	// says is set in a file whose method say stands for lang.L.
	says bool
}

// scan reads the Go files of the desktop app, and of package diagram, which needs no Fyne and words its texts with say.
func scan(source fs.FS) (*findings, error) {
	f := &findings{strings: map[string]string{}, files: token.NewFileSet()}
	return f, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "ui/web" || name == ".git"):
			return fs.SkipDir
		case !strings.HasPrefix(name, "ui/") && path.Dir(name) != "internal/diagram":
			return nil
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(source, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(f.files, name, text, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		f.says = file.Name.Name == "diagram"
		for _, declaration := range file.Decls {
			// A function of this name passes on strings that are collected elsewhere.
			if function, ok := declaration.(*ast.FuncDecl); !ok || function.Name.Name != "translate" {
				f.inspect(declaration, true)
			}
		}
		return nil
	})
}

// inspect looks at the calls in a node. Early says that they are made before main has chosen a language.
func (f *findings) inspect(node ast.Node, early bool) {
	ast.Inspect(node, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			if early {
				f.inspect(node, false)
				return false
			}
		case *ast.CallExpr:
			f.call(node, early)
		}
		return true
	})
}

var (
	// showsText names the functions whose arguments a person reads.
	showsText = strings.Fields(`Label Line Para Excerpt Prose Banner Note Field Section Empty NewButton NewTab NewTile
		NewEntry NewTextArea NewChooser NewSwitch NewMenu NewMenuItem button link setting heading dialog say saying progress`)
	// wording matches what begins with a word or has several, unlike an address or a code that serves as an example.
	wording = regexp.MustCompile(`^[A-Z][a-z]+\W*$|[a-zA-Z]{2} [a-z]{2}`)
)

func (f *findings) call(call *ast.CallExpr, early bool) {
	fault := func(what string) {
		f.faults = append(f.faults, fmt.Errorf("%s: %s", f.files.Position(call.Pos()), what))
	}
	switch name := types.ExprString(call.Fun); {
	case name == "lang.N" || name == "lang.X" || name == "lang.XN":
		fault("use lang.L, the only one that translations reach")
	case (name == "lang.L" || f.says && strings.HasSuffix(name, ".say")) && len(call.Args) > 0:
		if text, ok := literal(call.Args[0]); !ok {
			fault("lang.L needs a literal string")
		} else if f.strings[text] = ""; early {
			fault("lang.L is called before a language is chosen; move it into a function")
		}
	case slices.Contains(showsText, name[strings.LastIndex(name, ".")+1:]):
		for _, argument := range call.Args {
			if inner, ok := argument.(*ast.CallExpr); ok && types.ExprString(inner.Fun) == "fmt.Sprintf" {
				argument = inner.Args[0]
			}
			if text, _ := literal(argument); wording.MatchString(text) {
				fault(fmt.Sprintf("%q does not go through lang.L", text))
			}
		}
	}
}

// literal returns the value of a string, or of a sum of strings.
func literal(expression ast.Expr) (string, bool) {
	switch e := expression.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, leftOK := literal(e.X)
		right, rightOK := literal(e.Y)
		return left + right, leftOK && rightOK
	}
	return "", false
}
