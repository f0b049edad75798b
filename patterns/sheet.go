package patterns

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// Sheet is a working copy of the document as one task sees it. Changing it changes nothing else;
// [Sheet.Complete] drafts the step.
type Sheet struct {
	// thread and task are nil in the sheet of a thread that is about to start.
	thread *Thread
	task   *task
	used   []*arrival
	path   *Path
	// seat is nil in an overview, which belongs to no activity.
	seat    *view
	holder  string
	doc     document
	cast    people
	values  Values
	entries []*entry
}

// Entry is one field as a task sees it.
type Entry struct {
	// Name is what [Sheet.Set] takes: amount, address.city or, outside the "each" that fills it, score[ADDRESS].
	Name string
	// Label is what to call it, and Group what to call the group that it is in.
	Label, Group string
	Field        *Field
	Value        Value
	Editable     bool
	// Rivals holds the values that several branches gave it, until it is set. Base is what it was before.
	Rivals []Rival
	Base   Value
}

// Rival is one branch's value of a field.
type Rival struct {
	By    string
	Value Value
}

type entry struct {
	Entry
	leaf *model.Leaf
	// key is that of a single entry or item; own says that it is the task's own.
	key string
	own bool
	// parts are those that hold it in the document, and stored their value.
	parts  []string
	stored Value
	// known says that the caller holds all those parts; hidden, that it is only here to be computed.
	known, hidden bool
}

// File is one file as a task sees it.
type File struct {
	Name     string
	Editable bool
	// Versions holds several where branches changed the file. Base is then what it was before, if it existed.
	Versions []Version
	Base     Version
}

// Begin returns the sheet of a new thread, in which the starter may fill in what the first activity may.
func (p *Path) Begin(starter string) *Sheet {
	first := p.viewOf(0, "")
	return (&Sheet{path: p, seat: &first, holder: starter}).fill()
}

// Sheet returns the sheet of an open task. For a merger, used names the arrivals with which work on it began;
// nil takes those of [Task.Arrivals].
func (t *Thread) Sheet(id string, used []string, values Values) (*Sheet, error) {
	if _, err := t.Task(id); err != nil {
		return nil, err
	}
	open := t.tasks[id]
	arrivals := t.present().arrivalsOf(open)
	if open.round != nil && used != nil {
		if same, err := t.present().usable(open, used, KindComplete); err == nil {
			arrivals = same
		}
	}
	return t.sheetOf(open, arrivals, values), nil
}

func (t *Thread) sheetOf(open *task, arrivals []*arrival, values Values) *Sheet {
	doc, cast := t.present().inputs(open, arrivals)
	s := &Sheet{thread: t, task: open, used: arrivals, path: t.path, seat: &open.view, holder: t.present().holders(open)[0]}
	s.doc, s.cast, s.values = doc, cast, values
	s.fill().offerEarlierEntries()
	return s
}

// offerEarlierEntries fills in what the holder themselves entered in the last round of an "each" over people, as any
// other field keeps its value in a loop. It counts again only if they complete the task with it.
func (s *Sheet) offerEarlierEntries() {
	for _, e := range s.entries {
		if !e.own || !e.Editable || e.key != s.holder || len(s.doc[e.parts[0]]) != 1 {
			continue
		}
		if dropped := s.doc[e.parts[0]][0]; dropped.cleared && dropped.replaces[0].node.actor() == s.holder {
			e.Value, _ = s.values(dropped.replaces[0].Version)
		}
	}
}

// over returns a sheet with the same view of another copy of the document.
func (s *Sheet) over(doc document) *Sheet {
	return (&Sheet{path: s.path, seat: s.seat, holder: s.holder, doc: doc, values: s.values}).fill()
}

func (s *Sheet) reads(part string) bool { return s.seat == nil || s.seat.reads(part) }

