package layout

import "slices"

// rank finds the edges that lead back, and gives every box a layer after those of all the others that lead to it.
func (a *arranger) rank() {
	const fresh, open, closed = 0, 1, 2
	state := map[*box]int{}
	var flow []*box // in postorder
	var visit func(b *box)
	visit = func(b *box) {
		state[b] = open
		for _, w := range b.outs {
			if w.back = state[w.to] == open || w.to.layer > 0; state[w.to] == fresh {
				visit(w.to)
			}
			if !w.back {
				b.height = max(b.height, w.to.height+1)
			}
		}
		state[b], flow = closed, append(flow, b)
	}
	start := func(starts func(b *box) bool) {
		for _, b := range a.boxes {
			if state[b] == fresh && starts(b) {
				visit(b)
			}
		}
	}
	start(func(b *box) bool { return b == a.boxes[0] || len(b.ins) == 0 && !b.Apart })
	last := layer(flow, 1)
	for _, b := range a.boxes { // each further flow comes after the one before
		if state[b] == fresh {
			joined := b.joined(func(other *box) bool { return state[other] == fresh })
			flow = nil
			start(func(b *box) bool { return joined[b] && len(b.ins) == 0 })
			start(func(b *box) bool { return joined[b] })
			last = layer(flow, last+2)
		}
	}
	a.ranks = make([][]*box, last+2)
	for _, b := range a.boxes {
		a.ranks[b.layer] = append(a.ranks[b.layer], b)
	}
}

// joined returns the boxes that edges connect with this one, in either direction, by way of those that count.
func (b *box) joined(counts func(*box) bool) map[*box]bool {
	joined := map[*box]bool{}
	for queue := []*box{b}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !joined[next] && counts(next) {
			joined[next] = true
			for _, w := range slices.Concat(next.ins, next.outs) {
				queue = append(queue, w.from, w.to)
			}
		}
	}
	return joined
}

// layer puts one flow into the odd layers from first on, and returns the last that is in use.
func layer(postorder []*box, first int) (last int) {
	last = first - 2
	for _, b := range slices.Backward(postorder) {
		b.layer = max(b.layer, first)
		last = max(last, b.layer)
		for _, w := range b.outs {
			if !w.back {
				w.to.layer = max(w.to.layer, b.layer+2)
			}
		}
	}
	for _, b := range postorder { // a further start moves up to what it leads to
		if len(b.ins) == 0 && b.height > 0 {
			b.layer = last
			for _, w := range b.outs {
				if !w.back {
					b.layer = min(b.layer, w.to.layer-2)
				}
			}
		}
	}
	return last
}
