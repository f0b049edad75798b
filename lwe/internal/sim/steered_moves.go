package sim

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// seat is a thread as one device shows it to someone who means to steer it.
type seat struct {
	*device
	t      *thread
	status lwe.Status
	// move names what they are about to do.
	move string
}

// move is a way of steering. It reports whether it was made from that seat.
type move struct {
	name string
	make func(seat) bool
}

// moves lists the ways of steering. A new one joins the simulator here.
func moves() []*move {
	all := []*move{
		{"delegate", seat.delegate},
		{"send back", seat.sendBack},
		{"send back", seat.sendBack}, // twice, since it is seldom possible
		{"recall", seat.recall},
		{"drop a recall", seat.dropRecall},
		{"cover", seat.cover},
		{"nudge", seat.nudge},
		{"reassign", seat.reassign},
		{"takeover", seat.takeTasks},
		{"pause", seat.pause},
		{"cancel", seat.cancelThread},
		{"reopen", seat.reopen},
		{"replace a file", seat.replaceFile},
		{"hand over", seat.handOver},
		{"deputy", seat.deputise},
		{"fail a thread", func(s seat) bool { return s.underWay() && s.failThread() }},
		{"fail a finished thread", func(s seat) bool { return s.status.State == patterns.Finished && s.failThread() }},
	}
	for _, failure := range []string{retried, passedOver, fatal, unforeseen} {
		all = append(all, &move{"fail a task", func(s seat) bool { return s.failTask(failure) }})
	}
	for _, way := range ways() {
		all = append(all, &move{resumeName(way), func(s seat) bool { return s.failAndResume(way) }})
	}
	for _, revision := range []string{addActivity, swapSubflow, addTree, changeView, changeRole} {
		all = append(all, &move{revision, seat.amend})
	}
	return all
}

func ways() []lwe.Way { return []lwe.Way{"", lwe.Retry, lwe.Skip, lwe.Keep} }

func resumeName(way lwe.Way) string { return strings.TrimSpace("resume " + string(way)) }

// The words of the refusals that people have to expect, since they choose at random. Any other breaks a promise.
const (
	unfit       = "cannot be both|and so cannot be|two votes|is already with|name someone in their place|"
	unavailable = "has paused the thread|"
	stopped     = "has ended the thread since|"
)

// sit returns the device's seat in a thread, if it has one. An owner sees the failures there.
func (d *device) sit(t *thread, move string) (seat, bool) {
	status, err := d.engine.Status(t.short)
	for _, failure := range status.Failures {
		if status.Owned && !slices.Contains(t.failures, failure.Name) {
			d.w.log(d.name, "sees the failure %s: %s", failure.Name, failure.Reason)
			d.w.seen["failure: "+strings.TrimRight(failure.Name, "0123456789")]++
			t.failures = append(t.failures, failure.Name)
		}
	}
	return seat{d, t, status, move}, err == nil && status.State != patterns.Cancelled
}

// try gives a command, notes the steps that it has recorded in any thread, and reports whether there are any.
func (s seat) try(what, refusals string, do func() error) (recorded bool) {
	w, had := s.w, map[*thread]int{}
	for _, t := range w.threads {
		had[t] = len(s.steps(t.id))
	}
	s.command(fmt.Sprintf("%s in %s: %s", s.move, s.t.short, what), func() error {
		err := do()
		if err != nil && slices.ContainsFunc(strings.Split(refusals, "|"),
			func(words string) bool { return words != "" && strings.Contains(err.Error(), words) }) {
			w.log(s.name, "  is refused: %v", err)
			w.seen["refused: "+s.move]++
			return nil
		}
		return err
	})
	for _, t := range w.threads {
		for _, added := range s.steps(t.id)[had[t]:] {
			w.log(s.name, "  the step is %s, a %s", home.Short(added.id), added.Kind)
			if added.Kind != patterns.KindAct && added.Failure != patterns.FailureUndeliverable {
				t.deeds, recorded = append(t.deeds, &deed{step: added.id, on: s.device, move: s.move}), true
			}
		}
	}
	return recorded
}

func (s seat) underWay() bool { return s.status.State != patterns.Finished }

func (s seat) owns() bool { return s.status.Owned && s.underWay() }

func (s seat) controls() lwe.Controls {
	controls, err := s.engine.Controls(s.t.short)
	s.w.must(err, "asking "+s.name+" what there is to steer")
	return controls
}

// task returns one of the person's, whatever its state.
func (s seat) task() (lwe.Task, bool) {
	if !slices.ContainsFunc(s.status.Open, func(open lwe.OpenTask) bool { return open.Task != "" }) {
		return lwe.Task{}, false
	}
	return anyOf(s.w, where(s.todo(), func(task lwe.Task) bool { return task.Thread == s.t.short }))
}

