package lwe

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/client"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/witness"
	"example.org/lwe/patterns"
)

// WithResolver gives the engine another way to look up the TXT records that hold DKIM keys.
func WithResolver(lookup func(ctx context.Context, name string) ([]string, error)) Option {
	return func(c *client.Config) { c.Resolve = lookup }
}

// Reply is a reply to a guest's letter that is no clear verdict, and waits for this person as its witness.
type Reply struct {
	ID     string `json:"reply"`
	Thread string `json:"thread"`
	// Title is the task's. Guest is its holder, and From whoever wrote the reply.
	Title       string    `json:"title"`
	ThreadTitle string    `json:"thread_title"`
	Guest       string    `json:"guest"`
	From        string    `json:"from"`
	Arrived     time.Time `json:"arrived"`
	// Doubt says why it was not recorded.
	Doubt string `json:"doubt"`
	// Text is what is new in it, and Files names its attachments.
	Text  string   `json:"text"`
	Files []string `json:"files,omitempty"`
	// DKIM is as in a [Step].
	DKIM string `json:"dkim"`
	// Outcomes is "done" alone where there is one route. Suggested is the only one that the text mentions.
	Outcomes  []string `json:"outcomes"`
	Suggested string   `json:"suggested,omitempty"`
	// Entries are the fields that the guest may fill in, and Fields what the text says for them.
	Entries []patterns.Entry  `json:"-"`
	Fields  map[string]string `json:"fields,omitempty"`
}

// Replies returns those that wait for the person, oldest first.
func (e *Engine) Replies() ([]Reply, error) {
	return read(e, func(tx *home.Tx) ([]Reply, error) {
		return each(tx.DoubtedReplies(), func(r store.Reply) Reply { return describeReply(tx, r) }), nil
	})
}

// Reply returns one reply that waits for the person.
func (e *Engine) Reply(id string) (Reply, error) {
	return read(e, func(tx *home.Tx) (Reply, error) {
		reply, _, err := witness.Find(tx, id)
		if err != nil {
			return Reply{}, err
		}
		return describeReply(tx, reply), nil
	})
}

func describeReply(tx *home.Tx, r store.Reply) Reply {
	ticket, _ := tx.Ticket(r.Token)
	task, _ := guest.TaskOf(tx, ticket)
	reply := Reply{
		ID: home.Short(r.Content.Sum), Thread: home.Short(r.Thread), Title: ticket.Title, Guest: ticket.Guest, From: r.From,
		ThreadTitle: tx.Thread(r.Thread).Overview(tx.Values(r.Thread), tx.Addresses()...).Title(), Arrived: r.At,
		Doubt: r.Doubt, Text: r.Text, Files: r.Files, DKIM: r.DKIM, Outcomes: guest.Verdicts(task), Suggested: r.Guess,
	}
	reply.Entries, reply.Fields = witness.Blanks(tx, ticket, r)
	return reply
}

// Settle completes a guest's task with the outcome that the person reads in a reply, and with those of the reply's fields
// and files that fit. The input's fields and roles go on top, and the step's comment says that the witness settled it.
func (e *Engine) Settle(reply string, in Input) error {
	return e.client.Witness().Settle(reply, store.Draft(in))
}

// AskAgain sets a reply aside, and sends the guest's letter once more with a message, or a stock one, at its top.
func (e *Engine) AskAgain(reply, message string) error {
	return e.home.Update(func(tx *home.Tx) error { return witness.AskAgain(tx, reply, message) })
}

// IgnoreReply sets a reply aside. The task stays with the guest.
func (e *Engine) IgnoreReply(id string) error {
	return e.home.Update(func(tx *home.Tx) error {
		reply, _, err := witness.Find(tx, id)
		if err == nil {
			guest.Drop(tx, reply)
		}
		return err
	})
}

// SaveEvidence writes the raw reply of a witnessed step, as a mail that any mail program opens.
func (e *Engine) SaveEvidence(thread, step string, to io.Writer) error {
	content, err := home.Read(e.home, func(tx *home.Tx) (store.Content, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return store.Content{}, err
		}
		t, typed := tx.Thread(id), home.NormalID(step)
		found := slices.DeleteFunc(t.History(), func(event patterns.Event) bool {
			return !strings.HasPrefix(home.Short(event.ID), typed) || evidenceOf(tx, t, event).Sum == ""
		})
		if len(found) != 1 {
			return store.Content{}, fmt.Errorf("%q is not one step whose reply you have; only its witness and its guest do. "+
				"List the steps with: lwe status %s", step, home.Short(id))
		}
		return tx.Load(evidenceOf(tx, t, found[0])), nil
	})
	if err != nil {
		return err
	}
	raw, err := content.Bytes()
	if err == nil {
		_, err = to.Write(raw)
	}
	return err
}

func evidenceOf(tx *home.Tx, t *patterns.Thread, event patterns.Event) store.Content {
	for _, v := range event.Writes {
		if v.Part == patterns.EvidencePart {
			part, _ := tx.Held(t.ID(), v)
			return part.Content
		}
	}
	return store.Content{}
}

// markWitnessed shows a step that the owner took for a guest as the guest's, and makes it stand out.
func markWitnessed(tx *home.Tx, t *patterns.Thread, event patterns.Event, step *Step) {
	if event.For == "" {
		return
	}
	step.By, step.Witness, step.DKIM = event.For, event.By, event.DKIM
	step.Evidence = evidenceOf(tx, t, event).Sum != ""
	if step.Item == event.For {
		step.Item = ""
	}
	if step.Marks = append(step.Marks, "witnessed"); event.DKIM == guest.Fail {
		step.Marks = append(step.Marks, "DKIM failed")
	}
}

// witnessWarnings names the steps on the way to a task that only their witness has signed.
func witnessWarnings(events map[string]patterns.Event, causes []string) (warnings []string) {
	for _, id := range causes {
		if event := events[id]; event.For != "" && event.DKIM != "" {
			warnings = append(warnings, fmt.Sprintf("Witnessed: %s answered %q by a plain reply, which %s recorded (DKIM: %s).",
				event.For, event.Title, event.By, event.DKIM))
		}
	}
	return warnings
}

// guestWarnings makes the exception visible by which a confidential path has guests.
func guestWarnings(path *patterns.Path) []string {
	if roles := path.GuestRoles(); path.Confidential() && roles != nil {
		return []string{"This path is confidential, with an exception: its guests (" + strings.Join(roles, ", ") +
			") get what they may read in letters that are not encrypted."}
	}
	return nil
}

// letterDeliveries describes the letters of the guests who have yet to answer.
func letterDeliveries(tx *home.Tx, thread string) (deliveries []Delivery) {
	for _, ticket := range tx.Tickets(thread) {
		if ticket.Closed || !guest.WithoutLWE(tx, ticket.Guest) {
			continue
		}
		delivery := Delivery{To: ticket.Guest, State: Sent, Letter: true}
		switch letter, kept := tx.Letter(ticket.Letter); {
		case ticket.Trouble != "":
			delivery.State, delivery.Note = Bounced, ticket.Trouble
		case !tx.AutomaticHere():
			delivery.Note = "letters to guests go from another of your devices"
		case ticket.Letters == 0:
			delivery.State, delivery.Note = Queued, "the letter goes once the task can start and its parts are here"
		case kept && letter.Sent.IsZero():
			delivery.State = Queued
		}
		deliveries = append(deliveries, delivery)
	}
	return deliveries
}
