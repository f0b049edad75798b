package ui

import (
	"context"
	"errors"
	"time"

	"fyne.io/fyne/v2"

	"example.org/lwe/lwe"
)

// post has Fyne's main goroutine call f, unless what it was for has left the screen by then.
func (a *App) post(ctx context.Context, f func()) {
	if ctx.Err() != nil {
		return
	}
	fyne.Do(func() {
		if ctx.Err() == nil {
			f()
			a.settle()
		}
	})
}

// fetch runs work in the background, and then gives its result to then, on the main goroutine.
func fetch[T any](ctx context.Context, a *App, work func() (T, error), then func(T, error)) {
	a.jobs.Go(func() {
		going := a.progress("")
		result, err := work()
		going.end()
		a.post(ctx, func() { then(result, err) })
	})
}

// inOrder is fetch for work that must not overtake other such work, as an old draft must not replace a newer.
func inOrder[T any](ctx context.Context, a *App, work func() (T, error), then func(T, error)) {
	before, done := a.last, make(chan struct{})
	a.last = done
	fetch(ctx, a, func() (T, error) {
		defer close(done)
		if before != nil {
			<-before
		}
		return work()
	}, then)
}

// reloader returns a function that fetches something afresh. However often it is called, one fetch runs at a time
// and one more follows. Prepare is called on the main goroutine before each, and returns the work.
func reloader[T any](ctx context.Context, a *App, prepare func() func() (T, error), then func(T, error)) func() {
	var busy, again bool
	var reload func()
	reload = func() {
		if again = busy; busy {
			return
		}
		busy = true
		inOrder(ctx, a, prepare(), func(result T, err error) {
			busy = false
			wanted := again
			if then(result, err); wanted {
				reload()
			}
		})
	}
	return reload
}

// always is the prepare of a reloader whose work never varies.
func always[T any](work func() (T, error)) func() func() (T, error) {
	return func() func() (T, error) { return work }
}

// after calls f on the main goroutine after a while.
func (a *App) after(ctx context.Context, wait time.Duration, f func()) *time.Timer {
	return time.AfterFunc(wait, func() { a.post(ctx, f) })
}

func noAccount(err error) bool { return errors.Is(err, lwe.ErrNoAccount) }

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
