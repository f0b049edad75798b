package patterns

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// ServiceFile returns how an error names the file of a service: one from a subflow lies in that path's folder.
func (p *Path) ServiceFile(service string) string {
	subflow := ""
	for _, a := range p.model.Activities {
		if a.Subflow && strings.HasPrefix(service, a.Name+".") && len(a.Name) > len(subflow) {
			subflow = a.Name
		}
	}
	if subflow == "" {
		return model.ServiceFile(service)
	}
	return fmt.Sprintf("in the subflow %s, %s", subflow, model.ServiceFile(service[len(subflow)+1:]))
}

// ownName returns what a role is called in the path that has it, which may be a subflow.
func ownName(role string) string { return role[strings.LastIndex(role, ".")+1:] }

// inFull lets the holder of a subflow's activity name a role as that path calls it.
func inFull(typed map[string][]string, names []string) map[string][]string {
	full := maps.Clone(typed)
	for _, name := range names {
		own := ownName(name)
		if _, taken := typed[name]; typed[own] != nil && !taken && !slices.Contains(names, own) {
			full[name] = typed[own]
			delete(full, own)
		}
	}
	return full
}
