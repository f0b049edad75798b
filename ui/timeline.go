package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// timeline shows steps down a line, oldest first, each above its files. A record has neither thread nor files.
func (d *desk) timeline(thread string, steps []lwe.Step, files func(lwe.Step) kit.Object) kit.Object {
	return kit.Each(0, steps, func(s lwe.Step) kit.Object {
		picture, style := stepLook(s)
		body := d.step(thread, s, style)
		if files != nil {
			body = kit.Column(6, body, files(s))
		}
		if s.ID == steps[len(steps)-1].ID {
			return kit.TopRow(10, picture, kit.Grow(body))
		}
		rail := kit.Wide(32, kit.Column(0, picture, kit.Grow(kit.Pad(3, 15, kit.Pad(0, 0, kit.Rule())))))
		return kit.Panes(10, rail, kit.Grow(kit.Inset(0, 0, 16, 0, body)))
	})
}

// stepLook gives people's work their avatar, takeovers an alert, and mere bookkeeping a small icon and a quiet title.
func stepLook(s lwe.Step) (picture kit.Object, title kit.Style) {
	quiet := func(glyph look.Glyph) (kit.Object, kit.Style) {
		return kit.Pad(4, 4, kit.Badge(glyph, look.Neutral, 24)), kit.Muted
	}
	switch s.Kind {
	case patterns.KindTakeover, patterns.KindDivert, patterns.KindReassign, patterns.KindSucceed, patterns.KindRaise, patterns.KindFail:
		return kit.Badge(look.Alert, look.Bad, 32), kit.Strong
	case patterns.KindSignal:
		return kit.Badge(look.Flag, look.Accent, 32), kit.Strong
	case patterns.KindWithdraw:
		return kit.Badge(look.Cross, look.Warn, 32), kit.Strong
	case patterns.KindAmend:
		return kit.Badge(look.Route, look.Bad, 32), kit.Strong
	case patterns.KindPick, patterns.KindRecover, patterns.KindEnd:
		return quiet(look.Route)
	case patterns.KindAct, patterns.KindNudge:
		return quiet(look.Bell)
	case patterns.KindClaim:
		return quiet(look.Person)
	case patterns.KindRelease, patterns.KindYield, patterns.KindRefuse:
		return quiet(look.Undo)
	case patterns.KindGrant:
		return quiet(look.Lock)
	}
	return kit.Avatar(s.By, 32), kit.Strong
}

func (d *desk) step(thread string, s lwe.Step, title kit.Style) kit.Object {
	var marks []kit.Object
	for _, mark := range s.Marks {
		marks = append(marks, kit.Chip(kit.Status{Text: capital(mark), Tone: look.Bad}))
	}
	if s.Kind == patterns.KindPick {
		s.Outcome = spelt(s.Outcome)
	}
	wrote := ""
	if len(s.Wrote) > 0 {
		wrote = fmt.Sprintf(lang.L("Changed: %s"), strings.Join(s.Wrote, ", "))
	}
	return kit.Column(5,
		kit.Column(0,
			kit.Flow(8, kit.Label(sentence(titled(s.Title, s.Item)), title),
				kit.Chip(kit.Status{Text: spoken(s.Outcome), Tone: look.Accent})),
			kit.Para(joined(sentence(d.who(s.By)), moment(s.At), wrote), kit.Small)),
		kit.Flow(5, marks...), d.witnessed(thread, s), bullets(s.Amends),
		when(s.Comment != "", kit.Well(kit.Prose(s.Comment, kit.Body))), d.changes(s.Since))
}
