package sim

import (
	"maps"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/store"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// patience is how long the threads may take to end once the faults have stopped. It covers every back-off.
const patience = 120 * day

// remedy is what a person does about a notice that has the given words.
type remedy struct {
	words  string
	follow func(*device, lwe.Notice)
}

// remedies lists the advice that people follow. They do nothing else to help a thread along.
func remedies() []remedy {
	return []remedy{
		{"lwe resend", (*device).resend},
		{"lost with a device", (*device).giveUp},
		{"lwe key restore", (*device).restoreKey},
		{"lwe contacts accept", (*device).acceptKeys},
		{"lwe agent --automatic", func(d *device, _ lwe.Notice) { d.takeOver() }},
	}
}

// attend has the person look at LWE, and do what it asks of them besides their tasks.
func (d *device) attend() {
	notices, err := d.engine.Notices()
	d.w.must(err, "listing the notices of "+d.name)
	for _, notice := range slices.Backward(notices) {
		if notice.ID <= d.lastNotice {
			continue
		}
		d.lastNotice = notice.ID
		d.w.log(d.name, "is told: %s", notice.Text)
		for _, r := range remedies() {
			if strings.Contains(notice.Text, r.words) {
				d.w.seen[r.words]++
				r.follow(d, notice)
			}
		}
	}
	for _, task := range d.todo() {
		d.followNote(task)
	}
	for _, listed := range d.threads() {
		if d.w.steered() && listed.Owned && (listed.State == patterns.Failed || listed.State == patterns.Paused) {
			d.goOn(d.w.thread(listed.ID))
		} else if listed.Owned && listed.State == patterns.Failed {
			d.steer(d.w.thread(listed.ID), "resumes", (*lwe.Engine).Resume)
		}
		d.raiseAwaited(listed)
	}
}

// insist repeats a command that a crash has cut short.
func (d *device) insist(what string, do func() error) {
	for done := false; !done && d.w.violation == nil; {
		done = d.command(what, do)
	}
}

func (d *device) followNote(task lwe.Task) {
	switch {
	case strings.Contains(task.Note, "open the task"):
		d.insist("opens "+task.ID, func() error {
			_, err := d.engine.Task(task.ID)
			return err
		})
	case strings.Contains(task.Note, "lwe agent --automatic"), slices.Contains(d.unnumbered, task.ID):
		d.takeOver()
	case strings.Contains(task.Note, "lost with a device"):
		d.giveUp(lwe.Notice{Thread: task.Thread})
	case strings.Contains(task.Note, "lwe intermediary add"):
		d.addAgency()
	case strings.Contains(task.Note, "delegated or reassigned"):
		d.passOn(task)
	}
}

// takeOver has the device run what is automatic, if the person has no other that does.
func (d *device) takeOver() {
	if !slices.ContainsFunc(d.inUse(), (*device).runsAutomatic) {
		d.insist("takes over what is automatic", func() error { return d.engine.RunAutomaticHere() })
	}
}

func (d *device) runsAutomatic() bool {
	here, err := d.engine.AutomaticHere()
	return d.w.must(err, "asking "+d.name+" what it runs") && here
}

func (d *device) resend(notice lwe.Notice) {
	d.insist("resends "+notice.Thread, func() error {
		if err := d.engine.Resend(notice.Thread); err != nil { // as when a receipt has come since
			d.w.log(d.name, "  is refused: %v", err)
		}
		return nil
	})
}

// giveUp has the owner cancel a thread, but only if it needs a part that really exists on no device any more.
func (d *device) giveUp(notice lwe.Notice) {
	t := d.w.thread(notice.Thread)
	maimed := slices.ContainsFunc(d.steps(t.id), func(s step) bool {
		return !t.outlasts(s) && slices.ContainsFunc(slices.Collect(maps.Values(s.Writes)), func(hash string) bool {
			return !slices.ContainsFunc(d.w.devices(), func(other *device) bool { return other.has(t, hash) })
		})
	})
	if maimed && d.w.steered() {
		t.findOwner()
	}
	if status, err := t.referee().engine.Status(t.short); maimed && err == nil && status.Owned && status.State == patterns.Running {
		d.w.seen["part lost with its device"]++
		t.cancelled = true
		t.referee().steer(t, "cancels", (*lwe.Engine).Cancel)
	}
}

func (d *device) restoreKey(lwe.Notice) {
	if d.keyAge < d.keysChanged {
		d.insist("restores the key", func() error { return d.engine.UseKey("", d.backup, "") })
		d.keyAge = d.keysChanged
	}
}

// acceptKeys takes every new key to be genuine, since nobody here is an impostor.
func (d *device) acceptKeys(notice lwe.Notice) {
	for again := true; again && d.w.violation == nil; {
		contacts, err := d.engine.Contacts()
		d.w.must(err, "listing the contacts of "+d.name)
		i := slices.IndexFunc(contacts,
			func(c lwe.Contact) bool { return c.Address == notice.Contact && len(c.NewKeys) > 0 })
		if again = i >= 0; again {
			d.command("accepts a key of "+notice.Contact, func() error {
				return d.engine.AcceptKey(notice.Contact, contacts[i].NewKeys[0].Fingerprint)
			})
		}
	}
}

func (d *device) threads() []lwe.Thread {
	threads, err := d.engine.Threads()
	d.w.must(err, "listing the threads of "+d.name)
	for _, listed := range threads {
		d.w.thread(listed.ID).watchLocks(d, listed)
	}
	return threads
}

// steer takes one of the owner's steps, after a look at the thread's failures.
func (d *device) steer(t *thread, verb string, do func(e *lwe.Engine, thread, reason string) error) {
	status, err := d.engine.Status(t.short)
	d.w.must(err, "asking "+d.name+" for the status")
	for _, failure := range status.Failures {
		d.w.log(d.name, "sees the failure %s: %s", failure.Name, failure.Reason)
		d.w.seen["failure: "+failure.Name]++
		t.failures = append(t.failures, failure.Name)
	}
	if d.command(verb+" "+t.short, func() error { return do(d.engine, t.short, "") }) {
		steps := d.steps(t.id)
		t.deeds = append(t.deeds, &deed{step: steps[len(steps)-1].id, on: d})
	}
}

// timerIsDue reports whether an agent on the device would have woken by itself.
func (d *device) timerIsDue() (due bool) {
	d.inspect(func(tx *store.Tx) {
		next := tx.NextTimer(time.UnixMicro(1))
		due = !next.IsZero() && !next.After(d.w.now.Add(d.skew))
	})
	return due
}

// calmDown stops the faults, and lets people and time do their work until everything has come to rest.
func (w *World) calmDown() {
	w.log("", "the faults stop")
	clear(w.odds)
	for _, p := range w.people {
		p.server.downUntil = time.Time{}
	}
	end, closed := w.now.Add(patience), 0
	for pause := 25 * time.Minute; w.violation == nil; {
		if w.bustle() {
			pause = 25 * time.Minute
		}
		unrest := w.unrest()
		if unrest == nil && len(w.post) == 0 {
			return
		}
		if unrest != nil && w.now.After(end) {
			// Between clocks that are far apart, each timer of a path can take most of that time.
			before := closed
			if closed, end = w.tasksClosed(), w.now.Add(patience); closed == before || w.now.Sub(w.began) > 8*patience {
				w.breaks(unrest.Promise, "%v after the last task, %s", patience, unrest.Detail)
			}
		}
		w.wait(pause)
		if pause = min(5*pause, 8*day); pause > day {
			for _, d := range w.devices() {
				d.busy = true
			}
		}
	}
}

func (w *World) tasksClosed() (closed int) {
	for _, t := range w.threads {
		closed += len(where(t.referee().steps(t.id), step.closes))
	}
	return closed
}

// bustle lets all happen that needs no time to pass, and reports whether anyone had a task to do.
func (w *World) bustle() (worked bool) {
	const maxRounds = 100
	for range maxRounds {
		moved := w.agency.work()
		for _, d := range w.devices() {
			if w.deliver(); !d.hasNews() && d.attended || w.violation != nil {
				continue
			}
			moved, d.attended = true, true
			if d.hasNews() {
				d.sync()
			}
			d.attend()
			if tasks := where(d.todo(), d.needsPerson); len(tasks) > 0 {
				worked = true
				d.complete(tasks[0])
				d.sync()
				d.attended = false
			}
		}
		if !moved {
			return worked
		}
	}
	w.breaks(Ends, "mail is still moving after %d rounds without a fault", maxRounds)
	return worked
}