// fill makes the entries, in the order of the path's fields.
func (s *Sheet) fill() *Sheet {
	keyed := map[string][]string{}
	for _, part := range s.doc.parts() {
		if name, key := splitPart(part); key != "" {
			keyed[name] = append(keyed[name], part)
		}
	}
	for _, leaf := range s.path.views.Leaves {
		readable := s.seat == nil || s.path.views.Reads(s.seat.activity, leaf.Part)
		switch {
		case !readable:
			if s.seat.computes(leaf) {
				s.addEntry(leaf, "", nil).hidden = true
			}
		case s.seat != nil && s.seat.narrows(leaf):
			if s.seat.item != "" {
				own := s.addEntry(leaf, s.seat.item, []string{keyedPart(leaf.Part, s.seat.item)})
				own.Name, own.Label, own.own = leaf.Part, Label(leaf.Field), true
			}
		case leaf.Keyed:
			for _, part := range keyed[leaf.Part] {
				_, key := splitPart(part)
				s.addEntry(leaf, key, []string{part})
			}
		case leaf.Split:
			s.addEntry(leaf, "", keyed[leaf.Part])
		default:
			s.addEntry(leaf, "", []string{leaf.Part})
		}
	}
	s.compute()
	return s
}

func (s *Sheet) addEntry(leaf *model.Leaf, key string, parts []string) *entry {
	e := &entry{Entry: Entry{Name: leaf.Part, Label: Label(leaf.Field), Field: leaf.Field}, leaf: leaf, key: key}
	e.parts, e.known = parts, true
	if key != "" {
		e.Name, e.Label = keyedPart(leaf.Part, key), fmt.Sprintf("%s (%s)", e.Label, key)
	}
	if key != "" && leaf.Split {
		e.Field = leaf.Item
	}
	if i := strings.LastIndex(leaf.Part, "."); i >= 0 {
		e.Group = s.path.groupLabel(leaf.Part[:i])
	}
	e.stored = s.assemble(e, func(versions []*version) *version { return versions[0] })
	e.Value = e.stored
	if s.seat != nil {
		s.addRivals(e)
		e.Editable = len(e.Rivals) > 0 || s.seat.edits(e.Name) || e.wholeList() && s.seat.edits(keyedPart(e.Name, "1"))
		e.Editable = e.Editable && (leaf.Type != model.Serial || len(e.Rivals) > 0)
	}
	s.entries = append(s.entries, e)
	return e
}

// wholeList reports whether the entry is a list that is stored item by item.
func (e *entry) wholeList() bool { return e.leaf.Split && e.key == "" }

// assemble returns the entry's value with one chosen version of each of its parts.
func (s *Sheet) assemble(e *entry, choose func([]*version) *version) Value {
	var items []Value
	for _, part := range e.parts {
		if len(s.doc[part]) == 0 {
			continue
		}
		if chosen := choose(s.doc[part]); chosen != nil && chosen.Hash != "" {
			item, held := s.values(chosen.Version)
			e.known, items = e.known && held, append(items, item)
		}
	}
	switch {
	case len(items) == 0:
		return Value{}
	case e.wholeList():
		return List(items...)
	}
	return items[0]
}

func (s *Sheet) addRivals(e *entry) {
	var authors []*node
	for _, part := range e.parts {
		if s.seat.mustSettle(part, s.doc) {
			for _, v := range s.doc[part] {
				if !slices.Contains(authors, v.node) {
					authors = append(authors, v.node)
				}
			}
		}
	}
	if authors == nil {
		return
	}
	e.Base = s.assemble(e, baseOf)
	for _, author := range authors {
		e.Rivals = append(e.Rivals, Rival{By: author.actor(), Value: s.assemble(e, func(versions []*version) *version {
			if i := slices.IndexFunc(versions, func(v *version) bool { return v.node == author }); i >= 0 {
				return versions[i]
			}
			return baseOf(versions)
		})})
	}
}

func (p *Path) groupLabel(group string) string {
	var labels []string
	fields := p.model.Fields
	for name := range strings.SplitSeq(group, ".") {
		field := &fields[slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })]
		labels, fields = append(labels, Label(field)), field.Fields
	}
	return strings.Join(labels, ": ")
}

// compute works out the computed fields whose inputs the task sees, until they are steady.
func (s *Sheet) compute() {
	for changed := s.seat != nil; changed; {
		changed = false
		var doc *Value
		for _, e := range s.entries {
			if !s.seat.computes(e.leaf) || !s.knows(e.leaf.Value) {
				continue
			}
			if doc == nil {
				doc = new(s.nest(true, true))
			}
			if result := e.Field.Computed(s.path.guards[e.leaf.Value].Eval(*doc)); !result.Equal(e.Value) {
				e.Value, changed = result, true
			}
		}
	}
}

