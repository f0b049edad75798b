// Package cover keeps who is away and who stands in for them, and passes their tasks on.
package cover

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	prefix = "away "
	// longest bounds an absence, so that a mistyped year does not give work away for good.
	longest = 366 * 24 * time.Hour
)

// Of returns a person's present or coming absence, or nil.
func Of(tx *home.Tx, address string) *docpkg.Away {
	var away docpkg.Away
	if json.Unmarshal([]byte(tx.Setting(prefix+address)), &away) != nil || !away.Until.After(tx.Now) {
		return nil
	}
	return &away
}

func encode(away *docpkg.Away) string {
	if away == nil {
		return ""
	}
	data, _ := json.Marshal(away) // times that were parsed can be written
	return string(data)
}

// Set declares the person's absence, or ends it with nil, and tells the owners of their threads.
func Set(tx *home.Tx, away *docpkg.Away) error {
	if _, err := tx.OwnAddress(""); err != nil {
		return err
	}
	switch {
	case away == nil:
	case tx.Mine(away.Cover):
		return fmt.Errorf("%s is your own address; name who stands in for you", away.Cover)
	case !away.Until.After(away.From) || !away.Until.After(tx.Now):
		return errors.New("the last day is in the past, or before the first; check the dates")
	case away.Until.Sub(away.From) > longest:
		return fmt.Errorf("cover lasts at most a year; to leave for longer, use: lwe hand-over %s", away.Cover)
	}
	for _, me := range tx.Addresses() {
		tx.Share(prefix+me, encode(away))
	}
	for _, thread := range tx.Summaries() {
		if _, known := tx.PinnedKey(thread.Owner); known && !tx.Mine(thread.Owner) {
			if t := tx.Thread(thread.Thread); tx.Engaged(t) {
				tx.Tell(store.Note{Sender: tx.AddressIn(t), Peer: thread.Owner, Kind: store.NoteHello})
			}
		}
	}
	tx.TouchTodo()
	return nil
}

// Take notes what a package says of its sender's absence. The latest package holds.
func Take(tx *home.Tx, sender string, away *docpkg.Away, date time.Time) {
	if away != nil {
		if address, err := patterns.Address(away.Cover); err != nil || address != away.Cover || away.Until.Sub(away.From) > longest {
			return
		}
	}
	before := tx.Setting(prefix + sender)
	if before == "" && away == nil {
		return
	}
	if tx.SetShared(docpkg.Setting{Name: prefix + sender, Value: encode(away), At: date}) && before != encode(away) {
		tx.TouchTodo()
	}
}

// standIn returns who does a person's work now, following those who are away themselves, or "".
func standIn(tx *home.Tx, person string) string {
	for seen := []string{}; !slices.Contains(seen, person); {
		away := Of(tx, person)
		if away == nil || away.From.After(tx.Now) {
			return person
		}
		seen, person = append(seen, person), away.Cover
	}
	return ""
}

// Concerns reports whether someone who is or will be away takes part in the thread.
func Concerns(tx *home.Tx, t *patterns.Thread) bool {
	return slices.ContainsFunc(tx.Shared(prefix), func(s docpkg.Setting) bool {
		person := s.Name[len(prefix):]
		return Of(tx, person) != nil && t.TakesPart(person)
	})
}

// Chore drafts the step that passes a task of someone who is away to their cover: the holder's own client does it, or
// the owner's, since the holder's computer is probably off. Without one, it returns when to look again.
func Chore(tx *home.Tx, t *patterns.Thread, informed bool) (step patterns.Step, found bool, wake time.Time) {
	if !Concerns(tx, t) {
		return step, false, wake
	}
	for _, task := range t.Tasks() {
		away, own := Of(tx, task.Holder), tx.Mine(task.Holder)
		if away == nil || task.Pool || task.Choice || task.Auto || !own && !tx.Mine(t.Owner()) {
			continue
		}
		later := func() {
			if wake.IsZero() || away.From.Before(wake) {
				wake = away.From
			}
		}
		cover := standIn(tx, task.Holder)
		if away.From.After(tx.Now) {
			later()
			continue
		} else if cover == "" || task.Via != "" && t.Event(task.Via).By == cover { // the cover has given it back
			continue
		}
		step = patterns.Step{Kind: patterns.KindTakeover, By: t.Owner(), Task: task.ID, Holder: cover, From: task.Holder}
		if own {
			step.Kind, step.By = patterns.KindDelegate, task.Holder
		}
		step, err := t.Draft(step)
		if err == nil && informed {
			return step, true, wake
		} else if err == nil { // their completion may lie in the mailbox
			later()
			continue
		}
		tx.Notify(store.Notice{Once: "uncovered " + task.ID + cover, Thread: t.ID(), Problem: true, Text: fmt.Sprintf(
			"%s is away, and %q stays with them, because %v.", task.Holder, task.Title, err)})
	}
	return step, false, wake
}