func (s seat) delegate() bool {
	task, found := s.task()
	return found && s.delegateTo(task, s.w.other(s.address))
}

func (s seat) delegateTo(task lwe.Task, to *person) bool {
	return s.try(fmt.Sprint(task.Activity, " ", task.ID, " to ", to.name), unfit,
		func() error { return s.engine.Delegate(context.Background(), task.ID, to.address, "") })
}

func (s seat) sendBack() bool {
	task, found := s.task()
	if !found {
		return false
	}
	controls, err := s.engine.TaskControls(task.ID)
	to, found := anyOf(s.w, controls.Earlier)
	return s.w.must(err, "asking what can be done with a task") && found &&
		s.try(fmt.Sprint(task.Activity, " ", task.ID, " to ", to.Activity), unavailable+stopped,
			func() error { return s.engine.SendBack(context.Background(), task.ID, to.Step, "Once more") })
}

func (s seat) recall() bool {
	title := s.controls().MayRecall
	return title != "" && s.try(title, "", func() error { return s.engine.Recall(s.t.short, "") })
}

// dropRecall gives up one that is waiting, or one that has only just left.
func (s seat) dropRecall() bool {
	if asking := s; len(s.controls().Recalling) == 0 {
		if asking.move = "recall"; !asking.recall() {
			return false
		}
		s.sync()
	}
	return len(s.controls().Recalling) > 0 && s.try("", "", func() error { return s.engine.DropRecall(s.t.short) })
}

// cover has a holder go away. Their own client or the owner's then takes the step, and often both.
func (s seat) cover() bool {
	if _, found := s.task(); !found {
		return false
	}
	today := s.w.now.Add(s.skew).In(s.zone)
	cover := lwe.Cover{By: s.w.other(s.address).address, Until: today.AddDate(0, 0, s.w.between(1, 2)).Format(time.DateOnly)}
	if s.w.chance(20) {
		cover.From = cover.Until
	}
	s.command(fmt.Sprintf("is away: %+v", cover), func() error { return s.engine.SetCover(cover) })
	s.sync()
	return true
}

func (s seat) nudge() bool {
	return s.owns() && s.try("", "are all yours|nobody could act|has no open task", func() error {
		_, err := s.engine.Nudge(s.t.short, "", "Please")
		return err
	})
}

// reassign changes one person of a role, by preference one that has an open task.
func (s seat) reassign() bool {
	if !s.owns() {
		return false
	}
	roles := where(s.controls().Roles, func(role patterns.Role) bool { return len(role.People) > 0 })
	if busy := where(roles, func(role patterns.Role) bool {
		return slices.ContainsFunc(s.status.Open, func(open lwe.OpenTask) bool { return s.t.activity(open.Activity).by == role.Name })
	}); len(busy) > 0 && s.w.chance(70) {
		roles = busy
	}
	role := pick(s.w, roles...)
	joiner, found := anyOf(s.w, where(s.w.people, func(p *person) bool { return p.trusts && !slices.Contains(role.People, p.address) }))
	if !found {
		return false
	}
	people := slices.Clone(role.People)
	people[s.w.random.IntN(len(people))] = joiner.address
	return s.try(fmt.Sprint(role.Name, " to ", people), unfit,
		func() error { return s.engine.Reassign(s.t.short, map[string][]string{role.Name: people}, "") })
}

func (s seat) takeTasks() bool {
	open, found := anyOf(s.w, s.status.Open)
	return s.owns() && found && s.takeTasksOf(open.Holder)
}

func (s seat) takeTasksOf(holder string) bool {
	to := s.w.other(holder)
	return s.try(holder+" to "+to.name, unfit+"has no open task", func() error { return s.engine.TakeOver(s.t.short, holder, to.address, "") })
}

func (s seat) pause() bool {
	return s.owns() && s.try("", "is already paused", func() error { return s.engine.Pause(s.t.short, "") })
}

// cancelThread comes late in a schedule, since nothing can follow it.
func (s seat) cancelThread() bool {
	if !s.owns() || s.w.movesLeft > 2 || !s.w.chance(50) {
		return false
	}
	s.t.cancelled = true
	return s.try("", "", func() error { return s.engine.Cancel(s.t.short, "") })
}

