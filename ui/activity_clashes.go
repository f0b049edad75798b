package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// shownClashes is how many of a file's clashes are on the page at once. Settling one brings up the next.
const shownClashes = 10

// clashes shows the places that are left to settle in a file whose other changes have been merged.
func (a *activity) clashes(f lwe.File) kit.Object {
	shown := f.Clashes[:min(len(f.Clashes), shownClashes)]
	text := lang.L("The changes have been merged, except where they clash. Choose what to keep in each place.")
	if !slices.ContainsFunc(f.Clashes, func(c lwe.Clash) bool { return !c.Marked }) {
		text += " " + lang.L("Or open the file, and replace what is marked “LWE clash”.")
	}
	more := len(f.Clashes) + f.MoreClashes - len(shown)
	return kit.Banner(look.Warn, text,
		kit.Each(12, shown, func(c lwe.Clash) kit.Object { return a.clashAt(f, c) }),
		when(more > 0, kit.Para(fmt.Sprintf(lang.L("Clashes after these: %d"), more), kit.Small)),
		kit.Rule(), kit.Each(2, f.Clash, func(version lwe.FileVersion) kit.Object { return a.wholeVersion(f, version) }))
}

func (a *activity) clashAt(f lwe.File, c lwe.Clash) kit.Object {
	d := a.desk
	var cards []kit.Object
	for _, option := range c.Options {
		verb := lang.L("Keep this")
		if len(c.Options) == 1 {
			verb = lang.L("Go on")
		}
		keep := link(look.Tick, verb, func() {
			d.do("", func() error { return d.engine.KeepAt(a.id, f.Name, c.Place, option.By[0]) })
		})
		cards = append(cards, kit.Pad(10, 10, kit.NewPanel(look.Surface, look.Rule, 8), kit.Column(6,
			kit.Row(6, kit.Avatar(option.By[0], 22), kit.Line(strings.Join(option.By, ", "), kit.Small)),
			kit.Para(option.Text, kit.Body), kit.Flow(4, keep))))
	}
	return kit.Column(4, kit.Para(c.Place, kit.Strong),
		when(c.Was != "", kit.Excerpt(fmt.Sprintf(lang.L("Before: %s"), c.Was), kit.Small, 4)), kit.Grid(160, 8, cards...))
}

// wholeVersion lets the holder look at one person's copy, and take their side in all that is left.
func (a *activity) wholeVersion(f lwe.File, version lwe.FileVersion) kit.Object {
	d := a.desk
	theirs := filter(f.Clashes, func(c lwe.Clash) bool {
		return slices.ContainsFunc(c.Options, func(o lwe.ClashOption) bool { return slices.Contains(o.By, version.By) })
	})
	return kit.Row(4, kit.Line(version.By, kit.Small),
		when(len(theirs) > 1, link(look.Tick, lang.L("Keep all theirs"), func() {
			d.do("", func() error { return d.engine.Keep(a.id, f.Name, version.By) })
		})),
		link("", lang.L("Open their copy"), func() { d.app.openFile(version.Path) }))
}

// clashAdvice says why the holder has to choose between whole versions of a file.
func clashAdvice(f lwe.File) string {
	if f.Unmerged != "" {
		return fmt.Sprintf(lang.L("This file could not be merged (%s). Keep one version, or add the result yourself."), f.Unmerged)
	}
	return lang.L("This file was changed in more than one way. Keep one version, or edit the file yourself.")
}
