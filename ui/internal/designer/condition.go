package designer

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// expression builds a condition or a formula from fields, operators and values, or takes it as text.
type expression struct {
	*Forms
	at      place
	formula bool
	source  string
	write   func(source string)
	slot    *kit.Slot
	// built is the source taken apart, unless it is edited as text.
	built  design.Condition
	asText bool
}

func (f *Forms) newExpression(at place, source string, formula bool, write func(string)) *expression {
	e := &expression{Forms: f, at: at, formula: formula, source: source, write: write, slot: kit.NewSlot()}
	e.asText = !e.read()
	e.show()
	return e
}

// condition edits the guard or the check at a place, and with formula its computed value.
func (f *Forms) condition(at place, formula bool) kit.Object {
	e := f.newExpression(at, f.path().Text(at), formula, func(source string) {
		f.typed(at, func(p *design.Path) { p.Fill(at, source) })
	})
	return kit.Column(6, e.slot.Box, f.problems(at))
}

// suggestion returns a condition to start from: about the field that has it, or else about a number.
func suggestion(p *design.Path, at place) string {
	operands := p.Operands(at)
	best := slices.IndexFunc(operands, func(o design.Operand) bool { return o.Type.Numeric() })
	if own := slices.IndexFunc(operands, func(o design.Operand) bool {
		return at[0] == design.Fields && strings.HasSuffix("."+design.Part(at.Up()), "."+o.Source)
	}); own >= 0 {
		best = own
	}
	if len(operands) == 0 {
		return ""
	}
	left := operands[max(best, 0)]
	return design.Term{Left: left, Operator: left.Comparisons()[0]}.String()
}

func (e *expression) operators(o design.Operand) []string {
	if e.formula {
		return o.Calculations()
	}
	return o.Comparisons()
}

// read takes the source apart, and reports whether the lists can show it.
func (e *expression) read() (simple bool) {
	if strings.TrimSpace(e.source) == "" {
		e.built = design.Condition{Terms: []design.Term{{}}}
		return true
	}
	e.built, simple = design.ReadCondition(e.source, e.path().Operands(e.at), e.operators)
	return simple && (!e.formula || len(e.built.Terms) == 1)
}

func (e *expression) complete() bool {
	return e.source != "" && (e.asText || !slices.ContainsFunc(e.built.Terms, unfinished))
}

func unfinished(t design.Term) bool { return t.Left.Source == "" || t.HasRight() && t.Right == "" }

func (e *expression) tell() {
	e.source = e.built.String()
	e.write(e.source)
}

func (e *expression) rebuild(change func()) {
	change()
	e.tell()
	e.show()
}

func (e *expression) show() {
	if e.asText {
		e.refill(e.slot, e.freeText())
		return
	}
	rows := kit.Column(8)
	for i := range e.built.Terms {
		if i > 0 {
			rows.Add(e.joint())
		}
		rows.Add(e.term(i))
	}
	rows.Add(kit.Flow(0,
		shown(!e.formula, func() kit.Object {
			return link(look.Plus, lang.L("Add a test"), func() {
				last := e.built.Terms[len(e.built.Terms)-1]
				e.rebuild(func() { e.built.Terms = append(e.built.Terms, design.Term{Left: last.Left, Operator: last.Operator}) })
			})
		}),
		link("", lang.L("Write it as text"), func() {
			e.asText = true
			e.show()
		})))
	e.refill(e.slot, rows)
}

func (e *expression) joint() kit.Object {
	chosen := 0
	if e.built.Either {
		chosen = 1
	}
	return kit.Row(0, kit.NewSwitch(chosen, func(i int) { e.rebuild(func() { e.built.Either = i == 1 }) },
		lang.L("and"), lang.L("or")))
}

func (e *expression) freeText() kit.Object {
	note := kit.NewSlot()
	example := `amount > 5000 and (kind == "travel" or urgent)`
	if e.formula {
		example = "round(price * quantity * 1.2, 2)"
	}
	box := filled(kit.NewEntry(example), e.source, func(text string) {
		e.source = text
		note.Set(nil)
		e.write(text)
	})
	box.Offer(look.Down, func() {
		offer(box, operandOptions(e.path().Operands(e.at)), func(o option) {
			box.SetText(strings.TrimSpace(box.Text + " " + o.key))
		})
	})
	return kit.Column(4, box, note.Box, kit.Flow(0, link("", lang.L("Choose it from lists"), func() {
		if e.asText = !e.read(); e.asText {
			note.Set(hint(lang.L("This is more than the lists can show. Empty the box to start afresh.")))
			return
		}
		e.show()
	})))
}

