package negotiation

import "strings"

// Change is a way to a contract where there is none: limits that one side would have to give up.
type Change struct {
	Side Side `json:"side"`
	// Allow holds what the side would have to allow: each is a value that it does not list, or an entry of its Never.
	// No fewer would do.
	Allow []Terms `json:"allow"`
}

// String says it in words, as in "the device would have to allow network: mobile".
func (c Change) String() string {
	var limits []string
	for _, terms := range c.Allow {
		limits = append(limits, terms.String())
	}
	return "the " + string(c.Side) + " would have to allow " + strings.Join(limits, "; and ")
}

// changesFor returns a change for each side, unless the other's own limits leave nothing to allow.
func changesFor(document, device Profile) ([]Change, error) {
	var changes []Change
	for _, c := range []struct {
		side           Side
		yielding, firm Profile
	}{{Device, device, document}, {Document, document, device}} {
		allow, err := fewestLimits(c.yielding, c.firm)
		if err != nil {
			return nil, err
		}
		if allow != nil {
			changes = append(changes, Change{c.side, allow})
		}
	}
	return changes, nil
}

// fewestLimits returns the limits of yielding that stand in the way of an offer which firm allows. It picks the offer
// that breaks the fewest, and among those the best for firm.
func fewestLimits(yielding, firm Profile) ([]Terms, error) {
	s, err := newSet(firm, yielding, func(string, string) bool { return true })
	if err != nil {
		return nil, err
	}
	broken, worth, best := s.breaches(yielding), s.sums(s.byTerm(firm.worth), nil), -1
	for offer, own := range s.breaches(firm) {
		if own == 0 && (best < 0 || broken[offer] < broken[best] || broken[offer] == broken[best] && worth[offer] > worth[best]) {
			best = offer
		}
	}
	if best < 0 {
		return nil, nil
	}
	return yielding.broken(s.named(best)), nil
}
