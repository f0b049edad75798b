package sim

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/store"
	"example.org/lwe/lwe"
)

func TestASeedReplaysExactly(t *testing.T) {
	traces := map[string]bool{}
	for seed, shape := range []string{"splitter", "external", "serial number", "any piece as a subflow", Steered} {
		var runs [2]string
		for i := range runs {
			w := world(t, uint64(seed))
			w.featured = shape
			_ = w.Run() // a schedule that fails has to replay too
			runs[i] = w.Trace()
		}
		if runs[0] != runs[1] {
			t.Fatalf("the seed %d gave\n%s\nand then\n%s", seed, runs[0], runs[1])
		}
		if traces[runs[0]] {
			t.Fatalf("the seed %d gave the trace of an earlier one", seed)
		}
		traces[runs[0]] = true
	}
}

// tamper changes a home behind its engine's back, as a bug would.
func tamper(d *device, change func(*store.Tx, *thread)) {
	d.inspect(func(*store.Tx) {})
	d.w.must(d.probe.Update(func(tx *store.Tx) error {
		for _, t := range d.w.threads {
			change(tx, t)
		}
		return nil
	}), "tampering")
}

// pretend changes the simulator's record of every activity, so that the engines seem to ignore what the path says.
func pretend(d *device, change func(*activity)) {
	for _, t := range d.w.threads {
		for _, a := range t.activities {
			change(a)
		}
	}
}

func makeUpReceipts(d *device) {
	tamper(d, func(tx *store.Tx, t *thread) {
		for _, link := range tx.Links(t.id) {
			for _, item := range tx.Unconfirmed(t.id, link.Peer) {
				item.State = store.Confirmed
				tx.SaveItem(item)
			}
		}
	})
}

func TestSabotageIsFound(t *testing.T) {
	for _, sabotage := range []struct {
		name   string
		breaks Promise
		do     func(*device)
	}{
		{"a client makes up receipts", Truthful, makeUpReceipts},
		{"a client drops its tasks", Ends, func(d *device) {
			tamper(d, func(tx *store.Tx, t *thread) {
				for _, task := range tx.TasksOf(t.id) {
					tx.RemoveTask(task)
				}
			})
		}},
		{"a client forgets a step that it has not sent", StepsKept, func(d *device) {
			tasks := where(d.todo(), d.needsPerson)
			if len(tasks) > 0 && d.address == d.w.thread(tasks[0].Thread).owner {
				putBack := copyHome(d)
				d.steer(d.w.thread(tasks[0].Thread), "cancels", (*lwe.Engine).Cancel)
				putBack()
			}
		}},
		{"a home is put back from an old copy", Once, func(d *device) {
			if tasks := where(d.todo(), d.needsPerson); len(tasks) > 0 && len(d.devices) == 1 {
				putBack := copyHome(d)
				d.complete(tasks[0])
				d.sync()
				putBack()
				d.complete(tasks[0])
			}
		}},
		{"edits are wiped from a task's folder", EditsKept, func(d *device) {
			for _, task := range where(d.todo(), d.needsPerson) {
				if k := d.begin(task); k != nil && k.added[notes] != "" {
					file := filepath.Join(k.page.Folder, "notes.txt")
					d.w.must(os.WriteFile(file, []byte(blankText), 0o600), "wiping")
				}
			}
		}},
		{"a client knows nothing of a milestone", Waits, func(d *device) {
			pretend(d, func(a *activity) { a.after = "approved" })
		}},
		{"a client knows nothing of a lock", Waits, func(d *device) {
			pretend(d, func(a *activity) { a.lock = "all" })
		}},
		{"a client sends no letters", Letters, func(d *device) {
			pretend(d, func(a *activity) { a.letter = letterSubject + "0." })
		}},
		{"a client shows another value", Agree, swapRemarks},
		{"a part reaches someone who may not read it", Private, func(d *device) {
			for _, t := range d.w.threads {
				for _, s := range t.referee().steps(t.id) {
					if s.Writes[terms] != "" {
						tamper(d, func(tx *store.Tx, _ *thread) {
							tx.AddPart(store.Part{Thread: t.id, Hash: s.Writes[terms], Salt: []byte{}})
						})
					}
				}
			}
		}},
		{"a client files the person's own mail", OwnMail, func(d *device) {
			tamper(d, func(tx *store.Tx, _ *thread) {
				tx.AddUnfiled(d.address, d.server.inbox.place(&mail{uid: 1}), "")
			})
		}},
	} {
		t.Run(sabotage.name, func(t *testing.T) { isFound(t, "", sabotage.breaks, "", sabotage.do) })
	}
}

// isFound runs schedules with a shape until the sabotage has broken the promise, in the given words.
func isFound(t *testing.T, shape string, breaks Promise, words string, sabotage func(*device)) {
	var found []string
	for seed := uint64(1); seed <= 60; seed++ {
		w := world(t, seed)
		if w.featured = cmp.Or(shape, w.featured); shape == "" && w.featured == Steered {
			continue // it is slow, and has sabotages of its own
		}
		w.actions = append(w.actions, action{weight: 40, do: sabotage})
		if broken := w.Run(); broken != nil && broken.Promise == breaks && strings.Contains(broken.Detail, words) {
			return
		} else if broken != nil {
			found = append(found, broken.Error())
		}
	}
	t.Errorf("no schedule broke %q, but %q", breaks, found)
}

