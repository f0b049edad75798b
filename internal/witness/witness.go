// Package witness is the owner's client acting for guests: it writes their letters, reads their replies, records the
// clear ones as steps and hands the others to its person. It also starts threads from ordinary mail.
package witness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// maxErrands bounds what is done for one thread in one go, should its automatic tasks form a loop.
const maxErrands = 2000

// Witness acts for the guests of one home.
type Witness struct {
	Home    *home.Home
	Desk    *desk.Desk
	Resolve guest.Resolver
}

// errand is one slow piece of work, which is done outside any transaction.
type errand func(context.Context) error

// Tend does what is due, and returns how much that was. The caller must hold the home's mail lock.
func (w Witness) Tend(ctx context.Context) (done int, err error) {
	threads, err := home.Read(w.Home, func(tx *home.Tx) ([]string, error) { return tx.Alarmed(store.ForGuests, tx.Now), nil })
	for _, thread := range threads {
		for range maxErrands {
			next, err := home.Change(w.Home, func(tx *home.Tx) (errand, error) { return w.next(tx, thread), nil })
			if next == nil || err != nil {
				if err != nil {
					return done, err
				}
				break
			}
			if err := errors.Join(next(ctx), ctx.Err()); err != nil {
				return done, err
			}
			done++
		}
	}
	return done, err
}

// next returns the thread's next errand, or else sets its alarm for when there will be one.
func (w Witness) next(tx *home.Tx, thread string) errand {
	if thread == "" {
		return w.nextApplication(tx)
	}
	t := tx.Thread(thread)
	if tx.AutomaticHere() {
		guest.EnsureSecret(tx)
	}
	guest.Schedule(tx, t)
	var wake time.Time
	workable := func(task patterns.Task) bool {
		from := t.NotBefore(task, tx.Values(thread))
		if from.After(tx.Now) && (wake.IsZero() || from.Before(wake)) {
			wake = from
		}
		sheet, err := t.Sheet(task.ID, nil, tx.Values(thread))
		return err == nil && task.Blocked == "" && (task.Ready || task.Short) && !from.After(tx.Now) &&
			len(index.Lacking(tx, t, task, sheet)) == 0
	}
	for _, reply := range tx.Replies(thread) {
		ticket, _ := tx.Ticket(reply.Token)
		reply.Content = tx.Load(reply.Content)
		switch task, open := guest.TaskOf(tx, ticket); {
		case !open:
			return func(context.Context) error { return w.turnDown(ticket, reply) }
		case reply.Doubt == "" && workable(task) || reply.Doubt == elsewhere && tx.AutomaticHere() && workable(task):
			automatic := tx.AutomaticHere()
			return func(ctx context.Context) error { return w.judge(ctx, ticket, reply, automatic) }
		}
	}
	tasks := guest.Tasks(tx, t)
	for _, ticket := range tx.Tickets(thread) {
		if ticket.Closed || ticket.Trouble != "" || !tx.AutomaticHere() ||
			ticket.Again == "" && (ticket.Letters > 0 || !guest.WithoutLWE(tx, ticket.Guest)) {
			continue
		}
		task := tasks[slices.IndexFunc(tasks, func(task patterns.Task) bool { return task.ID == ticket.Task })]
		switch {
		case !tx.Engaged(t):
			tx.Notify(store.Notice{Once: "witness " + thread, Thread: thread, Problem: true, Text: fmt.Sprintf(
				"%s has made you the owner of a thread with a guest, %s, who gets a letter in your name once you trust those "+
					"who sent it: lwe trust %[1]s", strangerIn(tx, t), ticket.Guest)})
		case !workable(task):
		case task.Short || task.Auto:
			return func(context.Context) error { return w.passOn(ticket) }
		default:
			return func(context.Context) error { return w.write(ticket) }
		}
	}
	tx.SetAlarm(thread, store.ForGuests, wake)
	return nil
}

func strangerIn(tx *home.Tx, t *patterns.Thread) string {
	if row, _ := tx.ThreadRow(t.ID()); tx.Trusts(t.Starter()) {
		return row.Sender
	}
	return t.Starter()
}

// passOn completes a task that the guest's own LWE would complete without them.
func (w Witness) passOn(ticket store.Ticket) error {
	job, err := w.Desk.ForGuest(ticket)
	if err == nil {
		err = w.Desk.CompleteFor(job, desk.Answer{}, func(*home.Tx) error { return nil })
	}
	if errors.As(err, new(desk.UnfitError)) && !job.Task.Short {
		return w.write(ticket) // it needs a person after all, as when branches clash
	}
	return w.report(ticket, err)
}

// report turns a failure into a notice, so that one ticket holds up no other.
func (w Witness) report(ticket store.Ticket, failure error) error {
	if failure == nil {
		return nil
	}
	return w.Home.Update(func(tx *home.Tx) error {
		if ticket, _ = tx.Ticket(ticket.Token); !ticket.Closed {
			guest.Trouble(tx, ticket, failure.Error())
		}
		return nil
	})
}
