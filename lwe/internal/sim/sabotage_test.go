package sim

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/internal/store"
	"example.org/lwe/lwe"
)

func TestASeedReplaysExactly(t *testing.T) {
	traces := map[string]bool{}
	for seed := range uint64(4) {
		var runs [2]string
		for i := range runs {
			w := world(t, seed)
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
		t.Run(sabotage.name, func(t *testing.T) {
			var found []Promise
			for seed := uint64(1); seed <= 60 && !slices.Contains(found, sabotage.breaks); seed++ {
				w := world(t, seed)
				w.actions = append(w.actions, action{weight: 40, do: sabotage.do})
				if broken := w.Run(); broken != nil {
					found = append(found, broken.Promise)
				}
			}
			if !slices.Contains(found, sabotage.breaks) {
				t.Errorf("no schedule broke %q, but %q", sabotage.breaks, found)
			}
		})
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
