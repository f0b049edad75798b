package negotiation

import "math"

// rounding is more than the error of a sum of utilities, and less than any difference that matters.
const rounding = 1e-9

// selfInterest makes a side prefer, of offers that seem about as good for the other, the one that is better for itself.
const selfInterest = 0.05

// markTolerance is how far, in hundredths, a device's mark for a recalled contract may be from the remembered one.
const markTolerance = 2

// party is one side at the table. It sees its own profile and the other's offers.
//
// Both sides lower their level at the same pace, so the turn at which an offer is first made tells what it is worth to
// its maker, and the hearer can work out the product of the two utilities. A side accepts once that product reaches the
// square of the level. An offer with a greater product would be worth more than the level to one of the sides, which
// has therefore had the chance to make it. So the bargain ends near the greatest product: Nash's solution.
type party struct {
	table *table
	// worth holds each offer's utility as a share of the best one's.
	worth []float64
	// unmade holds the offers that neither side has made, and heard those that the other has.
	unmade []bool
	heard  map[int]bool
	last   int
	other  *estimate
	// best is the other's offer with the greatest product, or -1.
	best    int
	product float64
}

func newParty(t *table, profile Profile) *party {
	p := &party{
		table: t, worth: t.sums(t.byTerm(profile.worth), nil), unmade: append([]bool{}, t.allowed...),
		heard: map[int]bool{}, other: newEstimate(t), best: -1,
	}
	top := 0.0
	for offer, worth := range p.worth {
		if t.allowed[offer] {
			top = max(top, worth)
		}
	}
	for offer := range p.worth {
		if top > 0 {
			p.worth[offer] /= top
		} else {
			p.worth[offer] = 1
		}
	}
	return p
}

// offer picks, of the new offers that reach the level, the one that seems best for the other side.
func (p *party) offer(turn int) int {
	level, losses, least := p.table.level(turn)-rounding, p.other.losses(), math.Inf(1)
	for offer, worth := range p.worth {
		if worth >= level && p.unmade[offer] {
			if loss := losses[offer] - selfInterest*worth; loss < least {
				p.last, least = offer, loss
			}
		}
	}
	p.unmade[p.last] = false
	return p.last
}

func (p *party) hear(offer, turn int) {
	if p.heard[offer] {
		return
	}
	p.heard[offer], p.unmade[offer] = true, false
	theirs := min(p.table.level(turn)+p.table.pace/2, 1)
	p.other.observe(offer, 1-theirs)
	if product := p.worth[offer] * theirs; p.best < 0 || product > p.product {
		p.best, p.product = offer, product
	}
}

// accepts returns the other's offer that this side takes at this turn, if any.
func (p *party) accepts(turn int) (offer int, ok bool) {
	level := p.table.level(turn)
	return p.best, p.best >= 0 && p.product >= level*level-rounding
}

// mark returns what an offer is worth, in hundredths of the best.
func (p *party) mark(offer int) int { return int(math.Round(100 * p.worth[offer])) }

// confirms reports whether this side is of the kind that gave the contract this mark. One that rates it much higher is
// of another kind too, with which the document may do better.
func (p *party) confirms(contract, mark int) bool {
	difference := p.mark(contract) - mark
	return max(difference, -difference) <= markTolerance
}
