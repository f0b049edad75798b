package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// signalList offers the signals that this person may raise, with the awaited ones first.
func (v *threadView) signalList(signals []lwe.Signal) kit.Object {
	awaited := filter(signals, func(s lwe.Signal) bool { return s.Awaited })
	others := filter(signals, func(s lwe.Signal) bool { return !s.Awaited })
	signals = slices.Concat(awaited, others)
	return kit.Section(lang.L("Signals"), nil, kit.Each(10, signals, func(s lwe.Signal) kit.Object {
		kind, tone, about := kit.Plain, look.Neutral, lang.L("Nothing waits for it now")
		if s.Warning != "" {
			about = lang.L("Already raised or decided")
		} else if s.Awaited {
			kind, tone, about = kit.Primary, look.Accent, lang.L("Awaited: raise it when you have the news")
		}
		return badgeLine(look.Flag, tone, spoken(s.Name), about,
			kit.NewButton(kind, "", lang.L("Raise…"), func() { v.raise(s) }))
	}))
}

func (v *threadView) raise(s lwe.Signal) {
	d := v.desk
	roles := form.NewRoles(d.cast(s.Roles), nil, d.addresses, func() {})
	comment := kit.NewEntry(lang.L("How the news came, such as “by phone”"))
	submits(comment, d.app.ask(question{
		title: fmt.Sprintf(lang.L("Raise the signal “%s”?"), spoken(s.Name)), verb: lang.L("Raise the signal"),
		body: []kit.Object{
			kit.Para(lang.L("Your word is signed, stays in the thread's history and cannot be taken back."), kit.Body),
			when(s.Warning != "", kit.Banner(look.Warn, advice(s.Warning))),
			when(!s.Awaited && s.Warning == "", kit.Banner(look.Warn,
				lang.L("Nothing waits for this signal now, but it may decide what happens later."))),
			roles.Object, kit.Field(lang.L("Your comment, for everyone to see"), comment)},
		prepare: func() func() error {
			in := lwe.Input{Roles: roles.Named(), Comment: comment.Text}
			return func() error { return d.engine.Signal(v.id, s.Name, in) }
		},
		done: d.saying(fmt.Sprintf(lang.L("Raised: %s"), spoken(s.Name))),
	}))
}

// timers shows what is to happen when and, below each, the computer that has to be on for it.
func timers(all []string) kit.Object {
	return kit.Section(lang.L("Timers"), nil, kit.Each(10, all, func(timer string) kit.Object {
		depends := ""
		if i := strings.LastIndex(timer, " That happens "); i >= 0 {
			timer, depends = timer[:i], timer[i+1:]
		}
		return kit.TopRow(10, kit.Badge(look.Clock, look.Neutral, 32),
			kit.Grow(kit.Column(0, kit.Prose(localTimes(timer), kit.Body), kit.Para(depends, kit.Small))))
	}))
}