func TestSabotageOfAPatternIsFound(t *testing.T) {
	pretending := func(change func(*activity)) func(*device) { return func(d *device) { pretend(d, change) } }
	everyRule := func(change func(*rule)) func(*device) {
		return pretending(func(a *activity) {
			for i := range a.rules {
				change(&a.rules[i])
			}
		})
	}
	everyThread := func(change func(*thread)) func(*device) {
		return func(d *device) {
			for _, t := range d.w.threads {
				change(t)
			}
		}
	}
	for _, sabotage := range []struct {
		name, shape string
		breaks      Promise
		words       string
		do          func(*device)
	}{
		{"the counter starts again", "serial number", Numbers, "both have", func(d *device) {
			for _, d := range d.w.registrar().inUse() {
				tamper(d, func(tx *store.Tx, _ *thread) { tx.SetLocal("serial number Generated", "0") })
			}
		}},
		{"a document gets no number", "sequence", Numbers, "has had 0", everyThread(func(t *thread) {
			t.giver = t.activities[0]
		})},
		{"the wrong person is chosen", "staff list", Staffed, "were chosen", pretending(func(a *activity) {
			if a.staffed != nil {
				a.staffed.candidates = nil
			}
		})},
		{"a condition is ignored", "conditions", Ruled, "is false", everyRule(func(r *rule) {
			r.barred = r.barred || r.when != "done"
		})},
		{"a rule is passed over", "conditions", Ruled, "has not acted", everyRule(func(r *rule) {
			r.barred = r.barred && r.when == "done"
		})},
		{"a rule on done sends nothing", "conditions", Letters, "went 0 times", everyRule(func(r *rule) {
			r.barred = r.barred && r.when != "done"
		})},
		{"a rule acts on another part", "changed", Ruled, "no other branch", everyRule(func(r *rule) { r.watches = "none" })},
		{"a failure is hidden", "fail", Ruled, "never shown", everyRule(func(r *rule) { r.fails = "hidden" })},
		{"a thread fails without cause", "fail on done", Ruled, "gave cause", everyRule(func(r *rule) { r.fails = "" })},
		{"the time zone is ignored", "dates", Timely, "was shown", everyThread(func(t *thread) {
			t.zone = time.FixedZone("", 60)
		})},
		{"holidays are ignored", "dates", Timely, "was shown", everyThread(func(t *thread) { t.holidays = nil })},
		{"a rule acts early", "dates", Timely, "came at", everyRule(func(r *rule) { r.when = "due+90d" })},
		{"a recursion goes too deep", "recursion", Composed, "levels down", pretending(func(a *activity) {
			a.depth = min(a.depth, 1)
		})},
		{"a contractor's work is dropped", "external", EditsKept, "of the job", everyThread(func(t *thread) {
			for _, j := range t.jobs {
				j.edit = "another edit"
			}
		})},
		{"a contractor sees too much", "external", Private, "contractor", pretending(func(a *activity) {
			if a.order != "" {
				a.read = nil
			}
		})},
		{"a client forgets its job", "external", Ends, "intermediary still has", func(d *device) {
			for _, task := range where(d.todo(), func(task lwe.Task) bool { return task.Job != "" }) {
				takeBack(d)
				tamper(d, func(tx *store.Tx, _ *thread) { tx.RemoveJob(task.Job) })
			}
		}},
	} {
		t.Run(sabotage.name, func(t *testing.T) { isFound(t, sabotage.shape, sabotage.breaks, sabotage.words, sabotage.do) })
	}
}

// copyHome returns a function that puts the home back as it is now.
func copyHome(d *device) (putBack func()) {
	closed := func(work func() error) {
		d.w.must(d.close(), "closing")
		d.w.must(d.closeProbe(), "closing")
		d.probe = nil
		d.w.must(work(), "copying a home")
		d.open()
	}
	old := d.dir + "-old"
	closed(func() error { return os.CopyFS(old, os.DirFS(d.dir)) })
	return func() {
		closed(func() error { return errors.Join(os.RemoveAll(d.dir), os.Rename(old, d.dir)) })
		clear(d.work)
	}
}

// swapRemarks gives a device other remarks than those that were written, before they reach it.
func swapRemarks(d *device) {
	for _, t := range d.w.threads {
		for _, s := range t.referee().steps(t.id) {
			if hash := s.Writes[remarks]; hash != "" && d.address != t.owner {
				tamper(d, func(tx *store.Tx, _ *thread) {
					content := tx.Prepare(strings.NewReader(`"other remarks"`))
					tx.AddPart(store.Part{
						Thread: t.id, Hash: hash, Author: s.By, Name: remarks, Salt: []byte{}, Content: content,
					})
				})
			}
		}
	}
}
