package model

import (
	"cmp"
	"fmt"
	"slices"
)

// PathFile is the name of the file that holds a path.
const PathFile = "path.yaml"

// Finding is one mistake in a path, or a warning.
type Finding struct {
	File string
	// Line is 0 where there is none to name.
	Line    int
	Warning bool
	Message string
}

// String returns the finding as compilers write them: path.yaml:14: message.
func (f Finding) String() string {
	place := cmp.Or(f.File, PathFile)
	if f.Line > 0 {
		place = fmt.Sprintf("%s:%d", place, f.Line)
	}
	if f.Warning {
		place += ": warning"
	}
	return place + ": " + f.Message
}

// HasErrors reports whether any of the findings is more than a warning.
func HasErrors(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return !f.Warning })
}

// SortFindings returns the findings by file and line, each once.
func SortFindings(findings []Finding) []Finding {
	var sorted []Finding
	seen := map[Finding]bool{}
	for _, f := range findings {
		if !seen[f] {
			seen[f], sorted = true, append(sorted, f)
		}
	}
	slices.SortStableFunc(sorted, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return sorted
}
