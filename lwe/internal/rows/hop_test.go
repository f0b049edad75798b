//go:build realmail

package rows

import (
	"fmt"
	"io"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
	"example.org/lwe/lwe"
)

// await returns as soon as something holds that only a change of the person's home can bring about.
func (p *person) await(changes <-chan struct{}, what string, holds func() bool) {
	for limit := time.After(time.Minute); !holds(); {
		select {
		case <-changes:
		case <-limit:
			p.firm.Fatalf("%s waited a minute for %s", p.address, what)
		}
	}
}

// awaitRest returns once no agent has been busy for a while.
func (f *firm) awaitRest() {
	const while = 30 * time.Millisecond
	for busy := true; busy; {
		time.Sleep(while)
		busy = false
		for _, p := range f.people {
			state, err := p.Connection()
			f.must(err)
			busy = busy || state.Busy || time.Since(state.LastSync) < while
		}
	}
}

func BenchmarkRowHop(b *testing.B) {
	f, _ := onEmbeddedServer(b)
	ann, bob, cy := f.join("ann"), f.join("bob"), f.join("cy")
	changes := map[*person]<-chan struct{}{}
	for _, p := range f.people {
		changes[p] = p.Changes(f.Context())
		p.runAgent()
	}
	var hops []cost
	hop := func(from *person, task string, in lwe.Input, to *person) (next lwe.Task) {
		f.awaitRest()
		hops = append(hops, f.cost(func() {
			from.done(task, in)
			to.await(changes[to], "a task", func() bool {
				tasks := to.ready()
				next = append(tasks, lwe.Task{})[0]
				return len(tasks) > 0
			})
		}))
		return next
	}
	path, threads := f.path(purchasePath), make([]string, max(bench.Scaled(50), 10))
	for number := range threads {
		var first string
		threads[number], first = ann.begin(path, purchaseRoles(bob.address, cy.address))
		approve := hop(ann, first, request(number, f.file(number, documentSize)), bob)
		order := hop(bob, approve.ID, passOn(approve), cy)
		f.isContent(number, documentSize, func(w io.Writer) error { return cy.SaveFile(order.Thread, "quotation.pdf", w) })
		cy.done(order.ID, passOn(order))
	}
	f.settle()
	for _, thread := range threads {
		ann.hasFinished(thread, 3)
	}
	median := medianCost(hops)
	bench.Report(b, bench.Row{
		Work:   fmt.Sprintf("One hop of a 20 KB document, from done to the next person's ready task; median of %d", len(hops)),
		Target: "25 ms", Ours: fmt.Sprintf("%s, %s of CPU", bench.Duration(median.wall), bench.Duration(median.cpu)),
		Met: median.wall <= 25*time.Millisecond,
	})
}
