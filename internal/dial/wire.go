package dial

import (
	"net"
	"sync"
	"time"
)

const (
	// writeChunk is how much must leave within the silence limit for an upload to count as moving.
	writeChunk = 16 << 10
	// sendBuffer keeps the system from swallowing megabytes at once, whose slow departure would look like silence.
	sendBuffer = 256 << 10
)

// wire is a connection whose deadline moves on with every bit of progress in either direction.
type wire struct {
	net.Conn
	mu      sync.Mutex
	silence time.Duration
	err     error
}

func newWire(conn net.Conn) *wire {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(sendBuffer) // Only a refinement.
	}
	return &wire{Conn: conn}
}

// watch sets how long the connection may stand still; 0 means for ever.
func (w *wire) watch(silence time.Duration) {
	w.mu.Lock()
	w.silence = silence
	w.mu.Unlock()
	w.note(nil)
}

// note records the first failure, or else moves the deadline on.
func (w *wire) note(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.err = err
	}
	if w.err != nil {
		return
	}
	var deadline time.Time
	if w.silence > 0 {
		deadline = time.Now().Add(w.silence)
	}
	_ = w.Conn.SetDeadline(deadline) // Fails only on a closed connection, which the next read reports.
}

func (w *wire) fault() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

func (w *wire) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	w.note(err)
	return n, err
}

func (w *wire) Write(p []byte) (int, error) {
	written := 0
	for written < len(p) {
		n, err := w.Conn.Write(p[written:min(len(p), written+writeChunk)])
		written += n
		w.note(err)
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w *wire) Close() error {
	w.note(net.ErrClosed)
	return w.Conn.Close()
}

func (*wire) SetDeadline(time.Time) error      { return nil }
func (*wire) SetReadDeadline(time.Time) error  { return nil }
func (*wire) SetWriteDeadline(time.Time) error { return nil }
