package ui

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/drawing"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// course is the diagram on a thread's page, with the steps of the activity that is selected in it.
type course struct {
	diagram       *drawing.View
	card, details *kit.Slot
	selected      string
}

func (v *threadView) newCourse(scrollPage func(*fyne.ScrollEvent)) *course {
	const highest = 420
	c := &course{diagram: v.desk.newDiagram(), card: kit.NewSlot(), details: kit.NewSlot()}
	c.diagram.InPage(highest, scrollPage)
	c.diagram.OnSelected = func(activity string) {
		c.selected = activity
		v.showSelected()
	}
	return c
}

func (v *threadView) showCourse(outline *patterns.Outline) {
	c := v.course
	if !reflect.DeepEqual(outline, c.diagram.Outline()) {
		c.diagram.Set(outline)
	}
	c.card.Show(true, func() kit.Object {
		key := kit.Row(5, kit.Chips(
			kit.Status{Text: lang.L("Done"), Tone: look.Good}, kit.Status{Text: lang.L("Here now"), Tone: look.Accent},
			kit.Status{Text: lang.L("Waits"), Tone: look.Warn}, kit.Status{Text: lang.L("Late"), Tone: look.Bad})...)
		return kit.Section(lang.L("Diagram"), key, c.diagram.Box, c.details.Box)
	})
	v.showSelected()
}

func (v *threadView) showSelected() {
	c := v.course
	var ids []string
	for _, n := range c.diagram.Outline().Nodes {
		if n.Owner() == c.selected {
			ids = append(ids, n.Steps...)
		}
	}
	steps := filter(v.status.Steps, func(s lwe.Step) bool { return slices.Contains(ids, s.ID) })
	c.details.Show([]any{c.selected, steps, v.revisions}, func() kit.Object {
		switch {
		case c.selected == "":
			return nil
		case len(steps) == 0:
			return kit.Para(lang.L("Nothing has been done at this activity yet."), kit.Muted)
		}
		return v.desk.timeline(v.id, steps, v.filesOf)
	})
}
