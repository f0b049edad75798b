package bpmn

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// test is the conditions of one split, translated.
type test struct {
	step     *step
	guards   []string
	formulas []*formula
}

// test translates conditions into guards, and gives them a step and their fields. It returns nil unless all translate.
func (b *builder) test(s *scope, e *element, conditions []*element) *test {
	if b.data == noData {
		return nil
	}
	t, typed := &test{}, typing{known: b.byKey, uses: map[string]*use{}}
	for _, condition := range conditions {
		if condition.attr("language") == guardLanguage && b.own != nil && condition.content() != "" {
			t.guards = append(t.guards, condition.content())
			continue
		}
		f, marked := parseFormula(condition.content())
		if typed.prose = !marked && condition.attr("language") == ""; f == nil || !typed.expect(f, model.Bool) {
			return nil
		}
		t.guards, t.formulas = append(t.guards, ""), append(t.formulas, f)
	}
	if len(t.formulas) > 0 && len(typed.uses) == 0 { // such as 1 == 1, which only holds a place
		return nil
	}
	t.step = b.helper(s, e)
	t.step.Title = cmp.Or(e.name(), "Fill in the details")
	for _, key := range slices.Sorted(maps.Keys(typed.uses)) {
		t.step.needs = append(t.step.needs, b.adopt(typed.uses[key]))
	}
	formulas := t.formulas
	for i, guard := range t.guards {
		if guard == "" {
			t.guards[i], formulas = b.guard(formulas[0], 0), formulas[1:]
		}
	}
	return t
}

// branch gives a test its routes. Where the conditions cover every case, the last needs no guard.
func (b *builder) branch(t *test, kind model.RouteKind, routes []route, otherwise route, otherwiseName string) route {
	for i := range routes {
		routes[i].If = t.guards[i]
	}
	if len(routes) == 1 {
		kind = model.First
	}
	if otherwise.Kind == model.Fail && len(t.formulas) == 0 { // a path of LWE's own refuses the holder instead
		return t.step.leadsTo(route{Kind: kind, Branches: routes})
	}
	t.step.leadsTo(route{Kind: kind, Branches: append(slices.Clone(routes), otherwise)})
	subject, values := b.switchOf(t)
	covered := func() bool {
		return subject != nil && !subject.free && !slices.ContainsFunc(subject.values, func(value string) bool { return !slices.Contains(values, value) })
	}
	switch {
	case subject == nil:
		for _, v := range t.step.needs {
			v.open = true
		}
	case otherwise.Kind != model.Fail:
		b.closing = slices.Insert(b.closing, 0, func() {
			if covered() && subject.Type != model.Choice {
				subject.offer(cmp.Or(otherwiseName, otherValue))
			}
		})
	}
	b.closing = append(b.closing, func() {
		opposite := len(t.formulas) == 2 && len(routes) == 2 && b.guard(negated(t.formulas[0]), 0) == t.guards[1]
		if otherwise.Kind == model.Fail && (opposite || covered() && !subject.open) {
			routes[len(routes)-1].If = ""
			t.step.leadsTo(route{Kind: model.First, Branches: routes})
		}
	})
	return t.step.route()
}

// switchOf returns the variable and the values, if every condition compares that one with another text.
func (b *builder) switchOf(t *test) (subject *variable, values []string) {
	for _, f := range t.formulas {
		if f.op != "==" || f.args[0].op != opVariable || f.args[1].op != opText || slices.Contains(values, f.args[1].text) {
			return nil, nil
		}
		values = append(values, f.args[1].text)
	}
	if len(t.step.needs) != 1 || len(values) != len(t.guards) || t.step.needs[0].Type == model.Date {
		return nil, nil
	}
	return t.step.needs[0], values
}

var opposites = map[string]string{"==": "~=", "~=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

func negated(f *formula) *formula {
	switch f = plain(f); {
	case f.op == "not":
		return f.args[0]
	case opposites[f.op] != "":
		return apply(opposites[f.op], f.args...)
	}
	return apply("not", f)
}

// plain turns "x == false" into "not x", since a yes-or-no field that nobody answered is neither true nor false.
func plain(f *formula) *formula {
	if f.op != "==" && f.op != "~=" {
		return f
	}
	for i, arg := range f.args {
		if other := f.args[1-i]; arg.op == opBool && (arg.text == "true") == (f.op == "==") {
			return plain(other)
		} else if arg.op == opBool {
			return apply("not", other)
		}
	}
	return f
}

var guardText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// guard writes a formula as a guard, in brackets if it binds no tighter than floor.
func (b *builder) guard(f *formula, floor int) string {
	switch f = plain(f); f.op {
	case opVariable:
		return b.byKey[keyOf(f.text)].Name
	case opNumber, opBool:
		return f.text
	case opText:
		return `"` + guardText.Replace(f.text) + `"`
	case opNil:
		return "nil"
	case "not":
		return "not " + b.guard(f.args[0], signing)
	}
	strength := strengths[f.op]
	if strength == 0 {
		args := make([]string, len(f.args))
		for i, arg := range f.args {
			args[i] = b.guard(arg, 0)
		}
		return f.op + "(" + strings.Join(args, ", ") + ")"
	}
	left := strength - 1
	if strength == comparing {
		left = strength
	}
	text := b.guard(f.args[0], left) + " " + f.op + " " + b.guard(f.args[1], strength)
	if strength <= floor {
		return "(" + text + ")"
	}
	return text
}

// use is what some conditions show of a variable.
type use struct {
	name string
	// kind is empty where they only ask whether it is filled in. item is a list's kind.
	kind, item model.Type
	values     []string
	// free says that it is not only compared with fixed texts; optional, that they reckon with its being empty.
	free, optional bool
}

// typing works out the variables' types from how formulas use them.
type typing struct {
	known map[string]*variable
	uses  map[string]*use
	// prose says that the formula may be ordinary words, in which a bare "Approved" names no variable.
	prose bool
}

var (
	dateText = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	// inThousands matches what in prose may be five or five thousand.
	inThousands = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)
)

