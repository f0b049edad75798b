package negotiation

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// The limits on a profile.
const (
	maxOffers     = 1_000_000
	maxAttributes = 32
	maxValues     = 512 // of all attributes together
	maxNever      = 64
	maxName       = 200
	maxNumber     = 1e12
)

// Terms give a value to attributes: to all of them in an offer or a contract, to some in a limit.
type Terms map[string]string

// String lists the terms by attribute, as in "network: wired, performer: device".
func (t Terms) String() string {
	var items []string
	for _, attribute := range slices.Sorted(maps.Keys(t)) {
		items = append(items, attribute+": "+t[attribute])
	}
	return strings.Join(items, ", ")
}

// Profile is what one side wants. An offer is worth the weighted sum of its values' utilities, and no contract is
// worth zero. Only proportions matter, so neither weights nor utilities need add up to one.
type Profile struct {
	// Weights says how much each attribute of Values matters. If it is empty, all matter alike.
	Weights map[string]float64 `json:"weights,omitempty"`
	// Values holds, for each attribute, the utility of each value that the side can accept. A value that is not listed
	// is a limit: it is never in a contract. An attribute that is not listed is left to the other side.
	Values map[string]map[string]float64 `json:"values"`
	// Never holds further limits: no contract has all the terms of one of these.
	Never []Terms `json:"never,omitempty"`
}

// Check returns the first mistake in the profile, with its remedy. An attribute without values is no mistake: it
// describes a side that can accept nothing at present.
func (p Profile) Check() error {
	switch {
	case len(p.Values) > maxAttributes:
		return fmt.Errorf("it has %d attributes; a profile may have %d", len(p.Values), maxAttributes)
	case len(p.Never) > maxNever:
		return fmt.Errorf("never has %d entries; it may have %d", len(p.Never), maxNever)
	}
	for _, attribute := range slices.Sorted(maps.Keys(p.Weights)) {
		if _, ok := p.Values[attribute]; !ok {
			return fmt.Errorf("%q has a weight but no values; list them under values, or check its spelling", attribute)
		}
		if !inRange(p.Weights[attribute]) {
			return fmt.Errorf("the weight of %q is %v; give a number from 0 to %g", attribute, p.Weights[attribute], maxNumber)
		}
	}
	values := 0
	for _, attribute := range slices.Sorted(maps.Keys(p.Values)) {
		if values += len(p.Values[attribute]); values > maxValues {
			return fmt.Errorf("it has more than %d values; leave some out", maxValues)
		}
		if err := p.checkAttribute(attribute); err != nil {
			return err
		}
	}
	return p.checkNever()
}

func (p Profile) checkAttribute(attribute string) error {
	if _, ok := p.Weights[attribute]; !ok && len(p.Weights) > 0 {
		return fmt.Errorf("%q has no weight; give it one, or 0 if it does not matter", attribute)
	}
	if attribute == "" || len(attribute) > maxName {
		return fmt.Errorf("the name of an attribute must have 1 to %d bytes", maxName)
	}
	for _, value := range slices.Sorted(maps.Keys(p.Values[attribute])) {
		if value == "" || len(value) > maxName {
			return fmt.Errorf("a value of %q must have 1 to %d bytes", attribute, maxName)
		}
		if utility := p.Values[attribute][value]; !inRange(utility) {
			return fmt.Errorf("the utility of %s: %s is %v; give a number from 0 to %g, or leave out a value that you never accept",
				attribute, value, utility, maxNumber)
		}
	}
	return nil
}

// checkNever refuses a limit that cannot bind, since a slip of the pen would otherwise lift it.
func (p Profile) checkNever() error {
	for _, terms := range p.Never {
		if len(terms) == 0 {
			return errors.New("an entry of never is empty; name the values that may not come together")
		}
		for _, attribute := range slices.Sorted(maps.Keys(terms)) {
			if _, ok := p.Values[attribute][terms[attribute]]; !ok {
				return fmt.Errorf("never names %s: %s, which is not under values; check its spelling", attribute, terms[attribute])
			}
		}
	}
	return nil
}

func inRange(x float64) bool { return !math.IsNaN(x) && x >= 0 && x <= maxNumber }

// Allows reports whether a contract or an offer is within the profile's limits.
func (p Profile) Allows(terms Terms) bool { return len(p.broken(terms)) == 0 }

// broken returns the limits that the terms break.
func (p Profile) broken(terms Terms) []Terms {
	var broken []Terms
	for _, attribute := range slices.Sorted(maps.Keys(p.Values)) {
		if _, ok := p.Values[attribute][terms[attribute]]; !ok {
			broken = append(broken, Terms{attribute: terms[attribute]})
		}
	}
	for _, never := range p.Never {
		all := true
		for attribute, value := range never {
			all = all && terms[attribute] == value
		}
		if all {
			broken = append(broken, maps.Clone(never))
		}
	}
	return broken
}

// Utility returns what the terms are worth to this side: the weighted mean of their values' utilities.
func (p Profile) Utility(terms Terms) float64 {
	var sum, weights float64
	for _, attribute := range slices.Sorted(maps.Keys(p.Values)) {
		sum += p.worth(attribute, terms[attribute])
		weights += p.weight(attribute)
	}
	if weights == 0 {
		return 0
	}
	return sum / weights
}

func (p Profile) weight(attribute string) float64 {
	if len(p.Weights) == 0 {
		return 1
	}
	return p.Weights[attribute]
}

func (p Profile) worth(attribute, value string) float64 {
	return p.weight(attribute) * p.Values[attribute][value]
}
