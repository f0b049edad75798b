package patterns

import (
	"maps"
	"slices"
)

// Need is a version that a task cannot start without.
type Need struct {
	Version
	// Via is the step with whose package it comes. It is empty if no sender may read the part, so that it has to be
	// asked for.
	Via string
}

// Needs returns the versions that the task must hold before it starts.
func (s *Sheet) Needs() []Need {
	needed := map[*version]bool{}
	add := func(doc document, withBases bool) {
		for part, versions := range doc {
			if !s.reads(part) {
				continue
			}
			for _, v := range versions {
				needed[v] = true
			}
			if withBases && s.seat.mustSettle(part, doc) {
				needed[baseOf(versions)] = true
			}
		}
	}
	add(s.doc, true)
	for _, origin := range s.origins() {
		needed[origin] = true
	}
	senders := []*node{s.task.opener}
	if len(s.used) > 0 {
		senders = nil
	}
	if s.holder != s.task.holder && !slices.Contains(s.task.pool, s.holder) {
		senders = nil // whoever takes a task over has to ask for its parts
	}
	for _, a := range s.used {
		senders = append(senders, a.from)
		if s.seat.activity.Merge != "" {
			add(a.from.onward, false)
			add(s.task.opener.onward, false)
		}
	}
	delete(needed, nil)
	var needs []Need
	for _, v := range sortedVersions(needed) {
		if v.Hash == "" {
			continue
		}
		need := Need{Version: v.Version}
		if i := slices.IndexFunc(senders, func(n *node) bool { return n == v.node }); i >= 0 {
			need.Via = senders[i].id
		} else if i := slices.IndexFunc(senders, func(n *node) bool { return n.passesOn(v) }); i >= 0 {
			need.Via = senders[i].id
		}
		needs = append(needs, need)
	}
	return needs
}

// passesOn reports whether the step's author had the version before them, and so can send it with the step.
func (n *node) passesOn(v *version) bool {
	if n.task == nil || n.step.Kind == KindDivert || n.step.Kind == KindFail || n.step.Kind == KindSkip || n.step.Kind == KindRecover ||
		!n.task.view.reads(v.Part) {
		return false
	}
	return slices.ContainsFunc(n.doc[v.Part], func(held *version) bool {
		return held == v || held.node == n && slices.Contains(held.replaces, v)
	})
}

func sortedVersions(set map[*version]bool) []*version {
	return slices.SortedFunc(maps.Keys(set), func(a, b *version) int {
		if a.node != b.node {
			return compareNodes(a.node, b.node)
		}
		if a.Part < b.Part {
			return -1
		}
		return 1
	})
}

// Comments returns the comments made on the document's way to the task that it may read, oldest first.
// A task does not wait for them.
func (s *Sheet) Comments() []Version {
	var comments []Version
	for _, n := range trailOf(s.task.causes(s.used)) {
		if v := n.comment(); v != nil && s.seat.readsVersion(v, s.holder) {
			comments = append(comments, v.Version)
		}
	}
	return comments
}

func (n *node) comment() *version {
	if i := slices.IndexFunc(n.writes, func(v *version) bool { return v.Part == CommentPart && v.Hash != "" }); i >= 0 {
		return n.writes[i]
	}
	return nil
}

// Causes returns the steps through which the document came to the task, oldest first.
func (s *Sheet) Causes() []string {
	var ids []string
	for _, n := range s.task.causes(s.used) {
		ids = append(ids, n.id)
	}
	return ids
}

// Branch is one arrival's copy of the document, as a merger sees it.
type Branch struct {
	By, Activity string
	Sheet        *Sheet
}

// Branches returns, for a merging service, the document as it was when the round began and as each arrival has it.
func (s *Sheet) Branches() (base *Sheet, branches []Branch) {
	for _, a := range s.used {
		branch := Branch{By: a.from.actor(), Sheet: s.over(a.from.onward)}
		if a.from.task != nil {
			branch.Activity = nameOf(a.from.task.view.activity)
		}
		branches = append(branches, branch)
	}
	return s.over(s.task.opener.onward), branches
}

// Change is a part that someone changed after, or beside, the copy that a person had.
type Change struct {
	Old, New Version
}

// Changed returns the parts of the task's copy that other branches have changed since.
func (s *Sheet) Changed() []Change {
	var changes []Change
	for _, c := range s.thread.changedBeside(s.task, s.doc) {
		change := Change{Old: Version{Part: c.Part}, New: c.Version}
		if mine := s.doc[c.Part]; len(mine) > 0 {
			change.Old = mine[0].Version
		}
		changes = append(changes, change)
	}
	return changes
}

// changedBeside returns the latest versions that replace what an ordinary task reads.
func (t *Thread) changedBeside(open *task, doc document) []*version {
	if open.round != nil {
		return nil // a merger is there to take in what other branches changed
	}
	changed := map[*version]bool{}
	for part, latest := range t.present().current() {
		mine := doc[part]
		switch {
		case len(mine) > 1 || latest[0].cleared || !open.view.reads(part):
		case len(mine) == 1 && (mine[0] == latest[0] || !latest[0].lineage(mine[0].node.depth)[mine[0]]):
		case len(mine) == 1 && mine[0].Hash != "", open.watches(part): // a part that is new is news only to a rule
			changed[latest[0]] = true
		}
	}
	return sortedVersions(changed)
}

// trailOf returns some causes, oldest first, with the steps that were undone on the way, whose comments still belong to
// the document.
func trailOf(causes []*node) []*node {
	if !slices.ContainsFunc(causes, func(n *node) bool { return n.rewind != nil }) {
		return causes
	}
	all := map[*node]bool{}
	for _, n := range causes {
		if all[n] = true; n.rewind != nil {
			maps.Copy(all, n.rewind.undone)
		}
	}
	return slices.SortedFunc(maps.Keys(all), compareNodes)
}
