package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// place is one row of "Where it is": an open task with its holder, or with all the people of its pool.
type place struct {
	lwe.OpenTask
	holders []string
}

// places joins the lines that the engine gives for each person of a pool.
func places(open []lwe.OpenTask) []place {
	var all []place
	for _, t := range open {
		i := slices.IndexFunc(all, func(p place) bool {
			return t.Pool && p.Pool && p.Activity == t.Activity && p.Item == t.Item && p.Since.Equal(t.Since) &&
				!slices.Contains(p.holders, t.Holder)
		})
		if i < 0 {
			i, all = len(all), append(all, place{OpenTask: t})
		}
		all[i].holders, all[i].Task = append(all[i].holders, t.Holder), cmp.Or(all[i].Task, t.Task)
	}
	return all
}

func (v *threadView) place(p place) kit.Object {
	d, now := v.desk, v.desk.engine.Now()
	var people []string
	for _, holder := range p.holders {
		people = append(people, d.who(holder))
	}
	picture, title, with := kit.Avatar(p.Holder, 32), titled(p.Title, p.Item), lang.L("With %s since %s")
	states := []kit.Status{dueStatus(p.Due, now)}
	switch {
	case p.Choice:
		title, with = fmt.Sprintf(lang.L("After “%s”"), title), lang.L("Stays with %s since %s")
		states = []kit.Status{{Text: lang.L("Waiting"), Tone: look.Neutral}}
	case p.Pool:
		picture, with = kit.Badge(look.People, look.Accent, 32), lang.L("Offered to %s since %s")
		states = append(states, kit.Status{Text: lang.L("Pool"), Tone: look.Accent})
	}
	switch {
	case v.status.State == patterns.Paused: // the head of the page says what it waits for
		states, p.Waits = []kit.Status{pausedStatus()}, ""
	case p.Intermediary != "":
		states = append(states, kit.Status{Text: lang.L("For a contractor"), Tone: look.Neutral})
	case p.Waits != "" && !p.Choice:
		states = append(states, taskStatus(lwe.Task{State: lwe.Blocked}))
	}
	open := when(p.Task != "", link("", lang.L("Open task"), func() { d.showTask(p.Task) }))
	return kit.Column(4,
		kit.Row(10, picture, kit.Grow(kit.Column(0, kit.Line(title, kit.Body),
			kit.Para(fmt.Sprintf(with, strings.Join(people, ", "), brief(p.Since, now)), kit.Small))),
			open, kit.Row(5, kit.Chips(states...)...)),
		indented(kit.Note(look.Clock, look.Ink, waits(p.Waits))))
}
