package lwe

import (
	"cmp"
	"context"
	_ "embed" // the annotations
	"errors"
	"fmt"
	"io"
	"io/fs"
	slashed "path"
	"strings"

	"example.org/lwe/internal/rehearsal"
)

//go:embed lwe.lua
var annotations string

// LuaAnnotations returns the reference of what services can call, as annotations for editors that use the Lua
// language server.
func LuaAnnotations() string { return annotations }

// TestServices runs the cases in the files tests/*.yaml of a path's folder, with stand-ins for the person, the tools,
// the hosts and the databases. It needs no home, and uses no network.
func (p *Path) TestServices(ctx context.Context, folder fs.FS) ([]ServiceTest, error) {
	entries, _ := fs.ReadDir(folder, "tests") // no folder is no tests
	starting := map[string][]byte{}
	for name, open := range p.source.files {
		file, err := open()
		if err != nil {
			return nil, err
		}
		starting[name], err = io.ReadAll(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
	}
	var tests []ServiceTest
	for _, entry := range entries {
		file := "tests/" + entry.Name()
		if ending := strings.ToLower(slashed.Ext(file)); ending != ".yaml" && ending != ".yml" || entry.Name()[0] == '.' {
			continue
		}
		data, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		cases, err := rehearsal.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		for i, c := range cases {
			problems, output := rehearsal.Run(ctx, p.source.path, starting, c)
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			tests = append(tests, ServiceTest{file, cmp.Or(c.Name, fmt.Sprint("case ", i+1)), append([]string{}, problems...), output})
		}
	}
	if tests == nil {
		return nil, errors.New("the path has no tests; write cases in a file such as tests/price.yaml, beside its path.yaml")
	}
	return tests, nil
}
