package desk

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// onTopOf returns a draft with later input applied.
func onTopOf(draft, later store.Draft) store.Draft {
	fields, roles := map[string]string{}, map[string][]string{}
	for _, d := range []store.Draft{draft, later} {
		maps.Copy(fields, d.Fields)
		maps.Copy(roles, d.Roles)
	}
	if later.Outcome == "" {
		later.Outcome = draft.Outcome
	}
	if later.Comment == "" {
		later.Comment = draft.Comment
	}
	maps.DeleteFunc(roles, func(_ string, people []string) bool { return len(people) == 0 })
	later.Fields, later.Roles, later.Attach = fields, roles, slices.Concat(draft.Attach, later.Attach)
	return later
}

// Try enters typed fields into a sheet as far as they fit, and returns what is wrong with each field.
func Try(sheet *patterns.Sheet, draft store.Draft) map[string]string {
	problems := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(draft.Fields)) {
		if err := sheet.Enter(name, draft.Fields[name]); err != nil {
			problems[name] = err.Error()
		}
	}
	for _, problem := range sheet.Problems() {
		if problems[problem.Field] == "" {
			problems[problem.Field] = problem.Message
		}
	}
	return problems
}

// entry is a person's input on its way into a sheet and the files.
type entry struct {
	sheet *patterns.Sheet
	files []workspace.File
}

// apply enters the input. Files that it names on disk join the document's.
func (e *entry) apply(in store.Draft) error {
	var errs []error
	for _, source := range in.Attach {
		errs = append(errs, e.attach(docpkg.CleanFileName(filepath.Base(source)), source))
	}
	named := e.sheet.NamedFiles()
	for _, name := range slices.Sorted(maps.Keys(in.Fields)) {
		if err := e.sheet.Enter(name, in.Fields[name]); err != nil {
			errs = append(errs, err)
		}
	}
	// Only what the person typed can name a file on their disk; a value from the document or a service cannot.
	errs = append(errs, e.sheet.RenameFiles(func(field, name string) (string, error) {
		if slices.Contains(named, name) || e.find(name) >= 0 && !e.files[e.find(name)].Gone {
			return name, nil
		}
		free := e.freeName(path.Join(field, filepath.Base(name)), named)
		return free, e.attach(free, name)
	}))
	e.dropUnnamed(named)
	workspace.MarkCollisions(e.files)
	return errors.Join(errs...)
}

// freeName returns a name that no file has, unless that file was named by a field and may be replaced.
func (e *entry) freeName(wanted string, replaceable []string) string {
	var names workspace.Names
	still := e.sheet.NamedFiles()
	for _, file := range e.files {
		if !file.Gone && (file.Source != "" || !slices.Contains(replaceable, file.Name) || slices.Contains(still, file.Name)) {
			names.Claim(file.Name)
		}
	}
	return names.Claim(wanted)
}

// dropUnnamed removes the files that a field kept in its own folder and names no longer.
func (e *entry) dropUnnamed(before []string) {
	named := e.sheet.NamedFiles()
	for _, name := range before {
		if i := e.find(name); i >= 0 && !slices.Contains(named, name) && e.sheet.FieldFolder(name) && e.files[i].Source == "" {
			e.files[i].Gone = true
		}
	}
}

func (e *entry) find(name string) int {
	return slices.IndexFunc(e.files, func(f workspace.File) bool { return f.Name == name })
}

func (e *entry) attach(name, source string) error {
	info, err := checkSource(e.sheet, name, source)
	if err != nil {
		return err
	}
	i := e.find(name)
	if i < 0 {
		i, e.files = len(e.files), append(e.files, workspace.File{WorkFile: store.WorkFile{Name: name}})
	}
	file := &e.files[i]
	if file.Attached && file.Source != source {
		return fmt.Errorf("%s and %s would both be called %s; rename one of them", file.Source, source, name)
	}
	file.Source, file.Size, file.Attached, file.Gone, file.Unsettled, file.Problem = source, info.Size(), true, false, false, ""
	return nil
}

// checkSource makes sure that a file on disk can join the document under the name.
func checkSource(sheet *patterns.Sheet, name, source string) (os.FileInfo, error) {
	info, err := os.Stat(source)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s; check its name and folder", source)
	case err != nil:
		return nil, fmt.Errorf("cannot read the file: %w", err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file; add the files in it one by one", source)
	case info.Size() > workspace.MaxFile:
		return nil, fmt.Errorf("%s is larger than the limit of 4 GB", source)
	case sheet.MayWrite(name):
		return info, nil
	case len(sheet.FilePatterns()) == 0:
		return nil, fmt.Errorf("this task may not add or change %s, or any other file; mention it in a comment instead", name)
	}
	return nil, fmt.Errorf("this task may not add or change %s; it may edit: %s", name, strings.Join(sheet.FilePatterns(), ", "))
}
