package designer

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// addActivity asks for all that a new task, approval or parallel review needs. Without a route to put it on, it
// also asks where.
func (f *Forms) addActivity(route place) {
	a := design.Addition{Route: route, Shape: design.Task, Merger: lang.L("Collect the reviews")}
	meanings := []string{
		lang.L("Someone does something, and the document goes on."),
		lang.L("Someone approves, and the document goes on; or rejects, and the thread stops."),
		lang.L("Several roles get the document at the same time. It goes on when all have approved."),
	}
	meaning, title := kit.Para(meanings[a.Shape], kit.Small), kit.NewEntry(lang.L("Such as: Check the invoice"))
	who, roles := f.rolesBox()
	shape := kit.NewSwitch(int(a.Shape), func(i int) {
		a.Shape = design.Shape(i)
		meaning.Set(meanings[i])
	}, lang.L("Task"), lang.L("Approval"), lang.L("Parallel review"))
	var guard *expression
	condition, scope := kit.NewSlot(), place{design.Activities, f.activity}
	only := tick(lang.L("Only if a condition holds"), false, func(set bool) {
		guard = nil
		if condition.Set(nil); set {
			guard = f.newExpression(scope, suggestion(f.path(), scope), false, func(string) {})
			condition.Set(indented(guard.slot.Box))
			kit.Settle(f.host.Canvas)
			kit.Reveal(condition.Box)
		}
	})
	var added place
	f.ask(lang.L("Add an activity"), kit.Primary, lang.L("Add"), func(p *design.Path) (err error) {
		if a.Title, a.Roles, a.If = title.Text, roles(), ""; guard != nil {
			if a.If = guard.source; !guard.complete() {
				return errors.New(lang.L("The condition is not complete. Choose a field, and give it a value to compare with."))
			}
		}
		added, err = p.Add(a)
		return err
	}, func() { f.Show(added) },
		kit.Column(5, kit.Row(0, shape), meaning),
		kit.Grid(200, 12, kit.Field(lang.L("Title"), title), shown(route == nil, func() kit.Object { return f.after(&a) })),
		who, kit.Column(4, only, condition.Box))
	f.host.Canvas.Focus(title)
}

// after chooses the route on which an addition goes: at first, the chosen activity's main one.
func (f *Forms) after(a *design.Addition) kit.Object {
	var routes []place
	var options []option
	for _, activity := range f.entries(design.Activities) {
		for i, exit := range f.path().Exits(place{design.Activities, activity.key}) {
			label := activity.label
			if len(exit) > 3 {
				label = fmt.Sprintf(lang.L("%s, on “%s”"), label, design.Spoken(exit.Name()))
			}
			if activity.key == f.activity && i == 0 {
				a.Route = exit
			}
			routes, options = append(routes, exit), append(options, option{strconv.Itoa(len(routes)), label})
		}
	}
	chosen := slices.IndexFunc(routes, func(at place) bool { return slices.Equal(at, a.Route) })
	return shown(chosen >= 0, func() kit.Object {
		return kit.Field(lang.L("It comes after"), chooser(strconv.Itoa(chosen), options, func(key string) {
			i, _ := strconv.Atoi(key) // it is one of the numbers above
			a.Route = routes[i]
		}))
	})
}

// rolesBox is a box for the names of roles, which says which of them will be new.
func (f *Forms) rolesBox() (field kit.Object, labels func() []string) {
	usual := lang.L("Choose a role, or type the name of a new one. Put commas between several.")
	box, note := kit.NewEntry(lang.L("Such as: Manager")), kit.Para(usual, kit.Small)
	labels = func() []string {
		return slices.DeleteFunc(strings.FieldsFunc(box.Text, func(r rune) bool { return r == ',' || r == ';' }),
			func(label string) bool { return design.Slug(label) == "" })
	}
	box.OnChanged = func(string) {
		var fresh []string
		for _, label := range labels() {
			if f.path().RoleCalled(label) == "" {
				fresh = append(fresh, design.Spoken(design.Slug(label)))
			}
		}
		if note.Set(usual); fresh != nil {
			note.Set(fmt.Sprintf(lang.L("New roles: %s"), strings.Join(fresh, " · ")))
		}
	}
	box.Offer(look.Down, func() {
		offer(box, f.entries(design.Roles), func(o option) { box.SetText(strings.Join(append(labels(), o.label), ", ")) })
	})
	return kit.Field(lang.L("Who does it"), box, note), labels
}
