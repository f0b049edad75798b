package lwe

import (
	"cmp"
	"fmt"
	"slices"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

func describeStatus(tx *home.Tx, t *patterns.Thread) Status {
	progress := tx.Progress(t.ID())
	overview := t.Overview(tx.Values(t.ID()), tx.Addresses()...)
	status := Status{
		Thread:     describeThread(tx, index.Summarise(tx, t, tx.Addresses()...), progress),
		Origin:     originOf(tx, t),
		History:    []Step{},
		Fields:     overview.Fields(),
		Entries:    overview.Entries(),
		Files:      []File{},
		Warnings:   threadWarnings(tx, t),
		Signals:    signalsOf(tx, t),
		Timers:     timersOf(tx, t, t.Tasks()...),
		Deliveries: each(progress, func(p store.Progress) Delivery { return describeDelivery(tx, p) }),
	}
	status.Deliveries = append(status.Deliveries, letterDeliveries(tx, t.ID())...)
	for _, file := range overview.Files() {
		if part, held := tx.Held(t.ID(), file.Versions[0]); held {
			status.Files = append(status.Files, File{Name: file.Name, Size: part.Content.Size})
		}
	}
	status.addProtection(tx, t)
	outdated := t.Outdated()
	for _, event := range t.History() {
		step := describeStep(tx, t, event, outdated[event.ID])
		if status.Steps = append(status.Steps, step); event.Kind == patterns.KindComplete && !event.Void {
			status.History = append(status.History, step)
		}
	}
	for _, failure := range t.Failures() {
		status.Failures = append(status.Failures, Failure{Name: failure.Name, By: failure.By, Reason: failure.Reason})
	}
	for _, rejection := range t.Rejected() {
		status.SetAside = append(
			status.SetAside,
			SetAside{Step: home.Short(rejection.Step), By: rejection.By, Reason: rejection.Reason},
		)
	}
	for _, step := range tx.HeldSteps(t.ID()) {
		if hasRejectedKey(tx, step) {
			status.SetAside = append(status.SetAside,
				SetAside{Step: home.Short(step.ID), By: step.Author, Reason: "it is signed with a key that you rejected"})
		}
	}
	return status
}

func describeStep(tx *home.Tx, t *patterns.Thread, event patterns.Event, outdated []patterns.Change) Step {
	step := Step{
		ID: home.Short(
			event.ID,
		),
		Kind:     event.Kind,
		Activity: event.Activity,
		By:       event.By,
		Outcome:  event.Outcome,
		At:       event.At,
		Title: stepTitle(
			event,
		),
		Item:    index.Item(event.Item, event.By),
		Comment: event.Reason,
		Since:   describeChanges(tx, t, outdated),
	}
	for _, v := range event.Writes {
		if v.Part == patterns.EvidencePart {
			continue
		}
		if v.Part != patterns.CommentPart {
			step.Wrote = append(step.Wrote, t.Path().PartLabel(v.Part))
		} else if comment := readable(tx, t, v); comment.Sum != "" {
			step.Comment = home.DecodeValue(comment).String()
		}
	}
	step.Marks, step.Amends = steeringMarks(event), t.Amendment(event.ID)
	markWitnessed(tx, t, event, &step)
	key, _ := tx.Key(event.By, event.Key)
	audit := t.Audit(event.ID, tx.Values(t.ID()))
	disputed := t.Raised(patterns.FailureDispute, event.ID)
	for _, mark := range []struct {
		applies bool
		text    string
	}{
		{event.Void, "does not count"},
		{event.Late, "arrived late"},
		{event.Kind == patterns.KindWaive, "no face check"},
		{key.Confirmed == "", "unconfirmed key"},
		{key.State == store.KeyEarlier, "earlier key"},
		{disputed, "disputed"},
		{audit.Broken != "" && !disputed, "breaks a rule"},
		{audit.Unchecked, "route unchecked"},
		{len(step.Since) > 0, outdatedMark(event.Outcome)},
	} {
		if mark.applies {
			step.Marks = append(step.Marks, mark.text)
		}
	}
	return step
}

func stepTitle(event patterns.Event) string {
	switch event.Kind {
	case patterns.KindStart:
		return "Started the thread"
	case patterns.KindElse:
		return event.Title + ": too few components could arrive"
	case patterns.KindSignal:
		return fmt.Sprintf("Raised the signal %q", event.Signals[0])
	case patterns.KindPick:
		return event.Title + ": the wait is over"
	case patterns.KindWithdraw:
		return event.Title + ": withdrawn on a cancel signal"
	case patterns.KindAsk:
		return event.Title + ": asked " + event.Opens[0].Holders[0] + " first"
	case patterns.KindAct:
		return event.Title + ": " + describeAct(event)
	case patterns.KindDivert:
		return event.Title + ": closed by a rule"
	case patterns.KindClaim:
		return event.Title + ": claimed"
	case patterns.KindRelease:
		return event.Title + ": put back into its pool"
	case patterns.KindPlead:
		return event.Title + ": asked to have the face check waived"
	case patterns.KindWaive:
		return event.Title + ": waived the face check for " + event.Holder
	case patterns.KindGrant:
		return event.Title + ": given its turn"
	default:
		return cmp.Or(steeringTitle(event), event.Title)
	}
}

func hasRejectedKey(tx *home.Tx, step store.Step) bool {
	key, _ := tx.Key(step.Author, step.Key)
	return key.State == store.KeyRejected
}

func describeAct(event patterns.Event) string {
	switch {
	case len(event.Signals) > 0:
		return fmt.Sprintf("a rule raised the signal %q", event.Signals[0])
	case len(event.Letters) > 0:
		return "a rule sent a letter to the " + event.Letters[0]
	}
	return "a rule sent a reminder"
}

func threadWarnings(tx *home.Tx, t *patterns.Thread) []string {
	warnings := guestWarnings(t.Path())
	held := tx.HeldSteps(t.ID())
	for _, step := range held {
		warning := fmt.Sprintf(
			"A step in the name of %s is held, because its key has not been accepted; see: lwe contacts",
			step.Author,
		)
		if !slices.Contains(warnings, warning) && !hasRejectedKey(tx, step) {
			warnings = append(warnings, warning)
		}
	}
	if len(t.Missing()) > 0 && len(held) == 0 {
		warnings = append(warnings, "Some steps have not arrived yet, and LWE asks for them.")
	}
	if t.Newer() {
		warnings = append(warnings, "The thread is on hold, because someone in it uses a newer version of LWE; update LWE.")
	}
	if row, _ := tx.ThreadRow(t.ID()); row.Purged {
		warnings = append(
			warnings,
			"Its fields, files and comments have been purged, as its path says. The history can still be verified.",
		)
	} else if !row.PurgeAt.IsZero() {
		warnings = append(
			warnings,
			"Its fields, files and comments will be purged on "+row.PurgeAt.Format("2 January 2006")+", as its path says.",
		)
	}
	return warnings
}
