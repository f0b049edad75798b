package witness

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/library"
	"example.org/lwe/internal/staff"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// How many threads mail may start in a day. A mail program that answers every letter with a new mail stops here.
const (
	maxPerSender = 10
	maxPerDay    = 500
)

// AddIntake checks an intake against its path, fills in what it leaves open, and saves it in place of any of its name.
func AddIntake(tx *home.Tx, path *patterns.Path, intake store.Intake) (_ store.Intake, err error) {
	intake.Name, intake.Path, intake.Since = path.Name(), library.Fingerprint(path), tx.Now
	intake.Subject = oneLine(intake.Subject)
	if intake.To, err = tx.OwnAddress(intake.To); err != nil {
		return intake, err
	}
	free := SenderRoles(path, intake.Roles)
	switch {
	case len(free) == 0:
		return intake, fmt.Errorf("%q has no role for whoever sends the mail; give it one such as applicant: {guest: true}", intake.Name)
	case intake.Sender == "" && len(free) == 1:
		intake.Sender = free[0]
	case !slices.Contains(free, intake.Sender):
		return intake, fmt.Errorf("say which role the sender of a mail gets, with --sender; choose from: %s", strings.Join(free, ", "))
	}
	trial := patterns.Decision{Roles: rolesFor(intake, "applicant@lwe.invalid"), Staff: staff.NewChooser(tx).Choose}
	if _, err := path.Begin(intake.To).Complete(trial, func(string, patterns.Value) string { return "" }); err != nil {
		return intake, err
	}
	for _, other := range tx.Intakes() {
		if other.Name != intake.Name && other.To == intake.To && strings.EqualFold(other.Subject, intake.Subject) {
			return intake, fmt.Errorf("that mail already starts %q; tell the two apart with --subject or --to", other.Name)
		}
	}
	tx.SaveIntake(intake)
	return intake, nil
}

// SenderRoles returns the guest roles that are named when a thread starts, but for those that have their people.
func SenderRoles(path *patterns.Path, named map[string][]string) []string {
	return slices.DeleteFunc(path.GuestRoles(), func(name string) bool {
		return len(named[name]) > 0 || !slices.ContainsFunc(path.OpenRoles(), func(r patterns.Role) bool { return r.Name == name })
	})
}

func rolesFor(intake store.Intake, sender string) map[string][]string {
	roles := map[string][]string{intake.Sender: {sender}}
	for role, people := range intake.Roles {
		if len(people) > 0 {
			roles[role] = people
		}
	}
	return roles
}

// nextApplication is [Witness.next] for the mails that are to start a thread.
func (w Witness) nextApplication(tx *home.Tx) errand {
	mails := tx.Replies("")
	if len(mails) == 0 {
		tx.SetAlarm("", store.ForGuests, time.Time{})
		return nil
	}
	guest.EnsureSecret(tx)
	mail := mails[0]
	mail.Content = tx.Load(mail.Content)
	intake, body, refusal := admit(tx, mail)
	return func(context.Context) error {
		if refusal == nil {
			if refusal = w.begin(intake, body, mail); !errors.As(refusal, new(desk.UnfitError)) {
				return refusal
			}
		}
		return w.Home.Update(func(tx *home.Tx) error {
			tx.RemoveReply(mail)
			once := "no thread " + mail.From + refusal.Error() + tx.Now.Format(time.DateOnly)
			tx.Notify(store.Notice{Once: once, Problem: true, Text: fmt.Sprintf(
				"A mail from %.100s has not started %q, because %v. It is still in your inbox.", mail.From, mail.Intake, refusal)})
			return nil
		})
	}
}

