package negotiation

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

var plot = flag.String("plot", "", "write the learning curve of BenchmarkFigures to this SVG `file`")

const (
	encounters = 8
	kindsMet   = 4
)

// figures are means over all documents and kinds of device, by the number of the encounter with that kind.
type figures struct {
	size                   int
	offers, nash           [encounters]float64
	plainOffers, plainNash float64
	worstFirst             float64
	// kept is the utility of the fifth contract to each side, in per cent of what a bargain without memory gives it.
	kept [2]float64
}

// measure has each document meet four kinds of device in turn. Each device is off from its kind by up to the variation.
func measure(tb testing.TB, shape []int, documents int, variation float64) figures {
	random := rand.New(rand.NewPCG(8, uint64(len(shape))))
	f, n := figures{worstFirst: 100}, float64(documents*kindsMet)
	var with, without [2]float64
	for range documents {
		document, memory := generate(random, shape), Memory{}
		var kinds [kindsMet]Profile
		for k := range kinds {
			kinds[k] = generate(random, shape)
		}
		for e := range encounters {
			for _, kind := range kinds {
				device := vary(random, kind, shape, variation)
				r, outcome := newReferee(tb, document, device), mustBargain(tb, document, device, &memory)
				memory = carried(tb, memory)
				f.offers[e] += float64(len(outcome.Offers)) / n
				f.nash[e] += r.nash(outcome.Contract) / n
				switch e {
				case 0:
					contract, offers := r.plain()
					f.plainNash += r.nash(contract) / n
					f.plainOffers += float64(offers) / n
					f.size, f.worstFirst = r.table.size, min(f.worstFirst, r.nash(outcome.Contract))
				case 4:
					afresh := mustBargain(tb, document, device, nil).Contract
					for side, p := range []Profile{document, device} {
						with[side] += p.Utility(outcome.Contract)
						without[side] += p.Utility(afresh)
					}
				}
			}
		}
	}
	f.kept = [2]float64{100 * with[0] / without[0], 100 * with[1] / without[1]}
	return f
}

// BenchmarkFigures gives the figures of docs/negotiation.md.
func BenchmarkFigures(b *testing.B) {
	var curves [2][]figures
	for v, variation := range []float64{0, 0.05} {
		for _, shape := range shapes {
			b.Run(fmt.Sprintf("variation=%v/attributes=%d", variation, len(shape)), func(b *testing.B) {
				var f figures
				for b.Loop() {
					f = measure(b, shape, 25, variation)
				}
				curves[v] = append(curves[v], f)
				for unit, n := range map[string]float64{
					"ns/op": 0, "set": float64(f.size), "plain-nash%": f.plainNash, "plain-offers": f.plainOffers,
					"1st-nash%": f.nash[0], "1st-worst%": f.worstFirst, "1st-offers": f.offers[0],
					"5th-nash%": f.nash[4], "5th-offers": f.offers[4], "5th-document%": f.kept[0], "5th-device%": f.kept[1],
				} {
					b.ReportMetric(n, unit)
				}
			})
		}
	}
	if *plot != "" {
		if err := os.WriteFile(*plot, []byte(draw(curves)), 0o644); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkLargestSet times a first encounter over 200,000 offers.
func BenchmarkLargestSet(b *testing.B) {
	random, shape := rand.New(rand.NewPCG(8, 8)), shapes[len(shapes)-1]
	document, device := generate(random, shape), generate(random, shape)
	b.Run("bargain", func(b *testing.B) {
		for b.Loop() {
			mustBargain(b, document, device, nil)
		}
	})
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			newReferee(b, document, device).plain()
		}
	})
}

// draw plots offers by encounter, on a logarithmic scale, with plain concession as a dashed line.
func draw(curves [2][]figures) string {
	var svg strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	y := func(offers float64) float64 { return 330 - 70*math.Log10(offers) }
	colours := []string{"#0072b2", "#009e73", "#e69f00", "#d55e00", "#7b3294"}
	add(`<svg xmlns="http://www.w3.org/2000/svg" width="860" height="410" font-family="sans-serif" font-size="13">`)
	add(`<rect width="860" height="410" fill="white"/><text x="10" y="24">Offers</text>`)
	for panel, title := range []string{"Devices of a kind are alike", "Devices of a kind differ by up to 5%"} {
		x := func(encounter int) int { return 70 + 420*panel + 48*encounter }
		add(`<text x="%d" y="24" font-weight="bold">%s</text>`, x(0), title)
		add(`<text x="%d" y="368">Encounter with a kind of device</text>`, x(0)+70)
		for offers := 1.0; offers <= 10000; offers *= 10 {
			add(`<path d="M%d %.1fH%d" stroke="#ddd"/>`, x(0), y(offers), x(encounters-1))
			add(`<text x="%d" y="%.1f" text-anchor="end">%.0f</text>`, x(0)-8, y(offers)+4, offers)
		}
		for e := range encounters {
			add(`<text x="%d" y="348" text-anchor="middle">%d</text>`, x(e), e+1)
		}
		for i, f := range curves[panel] {
			points := ""
			for e, offers := range f.offers {
				points += fmt.Sprintf(" %d,%.1f", x(e), y(offers))
			}
			add(`<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>`, points[1:], colours[i])
			add(`<path d="M%d %.1fH%d" stroke="%s" stroke-dasharray="4 4"/>`, x(0), y(f.plainOffers), x(encounters-1), colours[i])
			if panel == 0 {
				add(`<text x="%d" y="396" fill="%s">set of %d</text>`, 70+105*i, colours[i], f.size)
			}
		}
	}
	add(`<text x="640" y="396">dashed: plain concession</text></svg>`)
	return svg.String()
}
