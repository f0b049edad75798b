package web

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"example.org/lwe/internal/fieldtype"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/people"
)

// draft returns a task's draft with the form applied. A field that is as it was shown stays out of it.
func (p *posted) draft(task lwe.TaskPage) lwe.Input {
	in := task.Draft
	in.Fields, in.Roles = map[string]string{}, map[string][]string{}
	maps.Copy(in.Fields, task.Draft.Fields)
	maps.Copy(in.Roles, task.Draft.Roles)
	verb, rest := p.pressed()
	for _, entry := range task.Entries {
		name := fieldPrefix + entry.Name
		if _, onForm := p.text[name+countSuffix]; !onForm || !isEdited(entry) {
			continue
		}
		v := p.value(name, entry.Field, offeredFiles(task, entry))
		changed := !v.Equal(inInputs(entry, task.Draft.Fields))
		for i, rival := range entry.Rivals {
			if verb == "prefer" && rest == fmt.Sprint(i, " ", name) {
				v, changed = asTyped(entry.Field, rival.Value), true
			}
		}
		if changed {
			in.Fields[entry.Name] = v.String()
		}
	}
	for _, role := range task.Roles {
		if typed, onForm := p.text["role."+role.Name]; onForm {
			in.Roles[role.Name] = people.Addresses(typed)
		}
	}
	if comment, onForm := p.text["comment"]; onForm {
		in.Comment = comment
	}
	return in
}

// value reads the inputs under a name, as text that the engine is to make sense of.
func (p *posted) value(name string, field *patterns.Field, files []string) patterns.Value {
	switch field.Type {
	case fieldtype.List:
		var items []patterns.Value
		verb, rest := p.pressed()
		count, _ := strconv.Atoi(p.text[name+countSuffix]) // anything else is no rows
		for i := range min(count, len(p.order)) {
			if row := fmt.Sprint(name, "/", i); verb != "drop" || rest != row {
				items = append(items, p.value(row, itemOf(field), files))
			}
		}
		return rowsValue(items)
	case fieldtype.Group:
		return membersValue(field, func(member *patterns.Field) patterns.Value {
			return p.value(name+"/"+member.Name, member, files)
		})
	case fieldtype.File:
		if uploaded := p.files[name+uploadSuffix]; len(uploaded) > 0 {
			return patterns.Text(uploaded[0])
		}
		if i := slices.IndexFunc(files, func(f string) bool { return fileKey(f) == p.text[name] }); i >= 0 {
			return patterns.Text(files[i])
		}
		return patterns.Value{}
	}
	return textValue(p.text[name])
}

// uploadsIn returns the uploads that the fields of a draft name.
func (v *visit) uploadsIn(task lwe.TaskPage, draft lwe.Input) (files []string) {
	for _, entry := range task.Entries {
		if _, drafted := draft.Fields[entry.Name]; drafted {
			files = append(files, filesIn(entry.Field, inInputs(entry, draft.Fields))...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return filepath.Dir(filepath.Dir(file)) != v.folder.path(uploads) })
}

// keepUploads keeps the uploads that a task's new draft names, and removes those that only its old one did.
func (v *visit) keepUploads(task lwe.TaskPage, draft lwe.Input) {
	for _, file := range v.uploadsIn(task, draft) {
		v.posted.kept[file] = true
	}
	for _, file := range v.uploadsIn(task, task.Draft) {
		if !v.posted.kept[file] {
			_ = os.RemoveAll(filepath.Dir(file)) // or else it is swept later
		}
	}
}
