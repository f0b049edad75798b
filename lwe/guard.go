package lwe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/clerk"
	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/patterns"
)

// ErrLocked says, for errors.Is, that a task or a file needs a face check that has not been passed.
var ErrLocked = faces.ErrLocked

// addProtection adds what concerns face checks to a task's page.
func (p *TaskPage) addProtection(tx *home.Tx, t *patterns.Thread, job *desk.Job) {
	p.Warnings = append(p.Warnings, waiverWarnings(t)...)
	s := faces.StandingOf(tx, t, job.Task)
	if !s.Protected {
		return
	}
	for i, file := range job.Sheet.Files() {
		if faces.OnlyLocked(tx, t, file.Versions[0]) {
			p.Files[i].Size, p.Files[i].Missing = faces.LockedSize(tx, t, file.Versions[0]), false
		}
	}
	p.Guard = &Guard{
		Open: s.Open || job.Started, AttemptsLeft: s.AttemptsLeft, Asked: s.Asked, Waived: s.WaivedBy != "", Owner: t.Owner(),
		Registered: faces.Of(tx, job.Task.Holder) != nil,
	}
	if !p.Guard.Open {
		p.Guard.ShareWith = faces.Awaited(tx, t, index.Lacking(tx, t, job.Task, job.Sheet))
	}
}

// pleading returns the open tasks whose holders wait for a waiver.
func pleading(t *patterns.Thread) []patterns.Task {
	return slices.DeleteFunc(t.Tasks(), func(task patterns.Task) bool {
		p := t.Protection(task.ID, task.Holder)
		return !p.Asked || p.WaivedBy != ""
	})
}

// addProtection adds what concerns face checks to a thread's status.
func (s *Status) addProtection(tx *home.Tx, t *patterns.Thread) {
	if !t.Protects() {
		return
	}
	s.Warnings = append(s.Warnings, waiverWarnings(t)...)
	for _, task := range pleading(t) {
		s.Pleas = append(s.Pleas, Plea{Holder: task.Holder, Title: task.Title, Reason: t.Protection(task.ID, task.Holder).Reason})
	}
	for _, v := range faces.LockedIn(tx, t) {
		if name, _ := v.File(); !slices.Contains(s.Locked, name) {
			s.Locked = append(s.Locked, name)
		}
	}
	for _, file := range tx.AllToLock() {
		warning := fmt.Sprintf("The protected files for %s have not left yet; they wait for that person's facial data and key.", file.Peer)
		if file.Thread == t.ID() && !slices.Contains(s.Warnings, warning) {
			s.Warnings = append(s.Warnings, warning)
		}
	}
}

// waiverWarnings says who came by the document without their face check.
func waiverWarnings(t *patterns.Thread) (warnings []string) {
	if !t.Protects() {
		return nil
	}
	for _, event := range t.History() {
		if event.Kind == patterns.KindWaive {
			warnings = append(warnings, fmt.Sprintf("%s waived the face check of %q for %s.", event.By, event.Title, event.Holder))
		}
	}
	return warnings
}

// lockedFile is the refusal for a file that the home has only in its locked form, or else nil.
func lockedFile(tx *home.Tx, t *patterns.Thread, v patterns.Version) error {
	if name, _ := v.File(); faces.OnlyLocked(tx, t, v) {
		return fmt.Errorf("%s is protected, and %w first: lwe face unlock %s", name, ErrLocked, home.Short(t.ID()))
	}
	return nil
}

// AskWaiver records that the holder of a protected task asks the thread's owner to waive its face check.
// Every participant can read the reason.
func (e *Engine) AskWaiver(task, reason string) error {
	if strings.TrimSpace(reason) == "" {
		return errors.New("the owner needs a reason, such as that your camera is broken; give one")
	}
	return e.home.Update(func(tx *home.Tx) error {
		line, err := tx.FindTask(task)
		if err != nil {
			return err
		}
		step, err := tx.Thread(line.Thread).Draft(patterns.Step{Kind: patterns.KindPlead, Task: line.ID, By: line.Holder, Reason: reason})
		if err == nil {
			_, err = clerk.Record(tx, step, nil)
		}
		return err
	})
}

// Waive records the owner's word that a holder who has asked may open their protected tasks in a thread without a photo.
func (e *Engine) Waive(thread, holder, reason string) error {
	address, err := patterns.Address(holder)
	if err != nil {
		return err
	}
	return e.home.Update(func(tx *home.Tx) error {
		id, err := tx.FindThread(thread)
		if err != nil {
			return err
		}
		t := tx.Thread(id)
		if !tx.Mine(t.Owner()) {
			return fmt.Errorf("only the thread's owner may waive a face check; ask %s", t.Owner())
		}
		tasks := slices.DeleteFunc(pleading(t), func(task patterns.Task) bool { return task.Holder != address })
		if len(tasks) == 0 {
			return fmt.Errorf("%s waits for no waiver in this thread, as far as is known here; they ask for one with: lwe face ask", address)
		}
		for _, task := range tasks {
			step, err := t.Draft(patterns.Step{Kind: patterns.KindWaive, Task: task.ID, By: t.Owner(), Holder: address, Reason: reason})
			if err == nil {
				t, err = clerk.Record(tx, step, nil)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
