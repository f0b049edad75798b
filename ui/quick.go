package ui

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// The options of a quick route's order.
const (
	inTurn = iota
	atOnce
	someOfThem
)

// quickRoute is the page on which files are sent to people without a path.
type quickRoute struct {
	plain
	desk     *desk
	attached []string

	people, need, due, subject, message *kit.Entry
	purpose, order                      *kit.Switch
	as                                  *kit.Chooser
	body, files, count, plan, problem   *kit.Slot
	send                                *kit.Button
}

func newQuickRoute(d *desk) *quickRoute {
	q := &quickRoute{desk: d, body: kit.NewSlot(), plan: kit.NewSlot(), problem: kit.NewSlot()}
	q.name, q.send = lang.L("Send a document"), kit.NewButton(kit.Primary, look.Send, lang.L("Send"), q.submit)
	q.object = withFooter(sheet(q.body.Box), kit.Column(10, q.problem.Box, kit.Row(16, kit.Grow(q.plan.Box), q.send)))
	q.clear()
	return q
}

// clear makes an empty form.
func (q *quickRoute) clear() {
	d := q.desk
	q.attached, q.files, q.count = nil, kit.NewSlot(), kit.NewSlot()
	q.people, q.need = form.NewPeople(true, d.addresses), kit.NewEntry("")
	q.due, q.subject = kit.NewEntry(lang.L("A date, Friday, 3 days…")), kit.NewEntry(lang.L("The file's name"))
	q.message, q.need.Text = kit.NewTextArea(lang.L("Anything that they should know")), "1"
	q.due.Offer(look.Calendar, q.pickDay)
	for _, box := range []*kit.Entry{q.people, q.need, q.due} {
		box.OnChanged = func(string) { q.changed() }
	}
	changed := func(int) { q.changed() }
	q.purpose = kit.NewSwitch(0, changed, lang.L("Approve"), lang.L("Comment"), lang.L("Edit"))
	q.order = kit.NewSwitch(inTurn, changed, lang.L("One after another"), lang.L("All at once"), lang.L("Some of them"))
	var own []string
	for _, account := range d.accounts {
		own = append(append(own, account.Address), account.Aliases...)
	}
	q.as = kit.NewChooser("", own, nil)
	q.as.Selected = own[0]
	q.body.Set(kit.Column(14, kit.Para(q.name, kit.Title), q.files.Box, kit.Card(kit.Column(12,
		kit.Field(lang.L("To"), q.people,
			kit.Para(lang.L("They need no LWE: an ordinary reply will do."), kit.Small)),
		kit.Flow(20, kit.Field(lang.L("They are to"), q.purpose), kit.Field(lang.L("Who is asked"), q.order)), q.count.Box,
		kit.Grid(200, 12, kit.Field(lang.L("Deadline"), q.due), kit.Field(lang.L("Subject"), q.subject)),
		kit.Field(lang.L("Message"), q.message),
		when(len(own) > 1, kit.Field(lang.L("Your address"), q.as.Outlined()))))))
	q.showFiles()
}

func (q *quickRoute) pickDay() {
	var popUp *widget.PopUp
	popUp = widget.NewPopUp(widget.NewCalendar(q.desk.engine.Now(), func(day time.Time) {
		q.due.SetText(day.Format(time.DateOnly))
		popUp.Hide()
	}), q.desk.app.canvas())
	popUp.ShowAtRelativePosition(fyne.NewPos(0, q.due.Size().Height), q.due)
}

func (q *quickRoute) showFiles() {
	q.files.Set(kit.Card(kit.Column(10,
		kit.Each(10, q.attached, func(path string) kit.Object {
			name := filepath.Base(path)
			return badgeLine(look.File, look.Neutral, name, filepath.Dir(path),
				kit.NewButton(kit.Tool, look.Cross, fmt.Sprintf(lang.L("Remove %s"), name), func() {
					q.attached = filter(q.attached, func(other string) bool { return other != path })
					q.showFiles()
				}))
		}),
		kit.Well(kit.Row(8, kit.Para(lang.L("Drop files on this window to add them."), kit.Small),
			link(look.Plus, lang.L("Add a file…"), func() {
				q.desk.app.chooseFile(func(path string) { q.drop([]string{path}) })
			}))))))
	q.changed()
}

// changed says, beside the button, what pressing it will do.
func (q *quickRoute) changed() {
	q.problem.Set(nil)
	some := q.order.Chosen() == someOfThem
	q.count.Show(some, func() kit.Object {
		return when(some, kit.Field(lang.L("How many are enough"), kit.Row(0, kit.Wide(80, q.need))))
	})
	people, plan := form.Addresses(q.people.Text), lang.L("Choose files and people.")
	switch {
	case len(people) == 0:
	case q.order.Chosen() == inTurn || len(people) == 1:
		plan = fmt.Sprintf(lang.L("It goes to %s."), strings.Join(people, lang.L(", then to ")))
	case some:
		plan = fmt.Sprintf(lang.L("It goes to all %d now, and any %s of them will do."), len(people), q.need.Text)
	default:
		plan = fmt.Sprintf(lang.L("It goes to all %d now."), len(people))
	}
	plan += " " + lang.L("The result comes to your to-do list. Mail to people without LWE is not encrypted.")
	q.plan.Show(plan, func() kit.Object { return kit.Para(plan, kit.Small) })
	q.desk.app.settle()
}

func (q *quickRoute) focus() {
	if len(q.attached) == 0 {
		kit.FocusFirst(q.files.Box)
	} else {
		q.edit()
	}
}

func (q *quickRoute) edit()    { kit.FocusFirst(q.people) }
func (q *quickRoute) proceed() { q.send.Tapped(nil) }

func (q *quickRoute) drop(paths []string) bool {
	if slices.ContainsFunc(paths, func(path string) bool { return ending(path) == ".lwe" }) {
		return false
	}
	q.attached = append(q.attached, filter(paths, func(path string) bool { return !slices.Contains(q.attached, path) })...)
	q.showFiles()
	if q.people.Text == "" {
		q.edit()
	}
	return true
}

func (q *quickRoute) typed() (lwe.QuickRoute, error) {
	route := lwe.QuickRoute{
		Files: slices.Clone(q.attached), To: form.Addresses(q.people.Text), AtOnce: q.order.Chosen() != inTurn,
		Purpose: []lwe.Purpose{lwe.ToApprove, lwe.ToComment, lwe.ToEdit}[q.purpose.Chosen()],
		Due:     q.due.Text, Subject: q.subject.Text, Message: q.message.Text, As: q.as.Selected,
	}
	if q.order.Chosen() == someOfThem {
		if route.Need, _ = strconv.Atoi(strings.TrimSpace(q.need.Text)); route.Need < 1 {
			return route, errors.New(lang.L("Say in figures how many are enough: at least 1."))
		}
	}
	return route, nil
}

func (q *quickRoute) submit() {
	d := q.desk
	route, err := q.typed()
	if err != nil {
		q.problem.Set(kit.Banner(look.Bad, explain(err)))
		d.app.settle()
		return
	}
	q.send.Disable()
	inOrder(d.ctx, d.app, func() (lwe.Handover, error) { return d.engine.Send(d.app.ctx, route) },
		func(handover lwe.Handover, err error) {
			q.send.Enable()
			if err != nil {
				q.problem.Set(kit.Banner(look.Bad, explain(err)))
				return
			}
			q.clear()
			d.showThread(handover.Thread)
			d.app.toast.say(lang.L("On its way. LWE reads the answers whenever it is running."))
		})
}
