package bpmn

import (
	"cmp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/model"
)

// otherValue is the choice that stands for any value which no condition names.
const otherValue = "other"

// variable is a field in the making. Its type is empty for as long as nothing has shown it.
type variable struct {
	model.Field
	// values holds the texts that conditions compare it with. It becomes a choice of them unless it is free, and has
	// one more if it is open.
	values               []string
	free, open, optional bool
	// shown says that the path gets it; written, that the model says who fills it in.
	shown, written, restored bool
	// data is its data object, if it has one.
	data *element
}

// variables holds the model's data objects, form fields and the variables of its conditions.
type variables struct {
	fields     []*variable
	byKey      map[string]*variable
	fieldNames names
	writes     map[*element][]*variable
	forms      map[string]*embeddedForm
}

func newVariables(own *settings) variables {
	v := variables{
		byKey: map[string]*variable{}, fieldNames: names{model.Files: true, model.Comments: true}, writes: map[*element][]*variable{},
	}
	for _, field := range own.path().Fields {
		v.fieldNames.claim(field.Name, "_")
		v.fields = append(v.fields, &variable{Field: field, shown: true, restored: true, free: true})
		v.byKey[keyOf(field.Name)] = v.fields[len(v.fields)-1]
	}
	return v
}

func keyOf(name string) string { return strings.ReplaceAll(model.Fold(name), " ", "_") }

// kinds returns its type, and its items', as far as conditions can tell types apart.
func (v *variable) kinds() (kind, item model.Type) {
	plain := func(t model.Type) model.Type {
		return cmp.Or(map[model.Type]model.Type{model.Money: model.Number, model.Choice: model.Text}[t], t)
	}
	if v.Item != nil {
		item = plain(v.Item.Type)
	}
	return plain(v.Type), item
}

func (v *variable) offer(values ...string) {
	for _, value := range values {
		if i := slices.IndexFunc(v.values, func(other string) bool { return model.Fold(other) == model.Fold(value) }); i < 0 {
			v.values = append(v.values, value)
		} else if v.values[i] != value { // choices cannot differ by case alone
			v.free = true
		}
	}
}

// newVariable adds a field that no condition of the model names.
func (b *builder) newVariable(label string, kind model.Type) *variable {
	name := label
	if !guard.IsName(name) || len([]rune(name)) > maxName {
		name = slug(label)
	}
	if !guard.IsName(name) || guard.IsKeyword(name) {
		name = strings.TrimSuffix("field_"+name, "_")
	}
	v := &variable{Field: model.Field{Name: b.fieldNames.claim(name, "_"), Type: kind, Label: oneLine(label, maxTitle)}, shown: true}
	if guard.IsName(label) {
		v.Label = cut(model.Humanise(hump.ReplaceAllStringFunc(label, spaced)), maxTitle)
	}
	b.fields = append(b.fields, v)
	return v
}

// variable returns the variable of a name.
func (b *builder) variable(name string) *variable {
	if b.byKey[keyOf(name)] == nil {
		v := b.newVariable(name, "")
		v.shown, b.byKey[keyOf(name)] = false, v
	}
	return b.byKey[keyOf(name)]
}

// adopt records what conditions have shown of a variable.
func (b *builder) adopt(u *use) *variable {
	v := b.variable(u.name)
	v.shown, v.Type = true, cmp.Or(v.Type, u.kind)
	if v.Item == nil && u.item != "" {
		v.Item = &model.Field{Type: u.item}
	}
	v.offer(u.values...)
	v.free, v.optional = v.free || u.free, v.optional || u.optional
	v.Required = v.Required || !v.restored && !v.optional
	return v
}

// listOf returns the list for whose items an activity runs.
func (b *builder) listOf(collection, activity string) *variable {
	if f, _ := parseFormula(collection); f != nil && f.op == opVariable {
		collection = f.text
	}
	if v := b.byKey[keyOf(collection)]; collection != "" && (v == nil || v.Type == "" || v.Type == model.List) {
		return b.adopt(&use{name: collection, kind: model.List, free: true})
	}
	v := b.newVariable("Items for "+activity, model.List)
	v.Required = true
	return v
}

