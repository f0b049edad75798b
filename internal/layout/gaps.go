package layout

import (
	"math"
	"slices"
)

// bundle is the edges that leave one port, or that reach one node. They share a channel across their gap.
type bundle struct {
	node  *box
	which int
	port  float64
}

// terminal is where a bundle's line enters a gap: from the layer before, if it is early, or from the one after.
type terminal struct {
	bundle
	gap   int
	v     float64
	early bool
}

// port returns the terminal at the node at one end of a wire.
func (w *wire) port(which int, v float64) terminal {
	if which == source {
		return terminal{bundle{w.from, source, w.Port}, w.from.layer, v, true}
	}
	return terminal{bundle{w.to, target, 0}, w.to.layer - 1, v, false}
}

// terminal returns the terminal at one end of the wire itself.
func (w *wire) terminal(which int, v float64) terminal {
	t := w.port(which, v)
	t.early = t.early == w.back
	return t
}

// orders returns the pairs of bundles of which the first must turn before the second, were a piece placed at v:
// their lines enter a gap opposite one another.
func (l *lane) orders(p piece, v float64) [][2]bundle {
	var orders [][2]bundle
	for _, t := range p.terminals {
		for _, other := range l.terminals[t.gap] {
			switch {
			case other.bundle == t.bundle || other.early == t.early || math.Abs(other.v-t.v-v) >= near:
			case t.early:
				orders = append(orders, [2]bundle{t.bundle, other.bundle})
			default:
				orders = append(orders, [2]bundle{other.bundle, t.bundle})
			}
		}
	}
	return orders
}

// tangles reports whether a piece placed at v would leave some bundles no order in which to turn.
func (a *arranger) tangles(l *lane, p piece, v float64) bool {
	orders := l.orders(p, v)
	return slices.ContainsFunc(orders, func(order [2]bundle) bool {
		seen := map[bundle]bool{}
		for queue := []bundle{order[1]}; len(queue) > 0 && !seen[order[0]]; queue = queue[1:] {
			if b := queue[0]; !seen[b] {
				seen[b], queue = true, append(queue, a.above[b]...)
				for _, added := range orders {
					if added[0] == b {
						queue = append(queue, added[1])
					}
				}
			}
		}
		return seen[order[0]]
	})
}

// takeSides saves bends by leading wires to the side of a node, where nothing is in the way.
func (a *arranger) takeSides() {
	type run struct {
		stretch
		bundle
	}
	runs := map[int][]run{}
	for _, w := range a.wires {
		if w.from == w.to { // its label lies level with the node
			_, breadth := a.turned(w.Label)
			runs[w.from.layer] = append(runs[w.from.layer], run{stretch: stretch{w.v - breadth/2, w.v + breadth/2}})
		}
	}
	for _, back := range []bool{false, true} {
		for _, w := range a.wires {
			for which := range w.ends {
				b, v := w.meets(which)
				if w.back != back || w.from == w.to || !back && !b.Pointed || v != b.v || math.Abs(w.v-v) < b.breadth/2+nodeMargin {
					continue
				}
				own := run{between(v+math.Copysign(b.breadth/2, w.v-v), w.v), w.port(which, 0).bundle}
				w.ends[which].side = !slices.ContainsFunc(runs[b.layer], func(r run) bool {
					return r.bundle != own.bundle && r.touches(own.stretch)
				}) && !slices.ContainsFunc(a.ranks[b.layer], func(other *box) bool {
					return other != b && own.touches(stretch{other.v - other.breadth/2, other.v + other.breadth/2})
				}) && !slices.ContainsFunc(a.wires, func(other *wire) bool {
					first, last := other.span()
					return other != w && first <= b.layer && b.layer <= last && math.Abs(other.v-w.v) < near
				})
				if w.ends[which].side {
					runs[b.layer] = append(runs[b.layer], own)
				}
			}
		}
	}
}

