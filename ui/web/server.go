// Package web serves one person's to-do list to their own browsers, on a phone, a tablet or the same computer.
// Like the desktop app it shows what an [lwe.Engine] says and passes on what the person does. It sends no mail: the
// program that serves it also calls [lwe.Engine.Run].
package web

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"example.org/lwe/lwe"
)

// Server is a listening to-do list.
type Server struct {
	engine   *lwe.Engine
	folder   folder
	listener net.Listener
	site     *url.URL
	// fingerprint is that of the certificate, if LWE made it.
	fingerprint string

	// working keeps one request's changes to a task apart from another's.
	working sync.Mutex
	// messages holds, by browser, what its next page is to say first.
	messages map[string][]message
	telling  sync.Mutex

	// life ends with Serve, which waits for the runs.
	life    context.Context
	runs    sync.WaitGroup
	lastRun atomic.Pointer[run]
}

// Listen opens the port. Other computers are served only over TLS: with the options' certificate, or else with one
// that LWE makes and keeps in the home.
func Listen(engine *lwe.Engine, options Options) (*Server, error) {
	p, err := options.plan(net.InterfaceAddrs)
	if err != nil {
		return nil, err
	}
	s := &Server{engine: engine, folder: folderOf(engine), site: p.site, messages: map[string][]message{}}
	var config *tls.Config
	switch {
	case options.Certificate != "":
		config, err = givenCertificate(options.Certificate, options.Key)
	case p.tls:
		config, s.fingerprint, err = s.folder.ownCertificate(p.site.Hostname(), engine.Now())
	}
	if err != nil {
		return nil, err
	}
	if s.listener, err = net.Listen("tcp", p.address); err != nil {
		return nil, fmt.Errorf("cannot serve the to-do list: %w; if the port is in use, stop what uses it or choose another", err)
	}
	if options.URL == "" {
		_, port, _ := net.SplitHostPort(s.listener.Addr().String()) // the system has chosen one for 0
		s.site.Host = net.JoinHostPort(s.site.Hostname(), port)
	}
	if config != nil {
		s.listener = tls.NewListener(s.listener, config)
	}
	if err := write(s.folder, siteFile, siteRecord{version, s.URL(), s.fingerprint}); err != nil {
		return nil, errors.Join(err, s.listener.Close())
	}
	s.folder.sweep(engine.Now())
	return s, nil
}

// URL returns the address of the to-do list. Only a paired browser gets anything from it; see [Pair].
func (s *Server) URL() string { return s.site.String() }

// Serve answers browsers until ctx ends, and closes the port. It returns when no request uses the engine any more.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	s.life = ctx
	var requests sync.RWMutex
	routes := s.routes()
	server := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.RLock()
			defer requests.RUnlock()
			if ctx.Err() == nil {
				routes.ServeHTTP(w, r)
			} else {
				http.Error(w, "LWE is stopping.", http.StatusServiceUnavailable)
			}
		}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 20 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		// What it would log is browsers that go away, or that have yet to accept the certificate.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	context.AfterFunc(ctx, func() { _ = server.Close() }) // the port is done with either way
	err := server.Serve(s.listener)
	stop()
	requests.Lock()
	defer requests.Unlock()
	s.runs.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /static/{name}", http.FileServerFS(files))
	mux.HandleFunc("GET /pair/{code}", s.offerPairing)
	mux.HandleFunc("POST /pair/{code}", s.pair)
	for pattern, page := range map[string]func(*visit) error{
		"GET /{$}":                         (*visit).todo,
		"GET /threads":                     (*visit).threads,
		"GET /thread/{id}":                 (*visit).thread,
		"GET /thread/{id}/file":            (*visit).threadFile,
		"GET /thread/{id}/evidence/{step}": (*visit).evidence,
		"POST /reply/{id}":                 (*visit).settle,
		"GET /notices":                     (*visit).notices,
		"POST /notices":                    (*visit).dismiss,
		"GET /task/{id}":                   (*visit).task,
		"POST /task/{id}":                  (*visit).work,
		"GET /task/{id}/file":              (*visit).taskFile,
		"GET /task/{id}/ask":               (*visit).ask,
		"POST /task/{id}/ask":              (*visit).saveErrands,
		"GET /task/{id}/pass":              (*visit).pass,
		"POST /task/{id}/pass":             (*visit).passOn,
		"GET /task/{id}/send":              (*visit).review,
		"POST /task/{id}/send":             (*visit).send,
		"GET /run":                         (*visit).showRun,
		"POST /run":                        (*visit).answerRun,
		"POST /sync":                       (*visit).sync,
		"POST /leave":                      (*visit).leave,
		"/":                                func(*visit) error { return errors.New("there is no such page") },
	} {
		mux.Handle(pattern, s.paired(page))
	}
	return s.guarded(mux)
}
