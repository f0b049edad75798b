package cli

import (
	"slices"
	"strings"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// clashWidth is the width at which each person's text is wrapped, so that they stay side by side.
const clashWidth = 28

// printClashes shows each place that is left to settle in a file, with a column for each person.
func (a *app) printClashes(files []lwe.File) {
	for _, file := range files {
		var people []string
		for _, clash := range file.Clashes {
			for _, option := range clash.Options {
				people = append(people, option.By...)
			}
		}
		slices.Sort(people)
		people = slices.Compact(people)
		table := screen.Table{Header: []string{"PLACE", "BEFORE"}}
		for _, person := range people {
			table.Header = append(table.Header, screen.Clean(person))
		}
		for _, clash := range file.Clashes {
			cells := make([][]string, 2+len(people))
			cells[0], cells[1] = []string{clash.Place}, wrap(clash.Was)
			for _, option := range clash.Options {
				for _, person := range option.By {
					cells[2+slices.Index(people, person)] = wrap(option.Text)
				}
			}
			addLines(&table, cells)
		}
		if file.MoreClashes > 0 {
			table.Below("and " + screen.Count(file.MoreClashes, "more clash", "more clashes"))
		}
		a.out.Titled(screen.Clean("Clashes in "+file.Name), &table)
	}
}

// addLines adds one row whose cells may have several lines.
func addLines(table *screen.Table, cells [][]string) {
	for line := 0; slices.ContainsFunc(cells, func(cell []string) bool { return line < len(cell) }); line++ {
		row := make([]string, len(cells))
		for i, cell := range cells {
			if line < len(cell) {
				row[i] = cell[line]
			}
		}
		table.Row(row...)
	}
}

func wrap(text string) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		for piece := range slices.Chunk([]rune(word), clashWidth) {
			if last := len(lines) - 1; last >= 0 && len([]rune(lines[last]))+len(piece) < clashWidth {
				lines[last] += " " + string(piece)
			} else {
				lines = append(lines, string(piece))
			}
		}
	}
	return lines
}

// keep settles what NAME=ADDRESS or NAME#PLACE=ADDRESS says. Names and places may have either sign in them.
func (a *app) keep(page lwe.TaskPage, choice string) error {
	at := strings.LastIndex(choice, "=")
	name, by := choice[:at], choice[at+1:]
	if !slices.ContainsFunc(page.Files, func(f lwe.File) bool { return f.Name == name }) {
		for _, file := range page.Files {
			if place, ok := strings.CutPrefix(name, file.Name+"#"); ok {
				return a.engine.KeepAt(page.ID, file.Name, place, by)
			}
		}
	}
	return a.engine.Keep(page.ID, name, by)
}