// crossing is a bundle on its way across a gap.
type crossing struct {
	stretch
	terminals []terminal
	ends      []*end
	channel   int
}

// crossings returns the bundles of each gap, in the order of their edges.
func (a *arranger) crossings() map[int][]*crossing {
	gaps, known := map[int][]*crossing{}, map[bundle]*crossing{}
	for _, w := range a.wires {
		for which := range w.ends {
			if w.ends[which].side {
				continue
			}
			_, v := w.meets(which)
			port := w.port(which, v)
			c := known[port.bundle]
			if c == nil {
				c = &crossing{stretch: stretch{v, v}, terminals: []terminal{port}}
				known[port.bundle], gaps[port.gap] = c, append(gaps[port.gap], c)
			}
			c.terminals, c.ends = append(c.terminals, w.terminal(which, w.v)), append(c.ends, &w.ends[which])
			c.lo, c.hi = min(c.lo, w.v), max(c.hi, w.v)
		}
	}
	return gaps
}

// cuts counts the lines that cross if c turns before other.
func (c *crossing) cuts(other *crossing) (count int) {
	for _, t := range other.terminals {
		if t.early && c.lo < t.v && t.v < c.hi {
			count++
		}
	}
	for _, t := range c.terminals {
		if !t.early && other.lo < t.v && t.v < other.hi {
			count++
		}
	}
	return count
}

// precedes reports whether c must turn before other, or else their lines would lie on one another.
func (c *crossing) precedes(other *crossing) bool {
	return slices.ContainsFunc(c.terminals, func(t terminal) bool {
		return t.early && slices.ContainsFunc(other.terminals, func(s terminal) bool { return !s.early && math.Abs(s.v-t.v) < near })
	})
}

// channels gives each bundle that turns in a gap its channel, with few lines crossing, and returns how many it takes.
func channels(all []*crossing) (count int) {
	waiting := slices.DeleteFunc(slices.Clone(all), func(c *crossing) bool { return c.lo == c.hi })
	const forbidden = 1 << 20
	regret := func(c, other *crossing) int {
		switch {
		case c == other || !c.touches(other.stretch):
			return 0
		case other.precedes(c):
			return forbidden
		}
		return c.cuts(other) - other.cuts(c)
	}
	regrets := map[*crossing]int{}
	for _, c := range waiting {
		for _, other := range waiting {
			regrets[c] += regret(c, other)
		}
	}
	for len(waiting) > 0 {
		next := slices.MinFunc(waiting, func(x, y *crossing) int { return regrets[x] - regrets[y] })
		waiting = slices.DeleteFunc(waiting, func(c *crossing) bool { return c == next })
		count = max(count, next.channel+1)
		for _, c := range waiting {
			if regrets[c] -= regret(c, next); c.touches(next.stretch) {
				c.channel = max(c.channel, next.channel+1)
			}
		}
	}
	return count
}

// setLayers gives the layers and the channels their u, and returns the length of it all.
func (a *arranger) setLayers() float64 {
	depths := make([]float64, len(a.ranks))
	for _, b := range a.boxes {
		depths[b.layer] = max(depths[b.layer], b.depth)
	}
	for _, w := range a.wires {
		depth, _ := a.turned(w.Label)
		depths[w.labelLayer()] = max(depths[w.labelLayer()], depth)
	}
	gaps, u := a.crossings(), a.Header
	for layer, depth := range depths {
		depth = 2 * math.Ceil(depth/2)
		a.middles = append(a.middles, u+depth/2)
		u += depth
		first := u + channel // a join keeps its room before the node, a fork after it
		if layer%2 == 1 {
			first = u + a.Gap
		}
		if layer < len(depths)-1 {
			u += a.Gap + channel*float64(channels(gaps[layer]))
		}
		for _, c := range gaps[layer] {
			for _, e := range c.ends {
				e.u = first + channel*float64(c.channel)
			}
		}
	}
	return u
}
