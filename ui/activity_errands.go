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

// errandList is the people whom a holder is about to ask, in order.
type errandList struct {
	desk *desk
	rows []*errandRow
	slot *kit.Slot
}

type errandRow struct {
	person, title, instructions *kit.Entry
	rights                      *kit.Switch
}

const mayComment, mayEdit = 0, 1

func newErrandList(d *desk, errands []patterns.Errand) *errandList {
	l := &errandList{desk: d, slot: kit.NewSlot()}
	for _, errand := range errands {
		l.add(errand)
	}
	if len(errands) == 0 {
		l.add(patterns.Errand{})
	}
	return l
}

func (l *errandList) add(errand patterns.Errand) {
	row := &errandRow{
		person: form.NewPeople(false, l.desk.addresses), title: kit.NewEntry(lang.L("Give your opinion")),
		instructions: kit.NewEntry(lang.L("Optional")),
		rights:       kit.NewSwitch(mayComment, nil, lang.L("Read and comment"), lang.L("Also edit what I may")),
	}
	row.person.Text, row.title.Text, row.instructions.Text = errand.Holder, errand.Title, errand.Instructions
	if errand.Edit {
		row.rights.Choose(mayEdit)
	}
	l.rows = append(l.rows, row)
	l.show()
}

func (l *errandList) show() {
	var wells []kit.Object
	for i, row := range l.rows {
		label := lang.L("Whom to ask")
		if i > 0 {
			label = lang.L("And then")
		}
		remove := kit.NewButton(kit.Tool, look.Bin, lang.L("Remove this person"), func() {
			l.rows = slices.Delete(l.rows, i, i+1)
			l.show()
		})
		wells = append(wells, kit.Well(
			kit.Grid(200, 10, kit.Field(label, row.person), kit.Field(lang.L("What they are to do"), row.title)),
			kit.Field(lang.L("Instructions"), row.instructions),
			kit.Row(8, row.rights, kit.Grow(), when(len(l.rows) > 1, remove))))
	}
	l.slot.Set(kit.Column(10, wells...))
}

func (l *errandList) another() {
	l.add(patterns.Errand{})
	l.desk.app.settle()
	kit.FocusFirst(l.rows[len(l.rows)-1].person)
}

// typed leaves out the rows in which nothing is typed. The engine judges the rest.
func (l *errandList) typed() []patterns.Errand {
	var errands []patterns.Errand
	for _, row := range l.rows {
		errand := patterns.Errand{
			Holder: strings.Join(form.Addresses(row.person.Text), ", "), Title: row.title.Text,
			Instructions: row.instructions.Text, Edit: row.rights.Chosen() == mayEdit,
		}
		if errand.Holder+errand.Title+errand.Instructions != "" {
			errands = append(errands, errand)
		}
	}
	return errands
}

// askFirst finds out whom the holder wants to ask before they decide.
func (a *activity) askFirst() {
	d, w := a.desk, a.draft
	w.flush()
	list := newErrandList(d, w.errands)
	var in lwe.Input
	var planned lwe.Handover
	d.app.ask(question{
		title: lang.L("Ask someone first"), verb: lang.L("Next…"),
		body: []kit.Object{
			kit.Para(lang.L("The document goes to each person in turn, who sees what you see. "+
				"Then the task comes back to you. Its deadline does not move."), kit.Body),
			list.slot.Box, kit.Flow(0, link(look.Plus, lang.L("Add a person"), list.another))},
		prepare: func() func() error {
			w.errands = list.typed()
			in = w.input()
			in.Errands = w.errands
			return func() (err error) {
				if len(in.Errands) == 0 {
					return errors.New(lang.L("Name someone to ask."))
				}
				planned, err = d.engine.Preview(a.id, in)
				return err
			}
		},
		done: func() { a.confirmErrands(in, planned) },
	})
}

func (a *activity) confirmErrands(in lwe.Input, planned lwe.Handover) {
	d := a.desk
	later := kit.Each(10, in.Errands[1:], func(errand patterns.Errand) kit.Object {
		return personLine(errand.Holder, errand.Holder, joined(lang.L("In their turn"), errand.Title))
	})
	d.app.ask(question{
		title: lang.L("Ask and send?"), verb: lang.L("Send"),
		body: []kit.Object{kit.Para(joined(titled(a.task.Title, a.task.Item), a.task.ThreadTitle), kit.Muted),
			warnings(a.task.Warnings), d.handover(planned), later,
			kit.Para(lang.L("Afterwards the task comes back to you."), kit.Body),
			when(in.Comment != "", kit.Well(kit.Prose(in.Comment, kit.Body)))},
		prepare: just(func() error {
			_, err := d.engine.Done(d.app.ctx, a.id, in)
			return err
		}),
		done: d.saying(fmt.Sprintf(lang.L("Asked: %s"), in.Errands[0].Holder)),
	})
}
