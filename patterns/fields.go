package patterns

import "example.org/lwe/patterns/internal/model"

// Fields returns the path's fields as it declares them. The caller must not change them.
func (p *Path) Fields() []Field { return p.model.Fields }

// Keyed reports whether an "each" fills the field of that dotted name, so that it holds a value for each task.
func (p *Path) Keyed(name string) bool {
	leaf := p.views.Leaf(name)
	return leaf != nil && leaf.Keyed
}

// Hint returns the end of a message about an unknown name, from a semicolon on: the closest known one, or a choice.
func Hint(name string, known []string) string { return model.Hint(name, known) }
