package practice

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/outbox"
)

// post carries the players' mail in memory. It opens no socket, so a mail to a real address goes nowhere either.
type post struct {
	mu sync.Mutex
	// unread holds what each address has yet to fetch, and packages says who has been sent one.
	unread   map[string][][]byte
	packages map[string]bool
	fetched  int
	// log holds the mail that a person would read, the oldest first.
	log []Mail
}

func newPost() *post { return &post{unread: map[string][][]byte{}, packages: map[string]bool{}} }

func (p *post) mailbox(_ context.Context, a account.Account, _ account.Credential) (mailbox.Mailbox, error) {
	return counter{p, a.Address}, nil
}

func (p *post) sender(_ context.Context, a account.Account, _ account.Credential) (outbox.Sender, error) {
	return counter{p, a.Address}, nil
}

func (p *post) deliver(from, to string, raw []byte) error {
	mail, err := readMail(raw)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unread[to], p.packages[to] = append(p.unread[to], slices.Clone(raw)), p.packages[to] || mail.Package
	if !mail.housekeeping {
		mail.Number, mail.From, mail.To = len(p.log)+1, from, to
		p.log = append(p.log, mail)
	}
	return nil
}

func (p *post) holdsFor(address string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.unread[address]) > 0
}

// caller is someone for whom mail waits.
type caller struct {
	address  string
	needsLWE bool
}

func (p *post) callers() (all []caller) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, address := range slices.Sorted(maps.Keys(p.unread)) {
		all = append(all, caller{address, p.packages[address]})
	}
	return all
}

func (p *post) mails() []Mail {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.log)
}

// forget empties the log.
func (p *post) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log = nil
}

// counter is one address's connection, for both ways. It hands each mail over once, and has no folders.
type counter struct {
	*post
	address string
}

func (c counter) Fetch(_ context.Context, _ mailbox.Marks, filter mailbox.Filter, take func(mailbox.Batch) error) error {
	batch := mailbox.Batch{Marks: mailbox.Marks{mailbox.Everything: ""}}
	c.mu.Lock()
	unread, before := c.unread[c.address], c.fetched
	c.fetched += len(unread)
	delete(c.unread, c.address)
	c.mu.Unlock()
	if len(unread) == 0 {
		return nil
	}
	for i, raw := range unread {
		if filter(raw, true) == mailbox.Take {
			batch.Mails = append(batch.Mails, mailbox.Mail{Place: strconv.Itoa(before + i), Raw: raw})
		}
	}
	return take(batch)
}

func (c counter) Send(_ context.Context, from, to string, raw []byte) error {
	return c.deliver(from, to, raw)
}

func (counter) Refetch(context.Context, []string) ([]mailbox.Mail, error) { return nil, nil }
func (counter) File(context.Context, []string) error                      { return nil }
func (counter) Append(context.Context, []byte) error                      { return errors.ErrUnsupported }
func (counter) MaxSize() int64                                            { return 0 }
func (counter) Close() error                                              { return nil }

func (counter) Wait(ctx context.Context) error {
	<-ctx.Done()
	return ctx.Err()
}
