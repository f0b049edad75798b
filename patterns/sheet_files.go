package patterns

import (
	"errors"
	"fmt"

	"example.org/lwe/patterns/internal/model"
)

// NamedFiles returns the files that the task's editable file fields name.
func (s *Sheet) NamedFiles() []string {
	var names []string
	_ = s.RenameFiles(func(_, name string) (string, error) { // the function never fails
		names = append(names, name)
		return name, nil
	})
	return names
}

// RenameFiles replaces every name in the task's editable file fields. A file that belongs to a field is kept in the
// folder of that field's name, where it follows the field's view.
func (s *Sheet) RenameFiles(rename func(folder, name string) (string, error)) error {
	var errs []error
	for _, e := range s.entries {
		if e.Editable && e.Field.HoldsFiles() {
			e.Value = renamed(e.Field, e.Value, func(name string) string {
				next, err := rename(e.leaf.Part, name)
				if err != nil {
					errs = append(errs, fmt.Errorf("%s: %w", e.Name, err))
					return name
				}
				return next
			})
		}
	}
	return errors.Join(errs...)
}

func renamed(f *Field, v Value, rename func(string) string) Value {
	switch {
	case v.IsEmpty():
	case f.Type == model.File:
		return Text(rename(v.String()))
	case f.Type == model.List:
		var items []Value
		for _, item := range v.Items() {
			items = append(items, renamed(f.Item, item, rename))
		}
		return List(items...)
	case f.Type == model.Group:
		members := map[string]Value{}
		for i, member := range f.Fields {
			members[member.Name] = renamed(&f.Fields[i], v.Get(member.Name), rename)
		}
		return Map(members)
	}
	return v
}

// FieldFolder reports whether the file lies in the folder of a file field.
func (s *Sheet) FieldFolder(name string) bool {
	return s.path.views.FieldOfFile(FilePrefix+name) != nil
}
