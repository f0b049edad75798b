package merge

// Outline is one version of a list, and the base as that version's items have to be compared with it.
type Outline struct{ Base, Items []string }

// Stretch is a run [Start, End) of the base that some versions changed. An insertion has Start == End.
type Stretch struct {
	Start, End int
	Readings   []Reading
}

// Reading is a stretch as one version left it.
type Reading struct {
	Version int
	Items   []Item
}

// Item is an item of the version or, where that left the base as it was, of the base.
type Item struct {
	Index  int
	InBase bool
}

// Stretches returns the places where versions changed a list, in order. Changes that overlap share a stretch.
func Stretches(versions []Outline) []Stretch {
	var edits []edit
	var base []Item
	own := make([][]Item, len(versions))
	for side, v := range versions {
		edits = append(edits, editsOf(side, v.Base, v.Items, diff(v.Base, v.Items))...)
		for i := len(base); i < len(v.Base); i++ {
			base = append(base, Item{i, true})
		}
		for i := range v.Items {
			own[side] = append(own[side], Item{Index: i})
		}
	}
	var stretches []Stretch
	for _, r := range regions(edits) {
		s := Stretch{Start: r.start, End: r.end}
		for _, edits := range r.bySide() {
			side := edits[0].side
			if s.Readings = append(s.Readings, Reading{Version: side}); !r.onlyRemoves() {
				s.Readings[len(s.Readings)-1].Items = apply(r, edits, base, own[side])
			}
		}
		stretches = append(stretches, s)
	}
	return stretches
}

// Unchanged calls visit for each item that two lists share, in order.
func Unchanged(a, b []string, visit func(i, j int)) { eachMatch(diff(a, b), len(a), visit) }
