package localmail

import (
	"crypto/tls"
	"maps"
	"net"
	"regexp"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
)

func (s *Server) serveIMAP() {
	caps := imap.CapSet{imap.CapIMAP4rev1: {}, imap.CapNamespace: {}, imap.CapUIDPlus: {}, imap.CapListExtended: {},
		imap.CapListStatus: {}, imap.CapSpecialUse: {}, imap.CapLiteralPlus: {}}
	if !s.options.noMove {
		caps[imap.CapMove] = struct{}{}
	}
	server := func(startTLS *tls.Config) *imapserver.Server {
		return imapserver.New(&imapserver.Options{Caps: caps, TLSConfig: startTLS, InsecureAuth: true, Logger: quiet(),
			NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
				return &imapSession{server: s}, nil, nil
			}})
	}
	var plain, secure net.Listener = s.doors["imap"], tls.NewListener(s.doors["imaps"], s.tls)
	startTLS := s.startTLS()
	if s.options.noIdle {
		plain, secure, startTLS = withoutIdle{plain}, withoutIdle{secure}, nil
	}
	s.serve(plain, server(startTLS))
	s.serve(secure, server(nil))
	s.serve(s.inside, server(nil))
}

// withoutIdle strikes IDLE from the capabilities on the wire, since imapserver always offers it.
type withoutIdle struct{ net.Listener }

func (l withoutIdle) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return idleless{conn}, nil
}

type idleless struct{ net.Conn }

var idleOffer = regexp.MustCompile(`^((?:\* |\S+ OK \[)CAPABILITY[^\r]*) IDLE\b`)

func (c idleless) Write(p []byte) (int, error) {
	if _, err := c.Conn.Write(idleOffer.ReplaceAll(p, []byte("$1"))); err != nil {
		return 0, err
	}
	return len(p), nil
}

type imapSession struct {
	*imapmemserver.UserSession
	server *Server
	person *person
}

func (s *imapSession) Login(name, password string) error {
	if password != Password || !strings.Contains(name, "@") {
		return imapserver.ErrAuthFailed
	}
	s.person = s.server.person(name)
	s.UserSession = imapmemserver.NewUserSession(s.person.user)
	return nil
}

func (s *imapSession) Select(name string, options *imap.SelectOptions) (*imap.SelectData, error) {
	s.person.mu.Lock()
	locked := s.person.locked[name]
	s.person.mu.Unlock()
	if locked {
		return nil, &imap.Error{
			Type: imap.StatusResponseTypeNo, Code: imap.ResponseCodeNoPerm, Text: "Permission denied",
		}
	}
	return s.UserSession.Select(name, options)
}

func (s *imapSession) Create(name string, options *imap.CreateOptions) error {
	return s.person.change(func() error { return s.UserSession.Create(name, options) },
		func(folders map[string]bool) { folders[strings.TrimRight(name, "/")] = false })
}

func (s *imapSession) Delete(name string) error {
	return s.person.change(func() error { return s.UserSession.Delete(name) },
		func(folders map[string]bool) { delete(folders, name) })
}

func (s *imapSession) Rename(name, newName string, options *imap.RenameOptions) error {
	return s.person.change(func() error { return s.UserSession.Rename(name, newName, options) },
		func(folders map[string]bool) {
			folders[strings.TrimRight(newName, "/")] = folders[name]
			delete(folders, name)
		})
}

func (s *imapSession) Subscribe(name string) error {
	return s.person.change(func() error { return s.UserSession.Subscribe(name) },
		func(folders map[string]bool) { folders[name] = true })
}

func (s *imapSession) Unsubscribe(name string) error {
	return s.person.change(func() error { return s.UserSession.Unsubscribe(name) },
		func(folders map[string]bool) { folders[name] = false })
}

func (s *imapSession) List(w *imapserver.ListWriter, ref string, patterns []string, options *imap.ListOptions) error {
	if len(patterns) == 0 {
		return s.UserSession.List(w, ref, patterns, options)
	}
	s.person.mu.Lock()
	subscribed := maps.Clone(s.person.subscribed)
	s.person.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(subscribed)) {
		use, special := specialUse[name]
		if options.SelectSubscribed && !subscribed[name] || options.SelectSpecialUse && !special ||
			!slices.ContainsFunc(patterns, func(p string) bool { return imapserver.MatchList(name, '/', ref, p) }) {
			continue
		}
		data := &imap.ListData{Mailbox: name, Delim: '/'}
		if special {
			data.Attrs = append(data.Attrs, use)
		}
		if subscribed[name] && (options.SelectSubscribed || options.ReturnSubscribed) {
			data.Attrs = append(data.Attrs, imap.MailboxAttrSubscribed)
		}
		if options.ReturnStatus != nil {
			data.Status, _ = s.Status(name, options.ReturnStatus) // A folder that has just gone has none.
		}
		if err := w.WriteList(data); err != nil {
			return err
		}
	}
	return nil
}

func (s *imapSession) Append(name string, r imap.LiteralReader, options *imap.AppendOptions) (*imap.AppendData, error) {
	s.person.mu.Lock()
	full := s.person.full
	s.person.mu.Unlock()
	if full {
		return nil, &imap.Error{
			Type: imap.StatusResponseTypeNo, Code: imap.ResponseCodeOverQuota, Text: "Quota exceeded",
		}
	}
	defer s.server.announce()
	return s.UserSession.Append(name, r, options)
}

func (s *imapSession) Copy(set imap.NumSet, to string) (*imap.CopyData, error) {
	defer s.server.announce()
	return s.UserSession.Copy(set, to)
}

// Move replaces imapmemserver's, which reports each removal twice and breaks the connection if no mail matches.
func (s *imapSession) Move(w *imapserver.MoveWriter, set imap.NumSet, to string) error {
	if s.server.options.noMove {
		return &imap.Error{Type: imap.StatusResponseTypeBad, Text: "Unknown command"}
	}
	s.person.mu.Lock()
	defer s.person.mu.Unlock()
	copied, err := s.Copy(set, to)
	if err != nil || len(copied.SourceUIDs) == 0 {
		return err
	}
	if err := s.Store(nil, copied.SourceUIDs, deleted(), nil); err != nil {
		return err
	}
	if err := s.Expunge(nil, &copied.SourceUIDs); err != nil {
		return err
	}
	return w.WriteCopyData(copied)
}

// Idle replaces imapmemserver's, which keeps quiet about a mail that came just before it.
func (s *imapSession) Idle(w *imapserver.UpdateWriter, stop <-chan struct{}) error {
	for {
		changed := s.server.nextChange()
		if err := s.Poll(w, true); err != nil {
			return err
		}
		select {
		case <-changed:
		case <-stop:
			return nil
		}
	}
}

func (s *imapSession) Poll(w *imapserver.UpdateWriter, allowExpunge bool) error {
	if s.UserSession == nil {
		return nil
	}
	return s.UserSession.Poll(w, allowExpunge)
}
