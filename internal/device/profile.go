package device

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/tools"
	"example.org/lwe/negotiation"
	"example.org/lwe/patterns"
)

type utilities = map[string]float64

// documentProfile returns the profile in the path, with defaults that follow from what the activity uses.
func documentProfile(uses *patterns.Uses) negotiation.Profile {
	p := negotiation.Profile{
		Weights: utilities{Performer: 1, Network: 1, Resources: 1, Security: 1, Reliability: 1},
		Values: map[string]utilities{
			Performer: {ByDocument: 1}, Network: {None: 1}, Resources: {Normal: 1}, Security: {Encrypted: 1},
			Reliability: {Retry: 1, Once: 0.7},
		},
	}
	if len(uses.Tools)+len(uses.Converters) > 0 {
		p.Values[Performer] = utilities{ByDevice: 1, ByDocument: 0.2}
	}
	if len(uses.Hosts)+len(uses.PrivateHosts)+len(uses.Databases) > 0 {
		p.Values[Network] = utilities{Any: 1, Unmetered: 0.95, Trusted: 0.9, Office: 0.85}
	}
	for _, preference := range uses.Profile {
		if p.Weights[preference.Attribute] = preference.Weight; len(preference.Values) > 0 {
			p.Values[preference.Attribute] = utilities{}
		}
		for _, v := range preference.Values {
			p.Values[preference.Attribute][v.Value] = v.Worth
		}
	}
	return p
}

// profile returns what the device prefers, for a document that uses these things. Unless patient, it accepts only
// contracts under which the service can run now.
func (s Situation) profile(uses *patterns.Uses, patient bool) negotiation.Profile {
	p := negotiation.Profile{
		Weights: utilities{Performer: 1, Network: 1, Resources: 0.5, Security: 1, Reliability: 0.5},
		Values: map[string]utilities{
			Performer: {ByDevice: 1, ByDocument: 0.9, ByPerson: 0.1},
			Network:   {Office: 1, Trusted: 0.95, Unmetered: 0.9, Any: 0.85, None: 0.7},
			Resources: {Low: 1, Normal: 1, High: 0.8}, Security: {Encrypted: 1, Plain: 0.3}, Reliability: {Retry: 1, Once: 0.8},
		},
	}
	if s.Kind == Public || s.Metered {
		p.Weights[Network], p.Values[Network] = 2, utilities{None: 1, Office: 0.8, Trusted: 0.7, Unmetered: 0.6, Any: 0.5}
	}
	if s.Metered {
		p.Weights[Reliability], p.Values[Reliability] = 2, utilities{Once: 1, Retry: 0.2}
	}
	if s.Metered || s.Battery {
		p.Weights[Resources], p.Values[Resources] = 3, utilities{Low: 1, Normal: 0.4, High: 0.1}
	}
	for attribute, values := range p.Values {
		maps.DeleteFunc(values, func(value string, _ float64) bool {
			return s.objection(uses, attribute, value) != "" || attribute == Network && !patient && !s.admits(value)
		})
	}
	return p
}

// objection says what would have to change for the device to accept a value, or returns "" if it does.
func (s Situation) objection(uses *patterns.Uses, attribute, value string) string {
	beyond := func(order []string, most string) bool { return slices.Index(order, value) > slices.Index(order, most) }
	switch {
	case attribute == Performer && value == ByDevice && s.NoTools:
		return "the document needs your programs, and this device lets no document use them; to change that: lwe device --tools on"
	case attribute == Performer && value == ByDevice:
		if lacks := s.lackingTools(uses); len(lacks) > 0 && len(lacks) == len(uses.Tools)+len(uses.Converters) {
			return lacks[0]
		}
	case attribute == Network && beyond(Networks(), s.Network):
		return "the document wants to run on " + networkWords[value] + ", which this device does not allow; " +
			"to change that: lwe device --allow-network " + value
	case attribute == Resources && beyond(Sizes(), s.Resources):
		return "the document needs more memory and time than this device gives; to change that: lwe device --allow-resources " + value
	case attribute == Resources && value == High && s.LowBattery:
		return "the document needs a lot of power, and the battery is low; plug the computer in"
	case attribute == Security && value == Plain && s.Kind != Office:
		return "the document needs unencrypted connections, which are allowed only on the office network; this device is " + s.Words()
	}
	return ""
}

// lackingTools says which of the declared tools the device lacks, and what to get.
func (s Situation) lackingTools(uses *patterns.Uses) []string {
	var lacks []string
	for _, declared := range uses.Tools {
		if _, there := s.Box.Opener(declared, ""); !there {
			lacks = append(lacks, tools.Advice(declared))
		}
	}
	for _, to := range uses.Converters {
		if _, there := s.Box.Converter("", to); !there {
			lacks = append(lacks, "this device has no converter to "+to+"; set one up with: lwe tool add")
		}
	}
	return lacks
}

// negotiate bargains for a contract under which the service can run now, and failing that for one under which it waits.
// Without any, it says what would have to change. The memory may be nil.
func (s Situation) negotiate(uses *patterns.Uses, memory *negotiation.Memory) (outcome negotiation.Outcome, obstacle string) {
	document := documentProfile(uses)
	for _, patient := range []bool{false, true} {
		var err error
		if outcome, err = negotiation.Bargain(document, s.profile(uses, patient), memory); err != nil {
			return outcome, "no contract can be negotiated: " + err.Error()
		}
		if outcome.Contract != nil {
			return outcome, ""
		}
	}
	var changes []string
	for _, attribute := range slices.Sorted(maps.Keys(document.Values)) {
		values := slices.SortedFunc(maps.Keys(document.Values[attribute]), byDemand)
		if !slices.ContainsFunc(values, func(value string) bool { return s.objection(uses, attribute, value) == "" }) {
			changes = append(changes, s.objection(uses, attribute, values[0]))
		}
	}
	return outcome, "the document and this device found no contract: " + strings.Join(changes, "; and ")
}

// byDemand puts first the value that asks least of the device.
func byDemand(a, b string) int {
	order := slices.Concat(Networks(), Sizes())
	return slices.Index(order, a) - slices.Index(order, b)
}

// Best returns the contract that the document likes best, with some of its terms given, for a rehearsal.
func Best(uses *patterns.Uses, given map[string]string) (Contract, error) {
	if uses == nil && len(given) == 0 {
		return nil, nil
	} else if uses == nil {
		return nil, errors.New(`the activity has neither "uses" nor "profile", and so no contract`)
	}
	contract, values := Contract{}, documentProfile(uses).Values
	for attribute, worth := range values {
		contract[attribute] = slices.MaxFunc(slices.Sorted(maps.Keys(worth)), func(a, b string) int { return cmp.Compare(worth[a], worth[b]) })
	}
	for attribute, value := range given {
		if _, accepted := values[attribute][value]; !accepted {
			return nil, fmt.Errorf("the activity's profile does not accept %.40s: %.40s", attribute, value)
		}
		contract[attribute] = value
	}
	if contract[Performer] == ByPerson {
		return nil, errors.New("no service runs where the performer is the person; give another under contract")
	}
	return contract, nil
}
