package mailbox

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/dial"
)

// Everything is a key of Marks. Given with any value, it makes Fetch read all mail again, however old. The last batch
// of that Fetch forgets it.
const Everything = "everything"

// timing is the clock and the intervals of a mailbox.
type timing struct {
	now func() time.Time
	// cycle is the longest that Wait blocks: an IDLE dies silently when the computer sleeps.
	cycle time.Duration
	// poll is the time between two looks where the server cannot tell us of new mail.
	poll time.Duration
}

// Dial connects to the account's IMAP or POP3 server and signs in. Trouble with the server is a *dial.Error.
// The Mailbox connects again by itself where it finds its connection gone.
func Dial(ctx context.Context, a account.Account, credential account.Credential) (Mailbox, error) {
	return Dialer{}.Dial(ctx, a, credential)
}

// Dialer sets how soon a connection that has died silently is given up. Its zero value is that of [Dial].
type Dialer struct {
	// Cycle is the longest that Wait blocks; 0 means five minutes.
	Cycle time.Duration
	// Silence is how long the server may leave a command without progress; 0 means a minute.
	Silence time.Duration
}

// Dial is [Dial] with the dialer's times.
func (d Dialer) Dial(ctx context.Context, a account.Account, credential account.Credential) (Mailbox, error) {
	t := timing{now: time.Now, cycle: cmp.Or(d.Cycle, 5*time.Minute), poll: time.Minute}
	if a.Receive.Loopback() {
		t.poll = time.Second
	}
	return open(ctx, dial.Target{Account: a, Server: a.Receive, Credential: credential, Silence: d.Silence}, t)
}

func open(ctx context.Context, target dial.Target, t timing) (Mailbox, error) {
	var m interface {
		Mailbox
		connect(context.Context) error
	}
	switch target.Server.Scheme {
	case "imap", "imaps":
		m = &imapBox{target: target, timing: t, stirred: make(chan struct{}, 1), own: map[place]bool{}}
	case "pop3", "pop3s":
		m = &popBox{target: target, timing: t}
	default:
		return nil, fmt.Errorf("mail cannot be read over %q; use imap, imaps, pop3 or pop3s", target.Server.Scheme)
	}
	if err := m.connect(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