func (s seat) resume(way lwe.Way) bool {
	if !s.owns() || s.status.State != patterns.Failed && (s.status.State != patterns.Paused || way != "") {
		return false
	}
	// An earlier try may have opened a recovery, which counts as no move.
	if now, _ := s.sit(s.t, s.move); now.status.State != s.status.State {
		return false
	}
	refusals := "mail still does not reach|"
	if way == lwe.Skip {
		refusals += "nothing can be skipped|somebody has to decide it"
	}
	return s.resumeBy(way, func() bool {
		return s.try("", refusals, func() error { return s.engine.Recover(s.t.short, way, "") })
	})
}

// failAndResume is resume, for which an owner who has nothing to resume may first give up a task of their own.
func (s seat) failAndResume(way lwe.Way) bool {
	if failing := s; s.owns() && s.status.State == patterns.Running && s.w.chance(25) {
		if failing.move = "fail a task"; !failing.failTask(unforeseen) {
			return false
		}
		s, _ = s.sit(s.t, s.move)
		s.resume(way)
		return true
	}
	return s.resume(way)
}

func (s seat) reopen() bool {
	if !s.status.Owned {
		return false
	}
	earlier := s.controls().Earlier
	to, found := anyOf(s.w, earlier[:min(len(earlier), 4)])
	return found && s.try(to.Activity+" "+to.Step, stopped, func() error { return s.engine.Reopen(s.t.short, to.Step, "") })
}

func (s seat) replaceFile() bool {
	if !s.owns() {
		return false
	}
	name := strings.TrimPrefix(pick(s.w, notes, annex), patterns.FilePrefix)
	file := filepath.Join(s.w.dir, name)
	s.w.must(os.WriteFile(file, []byte(textOf([]string{fmt.Sprint("replaced ", s.w.next())})), 0o600), "writing a file")
	return s.try(name, "", func() error { return s.engine.ReplaceFile(s.t.short, "", file, "") })
}

// amend revises the path as the move says. The revision stays in the owner's folder even if it is refused.
func (s seat) amend() bool {
	if !s.owns() {
		return false
	}
	s.t.revisions[s.move]()
	amendment := lwe.Amendment{Path: s.t.load(), Roles: s.t.roles(), All: s.w.chance(50)}
	known := s.controls().Roles
	maps.DeleteFunc(amendment.Roles, func(name string, _ []string) bool {
		return slices.ContainsFunc(known, func(role patterns.Role) bool { return role.Name == name && len(role.People) > 0 })
	})
	const refusals = unfit + "the amended path lacks it|nothing to amend|would change whether"
	return amendment.Path != nil && s.try(fmt.Sprint(amendment.Roles), refusals, func() error {
		_, err := s.engine.Amend(s.t.short, amendment)
		return err
	})
}

// handOver has someone leave, on their own word or the owner's.
func (s seat) handOver() bool {
	leaver := s.address
	if open, found := anyOf(s.w, s.status.Open); found && s.status.Owned && s.w.chance(50) {
		leaver = open.Holder
	}
	return s.underWay() && s.succeed(leaver)
}

// deputise has the deputy give away the place of an owner, who often stays away for a while.
func (s seat) deputise() bool {
	if !s.underWay() || !s.controls().Deputy {
		return false
	}
	for _, d := range some(s.w, 50, s.w.person(s.status.Owner).inUse()) {
		d.shutUntil = s.w.turn + s.w.between(1, 20)
	}
	return s.succeed(s.status.Owner)
}

func (s seat) succeed(leaver string) bool {
	succession := lwe.Succession{From: leaver, To: s.w.heir(leaver).address}
	if leaver != s.address || s.w.chance(50) {
		succession.Thread = s.t.short
	}
	return s.try(leaver+" to "+succession.To, unfit+"knows no thread with anything", func() error {
		_, err := s.engine.HandOver(succession)
		return err
	})
}

func (s seat) failTask(failure string) bool {
	task, found := s.task()
	// If the first activity were skipped, there would be no items for an "each".
	if found && task.Activity == "begin" &&
		slices.ContainsFunc(s.t.activities, func(a *activity) bool { return slices.Contains(a.keys, "each: items") }) {
		return false
	}
	if failure != unforeseen && s.w.chance(15) {
		failure = relayed
	}
	return found && s.try(fmt.Sprint(task.Activity, " ", task.ID, " with ", failure), unavailable+"is not a task that can fail|still waits for other",
		func() error { return s.engine.Fail(context.Background(), task.ID, failure, "") })
}

func (s seat) failThread() bool {
	failure := pick(s.w, retried, passedOver, fatal, relayed, unforeseen)
	return slices.ContainsFunc(s.status.Steps, func(step lwe.Step) bool { return step.By == s.address }) &&
		s.try(failure, "", func() error { return s.engine.Fail(context.Background(), s.t.short, failure, "") })
}
