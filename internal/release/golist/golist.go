// Package golist asks the go command what programs are made of.
package golist

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

// Package is a part of what go list says of one.
type Package struct {
	ImportPath, Dir               string
	GoFiles, CgoFiles, EmbedFiles []string
	ImportMap                     map[string]string
	// Module is nil in the standard library.
	Module *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// Deps returns packages and all that they import, each after its imports. Env is added to the environment.
func Deps(env []string, packages ...string) ([]Package, error) {
	const fields = "-json=ImportPath,Dir,GoFiles,CgoFiles,EmbedFiles,ImportMap,Module"
	list := exec.Command("go", append([]string{"list", "-deps", fields}, packages...)...)
	list.Env, list.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var all []Package
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var p Package
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}
