package negotiation

// estimate is one side's belief about what each term costs the other, compared with the other's first offer. It is a
// Bayesian linear regression, updated one offer at a time.
type estimate struct {
	table      *table
	mean       []float64
	covariance [][]float64
	buffer     []float64
}

func newEstimate(t *table) *estimate { return &estimate{table: t, mean: make([]float64, t.terms)} }

// losses returns what each offer is believed to cost the other side. It is valid until the next call.
func (e *estimate) losses() []float64 {
	e.buffer = e.table.sums(e.mean, e.buffer)
	return e.buffer
}

// begin takes the first offer as costing nothing. Any other value is expected to cost half an average attribute's
// weight, and the values of one attribute to be dear or cheap together.
func (e *estimate) begin(best []int) {
	t := e.table
	weight := 1 / float64(len(best))
	variance := 0.09 * weight * weight
	e.covariance = make([][]float64, t.terms)
	for a, first := range t.firstTerm {
		for i := first; i < first+len(t.values[a]); i++ {
			e.covariance[i] = make([]float64, t.terms)
			if i == best[a] {
				continue
			}
			e.mean[i] = weight / 2
			for j := first; j < first+len(t.values[a]); j++ {
				e.covariance[i][j] = one(j != best[a]) * variance * (0.5 + one(i == j))
			}
		}
	}
}

// observe learns that an offer costs the other side about this much.
func (e *estimate) observe(offer int, loss float64) {
	terms := e.table.termsOf(offer)
	if e.covariance == nil {
		e.begin(terms)
		return
	}
	gain := make([]float64, len(e.mean))
	for _, term := range terms {
		loss -= e.mean[term]
		for i, c := range e.covariance[term] {
			gain[i] += c
		}
	}
	noise := e.table.pace / 2
	variance := noise * noise
	for _, term := range terms {
		variance += gain[term]
	}
	for i, g := range gain {
		e.mean[i] += g * loss / variance
		for j, h := range gain {
			e.covariance[i][j] -= g * h / variance
		}
	}
}
