package ui

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"example.org/lwe/internal/bench"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// archiveFigures is what was measured on an archive of one size.
type archiveFigures struct {
	todo, status, search, table, round time.Duration
	window, todoScroll, tableScroll    time.Duration
	heap                               int64
}

func BenchmarkRowArchive(b *testing.B) {
	size, tenth := bench.Scaled(24500), bench.Scaled(2450)
	small, large := measureArchive(b, tenth), measureArchive(b, size)
	growth := float64(large.heap) / float64(small.heap)
	for _, row := range []struct {
		work                 string
		target, large, small time.Duration
	}{
		{fmt.Sprintf("To-do list of %d tasks, among %d threads", (size+9)/10, size), 50 * time.Millisecond, large.todo, small.todo},
		{"Status of one of those threads", 50 * time.Millisecond, large.status, small.status},
		{"Search of them, the slowest of five kinds", 50 * time.Millisecond, large.search, small.search},
		{"First page of the overview, the slowest order or filter", 50 * time.Millisecond, large.table, small.table},
		{"A sync with nothing new", time.Second, large.round, small.round},
		{"From opening the home to the to-do list in the window, without painting", time.Second, large.window, small.window},
		{"One turn of the wheel in the to-do list, 95th percentile, without painting", time.Second / 60, large.todoScroll, small.todoScroll},
		{"The same in the overview", time.Second / 60, large.tableScroll, small.tableScroll},
	} {
		growth = max(growth, float64(row.large)/float64(row.small))
		bench.Report(b, bench.Row{
			Work: row.work, Target: bench.Duration(row.target), Ours: bench.Duration(row.large), Met: row.large <= row.target,
			Peer: fmt.Sprintf("with %d threads %s", tenth, bench.Duration(row.small)),
		})
	}
	bench.Report(b, bench.Row{
		Work: "Ten times the threads: the most that any of those times, or the window's live heap, grows", Target: "10 times",
		Ours: fmt.Sprintf("%.1f times; heap %s", growth, bench.Bytes(large.heap)), Met: growth <= 10,
		Peer: fmt.Sprintf("heap with %d threads %s", tenth, bench.Bytes(small.heap)),
	})
}

func measureArchive(b *testing.B, size int) (f archiveFigures) {
	server := must(localmail.Start())
	defer server.Close()
	dir, tasks := archive(b, server, size), (size+9)/10
	open := func() *lwe.Engine { // on the next morning, when the daily chores are due
		return must(lwe.Open(dir, lwe.WithoutKeyring(), lwe.WithClock(func() time.Time { return archiveToday.Add(day) })))
	}
	// Each sample has an engine of its own, so that nothing comes from LWE's caches.
	cold := func(work func(*lwe.Engine) bool) time.Duration {
		samples := make([]time.Duration, 9)
		for i := range samples {
			engine := open()
			samples[i] = bench.Time(func() {
				if !work(engine) {
					b.Fatal("the archive gave a wrong answer")
				}
			})
			ok(b, engine.Close())
		}
		return bench.Median(samples)
	}
	var finished lwe.OverviewRow
	slowest := func(queries ...lwe.Query) (slowest time.Duration) {
		for _, q := range queries {
			q.Limit = 40
			took := cold(func(e *lwe.Engine) bool {
				rows := must(e.Overview(b.Context(), q)).Rows
				if i := slices.IndexFunc(rows, func(r lwe.OverviewRow) bool { return r.State == patterns.Finished }); i >= 0 {
					finished = rows[i]
				}
				return len(rows) > 0 != q.Trouble || q.Late // nothing is late yet at a small scale
			})
			slowest = max(slowest, took)
		}
		return slowest
	}
	f.window, f.todoScroll, f.tableScroll, f.heap = measureWindow(b, open, size, tasks)
	f.todo = cold(func(e *lwe.Engine) bool { return len(must(e.Todo(lwe.ByUrgency))) == tasks })
	f.table = slowest(lwe.Query{}, lwe.Query{Sort: lwe.TitleColumn}, lwe.Query{Sort: lwe.HolderColumn}, lwe.Query{Sort: lwe.MailColumn},
		lwe.Query{Late: true, Sort: lwe.DueColumn}, lwe.Query{Trouble: true},
		lwe.Query{States: []patterns.State{patterns.Finished}, Path: "Dissertation archive"})
	f.search = slowest(lwe.Query{Search: "ND-00001"}, lwe.Query{Search: finished.Title}, lwe.Query{Search: "dissertation"},
		lwe.Query{Search: "ba"}, lwe.Query{Search: "producer3@example.org", States: []patterns.State{patterns.Finished}})
	f.status = cold(func(e *lwe.Engine) bool { return len(must(e.Status(finished.ID)).History) == 3 })
	f.round = cold(func(e *lwe.Engine) bool { return must(e.Sync(b.Context())).Sent == 0 })
	return f
}

func measureWindow(b *testing.B, open func() *lwe.Engine, size, tasks int) (usable, todo, table time.Duration, heap int64) {
	var s *screen
	var engine *lwe.Engine
	usable = bench.Time(func() {
		engine = open()
		s = showWindow(b, Options{People: []Person{{Engine: engine}}})
		s.sees("Catalogue")
	})
	defer engine.Close()
	defer s.Close()
	if len(s.desk.tasks) != tasks {
		b.Fatalf("the window has %d tasks, want %d", len(s.desk.tasks), tasks)
	}
	todo = s.scrolls(s.desk.todo.list)
	s.desk.show(threadsPage)
	s.sees(fmt.Sprintf("Threads: %d", size))
	table = s.scrolls(s.desk.threads.table.rows)
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	return usable, todo, table, int64(memory.HeapAlloc)
}

// scrolls turns the wheel once a frame, and returns the 95th percentile of what the main goroutine does in one.
func (s *screen) scrolls(list fyne.Widget) time.Duration {
	scroll := test.WidgetRenderer(list).Objects()[0].(*container.Scroll)
	frames, frame := make([]time.Duration, 200), time.NewTicker(time.Second/60)
	defer frame.Stop()
	for i := range frames {
		<-frame.C
		frames[i] = bench.Time(func() {
			scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, -50)})
			for len(s.loop.posted) > 0 {
				(<-s.loop.posted)()
			}
		})
	}
	if scroll.Offset.Y == 0 {
		s.t.Fatal("the list did not move")
	}
	slices.Sort(frames)
	return frames[len(frames)*95/100]
}
