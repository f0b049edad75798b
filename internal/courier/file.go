package courier

import (
	"context"
	"errors"
	"fmt"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/store"
)

// Store puts the person's own steps in the LWE folder, and reports whether there were any. A server that refuses costs
// a notice, and nothing else.
func (c *Courier) Store(ctx context.Context, a account.Account) (stored bool, err error) {
	err = c.withMailbox(ctx, a, func(box mailbox.Mailbox) (err error) {
		stored, err = c.appendOwn(ctx, a, box)
		return c.settle(storing, a, err, "your other devices do not see your latest work")
	})
	return stored, err
}

// File moves LWE's notes and finished work out of the inbox, and is otherwise like [Courier.Store].
func (c *Courier) File(ctx context.Context, a account.Account) (moved bool, err error) {
	err = c.withMailbox(ctx, a, func(box mailbox.Mailbox) (err error) {
		moved, err = c.move(ctx, a, box)
		return c.settle(moving, a, err, "its finished mail stays in the inbox")
	})
	return moved, err
}

// settle turns a server's refusal of a chore into a notice, and passes on any other error.
func (c *Courier) settle(work chore, a account.Account, err error, consequence string) error {
	trouble := ""
	if refusal, ok := errors.AsType[*dial.Error](err); ok && refusal.Kind == dial.Protocol {
		trouble = fmt.Sprintf("LWE cannot put mail in the folder %s of %s, so %s: %v. It keeps trying.",
			mailbox.Folder, a.Address, consequence, err)
	} else if err != nil {
		return err
	}
	return c.home.Update(func(tx *home.Tx) error {
		work.report(tx, a.Address, trouble)
		return nil
	})
}

func (c *Courier) move(ctx context.Context, a account.Account, box mailbox.Mailbox) (bool, error) {
	places, err := home.Read(c.home, func(tx *home.Tx) ([]string, error) { return tx.ReadyToFile(a.Address), nil })
	if err != nil || len(places) == 0 {
		return false, err
	}
	if err := box.File(ctx, places); err != nil {
		return false, err
	}
	return true, c.home.UpdateUnflushed(func(tx *home.Tx) error {
		for _, place := range places {
			tx.RemoveUnfiled(a.Address, place)
		}
		return nil
	})
}

func (c *Courier) appendOwn(ctx context.Context, a account.Account, box mailbox.Mailbox) (appended bool, err error) {
	round := &exchange.Round{Senders: a.Addresses(), Filing: true}
	limit, err := home.Read(c.home, func(tx *home.Tx) (int64, error) { return packageLimit(tx, a, 0), nil })
	for err == nil {
		var letter *store.Letter
		if letter, err = exchange.Next(c.home, round, limit); letter == nil || err != nil {
			break
		}
		var raw []byte
		if raw, err = load(*letter); err != nil {
			break
		}
		if err = box.Append(ctx, raw); err != nil && !errors.Is(err, errors.ErrUnsupported) {
			break
		}
		appended = appended || err == nil
		err = c.home.UpdateUnflushed(func(tx *home.Tx) error {
			exchange.Sent(tx, *letter)
			return nil
		})
	}
	return appended, err
}
