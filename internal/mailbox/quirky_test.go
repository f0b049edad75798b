package mailbox

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"regexp"
	"strings"
	"sync"
	"testing"

	"example.org/lwe/internal/localmail"
)

// quirky stands in front of the embedded IMAP server, and makes it behave like some server in the wild.
type quirky struct {
	server *localmail.Server

	mu       sync.Mutex
	commands []string
	calls    int
	// rewrites change the server's lines. intercept may answer a command itself, with TAG for its tag.
	rewrites  map[*regexp.Regexp]string
	intercept func(command string) string
	// budget is how many bytes the server gets to send on each connection, if not 0.
	budget int
}

// Answers of intercept with a meaning of their own.
const (
	pass   = ""
	hangUp = "hang up"
	silent = "say nothing"
)

const ann = "ann@example.org"

func quirkyServer(t *testing.T, options ...localmail.Option) (*quirky, *person) {
	t.Helper()
	q := &quirky{server: startLocal(t, append(options, localmail.NoSTARTTLS())...)}
	q.rewrites = map[*regexp.Regexp]string{}
	a := q.server.Account(ann)
	direct := a.Receive
	a.Receive.Port = listen(t, func(client net.Conn) {
		if server, err := net.Dial("tcp", direct.Addr()); err == nil {
			defer server.Close()
			go q.down(client, server)
			q.up(client, server)
		}
	})
	return q, newPerson(t, a, direct)
}

func listen(t *testing.T, serve func(net.Conn)) int {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func() {
				defer conn.Close()
				serve(conn)
			}()
		}
	}()
	return l.Addr().(*net.TCPAddr).Port
}

func (q *quirky) set(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
}

func (q *quirky) rewrite(pattern, with string) {
	q.set(func() { q.rewrites[regexp.MustCompile(pattern)] = with })
}

func (q *quirky) on(intercept func(command string) string) { q.set(func() { q.intercept = intercept }) }

// answer replies in the server's place to the commands that match.
func (q *quirky) answer(pattern, with string) {
	re := regexp.MustCompile(pattern)
	q.on(func(command string) string {
		if re.MatchString(command) {
			return with
		}
		return pass
	})
}

// heard returns the commands since it was last called.
func (q *quirky) heard() (commands string) {
	q.set(func() { commands, q.commands = strings.Join(q.commands, "\n"), nil })
	return commands
}

func (q *quirky) up(client, server net.Conn) {
	q.set(func() { q.calls++ })
	for in := bufio.NewReader(client); ; {
		line, err := in.ReadString('\n')
		if err != nil {
			return
		}
		tag, command, tagged := strings.Cut(strings.TrimSpace(line), " ")
		if !tagged {
			command = tag
		}
		reply := pass
		q.set(func() {
			if q.commands = append(q.commands, command); q.intercept != nil {
				reply = q.intercept(command)
			}
		})
		switch reply {
		case pass:
			fmt.Fprint(server, line)
		case hangUp:
			return
		case silent:
		default:
			fmt.Fprint(client, strings.ReplaceAll(reply, "TAG", tag)+"\r\n")
		}
	}
}

func (q *quirky) down(client, server net.Conn) {
	defer client.Close()
	for in, sent := bufio.NewReader(server), 0; ; {
		line, err := in.ReadString('\n')
		spent := false
		q.set(func() {
			for re, with := range q.rewrites {
				line = re.ReplaceAllString(line, with)
			}
			sent += len(line)
			spent = q.budget > 0 && sent > q.budget
		})
		if _, failed := io.WriteString(client, line); err != nil || failed != nil || spent {
			return
		}
	}
}