func (e *expression) term(i int) kit.Object {
	t, operands := &e.built.Terms[i], e.path().Operands(e.at)
	choose := func(source string) {
		all := e.path().Operands(e.at)
		if at := slices.IndexFunc(all, func(o design.Operand) bool { return o.Source == source }); at >= 0 {
			e.rebuild(func() {
				if all[at].Type != t.Left.Type || t.Left.Type == design.Choice {
					*t = design.Term{Operator: e.operators(all[at])[0]}
				}
				t.Left = all[at]
			})
		}
	}
	options := operandOptions(operands)
	if len(e.at) == 0 || e.at[0] != design.Fields {
		options = append(options, option{newEntry, lang.L("A new field…")})
	}
	left := prompting(lang.L("Choose a field…"), t.Left.Source, options, func(key string) {
		if key != newEntry {
			choose(key)
			return
		}
		e.show()
		e.addField(place{design.Fields}, true, func(field place) {
			choose(design.Part(field))
			e.Renew()
		})
	})
	first := kit.Row(4, kit.Grow(left), shown(len(e.built.Terms) > 1, func() kit.Object {
		return tool(look.Cross, lang.L("Remove this test"), func() {
			e.rebuild(func() { e.built.Terms = slices.Delete(e.built.Terms, i, i+1) })
		})
	}))
	if t.Left.Source == "" {
		return first
	}
	var operators []option
	for _, operator := range e.operators(t.Left) {
		operators = append(operators, option{operator, e.operatorLabel(t.Left.Type, operator)})
	}
	note := kit.NewSlot()
	return kit.Column(6, first, kit.Row(6,
		kit.Grow(chooser(t.Operator, operators, func(key string) { e.rebuild(func() { t.Operator = key }) })),
		shown(t.HasRight(), func() kit.Object { return kit.Grow(e.value(t, operands, note)) })), note.Box)
}

// value is the input for what a term compares with: something typed, or another field in square brackets.
func (e *expression) value(t *design.Term, operands []design.Operand, note *kit.Slot) kit.Object {
	others := operandOptions(slices.DeleteFunc(slices.Clone(operands), func(o design.Operand) bool {
		return o.Type != t.Left.Type && (!o.Type.Numeric() || !t.Left.Type.Numeric())
	}))
	text := design.Typed(t.Right)
	for i := range others {
		if others[i].label = "[" + others[i].label + "]"; others[i].key == t.Right {
			text = others[i].label
		}
	}
	if t.Left.Type == design.Choice {
		var choices []option
		for _, choice := range t.Left.Choices {
			literal, _ := t.Left.Literal(choice) // any text will do
			choices = append(choices, option{literal, choice})
		}
		return chooser(t.Right, choices, func(key string) { e.rebuild(func() { t.Right = key }) })
	}
	box := filled(kit.NewEntry(lang.L("Value")), text, func(typed string) {
		var err error
		if at := slices.IndexFunc(others, func(o option) bool { return o.label == typed }); at >= 0 {
			t.Right = others[at].key
		} else {
			t.Right, err = t.Left.Literal(typed)
		}
		if note.Set(nil); err != nil {
			note.Set(kit.Note(look.Alert, look.Bad.Ink(), e.host.Explain(err)))
		}
		e.tell()
	})
	box.Offer(look.Down, func() { offer(box, others, func(o option) { box.SetText(o.label) }) })
	return box
}

func operandOptions(operands []design.Operand) []option {
	var all []option
	for _, o := range operands {
		label := o.Label
		switch {
		case o.Counted == "true":
			label = fmt.Sprintf(lang.L("How many times %s is yes"), label)
		case o.Counted == "false":
			label = fmt.Sprintf(lang.L("How many times %s is no"), label)
		case o.Counted != "":
			label = fmt.Sprintf(lang.L("How many times %s is “%s”"), label, o.Counted)
		case o.Function != "":
			label = fmt.Sprintf(map[string]string{
				"count": lang.L("Number of items in %s"), "sum": lang.L("Sum of %s"), "avg": lang.L("Average of %s"),
				"min": lang.L("Lowest %s"), "max": lang.L("Highest %s"),
			}[o.Function], label)
		}
		all = append(all, option{o.Source, label})
	}
	return all
}

func (e *expression) operatorLabel(t design.Type, operator string) string {
	if e.formula {
		return map[string]string{
			design.Yes: lang.L("as it is"), "+": lang.L("plus"), "-": lang.L("minus"), "*": lang.L("times"),
			"/": lang.L("divided by"), design.Days: lang.L("days from then until"),
		}[operator]
	}
	if label, has := map[string]string{
		">": lang.L("is after"), ">=": lang.L("is on or after"), "<": lang.L("is before"), "<=": lang.L("is on or before"),
	}[operator]; has && t == design.Date {
		return label
	}
	return map[string]string{
		">": lang.L("is more than"), ">=": lang.L("is at least"), "<": lang.L("is less than"), "<=": lang.L("is at most"),
		"==": lang.L("is"), "~=": lang.L("is not"), design.Contains: lang.L("contains"),
		design.Filled: lang.L("is filled in"), design.Empty: lang.L("is empty"),
		design.Yes: lang.L("is yes"), design.No: lang.L("is not yes"),
	}[operator]
}
