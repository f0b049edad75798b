package faces

import (
	"context"
	"fmt"
	"slices"

	"example.org/lwe/biometric"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Standing is how far the person has got with one of their tasks' protection.
type Standing struct {
	patterns.Protection
	// Open says that nothing keeps the task from unpacking: it is not protected, or the check was passed or waived.
	Open         bool
	AttemptsLeft int
}

// StandingOf returns the standing of a task whose Holder is one of the person's addresses.
func StandingOf(tx *home.Tx, t *patterns.Thread, task patterns.Task) Standing {
	s := Standing{Protection: t.Protection(task.ID, task.Holder), Open: true}
	if s.Protected && !task.Short {
		s.Open, s.AttemptsLeft = s.WaivedBy != "" || tx.CountFaceChecks(task.ID, passed) > 0, attemptsLeft(tx, task.ID)
	}
	return s
}

func taskSubject(task patterns.Task) subject {
	return subject{id: task.ID, title: fmt.Sprintf("%q", task.Title), wayOut: fmt.Sprintf(
		"If the camera or the check fails you, ask the thread's owner to waive it: lwe face ask %s --reason TEXT", home.Short(task.ID))}
}

// Awaited returns who has yet to send a protected task's files, and is not known to have the person's facial data.
func Awaited(tx *home.Tx, t *patterns.Thread, lacking []patterns.Need) []string {
	var senders []string
	for _, need := range lacking {
		sender := need.By
		if need.Via != "" {
			sender = tx.SignerOf(t.ID(), need.Via).Address
		}
		if _, isFile := need.File(); isFile && !tx.Mine(sender) && !slices.Contains(senders, sender) &&
			!slices.ContainsFunc(tx.FaceHolders(), func(p store.Pair) bool { return p.Peer == sender }) {
			senders = append(senders, sender)
		}
	}
	return senders
}

func versionsOf(needs []patterns.Need) (versions []patterns.Version) {
	for _, need := range needs {
		versions = append(versions, need.Version)
	}
	return versions
}

func onlyLocked(tx *home.Tx, t *patterns.Thread, versions []patterns.Version) []patterns.Version {
	return slices.DeleteFunc(versions, func(v patterns.Version) bool { return !OnlyLocked(tx, t, v) })
}

// Admit must succeed before anything is done with a task's files. It refuses a protected task whose check is still to
// come, and otherwise releases the files that it needs.
func Admit(ctx context.Context, h *home.Home, thread string, task patterns.Task, needs []patterns.Need) error {
	var standing Standing
	stillLocked := func(tx *home.Tx) ([]patterns.Version, error) {
		t := tx.Thread(thread)
		if standing = StandingOf(tx, t, task); standing.Open {
			return onlyLocked(tx, t, versionsOf(needs)), nil
		} else if err := taskSubject(task).exhausted(tx); err != nil {
			return nil, err
		}
		return nil, lockedf("%q is protected, and opens only after a face check with your own computer's camera; "+
			"start it there, in the desktop app or on the command line", task.Title)
	}
	locked, err := home.Read(h, stillLocked)
	if err != nil || !standing.Protected {
		return err
	}
	if err := h.Update(func(tx *home.Tx) error {
		if standing.WaivedBy != "" && tx.CountFaceChecks(task.ID, byWaiver) == 0 {
			taskSubject(task).log(tx, byWaiver)
		}
		return nil
	}); err != nil {
		return err
	}
	parts, err := readLocks(h, thread, locked)
	if err == nil {
		err = release(ctx, h, parts)
	}
	if err != nil {
		return err
	}
	return h.View(func(tx *home.Tx) error { return allHeld(tx, thread, locked) })
}

func allHeld(tx *home.Tx, thread string, versions []patterns.Version) error {
	for _, v := range versions {
		if !tx.Holds(thread, v) {
			return errSetAside(v)
		}
	}
	return nil
}

func errSetAside(v patterns.Version) error {
	name, _ := v.File()
	return fmt.Errorf("the protected file %s could not be opened and was set aside; LWE asks for it again, so run lwe sync later", name)
}

// fitting returns whether a face fits every lock of the versions. Were one enough, anyone in the thread could send a
// lock for an accomplice's face.
func fitting(versions []patterns.Version, parts []lockedPart) (func(biometric.Face) bool, error) {
	for _, v := range versions {
		if !slices.ContainsFunc(parts, func(p lockedPart) bool { return p.of == v }) {
			return nil, errSetAside(v)
		}
	}
	return func(face biometric.Face) bool {
		return !slices.ContainsFunc(parts, func(p lockedPart) bool { return !p.lock.face.Verify(face).Same })
	}, nil
}

// CheckTask has the person pass a task's face check, if it has one to come. The photo is compared with the facial data
// that came with its files, which nobody at this computer chose, or else with what is registered here.
func CheckTask(ctx context.Context, h *home.Home, eye Eye, thread string, task patterns.Task, needs []patterns.Need) error {
	var standing Standing
	var own *biometric.Data
	sent, err := home.Read(h, func(tx *home.Tx) ([]patterns.Version, error) {
		t := tx.Thread(thread)
		standing, own = StandingOf(tx, t, task), Of(tx, task.Holder)
		return slices.DeleteFunc(versionsOf(needs), func(v patterns.Version) bool { return len(received(tx, t, v)) == 0 }), nil
	})
	if err != nil || standing.Open {
		return err
	}
	parts, err := readLocks(h, thread, sent)
	if err != nil {
		return err
	}
	fits, err := fitting(sent, parts)
	switch {
	case err != nil:
		return err
	case len(sent) == 0 && own == nil:
		return fmt.Errorf("%w. %s", ErrUnregistered, taskSubject(task).wayOut)
	case len(sent) == 0:
		fits = func(face biometric.Face) bool { return own.Verify(face).Same }
	}
	return taskSubject(task).check(ctx, h, eye, fits)
}

// LockedIn returns the versions of a thread that the home has only in their locked form.
func LockedIn(tx *home.Tx, t *patterns.Thread) (locked []patterns.Version) {
	for _, me := range tx.Addresses() {
		if t.Protects() && t.TakesPart(me) {
			locked = append(locked, onlyLocked(tx, t, t.Versions(me))...)
		}
	}
	return locked
}

// CheckThread releases, after a face check, the locked files of a thread in which the person has no protected task
// to open, such as those of an owner's progress notes.
func CheckThread(ctx context.Context, h *home.Home, eye Eye, thread string) error {
	s := subject{id: thread, title: "the thread " + home.Short(thread), wayOut: "If the camera or the check fails you, ask whoever wrote the files for them."}
	locked, err := home.Read(h, func(tx *home.Tx) ([]patterns.Version, error) {
		t := tx.Thread(thread)
		for _, task := range t.Tasks() {
			if tx.Mine(task.Holder) && !StandingOf(tx, t, task).Open {
				return nil, lockedf("the files open with your protected task %q: lwe start %s", task.Title, home.Short(task.ID))
			}
		}
		return LockedIn(tx, t), nil
	})
	if err != nil || len(locked) == 0 {
		return err
	}
	parts, err := readLocks(h, thread, locked)
	if err != nil {
		return err
	}
	fits, err := fitting(locked, parts)
	if err == nil {
		err = s.check(ctx, h, eye, fits)
	}
	if err == nil {
		err = release(ctx, h, parts)
	}
	if err != nil {
		return err
	}
	return h.View(func(tx *home.Tx) error { return allHeld(tx, thread, locked) })
}
