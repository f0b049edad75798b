// Command portable checks the types of both programs as each of the named systems would build them without cgo.
// That takes seconds where a build takes minutes, since it skips the bodies of other modules' functions.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"

	"example.org/lwe/internal/release/golist"
)

func main() {
	failed := false
	for _, system := range os.Args[1:] {
		if err := check(system); err != nil {
			failed = true
			fmt.Fprintf(os.Stderr, "for %s:\n%v\n", system, err)
		}
	}
	if failed {
		os.Exit(1)
	}
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

func check(system string) error {
	// The ci tag puts Fyne's software driver in the place of the one that needs cgo.
	packages, err := golist.Deps([]string{"GOOS=" + system, "CGO_ENABLED=0"}, "-tags=ci", "./cmd/lwe", "./cmd/lwe-desktop")
	if err != nil {
		return err
	}
	positions, checked := token.NewFileSet(), map[string]*types.Package{"unsafe": types.Unsafe}
	var mistakes []error
	for _, p := range packages {
		if checked[p.ImportPath] != nil {
			continue
		}
		var files []*ast.File
		for _, name := range p.GoFiles {
			file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			files = append(files, file)
		}
		ours := p.Module != nil && p.Module.Main
		config := types.Config{
			IgnoreFuncBodies: !ours,
			Importer:         importer(func(path string) (*types.Package, error) { return checked[cmp.Or(p.ImportMap[path], path)], nil }),
			Error: func(err error) {
				if ours { // others' desktop drivers may need cgo
					mistakes = append(mistakes, err)
				}
			},
		}
		checked[p.ImportPath], _ = config.Check(p.ImportPath, positions, files, nil) // Error has seen them all
	}
	return errors.Join(mistakes...)
}
