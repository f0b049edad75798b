// Package davtest runs a WebDAV server on loopback, for tests.
package davtest

import (
	"encoding/pem"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/net/webdav"
)

// The one user that the server knows.
const (
	User     = "dav"
	Password = "a WebDAV password"
)

// Server serves a folder.
type Server struct {
	// URL is that of a folder inside Dir which does not exist yet. CA is the server's certificate.
	URL, CA, Dir string
	http         *httptest.Server

	mu        sync.Mutex
	intercept func(r *http.Request) Fault
}

// Fault is what goes wrong with a request.
type Fault int

// The faults.
const (
	None Fault = iota
	// LoseRequest drops the connection before the request has any effect, and LoseAnswer after it has.
	LoseRequest
	LoseAnswer
)

// Start serves dir over HTTPS until Close.
func Start(dir string) *Server {
	s := start(dir, httptest.NewTLSServer)
	s.CA = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.http.Certificate().Raw}))
	return s
}

// StartPlain is Start without TLS, whose handshakes take time and random numbers.
func StartPlain(dir string) *Server { return start(dir, httptest.NewServer) }

func start(dir string, serve func(http.Handler) *httptest.Server) *Server {
	s := &Server{Dir: filepath.Join(dir, "our jobs")}
	dav := &webdav.Handler{FileSystem: webdav.Dir(dir), LockSystem: webdav.NewMemLS()}
	s.http = serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != User || password != Password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		switch s.fault(r) {
		case None:
			dav.ServeHTTP(w, r)
			return
		case LoseAnswer:
			dav.ServeHTTP(httptest.NewRecorder(), r)
		case LoseRequest:
		}
		panic(http.ErrAbortHandler)
	}))
	s.URL = s.http.URL + "/our%20jobs"
	return s
}

// Close stops the server.
func (s *Server) Close() { s.http.Close() }

// Intercept has decide called for every request from now on, one at a time.
func (s *Server) Intercept(decide func(r *http.Request) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = decide
}

func (s *Server) fault(r *http.Request) Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.intercept == nil {
		return None
	}
	return s.intercept(r)
}

// Files returns the files under a folder on disk, with slashes.
func Files(dir string) []string {
	var names []string
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error { // a missing folder has none
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	return names
}
