package clerk

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Record signs and stores a step, and in the same transaction queues the letters that it sends.
func Record(tx *home.Tx, step patterns.Step, parts []store.Part) (*patterns.Thread, error) {
	t, err := tx.Record(step, parts)
	if err != nil {
		return nil, err
	}
	newest := t.Newest()
	for i, letter := range t.Letters(newest, tx.Values(t.ID())) {
		for _, to := range letter.To {
			if letter.Reminder != nil && guest.Remind(tx, t, step.Task, to, letter.Reminder.Message) {
				continue
			}
			mail := compose(tx, t, letter, to)
			if letter.Reminder != nil && tx.Mine(to) {
				tx.Notify(store.Notice{Once: "reminder " + newest, Thread: t.ID(), Text: "Reminder: " + reminder(*letter.Reminder)})
				continue
			}
			id, _ := store.Sum(strings.NewReader(fmt.Sprint(newest, i, to))) // a string can always be read
			mail.From, mail.To, mail.Date, mail.ID, mail.Automatic = step.By, to, tx.Now, id[:32], true
			tx.SaveLetter(store.Letter{
				ID: mail.ID, Sender: step.By, Peer: to, Asked: true, Plain: true, Made: tx.Now,
				Content: tx.Prepare(bytes.NewReader(mail.Bytes())),
			})
		}
	}
	return t, nil
}

// compose words a letter. Only its own text can say more than the recipient may read.
func compose(tx *home.Tx, t *patterns.Thread, letter patterns.Letter, to string) docpkg.Letter {
	if t.Path().Confidential() { // such a path has reminders, and no other letters
		return docpkg.Letter{Subject: "A reminder", Text: "A task is waiting for you in LWE.\n"}
	}
	title := t.Overview(tx.Values(t.ID()), to).Title()
	if letter.Reminder == nil {
		return docpkg.Letter{Subject: cmp.Or(letter.Subject, title), Text: strings.TrimRight(letter.Text, "\n") + "\n", Tag: home.Short(t.ID())}
	}
	return docpkg.Letter{
		Subject: "Reminder: " + letter.Reminder.Title + ": " + title, Tag: home.Short(t.ID()),
		Text: fmt.Sprintf("In %q, %s You will find it on your to-do list in LWE.\n", title, reminder(*letter.Reminder)),
	}
}

func reminder(r patterns.Reminder) string {
	if message := r.Message; message != "" {
		r.Message = ""
		return reminder(r) + " The owner writes: “" + message + "”"
	}
	if r.Due.IsZero() {
		return fmt.Sprintf("your task %q is waiting for you.", r.Title)
	}
	return fmt.Sprintf("your task %q has the deadline %s.", r.Title, r.Due.Format("Monday 2 January 2006, 15:04 (-07:00)"))
}
