package lwe

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/steer"
	"example.org/lwe/patterns"
)

// Way is a way on from a failure.
type Way string

// The ways on. The first three are for [Engine.Recover]; each of the others is a method of its own.
const (
	// Retry opens the activity again.
	Retry Way = Way(steer.Retry)
	// Skip goes on as if the activity had been done.
	Skip Way = Way(steer.Skip)
	// Keep goes on as the thread stands.
	Keep     Way = Way(steer.AsItIs)
	Reassign Way = "reassign"
	Resend   Way = "resend"
	Amend    Way = "amend"
	Cancel   Way = "cancel"
)

// Choice is one way on, with what it would do.
type Choice struct {
	Way  Way    `json:"way"`
	Text string `json:"text"`
}

// Controls is what there is to steer in a thread.
type Controls struct {
	// Deputy says that this person may take the thread over from its owner.
	Deputy bool `json:"deputy,omitempty"`
	// Roles holds every role with its present people.
	Roles []patterns.Role `json:"-"`
	// Earlier holds the activities that the owner can reopen, latest first.
	Earlier []Earlier `json:"earlier,omitempty"`
	// Catalogue names the failures from which the path can recover.
	Catalogue []string `json:"catalogue,omitempty"`
	// Choices are the owner's ways on from the thread's failures.
	Choices []Choice `json:"choices,omitempty"`
	// MayRecall is the title of the activity that this person may ask back, if any.
	MayRecall string `json:"may_recall,omitempty"`
	// Recalling says whose answer to this person's recall is still to come.
	Recalling []string   `json:"recalling,omitempty"`
	Conflicts []Conflict `json:"conflicts,omitempty"`
}

// TaskControls is what a holder can do with a task besides completing it.
type TaskControls struct {
	// Earlier holds the activities to which it can be sent back, latest first.
	Earlier   []Earlier
	Catalogue []string
}

// Earlier is an activity that has been done.
type Earlier struct {
	Step     string `json:"step"`
	Activity string `json:"activity"`
	Title    string `json:"title"`
	// Holder would get it again.
	Holder string `json:"holder"`
}

// Conflict is two steps, made at once, of which only one can count.
type Conflict struct {
	Title string `json:"title"`
	// Open says that work was built on the one that loses, so that the owner has to choose a way on.
	Open   bool `json:"open"`
	Counts Side `json:"counts"`
	Loses  Side `json:"loses"`
}

// Side is one version in a conflict.
type Side struct {
	Step Step `json:"step"`
	// Parts holds what it wrote, as far as this person may read it; see [Engine.SaveVersion] for files.
	Parts []Written `json:"parts"`
	// Followed holds what others did on the strength of it.
	Followed []Step `json:"followed"`
}

// Written is one part as one step wrote it.
type Written struct {
	Label string `json:"label"`
	// Text is the value, or the size of a file. File is set to the name of a file that this home holds.
	Text string `json:"text"`
	File string `json:"file,omitempty"`
}

func earlier(redos []patterns.Redo) []Earlier {
	return each(redos, func(r patterns.Redo) Earlier {
		return Earlier{home.Short(r.Step), r.Activity, index.WithItem(r.Title, r.Item, r.Holder), r.Holder}
	})
}

// TaskControls returns what else the person can do with one of their tasks.
func (e *Engine) TaskControls(task string) (TaskControls, error) {
	return home.Read(e.home, func(tx *home.Tx) (TaskControls, error) {
		line, err := tx.FindTask(task)
		if err != nil {
			return TaskControls{}, err
		}
		t := tx.Thread(line.Thread)
		return TaskControls{earlier(t.Redos(line.ID)), reportable(t)}, nil
	})
}

// reportable returns the catalogue without the failures that only LWE raises.
func reportable(t *patterns.Thread) []string {
	return slices.DeleteFunc(t.Path().Catalogue(), func(name string) bool {
		return slices.Contains([]string{
			patterns.FailureConflict, patterns.FailureDispute, patterns.FailureShortfall, patterns.FailureUndeliverable, patterns.FailureService,
		}, name)
	})
}

