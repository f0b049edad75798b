package localmail

import (
	"net"
	"sync"
	"sync/atomic"
)

// door is a listener that outlives its port, so that the server behind it can go offline and come back.
type door struct {
	arrivals chan net.Conn
	closed   chan struct{}
	once     sync.Once
	// fuse, if there is one, counts the bytes of its connections.
	fuse *fuse

	mu       sync.Mutex
	addr     net.TCPAddr
	listener *net.TCPListener
	conns    map[*visit]bool
}

// visit is a connection that came through a door.
type visit struct {
	net.Conn
	door   *door
	silent atomic.Bool
}

func (v *visit) Close() error {
	v.door.mu.Lock()
	delete(v.door.conns, v)
	v.door.mu.Unlock()
	return v.Conn.Close()
}

func newDoor() *door {
	return &door{arrivals: make(chan net.Conn), closed: make(chan struct{}), conns: map[*visit]bool{},
		addr: net.TCPAddr{IP: net.ParseIP(host)}}
}

func (d *door) open() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.listener != nil {
		return nil
	}
	l, err := net.ListenTCP("tcp", &d.addr)
	if err != nil {
		return err
	}
	d.listener, d.addr.Port = l, l.Addr().(*net.TCPAddr).Port
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			d.admit(conn, l)
		}
	}()
	return nil
}

// admit hands a connection to the server, unless the listener that took it has been shut meanwhile.
func (d *door) admit(conn net.Conn, from *net.TCPListener) {
	v := &visit{Conn: conn, door: d}
	d.mu.Lock()
	d.conns[v] = true
	current := d.listener == from
	d.mu.Unlock()
	if current {
		select {
		case d.arrivals <- v:
			return
		case <-d.closed:
		}
	}
	v.Close()
}

func (d *door) shut() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.listener != nil {
		d.listener.Close()
		d.listener = nil
	}
	for v := range d.conns {
		v.Conn.Close()
	}
}

func (d *door) port() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.addr.Port
}

func (d *door) Accept() (net.Conn, error) {
	select {
	case conn := <-d.arrivals:
		return conn, nil
	case <-d.closed:
		return nil, net.ErrClosed
	}
}

func (d *door) Close() error {
	d.once.Do(func() { close(d.closed) })
	d.shut()
	return nil
}

func (d *door) Addr() net.Addr { return &net.TCPAddr{IP: net.ParseIP(host), Port: d.port()} }
