package form

import (
	"path/filepath"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/internal/fieldtype"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// editor is the input for one field. Its values hold text as it was typed; the engine makes sense of them.
type editor struct {
	object kit.Object
	get    func() patterns.Value
	set    func(patterns.Value)
	// accepted, if set, shows what the engine computed inside the field from what get returned.
	accepted func(v patterns.Value, valid bool)
}

func (f *Form) editor(field *patterns.Field, changed func()) editor {
	switch {
	case field.Value != "":
		return computedEditor(field)
	case field.Type == fieldtype.Bool:
		return boolEditor(changed)
	case field.Type == fieldtype.Choice:
		return choiceEditor(field, changed)
	case field.Type == fieldtype.File:
		return f.fileEditor(changed)
	case field.Type == fieldtype.List:
		return f.listEditor(itemOf(field), changed)
	case field.Type == fieldtype.Group:
		return f.groupEditor(field, changed)
	}
	return f.textEditor(field, changed)
}

func typed(text string) patterns.Value {
	if text == "" {
		return patterns.Value{}
	}
	return patterns.Text(text)
}

func (f *Form) textEditor(field *patterns.Field, changed func()) editor {
	box := kit.NewEntry("")
	switch {
	case field.Multiline:
		box = kit.NewTextArea("")
	case field.Type == fieldtype.Money:
		box.PlaceHolder = "0.00"
	case field.Type == fieldtype.Date:
		box.PlaceHolder = lang.L("YYYY-MM-DD")
		box.Offer(look.Calendar, func() { f.host.pickDate(box) })
	}
	// A number that the engine gave is passed back as a number: as text, 1.125 could be read as thousands.
	var given patterns.Value
	box.OnChanged = func(string) { changed() }
	return editor{
		object: box,
		get: func() patterns.Value {
			if box.Text != "" && box.Text == given.String() {
				return given
			}
			return typed(box.Text)
		},
		set: func(v patterns.Value) {
			given = v
			box.SetText(v.String())
		},
	}
}

// NewDate returns a box for a day outside a form, with a calendar.
func (h Host) NewDate(placeholder string) *kit.Entry {
	box := kit.NewEntry(placeholder)
	box.Offer(look.Calendar, func() { h.pickDate(box) })
	return box
}

func (h Host) pickDate(box *kit.Entry) {
	day, err := time.Parse(time.DateOnly, box.Text)
	if err != nil {
		day = h.Now()
	}
	var popUp *widget.PopUp
	popUp = widget.NewPopUp(widget.NewCalendar(day, func(day time.Time) {
		box.SetText(day.Format(time.DateOnly))
		popUp.Hide()
	}), h.Canvas)
	popUp.ShowAtRelativePosition(fyne.NewPos(0, box.Size().Height), box)
}

func boolEditor(changed func()) editor {
	answer := kit.NewSwitch(-1, func(int) { changed() }, lang.L("Yes"), lang.L("No"))
	return editor{
		object: kit.Flow(0, answer),
		get: func() patterns.Value {
			if answer.Chosen() < 0 {
				return patterns.Value{}
			}
			return patterns.Bool(answer.Chosen() == 0)
		},
		set: func(v patterns.Value) { answer.Choose(slices.Index([]string{"true", "false"}, v.String())) },
	}
}

func choiceEditor(field *patterns.Field, changed func()) editor {
	const none = "–"
	options := slices.Clone(field.Choices)
	if !field.Required && !slices.Contains(options, none) {
		options = append(options, none)
	}
	chooser := kit.NewChooser(lang.L("Choose…"), options, func(string) { changed() })
	return editor{
		object: chooser.Outlined(),
		get: func() patterns.Value {
			if chooser.Selected == none && !slices.Contains(field.Choices, none) {
				return patterns.Value{}
			}
			return typed(chooser.Selected)
		},
		set: func(v patterns.Value) {
			chooser.Selected = v.String()
			chooser.Refresh()
		},
	}
}

func (f *Form) fileEditor(changed func()) editor {
	name, shown := "", kit.Line("", kit.Body)
	set := func(v patterns.Value) {
		switch name = v.String(); {
		case name == "":
			shown.Restyle(lang.L("No file"), kit.Muted)
		case filepath.IsAbs(name):
			shown.Restyle(filepath.Base(name), kit.Body)
		default:
			shown.Restyle(name, kit.Body)
		}
	}
	pick := func(name string) {
		set(typed(name))
		changed()
	}
	var choose *kit.Button
	choose = kit.NewButton(kit.Link, "", lang.L("Choose…"), func() {
		items := []*fyne.MenuItem{fyne.NewMenuItem(lang.L("From this computer…"), func() { f.host.ChooseFile(pick) })}
		for _, known := range f.host.Files() {
			items = append(items, fyne.NewMenuItem(known, func() { pick(known) }))
		}
		if name != "" {
			items = append(items, fyne.NewMenuItem(lang.L("No file"), func() { pick("") }))
		}
		kit.Menu(choose, items...)
	})
	set(patterns.Value{})
	return editor{
		object: kit.Inset(3, 3, 3, 8, kit.NewPanel(look.Surface, look.Outline, 7),
			kit.Row(6, kit.NewIcon(look.File, look.Muted, 16), shown, choose)),
		get: func() patterns.Value { return typed(name) },
		set: set,
	}
}

// computedEditor stands for a computed field inside a list's item.
func computedEditor(field *patterns.Field) editor {
	slot := kit.NewSlot()
	set := func(v patterns.Value) { slot.Show(v, func() kit.Object { return display(field, v) }) }
	set(patterns.Value{})
	return editor{
		object: kit.Pad(7, 0, slot.Box),
		get:    func() patterns.Value { return patterns.Value{} },
		set:    set,
		accepted: func(v patterns.Value, valid bool) {
			if !valid {
				v = patterns.Value{}
			}
			set(v)
		},
	}
}
