// Package form shows a document's fields and lets a person fill them in. It judges nothing: what is typed goes to
// the engine, which answers with values and problems.
package form

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/fieldtype"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// Host is what a form needs of the page that it is on.
type Host struct {
	Canvas fyne.Canvas
	Now    func() time.Time
	// Changed is called whenever the person changes something.
	Changed func()
	// Files names the document's files. ChooseFile asks for one on this computer.
	Files      func() []string
	ChooseFile func(chosen func(path string))
}

// Form holds an input for each field that may be edited. They are made once, so no update takes away the focus or
// what is being typed.
type Form struct {
	// Object is nil without fields.
	Object kit.Object
	host   Host
	fields []*field
	typed  map[string]string
	// setting says that inputs are changing by the program's hand; insisting, that every problem is shown.
	setting, insisting bool
}

type field struct {
	patterns.Entry
	// editor is nil where the field is only shown, in value.
	editor  *editor
	value   *kit.Slot
	problem string
	message *kit.Slot
	object  kit.Object
}

// New returns a form of the entries, filled in with a draft.
func New(host Host, entries []patterns.Entry, draft map[string]string) *Form {
	f := &Form{host: host, typed: map[string]string{}}
	f.Object = grouped(entries, f.add)
	f.fill(draft)
	return f
}

func caption(label string, field *patterns.Field) string {
	if field.Required && field.Value == "" {
		return label + " *"
	}
	return label
}

func (f *Form) add(entry patterns.Entry) kit.Object {
	fd := &field{Entry: entry, value: kit.NewSlot(), message: kit.NewSlot()}
	f.fields = append(f.fields, fd)
	if !entry.Editable || entry.Field.Value != "" {
		fd.show(entry.Value)
		fd.object = kit.Column(4, fd.value.Box, fd.message.Box)
		return fd.object
	}
	fd.editor = new(f.editor(entry.Field, func() { f.changed(fd) }))
	if len(entry.Rivals) == 0 {
		f.set(fd, entry.Value)
	}
	input := fd.editor.object
	if t := entry.Field.Type; t == fieldtype.Number || t == fieldtype.Money || t == fieldtype.Date {
		input = kit.Row(0, kit.Wide(220, input))
	}
	fd.object = kit.Field(caption(entry.Label, entry.Field),
		f.rivals(fd), input, kit.Para(entry.Field.Help, kit.Small), fd.message.Box)
	return fd.object
}

func (fd *field) show(v patterns.Value) {
	fd.value.Show(v, func() kit.Object {
		if v.IsEmpty() && fd.Field.Value == "" {
			return nil
		}
		return pair(fd.Label, fd.Field, v)
	})
}

func (f *Form) set(fd *field, v patterns.Value) {
	f.setting = true
	fd.editor.set(v)
	f.setting = false
}

// rivals offers side by side the values that several people gave a field.
func (f *Form) rivals(fd *field) kit.Object {
	if len(fd.Rivals) == 0 {
		return nil
	}
	var cards []kit.Object
	for _, rival := range fd.Rivals {
		keep := kit.NewButton(kit.Link, look.Tick, lang.L("Keep this"), func() {
			f.set(fd, rival.Value)
			f.changed(fd)
		})
		cards = append(cards, kit.Pad(10, 10, kit.NewPanel(look.Surface, look.Rule, 8), kit.Column(6,
			kit.Row(6, kit.Avatar(rival.By, 22), kit.Line(rival.By, kit.Small)),
			kit.Grow(display(fd.Field, rival.Value)), kit.Flow(0, keep))))
	}
	var before kit.Object
	if t := fd.Field.Type; !fd.Base.IsEmpty() && t != fieldtype.List && t != fieldtype.Group {
		before = kit.Prose(fmt.Sprintf(lang.L("Before: %s"), written(fd.Field, fd.Base)), kit.Small)
	}
	return kit.Banner(look.Warn, lang.L("This was changed in more than one way. Keep one, or enter your own."),
		kit.Grid(160, 8, cards...), before)
}

func (f *Form) changed(fd *field) {
	if !f.setting {
		f.typed[fd.Name] = fd.editor.get().String()
		f.host.Changed()
	}
}

// Typed returns what the person has entered, by the entries' names. Fields that they left alone are absent.
func (f *Form) Typed() map[string]string { return maps.Clone(f.typed) }

// Fill enters values as if the person had typed them.
func (f *Form) Fill(values map[string]string) {
	f.fill(values)
	f.host.Changed()
}

func (f *Form) fill(values map[string]string) {
	for _, fd := range f.fields {
		text, given := values[fd.Name]
		if !given || fd.editor == nil {
			continue
		}
		f.typed[fd.Name] = text
		v, err := fd.Field.Parse(text)
		switch t := fd.Field.Type; {
		case t != fieldtype.List && t != fieldtype.Group && (t != fieldtype.Bool && t != fieldtype.Choice || err != nil):
			v = typed(text)
		case err != nil && v.UnmarshalJSON([]byte(text)) != nil:
			v = patterns.List(typed(text))
		}
		f.set(fd, v)
	}
}

// Apply shows the engine's answer to [Form.Typed]: computed values, and the problems of fields that were touched.
func (f *Form) Apply(entries []patterns.Entry, problems map[string]string) {
	for _, fd := range f.fields {
		fd.problem = problems[fd.Name]
		i := slices.IndexFunc(entries, func(e patterns.Entry) bool { return e.Name == fd.Name })
		switch {
		case i < 0:
		case fd.editor == nil:
			fd.show(entries[i].Value)
		case fd.editor.accepted != nil:
			fd.editor.accepted(entries[i].Value, fd.problem == "")
		}
	}
	f.showProblems()
}

func (f *Form) showProblems() {
	for _, fd := range f.fields {
		problem := ""
		if _, touched := f.typed[fd.Name]; touched || f.insisting || fd.editor == nil {
			problem = fd.problem
		}
		// The engine calls a field by its name in the path, and the person knows it by its label.
		if rest, ok := strings.CutPrefix(problem, fd.Name); ok && rest != "" && (rest[0] == ' ' || rest[0] == ':') {
			problem = fd.Label + rest
		}
		fd.message.Show(problem, func() kit.Object { return kit.Note(look.Alert, look.Bad.Ink(), problem) })
	}
}

// Insist shows every problem from now on, and goes to the first. It reports whether there is one.
func (f *Form) Insist() bool {
	f.insisting = true
	f.showProblems()
	i := slices.IndexFunc(f.fields, func(fd *field) bool { return fd.problem != "" })
	if i >= 0 {
		kit.FocusFirst(f.fields[i].object)
		kit.Reveal(f.fields[i].object)
	}
	return i >= 0
}

// Editable reports whether there is anything to fill in.
func (f *Form) Editable() bool {
	return slices.ContainsFunc(f.fields, func(fd *field) bool { return fd.editor != nil })
}
