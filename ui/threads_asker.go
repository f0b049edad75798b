package ui

import (
	"context"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
)

// asker keeps one question to the engine under way, and one more to follow. Unlike a reloader it holds up no other
// work, since a search may first have much to read, and it can drop an answer that is no longer wanted.
type asker[T any] struct {
	desk *desk
	// prepare is called on the main goroutine before each question.
	prepare func() (lwe.Query, func(context.Context, lwe.Query) (T, error))
	then    func(lwe.Query, T, error)
	stop    context.CancelFunc
	again   bool
}

func (a *asker[T]) ask() {
	if a.again = a.stop != nil; a.again {
		return
	}
	ctx, stop := context.WithCancel(a.desk.ctx)
	a.stop = stop
	q, work := a.prepare()
	reading := lang.L("Reading what is new…")
	fetch(ctx, a.desk.app, func() (T, error) {
		p := a.desk.app.progress(reading)
		defer p.end()
		q.Progress = p.report
		return work(ctx, q)
	}, func(answer T, err error) {
		again := a.again
		a.abandon()
		if a.then(q, answer, err); again {
			a.ask()
		}
	})
}

func (a *asker[T]) abandon() {
	if a.stop != nil {
		a.stop()
	}
	a.stop, a.again = nil, false
}