// dataName returns the name of a data object, by any element that stands for it.
func (d *document) dataName(e *element) string {
	if e.is("dataObjectReference") {
		return cmp.Or(d.find(e.attr("dataObjectRef")).name(), e.name())
	}
	return e.name()
}

// typeNames gives the field's type for the last word of a type of XML Schema, FEEL, Java or a form.
var typeNames = map[string]model.Type{
	"string": model.Text, "text": model.Text, "bool": model.Bool, "boolean": model.Bool, "date": model.Date,
	"number": model.Number, "int": model.Number, "integer": model.Number, "long": model.Number, "double": model.Number,
	"float": model.Number, "decimal": model.Number,
}

func typeNamed(name string) model.Type {
	name = spaced(name)
	return typeNames[name[strings.LastIndexAny(name, ":. ")+1:]]
}

// declareData makes variables of data objects and form fields, and finds who fills them in.
func (b *builder) declareData() {
	for _, process := range b.processes {
		process.walk(func(e *element) {
			name := b.dataName(e)
			switch {
			case e.is("dataStoreReference"):
				b.leaveOut(e, "a path keeps nothing outside its document")
			case !e.is("dataObject", "dataObjectReference") && (!e.is("property") || e.parent != process):
			case name == "" || b.data != allData:
				if e.is("dataObjectReference") || name != "" {
					b.leaveOut(e, "it has no field of its own, since it has no name or a path could not be made with it; attach it as a file")
				}
			default:
				b.declare(e, b.variable(name))
			}
		})
	}
	b.forms = b.embeddedForms()
	for _, node := range b.nodes {
		if b.data == allData {
			b.declareOutputs(node)
		} else if len(node.extensions("formField"))+len(node.extensions("formDefinition")) > 0 {
			b.leaveOut(node, "its form is not carried over, since a path could not be made with it")
		}
	}
}

func (b *builder) declare(e *element, v *variable) {
	item := b.find(e.attr("itemSubjectRef"))
	kind := typeNamed(item.attr("structureRef"))
	if v.Type == "" && (e.flag("isCollection", false) || item.flag("isCollection", false)) {
		v.Type = model.List
		if kind != "" {
			v.Item = &model.Field{Type: kind}
		}
	}
	v.Type, v.shown, v.data = cmp.Or(v.Type, kind), true, cmp.Or(v.data, e)
}

func (b *builder) declareOutputs(node *element) {
	writes := func(v *variable) {
		if node.isActivity() || b.startsPool(node) {
			v.written, b.writes[node] = true, append(b.writes[node], v)
		}
	}
	for _, association := range node.all("dataOutputAssociation") {
		if v := b.byKey[keyOf(b.dataName(b.find(association.first("targetRef").content())))]; v != nil {
			writes(v)
		}
	}
	outputs := []string{node.vendorAttr("resultVariable"), firstOf(node.extensions("calledDecision")).attr("resultVariable")}
	for _, output := range slices.Concat(node.extensions("output"), node.extensions("outputParameter")) {
		outputs = append(outputs, cmp.Or(output.attr("target"), output.name()))
	}
	for _, name := range outputs {
		if name != "" {
			writes(b.variable(name))
		}
	}
	for _, v := range b.declareForm(node) {
		writes(v)
	}
	for _, field := range slices.Concat(node.extensions("formField"), node.extensions("formProperty")) {
		if field.id() == "" {
			continue
		}
		v := b.variable(field.id())
		if v.shown = true; field.attr("type") == "enum" && v.Type == "" {
			for _, value := range field.having(func(child *element) bool { return child.kind == "value" }) {
				v.Type = model.Choice
				v.offer(value.id())
			}
		}
		v.Type = cmp.Or(v.Type, typeNamed(field.attr("type")), model.Text)
		v.Label = cmp.Or(oneLine(field.attr("label"), maxTitle), field.name(), v.Label)
		readOnly := !field.flag("writable", true)
		field.walk(func(e *element) {
			v.Required, readOnly = v.Required || e.name() == "required" || e.flag("required", false), readOnly || e.name() == "readonly"
		})
		if !readOnly {
			writes(v)
		}
	}
}

