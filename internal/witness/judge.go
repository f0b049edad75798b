package witness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	// elsewhere is the doubt about a clear reply on a device that does nothing by itself.
	elsewhere = "it is clear, but another of your devices records replies"
	// maxText is how much of a reply's text becomes a comment, in characters. The evidence has the rest.
	maxText = 7_000
)

// errGone says that a reply has been dealt with meanwhile.
var errGone = errors.New("that reply has been dealt with already; see: lwe replies")

func open(reply store.Reply) (raw []byte, mail *docpkg.Reply, err error) {
	if raw, err = reply.Content.Bytes(); err != nil {
		return nil, nil, err
	}
	if mail, err = docpkg.ReadReply(raw); err == nil {
		mail.Text = fmt.Sprintf("%.*s", maxText, mail.Text)
	}
	return raw, mail, err
}

func formOf(sheet *patterns.Sheet) guest.Form {
	return guest.Form{Entries: sheet.Entries(), Roles: sheet.Roles()}
}

// outcomeOf returns the outcome for a verdict, which is none where there is one route.
func outcomeOf(task patterns.Task, verdict string) string {
	if len(task.Outcomes) == 0 && strings.EqualFold(verdict, guest.Verdicts(task)[0]) {
		return ""
	}
	return verdict
}

// judge records a reply if it is a real verdict, and otherwise hands it to the person.
func (w Witness) judge(ctx context.Context, ticket store.Ticket, reply store.Reply, record bool) error {
	raw, mail, err := open(reply)
	if err != nil {
		return err
	}
	job, err := w.Desk.ForGuest(ticket)
	if err != nil {
		return w.doubt(ticket, reply, mail, err.Error())
	}
	said := formOf(job.Sheet).Read(mail.Text, guest.Verdicts(job.Task))
	if mail.Automatic && said.Verdict == "" {
		return w.Home.Update(func(tx *home.Tx) error {
			guest.Drop(tx, reply)
			tx.Notify(store.Notice{Once: "away " + ticket.Token, Thread: ticket.Thread, Text: fmt.Sprintf(
				"The letter to %s got an automatic answer, which decides nothing: “%.300s”", ticket.Guest, oneLine(mail.Text))})
			return nil
		})
	}
	if reply.Guess = said.Guess; reply.DKIM == "" {
		reply.DKIM = guest.CheckDKIM(ctx, raw, mail.From, w.Resolve)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	answer := desk.Answer{Evidence: reply.Content, DKIM: reply.DKIM}
	switch {
	case reply.Opening: // the thread's first step has its fields and files
		answer.Comment = mail.Text
	case mail.From != ticket.Guest:
		return w.doubt(ticket, reply, mail, "it does not come from "+ticket.Guest)
	case mail.Sender != "":
		return w.doubt(ticket, reply, mail, fmt.Sprintf("%.100s has sent it on their behalf", mail.Sender))
	case mail.Automatic:
		return w.doubt(ticket, reply, mail, "it is marked as automatic")
	case said.Doubt != "":
		return w.doubt(ticket, reply, mail, said.Doubt)
	case !record:
		return w.doubt(ticket, reply, mail, elsewhere)
	default:
		answer.Draft = store.Draft{Outcome: outcomeOf(job.Task, said.Verdict), Fields: said.Fields, Roles: said.Roles}
		answer.Comment, answer.Files = ticket.Said+"\n\n"+said.Comment, mail.Files
	}
	switch err := w.Desk.CompleteFor(job, answer, using(reply)); {
	case err == nil || errors.Is(err, errGone):
		return nil
	case reply.Opening:
		return w.askApplicant(ticket, reply, job, mail.Text)
	default:
		return w.doubt(ticket, reply, mail, oneLine(strings.ReplaceAll(err.Error(), "\n", "; ")))
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// using takes a reply off the list, in the transaction that makes a step of it.
func using(reply store.Reply) func(*home.Tx) error {
	return func(tx *home.Tx) error {
		if _, waits := tx.Reply(reply.Content.Sum); !waits {
			return errGone
		}
		guest.Drop(tx, reply)
		return nil
	}
}

func (w Witness) doubt(ticket store.Ticket, reply store.Reply, mail *docpkg.Reply, why string) error {
	reply.Doubt, reply.Text, reply.Files = fmt.Sprintf("%.600s", why), mail.Text, nil
	for _, file := range mail.Files {
		reply.Files = append(reply.Files, fmt.Sprintf("%.200s", file.Name))
	}
	return w.Home.Update(func(tx *home.Tx) error {
		if _, waits := tx.Reply(reply.Content.Sum); !waits {
			return nil
		}
		if tx.SaveReply(reply); why != elsewhere {
			tx.Notify(store.Notice{Once: guest.DoubtOccasion(reply), Thread: ticket.Thread, Problem: true, Text: fmt.Sprintf(
				"A reply to %q from %.100s needs your word, because %s. To read and settle it: lwe replies %s",
				ticket.Title, reply.From, reply.Doubt, home.Short(reply.Content.Sum))})
		}
		return nil
	})
}

// turnDown deals with a reply whose task is closed. Only the first that the guest themselves wrote is answered.
func (w Witness) turnDown(ticket store.Ticket, reply store.Reply) error {
	_, mail, err := open(reply)
	if err != nil {
		return err
	}
	return w.Home.Update(func(tx *home.Tx) error {
		guest.Drop(tx, reply)
		t := tx.Thread(ticket.Thread)
		if mail.Automatic || reply.Backlog || reply.Opening || !tx.AutomaticHere() || isEvidence(tx, t, reply) {
			return nil
		}
		when := "came when the task was closed"
		if _, waits := guest.Newer(tx, ticket); waits {
			when = "answers an earlier letter than their latest"
		}
		tx.Notify(store.Notice{Once: "late " + ticket.Token, Thread: ticket.Thread, Text: fmt.Sprintf(
			"A reply to %q from %.100s %s, and changes nothing. You will find it in your mailbox.",
			ticket.Title, reply.From, when)})
		if ticket, _ = tx.Ticket(ticket.Token); !ticket.Answered && mail.From == ticket.Guest {
			ticket.Answered = true
			tx.SaveTicket(ticket)
			guest.Post(tx, ticket, guest.TooLate(tx, t, ticket, mail))
		}
		return nil
	})
}

// isEvidence reports whether another of the person's devices has made a step of this very mail.
func isEvidence(tx *home.Tx, t *patterns.Thread, reply store.Reply) bool {
	return slices.ContainsFunc(t.History(), func(event patterns.Event) bool {
		return slices.ContainsFunc(event.Writes, func(v patterns.Version) bool {
			if v.Part != patterns.EvidencePart {
				return false
			}
			part, _ := tx.Held(t.ID(), v)
			return part.Content.Sum == reply.Content.Sum
		})
	})
}
