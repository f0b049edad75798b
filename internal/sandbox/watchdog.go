package sandbox

import (
	"context"
	"errors"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	watchEvery = 5 * time.Millisecond
	// grace is how long a stopped script has to reach its next instruction, where its line is known.
	grace = 250 * time.Millisecond
	// threadRoom is left for the Go runtime, and for the 8 MB stacks that threads have in a cgo program.
	threadRoom = 96 << 20
)

// watchdog stops a script at its limits. The system's own limits stand a little further out, behind it.
type watchdog struct {
	ctx    context.Context // ends with the limit's message as its cause
	stop   context.CancelCauseFunc
	limits Limits
	began  atomic.Pointer[time.Time] // moved on by each pause, and nil during one
	cpu    time.Duration             // used before the script began
	heap   int64                     // likewise
}

func startWatchdog(limits Limits, parent *link) (*watchdog, error) {
	w := &watchdog{limits: limits, cpu: cpuTime()}
	w.began.Store(new(time.Now()))
	w.ctx, w.stop = context.WithCancelCause(context.Background())
	_, w.heap = heapSize()
	debug.SetMaxStack(limits.Memory / 2)
	debug.SetMemoryLimit(w.heap + int64(limits.Memory) + 8<<20)
	if err := confine(w.ceiling()+threadRoom, w.cpu+limits.CPU+time.Second); err != nil {
		return nil, err
	}
	go w.watch(parent)
	return w, nil
}

// pause stops the wall clock until resume is called.
func (w *watchdog) pause() (resume func()) {
	used := time.Since(*w.began.Swap(nil))
	return func() { w.began.Store(new(time.Now().Add(-used))) }
}

// ceiling is the most heap allowed, counting rubbish that has not been collected yet.
func (w *watchdog) ceiling() int64 { return int64(w.limits.Memory) * 3 / 2 }

func (w *watchdog) watch(parent *link) {
	lastClean := time.Now()
	for range time.Tick(watchEvery) {
		live, all := heapSize()
		began := w.began.Load()
		switch {
		case all-w.heap > w.ceiling():
			parent.fail(0, w.limits.overMemory())
		case live-w.heap > int64(w.limits.Memory):
			w.stop(errors.New(w.limits.overMemory()))
		case cpuTime()-w.cpu > w.limits.CPU:
			w.stop(errors.New(w.limits.overCPU()))
		case began != nil && time.Since(*began) > w.limits.Wall:
			w.stop(errors.New(w.limits.overWall()))
		}
		if w.ctx.Err() == nil {
			lastClean = time.Now()
		} else if time.Since(lastClean) > grace {
			parent.fail(0, context.Cause(w.ctx).Error())
		}
	}
}

// heapSize returns the bytes that the last collection found in use, and all that are allocated now.
func heapSize() (live, all int64) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/stacks:bytes"},
	}
	metrics.Read(samples)
	stacks := samples[2].Value.Uint64()
	return int64(samples[0].Value.Uint64() + stacks), int64(samples[1].Value.Uint64() + stacks)
}