// admit returns a mail's intake and its published path, and counts the mail against the limits.
func admit(tx *home.Tx, mail store.Reply) (intake store.Intake, body []byte, err error) {
	intakes := tx.Intakes()
	i := slices.IndexFunc(intakes, func(i store.Intake) bool { return i.Name == mail.Intake })
	if i < 0 {
		return intake, nil, errors.New("mail no longer starts that path")
	}
	for _, p := range tx.Publications() {
		if p.ID == intakes[i].Path && !p.Offered {
			body = tx.SealedPublication(p).Body
		}
	}
	switch {
	case body == nil:
		return intake, nil, errors.New("that path is no longer in your library")
	case !count(tx, "applications from "+mail.From, maxPerSender):
		return intake, nil, fmt.Errorf("one sender may start %d threads a day", maxPerSender)
	case !count(tx, "applications", maxPerDay):
		return intake, nil, fmt.Errorf("mail may start %d threads a day", maxPerDay)
	}
	return intakes[i], body, nil
}

// count raises a counter that begins anew each day, and reports whether it keeps to the limit.
func count(tx *home.Tx, counter string, limit int) bool {
	today := tx.Now.Format(time.DateOnly) + " "
	n, _ := strconv.Atoi(strings.TrimPrefix(tx.Setting(counter), today)) // another day's is no number, and so 0
	tx.SetLocal(counter, today+strconv.Itoa(n+1))
	return n < limit
}

// begin starts a thread with all that a mail brings. If the first task is its sender's, the mail is their reply to that.
func (w Witness) begin(intake store.Intake, body []byte, reply store.Reply) error {
	published, path, err := library.Parse(body)
	if err != nil {
		return err
	}
	_, mail, err := open(reply)
	if err != nil {
		return err
	}
	entries := slices.DeleteFunc(path.Begin(intake.To).Entries(), func(e patterns.Entry) bool { return !e.Editable })
	fields := map[string]string{}
	for _, entry := range entries {
		if whole := map[string]string{"subject": mail.Subject, "message": mail.Text}[entry.Name]; whole != "" {
			fields[entry.Name] = whole
		}
	}
	maps.Copy(fields, guest.Form{Entries: entries}.Glean(mail.Text).Fields)
	answer := desk.Answer{Draft: store.Draft{Fields: fields, Roles: rolesFor(intake, mail.From)}, Files: mail.Files, Lenient: true}
	applicants := path.FirstRole() == intake.Sender
	if !applicants && fields["message"] == "" { // a thread's first step has no comment
		var names workspace.Names
		published.Files = maps.Collect(maps.All(published.Files))
		for name := range published.Files {
			names.Claim(name)
		}
		published.Files[names.Claim("mail.txt")] = fmt.Appendf(nil, "From: %s\nSubject: %s\n\n%s\n", mail.From, mail.Subject, mail.Text)
	}
	return w.Desk.BeginByMail(path, published.Files, intake.To, answer, func(tx *home.Tx, t *patterns.Thread, _ patterns.Step) {
		tx.Notify(store.Notice{Once: "application " + t.ID(), Thread: t.ID(), Text: fmt.Sprintf(
			"A mail from %s has started %q.", mail.From, intake.Name)})
		guest.Schedule(tx, t)
		for _, ticket := range tx.Tickets(t.ID()) {
			if applicants && ticket.Guest == mail.From {
				reply.Thread, reply.Token, reply.Intake, reply.Opening = t.ID(), ticket.Token, "", true
				tx.SaveReply(reply)
				return
			}
		}
		tx.RemoveReply(reply)
	})
}

// askApplicant has the letter for a first task, which the applicant's own mail could not complete, say what is missing.
func (w Witness) askApplicant(ticket store.Ticket, reply store.Reply, job *desk.Job, said string) error {
	ticket.Said = said
	ticket.Note = "Thank you for your mail. It has arrived, and I need one more answer from you."
	for _, problem := range job.Sheet.Problems() {
		ticket.Note += "\n- " + problem.Message
	}
	return w.Home.Update(func(tx *home.Tx) error {
		guest.Drop(tx, reply)
		if now, _ := tx.Ticket(ticket.Token); !now.Closed {
			tx.SaveTicket(ticket)
		}
		return nil
	})
}
