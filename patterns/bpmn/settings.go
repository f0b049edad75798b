package bpmn

import (
	"encoding/json"
	"slices"

	"example.org/lwe/patterns/internal/model"
)

const (
	// ownSpace is the namespace of the extension, and its last part the version of that format.
	ownSpace = "urn:lwe:bpmn:1"
	// guardLanguage marks a condition that is a guard as the path has it.
	guardLanguage = "urn:lwe:guard"
)

// settings is what BPMN cannot say of one element. An export keeps it as JSON in the extension <lwe:settings>, and an
// import takes it back. Its methods take nil for an element that has none.
type settings struct {
	// Path is a process's, without activities. Activity is a task's, without routes.
	Path     *model.Path     `json:"path,omitempty"`
	Activity *model.Activity `json:"activity,omitempty"`
	// Route is an end event's, and Recovers that of the start event of a recovery tree.
	Route    *model.Route    `json:"route,omitempty"`
	Recovers *model.Recovers `json:"recovers,omitempty"`
	// Rule is a boundary event's, without its route. Else says that the event is a merger's "else".
	Rule *model.Rule `json:"rule,omitempty"`
	Else bool        `json:"else,omitempty"`
	// Span is a timer's in working days.
	Span string `json:"span,omitempty"`
	// Derived says that the element only shows what some other's settings say.
	Derived bool `json:"derived,omitempty"`
}

func (s *settings) path() *model.Path {
	if s == nil || s.Path == nil {
		return &model.Path{}
	}
	return s.Path
}

func (s *settings) activity() *model.Activity {
	if s == nil {
		return nil
	}
	return s.Activity
}

// leaf returns the route that an end event stands for, if it is one that BPMN has no word for.
func (s *settings) leaf() *route {
	if s == nil || s.Route == nil || len(s.Route.Branches) > 0 ||
		!slices.Contains([]model.RouteKind{model.Fail, model.Raise, model.Notify, model.Cancel, model.Resume, model.Retry}, s.Route.Kind) {
		return nil
	}
	return s.Route
}

func (s *settings) derived() bool { return s != nil && s.Derived }

// readSettings reads the extensions of a model that LWE exported. A part that was pasted into another model has lost
// the roles and fields that its settings refer to, so they count only beside those of the process.
func (d *document) readSettings() error {
	var err error
	read := func(e *element) {
		for _, holder := range e.all("extensionElements") {
			for _, own := range holder.having(func(child *element) bool { return child.space == ownSpace }) {
				if e.settings = new(settings); json.Unmarshal(own.text, e.settings) != nil {
					err = refusal(e, "has settings of LWE's that are damaged; remove its <lwe:settings>, or export the path again")
				}
			}
		}
	}
	for _, process := range d.processes {
		if read(process); process.settings != nil && d.own == nil {
			d.own = process.settings
			d.own.path().Activities = nil
		}
	}
	if d.own != nil {
		for _, e := range d.nodes {
			read(e)
		}
	}
	return err
}

// restore gives a task the keys with which it was exported. Its lane, name, documentation and flows stay the model's.
func (b *builder) restore(task *step, own *model.Activity) {
	kept := *own
	kept.Name, kept.By, kept.Title, kept.Instructions, kept.Outcomes = task.Name, task.By, task.Title, task.Instructions, task.Outcomes
	kept.Else, kept.Recovers = nil, nil
	kept.Rules = slices.DeleteFunc(slices.Clone(own.Rules), func(rule model.Rule) bool {
		return rule.Do == model.Divert || (rule.Do == model.Tell) != (rule.Route != nil) || rule.Route != nil && rule.Route.Opens()
	})
	task.Activity, task.restored = kept, own.Name
}

// recoveryRoot adds the entry of the recovery catalogue that a start event stands for, if it is one.
func (b *builder) recoveryRoot(process, start *element) bool {
	if start.settings == nil || start.settings.Recovers == nil {
		return false
	}
	root := b.helper(b.poolScope(process), start)
	root.pinned, root.Recovers, root.By = true, start.settings.Recovers, ""
	root.leadsTo(b.enter(root.scope, start))
	return true
}
