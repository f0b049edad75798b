package web

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/fieldtype"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// An input's name is the prefix, its entry's name, and then the rows and members that lead to it: f.lines/2/price.
const (
	fieldPrefix = "f."
	// countSuffix names the input that says how many rows a list has, and that an entry is on the form at all.
	countSuffix  = "/#"
	uploadSuffix = "/+"
)

// input is a field on a page, or a row or member of one.
type input struct {
	// Kind is "text", "date", "area", "select", "file", "list" or "group"; for what is only read, "value", "values"
	// or "record".
	Kind                             string
	Name, Label, Help, Text, Problem string
	// Top tells an entry from what is inside one. Fresh is a row that was just added. Short is as wide as a number.
	Top, Required, Fresh, Short, Computed bool
	Options                               []option
	Parts                                 []input
	// Rivals are the values that several people gave it, each labelled with the person. Before is what it was.
	Rivals []input
	Before string
}

type option struct {
	Value, Label string
	Chosen       bool
}

// section is the entries of one group, or a run of those in none.
type section struct {
	Name   string
	Inputs []input
}

func sections(entries []patterns.Entry, show func(patterns.Entry) input) (all []section) {
	for _, entry := range entries {
		if !isEdited(entry) && entry.Value.IsEmpty() && entry.Field.Value == "" {
			continue
		}
		if len(all) == 0 || all[len(all)-1].Name != entry.Group {
			all = append(all, section{Name: entry.Group})
		}
		last := &all[len(all)-1]
		last.Inputs = append(last.Inputs, show(entry))
	}
	return all
}

func isEdited(entry patterns.Entry) bool { return entry.Editable && entry.Field.Value == "" }

// shownFields returns the fields that are filled in, for reading only.
func shownFields(entries []patterns.Entry) []section {
	filled := slices.DeleteFunc(slices.Clone(entries), func(e patterns.Entry) bool { return e.Value.IsEmpty() })
	return sections(filled, func(e patterns.Entry) input { return shown(e.Label, e.Field, e.Value) })
}

func shown(label string, field *patterns.Field, v patterns.Value) input {
	in := input{Kind: "value", Label: label, Text: "–", Computed: field.Value != ""}
	switch {
	case v.IsEmpty():
	case field.Type == fieldtype.List:
		in.Kind = "values"
		for _, item := range v.Items() {
			in.Parts = append(in.Parts, shown("", itemOf(field), item))
		}
	case field.Type == fieldtype.Group:
		in.Kind = "record"
		for i, member := range field.Fields {
			in.Parts = append(in.Parts, shown(patterns.Label(&field.Fields[i]), &field.Fields[i], v.Get(member.Name)))
		}
	default:
		in.Text = written(field, v)
	}
	return in
}

// form makes the inputs of a started task.
type form struct {
	task     lwe.TaskPage
	problems map[string]string
	// insist shows the problems of fields that nobody has touched too. grow names the list that gets a further row.
	insist bool
	grow   string
}

func (f form) entry(entry patterns.Entry) input {
	name, problem := fieldPrefix+entry.Name, f.problems[entry.Name]
	in := shown(entry.Label, entry.Field, entry.Value)
	if isEdited(entry) {
		accepted := entry.Value
		if problem != "" {
			accepted = patterns.Value{}
		}
		in = f.editor(name, entry.Label, entry.Field, inInputs(entry, f.task.Draft.Fields), accepted, offeredFiles(f.task, entry))
		for _, rival := range entry.Rivals {
			in.Rivals = append(in.Rivals, shown(rival.By, entry.Field, rival.Value))
		}
		if before := shown("", entry.Field, entry.Base); before.Kind == "value" && !entry.Base.IsEmpty() {
			in.Before = before.Text
		}
		if _, touched := f.task.Draft.Fields[entry.Name]; !touched && !f.insist {
			problem = ""
		}
	}
	// The engine calls a field by its name in the path, and the person knows it by its label.
	if rest, ok := strings.CutPrefix(problem, entry.Name); ok && rest != "" && (rest[0] == ' ' || rest[0] == ':') {
		problem = entry.Label + rest
	}
	in.Name, in.Top, in.Problem = name, true, problem
	return in
}

