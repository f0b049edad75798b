package negotiation

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// shapes gives the number of values of each attribute, for sets of 27 to 200,000 offers.
var shapes = [][]int{{3, 3, 3}, {4, 4, 4, 4}, {5, 5, 5, 5, 5}, {4, 4, 5, 5, 7, 9}, {4, 4, 5, 5, 5, 10, 10}}

// generate makes a profile with random weights and utilities, in which each attribute's best value is worth 1.
func generate(random *rand.Rand, shape []int) Profile {
	p := Profile{Weights: map[string]float64{}, Values: map[string]map[string]float64{}}
	for a, n := range shape {
		attribute, utilities := fmt.Sprint("a", a), make([]float64, n)
		for v := range utilities {
			utilities[v] = random.Float64()
		}
		p.Weights[attribute], p.Values[attribute] = 0.1+random.Float64(), map[string]float64{}
		for v, utility := range utilities {
			p.Values[attribute][fmt.Sprint("v", v)] = utility / slices.Max(utilities)
		}
	}
	return p
}

// vary returns a profile in which each number is off by up to the given share.
func vary(random *rand.Rand, p Profile, shape []int, share float64) Profile {
	off := func(x float64) float64 { return x * (1 + share*(2*random.Float64()-1)) }
	varied := Profile{Weights: map[string]float64{}, Values: map[string]map[string]float64{}}
	for a, n := range shape {
		attribute := fmt.Sprint("a", a)
		varied.Weights[attribute], varied.Values[attribute] = off(p.Weights[attribute]), map[string]float64{}
		for v := range n {
			value := fmt.Sprint("v", v)
			varied.Values[attribute][value] = off(p.Values[attribute][value])
		}
	}
	return varied
}

// referee sees both profiles.
type referee struct {
	document, device Profile
	table            *table
	worth            [2][]float64
	best             Terms
}

func newReferee(tb testing.TB, document, device Profile) referee {
	t, err := newTable(document, device)
	if err != nil {
		tb.Fatal(err)
	}
	r := referee{document: document, device: device, table: t}
	r.worth = [2][]float64{t.sums(t.byTerm(document.worth), nil), t.sums(t.byTerm(device.worth), nil)}
	best := 0
	for offer := range t.size {
		if r.worth[0][offer]*r.worth[1][offer] > r.worth[0][best]*r.worth[1][best] {
			best = offer
		}
	}
	r.best = t.named(best)
	return r
}

// nash returns a contract's product of utilities, in per cent of the greatest.
func (r referee) nash(contract Terms) float64 {
	return 100 * r.document.Utility(contract) * r.device.Utility(contract) / (r.document.Utility(r.best) * r.device.Utility(r.best))
}

// plain is plain alternating concession: each side goes down its own list, and takes an offer that the other has made
// as soon as that is as good as its own next one.
func (r referee) plain() (contract Terms, offers int) {
	var lists [2][]int
	for side, worth := range r.worth {
		lists[side] = make([]int, len(worth))
		for offer := range worth {
			lists[side][offer] = offer
		}
		slices.SortFunc(lists[side], func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	}
	heard := [2]int{-1, -1}
	for ; ; offers++ {
		side, other := offers%2, 1-offers%2
		next := lists[side][offers/2]
		if heard[side] >= 0 && r.worth[side][heard[side]] >= r.worth[side][next] {
			return r.table.named(heard[side]), offers
		}
		if heard[other] < 0 || r.worth[other][next] > r.worth[other][heard[other]] {
			heard[other] = next
		}
	}
}

func mustBargain(tb testing.TB, document, device Profile, memory *Memory) Outcome {
	tb.Helper()
	outcome, err := Bargain(document, device, memory)
	if err != nil {
		tb.Fatal(err)
	}
	return outcome
}
