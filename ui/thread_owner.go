package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// picker is a drop-down list of things, of which one is always chosen. It must not be empty.
type picker[T any] struct {
	*kit.Chooser
	items []T
}

func newPicker[T any](items []T, first int, label func(T) string) picker[T] {
	var labels []string
	for _, item := range items {
		text := label(item)
		for n := 2; slices.Contains(labels, text); n++ { // the list tells its lines apart by their text
			text = fmt.Sprintf("%s (%d)", label(item), n)
		}
		labels = append(labels, text)
	}
	p := picker[T]{kit.NewChooser("", labels, nil), items}
	p.Selected = labels[max(first, 0)]
	return p
}

func (p picker[T]) picked() T { return p.items[p.SelectedIndex()] }

func (p picker[T]) field(label string) kit.Object { return kit.Field(label, p.Outlined()) }

// follow calls show with the choice now, and whenever it changes.
func (p picker[T]) follow(a *App, show func(T)) {
	show(p.picked())
	p.OnChanged = func(string) {
		show(p.picked())
		a.settle()
	}
}

func (d *desk) pickEarlier(all []lwe.Earlier, first int) picker[lwe.Earlier] {
	return newPicker(all, first, func(e lwe.Earlier) string { return joined(e.Title, d.who(e.Holder)) })
}

// onePerson returns the address in a box for one. The engine judges it.
func onePerson(typed string) (string, error) {
	switch people := form.Addresses(typed); len(people) {
	case 0:
		return "", errors.New(lang.L("Name someone, by their mail address."))
	case 1:
		return people[0], nil
	}
	return "", errors.New(lang.L("Name one person only."))
}

func (v *threadView) holders() []string {
	var all []string
	for _, open := range v.status.Open {
		if !slices.Contains(all, open.Holder) {
			all = append(all, open.Holder)
		}
	}
	return all
}

func (v *threadView) otherHolders() []string {
	return filter(v.holders(), func(holder string) bool { return !v.desk.mine(holder) })
}

// holding names a person with their open tasks.
func (v *threadView) holding(holder string) string {
	var titles []string
	for _, open := range v.status.Open {
		if open.Holder == holder && !slices.Contains(titles, open.Title) {
			titles = append(titles, open.Title)
		}
	}
	return joined(sentence(v.desk.who(holder)), strings.Join(titles, ", "))
}

func (v *threadView) nudge() {
	d, holders := v.desk, v.otherHolders()
	if len(holders) == 0 { // the thread has moved on since the menu opened
		return
	} else if len(holders) > 1 {
		holders = append([]string{""}, holders...)
	}
	whom := newPicker(holders, 0, func(holder string) string {
		if holder == "" {
			return lang.L("Everyone who could be working")
		}
		return v.holding(holder)
	})
	message := kit.NewEntry(lang.L("Optional"))
	var nudged []string
	submits(message, d.app.ask(question{
		title: lang.L("Nudge"), verb: lang.L("Send the reminder"),
		body: []kit.Object{kit.Para(lang.L("They get an ordinary mail about their task, and the history shows it."), kit.Body),
			whom.field(lang.L("Whom")), kit.Field(lang.L("Your message, for everyone to see"), message)},
		prepare: func() func() error {
			holder, text := whom.picked(), message.Text
			return func() (err error) {
				nudged, err = d.engine.Nudge(v.id, holder, text)
				return err
			}
		},
		done: func() { d.saying(fmt.Sprintf(lang.L("Nudged: %s"), strings.Join(nudged, ", ")))() },
	}))
}

// reassignment is one of the two ways to give work to someone else.
type reassignment struct {
	object  kit.Object
	prepare func(reason string) func() error
}

func (v *threadView) reassign() {
	ways, slot := []reassignment{v.byRole()}, kit.NewSlot()
	if len(v.holders()) > 0 {
		ways = append(ways, v.byPerson())
	}
	way := kit.NewSwitch(0, func(i int) { slot.Set(ways[i].object) }, lang.L("A role"), lang.L("One person's open tasks"))
	slot.Set(ways[0].object)
	v.desk.askWhy(question{
		title: lang.L("Reassign"), verb: lang.L("Reassign"), done: v.desk.saying(lang.L("Reassigned")),
		body: []kit.Object{when(len(ways) > 1, kit.Flow(0, way)), slot.Box},
	}, func(reason string) func() error { return ways[way.Chosen()].prepare(reason) })
}

