// Package office puts people with real engines on one mail server, under a clock that can be turned back.
package office

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/lwe"
)

const (
	domain = "@example.org"
	// maxRounds is far more than receipts and challenges need to die down.
	maxRounds = 20
)

// Office is a mail server and the homes of the people on it.
type Office struct {
	post   Post
	folder string
	sent   atomic.Int64
	behind atomic.Int64

	mu     sync.Mutex
	people []*Person
}

// Post is a mail server on which every address exists, with the password of the embedded one.
type Post struct {
	Account func(address string) account.Account
	// Drain waits until what has been sent is delivered.
	Drain func() error
	Close func()
}

// Open starts an office with nobody in it, on the embedded server. The caller must close it.
func Open() (*Office, error) {
	server, err := localmail.Start()
	if err != nil {
		return nil, err
	}
	return OpenOn(Post{Account: server.Account, Drain: func() error { return nil }, Close: server.Close})
}

// OpenOn is [Open] on another server.
func OpenOn(post Post) (*Office, error) {
	folder, err := os.MkdirTemp("", "lwe-demo-")
	if err != nil {
		post.Close()
		return nil, err
	}
	return &Office{post: post, folder: folder}, nil
}

// Close stops the engines and the server, and removes the homes.
func (o *Office) Close() error {
	var errs []error
	for _, person := range o.people {
		errs = append(errs, person.Engine.Close())
	}
	o.post.Close()
	return errors.Join(append(errs, os.RemoveAll(o.folder))...)
}

// Ago sets everybody's clock so far behind the real one.
func (o *Office) Ago(behind time.Duration) { o.behind.Store(int64(behind)) }

// Now returns the time on everybody's clock.
func (o *Office) Now() time.Time { return time.Now().Add(-time.Duration(o.behind.Load())) }

// Mails counts the mails that Settle has sent.
func (o *Office) Mails() int { return int(o.sent.Load()) }

// Hire gives each person a home and an account, under their first name. Everybody trusts everybody.
func (o *Office) Hire(ctx context.Context, names ...string) ([]*Person, error) {
	people := make([]*Person, len(names))
	for i, name := range names {
		first, _, _ := strings.Cut(strings.ToLower(name), " ")
		people[i] = &Person{Name: name, Address: first + domain}
	}
	return people, together(people, func(p *Person) error { return o.moveIn(ctx, p) })
}

func (o *Office) moveIn(ctx context.Context, p *Person) (err error) {
	p.Engine, err = lwe.Open(filepath.Join(o.folder, p.Address), lwe.WithoutKeyring(), lwe.WithClock(o.Now))
	if err != nil {
		return err
	}
	o.mu.Lock()
	o.people = append(o.people, p)
	o.mu.Unlock()

	servers := o.post.Account(p.Address)
	given := lwe.Account{
		Address: p.Address, Receive: servers.Receive.String(), Send: servers.Send.String(), CA: servers.CA,
	}
	if _, err := p.Engine.Login(ctx, lwe.Login{Account: given, Secret: localmail.Password}); err != nil {
		return err
	}
	return p.Engine.Trust(domain)
}

// Settle syncs everybody until no more mail moves. Any trouble that an engine reports is an error.
func (o *Office) Settle(ctx context.Context) error {
	for range maxRounds {
		before := o.Mails()
		if err := together(o.people, func(p *Person) error { return p.sync(ctx, &o.sent) }); err != nil {
			return err
		}
		if err := o.post.Drain(); err != nil {
			return err
		}
		if o.Mails() == before {
			return nil
		}
	}
	return fmt.Errorf("mail was still moving after %d rounds", maxRounds)
}

// Publish has one person publish the paths, and everybody else accept them into their library.
func (o *Office) Publish(ctx context.Context, publisher *Person, paths ...*lwe.Path) error {
	var others []*Person
	var addresses, ids []string
	for _, person := range o.people {
		if person != publisher {
			others, addresses = append(others, person), append(addresses, person.Address)
		}
	}
	for _, path := range paths {
		published, err := publisher.Engine.Publish(path)
		if err != nil {
			return err
		}
		if err := publisher.Engine.Share(published.ID, addresses...); err != nil {
			return err
		}
		ids = append(ids, published.ID)
	}
	if err := o.Settle(ctx); err != nil {
		return err
	}
	return together(others, func(p *Person) error { return p.accept(ids) })
}

func together(people []*Person, do func(*Person) error) error {
	errs := make([]error, len(people))
	var group sync.WaitGroup
	for i, person := range people {
		group.Go(func() {
			if err := do(person); err != nil {
				errs[i] = fmt.Errorf("%s: %w", person.Address, err)
			}
		})
	}
	group.Wait()
	return errors.Join(errs...)
}

// Mailbox returns the text of all the mail that a person has.
func (o *Office) Mailbox(ctx context.Context, p *Person) (string, error) {
	box, err := mailbox.Dial(ctx, o.post.Account(p.Address), func(context.Context) (string, error) { return localmail.Password, nil })
	if err != nil {
		return "", err
	}
	defer box.Close()
	var text strings.Builder
	err = box.Fetch(ctx, nil, func([]byte, bool) mailbox.Interest { return mailbox.Take }, func(batch mailbox.Batch) error {
		for _, mail := range batch.Mails {
			text.Write(mail.Raw)
		}
		return nil
	})
	return text.String(), err
}