// assignEditors has each variable filled in before a guard needs it: by whom the model says, or else right there.
func (b *builder) assignEditors() {
	for _, s := range b.steps {
		if b.startsPool(s.origin) && s.scope.entries[s.origin] == s &&
			slices.ContainsFunc(b.writes[s.origin], func(v *variable) bool { return v.shown }) {
			s.helper, s.Auto, s.Title = false, false, cmp.Or(result(s.origin), "Start")
			for _, v := range b.writes[s.origin] {
				s.Edit = append(s.Edit, v.Name)
			}
		}
	}
	before := b.predecessors()
	for _, s := range b.steps {
		for _, v := range s.needs {
			if v.restored || b.supplied(s, v, before, map[*step]bool{}) {
				continue
			}
			s.helper, s.Auto, s.asks, s.Edit = false, false, true, append(s.Edit, v.Name)
			if b.byKey[keyOf(v.Name)] == v {
				b.approximate(s.origin, "the model does not say where %s comes from, so a person fills in that field just before", v.Name)
			}
		}
	}
}

// supplied reports whether a variable has been filled in on every way to a step. A figure stays true; a verdict whose
// author the model does not name is taken to be that of the last task.
func (b *builder) supplied(s *step, v *variable, before map[*step][]*step, known map[*step]bool) bool {
	if supplied, seen := known[s]; seen {
		return supplied
	}
	known[s] = true // round a loop, the other ways decide
	verdict := !v.written && (v.Type == model.Bool || v.Type == model.Text)
	brings := func(from *step) bool {
		return slices.Contains(from.Edit, v.Name) || (from.helper || from.asks || !verdict) && b.supplied(from, v, before, known)
	}
	if s.ways > 0 {
		known[s] = slices.ContainsFunc(before[s], brings)
	} else {
		known[s] = s != b.steps[0] && !slices.ContainsFunc(before[s], func(from *step) bool { return !brings(from) })
	}
	return known[s]
}

// finishFields returns the path's fields, and leaves in each step's edit only those.
func (b *builder) finishFields() []model.Field {
	var fields []model.Field
	shown, edited := map[string]bool{}, map[string]bool{}
	for _, s := range b.steps {
		for _, name := range s.Edit {
			edited[name] = true
		}
	}
	var unlisted []string
	for _, v := range b.fields {
		if shown[v.Name] = v.shown; v.shown {
			fields = append(fields, b.finishField(v))
		}
		if v.shown && !edited[v.Name] && v.Value == "" {
			unlisted = append(unlisted, v.Name)
		}
	}
	for _, s := range b.steps {
		if s.restored != "" {
			continue
		}
		s.Edit = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(s.Edit))), func(name string) bool { return !shown[name] })
		if len(s.Edit) == 0 {
			s.Edit = nil
		} else if s == b.steps[0] { // it would lose what the first activity edits by default
			s.Edit = slices.Concat(s.Edit, unlisted, []string{model.Files})
		}
	}
	return fields
}

func (b *builder) finishField(v *variable) model.Field {
	if v.restored {
		return v.Field
	}
	if v.Type == "" && v.data != nil && !v.optional {
		v.Type = model.File
		b.approximate(v.data, "the model gives it no type, so its field holds a file")
	}
	f := &v.Field
	if v.Type = cmp.Or(v.Type, model.Text); v.Type == model.List {
		v.Item = cmp.Or(v.Item, &model.Field{Type: model.Text})
		f = v.Item
	}
	if f.Type == model.Text && !v.free && v.open && len(v.values) > 0 {
		v.offer(otherValue)
	}
	if f.Type == model.Choice || f.Type == model.Text && !v.free && len(v.values) > 0 {
		f.Type, f.Choices = model.Choice, v.values
	}
	if v.Label == model.Humanise(v.Name) {
		v.Label = ""
	}
	return v.Field
}
