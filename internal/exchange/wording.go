package exchange

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const howToOpen = "LWE picks up the attached package by itself and adds it to your to-do list. " +
	"You can also save the attachment and open it with LWE."

// replyPrefix matches what mail programs put before the subject of a reply or a forward, after any "[External]".
var replyPrefix = regexp.MustCompile(`(?i)^\s*(\[[^]]*\]\s*)*\[?` +
	`(re|fwd?|aw|wg|tr|rv|enc|res|r|i|sv|vs|vb|vl|antw|doorst|odp|pd|回复|答复|转发|転送)\s*[:：]`)

// isPassedOn reports whether a person made the mail with this subject out of one of LWE's.
func isPassedOn(subject string) bool { return replyPrefix.MatchString(subject) }

func noteMail(pair store.Pair, now time.Time) docpkg.Letter {
	letter := docpkg.Letter{
		From: pair.Sender, To: pair.Peer, Date: now, Automatic: true, Name: "note", Subject: "Progress note",
		Text: "This is a note from one LWE to another: receipts, progress or parts of a document. " +
			"There is nothing for you to do, and LWE files it away by itself.\n",
	}
	if pair.Peer == pair.Sender {
		letter.Subject = "Your own work"
		letter.Text = "LWE keeps your own steps here, for your other devices and in case this one is lost. " +
			"Please leave it.\n"
	}
	return letter
}

func invitationMail(pair store.Pair, now time.Time) docpkg.Letter {
	return docpkg.Letter{
		From: pair.Sender, To: pair.Peer, Date: now, Name: "invitation", Subject: "An invitation to exchange documents",
		Text: pair.Sender + " would like to send you documents that only you can read.\n\n" +
			"For that you need LWE, set up with this mailbox. It then answers this invitation by itself, " +
			"and the documents follow.\n",
	}
}

func pathMail(pair store.Pair, p store.Publication, now time.Time) docpkg.Letter {
	return docpkg.Letter{
		From: pair.Sender, To: pair.Peer, Date: now, Name: "path", Subject: "A path for your library",
		Text: fmt.Sprintf("%s offers you a path, published by %s. You will find it in LWE's library, where you "+
			"can accept it.\n",
			pair.Sender, p.Publisher),
	}
}

// taskMail says what is asked and by whom. The text is never encrypted, so it holds no field but those of the title.
func taskMail(tx *home.Tx, t *patterns.Thread, link store.Link, tasks []patterns.Task) docpkg.Letter {
	letter := docpkg.Letter{From: link.Sender, To: link.Peer, Date: tx.Now, Name: "document"}
	if t.Path().Confidential() {
		letter.Subject = "A document for you"
		letter.Text = link.Sender + " has sent you a document.\n\n" + howToOpen + "\n"
		return letter
	}
	task, title := tasks[0], t.Path().Name()
	values := func(v patterns.Version) (patterns.Value, bool) {
		if !t.MayRead(link.Peer, v) {
			return patterns.Value{}, false
		}
		return tx.Values(t.ID())(v)
	}
	if sheet, err := t.Sheet(task.ID, nil, values); err == nil {
		title = sheet.Title()
	}
	letter.Tag, letter.Name = home.Short(t.ID()), home.Short(t.ID())
	letter.Automatic = link.Resends > 0 // the tag still keeps it in the inbox, which a confidential mail lacks
	letter.Subject = task.Title + ": " + title
	var text strings.Builder
	if task.Merger {
		fmt.Fprintf(&text, "%s has sent you a component of %q, for your task: %s.\n", link.Sender, title, task.Title)
	} else {
		fmt.Fprintf(&text, "%s has sent you %q, for your task: %s.\n", link.Sender, title, task.Title)
	}
	if len(tasks) > 1 {
		fmt.Fprintf(&text, "It opens %d tasks for you in all.\n", len(tasks))
	}
	if task.Instructions != "" {
		fmt.Fprintf(&text, "\n%s\n", strings.TrimSpace(task.Instructions))
	}
	if due := t.Due(task, values); !due.IsZero() {
		fmt.Fprintf(&text, "\nIt is due on %s.\n", due.Format("Monday 2 January 2006, 15:04 (-07:00)"))
	}
	if len(task.Outcomes) > 1 {
		fmt.Fprintf(&text, "\nYou can decide in LWE between: %s. A reply to this mail decides nothing.\n",
			strings.Join(task.Outcomes, ", "))
	}
	if t.Protection(task.ID, link.Peer).Protected {
		text.WriteString("\nIts files are protected: they open only in LWE on your own computer, after it has checked your face.\n")
	}
	if link.Resends > 0 {
		text.WriteString("\nThis is a repeat, because your LWE has not confirmed the first mail.\n")
	}
	letter.Text = text.String() + "\n" + howToOpen + "\n"
	return letter
}
