package source

import (
	"io/fs"

	"example.org/lwe/patterns/internal/model"
)

// Sketch reads as much of a path as can be drawn, whatever its mistakes. If they keep its subflows from being
// inlined, each stays the one activity that it is written as. It is nil only if the file cannot be parsed.
func Sketch(fsys fs.FS, home string) *model.Path {
	if p, _ := Read(fsys, home); p != nil {
		return p
	}
	r := newReader(fsys, home)
	root, layers := r.inherited([]folder{0})
	if root == nil {
		return nil
	}
	r.layers = layers
	return r.path(root)
}
