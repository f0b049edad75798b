package mailbox

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/internal/dial"
)

// popSession is one POP3 connection (RFC 1939). go-pop3 has no STLS, no SASL and no deadlines.
type popSession struct {
	conn *dial.Conn
}

// popRefusal is a server's -ERR line.
type popRefusal string

func (r popRefusal) Error() string { return string(r) }

func popRefused(err error) bool {
	_, ok := errors.AsType[popRefusal](err)
	return ok
}

func openPOP(ctx context.Context, target dial.Target) (*popSession, error) {
	conn, err := dial.Open(ctx, target)
	if err != nil {
		return nil, err
	}
	s := &popSession{conn}
	var caps map[string][]string
	err = conn.Do(ctx, func() (err error) {
		caps, err = s.greet()
		return err
	})
	if err == nil {
		err = s.signIn(ctx, caps)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return s, nil
}

func (s *popSession) greet() (map[string][]string, error) {
	line, err := s.conn.ReadLine()
	switch {
	case err != nil:
		return nil, err
	case strings.HasPrefix(line, "-ERR"):
		return nil, s.conn.Busy(line)
	case !strings.HasPrefix(line, "+OK"):
		return nil, s.conn.Garbled(line)
	}
	caps, err := s.table("CAPA") // RFC 2449; an old server has none.
	if err != nil && !popRefused(err) {
		return nil, err
	}
	wasSecure, offers := s.conn.Secure(), popCapabilities(caps)
	_, offered := offers["STLS"]
	if err := s.conn.StartTLS(offered, func() error { return s.command("STLS") }); err != nil {
		return nil, err
	}
	if s.conn.Secure() == wasSecure {
		return offers, nil
	}
	caps, err = s.table("CAPA")
	return popCapabilities(caps), err
}

func popCapabilities(rows [][]string) map[string][]string {
	caps := map[string][]string{}
	for _, row := range rows {
		caps[strings.ToUpper(row[0])] = row[1:]
	}
	return caps
}

func (s *popSession) signIn(ctx context.Context, caps map[string][]string) error {
	login, err := s.conn.Login(ctx, caps["SASL"])
	if err != nil {
		return err
	}
	return s.conn.Do(ctx, func() (err error) {
		if login.SASL != nil {
			// A token does not fit on the command's line (RFC 5034, 4), and Microsoft takes none there.
			err = s.outcome(s.conn.Authenticate("AUTH", login.SASL, false, s.conn.ReadLine))
		} else if err = s.command("USER " + login.User); err == nil {
			err = s.command("PASS " + login.Secret)
		}
		if said, ok := errors.AsType[popRefusal](err); ok {
			return s.conn.Denied(string(said))
		}
		return err
	})
}

func (s *popSession) command(line string) error {
	if err := s.conn.WriteLine(line); err != nil {
		return err
	}
	return s.outcome(s.conn.ReadLine())
}

func (s *popSession) outcome(line string, err error) error {
	switch {
	case err != nil, strings.HasPrefix(line, "+OK"):
		return err
	case strings.HasPrefix(line, "-ERR"):
		return s.conn.Refused(popRefusal(line))
	}
	return errors.New(line)
}

// text runs a command that is answered with many lines, and keeps no more than limit bytes of them.
func (s *popSession) text(command string, limit int) ([]byte, error) {
	if err := s.command(command); err != nil {
		return nil, err
	}
	return readDotted(s.conn.Reader(), limit)
}

// table runs a command that is answered with rows of words.
func (s *popSession) table(command string) ([][]string, error) {
	text, err := s.text(command, maxMail)
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		if row := strings.Fields(line); len(row) > 0 {
			rows = append(rows, row)
		}
	}
	return rows, err
}

// readDotted reads up to the line with a single dot (RFC 1939, 3). Unlike net/textproto, it keeps line endings.
func readDotted(r *bufio.Reader, limit int) ([]byte, error) {
	var text []byte
	for lineStart := true; ; {
		line, err := r.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if lineStart {
			if string(line) == ".\r\n" || string(line) == ".\n" {
				return text, nil
			}
			line = bytes.TrimPrefix(line, []byte("."))
		}
		text = append(text, line[:min(len(line), limit-len(text))]...)
		lineStart = err == nil
	}
}

// popEntry is a mail in the listing of one session.
type popEntry struct {
	number int
	size   int64
}

// listing returns the places of all mails, oldest first, and their entries.
func (s *popSession) listing() ([]string, map[string]popEntry, error) {
	ids, err := s.table("UIDL")
	if err != nil {
		return nil, nil, err
	}
	lengths, err := s.table("LIST")
	if err != nil {
		return nil, nil, err
	}
	sizes := map[string]int64{}
	for _, row := range slices.DeleteFunc(lengths, func(row []string) bool { return len(row) < 2 }) {
		sizes[row[0]], _ = strconv.ParseInt(row[1], 10, 64) // A size is only a hint.
	}
	var places []string
	entries := map[string]popEntry{}
	for _, row := range ids {
		number, err := strconv.Atoi(row[0])
		if err != nil || len(row) < 2 {
			continue
		}
		place := popPrefix + strings.Join(row[1:], " ")
		if _, twice := entries[place]; !twice {
			places = append(places, place)
			entries[place] = popEntry{number, sizes[row[0]]}
		}
	}
	return places, entries, nil
}

// quit waits for the answer, since a server may keep the mailbox locked until then.
func (s *popSession) quit() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = s.conn.Do(ctx, func() error { return s.command("QUIT") })
	s.conn.Close()
}
