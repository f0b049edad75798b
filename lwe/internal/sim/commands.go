package sim

import (
	"context"
	"fmt"
	"strings"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// record gives a command that records a step, and reports whether it has.
func (d *device) record(t *thread, what string, do func() error) bool {
	had := len(d.steps(t.id))
	d.command(what, do)
	added := d.steps(t.id)[had:]
	if len(added) > 0 {
		t.deeds = append(t.deeds, &deed{step: added[0].id, on: d})
	}
	return len(added) > 0
}

func (d *device) raise(t *thread, s *signal) bool {
	var in lwe.Input
	if s.names != "" {
		in.Roles = map[string][]string{s.names: {pick(d.w, d.w.people...).address}}
	}
	return d.record(t, fmt.Sprintf("raises %s in %s %v", s.name, t.short, in.Roles),
		func() error { return d.engine.Signal(t.short, s.name, in) })
}

// raiseAny raises a signal, whether or not anything waits for it.
func raiseAny(d *device) {
	for _, listed := range d.threads() {
		t := d.w.thread(listed.ID)
		allowed := where(t.signals, func(s *signal) bool {
			return (d.address == t.starter || t.cast[s.by[1]][0] == d.address) &&
				(t.turnsLeft > 0 || !strings.HasPrefix(s.name, again))
		})
		if len(allowed) == 0 || d.w.steered() || listed.State != patterns.Running {
			continue
		}
		s := pick(d.w, allowed...)
		if strings.HasPrefix(s.name, again) {
			t.turnsLeft--
		}
		d.raise(t, s)
		return
	}
}

// raiseAwaited has the starter raise a signal for each task that they see waiting for one, once. A choice with a time
// is often left to that.
func (d *device) raiseAwaited(listed lwe.Thread) {
	t := d.w.thread(listed.ID)
	for _, open := range listed.Open {
		wait := fmt.Sprint(d.name, open.Activity, open.Item, open.Since.UnixMicro())
		awaited := where(t.signals, func(s *signal) bool { return strings.Contains(open.Waits, `"`+s.name+`"`) })
		if d.address != t.starter || t.answered[wait] || len(awaited) == 0 || d.w.violation != nil {
			continue
		}
		s := awaited[0]
		if len(awaited) > 1 && t.turnsLeft > 0 && d.w.chance(60) {
			s = awaited[1]
			t.turnsLeft--
		}
		t.answered[wait] = open.Choice && !open.Due.IsZero() && d.w.chance(50) || d.raise(t, s)
	}
}

// movePooled claims a task, or releases one that was claimed.
func movePooled(d *device) {
	for _, task := range d.todo() {
		verb, move := "claims", d.engine.Claim
		if task.Claimed {
			verb, move = "releases", d.engine.Release
		} else if !task.Pool {
			continue
		}
		if d.record(d.w.thread(task.Thread), verb+" "+task.ID, func() error {
			return move(context.Background(), task.ID)
		}) && task.Claimed {
			delete(d.work, task.ID)
		}
		return
	}
}

// errands returns whom the holder asks first, if anyone.
func (k *work) errands(t *thread) []patterns.Errand {
	w := t.w
	if !k.page.MayAsk || t.asksLeft == 0 || !w.chance(70) {
		return nil
	}
	t.asksLeft--
	others := where(w.people, func(p *person) bool { return p != k.on.person })
	var errands []patterns.Errand
	for range pick(w, 1, 1, 2) {
		// Someone who has another vote on the same question may only read.
		a := t.activity(k.task.Activity)
		edit := w.chance(50) && !a.counted && a.question == "" && !w.steered()
		errands = append(errands, patterns.Errand{Holder: pick(w, others...).address, Edit: edit})
	}
	return errands
}
