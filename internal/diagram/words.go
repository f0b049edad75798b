package diagram

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"example.org/lwe/internal/outline"
)

// words translates a text, and fills it in.
type words func(text string) string

func (w words) say(format string, values ...string) string {
	filling := make([]any, len(values))
	for i, v := range values {
		filling[i] = v
	}
	return fmt.Sprintf(w(format), filling...)
}

// span spells out a length of time such as 2d, and reports whether the text was one.
func (w words) span(text string) (string, bool) {
	unit := strings.TrimLeft(text, "0123456789")
	count := strings.TrimSuffix(text, unit)
	if count == "" {
		return text, false
	}
	forms, known := map[string][2]string{
		"s": {w.say("1 second"), w.say("%s seconds", count)}, "m": {w.say("1 minute"), w.say("%s minutes", count)},
		"h": {w.say("1 hour"), w.say("%s hours", count)}, "d": {w.say("1 day"), w.say("%s days", count)},
		"bd": {w.say("1 working day"), w.say("%s working days", count)}, "w": {w.say("1 week"), w.say("%s weeks", count)},
		"mo": {w.say("1 month"), w.say("%s months", count)}, "y": {w.say("1 year"), w.say("%s years", count)},
	}[unit]
	switch {
	case !known: // it is spelt out already
		return text, true
	case count == "1":
		return forms[0], true
	}
	return forms[1], true
}

// note is a line of small print with its icon.
type note struct {
	icon icon
	text string
}

// either returns the first text if there is no value, and otherwise the second.
func either(value, without, with string) string {
	if value == "" {
		return without
	}
	return with
}

func (w words) trait(t outline.Trait) note {
	text := t.Text
	span, isSpan := w.span(text)
	switch {
	case t.Kind == outline.Due && isSpan:
		return note{iconClock, w.say("Due in %s", span)}
	case t.Kind == outline.NotBefore && isSpan:
		return note{iconPause, w.say("Waits %s", span)}
	}
	switch t.Kind {
	case outline.Within:
		return note{iconSubflow, w.say("Part of %s", text)}
	case outline.Subflow:
		return note{iconSubflow, w.say("Another path")}
	case outline.Join:
		return note{iconJoin, either(text, w.say("Waits for all"), w.say("Waits for the first %s", text))}
	case outline.Each:
		return note{iconEach, either(text, w.say("One for each person"), w.say("One for each of %s", text))}
	case outline.Pool:
		return note{iconPerson, w.say("Whoever claims it")}
	case outline.Guest:
		return note{iconLetter, w.say("May reply by mail")}
	case outline.External:
		return note{iconPerson, w.say("By a contractor")}
	case outline.Automatic:
		return note{iconBolt, w.say("Automatic")}
	case outline.Service:
		return note{iconCode, w.say("Service: %s", text)}
	case outline.Lock:
		return note{iconLock, w.say("One at a time: %s", text)}
	case outline.Protected:
		return note{iconLock, w.say("Face check")}
	case outline.Due:
		return note{iconClock, w.say("Due on: %s", text)}
	case outline.NotBefore:
		return note{iconPause, w.say("Not before: %s", text)}
	case outline.After:
		return note{iconPause, w.say("Waits for signal: %s", text)}
	case outline.Raises:
		return note{iconFlag, w.say("Signal: %s", text)}
	case outline.Cancels:
		return note{iconCross, w.say("Cancels %s", text)}
	case outline.Reminds:
		return note{iconBell, w.say("Reminder")}
	case outline.Reassigns:
		return note{iconPerson, w.say("May pass to %s", text)}
	case outline.Tells:
		return note{iconLetter, w.say("Letter to %s", text)}
	case outline.Recovers:
		return note{iconUndo, w.say("Recovery: %s", text)}
	case outline.During:
		return note{iconPlay, w.say("During %s", text)}
	}
	return note{iconTick, w.say("After %s", text)}
}

