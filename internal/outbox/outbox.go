// Package outbox submits mail over SMTP, no faster than the provider allows.
package outbox

import "context"

// Sender is one connection, for one goroutine at a time.
type Sender interface {
	// Send submits one mail. A *Refusal leaves the connection usable; after any other error it is only good for
	// closing, and the mail may or may not have been delivered.
	Send(ctx context.Context, from, to string, raw []byte) error
	// MaxSize is the largest mail that the server takes, in bytes, or 0 if it does not say.
	MaxSize() int64
	Close() error
}

// Verdict says what to do about a refused mail.
type Verdict int

// The verdicts.
const (
	// Later means that this mail may be tried again.
	Later Verdict = iota
	// Never means that this mail will not be taken, as when the address does not exist.
	Never
	// Quota means that the account has sent too much, and the whole queue must pause.
	Quota
	// TooLarge means that the mail must be cut smaller.
	TooLarge
)

// Refusal is the server's answer to a mail that it did not take.
type Refusal struct {
	Verdict Verdict
	// Said is the server's own line, such as "550 5.1.1 User unknown".
	Said string
	// Remedy tells the person what to do, in words.
	Remedy string
}

func (r *Refusal) Error() string { return "the mail server answered " + r.Said + "; " + r.Remedy }
