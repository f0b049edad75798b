//go:build realmail

package rows

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.org/lwe/internal/bench"
)

const (
	threadsEach = 10
	// circle is how many colleagues each person chooses from.
	circle = 10
	// atOnce is how many people are at work at any moment.
	atOnce = 8
)

// everyone has each person do some work, several at a time.
func (f *firm) everyone(work func(i int, p *person)) {
	var working sync.WaitGroup
	var next atomic.Int64
	for range atOnce {
		working.Go(func() {
			for i := int(next.Add(1) - 1); i < len(f.people); i = int(next.Add(1) - 1) {
				work(i, f.people[i])
			}
		})
	}
	if working.Wait(); f.Failed() {
		f.FailNow()
	}
	f.must(f.drain())
}

// organisation runs ten purchases for each of so many people, and returns what a thread costs.
func organisation(b *testing.B, size int) (each cost, mails float64, memory int64) {
	f, _ := onRealServers(b)
	heap := heapInUse()
	people, path := f.joinMany("person", size), f.path(purchasePath)
	threads, file := make([][]string, size), f.file(0, documentSize)
	each = f.cost(func() {
		f.everyone(func(i int, p *person) {
			random := rand.New(rand.NewPCG(uint64(i), 0))
			for number := range threadsEach {
				chosen := random.Perm(min(circle, size-1))
				thread, task := p.begin(path, purchaseRoles(people[(i+1+chosen[0])%size].address, people[(i+1+chosen[1])%size].address))
				p.done(task, request(number, file))
				threads[i] = append(threads[i], thread)
			}
		})
		// The tasks of one round are those that were there when it began, so that every size has the same rounds.
		for before := int64(-1); before != f.mails.Load(); {
			before = f.mails.Load()
			f.everyone(func(_ int, p *person) { p.sync() })
			f.everyone(func(_ int, p *person) { f.must(p.Fetch(f.Context())) })
			f.everyone(func(_ int, p *person) {
				for _, task := range p.ready() {
					p.done(task.ID, passOn(task))
				}
			})
		}
	}).each(size * threadsEach)
	for i, p := range people {
		for _, thread := range threads[i] {
			p.hasFinished(thread, 3)
		}
	}
	return each, float64(f.mails.Load()) / float64(size*threadsEach), (heapInUse() - heap) / int64(size)
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func BenchmarkRowPeople(b *testing.B) {
	const few = 20
	spell := func(each cost, mails float64, memory int64) string {
		return fmt.Sprintf("%s in %.1f mails; %s of heap a person", each, mails, bench.Bytes(memory))
	}
	small, smallMails, smallMemory := organisation(b, few)
	size := max(bench.Scaled(200), 3)
	large, mails, memory := organisation(b, size)
	asWith := func(large, small time.Duration) bool { return large <= small*5/4 }
	bench.Report(b, bench.Row{
		Work:   fmt.Sprintf("%d people and %d threads on Postfix and Dovecot; for each thread", size, size*threadsEach),
		Target: "All finish; cost as with 20 people (within a quarter)",
		Ours:   "All finished; " + spell(large, mails, memory), Peer: "20 people: " + spell(small, smallMails, smallMemory),
		Met: asWith(large.wall, small.wall) && asWith(large.cpu, small.cpu) && large.bytes <= small.bytes*5/4 && mails <= smallMails*1.25,
	})
}
