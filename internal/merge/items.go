package merge

import "slices"

// Items joins the changes that each version made to a list, whose items are compared as strings. What several
// versions inserted at one place is all kept, in the order of versions; an item that two of them put there counts
// once. Where versions changed the same item differently, clean is false and merged holds what each made of it.
func Items(base []string, versions ...[]string) (merged []string, clean bool) {
	var edits []edit
	for side, version := range versions {
		edits = append(edits, editsOf(side, base, version, diff(base, version))...)
	}
	merged, clean = make([]string, 0, len(base)), true
	at := 0
	for _, r := range regions(edits) {
		merged = append(merged, base[at:r.start]...)
		at = r.end
		if r.onlyRemoves() {
			continue
		}
		var readings [][]string
		for _, edits := range r.bySide() {
			readings = append(readings, apply(r, edits, base, versions[edits[0].side]))
		}
		merged = append(merged, union(readings)...)
		clean = clean && (r.start == r.end || allEqual(readings))
	}
	return append(merged, base[at:]...), clean
}

func allEqual(lists [][]string) bool {
	return !slices.ContainsFunc(lists, func(list []string) bool { return !slices.Equal(list, lists[0]) })
}

// union holds each item as often as the list that has most of it.
func union(lists [][]string) []string {
	var out []string
	kept := map[string]int{}
	for _, list := range lists {
		seen := map[string]int{}
		for _, item := range list {
			if seen[item]++; seen[item] > kept[item] {
				kept[item]++
				out = append(out, item)
			}
		}
	}
	return out
}
