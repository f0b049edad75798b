package guest

import (
	"cmp"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// secret names the shared setting from which tokens are made, so that each of the person's devices knows them all.
const secret = "guest secret"

// atOnce is an alarm that has gone off, even if the clock is then set back.
var atOnce = time.Unix(1, 0)

// EnsureSecret makes what tokens need. The mailbox must have been read, or it would displace another device's.
func EnsureSecret(tx *home.Tx) {
	if tx.Setting(secret) == "" {
		tx.Share(secret, rand.Text())
	}
}

func tokenFor(tx *home.Tx, ticket store.Ticket) string {
	mac := hmac.New(sha256.New, []byte(tx.Setting(secret)))
	fmt.Fprint(mac, ticket.Thread, " ", ticket.Task, " ", ticket.Guest, " ", ticket.Edition)
	return hex.EncodeToString(mac.Sum(nil))[:docpkg.TokenLength]
}

// Tasks returns the open tasks for which the person is the witness.
func Tasks(tx *home.Tx, t *patterns.Thread) []patterns.Task {
	if t.Path() == nil || !tx.Mine(t.Owner()) || t.Path().GuestRoles() == nil {
		return nil
	}
	return slices.DeleteFunc(t.Tasks(), func(task patterns.Task) bool { return task.Choice || !Witnessed(tx, task) })
}

// TaskOf returns a ticket's task, if that is still open, the guest's, and as their letter showed it.
func TaskOf(tx *home.Tx, ticket store.Ticket) (patterns.Task, bool) {
	t := tx.Thread(ticket.Thread)
	for _, task := range Tasks(tx, t) {
		if isFor(ticket, task) && ticket.Edition == editionOf(tx, t, task) {
			return task, true
		}
	}
	return patterns.Task{}, false
}

func isFor(ticket store.Ticket, task patterns.Task) bool {
	return ticket.Task == task.ID && ticket.Guest == task.Holder
}

// Schedule keeps a thread's tickets in step with its tasks, and has the witness's client look at it.
func Schedule(tx *home.Tx, t *patterns.Thread) {
	if t.Path() == nil {
		return
	}
	tasks, tickets := Tasks(tx, t), tx.Tickets(t.ID())
	if len(tasks)+len(tickets) == 0 {
		return
	}
	for _, ticket := range tickets {
		if !ticket.Closed && !slices.ContainsFunc(tasks, func(task patterns.Task) bool { return isFor(ticket, task) }) {
			closeTicket(tx, t, ticket)
		}
	}
	for _, task := range tasks {
		issue(tx, t, task, tickets)
	}
	if len(tasks)+len(tx.Replies(t.ID())) > 0 {
		tx.SetAlarm(t.ID(), store.ForGuests, atOnce)
	}
}

// issue sees to it that a task has one open ticket, which is of its present edition.
func issue(tx *home.Tx, t *patterns.Thread, task patterns.Task, tickets []store.Ticket) {
	ticket := store.Ticket{
		Thread: t.ID(), Guest: task.Holder, Task: task.ID, Title: task.Title, Witness: task.Witness, Edition: editionOf(tx, t, task),
	}
	for _, other := range tickets {
		switch {
		case !isFor(other, task):
		case other.Edition == ticket.Edition && !other.Closed:
			return
		case other.Edition == ticket.Edition: // the task has come back to them
			ticket.Token = other.Token
		case !other.Closed:
			ticket.Said = other.Said
			if written := retire(tx, t, other); (written || other.Note == supersedes) && WithoutLWE(tx, other.Guest) {
				ticket.Note = supersedes
			}
		}
	}
	if ticket.Token == "" && tx.Setting(secret) != "" {
		ticket.Token = tokenFor(tx, ticket)
	}
	if ticket.Token != "" {
		tx.SaveTicket(ticket)
	}
}

// closeTicket ends a guest's part in a task, and tells them if that was not their own doing.
func closeTicket(tx *home.Tx, t *patterns.Thread, ticket store.Ticket) {
	if retire(tx, t, ticket) && WithoutLWE(tx, ticket.Guest) && !answered(tx, t, ticket) {
		Post(tx, ticket, withdrawal(t, ticket))
	}
}

// retire makes a token worthless, and reports whether the guest has had a letter with it.
func retire(tx *home.Tx, t *patterns.Thread, ticket store.Ticket) bool {
	ticket.Closed, ticket.Ended, ticket.Again, ticket.Note, ticket.Said = true, t.Newest(), "", "", ""
	tx.SaveTicket(ticket)
	tx.DismissOccasion(troubleOccasion(ticket))
	for _, reply := range tx.Replies(t.ID()) {
		if reply.Token == ticket.Token && reply.Doubt != "" {
			Drop(tx, reply)
		}
	}
	if letter, queued := tx.Letter(ticket.Letter); queued && letter.Sent.IsZero() && letter.Tries == 0 && ticket.Letters == 1 {
		tx.RemoveLetter(letter)
		return false
	}
	return ticket.Letters > 0 && ticket.Trouble == ""
}

// answered reports whether the guest has completed the ticket's task, by a reply or with LWE.
func answered(tx *home.Tx, t *patterns.Thread, ticket store.Ticket) bool {
	return slices.ContainsFunc(t.History(), func(event patterns.Event) bool {
		if event.Kind != patterns.KindComplete || cmp.Or(event.For, event.By) != ticket.Guest {
			return false
		}
		stored, _ := tx.Step(t.ID(), event.ID)
		step, _ := patterns.ParseStep(stored.Body) // it is valid
		return step.Task == ticket.Task
	})
}

// Drop forgets a reply that needs nobody any more.
func Drop(tx *home.Tx, reply store.Reply) {
	tx.RemoveReply(reply)
	tx.DismissOccasion(DoubtOccasion(reply))
}

// DoubtOccasion names the notice that asks the witness to settle a reply.
func DoubtOccasion(reply store.Reply) string { return "doubt " + reply.Content.Sum }

func troubleOccasion(ticket store.Ticket) string {
	return fmt.Sprint("guest trouble ", ticket.Token, " ", ticket.Letters)
}

// Trouble tells the witness that a guest has not got their letter.
func Trouble(tx *home.Tx, ticket store.Ticket, why string) {
	ticket.Trouble = fmt.Sprintf("%s. Once that is put right: lwe resend %s", why, home.Short(ticket.Thread))
	tx.SaveTicket(ticket)
	tx.Notify(store.Notice{Once: troubleOccasion(ticket), Thread: ticket.Thread, Problem: true, Text: fmt.Sprintf(
		"The letter to %s was not delivered: %s. If the address is wrong, give the task to someone else: lwe reassign %s",
		ticket.Guest, ticket.Trouble, home.Short(ticket.Thread))})
}

// Bounced is [Trouble] for any letter. It reports whether that was a guest's.
func Bounced(tx *home.Tx, letter store.Letter, why string) bool {
	ticket, found := tx.Ticket(letter.ID[:min(len(letter.ID), docpkg.TokenLength)])
	if found && !ticket.Closed {
		Trouble(tx, ticket, why)
	}
	return found
}

// Repeat has a guest's letter sent once more, with a note at its top.
func Repeat(tx *home.Tx, ticket store.Ticket, why store.Again, note string) {
	tx.DismissOccasion(troubleOccasion(ticket))
	ticket.Again, ticket.Note, ticket.Trouble = why, note, ""
	tx.SaveTicket(ticket)
	tx.SetAlarm(ticket.Thread, store.ForGuests, atOnce)
}

// Remind stands in for the reminder of a task, and reports whether its holder gets letters for it.
func Remind(tx *home.Tx, t *patterns.Thread, id, holder, message string) bool {
	task, err := t.Task(id)
	if task.Holder = holder; err != nil || !Witnessed(tx, task) || !WithoutLWE(tx, holder) {
		return false
	}
	for _, ticket := range tx.Tickets(t.ID()) {
		if isFor(ticket, task) && !ticket.Closed && ticket.Letters > 0 && ticket.Trouble == "" && ticket.Again == "" {
			Repeat(tx, ticket, store.AgainReminder, message)
		}
	}
	return true
}

// Resend repeats the letters of a thread that have not been answered, and reports whether there are any.
func Resend(tx *home.Tx, thread string) (found bool) {
	for _, ticket := range tx.Tickets(thread) {
		if !ticket.Closed && (ticket.Letters > 0 || ticket.Trouble != "") && WithoutLWE(tx, ticket.Guest) {
			Repeat(tx, ticket, store.AgainAsked, "")
			found = true
		}
	}
	return found
}
