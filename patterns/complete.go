package patterns

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.org/lwe/patterns/internal/model"
)

// Decision is what a holder adds to the fields when they complete a task.
type Decision struct {
	// By says which of a pool completes the task.
	By string
	// For is the guest whose reply By witnesses; Evidence is that reply's salted hash, and DKIM the result of its check.
	For, Evidence, DKIM string
	// Errands, if any, are where the document goes first; the task then comes back, and no outcome is taken yet.
	Errands []Errand
	// Outcome is matched whatever its case. It may be left out where there is only one.
	Outcome string
	// Roles maps roles to addresses as a person may type them.
	Roles map[string][]string
	// Files maps the names of the files that changed to their salted hashes, or to "" where one was removed.
	Files map[string]string
	// Comment is the salted hash of the holder's comment, if any.
	Comment string
	// Trial drafts the step despite [Sheet.Problems], to see where it would go.
	Trial bool
	// Staff, if given, finds the people for a role that the path fills from a staff list and Roles leaves out.
	Staff func(StaffSearch) ([]string, error)
}

// Complete drafts the step that completes the task, takes a short merger's else route, or starts the thread.
// It calls keep for each field that the step writes; keep stores the value and returns its salted hash.
func (s *Sheet) Complete(d Decision, keep func(part string, v Value) string) (Step, error) {
	step, err := s.draft(d)
	if err != nil {
		return Step{}, err
	}
	if step.Kind != KindElse {
		if err := s.write(&step, d, keep); err != nil {
			return Step{}, err
		}
	}
	if step.Kind != KindAsk {
		step.Roles, err = normalRoles(inFull(d.Roles, s.seat.activity.Names))
	}
	if err != nil {
		return Step{}, err
	}
	return s.routeStaffed(step, d.Staff)
}

// route completes a draft with where it sends the document.
func (s *Sheet) route(step Step) (_ Step, err error) {
	writes := step.Writes
	at := branchEnd{task: s.task, holder: s.holder, parts: func() []string { return s.partsAfter(writes) }}
	if s.beginning() {
		at.cast, err = s.path.cast(s.holder, step.Roles)
	} else {
		at.cut = s.thread.present()
		at.holder = at.cut.keeper(s.task, step.actor())
		at.cast, err = at.cut.castAfter(s.task, step, s.cast)
	}
	if err != nil {
		return Step{}, err
	}
	taken, err := s.path.wayOf(step, s.task, s.byGuards())
	if err != nil {
		return Step{}, err
	}
	if err := taken.checkNamed(step.Kind, s.seat.activity, at.cast); err != nil {
		return Step{}, err
	}
	step.Picks = taken.picks
	step.Opens, err = taken.openings(step, at)
	return step, err
}

// draft returns the step without its effects, if the task can be completed now.
func (s *Sheet) draft(d Decision) (Step, error) {
	if s.beginning() {
		return Step{Kind: KindStart, Rules: rulesVersion, By: s.holder, Path: s.path.compiled}, nil
	}
	if s.task == nil {
		return Step{}, errors.New("this sheet belongs to no task")
	}
	open, err := s.thread.Task(s.task.id)
	switch {
	case err != nil:
		return Step{}, err
	case open.Blocked != "":
		return Step{}, fmt.Errorf("%q is blocked: %s", open.Title, open.Blocked)
	case !open.Ready && !open.Short:
		return Step{}, fmt.Errorf("%q has %d of the %d components that it waits for", open.Title, len(open.Arrivals), open.Need)
	case slices.ContainsFunc(s.entries, func(e *entry) bool { return !e.known }):
		return Step{}, fmt.Errorf("%q still waits for some of its fields", open.Title)
	}
	step := s.closing(KindComplete, cmp.Or(d.By, s.holder))
	switch step.For, step.DKIM = d.For, d.DKIM; {
	case open.Short:
		step.Kind, step.DKIM = KindElse, ""
	case len(d.Errands) > 0:
		step.Kind = KindAsk
		step.Errands, err = normalErrands(d.Errands)
	default:
		step.Outcome, err = open.Outcome(d.Outcome)
	}
	if err != nil {
		return Step{}, err
	}
	return step, s.thread.present().mayClose(s.task, step)
}

