package witness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Find returns the doubtful reply that an id stands for, ready to read, and its ticket.
func Find(tx *home.Tx, typed string) (store.Reply, store.Ticket, error) {
	id := home.NormalID(typed)
	found := slices.DeleteFunc(tx.DoubtedReplies(), func(r store.Reply) bool {
		return id == "" || !strings.HasPrefix(home.Short(r.Content.Sum), id)
	})
	switch len(found) {
	case 0:
		return store.Reply{}, store.Ticket{}, fmt.Errorf("no reply %q waits for you; list them with: lwe replies", typed)
	case 1:
		found[0].Content = tx.Load(found[0].Content)
		ticket, _ := tx.Ticket(found[0].Token)
		return found[0], ticket, nil
	}
	return store.Reply{}, store.Ticket{}, fmt.Errorf("%q could be several replies; give more of its id", typed)
}

// Blanks returns the fields that a guest may fill in, with what their reply says for each, or else their value.
func Blanks(tx *home.Tx, ticket store.Ticket, reply store.Reply) (entries []patterns.Entry, typed map[string]string) {
	sheet, err := tx.Thread(ticket.Thread).Sheet(ticket.Task, ticket.Used, tx.Values(ticket.Thread))
	if err != nil {
		return nil, nil
	}
	return slices.DeleteFunc(sheet.Entries(), func(e patterns.Entry) bool { return !e.Editable }), formOf(sheet).Glean(reply.Text).Fields
}

// Settle records a doubtful reply with the outcome that the person reads in it, and with those of its fields and files
// that fit. The person's own fields and roles go on top.
func (w Witness) Settle(id string, in store.Draft) error {
	var ticket store.Ticket
	reply, err := home.Read(w.Home, func(tx *home.Tx) (reply store.Reply, err error) {
		reply, ticket, err = Find(tx, id)
		return reply, err
	})
	if err != nil {
		return err
	}
	_, mail, err := open(reply)
	if err != nil {
		return err
	}
	job, err := w.Desk.ForGuest(ticket)
	if err != nil {
		return err
	}
	said := formOf(job.Sheet).Glean(mail.Text)
	maps.Copy(said.Fields, in.Fields)
	maps.Copy(said.Roles, in.Roles)
	account := fmt.Sprintf("[Settled by the witness, %s, from this reply by %s.]", ticket.Witness, reply.From)
	if len(in.Fields) > 0 {
		account += "\n[The witness filled in: " + strings.Join(slices.Sorted(maps.Keys(in.Fields)), ", ") + ".]"
	}
	if comment := strings.TrimSpace(in.Comment); comment != "" {
		account += "\n[The witness adds: " + comment + "]"
	}
	comment := strings.Join([]string{ticket.Said, mail.Text, account}, "\n\n")
	return w.Desk.CompleteFor(job, desk.Answer{
		Draft: store.Draft{Outcome: outcomeOf(job.Task, in.Outcome), Fields: said.Fields, Roles: said.Roles, Comment: comment},
		Files: mail.Files, Evidence: reply.Content, DKIM: reply.DKIM, Lenient: true, Insisted: slices.Collect(maps.Keys(in.Fields)),
	}, using(reply))
}

// AskAgain drops a doubtful reply, and has the guest's letter sent once more with the person's message at its top.
func AskAgain(tx *home.Tx, id, message string) error {
	reply, ticket, err := Find(tx, id)
	if err != nil {
		return err
	}
	if !tx.AutomaticHere() {
		return fmt.Errorf("letters to guests go from the device that does what is automatic; ask from there, " +
			"or have this one take over: lwe agent --automatic")
	}
	if message = strings.TrimSpace(message); message == "" {
		message = "I could not record the reply to my earlier mail. Could you please answer once more, as it says below?"
	}
	guest.Drop(tx, reply)
	guest.Repeat(tx, ticket, store.AgainAsked, fmt.Sprintf("%.*s", maxText, message))
	return nil
}