// knows reports whether the caller holds everything that an expression reads.
func (s *Sheet) knows(expression string) bool {
	inputs := s.path.inputs(expression)
	return !slices.ContainsFunc(s.entries, func(e *entry) bool {
		return slices.Contains(inputs, e.leaf) && (!e.known || e.hidden && !s.knows(e.leaf.Value))
	})
}

// Entries returns the fields that the task sees.
func (s *Sheet) Entries() []Entry {
	var entries []Entry
	for _, e := range s.entries {
		if !e.hidden && (s.seat != nil || e.known && !e.Value.IsEmpty()) {
			entries = append(entries, e.Entry)
		}
	}
	return entries
}

// Doc returns the fields as guards and services see them: in an "each", the task's own entry stands for the field.
func (s *Sheet) Doc() Value { return s.nest(true, false) }

// Fields returns the fields in the same shape for every reader: what an "each" fills is always a map.
func (s *Sheet) Fields() Value { return s.nest(false, false) }

func (s *Sheet) nest(bare, withHidden bool) Value {
	flat, keyed := map[string]Value{}, map[string]map[string]Value{}
	for _, e := range s.entries {
		part := e.leaf.Part
		switch {
		case e.hidden && !withHidden || e.Value.Equal(Value{}) || s.seat == nil && !e.known:
		case e.key == "" || e.own && bare:
			flat[part] = e.Value
		case e.leaf.Split:
			flat[part] = List(e.Value)
		default:
			if keyed[part] == nil {
				keyed[part] = map[string]Value{}
			}
			keyed[part][e.key] = e.Value
		}
	}
	for part, entries := range keyed {
		flat[part] = Map(entries)
	}
	return nested(flat)
}

// nested turns dotted names into groups.
func nested(flat map[string]Value) Value {
	top, groups := map[string]Value{}, map[string]map[string]Value{}
	for name, v := range flat {
		group, rest, inGroup := strings.Cut(name, ".")
		if !inGroup {
			top[name] = v
			continue
		}
		if groups[group] == nil {
			groups[group] = map[string]Value{}
		}
		groups[group][rest] = v
	}
	for group, members := range groups {
		top[group] = nested(members)
	}
	return Map(top)
}

// Files returns the files that the task sees, by name.
func (s *Sheet) Files() []File {
	var files []File
	for _, part := range s.doc.parts() {
		name, isFile := strings.CutPrefix(part, FilePrefix)
		if !isFile || !s.reads(part) {
			continue
		}
		file := File{Name: name, Editable: s.MayWrite(name)}
		for _, v := range s.doc[part] {
			file.Versions = append(file.Versions, v.Version)
		}
		if base := baseOf(s.doc[part]); len(file.Versions) > 1 && base != nil {
			file.Base = base.Version
		}
		files = append(files, file)
	}
	return files
}

// MayWrite reports whether the task may add, change or remove the file of that name.
func (s *Sheet) MayWrite(name string) bool {
	return s.seat != nil && (s.beginning() || s.seat.writes(FilePrefix+name, s.doc))
}

// beginning reports whether this is the sheet of a thread that is about to start.
func (s *Sheet) beginning() bool { return s.seat != nil && s.doc == nil && s.task == nil }

// FilePatterns says which files the task may add, as the path writes it. It is empty if it may add none.
func (s *Sheet) FilePatterns() []string {
	patterns := map[string]bool{}
	for _, pattern := range s.seat.activity.Edit {
		if (pattern == model.Files || strings.HasPrefix(pattern, FilePrefix)) && !s.seat.readOnly {
			patterns[pattern] = true
		}
	}
	if s.seat.activity.Edit == nil && s.seat.edits(FilePrefix+"\x00") { // a name that only a catch-all matches
		patterns[model.Files] = true
	}
	return slices.Sorted(maps.Keys(patterns))
}

// Roles returns the roles that the holder names.
func (s *Sheet) Roles() []Role {
	if s.task != nil && s.task.onErrand() {
		return nil
	}
	var roles []Role
	for _, name := range s.seat.activity.Names {
		roles = append(roles, describeStaffed(s.path.model.Role(name), s.cast))
	}
	return roles
}
