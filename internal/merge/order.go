package merge

import "slices"

// Order joins lists of unique names, keeping every name. It follows the first version that moved any, or else the base,
// and puts each other name after the one that it follows in its own list.
func Order(base []string, versions ...[]string) []string {
	place := map[string]int{}
	for i, name := range base {
		place[name] = i
	}
	lists := append([][]string{base}, versions...)
	for _, v := range versions {
		kept := slices.DeleteFunc(slices.Clone(v), func(name string) bool { return !has(place, name) })
		if !slices.IsSortedFunc(kept, func(a, b string) int { return place[a] - place[b] }) {
			lists = append([][]string{v}, lists...)
			break
		}
	}
	type link struct {
		name string
		next *link
	}
	head, links := &link{}, map[string]*link{}
	for _, list := range lists {
		at := head
		for _, name := range list {
			if links[name] == nil {
				for at.next != nil && !has(place, at.next.name) && !has(place, name) { // after what others added here
					at = at.next
				}
				at.next = &link{name, at.next}
				links[name] = at.next
			}
			at = links[name]
		}
	}
	var order []string
	for at := head.next; at != nil; at = at.next {
		order = append(order, at.name)
	}
	return order
}
