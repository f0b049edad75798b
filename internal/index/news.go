package index

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// tellNews tells the person how a thread has failed, ended or been steered.
func tellNews(tx *home.Tx, t *patterns.Thread, summary store.Summary) {
	tell := func(once, format string, args ...any) {
		tx.Notify(store.Notice{Once: once, Thread: t.ID(), Text: fmt.Sprintf(format, args...)})
	}
	for _, lost := range t.Overtaken(tx.Addresses()) {
		tell("overtaken "+lost.Step, "Your completion of %q does not count, because %s closed the same task. It stays in the history.", lost.Title, lost.By)
	}
	tellFailures(tx, t)
	for _, recall := range t.Recalls() {
		if tx.Mine(recall.By) && recall.Refused != "" && !recall.Dropped {
			tell("recall "+recall.Step, "%q could not be recalled, because %s. The owner, %s, can reopen it.", recall.Title, recall.Refused, t.Owner())
		}
	}
	if !t.Steered() && summary.State != patterns.Finished && summary.State != patterns.Cancelled {
		return
	}
	history := t.History()
	for _, event := range history {
		if text := steeringNews(tx, event); text != "" && !tx.Mine(event.By) {
			text = fmt.Sprintf("%s in %q%s", text, summary.Title, because(event.Reason))
			if event.Kind == patterns.KindSucceed && tx.Mine(t.Owner()) && !tx.Engaged(t) {
				text += fmt.Sprintf(" LWE acts as its owner once you open a task of it or steer it, or trust its people: lwe trust %s", t.Starter())
			}
			tell("steered "+event.ID, "%s", text)
		}
	}
	if last, text := ending(history, summary); text != "" && !tx.Mine(last.By) {
		tell("ended "+last.ID, "%q %s", summary.Title, text)
	}
}

func because(reason string) string {
	if reason == "" {
		return "."
	}
	return ": " + reason
}

func steeringNews(tx *home.Tx, event patterns.Event) string {
	switch event.Kind {
	case patterns.KindAmend:
		return event.By + " has amended the path"
	case patterns.KindSucceed:
		if tx.Mine(event.Holder) {
			return fmt.Sprintf("%s has handed you everything that %s had", event.By, event.From)
		} else if tx.Mine(event.From) {
			return fmt.Sprintf("%s has handed everything that you had to %s", event.By, event.Holder)
		}
	case patterns.KindReopen:
		if !event.ByRule {
			return fmt.Sprintf("%s has reopened %q", event.By, event.Back)
		}
	default:
	}
	return ""
}

// ending words how a thread has ended, and returns the step that ended it.
func ending(history []patterns.Event, summary store.Summary) (patterns.Event, string) {
	for _, event := range slices.Backward(history) {
		switch {
		case summary.State == patterns.Cancelled && event.Kind == patterns.KindCancel:
			return event, "was cancelled by " + event.By + because(event.Reason)
		case summary.State != patterns.Finished || event.Kind != patterns.KindComplete || event.Void || event.Late:
		default:
			text := "has finished"
			if summary.Result != "" {
				text += ": " + summary.Result
			}
			if text += fmt.Sprintf(". The last step was %q, by %s", event.Title, cmp.Or(event.For, event.By)); event.Outcome != "" {
				text += ", with the outcome " + event.Outcome
			}
			return event, text + "."
		}
	}
	return patterns.Event{}, ""
}

func tellFailures(tx *home.Tx, t *patterns.Thread) {
	for _, failure := range t.Failures() {
		if failure.Catalogued {
			if !tx.Mine(t.Owner()) {
				continue
			}
			if _, opens := OwnersChore(tx, t); opens {
				continue
			}
		}
		remedy := "The owner, " + t.Owner() + ", decides how it goes on."
		if tx.Mine(t.Owner()) {
			remedy = "See your choices with: lwe status " + home.Short(t.ID())
		}
		once := "failure " + t.ID() + failure.Name + failure.About
		if failure.Task == "" || tx.Mine(t.Owner()) && !tx.Mine(failure.By) { // whoever raised that has a notice of the cause
			tx.Notify(store.Notice{Once: once, Thread: t.ID(), Problem: true, Text: fmt.Sprintf(
				"The thread has failed (%s): %s. %s", failure.Name, cmp.Or(failure.Reason, "reported by "+failure.By), remedy)})
		}
	}
}

// OwnersChore drafts the next step that the owner's client would take by itself. A failure with a recovery tree has none
// where the tree needs a role that nobody has yet, or values that have not arrived.
func OwnersChore(tx *home.Tx, t *patterns.Thread) (patterns.Step, bool) {
	step, found, _ := t.Chore(patterns.Clerk{
		Person: t.Owner(), Now: tx.Now, Values: tx.Values(t.ID()), Automatic: true, Informed: true, Started: func(string) bool { return false },
	})
	return step, found
}
