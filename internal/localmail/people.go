package localmail

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
)

const inbox = "INBOX"

// specialUse gives the folders that everybody starts with, besides the inbox.
var specialUse = map[string]imap.MailboxAttr{
	"Archive": imap.MailboxAttrArchive, "Drafts": imap.MailboxAttrDrafts, "Junk": imap.MailboxAttrJunk,
	"Sent": imap.MailboxAttrSent, "Trash": imap.MailboxAttrTrash,
}

// person is one mailbox. imapmemserver cannot list special uses, so the folders are kept here too.
type person struct {
	user *imapmemserver.User
	mu   sync.Mutex
	// subscribed has a key for each folder.
	subscribed map[string]bool
	// locked holds the folders that cannot be opened, and full says that nothing more can be appended.
	locked map[string]bool
	full   bool
}

func (s *Server) person(address string) *person {
	address = strings.ToLower(address)
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.people[address]
	if p == nil {
		p = &person{user: imapmemserver.NewUser(address, Password), subscribed: map[string]bool{},
			locked: map[string]bool{}}
		p.ensure(inbox)
		for name := range specialUse {
			p.ensure(name)
		}
		s.people[address] = p
	}
	return p
}

// Alias makes name another way to reach an address's mailbox, both for mail and for signing in.
func (s *Server) Alias(name, address string) {
	p := s.person(address)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.people[strings.ToLower(name)] = p
}

// ensure creates a folder unless it exists.
func (p *person) ensure(name string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.user.Create(name, nil) == nil {
		p.subscribed[name] = true
	}
}

// change edits the list of folders if the command that it stands for succeeds.
func (p *person) change(command func() error, edit func(subscribed map[string]bool)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	err := command()
	if err == nil {
		edit(p.subscribed)
	}
	return err
}

// nextChange returns a channel that is closed when a mail next arrives in any folder.
func (s *Server) nextChange() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.changed
}

func (s *Server) announce() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.changed)
	s.changed = make(chan struct{})
}

// Deliver puts a mail, as it is, into a folder, which it creates if need be. An empty folder means the inbox.
func (s *Server) Deliver(to, folder string, raw []byte) { s.deliverAt(to, folder, raw, time.Now()) }

func (s *Server) deliverAt(to, folder string, raw []byte, at time.Time) {
	p, folder := s.person(to), cmp.Or(folder, inbox)
	p.ensure(folder)
	// Append fails only for want of the folder.
	_, _ = p.user.Append(folder, bytes.NewReader(raw), &imap.AppendOptions{Time: at})
	s.announce()
}

// Mails returns the mails in a folder, oldest first, or nil if there is no such folder.
// An empty folder means the inbox.
func (s *Server) Mails(address, folder string) [][]byte { return s.read(address, folder, false) }

// Count returns how many mails the inbox has ever been given.
func (s *Server) Count(address string) int {
	status, err := s.person(address).user.Status(inbox, &imap.StatusOptions{UIDNext: true})
	if err != nil {
		return 0 // there is no inbox while it is being renumbered
	}
	return int(status.UIDNext) - 1
}

// Take returns the mails in the inbox, and removes them.
func (s *Server) Take(address string) [][]byte { return s.read(address, inbox, true) }

// Renumber gives a folder a new UIDVALIDITY, as a server does after a repair. Its mails lose their flags and dates.
func (s *Server) Renumber(address, folder string) { s.Backdate(address, folder, 0) }

// Backdate is Renumber for mails that are to have arrived so long ago.
func (s *Server) Backdate(address, folder string, age time.Duration) {
	p, folder := s.person(address), cmp.Or(folder, inbox)
	mails := s.Mails(address, folder)
	_ = p.user.Delete(folder) // Fails only for want of the folder.
	p.ensure(folder)
	for _, raw := range mails {
		s.deliverAt(address, folder, raw, time.Now().Add(-age))
	}
}

// Flags returns the flags of each mail in a folder, joined by spaces.
func (s *Server) Flags(address, folder string) []string {
	c := s.enter(address, folder)
	if c == nil {
		return nil
	}
	defer c.Close()
	// Nothing is found on failure.
	found, _ := c.Fetch(imap.UIDSet{{Start: 1}}, &imap.FetchOptions{Flags: true}).Collect()
	var flags []string
	for _, mail := range found {
		flags = append(flags, strings.Trim(fmt.Sprint(mail.Flags), "[]"))
	}
	return flags
}

// enter opens a folder through IMAP, which is the only way into imapmemserver. It returns nil if there is none.
func (s *Server) enter(address, folder string) *imapclient.Client {
	near, far := net.Pipe()
	s.inside.admit(far, nil)
	c := imapclient.New(near, nil)
	if c.WaitGreeting() == nil && c.Login(address, Password).Wait() == nil {
		if _, err := c.Select(cmp.Or(folder, inbox), nil).Wait(); err == nil {
			return c
		}
	}
	c.Close()
	return nil
}

func (s *Server) read(address, folder string, remove bool) [][]byte {
	c := s.enter(address, folder)
	if c == nil {
		return nil
	}
	defer c.Close()
	body := &imap.FetchItemBodySection{Peek: true}
	found, err := c.Fetch(imap.UIDSet{{Start: 1}}, &imap.FetchOptions{BodySection: []*imap.FetchItemBodySection{body}}).
		Collect()
	if err != nil {
		return nil
	}
	var mails [][]byte
	var uids imap.UIDSet
	for _, mail := range found {
		mails = append(mails, mail.FindBodySection(body))
		uids.AddNum(mail.UID)
	}
	if remove && len(mails) > 0 && (c.Store(uids, deleted(), nil).Close() != nil || c.UIDExpunge(uids).Close() != nil) {
		return nil
	}
	return mails
}

func deleted() *imap.StoreFlags {
	return &imap.StoreFlags{Op: imap.StoreFlagsAdd, Silent: true, Flags: []imap.Flag{imap.FlagDeleted}}
}
