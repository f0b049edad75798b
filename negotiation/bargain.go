package negotiation

import (
	"fmt"
	"math"
)

// Side is one of the two that bargain.
type Side string

// The sides. The document makes the first offer.
const (
	Document Side = "document"
	Device   Side = "device"
)

// Offer is one move of a bargain. A side that has nothing new to offer yet repeats its last offer.
type Offer struct {
	By    Side  `json:"by"`
	Terms Terms `json:"terms"`
	// Recalled says that the document offers what it agreed with a device of this kind before.
	Recalled bool `json:"recalled,omitempty"`
}

// Outcome is how a bargain went.
type Outcome struct {
	// Contract has a value for every attribute of either profile, within the limits of both. It is nil only if there is
	// no such offer.
	Contract Terms `json:"contract"`
	// Offers holds the offers in the order in which they were made. The contract is one of them: offers stand until
	// the end.
	Offers []Offer `json:"offers"`
	// AcceptedBy is the side that took an offer of the other's.
	AcceptedBy Side `json:"accepted_by,omitempty"`
	// Recognised says that the contract came from the memory.
	Recognised bool `json:"recognised,omitempty"`
	// Changes holds, where there is no contract, the ways to one: any one of them is enough. The device's comes first.
	Changes []Change `json:"changes,omitempty"`
}

// Bargain negotiates a contract. It returns an error only for a profile that fails [Profile.Check], or for profiles that
// make more than a million offers; to find no contract is not an error.
//
// The memory is used, and then updated with this encounter. A device that refuses to be remembered passes nil, and
// hands on the document's memory as it came. Whatever a memory holds, the contract is within both sides' limits.
func Bargain(document, device Profile, memory *Memory) (Outcome, error) {
	if err := document.Check(); err != nil {
		return Outcome{}, fmt.Errorf("the document's profile: %w", err)
	}
	if err := device.Check(); err != nil {
		return Outcome{}, fmt.Errorf("the device's profile: %w", err)
	}
	if err := speltAlike(document, device); err != nil {
		return Outcome{}, err
	}
	t, err := newTable(document, device)
	if err != nil {
		return Outcome{}, err
	}
	if t.choices == 0 {
		changes, err := changesFor(document, device)
		return Outcome{Offers: []Offer{}, Changes: changes}, err
	}
	b := bargain{table: t, document: newParty(t, document), device: newParty(t, device)}
	if memory != nil {
		b.subject = t.subject(document)
		b.known = memory.about(b.subject, t)
	}
	b.play()
	if memory != nil {
		memory.learn(kind{
			Subject: b.subject, Opening: b.opening, Contract: b.contract, Mark: b.device.mark(b.contract),
		}, b.recognised)
	}
	return b.outcome, nil
}

// table is what both sides know: the offers that are within the limits of both, and the pace at which both concede.
type table struct {
	*set
	allowed []bool
	choices int
	// pace is the share of its best utility that a side gives up at each turn.
	pace float64
}

func newTable(document, device Profile) (*table, error) {
	s, err := newSet(document, device, device.lists)
	if err != nil {
		return nil, err
	}
	t := &table{set: s, allowed: make([]bool, s.size)}
	ofDevice := s.breaches(device)
	for offer, ofDocument := range s.breaches(document) {
		if ofDocument+ofDevice[offer] == 0 {
			t.allowed[offer] = true
			t.choices++
		}
	}
	// The more terms there are, the more offers it takes to learn what they are worth to the other side.
	t.pace = max(0.03/math.Pow(max(float64(s.terms)/9, 1), 1.2), 0.002)
	return t, nil
}

// level returns the least that a side asks for at a turn, as a share of its best.
func (t *table) level(turn int) float64 { return max(1-float64(turn)*t.pace, 0) }

// bargain carries offers between the parties. Nothing else passes from one to the other, but for the mark that goes
// with a recalled contract.
type bargain struct {
	table            *table
	document, device *party
	subject          string
	// known holds the kinds of device that have not been tried yet, and opening this device's first offers.
	known   []kind
	opening []int
	recalls int

	contract   int
	recognised *kind
	outcome    Outcome
}

// play ends at the latest when the level is zero, at which a side takes any offer.
func (b *bargain) play() {
	for turn := 0; ; turn++ {
		if b.move(Document, b.document, b.device, turn) || b.move(Device, b.device, b.document, turn) {
			return
		}
		if turn < openingOffers {
			b.opening = append(b.opening, b.device.last)
			if b.recall() {
				return
			}
		}
	}
}

// move lets a side accept or make an offer, and reports whether there is a contract.
func (b *bargain) move(side Side, mover, other *party, turn int) bool {
	if offer, ok := mover.accepts(turn); ok {
		b.agree(side, offer)
		return true
	}
	offer := mover.offer(turn)
	other.hear(offer, turn)
	b.record(side, offer, false)
	return false
}

// recall offers the contracts of the kinds that open as this device does. Neither side concedes meanwhile, so that a
// wrong guess costs two offers and leaves the bargain as it would have been.
func (b *bargain) recall() bool {
	for i := 0; i < len(b.known) && b.recalls < maxRecalls; i++ {
		k := b.known[i]
		if !k.opensWith(b.opening, b.table.set) {
			continue
		}
		b.recalls++
		b.record(Document, k.Contract, true)
		if b.device.confirms(k.Contract, k.Mark) {
			b.agree(Device, k.Contract)
			b.recognised, b.outcome.Recognised = &k, true
			return true
		}
		b.record(Device, b.device.last, false)
		b.known = append(b.known[:i], b.known[i+1:]...)
		i--
	}
	return false
}

func (b *bargain) record(by Side, offer int, recalled bool) {
	b.outcome.Offers = append(b.outcome.Offers, Offer{By: by, Terms: b.table.named(offer), Recalled: recalled})
}

func (b *bargain) agree(by Side, offer int) {
	b.contract, b.outcome.Contract, b.outcome.AcceptedBy = offer, b.table.named(offer), by
}
