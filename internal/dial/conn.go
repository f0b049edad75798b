// Package dial holds what IMAP, POP3 and SMTP share: a connection that cannot hang, TLS, SASL, and errors that tell
// a person the cause and the remedy.
package dial

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"time"

	"example.org/lwe/internal/account"
)

const (
	connectTimeout = 10 * time.Second
	defaultSilence = time.Minute
	maxLine        = 64 << 10
)

// Target is one server of an account, and the means to sign in to it.
type Target struct {
	Account    account.Account
	Server     account.Server
	Credential account.Credential
	// Silence is how long the server may leave a command without progress; 0 means a minute.
	Silence time.Duration
}

// Conn is a connection to a mail server. Reads and writes belong inside Do, which alone sets deadlines: those that a
// protocol library sets are ignored, since they would cut off a slow transfer.
type Conn struct {
	net.Conn
	target  Target
	wire    *wire
	in      *bufio.Reader
	replay  []byte
	secure  bool
	secrets []string
}

// Open connects, with TLS if the scheme asks for it, and waits until the server's greeting is there to be read.
func Open(ctx context.Context, t Target) (*Conn, error) {
	t.Silence = cmp.Or(t.Silence, defaultSilence)
	raw, err := connect(ctx, t.Server)
	if ctx.Err() != nil && err != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, unreachable(t.Server, err)
	}
	c := &Conn{target: t, wire: newWire(raw)}
	c.use(c.wire)
	err = c.within(ctx, min(t.Silence, 2*connectTimeout), func() error { return c.awaitGreeting(ctx) })
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func connect(ctx context.Context, s account.Server) (net.Conn, error) {
	d := net.Dialer{Timeout: connectTimeout}
	return d.DialContext(ctx, "tcp", s.Addr())
}

func (c *Conn) use(conn net.Conn) {
	c.Conn, c.in = conn, bufio.NewReaderSize(conn, maxLine)
}

// Do runs one exchange with the server, and breaks it off when ctx ends or the server goes silent. An *Error from
// exchange is passed on. Any other error closes the connection, and comes back as ctx's error or an *Error.
func (c *Conn) Do(ctx context.Context, exchange func() error) error {
	return c.within(ctx, c.target.Silence, exchange)
}

// DoSlowly is Do for an answer that a server may think about for long, as when it scans a mail for viruses.
func (c *Conn) DoSlowly(ctx context.Context, exchange func() error) error {
	return c.within(ctx, 3*c.target.Silence, exchange)
}

func (c *Conn) within(ctx context.Context, silence time.Duration, exchange func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { c.Close() })
	c.wire.watch(silence)
	err := exchange()
	c.wire.watch(0)
	stop()
	if _, explained := errors.AsType[*Error](err); err == nil || explained {
		return err
	}
	fault := c.wire.fault()
	c.Close()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case fault != nil:
		return lost(c.target.Server, fault)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return lost(c.target.Server, err)
	}
	return c.Garbled(err.Error())
}

// Lost reports whether the connection has been closed, by either side.
func (c *Conn) Lost() bool { return c.wire.fault() != nil }

// Close drops the connection at once. It may be called from any goroutine, and more than once.
func (c *Conn) Close() error { return c.wire.Close() }

// Replay makes line the next thing to be read. The protocol libraries cannot use STARTTLS only where it is offered, so
// they get the connection afterwards, and expect to be greeted.
func (c *Conn) Replay(line string) { c.replay = []byte(line + "\r\n") }

func (c *Conn) Read(p []byte) (int, error) {
	if len(c.replay) == 0 {
		return c.in.Read(p)
	}
	n := copy(p, c.replay)
	c.replay = c.replay[n:]
	return n, nil
}

// Reader is the buffer that ReadLine reads from. StartTLS replaces it.
func (c *Conn) Reader() *bufio.Reader { return c.in }

// ReadLine reads one line of at most 64 KB, without its ending.
func (c *Conn) ReadLine() (string, error) {
	line, err := c.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		return "", errors.New("a line of more than 64 KB")
	}
	return strings.TrimRight(string(line), "\r\n"), err
}

// WriteLine sends one line.
func (c *Conn) WriteLine(line string) error {
	if strings.ContainsAny(line, "\r\n\x00") {
		return c.Fail(Protocol, "cannot be sent a command with a line break in it", "check the account's settings")
	}
	_, err := io.WriteString(c, line+"\r\n")
	return err
}
