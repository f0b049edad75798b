package negotiation

import (
	"fmt"
	"maps"
	"slices"
)

// set is a bargaining set: every way to give each attribute one of its values. An offer is a number, whose digits are
// the indexes of its values, the last attribute's last. A term is the index of a value among those of all attributes.
type set struct {
	attributes []string
	values     [][]string
	firstTerm  []int
	terms      int
	size       int
}

// newSet makes the set of the values that the first profile lists and keep lets through. For an attribute that only the
// second profile has, it takes the second's.
func newSet(first, second Profile, keep func(attribute, value string) bool) (*set, error) {
	listed := map[string]map[string]float64{}
	maps.Copy(listed, second.Values)
	maps.Copy(listed, first.Values)
	s := &set{attributes: slices.Sorted(maps.Keys(listed)), size: 1}
	for _, attribute := range s.attributes {
		values := slices.DeleteFunc(slices.Sorted(maps.Keys(listed[attribute])), func(v string) bool { return !keep(attribute, v) })
		s.values, s.firstTerm = append(s.values, values), append(s.firstTerm, s.terms)
		s.terms += len(values)
		s.size = min(s.size*len(values), maxOffers+1)
	}
	if s.size > maxOffers {
		return nil, fmt.Errorf("the profiles make more than %d offers; leave out some attributes or values", maxOffers)
	}
	return s, nil
}

// termsOf returns an offer's term for each attribute.
func (s *set) termsOf(offer int) []int {
	terms := make([]int, len(s.values))
	for a := len(s.values) - 1; a >= 0; a-- {
		terms[a] = s.firstTerm[a] + offer%len(s.values[a])
		offer /= len(s.values[a])
	}
	return terms
}

func (s *set) named(offer int) Terms {
	named := Terms{}
	for a, term := range s.termsOf(offer) {
		named[s.attributes[a]] = s.values[a][term-s.firstTerm[a]]
	}
	return named
}

// byTerm returns a number for each term.
func (s *set) byTerm(of func(attribute, value string) float64) []float64 {
	numbers := make([]float64, 0, s.terms)
	for a, attribute := range s.attributes {
		for _, value := range s.values[a] {
			numbers = append(numbers, of(attribute, value))
		}
	}
	return numbers
}

// sums returns, for each offer, the sum of its terms' numbers. It reuses the buffer if that is large enough.
func (s *set) sums(byTerm, buffer []float64) []float64 {
	sums := slices.Grow(buffer[:0], s.size)[:s.size]
	if s.size == 0 {
		return sums
	}
	sums[0] = 0
	filled := 1
	for a := len(s.values) - 1; a >= 0; a-- {
		for v := len(s.values[a]) - 1; v >= 0; v-- {
			add, into := byTerm[s.firstTerm[a]+v], sums[v*filled:][:filled]
			for i, sum := range sums[:filled] {
				into[i] = sum + add
			}
		}
		filled *= len(s.values[a])
	}
	return sums
}

// breaches returns, for each offer, how many of the profile's limits it breaks.
func (s *set) breaches(p Profile) []float64 {
	breaches := s.sums(s.byTerm(func(attribute, value string) float64 { return one(!p.lists(attribute, value)) }), nil)
	var matches []float64
	for _, never := range p.Never {
		matches = s.sums(s.byTerm(func(attribute, value string) float64 { return one(never[attribute] == value) }), matches)
		for offer, n := range matches {
			breaches[offer] += one(int(n) == len(never))
		}
	}
	return breaches
}

// lists reports whether the value by itself is within the profile's limits.
func (p Profile) lists(attribute, value string) bool {
	values, cares := p.Values[attribute]
	_, listed := values[value]
	return listed || !cares
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// alike returns the share of attributes on which two offers agree.
func (s *set) alike(a, b int) float64 {
	same, others := 0, s.termsOf(b)
	for i, term := range s.termsOf(a) {
		if term == others[i] {
			same++
		}
	}
	return float64(same) / float64(max(len(others), 1))
}
