package negotiation

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
)

// MaxMemorySize is the most bytes that a [Memory] takes as JSON.
const MaxMemorySize = 4096

const (
	memoryVersion = 1
	maxKinds      = 24
	// openingOffers is the number of a device's first offers by which its kind is known.
	openingOffers = 3
	// maxRecalls is the most contracts that a document recalls in one bargain.
	maxRecalls = 4
	// resemblance is the share of terms in which an opening must agree with a remembered one.
	resemblance   = 0.6
	subjectLength = 16
)

// Memory is what a document has learnt from its encounters. The zero value is an empty memory. It is stored as JSON,
// with a version, in at most [MaxMemorySize] bytes, and forgets the kind that it met longest ago when it is full.
//
// For each kind of device it holds the first offers, the contract and the device's mark for it. It names no person,
// device or time. One memory serves all of a document's profiles: what was learnt with one is not used with another.
type Memory struct {
	// kinds has the one that was met last first.
	kinds []kind
}

// kind is a kind of device. Offers are numbers in the set that Subject stands for.
type kind struct {
	Subject  string `json:"subject"`
	Opening  []int  `json:"opening"`
	Contract int    `json:"contract"`
	Mark     int    `json:"mark"`
}

type storedMemory struct {
	Version int    `json:"version"`
	Kinds   []kind `json:"kinds"`
}

// Kinds returns the number of kinds of device that the memory holds.
func (m Memory) Kinds() int { return len(m.kinds) }

// MarshalJSON returns the memory as a document carries it.
func (m Memory) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedMemory{memoryVersion, append([]kind{}, m.kinds...)})
}

// UnmarshalJSON reads a memory, which may come from anyone. After an error the memory is unchanged, and a bargain
// without it only takes longer.
func (m *Memory) UnmarshalJSON(data []byte) error {
	if len(data) > MaxMemorySize {
		return fmt.Errorf("the memory of encounters has %d bytes, and may have %d", len(data), MaxMemorySize)
	}
	var stored storedMemory
	err := json.Unmarshal(data, &stored)
	switch {
	case stored.Version > memoryVersion:
		return fmt.Errorf("the memory of encounters has version %d, which needs a newer program", stored.Version)
	case err != nil:
		return fmt.Errorf("the memory of encounters is damaged: %w", err)
	case stored.Version != memoryVersion || len(stored.Kinds) > maxKinds || slices.ContainsFunc(stored.Kinds, kind.damaged):
		return errors.New("the memory of encounters is damaged")
	}
	m.kinds = stored.Kinds
	return nil
}

func (k kind) damaged() bool {
	noOffer := func(offer int) bool { return offer < 0 || offer >= maxOffers }
	noDigit := func(c byte) bool { return (c < '0' || c > '9') && (c < 'a' || c > 'f') }
	return len(k.Subject) != subjectLength || slices.ContainsFunc([]byte(k.Subject), noDigit) ||
		len(k.Opening) == 0 || len(k.Opening) > openingOffers || slices.ContainsFunc(k.Opening, noOffer) ||
		noOffer(k.Contract) || k.Mark < 0 || k.Mark > 100
}

// subject names what is bargained over: the offers on the table, and what the document thinks of them.
func (t *table) subject(document Profile) string {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%q %q %.6g ", t.attributes, t.values, t.byTerm(document.worth))
	allowed := make([]byte, t.size)
	for offer, ok := range t.allowed {
		allowed[offer] = byte(one(ok))
	}
	hash.Write(allowed)
	return fmt.Sprintf("%0*x", subjectLength, hash.Sum64())
}

// about returns the kinds that were met over the same subject, and whose contracts are within the limits.
func (m *Memory) about(subject string, t *table) []kind {
	return slices.DeleteFunc(slices.Clone(m.kinds), func(k kind) bool {
		return k.Subject != subject || k.Contract >= t.size || !t.allowed[k.Contract]
	})
}

// opensWith reports whether a device that began with these offers may be of this kind. One offer must be the same;
// several need only be alike.
func (k kind) opensWith(opening []int, s *set) bool {
	if len(opening) == 1 {
		return opening[0] == k.Opening[0]
	}
	n, alike := min(len(opening), len(k.Opening)), 0.0
	for i := range n {
		alike += s.alike(opening[i], k.Opening[i])
	}
	return alike >= resemblance*float64(n)
}

// learn puts an encounter first. A kind that was recognised keeps its mark, so that it does not drift from device to
// device. An encounter that ended before the device made an offer teaches nothing.
func (m *Memory) learn(met kind, recognised *kind) {
	if len(met.Opening) == 0 {
		return
	}
	if recognised != nil {
		met.Mark = recognised.Mark
		if met.Opening[0] == recognised.Opening[0] {
			met = *recognised
		}
	}
	others := slices.DeleteFunc(slices.Clone(m.kinds), func(k kind) bool {
		return k.Subject == met.Subject && k.Contract == met.Contract && k.Mark == met.Mark && k.Opening[0] == met.Opening[0]
	})
	m.kinds = append([]kind{met}, others[:min(len(others), maxKinds-1)]...)
}
