// Package designer holds the forms in which a path is made and changed. What a change means is for package design.
package designer

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

type place = design.Place

// Host is what the forms need of the window.
type Host struct {
	Dialog  func(title string, main *kit.Button, body ...kit.Object) *kit.Dialog
	Explain func(error) string
	Fail    func(error)
	// Changed follows every edit, and Chosen every choice of an activity.
	Changed    func()
	Chosen     func(activity string)
	Contacts   func() []string
	AddFile    func()
	RemoveFile func(name string)
	Canvas     fyne.Canvas
}

// sections are the tabs. The last holds what belongs to no other.
var sections = []string{design.Activities, design.Roles, design.Fields, design.Files, ""}

// Forms is the tabs, and the form of whatever is chosen.
type Forms struct {
	Box    kit.Object
	host   Host
	design *design.Design
	tabs   *kit.Switch
	scroll *container.Scroll
	body   *kit.Slot

	// activity is the one whose form shows, and open the role or field.
	activity string
	open     place
	more     bool

	findings []design.Finding
	// spots are where the form in view shows findings, and captions renew the labels that typing can change.
	spots    []spot
	captions []func()
}

type spot struct {
	at   place
	slot *kit.Slot
}

// New returns the forms of a design, at its first activity.
func New(d *design.Design, host Host) *Forms {
	f := &Forms{host: host, design: d, body: kit.NewSlot()}
	f.tabs = kit.NewSwitch(0, func(int) { f.turn() },
		lang.L("Activities"), lang.L("Roles"), lang.L("Fields"), lang.L("Files"), lang.L("General"))
	f.scroll = kit.Scroll(kit.Inset(2, 16, 20, 16, f.body.Box))
	f.Box = kit.Column(0, kit.Pad(10, 16, kit.Row(0, f.tabs)), kit.Grow(f.scroll))
	f.Renew()
	return f
}

func (f *Forms) path() *design.Path { return f.design.Path() }

// Renew shows the design as it is now.
func (f *Forms) Renew() {
	if !f.path().Has(place{design.Activities, f.activity}) {
		f.activity = f.path().First()
	}
	f.spots, f.captions = nil, nil
	f.refill(f.body, []func() kit.Object{f.activities, f.roles, f.fields, f.files, f.general}[f.tabs.Chosen()]())
	f.showFindings()
	f.host.Chosen(f.activity)
}

// turn shows another form, from its top.
func (f *Forms) turn() {
	f.scroll.Offset.Y = 0
	f.Renew()
}

// refill changes what a slot shows, and leaves the keyboard at the same stop in it.
func (f *Forms) refill(slot *kit.Slot, o kit.Object) {
	at := slices.Index(stops(slot.Box), f.host.Canvas.Focused())
	slot.Set(o)
	if now := stops(slot.Box); at >= 0 && len(now) > 0 && f.host.Canvas.Focused() == nil {
		// The change may have come from the pointer, far from the stop, so the form does not scroll there.
		offset, stop := f.scroll.Offset, now[min(at, len(now)-1)]
		kit.Settle(f.host.Canvas)
		f.host.Canvas.Focus(stop)
		if box, is := stop.(*kit.Entry); is {
			box.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEnd})
		}
		f.scroll.ScrollToOffset(offset)
	}
}

func stops(o kit.Object) []fyne.Focusable {
	var all []fyne.Focusable
	switch o := o.(type) {
	case fyne.Focusable:
		all = append(all, o)
	case *fyne.Container:
		for _, inner := range o.Objects {
			all = append(all, stops(inner)...)
		}
	}
	return all
}

// Show turns to the form that has a place, and to the findings about it.
func (f *Forms) Show(at place) {
	tab := len(sections) - 1
	if len(at) > 0 && slices.Contains(sections, at[0]) {
		tab = slices.Index(sections, at[0])
	}
	f.tabs.Choose(tab)
	switch {
	case len(at) < 2:
	case at[0] == design.Activities:
		f.activity = at[1]
	default:
		f.open = at[:2]
		for i := 2; i < len(at)-1 && at[0] == design.Fields; i++ {
			if at[i] == design.Fields {
				f.open, i = at[:i+2], i+1
			}
		}
	}
	f.turn()
	if slot := f.spotOf(at); slot != nil && len(slot.Box.Objects) > 0 {
		kit.Settle(f.host.Canvas)
		kit.Reveal(slot.Box)
	}
}

// Focus takes the keyboard to the tabs.
func (f *Forms) Focus() { kit.FocusFirst(f.tabs) }

// Edit takes the keyboard to the form.
func (f *Forms) Edit() { kit.FocusFirst(f.body.Box) }

// try makes a change after which the form looks different.
func (f *Forms) try(change func(*design.Path) error) error {
	err := f.design.Edit("", change)
	if err == nil {
		f.host.Changed()
	}
	f.Renew()
	return err
}

