package ui

import (
	"slices"
	"sync"
	"time"

	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// patience is how long work may take before the window shows that it is going on.
const patience = 400 * time.Millisecond

// workload shows long work: a bar along the top of the window, or of the dialog in front, and a card for each piece
// of work that has a name.
type workload struct {
	app     *App
	bar     *kit.Progress
	cards   *kit.Slot
	running []*progress
	// shown is the bar in view: its own, a dialog's, or nil.
	shown *kit.Progress
}

// progress is one piece of work. Its methods are for any goroutine.
type progress struct {
	load  *workload
	text  string
	timer *time.Timer
	// card, bar and shown, the latest done, are for the main goroutine, once it has taken long.
	shown float64
	card  kit.Object
	bar   *kit.Progress

	mu sync.Mutex
	// done is from 0 to 1, or negative. posted says that the main goroutine has yet to show a change.
	done                float64
	long, ended, posted bool
}

// progress says that work has begun, which must be ended. Without text, only the bar shows it.
func (a *App) progress(text string) *progress {
	p := &progress{load: a.workload, text: text, done: -1}
	p.timer = time.AfterFunc(patience, func() { p.change(func() { p.long = true }) })
	return p
}

// report says that so much of the work is done.
func (p *progress) report(done, total int) {
	if total > 0 {
		p.change(func() { p.done = float64(done) / float64(total) })
	}
}

func (p *progress) end() {
	p.timer.Stop()
	p.change(func() { p.ended = true })
}

func (p *progress) change(f func()) {
	p.mu.Lock()
	f()
	post := p.long && !p.posted
	p.posted = p.posted || post
	p.mu.Unlock()
	if a := p.load.app; post {
		a.post(a.ctx, p.show)
	}
}

func (p *progress) show() {
	p.mu.Lock()
	ended := p.ended
	p.shown, p.posted = p.done, false
	p.mu.Unlock()
	w := p.load
	if p.bar == nil {
		p.bar = kit.NewProgress()
		p.card = kit.Pad(11, 16, kit.NewPanel(look.Surface, look.Outline, 10),
			kit.Column(8, kit.Excerpt(p.text, kit.Body, 2), p.bar))
	}
	switch {
	case ended:
		p.bar.Hide()
		w.running = slices.DeleteFunc(w.running, func(other *progress) bool { return other == p })
	case !slices.Contains(w.running, p):
		w.running = append(w.running, p)
	}
	w.cards.Set(kit.Each(8, w.running, func(p *progress) kit.Object { return when(p.text != "", p.card) }))
}

// settle puts the bar where it can be seen, and keeps every bar still while the work waits for the person.
func (w *workload) settle() {
	bar, done := w.bar, -1.0
	dialog := kit.TopDialog(w.app.canvas())
	if dialog != nil {
		bar = dialog.Progress
	}
	if len(w.running) == 0 || dialog != nil && dialog.Awaited {
		bar = nil
	}
	if w.shown != nil && w.shown != bar {
		w.shown.Hide()
	}
	for _, p := range w.running {
		if done = max(done, p.shown); bar != nil && p.text != "" {
			p.bar.Set(p.shown)
		} else {
			p.bar.Hide()
		}
	}
	if w.shown = bar; bar != nil {
		bar.Set(done)
	}
}
