package patterns

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// CheckFiles warns of a "hide" that names none of the starting files but nearly names one, which it would let through.
func (p *Path) CheckFiles(starting []string) []Finding {
	var parts []string
	for _, name := range starting {
		parts = append(parts, FilePrefix+name)
	}
	var findings []Finding
	for _, activity := range p.model.Activities {
		for _, pattern := range activity.Hide {
			near := model.Suggest(pattern, parts)
			if !strings.HasPrefix(pattern, FilePrefix) || near == "" || !p.views.Reads(&activity, near) ||
				slices.ContainsFunc(parts, func(part string) bool { return model.Matches(pattern, part) }) {
				continue
			}
			findings = append(findings, Finding{
				File: "path.yaml", Line: activity.LineOf("hide:"+pattern, "hide"), Warning: true,
				Message: fmt.Sprintf("%q hides none of the path's files; did you mean %q?", pattern, near),
			})
		}
	}
	return findings
}
