package localmail

import (
	"net"
	"sync"
)

// fuse cuts the connection that carries a certain byte.
type fuse struct {
	mu    sync.Mutex
	armed bool
	left  int
}

// burn returns how many of n bytes get through, and whether the connection then ends.
func (f *fuse) burn(n int) (passed int, blown bool) {
	if f == nil {
		return n, false
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.armed || n <= f.left {
		f.left -= n
		return n, false
	}
	f.armed = false
	return f.left, true
}

// CutAfter drops one connection once so many more bytes have passed, counted in both directions over all of them.
// The function that it returns calls that off, and reports whether it had happened.
func (s *Server) CutAfter(bytes int) (stop func() (cut bool)) {
	s.fuse.mu.Lock()
	defer s.fuse.mu.Unlock()
	s.fuse.armed, s.fuse.left = true, bytes
	return func() bool {
		s.fuse.mu.Lock()
		defer s.fuse.mu.Unlock()
		cut := !s.fuse.armed
		s.fuse.armed = false
		return cut
	}
}

// Silence has the connections that are open now pass nothing more without ending, as after a computer's sleep.
func (s *Server) Silence() {
	for _, d := range s.doors {
		d.mu.Lock()
		for v := range d.conns {
			v.silent.Store(true)
		}
		d.mu.Unlock()
	}
}

// Lock sets whether IMAP refuses to open one of an address's folders.
func (s *Server) Lock(address, folder string, locked bool) {
	p := s.person(address)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.locked[folder] = locked
}

// Fill sets whether IMAP refuses to append to an address's mailbox, as if that were over its quota.
func (s *Server) Fill(address string, full bool) {
	p := s.person(address)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.full = full
}

func (v *visit) Read(p []byte) (int, error) {
	n, err := v.Conn.Read(p)
	for err == nil && v.silent.Load() {
		n, err = v.Conn.Read(p)
	}
	n, blown := v.door.fuse.burn(n)
	if blown {
		v.Conn.Close()
		return n, net.ErrClosed
	}
	return n, err
}

func (v *visit) Write(p []byte) (int, error) {
	if v.silent.Load() {
		return len(p), nil
	}
	passed, blown := v.door.fuse.burn(len(p))
	n, err := v.Conn.Write(p[:passed])
	if blown {
		v.Conn.Close()
		return n, net.ErrClosed
	}
	return n, err
}