// closing returns a step that closes the sheet's task, and does nothing else yet.
func (s *Sheet) closing(kind Kind, by string) Step {
	step := s.thread.draft(kind, by)
	step.Task, step.Used = s.task.id, s.Used()
	step.Epoch = s.thread.present().tenure(s.task).epoch
	return step
}

// Used names the arrivals that the sheet joins.
func (s *Sheet) Used() []string {
	var used []string
	for _, a := range s.used {
		used = append(used, a.id)
	}
	return used
}

// normalRoles returns roles whose people were typed, in the form that steps use.
func normalRoles(typed map[string][]string) (named people, err error) {
	for _, role := range sortedKeys(typed) {
		var addresses []string
		for _, text := range typed[role] {
			address, err := model.Address(text)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", role, err)
			}
			if !slices.Contains(addresses, address) {
				addresses = append(addresses, address)
			}
		}
		if named == nil {
			named = people{}
		}
		named[role] = addresses
	}
	return named, nil
}

func (s *Sheet) write(step *Step, d Decision, keep func(string, Value) string) error {
	if problems := s.problems(s.task.goesOnErrand(*step)); len(problems) > 0 && !d.Trial && !s.beginning() {
		var errs []error
		for _, problem := range problems {
			errs = append(errs, errors.New(problem.Message))
		}
		return errors.Join(errs...)
	}
	step.Writes = map[string]string{}
	changes := s.changes()
	for _, part := range sortedKeys(changes) {
		if step.Writes[part] = ""; !changes[part].Equal(Value{}) {
			step.Writes[part] = keep(part, changes[part])
		}
	}
	for _, name := range sortedKeys(d.Files) {
		if !s.MayWrite(name) {
			return fmt.Errorf("%q may not change the file %s", titleOf(s.seat.activity), name)
		}
		step.Writes[FilePrefix+name] = d.Files[name]
	}
	for _, file := range s.Files() {
		if _, written := d.Files[file.Name]; !written && len(file.Versions) > 1 {
			if !d.Trial {
				return fmt.Errorf("the file %s was changed in several ways; choose what to keep", file.Name)
			}
			step.Writes[FilePrefix+file.Name] = file.Versions[0].Hash
		}
	}
	if d.Comment != "" {
		step.Writes[CommentPart] = d.Comment
	}
	if d.Evidence != "" {
		step.Writes[EvidencePart] = d.Evidence
	}
	named := s.NamedFiles()
	if len(named) == 0 {
		return nil
	}
	parts := s.partsAfter(step.Writes)
	for _, name := range named {
		if !slices.Contains(parts, FilePrefix+name) && !d.Trial {
			return fmt.Errorf("a field names the file %s, which is not in the task's folder; choose the file again", name)
		}
	}
	return nil
}

// changes returns the new value of every part of a field that differs from the document or had rivals.
func (s *Sheet) changes() map[string]Value {
	changes := map[string]Value{}
	set := func(part string, v, stored Value) {
		if !v.Equal(stored) || len(s.doc[part]) > 1 {
			changes[part] = v
		}
	}
	for _, e := range s.entries {
		switch {
		case e.leaf.Type == model.Serial && !e.Editable && !e.Value.Equal(e.stored):
			changes[e.leaf.Part] = e.Value
		case e.leaf.Value != "" && (s.beginning() || !s.seat.computes(e.leaf)), e.leaf.Value == "" && !e.Editable:
		case e.hidden:
			if s.recomputes(e) || len(s.doc[e.leaf.Part]) != 1 {
				changes[e.leaf.Part] = e.Value
			}
		case e.wholeList():
			stored := map[string]Value{}
			for i, part := range e.parts {
				if len(e.parts) == len(e.stored.Items()) {
					stored[part] = e.stored.Items()[i]
				}
				changes[part] = Value{}
			}
			for i, item := range e.Value.Items() {
				part := keyedPart(e.Name, strconv.Itoa(i+1))
				delete(changes, part)
				set(part, item, stored[part])
			}
			maps.DeleteFunc(changes, func(part string, _ Value) bool { return !s.seat.writes(part, s.doc) })
		default:
			set(e.parts[0], e.Value, e.stored)
		}
	}
	return changes
}

// partsAfter returns the parts that the document has after a step's writes.
func (s *Sheet) partsAfter(hashes map[string]string) []string {
	var writes []*version
	for part, hash := range hashes {
		writes = append(writes, &version{Version: Version{Part: part, Hash: hash}})
	}
	return s.doc.written(writes).parts()
}
