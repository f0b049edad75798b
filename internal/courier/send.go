package courier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/outbox"
	"example.org/lwe/internal/store"
)

const (
	quotaPause = time.Hour
	// maxSleep is the longest that a single sync waits for the provider's next slot.
	maxSleep = 65 * time.Second
	// staleAfter is the age at which a letter gets a new Date, since some servers refuse an old one.
	staleAfter = 10 * time.Minute
)

// pausedUntil names the setting that holds the end of an account's pause for a quota.
func pausedUntil(a account.Account) string { return "paused " + a.Address }

// packageLimit returns how large a package may be, given the largest mail that the server says it takes.
func packageLimit(tx *home.Tx, a account.Account, maxMail int64) int64 {
	if limit := exchange.Limit(tx, a.Address); maxMail <= 0 || limit < exchange.Room(maxMail) {
		return limit
	}
	return exchange.Room(maxMail)
}

// sending is one run through one account's queue.
type sending struct {
	*Courier
	account account.Account
	round   *exchange.Round
	sender  outbox.Sender
	sent    int
	// broke is why a connection last broke within a letter.
	broke error
}

func (c *Courier) newSending(a account.Account) *sending {
	round := &exchange.Round{Senders: a.Addresses(), Patient: c.Patient, Tried: map[store.Pair]bool{}}
	return &sending{Courier: c, account: a, round: round}
}

// look reports whether there is a letter and when it may go, or else when mail that is held will make one.
func (s *sending) look(tx *home.Tx) (pending bool, at time.Time) {
	s.round.Holding = Holding(tx, s.account)
	if pending, at = exchange.Pending(tx, s.round); pending {
		at = s.nextSlot(tx)
	}
	return pending, at
}

// Send submits an account's letters, as fast as its provider allows. It returns how many went, and when those that
// have to wait may go.
func (c *Courier) Send(ctx context.Context, a account.Account) (sent int, later time.Time, err error) {
	s := c.newSending(a)
	if s.sender, err = c.takeEarly(a); err != nil {
		return 0, time.Time{}, err
	}
	defer func() {
		if s.sender != nil {
			_ = s.sender.Close() // what the server has taken stays taken, even if QUIT fails
		}
	}()
	for {
		pending := false
		var wait time.Duration
		if err := c.home.View(func(tx *home.Tx) error {
			if pending, later = s.look(tx); pending {
				wait = later.Sub(tx.Now)
			}
			return nil
		}); err != nil || !pending || wait > 0 && (c.Patient || wait > maxSleep) {
			return s.sent, later, cmp.Or(err, s.broke)
		}
		if wait > 0 {
			err = c.network.Sleep(ctx, wait)
		} else {
			err = s.sendOne(ctx)
		}
		if err != nil {
			return s.sent, time.Time{}, err
		}
	}
}

// Holding says how long the app and the agent hold the account's mail for which nobody waits.
func Holding(tx *home.Tx, a account.Account) exchange.Holding {
	if perMinute, _ := a.Limits(); perMinute == 0 {
		return exchange.Holding{}
	}
	return exchange.Rationed(len(sentInADay(tx, a)))
}

func sentInADay(tx *home.Tx, a account.Account) (sent []time.Time) {
	for _, address := range a.Addresses() {
		sent = append(sent, tx.SentSince(address, tx.Now.Add(-24*time.Hour))...)
	}
	// A clock that was set back must not hold the queue for longer than a limit does.
	return slices.DeleteFunc(sent, func(t time.Time) bool { return t.After(tx.Now.Add(time.Minute)) })
}

// nextSlot returns when the account may next send.
func (s *sending) nextSlot(tx *home.Tx) time.Time {
	slot := tx.Now
	if perMinute, perDay := s.account.Limits(); perMinute+perDay > 0 {
		slot = outbox.NextSlot(sentInADay(tx, s.account), perMinute, perDay, tx.Now)
	}
	if paused := tx.Time(pausedUntil(s.account)); paused.After(slot) && paused.Sub(tx.Now) <= quotaPause {
		return paused
	}
	return slot
}