func (t *typing) useOf(f *formula) *use {
	key := keyOf(f.text)
	if t.uses[key] == nil {
		t.uses[key] = &use{name: f.text}
		if v := t.known[key]; v != nil {
			t.uses[key].kind, t.uses[key].item = v.kinds()
		}
	}
	return t.uses[key]
}

// guess returns the type that the first of the formulas to show one has.
func (t *typing) guess(formulas ...*formula) model.Type {
	var found model.Type
	for _, f := range formulas {
		switch {
		case f.op == opVariable && t.useOf(f).kind != "":
			return t.useOf(f).kind
		case f.op == opVariable || f.op == opNil || found != "":
		case f.op == opText && dateText.MatchString(f.text):
			found = model.Date
		case f.op == opText:
			found = model.Text
		case f.op == opNumber || strengths[f.op] > comparing || f.op == "count" || f.op == "sum" || f.op == "abs":
			found = model.Number
		default:
			found = model.Bool
		}
	}
	return found
}

// expect reports whether the formula can have the type.
func (t *typing) expect(f *formula, want model.Type) bool {
	every := func(kind model.Type) bool {
		return !slices.ContainsFunc(f.args, func(arg *formula) bool { return !t.expect(arg, kind) })
	}
	switch f.op {
	case opVariable:
		u := t.useOf(f)
		if t.prose && want == model.Bool && u.kind == "" && t.known[keyOf(f.text)] == nil {
			return false
		}
		u.kind = cmp.Or(u.kind, want)
		return u.kind == want
	case opText:
		return want == model.Text || want == model.Date && dateText.MatchString(f.text)
	case opNumber:
		return want == model.Number && (!t.prose || !inThousands.MatchString(f.text))
	case opBool:
		return want == model.Bool
	case opNil:
		return false
	case "and", "or", "not":
		return want == model.Bool && every(model.Bool)
	case "==", "~=":
		return want == model.Bool && t.equality(f.args[0], f.args[1])
	case "<", "<=", ">", ">=":
		kind := cmp.Or(t.guess(f.args...), model.Number)
		return want == model.Bool && (kind == model.Number || kind == model.Date) && every(kind)
	case "empty":
		return want == model.Bool && t.equality(f.args[0], apply(opNil))
	case "contains":
		return want == model.Bool && t.search(f)
	case "count":
		return want == model.Number && t.search(f)
	case "sum":
		return want == model.Number && t.search(apply(f.op, f.args[0], &formula{op: opNumber}))
	}
	return want == model.Number && every(model.Number)
}

func (t *typing) equality(left, right *formula) bool {
	if right.op == opVariable && left.op != opVariable {
		left, right = right, left
	}
	if right.op == opNil && left.op == opVariable {
		t.useOf(left).optional = true
		return true
	}
	kind := t.guess(left, right)
	if kind == "" && t.prose { // in "Status = Open", the second word is no variable
		return false
	} else if kind = cmp.Or(kind, model.Text); kind == model.Bool && left.op == opVariable && right.op == opBool {
		t.useOf(left).kind = cmp.Or(t.useOf(left).kind, kind)
	}
	if left.op == opVariable {
		t.useOf(left).meets(right)
	}
	if right.op == opVariable {
		t.useOf(right).meets(left)
	}
	return kind != model.List && t.expect(left, kind) && t.expect(right, kind)
}

func (u *use) meets(other *formula) {
	if other.op == opText && other.text != "" && other.text == oneLine(other.text, maxTitle) {
		u.values = append(u.values, other.text)
	} else {
		u.free = true
	}
	u.optional = u.optional || other.op == opText && other.text == ""
}

// search types a function that looks into a list, or into a text.
func (t *typing) search(f *formula) bool {
	if f.args[0].op != opVariable {
		return false
	}
	u := t.useOf(f.args[0])
	if f.text == opText && u.kind != model.List {
		u.free = true
		return t.expect(f.args[0], model.Text) && t.expect(f.args[1], model.Text)
	}
	if u.optional = true; len(f.args) == 1 {
		return t.expect(f.args[0], model.List)
	}
	u.meets(f.args[1])
	u.item = cmp.Or(u.item, t.guess(f.args[1]), model.Text)
	return t.expect(f.args[0], model.List) && u.item != model.List && t.expect(f.args[1], u.item)
}
