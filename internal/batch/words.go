package batch

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const nothingStarted = "no thread was started, because of:"

// Err returns all that keeps the batch from starting, with the rows that have one problem together, or nil.
func (b *Batch) Err() error {
	const most = 50
	var problems []string
	rows := map[string][]int{}
	for _, row := range b.Rows {
		for _, problem := range row.Problems {
			if rows[problem] = append(rows[problem], row.Number); len(rows[problem]) == 1 {
				problems = append(problems, problem)
			}
		}
	}
	lines := slices.Clone(b.Problems)
	for _, problem := range problems[:min(most, len(problems))] {
		lines = append(lines, numbered(rows[problem])+": "+problem)
	}
	if len(problems) > most {
		lines = append(lines, fmt.Sprintf("and %d more; --dry-run lists every row", len(problems)-most))
	}
	if len(lines) == 0 {
		return nil
	}
	return errors.New(nothingStarted + "\n" + strings.Join(lines, "\n"))
}

// numbered names rows: "row 4", "rows 2-9, 12".
func numbered(rows []int) string {
	const most = 12
	var runs []string
	for from := 0; from < len(rows); {
		if len(runs) == most {
			return fmt.Sprintf("rows %s and %d more", strings.Join(runs, ", "), len(rows)-from)
		}
		to := from
		for to+1 < len(rows) && rows[to+1] == rows[to]+1 {
			to++
		}
		run := strconv.Itoa(rows[from])
		if to > from {
			run += "-" + strconv.Itoa(rows[to])
		}
		runs, from = append(runs, run), to+1
	}
	if len(rows) == 1 {
		return "row " + runs[0]
	}
	return "rows " + strings.Join(runs, ", ")
}

func (b *Batch) note(rows []int, text string) {
	if len(rows) > 0 {
		b.Notes = append(b.Notes, numbered(rows)+": "+text)
	}
}
