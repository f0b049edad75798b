package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// sheet is the scrolling body of a page.
func sheet(objects ...kit.Object) kit.Object {
	return kit.Scroll(kit.Inset(20, 24, 24, 24, kit.Narrow(780, kit.Column(14, objects...))))
}

// withFooter keeps a bar with the main buttons in view below a page.
func withFooter(body, footer kit.Object) kit.Object {
	return kit.Column(0, kit.Grow(body), kit.Rule(), kit.Pad(12, 24, kit.Fill(look.Surface), kit.Narrow(780, footer)))
}

func heading(above, title string, below ...kit.Object) kit.Object {
	return kit.Column(8, append([]kit.Object{
		kit.Column(0, kit.Line(above, kit.Muted), kit.Para(title, kit.Title))}, below...)...)
}

// personLine is someone's avatar, two lines about them, and something at the right.
func personLine(address, first, second string, beside ...kit.Object) kit.Object {
	return pictureLine(kit.Avatar(address, 32), first, second, beside...)
}

// badgeLine is a personLine for something that is not one person.
func badgeLine(glyph look.Glyph, tone look.Tone, first, second string, beside ...kit.Object) kit.Object {
	return pictureLine(kit.Badge(glyph, tone, 32), first, second, beside...)
}

func pictureLine(picture kit.Object, first, second string, beside ...kit.Object) kit.Object {
	return kit.Row(10, append([]kit.Object{picture,
		kit.Grow(kit.Column(0, kit.Line(first, kit.Body), kit.Line(second, kit.Small)))}, beside...)...)
}

// indented lines an object up with the text of a personLine.
func indented(objects ...kit.Object) kit.Object {
	return kit.Inset(0, 0, 0, 42, kit.Column(6, objects...))
}

func originNote(origin lwe.Origin) kit.Object {
	if origin.Known {
		return kit.Note(look.Shield, look.Good.Ink(), sentence(origin.Text))
	}
	if origin.Own {
		return kit.Note(look.Shield, look.Neutral.Ink(), sentence(origin.Text))
	}
	return kit.Note(look.Alert, look.Warn.Ink(), sentence(origin.Text))
}

func warnings(texts []string) kit.Object {
	return kit.Each(8, texts, func(text string) kit.Object { return kit.Banner(look.Warn, advice(text)) })
}

func (d *desk) changes(changes []lwe.Change) kit.Object {
	return kit.Each(10, changes, func(c lwe.Change) kit.Object {
		return kit.Column(4, kit.Para(fmt.Sprintf(lang.L("%s, changed by %s"), c.Part, d.who(c.By)), kit.Tag),
			kit.Well(difference(c.Difference)))
	})
}

// difference colours the lines of a unified diff, and shows anything else as it is.
func difference(text string) kit.Object {
	if !strings.Contains("\n"+text, "\n@@") {
		return kit.Prose(text, kit.Code)
	}
	return kit.Each(0, strings.Split(strings.TrimRight(text, "\n"), "\n"), func(line string) kit.Object {
		ink := look.Muted
		switch {
		case strings.HasPrefix(line, "@@"):
			line = "…"
		case strings.HasPrefix(line, "+"):
			ink = look.Good.Ink()
		case strings.HasPrefix(line, "-"):
			ink = look.Bad.Ink()
		}
		return kit.Prose(line, kit.Code.In(ink))
	})
}

func checkList(checks []lwe.Check) kit.Object {
	return kit.Each(10, checks, func(c lwe.Check) kit.Object {
		badge := kit.Badge(look.Tick, look.Good, 24)
		if !c.OK {
			badge = kit.Badge(look.Cross, look.Bad, 24)
		}
		return kit.TopRow(10, badge,
			kit.Grow(kit.Column(0, kit.Para(sentence(c.Name), kit.Strong), kit.Prose(advice(c.Detail), kit.Muted))))
	})
}

func fileLine(f lwe.File, beside ...kit.Object) kit.Object {
	detail, badge := size(f.Size), kit.Badge(look.File, look.Neutral, 32)
	if f.Missing {
		detail, badge = lang.L("Not here yet"), kit.Badge(look.Clock, look.Warn, 32)
	}
	return kit.Row(8, append([]kit.Object{badge,
		kit.Grow(kit.Inset(0, 0, 0, 2, kit.Column(0, kit.Para(f.Name, kit.Body), kit.Line(detail, kit.Small)))),
	}, beside...)...)
}

// when returns the object if the condition holds, and otherwise nothing.
func when(condition bool, o kit.Object) kit.Object {
	if condition {
		return o
	}
	return nil
}

func button(name string, action func()) *kit.Button {
	return kit.NewButton(kit.Plain, "", name, action)
}

func link(glyph look.Glyph, name string, action func()) *kit.Button {
	return kit.NewButton(kit.Link, glyph, name, action)
}