func (v *threadView) byRole() reassignment {
	d, roles, waitedFor := v.desk, v.controls.Roles, v.otherHolders()
	likely := slices.IndexFunc(roles, func(r patterns.Role) bool {
		return slices.ContainsFunc(r.People, func(person string) bool { return slices.Contains(waitedFor, person) })
	})
	role := newPicker(roles, likely, func(r patterns.Role) string { return joined(r.Label, strings.Join(r.People, ", ")) })
	var people *form.Roles
	slot := kit.NewSlot()
	role.follow(d.app, func(r patterns.Role) {
		if r.Label = lang.L("Its people from now on"); !r.Many {
			r.Label, r.People = lang.L("Give it to"), nil
		}
		people = form.NewRoles([]patterns.Role{r}, nil, d.addresses, func() {})
		slot.Set(people.Object)
	})
	return reassignment{
		kit.Column(14, kit.Para(lang.L("The role's open and later tasks go to someone else, whether or not its holder ever answers."), kit.Body),
			role.field(lang.L("Role")), slot.Box),
		func(reason string) func() error {
			named := people.Named()
			return func() error {
				if len(named) == 0 {
					return errors.New(lang.L("Name someone, by their mail address."))
				}
				return d.engine.Reassign(v.id, named, reason)
			}
		},
	}
}

func (v *threadView) byPerson() reassignment {
	d, holders := v.desk, v.holders()
	from := newPicker(holders, slices.IndexFunc(holders, func(holder string) bool { return !d.mine(holder) }), v.holding)
	to := form.NewPeople(false, d.addresses)
	return reassignment{
		kit.Column(14, kit.Para(lang.L("Only the tasks that are open now move. The roles stay as they are."), kit.Body),
			from.field(lang.L("Whose tasks")), kit.Field(lang.L("Give them to"), to)),
		func(reason string) func() error {
			holder, typed := from.picked(), to.Text
			return func() error {
				successor, err := onePerson(typed)
				if err != nil {
					return err
				}
				return d.engine.TakeOver(v.id, holder, successor, reason)
			}
		},
	}
}

func (v *threadView) reopen() {
	if len(v.controls.Earlier) == 0 {
		return
	}
	d, activity := v.desk, v.desk.pickEarlier(v.controls.Earlier, 0)
	d.askWhy(question{
		title: lang.L("Reopen an activity"), verb: lang.L("Reopen"),
		body: []kit.Object{kit.Para(lang.L("It is done again, and so is what followed from it. "+
			"Open tasks that followed from it are withdrawn. The history keeps everything."), kit.Body),
			activity.field(lang.L("Activity, and who gets it"))},
	}, func(reason string) func() error {
		step := activity.picked().Step
		return func() error { return d.engine.Reopen(v.id, step, reason) }
	})
}

func (v *threadView) replaceFile() {
	if len(v.status.Files) == 0 {
		return
	}
	d := v.desk
	old, file := newPicker(v.status.Files, 0, func(f lwe.File) string { return f.Name }), d.app.fileBox()
	d.askWhy(question{
		title: lang.L("Replace a file"), verb: lang.L("Replace"), done: d.saying(lang.L("The file is replaced")),
		body: []kit.Object{kit.Para(lang.L("Every open and later task gets the new file, under the old name."), kit.Body),
			old.field(lang.L("File")), kit.Field(lang.L("Its new version"), file),
			kit.Note(look.Info, look.Muted, lang.L("Approvals of the old file then show as being of an earlier version."))},
	}, func(reason string) func() error {
		name, source := old.picked().Name, strings.Trim(file.Text, ` "`)
		return func() error {
			if source == "" {
				return errors.New(lang.L("Choose the new version of the file."))
			}
			return d.engine.ReplaceFile(v.id, name, source, reason)
		}
	})
}

// deputise hands the owner's part in this thread to the deputy, or to someone of the deputy's choice.
func (v *threadView) deputise() {
	d, owner := v.desk, v.status.Owner
	to := form.NewPeople(false, d.addresses)
	to.Text = d.accounts[0].Address
	d.handOver(lang.L("Take over from the owner"), to, func() (lwe.Succession, error) { return lwe.Succession{From: owner, Thread: v.id}, nil },
		kit.Para(fmt.Sprintf(lang.L("You are this thread's deputy. If %s cannot act, you can give their ownership, roles and tasks "+
			"to yourself or to someone else. Everyone sees that you did."), owner), kit.Body))
}
