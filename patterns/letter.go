package patterns

import (
	"cmp"
	"time"

	"example.org/lwe/patterns/internal/model"
)

// Letter is an ordinary mail that a step sends.
type Letter struct {
	To []string
	// Subject is empty where the path gives none.
	Subject, Text string
	// Reminder is set instead of Text where the letter reminds holders of their task.
	Reminder *Reminder
}

// Reminder is what a holder is reminded of.
type Reminder struct {
	Title string
	Due   time.Time
	// Message is what the owner wrote with a nudge.
	Message string
}

// Letters returns the letters that a valid step sends. Its author's client sends them once, when it records the step.
func (t *Thread) Letters(id string, values Values) []Letter {
	n := t.byID[id]
	of := cmp.Or(n.task, n.subject)
	if n.step.Kind == KindNudge || n.step.Kind == KindAct && of.view.activity.Rules[n.step.Rule-1].Do == model.Remind {
		return []Letter{{To: t.present().holders(of), Reminder: &Reminder{Title: of.title(), Due: t.clockOf(of, values).due(), Message: n.step.Reason}}}
	}
	if len(n.way.letters) == 0 {
		return nil
	}
	sheet := (&Sheet{path: t.path, seat: &of.view, doc: n.doc, cast: n.roles, values: values}).fill()
	if n.task == nil {
		sheet = t.ruleSheet(of, values)
	}
	var letters []Letter
	for _, route := range n.way.letters {
		letter := Letter{To: sheet.cast[route.Name]}
		letter.Subject, _, _ = sheet.fillIn(route.Subject, "")
		letter.Text, _, _ = sheet.fillIn(route.Message, "")
		letters = append(letters, letter)
	}
	return letters
}