// name returns what a node is called, and the icon of one that is no box.
func (w words) name(n outline.Node) note {
	text := n.Text
	switch n.Kind {
	case outline.Start:
		return note{iconPlay, w.say("Start")}
	case outline.SubflowEnd:
		return note{nil, w.say("End of %s", text)}
	case outline.First:
		return note{iconCross, w.say("The first way whose condition holds")}
	case outline.Any:
		return note{iconRing, w.say("Every way whose condition holds")}
	case outline.All:
		return note{iconPlus, w.say("Every way at once")}
	case outline.Await:
		return note{iconClock, w.say("Waits for whichever comes first")}
	case outline.End:
		return note{iconEnd, either(text, w.say("End"), text)}
	case outline.Stop:
		return note{iconStop, either(text, w.say("Stop all"), w.say("Stop all: %s", text))}
	case outline.Fail:
		return note{iconAlert, w.say("Failure: %s", text)}
	case outline.Letter:
		return w.trait(outline.Trait{Kind: outline.Tells, Text: text})
	case outline.Signal:
		return w.trait(outline.Trait{Kind: outline.Raises, Text: text})
	case outline.Cancel:
		return w.trait(outline.Trait{Kind: outline.Cancels, Text: text})
	case outline.Recovery:
		return w.trait(outline.Trait{Kind: outline.Recovers, Text: text})
	case outline.Resume:
		return note{iconUndo, w.say("Carry on")}
	case outline.Retry:
		return note{iconUndo, w.say("Try again")}
	case outline.Missing:
		return note{iconAlert, either(text, w.say("Leads nowhere"), w.say("No activity “%s”", text))}
	}
	return note{nil, text}
}

// label returns what is written on an edge.
func (w words) label(e outline.Edge) string {
	if e.If != "" {
		return w.say("%s, if %s", w.cause(e), e.If)
	}
	return w.cause(e)
}

func (w words) cause(e outline.Edge) string {
	span, isSpan := w.span(strings.TrimLeft(e.Text, "+-"))
	switch {
	case e.Cause == outline.Event && isSpan:
		return w.say("After %s", span)
	case e.Cause == outline.OnDue && strings.HasPrefix(e.Text, "-"):
		return w.say("%s before it is due", span)
	}
	switch e.Cause {
	case outline.Guard:
		return w.say("If %s", asInASpreadsheet(e.Text))
	case outline.Otherwise:
		return w.say("Otherwise")
	case outline.Event, outline.OnSignal:
		return w.say("On signal: %s", e.Text)
	case outline.TooFew:
		return w.say("If too few arrive")
	case outline.OnArrival:
		return w.say("On arrival")
	case outline.OnStart:
		return w.say("When started")
	case outline.OnDone:
		return w.say("Also, when done")
	case outline.OnDue:
		return either(e.Text, w.say("When due"), w.say("When %s late", span))
	case outline.OnChange:
		return w.say("When %s changes", e.Text)
	}
	return e.Text
}

// progress returns what a box says of a thread.
func (w words) progress(n outline.Node) []note {
	people := w.people(n.People)
	var notes []note
	switch n.State {
	case outline.Done:
		notes = []note{{iconTick, w.say("Done by %s", people)}}
	case outline.Failed:
		notes = []note{{iconAlert, w.say("Failed")}}
	case outline.Waiting:
		notes = []note{{iconPause, w.say("Waits with %s", people)}}
	case outline.Open:
		notes = []note{{iconPlay, w.say("Now with %s", people)}}
	case outline.Late:
		notes = []note{{iconAlert, w.say("Late, with %s", people)}}
	}
	if n.Need > 0 {
		notes = append(notes, note{iconJoin, w.say("%s of %s arrived", fmt.Sprint(n.Have), fmt.Sprint(n.Need))})
	}
	if !n.Due.IsZero() {
		notes = append(notes, note{iconClock, w.say("Due %s", n.Due.Local().Format(w.say("2 Jan 2006")))})
	}
	return notes
}

// people names a few by the first part of their addresses, and counts more.
func (w words) people(addresses []string) string {
	if len(addresses) > 3 {
		return w.say("%s people", fmt.Sprint(len(addresses)))
	}
	var names []string
	for _, address := range addresses {
		name, _, _ := strings.Cut(address, "@")
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// comparisonOrText matches Lua's signs for equal and unequal, and the quoted texts in which they are none.
var comparisonOrText = regexp.MustCompile(`[=~]=|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)

// asInASpreadsheet respells a guard for people to whom ~= reads as "about equal".
func asInASpreadsheet(guard string) string {
	return comparisonOrText.ReplaceAllStringFunc(guard, func(found string) string {
		return cmp.Or(map[string]string{"==": "=", "~=": "<>"}[found], found)
	})
}
