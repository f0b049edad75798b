package batch

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/addresses"
	"example.org/lwe/internal/money"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/table"
	"example.org/lwe/patterns"
)

// reader turns rows into input.
type reader struct {
	*Batch
	grid     grid
	defaults store.Draft
	// folder holds the table, and the files that it names.
	folder   string
	spelling spelling
}

// given is what the cells of one row hold.
type given struct {
	store.Draft
	items map[string][]patterns.Value
}

func (r reader) read(cells table.Row) Row {
	row := Row{Number: cells.Number, Cells: make([]string, len(r.Columns))}
	in := given{store.Draft{Fields: map[string]string{}, Roles: map[string][]string{}}, map[string][]patterns.Value{}}
	if problem := r.slipped(cells); problem != "" {
		row.Problems = []string{problem}
	}
	whole := row.Problems == nil
	for i, c := range r.Columns {
		cell := cells.Cell(c.at)
		if row.Cells[i] = cell.Text; c.target == nil || cell.Text == "" || !whole {
			continue
		}
		understood, err := r.take(&in, c.target, cell)
		if err != nil {
			r.AskDates, r.AskDecimal = r.AskDates || errors.Is(err, errDates), r.AskDecimal || errors.Is(err, errDecimal)
			row.Problems = append(row.Problems, fmt.Sprintf("%s: %v", plainNames([]Target{*c.target})[0], err))
			continue
		}
		row.Cells[i] = understood
	}
	row.input = in.over(r.defaults)
	return row
}

// slipped says why the cells of a CSV file's row may not stand under their headings.
func (r reader) slipped(row table.Row) string {
	if r.grid.Name != "" {
		return ""
	}
	switch width := r.grid.width(); {
	case row.Unclosed:
		return "a quotation mark is not closed; close it, or write one that is meant twice"
	case len(row.Cells) > width && (table.Row{Cells: row.Cells[width:]}).Filled() > 0:
		return fmt.Sprintf("there are more cells than headings; put quotation marks round a value with %q in it", string(r.grid.Separator))
	}
	return ""
}

// over returns the input, with the defaults wherever the row has nothing.
func (in given) over(defaults store.Draft) store.Draft {
	out := store.Draft{Fields: map[string]string{}, Roles: map[string][]string{}, Outcome: defaults.Outcome, Comment: defaults.Comment}
	for _, d := range []store.Draft{defaults, in.Draft} {
		maps.Copy(out.Fields, d.Fields)
		maps.Copy(out.Roles, d.Roles)
		out.Attach = append(out.Attach, d.Attach...)
	}
	for name, items := range in.items {
		out.Fields[name] = patterns.List(items...).String()
	}
	if in.Outcome != "" {
		out.Outcome = in.Outcome
	}
	if in.Comment != "" {
		out.Comment = in.Comment
	}
	return out
}

// take adds a cell to the input, and returns how it was understood.
func (r reader) take(in *given, target *Target, cell table.Cell) (string, error) {
	switch {
	case cell.Fault != "":
		return "", errors.New(cell.Fault)
	case target.field != nil:
		return r.takeField(in, target, cell)
	case target.role != "":
		people := addresses.Split(cell.Text)
		for i, person := range people {
			var err error
			if people[i], err = patterns.Address(person); err != nil {
				return "", err
			}
			in.Roles[target.role] = append(in.Roles[target.role], people[i])
		}
		return strings.Join(people, ", "), nil
	case target.Name == outcomeTarget:
		in.Outcome = cell.Text
	case target.Name == commentTarget:
		in.Comment = cell.Text
	default:
		for name := range strings.FieldsFuncSeq(cell.Text, func(c rune) bool { return c == ';' || c == '\n' }) {
			file, err := r.locate(name)
			if err != nil {
				return "", err
			}
			in.Attach = append(in.Attach, file)
		}
	}
	return cell.Text, nil
}

func (r reader) takeField(in *given, target *Target, cell table.Cell) (string, error) {
	text, err := r.spelling.plain(target.field, cell)
	if err != nil {
		return "", err
	}
	value, err := target.field.Parse(text)
	if err != nil {
		return "", err
	}
	located, err := r.withFiles(target.field, value)
	switch {
	case err != nil:
		return "", err
	case target.field.Type == listType:
		in.items[target.Name] = append(in.items[target.Name], located.Items()...)
		return cell.Text, nil
	case target.field.Type == moneyType:
		in.Fields[target.Name] = mayBeGrouped.ReplaceAllString(located.String(), "${0}0")
		return money.Spell(value.String()), nil
	default:
		in.Fields[target.Name] = located.String()
	}
	if target.field.Type == boolType {
		return map[bool]string{true: "yes", false: "no"}[value.Truth()], nil
	}
	return value.String(), nil
}

// withFiles turns the name of every file in a value into where that file is.
func (r reader) withFiles(field *patterns.Field, value patterns.Value) (_ patterns.Value, err error) {
	switch {
	case value.IsEmpty():
	case field.Type == fileType:
		if _, starting := r.starting[value.String()]; !starting {
			file, err := r.locate(value.String())
			return patterns.Text(file), err
		}
	case field.Type == listType:
		items := slices.Clone(value.Items())
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = r.withFiles(itemOf(field), items[i])
		}
		return patterns.List(items...), err
	case field.Fields != nil:
		members := map[string]patterns.Value{}
		for i := 0; i < len(field.Fields) && err == nil; i++ {
			members[field.Fields[i].Name], err = r.withFiles(&field.Fields[i], value.Get(field.Fields[i].Name))
		}
		return patterns.Map(members), err
	}
	return value, nil
}

// locate finds a file in the table's folder or below. A table may come from anyone, so it can send nothing else.
func (r reader) locate(name string) (string, error) {
	name = strings.Trim(name, ` "`)
	file := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(file) {
		file = filepath.Join(r.folder, file)
	}
	actual, err := filepath.EvalSymlinks(file)
	if errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("there is no file %.200q beside the table; check its name and folder", name)
	} else if err != nil {
		return "", fmt.Errorf("cannot read the file: %w", err)
	}
	folder, _ := filepath.EvalSymlinks(r.folder) // without it, nothing is inside
	inside, err := filepath.Rel(folder, actual)
	if err != nil || !filepath.IsLocal(inside) || strings.Contains("/"+filepath.ToSlash(inside), "/.") {
		return "", fmt.Errorf("%.200q is hidden, or lies outside the table's folder; put a copy beside the table", name)
	}
	return file, nil
}
