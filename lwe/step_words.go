package lwe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns"
)

// steeringTitle says what a step did that steers the thread, or returns "" for any other.
func steeringTitle(event patterns.Event) string {
	switch event.Kind {
	case patterns.KindTakeover, patterns.KindDelegate:
		return event.Title + ": " + describeMove(event)
	case patterns.KindNudge:
		return event.Title + ": nudged its holder"
	case patterns.KindReturn:
		return fmt.Sprintf("%s: sent back to %q", event.Title, event.Back)
	case patterns.KindReopen:
		if event.ByRule {
			return fmt.Sprintf("%s: opened again after its recovery", event.Back)
		}
		return fmt.Sprintf("Reopened %q", event.Back)
	case patterns.KindRecall:
		return fmt.Sprintf("Asked for %q back", event.Back)
	case patterns.KindYield:
		return event.Title + ": granted the recall"
	case patterns.KindRefuse:
		if event.Title == "" {
			return "Dropped the recall"
		}
		return event.Title + ": already started, so the recall was refused"
	case patterns.KindRetake:
		return fmt.Sprintf("Took %q back", event.Back)
	case patterns.KindReassign:
		return "Reassigned " + describeRoles(event.Roles)
	case patterns.KindSucceed:
		return fmt.Sprintf("Handed everything of %s to %s", event.From, event.Holder)
	case patterns.KindAmend:
		return "Amended the path"
	case patterns.KindReplace:
		return "Replaced " + strings.TrimPrefix(event.Writes[0].Part, patterns.FilePrefix)
	case patterns.KindRaise:
		return describeRaise(event)
	case patterns.KindFail:
		return fmt.Sprintf("%s: given up with the failure %q", event.Title, event.Failure)
	case patterns.KindRecover:
		return fmt.Sprintf("Opened the recovery from %q", event.Failure)
	case patterns.KindSkip:
		return event.Title + ": left out after its failure"
	case patterns.KindEnd:
		return "Ended the rest of the thread after its recovery"
	case patterns.KindPause:
		return "Paused the thread"
	case patterns.KindResume:
		return "Resumed the thread"
	case patterns.KindCancel:
		return "Cancelled the thread"
	default:
		return ""
	}
}

func describeMove(event patterns.Event) string {
	switch {
	case event.ByRule:
		return "given to " + event.Holder + " by a rule"
	case event.Cover:
		return fmt.Sprintf("%s covers for %s", event.Holder, event.From)
	case event.Kind == patterns.KindDelegate:
		return "delegated to " + event.Holder
	case event.From == "":
		return "given to " + event.Holder
	}
	return fmt.Sprintf("taken from %s and given to %s", event.From, event.Holder)
}

func describeRaise(event patterns.Event) string {
	switch {
	case event.Failure == patterns.FailureDispute || event.Failure == patterns.FailureConflict:
		return "Raised a " + event.Failure
	case event.Title != "":
		return fmt.Sprintf("%s: the failure %q", event.Title, event.Failure)
	}
	return fmt.Sprintf("Reported the failure %q", event.Failure)
}

func describeRoles(roles map[string][]string) string {
	return strings.Join(each(slices.Sorted(maps.Keys(roles)), func(role string) string {
		return role + " to " + strings.Join(roles[role], ", ")
	}), "; ")
}

// steeringMarks returns what must stand out about a step because the thread was steered.
func steeringMarks(event patterns.Event) []string {
	var marks []string
	switch event.Kind {
	case patterns.KindTakeover, patterns.KindDivert, patterns.KindReassign, patterns.KindSucceed:
		marks = append(marks, "takeover")
	case patterns.KindAmend:
		marks = append(marks, "amendment")
	case patterns.KindReplace:
		marks = append(marks, "replaced by the owner")
	case patterns.KindSkip:
		marks = append(marks, "skipped")
	case patterns.KindFail:
		if event.About != "" {
			marks = append(marks, "takeover")
		}
	default:
	}
	if event.InPlaceOf != "" {
		marks = append(marks, "in place of "+event.InPlaceOf)
	}
	if event.Undone {
		marks = append(marks, "superseded")
	}
	return marks
}

// steeringWarnings says how a task came to its holder out of turn, and what the owner has changed on the way.
func steeringWarnings(t *patterns.Thread, task patterns.Task, events map[string]patterns.Event) []string {
	var warnings []string
	say := func(event patterns.Event, more ...string) {
		text := fmt.Sprintf("%s (%s)", steeringTitle(event), event.By)
		if event.Reason != "" {
			more = append([]string{"“" + event.Reason + "”"}, more...)
		}
		if len(more) > 0 {
			text += ": " + strings.Join(more, "; ")
		}
		warnings = append(warnings, text)
	}
	if task.Via != "" && events[task.Via].Kind != patterns.KindAmend {
		say(events[task.Via])
	}
	for _, id := range t.Steps() {
		switch event := events[id]; {
		case event.Kind == patterns.KindComplete && event.Void && event.Activity == task.Activity && event.Item == task.Item:
			warnings = append(warnings, fmt.Sprintf("%s has done %q already, on a version that does not count. "+
				"Make sure that nothing happens twice.", event.By, event.Title))
		case event.Kind == patterns.KindAmend:
			say(event, t.Amendment(id)...)
		case event.Kind == patterns.KindReplace, event.Kind == patterns.KindSkip && !event.Void && !event.Undone:
			say(event)
		case event.Kind == patterns.KindRecover && id == task.Recovery:
			say(event)
			say(events[event.About])
		}
	}
	return warnings
}
