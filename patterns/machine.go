package patterns

import (
	"fmt"
	"slices"
	"strconv"
	"time"
)

// maxRun is how many steps one call of [Machine.Run] takes before it gives up on a loop that never waits.
const maxRun = 1_000

// Action does a task in Go. It reads and sets the sheet's fields, and returns the outcome, or "" if there is only one.
type Action func(task Task, sheet *Sheet) (outcome string, err error)

// Machine runs one thread in memory as a state machine: its open tasks are the states, and it acts for every person.
// It runs no Lua services and sends no letters. It is not safe for concurrent use.
type Machine struct {
	thread  *Thread
	actions map[string]Action
	values  map[string]Value
	now     time.Time
}

// Start begins a thread at the given time. The tasks of an activity that has an action are done as soon as they are
// ready; the others wait for [Machine.Do]. People get made-up addresses, one for each role that the path leaves open.
func (p *Path) Start(now time.Time, actions map[string]Action) (*Machine, error) {
	names, open := make([]string, 0, len(p.model.Activities)), []string(nil)
	for i := range p.model.Activities {
		names = append(names, nameOf(p.activity(i)))
	}
	for name := range actions {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is an action for %q, which is not an activity%s", name,
				didYouMean(name, names))
		}
	}
	for _, role := range p.OpenRoles() {
		open = append(open, role.Name)
	}
	m := &Machine{thread: NewThread("0", nil), actions: actions, values: map[string]Value{}, now: now}
	m.thread.loaded = p
	step, err := p.Begin("machine@example.org").Complete(Decision{Roles: p.standIns(open, 1)}, m.keep)
	if err != nil {
		return nil, err
	}
	if err := m.add(step); err != nil {
		return nil, err
	}
	_, err = m.Run(now)
	return m, err
}

// Thread returns the machine's thread, to be asked for its state, tasks and history.
func (m *Machine) Thread() *Thread { return m.thread }

// Fields returns the latest value of every field.
func (m *Machine) Fields() Value {
	return (&Sheet{path: m.thread.path, doc: m.thread.present().current(), values: m.value}).fill().Fields()
}

// Do does the oldest task of the activity that is ready, and then whatever follows by itself. If the action fails, or
// leaves a field that the path refuses, the task stays open and nothing has changed.
func (m *Machine) Do(activity string, action Action) error {
	for _, task := range m.thread.Tasks() {
		if task.Activity == activity && m.ready(task) {
			if err := m.complete(task, action); err != nil {
				return err
			}
			_, err := m.Run(m.now)
			return err
		}
	}
	return fmt.Errorf("no task of %q is ready", activity)
}

// Signal raises a signal that the path declares, and does whatever follows by itself.
func (m *Machine) Signal(name string) error {
	declared, by := m.thread.path.model.Signal(name), m.thread.owner
	if raisers := m.thread.present().raisers(declared); len(raisers) > 0 {
		by = raisers[0]
	}
	step, err := m.thread.Signal(by, name, m.thread.path.standIns(declared.Names, 1), "")
	if err != nil {
		return err
	}
	if err := m.add(step); err != nil {
		return err
	}
	_, err = m.Run(m.now)
	return err
}

// Run moves the clock on to now, and does all that needs no caller: actions, automatic activities, choices, rules and
// locks. It returns when to call it again, or the zero time if nothing waits for the clock.
func (m *Machine) Run(now time.Time) (next time.Time, err error) {
	if now.After(m.now) {
		m.now = now
	}
	for range maxRun {
		var moved bool
		if moved, next, err = m.advance(); err != nil || !moved {
			return next, err
		}
	}
	return next, fmt.Errorf("the machine took %d steps without waiting; if that is no endless loop, call Run again",
		maxRun)
}

// advance takes one step, or returns when there will be one.
func (m *Machine) advance() (moved bool, next time.Time, err error) {
	await := func(at time.Time) {
		if at.After(m.now) && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	if m.thread.HasChores() {
		persons := []string{m.thread.owner}
		for task := range m.thread.described() {
			persons = append(persons, task.Holder)
		}
		started := func(id string) bool { return workable(m.thread.present(), m.thread.tasks[id]) }
		for _, person := range slices.Compact(persons) {
			step, found, at := m.thread.Chore(Clerk{Person: person, Now: m.now, Values: m.value, Started: started,
				Automatic: true, Informed: true})
			if found {
				return true, time.Time{}, m.add(step)
			}
			await(at)
		}
	}
	for task := range m.thread.described() {
		action := m.actions[task.Activity]
		if task.Short || task.Subflow {
			action = nil
		}
		if task.Short && task.Blocked == "" || m.ready(task) && (task.Auto || action != nil) {
			return true, time.Time{}, m.complete(task, action)
		}
		await(m.thread.NotBefore(task, m.value))
	}
	return false, next, nil
}

func (m *Machine) ready(task Task) bool {
	return task.Ready && task.Blocked == "" && !m.thread.NotBefore(task, m.value).After(m.now)
}

func (m *Machine) complete(task Task, action Action) error {
	open := m.thread.tasks[task.ID]
	sheet := m.thread.sheetOf(open, m.thread.present().arrivalsOf(open), m.value)
	decision := Decision{By: task.Holder, Roles: m.thread.path.standIns(sheet.seat.activity.Names, 1)}
	if action != nil {
		var err error
		if decision.Outcome, err = action(task, sheet); err != nil {
			return fmt.Errorf("%s: %w", task.Activity, err)
		}
	}
	if task.Short {
		decision.Roles = nil
	}
	step, err := sheet.Complete(decision, m.keep)
	if err != nil {
		return err
	}
	return m.add(step)
}

func (m *Machine) add(step Step) error {
	step.At = m.now.Round(0)
	if err := m.thread.admit(&unjudged{id: strconv.Itoa(len(m.thread.nodes)), step: step}); err != nil {
		return fmt.Errorf("a step was set aside, because %w", err)
	}
	return nil
}

// keep stores a value under a number in the form of a hash.
func (m *Machine) keep(_ string, v Value) string {
	number := strconv.Itoa(len(m.values))
	hash := standInHash[len(number):] + number
	m.values[hash] = v
	return hash
}

func (m *Machine) value(v Version) (Value, bool) {
	value, held := m.values[v.Hash]
	return value, held
}