// change is [Forms.try] for a change that the path cannot refuse.
func (f *Forms) change(change func(*design.Path)) {
	if err := f.try(sure(change)); err != nil {
		f.host.Fail(err)
	}
}

func sure(change func(*design.Path)) func(*design.Path) error {
	return func(p *design.Path) error {
		change(p)
		return nil
	}
}

// typed makes a change that the form already shows. Those at one place in a row are undone together.
func (f *Forms) typed(at place, change func(*design.Path)) {
	if err := f.design.Edit(strings.Join(at, "\x00"), sure(change)); err != nil {
		f.Renew()
		f.host.Fail(err)
		return
	}
	for _, renew := range f.captions {
		renew()
	}
	f.host.Changed()
}

// problems is where the findings about some places show, unless a spot further in takes them.
func (f *Forms) problems(places ...place) kit.Object {
	slot := kit.NewSlot()
	for _, at := range places {
		f.spots = append(f.spots, spot{at, slot})
	}
	return slot.Box
}

func (f *Forms) spotOf(at place) *kit.Slot {
	var best *spot
	for i, s := range f.spots {
		if at.Within(s.at) && (best == nil || len(s.at) >= len(best.at)) {
			best = &f.spots[i]
		}
	}
	if best == nil {
		return nil
	}
	return best.slot
}

// SetFindings shows what the checker has found.
func (f *Forms) SetFindings(findings []design.Finding) {
	f.findings = findings
	f.showFindings()
}

func (f *Forms) showFindings() {
	for _, s := range f.spots {
		here := []Problem{}
		for _, finding := range f.findings {
			if f.spotOf(finding.At) == s.slot {
				here = append(here, Plain(f.path(), finding))
			}
		}
		s.slot.Show(here, func() kit.Object {
			return kit.Each(6, here, func(p Problem) kit.Object { return kit.Banner(p.Tone, p.Text) })
		})
	}
}

// ask opens a dialog whose main button makes a change. If that is refused, the dialog stays and says why.
func (f *Forms) ask(title string, kind kit.Kind, verb string, change func(*design.Path) error, done func(),
	body ...kit.Object) {
	var dialog *kit.Dialog
	dialog = f.host.Dialog(title, kit.NewButton(kind, "", verb, func() {
		if err := f.try(change); err != nil {
			dialog.Complain(f.host.Explain(err))
			return
		}
		if dialog.Close(); done != nil {
			done()
		}
		if f.host.Canvas.Focused() == nil {
			f.Edit()
		}
	}), body...)
	for _, stop := range stops(kit.Column(0, body...)) {
		if box, is := stop.(*kit.Entry); is {
			box.OnSubmitted = func(string) { dialog.Confirm() }
		}
	}
}

// askName opens a dialog for the name of something new, or a new name.
func (f *Forms) askName(title, verb, name, hint string, change func(p *design.Path, name string) error) {
	box := kit.NewEntry("")
	box.SetText(name)
	f.ask(title, kit.Primary, verb, func(p *design.Path) error { return change(p, box.Text) }, nil,
		kit.Field(lang.L("Name"), box, kit.Para(hint, kit.Small)))
	box.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (f *Forms) rename(at place, name, hint string) {
	f.askName(lang.L("Rename"), lang.L("Rename"), name, hint, func(p *design.Path, name string) error {
		renamed, err := p.Rename(at, name)
		switch {
		case err != nil:
		case at[0] != design.Activities:
			f.open = renamed
		case len(at) == 2:
			f.activity = renamed.Name()
		}
		return err
	})
}

// fold is a line of a list that opens to show a form. Caption gives its two lines of text.
func (f *Forms) fold(at place, glyph look.Glyph, caption func() (string, string), form func() kit.Object) kit.Object {
	name, detail := caption()
	first, second := kit.Line(name, kit.Strong), kit.Line(detail, kit.Small)
	f.captions = append(f.captions, func() {
		name, detail := caption()
		first.Set(name)
		second.Set(detail)
	})
	opened := slices.Equal(f.open, at)
	parts := []kit.Object{f.problems(at)}
	if opened {
		parts = append(parts, form())
	}
	tile := kit.NewTile(name, kit.Row(10, kit.Badge(glyph, look.Accent, 30), kit.Grow(kit.Column(0, first, second)),
		kit.NewIcon(look.Down, look.Muted, 16)), func() {
		if f.open = at; opened {
			f.open = nil
		}
		f.Renew()
	})
	return kit.Pad(2, 2, kit.NewPanel(look.Surface, look.Rule, 10),
		kit.Column(0, tile, kit.Inset(4, 10, 10, 10, kit.Column(12, parts...))))
}