// Hold says why an account's mail has to wait, or returns "".
func Hold(tx *home.Tx, a account.Account) string {
	s := &sending{account: a}
	if slot := s.nextSlot(tx); slot.Sub(tx.Now) > maxSleep {
		return "your provider allows no more mail for now; LWE sends it after " +
			slot.In(tx.Now.Location()).Format("2 Jan 15:04")
	}
	return ""
}

// Unpause lets an account send again before its pause for a quota has run out.
func Unpause(tx *home.Tx, a account.Account) { tx.SetLocal(pausedUntil(a), "") }

func (s *sending) sendOne(ctx context.Context) (err error) {
	if s.sender == nil {
		if s.sender, err = s.dialSender(ctx, s.account); err != nil {
			return err
		}
	}
	limit, err := home.Read(s.home, func(tx *home.Tx) (int64, error) {
		return packageLimit(tx, s.account, s.sender.MaxSize()), nil
	})
	if err != nil {
		return err
	}
	began := s.home.Now().Truncate(time.Microsecond)
	letter, err := exchange.Next(s.home, s.round, limit)
	if unpackable, ok := errors.AsType[*exchange.PackError](err); ok {
		s.round.Tried[unpackable.Pair] = true
		return nil
	}
	if letter == nil || err != nil {
		return err
	}
	if letter.Made.Before(began) {
		// A home that cannot record that a letter went, as on a full disk, would send it again at every round.
		if err := s.home.Update(func(tx *home.Tx) error { tx.SetTime("tried again", tx.Now); return nil }); err != nil {
			return err
		}
	}
	return s.submit(ctx, *letter)
}

func (s *sending) submit(ctx context.Context, letter store.Letter) error {
	raw, err := load(letter)
	if err != nil {
		return err
	}
	if now := s.home.Now(); now.Sub(letter.Made).Abs() > staleAfter {
		raw = docpkg.Redate(raw, now)
	}
	err = s.sender.Send(ctx, letter.Sender, letter.Peer, raw)
	refusal, refused := errors.AsType[*outbox.Refusal](err)
	if err != nil && !refused {
		return s.interrupted(letter, err)
	}
	// A package that goes again after a power cut has no second effect, but a person would read a letter twice.
	update := s.home.UpdateUnflushed
	if refused || letter.Plain {
		update = s.home.Update
	}
	return update(func(tx *home.Tx) error {
		if refused {
			s.refused(tx, letter, refusal)
			return nil
		}
		s.sent++
		exchange.Sent(tx, letter)
		return nil
	})
}

// interrupted deals with a letter that may or may not have gone. Since the letter itself may be what makes the server
// hang up, mail to other people gets a new connection.
func (s *sending) interrupted(letter store.Letter, err error) error {
	trouble, ok := errors.AsType[*dial.Error](err)
	if !ok || trouble.Kind != dial.Offline && trouble.Kind != dial.Protocol {
		return err
	}
	_ = s.sender.Close() // it is broken already
	s.sender, s.broke = nil, err
	s.round.Tried[store.Pair{Sender: letter.Sender, Peer: letter.Peer}] = true
	return s.home.Update(func(tx *home.Tx) error {
		exchange.Interrupted(tx, letter, err.Error())
		return nil
	})
}

func (s *sending) refused(tx *home.Tx, letter store.Letter, refusal *outbox.Refusal) {
	switch {
	case refusal.Verdict == outbox.Quota:
		tx.SetTime(pausedUntil(s.account), tx.Now.Add(quotaPause))
		tx.Notify(store.Notice{
			Once: "quota " + s.account.Address + tx.Now.Format(time.DateOnly), Problem: true,
			Text: fmt.Sprintf("LWE has paused the mail of %s for an hour, and nothing is lost: %v", s.account.Address,
				refusal),
		})
		return
	case refusal.Verdict == outbox.TooLarge && exchange.Shrink(tx, letter):
		return
	case refusal.Verdict == outbox.TooLarge:
		exchange.Refused(tx, letter, "the mail server answered "+refusal.Said+
			"; LWE cannot cut this mail any smaller, so ask your IT department to raise the limit on size")
	case refusal.Verdict == outbox.Later:
		exchange.Deferred(tx, letter, refusal.Error())
	default:
		exchange.Refused(tx, letter, refusal.Error())
	}
	s.round.Tried[store.Pair{Sender: letter.Sender, Peer: letter.Peer}] = true
}
