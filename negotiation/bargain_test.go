package negotiation

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// limited returns a small profile with gaps, ties, zeros and limits.
func limited(random *rand.Rand) Profile {
	p := Profile{Values: map[string]map[string]float64{}}
	never := Terms{}
	for _, attribute := range []string{"a", "b", "c"}[random.IntN(2):] {
		p.Values[attribute] = map[string]float64{}
		for _, value := range []string{"x", "y", "z"} {
			if random.IntN(4) > 0 {
				p.Values[attribute][value] = float64(random.IntN(4))
				if random.IntN(3) == 0 {
					never[attribute] = value
				}
			}
		}
	}
	if len(never) > 0 {
		p.Never = []Terms{never}
	}
	return p
}

func possible(document, device Profile) (all []Terms) {
	for i := range 27 {
		terms := Terms{"a": "xyz"[i%3:][:1], "b": "xyz"[i/3%3:][:1], "c": "xyz"[i/9:][:1]}
		if document.Allows(terms) && device.Allows(terms) {
			all = append(all, terms)
		}
	}
	return all
}

// yield returns the profile without the limits.
func yield(p Profile, allow []Terms) Profile {
	yielded := Profile{Values: map[string]map[string]float64{}}
	for attribute, values := range p.Values {
		yielded.Values[attribute] = maps.Clone(values)
	}
	yielded.Never = slices.DeleteFunc(slices.Clone(p.Never), func(never Terms) bool {
		return slices.ContainsFunc(allow, func(terms Terms) bool { return maps.Equal(terms, never) })
	})
	for _, terms := range allow {
		for attribute, value := range terms {
			yielded.Values[attribute][value] += 0
		}
	}
	return yielded
}

func TestThereIsAContractWithinTheLimitsOrAWayToOne(t *testing.T) {
	random, contracts, changes := rand.New(rand.NewPCG(1, 1)), 0, 0
	for range 2000 {
		profiles := map[Side]Profile{Document: limited(random), Device: limited(random)}
		document, device := profiles[Document], profiles[Device]
		outcome, all := mustBargain(t, document, device, nil), possible(document, device)
		if (outcome.Contract != nil) != (len(all) > 0) {
			t.Fatalf("%v: %d offers are possible, and the contract is %v", profiles, len(all), outcome.Contract)
		}
		for i, offer := range outcome.Offers {
			if offer.By != []Side{Document, Device}[i%2] || !document.Allows(offer.Terms) || !device.Allows(offer.Terms) {
				t.Fatalf("%v: offer %d is %v", profiles, i, offer)
			}
			if p := profiles[offer.By]; i < 2 && slices.ContainsFunc(all, func(o Terms) bool { return p.Utility(o) > p.Utility(offer.Terms)+1e-6 }) {
				t.Fatalf("%v: the %s did not start from its best", profiles, offer.By)
			}
		}
		if outcome.Contract != nil {
			contracts++
			if !slices.ContainsFunc(outcome.Offers, func(o Offer) bool { return o.By != outcome.AcceptedBy && maps.Equal(o.Terms, outcome.Contract) }) {
				t.Fatalf("%v: the %s accepted what it was never offered", profiles, outcome.AcceptedBy)
			}
		}
		for _, change := range outcome.Changes {
			changes++
			changed := maps.Clone(profiles)
			changed[change.Side] = yield(profiles[change.Side], change.Allow)
			if mustBargain(t, changed[Document], changed[Device], nil).Contract == nil {
				t.Fatalf("%v: it is not enough that %s", profiles, change)
			}
		}
	}
	if contracts < 500 || changes < 500 {
		t.Errorf("only %d contracts and %d changes were tried", contracts, changes)
	}
}

func TestASideKnowsOnlyTheOffersThatItHasHeard(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		document, device := generate(random, shapes[1]), generate(random, shapes[1])
		a := mustBargain(t, document, device, nil).Offers
		b := mustBargain(t, document, vary(random, device, shapes[1], 0.1), nil).Offers
		for i := range min(len(a), len(b)) {
			if !reflect.DeepEqual(a[i], b[i]) {
				if a[i].By == Document {
					t.Fatalf("after the same %d offers the document told two devices apart", i)
				}
				break
			}
		}
	}
}

func TestFirstEncountersComeNearTheBestProduct(t *testing.T) {
	for _, shape := range shapes[:3] {
		if f := measure(t, shape, 10, 0); f.nash[0] < 98 || f.nash[0] <= f.plainNash {
			t.Errorf("%v: %.1f%% of the best product; plain concession has %.1f%%", shape, f.nash[0], f.plainNash)
		}
	}
}

func TestTooManyOffersAreRefused(t *testing.T) {
	p := Profile{Values: map[string]map[string]float64{}}
	for a := range maxAttributes {
		p.Values[fmt.Sprint(a)] = map[string]float64{"w": 1, "x": 1, "y": 1, "z": 1}
	}
	if _, err := Bargain(p, p, nil); err == nil || !strings.Contains(err.Error(), "more than 1000000 offers") {
		t.Error(err)
	}
}

func TestNamesThatDifferOnlyInCaseAreRefused(t *testing.T) {
	document := Profile{Values: map[string]map[string]float64{"network": {"any": 1}}}
	for want, values := range map[string]map[string]map[string]float64{
		`has "network" and the device's has "Network"`:    {"Network": {"none": 1}},
		`under network, the document's profile has "any"`: {"network": {"Any": 1}},
	} {
		if outcome, err := Bargain(document, Profile{Values: values}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, %v; want %s", outcome.Contract, err, want)
		}
	}
}