// editor returns the inputs for a value as it was typed. Accepted is what the engine made of it.
func (f form) editor(name, label string, field *patterns.Field, typed, accepted patterns.Value, files []string) input {
	in := input{Kind: "text", Name: name, Label: label, Help: field.Help, Required: field.Required, Text: typed.String()}
	switch {
	case field.Value != "":
		in = shown(label, field, accepted)
		in.Name = name
	case field.Type == fieldtype.List:
		in.Kind, in.Parts = fieldtype.List, f.rows(in, itemOf(field), typed.Items(), accepted.Items(), files)
	case field.Type == fieldtype.Group:
		in.Kind = fieldtype.Group
		for i, member := range field.Fields {
			in.Parts = append(in.Parts, f.editor(name+"/"+member.Name, patterns.Label(&field.Fields[i]), &field.Fields[i],
				typed.Get(member.Name), accepted.Get(member.Name), files))
		}
	case field.Type == fieldtype.Bool:
		in.choose("select", option{Label: "–"}, option{Value: "true", Label: "Yes"}, option{Value: "false", Label: "No"})
	case field.Type == fieldtype.Choice:
		options := []option{{Label: "–"}}
		for _, one := range field.Choices {
			options = append(options, option{Value: one, Label: one})
		}
		in.choose("select", options...)
	case field.Type == fieldtype.File:
		options := []option{{Label: "No file"}}
		for _, one := range files {
			options = append(options, option{Value: fileKey(one), Label: fileLabel(one)})
		}
		in.Text = fileKey(in.Text)
		in.choose(fieldtype.File, options...)
	case field.Multiline || strings.Contains(in.Text, "\n"):
		in.Kind = "area"
	case field.Type == fieldtype.Date:
		// A date picker would drop what it cannot read, such as a draft typed in the desktop app.
		if _, err := time.Parse(time.DateOnly, in.Text); err == nil || in.Text == "" {
			in.Kind = fieldtype.Date
		}
	}
	in.Short = field.Type == fieldtype.Number || field.Type == fieldtype.Money || field.Type == fieldtype.Date || field.Type == fieldtype.Bool
	return in
}

func (in *input) choose(kind string, options ...option) {
	in.Kind, in.Options = kind, options
	for i := range options {
		options[i].Chosen = options[i].Value == in.Text
	}
}

func (f form) rows(of input, item *patterns.Field, typed, accepted []patterns.Value, files []string) (rows []input) {
	if len(typed) == 0 || f.grow == of.Name {
		typed = append(slices.Clone(typed), patterns.Value{})
	}
	for i, row := range typed {
		var made patterns.Value
		if !row.IsEmpty() && len(accepted) > 0 { // the engine drops empty rows
			made, accepted = accepted[0], accepted[1:]
		}
		rows = append(rows, f.editor(fmt.Sprint(of.Name, "/", i), fmt.Sprintf("%s, row %d", of.Label, i+1), item, row, made, files))
	}
	rows[len(rows)-1].Fresh = f.grow == of.Name
	return rows
}

// fileKey stands for a file on a page. To the engine, a name in a file field may be any path on the computer, so a
// browser gets to choose among keys and never gives a name.
func fileKey(name string) string {
	if name == "" {
		return ""
	}
	return digest(name)[:16]
}

func fileLabel(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Base(name)
	}
	return name
}

// offeredFiles returns what the file fields of an entry may name: the document's files, and those that they name
// already. A drafted name whose file has left the document is not among them, as it would now mean a file on disk.
func offeredFiles(task lwe.TaskPage, entry patterns.Entry) (names []string) {
	if !entry.Field.HoldsFiles() {
		return nil
	}
	for _, f := range task.Files {
		if f.Path != "" && f.Change != "removed" {
			names = append(names, f.Name)
		}
	}
	_, drafted := task.Draft.Fields[entry.Name]
	for _, name := range filesIn(entry.Field, inInputs(entry, task.Draft.Fields)) {
		if (!drafted || filepath.IsAbs(name)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// addFileProblems adds the fields whose draft names a file that is no longer on offer.
func addFileProblems(task lwe.TaskPage, problems map[string]string) {
	for _, entry := range task.Entries {
		offered := offeredFiles(task, entry)
		for _, name := range filesIn(entry.Field, inInputs(entry, task.Draft.Fields)) {
			if !slices.Contains(offered, name) {
				problems[entry.Name] = fmt.Sprintf("%s: %s is no longer in the document; choose another file", entry.Name, name)
			}
		}
	}
}