// Controls returns what there is to steer in a thread.
func (e *Engine) Controls(thread string) (Controls, error) {
	return home.Read(e.home, func(tx *home.Tx) (Controls, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return Controls{}, err
		}
		t := tx.Thread(id)
		c := Controls{Deputy: tx.Mine(t.Deputy()) && !tx.Mine(t.Owner()), Roles: t.Cast(), Catalogue: reportable(t)}
		if tx.Mine(t.Owner()) && t.State() != patterns.Cancelled {
			c.Earlier, c.Choices = earlier(t.Redos("")), choices(t.Failures())
		}
		if last, by := t.LastOf(tx.Addresses()); last != "" {
			if _, err := t.Draft(patterns.Step{Kind: patterns.KindRecall, By: by, About: last}); err == nil {
				c.MayRecall = t.Event(last).Title
			}
		}
		for _, recall := range t.Recalls() {
			if tx.Mine(recall.By) {
				c.Recalling = append(c.Recalling, recall.Awaited...)
			}
		}
		for _, conflict := range t.Conflicts() {
			c.Conflicts = append(c.Conflicts, Conflict{conflict.Title, conflict.Open, side(tx, t, conflict.Counts), side(tx, t, conflict.Loses)})
		}
		return c, nil
	})
}

func side(tx *home.Tx, t *patterns.Thread, s patterns.Side) Side {
	events := eventsByID(t)
	describe := func(id string) Step { return describeStep(tx, t, events[id], nil) }
	described := Side{Step: describe(s.Step), Parts: []Written{}, Followed: each(s.Followed, describe)}
	for _, v := range events[s.Step].Writes {
		written, content := Written{Label: t.Path().PartLabel(v.Part)}, readable(tx, t, v)
		switch name, isFile := v.File(); {
		case v.Part == patterns.CommentPart || v.Part == patterns.EvidencePart:
			continue
		case v.Hash == "":
			written.Text = "(removed)"
		case content.Sum == "":
			written.Text = "(you do not have it)"
		case isFile:
			written.Text, written.File = fmt.Sprintf("%d bytes", content.Size), name
		default:
			written.Text = home.DecodeValue(content).String()
		}
		described.Parts = append(described.Parts, written)
	}
	return described
}

func choices(failures []patterns.Failure) []Choice {
	if len(failures) == 0 {
		return nil
	}
	titles := func(applies func(patterns.Failure) bool) string {
		var all []string
		for _, f := range failures {
			if title := fmt.Sprintf("%q", f.Title); applies(f) && !slices.Contains(all, title) {
				all = append(all, title)
			}
		}
		return strings.Join(all, " and ")
	}
	var all []Choice
	offer := func(way Way, format, what string) {
		if what != "" {
			all = append(all, Choice{way, fmt.Sprintf(format, what)})
		}
	}
	offer(Reassign, "Give %s to someone else, or to the right address", titles(func(f patterns.Failure) bool { return f.Task != "" }))
	offer(Resend, "Send %s again, once the cause has been put right",
		titles(func(f patterns.Failure) bool { return f.Task != "" && f.Name == patterns.FailureUndeliverable }))
	offer(Retry, "Have %s done again", titles(func(f patterns.Failure) bool {
		return f.Retry != "" || f.Task != "" && f.Name == patterns.FailureService
	}))
	if !slices.ContainsFunc(failures, func(f patterns.Failure) bool { return !f.MaySkip }) {
		offer(Skip, "Go on without %s", titles(func(patterns.Failure) bool { return true }))
	}
	keep := "Go on as the thread stands"
	if closed := titles(func(f patterns.Failure) bool { return f.Closed }); closed != "" {
		keep = "Let the branch end at " + closed
	}
	return append(all, Choice{Keep, keep},
		Choice{Amend, fmt.Sprintf("Add a recovery from %q to the path", failures[0].Name)}, Choice{Cancel, "End the thread"})
}
