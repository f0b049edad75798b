package guest

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	// maxWaiting is how many replies to one letter are kept at a time.
	maxWaiting = 20
	// skew allows for the clock of a mail server.
	skew = 5 * time.Minute
)

// Watch is what one reading of a mailbox looks out for, besides LWE's own mail.
type Watch struct {
	tickets []store.Ticket
	intakes []store.Intake
	own     []string
	// backlog says that the whole mailbox is being read.
	backlog bool
}

// NewWatch returns what the home now waits for.
func NewWatch(tx *home.Tx, backlog bool) Watch {
	return Watch{tickets: tx.OpenTickets(), intakes: tx.Intakes(), own: tx.Addresses(), backlog: backlog}
}

// Glance is [docpkg.Glance] for replies that have their token only in their text, and for mail that starts a thread.
func (w Watch) Glance(head []byte, peeked bool) docpkg.Hint {
	hint := docpkg.Glance(head, peeked)
	if hint == docpkg.Related || len(w.tickets)+len(w.intakes) == 0 {
		return hint
	}
	mail, err := docpkg.ReadReply(head)
	switch {
	case err != nil:
	case w.intakeOf(mail) != "",
		slices.ContainsFunc(w.tickets, func(t store.Ticket) bool { return slices.Contains(mail.Tokens, t.Token) }):
		return docpkg.Related
	case !peeked && slices.ContainsFunc(w.tickets, func(t store.Ticket) bool { return t.Guest == mail.From }):
		return docpkg.Unsure
	}
	return hint
}

// intakeOf returns the name of the intake that takes a mail, or "". Of several, the one with the longest subject does.
func (w Watch) intakeOf(mail *docpkg.Reply) string {
	if mail.Automatic || mail.Bulk || mail.Tagged || mail.Tokens != nil || mail.From == "" || slices.Contains(w.own, mail.From) {
		return ""
	}
	var best store.Intake
	for _, intake := range w.intakes {
		fresh := mail.Arrived.After(intake.Since.Add(-skew)) || mail.Arrived.IsZero() && !w.backlog
		if fresh && slices.Contains(mail.To, intake.To) && strings.Contains(fold(mail.Subject), fold(intake.Subject)) &&
			len(intake.Subject) >= len(best.Subject) {
			best = intake
		}
	}
	return best.Name
}

// Mail is an ordinary mail that is LWE's business: a reply, a mail that starts a thread, or a letter to this person.
type Mail struct {
	*docpkg.Reply
	reply store.Reply
	// invited is the own address that the mail asks for a task, as a guest.
	invited string
}

// Read does the slow work on a mail without a package, outside any transaction. It returns nil, and keeps nothing, if the
// mail is the person's own. Only mail in the inbox starts a thread.
func (w Watch) Read(h *home.Home, raw []byte, inInbox bool) (*Mail, error) {
	read, unreadable := docpkg.ReadReply(raw)
	if unreadable != nil || read.Bounce {
		return nil, nil //nolint:nilerr // package exchange reports both
	}
	m := &Mail{Reply: read, reply: store.Reply{From: read.From, Backlog: w.backlog}}
	if err := h.View(func(tx *home.Tx) error {
		for _, token := range read.Tokens {
			if ticket, found := tx.Ticket(token); found {
				m.reply.Thread, m.reply.Token = ticket.Thread, token
				break
			}
		}
		return nil
	}); err != nil {
		return nil, err
	}
	switch to := slices.IndexFunc(read.To, func(to string) bool { return slices.Contains(w.own, to) }); {
	case slices.Contains(w.own, read.From) && m.reply.Token != "":
		return &Mail{Reply: read}, nil // a copy of the letter, or the witness's own words
	case m.reply.Token != "":
	case read.Tokens != nil && to >= 0 && isLetter(read):
		m.invited = read.To[to]
		return m, nil
	case inInbox && w.intakeOf(read) != "":
		m.reply.Intake = w.intakeOf(read)
	default:
		return nil, nil
	}
	var err error
	m.reply.Content, err = h.Prepare(bytes.NewReader(raw))
	read.Files = nil
	return m, err
}

// isLetter tells a letter that asks for a task from the replies to one. Some servers rewrite its id.
func isLetter(mail *docpkg.Reply) bool {
	return strings.HasPrefix(mail.ID, "<lwe."+mail.Tokens[0]) || strings.Contains(strings.Join(strings.Fields(mail.Text), " "), marker)
}

// Take keeps a mail for the witness's client to read, once, and reports whether it gives this client something to do.
// The mail itself stays where and as it is.
func (m *Mail) Take(tx *home.Tx) bool {
	reply := m.reply
	switch {
	case m.invited != "":
		return m.greet(tx)
	case reply.Content.Sum == "":
	case !tx.SetTaken(reply.Content.Sum[:32]):
		tx.Release(reply.Content)
	case reply.Token != "" && len(slices.DeleteFunc(slices.Clone(tx.Replies(reply.Thread)),
		func(other store.Reply) bool { return other.Token != reply.Token || other.From != reply.From })) >= maxWaiting:
		tx.Release(reply.Content)
		tx.Notify(store.Notice{Once: "flood " + reply.Token, Thread: reply.Thread, Problem: true, Text: fmt.Sprintf(
			"%d replies from %.100s to one letter wait for you. LWE reads no more of them until you have settled those: lwe replies",
			maxWaiting, reply.From)})
	default:
		reply.At = tx.Now
		tx.SaveReply(reply)
		tx.SetAlarm(reply.Thread, store.ForGuests, atOnce)
		return true
	}
	return false
}

// greet sends this person's key to someone who took them for a guest, whose LWE then sends the task. The sender is
// unproven, so that happens at most once a day.
func (m *Mail) greet(tx *home.Tx) bool {
	sender, err := patterns.Address(m.From)
	setting := "greeted " + sender + " " + m.invited
	if err != nil || tx.Mine(sender) || tx.Now.Sub(tx.Time(setting)).Abs() < 24*time.Hour {
		return false
	}
	tx.SetTime(setting, tx.Now)
	tx.Tell(store.Note{Sender: m.invited, Peer: sender, Kind: store.NoteHello})
	return true
}
