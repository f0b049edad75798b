package mailbox

import (
	"bufio"
	"bytes"
	"net"
	"regexp"
	"strconv"
)

// sieve stands between an IMAP server and go-imap, which hangs up on anything that it cannot parse. It drops the lists
// of flags, where people's own keywords break the grammar, and escapes a bare & in a folder's name, so that one such
// folder does not close the whole mailbox to us. Literals pass untouched.
type sieve struct {
	net.Conn
	in   *bufio.Reader
	line []byte
	// literal counts the bytes to pass on after line.
	literal int64
}

const digit64 = `[A-Za-z0-9+,]`

var (
	flagList   = regexp.MustCompile(`^(?i)\* (FLAGS |OK \[PERMANENTFLAGS )`)
	namesBox   = regexp.MustCompile(`^(?i)\* (LIST|STATUS) `)
	literalEnd = regexp.MustCompile(`\{(\d+)\}\r?\n$`)
	// ampersand matches an escape of modified UTF-7 (RFC 3501, 5.1.3), or else the & alone.
	ampersand = regexp.MustCompile(`&((` + digit64 + `{8})*(` + digit64 + `{3}|` + digit64 + `{6})?-)?`)
)

func newSieve(conn net.Conn) *sieve { return &sieve{Conn: conn, in: bufio.NewReader(conn)} }

func (s *sieve) Read(p []byte) (int, error) {
	for len(s.line) == 0 {
		if s.literal > 0 {
			n, err := s.in.Read(p[:min(int64(len(p)), s.literal)])
			s.literal -= int64(n)
			return n, err
		}
		line, err := s.in.ReadBytes('\n')
		if err != nil {
			return 0, err
		}
		if size := literalEnd.FindSubmatch(line[max(0, len(line)-24):]); size != nil {
			s.literal, _ = strconv.ParseInt(string(size[1]), 10, 64) // go-imap refuses what is too long.
		}
		s.line = sift(line)
	}
	n := copy(p, s.line)
	s.line = s.line[n:]
	return n, nil
}

func sift(line []byte) []byte {
	switch {
	case flagList.Match(line):
		return nil
	case bytes.ContainsRune(line, '&') && namesBox.Match(line):
		return ampersand.ReplaceAllFunc(line, func(escape []byte) []byte {
			if len(escape) == 1 {
				return []byte("&-")
			}
			return escape
		})
	}
	return line
}
