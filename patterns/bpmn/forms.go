package bpmn

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// component is a form of Camunda 8, or one of its inputs or groups.
type component struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Key     string `json:"key"`
	// Path is set on a group or a list whose inputs are no variables of their own.
	Path      string `json:"path"`
	Label     string `json:"label"`
	DateLabel string `json:"dateLabel"`
	Disabled  bool   `json:"disabled"`
	// Readonly is a truth value or an expression.
	Readonly json.RawMessage `json:"readonly"`
	Validate struct {
		Required bool `json:"required"`
	} `json:"validate"`
	Values []struct {
		Value string `json:"value"`
	} `json:"values"`
	Components []component `json:"components"`
}

var inputTypes = map[string]model.Type{
	"number": model.Number, "checkbox": model.Bool, "checklist": model.List, "taglist": model.List, "filepicker": model.File,
}

// declareForm makes variables of the inputs of a node's Camunda 8 form, and returns those that the node fills in.
func (b *builder) declareForm(node *element) []*variable {
	definition := firstOf(node.extensions("formDefinition"))
	if definition == nil {
		return nil
	}
	embedded := b.forms[strings.TrimPrefix(definition.attr("formKey"), "camunda-forms:bpmn:")]
	if embedded == nil {
		b.leaveOut(node, "its form is not in this file; add the fields that it asks for")
		return nil
	}
	if !embedded.read {
		var form component
		embedded.read, embedded.err = true, json.Unmarshal([]byte(embedded.source.content()), &form)
		if embedded.err == nil {
			embedded.filled = b.declareInputs(node, form.Components)
		}
	}
	if embedded.err != nil {
		b.leaveOut(node, "its form cannot be read; add the fields that it asks for")
	}
	return embedded.filled
}

// embeddedForm is a form that a model holds. It is read once, however many tasks show it.
type embeddedForm struct {
	source *element
	read   bool
	err    error
	filled []*variable
}

func (d *document) embeddedForms() map[string]*embeddedForm {
	forms := map[string]*embeddedForm{}
	for _, process := range d.processes {
		for _, source := range process.extensions("userTaskForm") {
			forms[source.id()] = &embeddedForm{source: source}
		}
	}
	delete(forms, "")
	return forms
}

func (b *builder) declareInputs(node *element, inputs []component) (filled []*variable) {
	for _, input := range inputs {
		switch {
		case input.Path != "" || input.Type == "expression":
			b.leaveOut(node, "its form's %s has no field; add it", model.Quote(cmp.Or(input.Label, input.Path, input.Key)))
		case input.Key == "" || input.Type == "button":
			filled = append(filled, b.declareInputs(node, input.Components)...)
		default:
			if v := b.declareInput(input); !input.Disabled && string(input.Readonly) != "true" {
				filled = append(filled, v)
			}
		}
	}
	return filled
}

func (b *builder) declareInput(input component) *variable {
	v := b.variable(input.Key)
	v.shown, v.Required = true, v.Required || input.Validate.Required
	v.Label = cmp.Or(oneLine(cmp.Or(input.DateLabel, input.Label), maxTitle), v.Label)
	if v.Type != "" {
		return v
	}
	for _, option := range input.Values[:min(len(input.Values), maxNodes)] {
		v.offer(option.Value)
	}
	v.Type, v.free = cmp.Or(inputTypes[input.Type], model.Text), v.free || len(v.values) == 0 || slices.Contains(v.values, "")
	if input.Type == "datetime" && cmp.Or(input.Subtype, "date") == "date" {
		v.Type = model.Date
	}
	return v
}
