package ui

import (
	"context"
	"fmt"
	"sync"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/web"
)

// Whom the app serves its to-do list.
const (
	servesNobody = iota
	servesThisComputer
	servesNetwork
)

// serving is the to-do list that the app serves to one person's browsers.
type serving struct {
	// mode and url are for the main goroutine.
	mode int
	url  string

	mu sync.Mutex
	// stop closes the port, and waits for that.
	stop func()
}

func servingKey(engine *lwe.Engine) string { return "web " + engine.Home() }

// servingOf returns what is served for a home. The first time, it takes up what the person last chose.
func (a *App) servingOf(engine *lwe.Engine) *serving {
	if a.served[engine] == nil {
		a.served[engine] = &serving{}
		if mode := a.fyne.Preferences().Int(servingKey(engine)); mode != servesNobody {
			a.serve(engine, mode, func(err error) {
				if err != nil {
					a.toast.say(explain(err))
				}
			})
		}
	}
	return a.served[engine]
}

// serve changes whom the to-do list is served, and then tells done how that went.
func (a *App) serve(engine *lwe.Engine, mode int, done func(error)) {
	s := a.servingOf(engine)
	options := web.Options{Address: fmt.Sprint("127.0.0.1:", a.webPort)}
	if mode == servesNetwork {
		options.Address = fmt.Sprint(":", a.webPort)
	}
	inOrder(a.ctx, a, func() (url string, err error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.stop != nil {
			s.stop()
		}
		if s.stop = nil; mode == servesNobody {
			return "", nil
		}
		server, err := web.Listen(engine, options)
		if err != nil {
			return "", err
		}
		s.stop = a.keepServing(s, server)
		return server.URL(), nil
	}, func(url string, err error) {
		if s.mode, s.url = mode, url; err != nil {
			s.mode = servesNobody
		} else {
			a.fyne.Preferences().SetInt(servingKey(engine), mode)
		}
		done(err)
	})
}

func (a *App) keepServing(s *serving, server *web.Server) (stop func()) {
	ctx, cancel := context.WithCancel(a.ctx)
	ended := make(chan struct{})
	a.jobs.Go(func() {
		defer close(ended)
		if err := server.Serve(ctx); err != nil {
			a.post(ctx, func() {
				s.mode, s.url = servesNobody, ""
				a.fail(fmt.Errorf(lang.L("browsers are no longer served: %w; switch it on again under Settings"), err))
			})
		}
	})
	return func() {
		cancel()
		<-ended
	}
}
