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
	// dialog is the one that shows a bar.
	dialog *kit.Dialog
}

// progress is one piece of work. Its methods are for any goroutine.
type progress struct {
	load  *workload
	text  string
	timer *time.Timer
	// card and bar are there once it has taken long, if it has a name.
	card kit.Object
	bar  *kit.Progress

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
	done, ended := p.done, p.ended
	p.posted = false
	p.mu.Unlock()
	w := p.load
	if p.text != "" && p.card == nil {
		p.bar = kit.NewProgress()
		p.card = kit.Pad(11, 16, kit.NewPanel(look.Surface, look.Outline, 10),
			kit.Column(8, kit.Excerpt(p.text, kit.Body, 2), p.bar))
	}
	switch {
	case ended:
		w.running = slices.DeleteFunc(w.running, func(other *progress) bool { return other == p })
	case !slices.Contains(w.running, p):
		w.running = append(w.running, p)
	}
	switch {
	case p.bar == nil:
	case ended:
		p.bar.Hide()
	default:
		p.bar.Set(done)
	}
	named := filter(w.running, func(p *progress) bool { return p.card != nil })
	w.cards.Set(kit.Each(8, named, func(p *progress) kit.Object { return p.card }))
}

// settle puts the bar where it can be seen.
func (w *workload) settle() {
	dialog := kit.TopDialog(w.app.canvas())
	if w.dialog != nil && (w.dialog != dialog || len(w.running) == 0) {
		w.dialog.Progress.Hide()
		w.dialog = nil
	}
	if w.bar.Visible() && (dialog != nil || len(w.running) == 0) {
		w.bar.Hide()
	}
	if len(w.running) == 0 {
		return
	}
	bar, done := w.bar, -1.0
	if w.dialog = dialog; dialog != nil {
		bar = dialog.Progress
	}
	for _, p := range w.running {
		p.mu.Lock()
		done = max(done, p.done)
		p.mu.Unlock()
	}
	bar.Set(done)
}
