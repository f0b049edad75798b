package lwe

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	slashed "path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/steer"
	"example.org/lwe/internal/volume"
	"example.org/lwe/patterns"
)

// Amendment is another path for a running thread.
type Amendment struct {
	Path *Path
	// Roles names the people of the roles that it adds.
	Roles  map[string][]string
	Reason string
	// All amends every unfinished thread of the person's own that has a path of the same name as this thread's.
	All bool
}

// Effect is what an action on several threads did, or would do, to one of them.
type Effect struct {
	Thread string `json:"thread"`
	Title  string `json:"title"`
	// Changes says what changes, a line for each. Warnings say what will not work as it may be meant.
	Changes  []string `json:"changes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Refused says why this thread is left as it is.
	Refused string `json:"refused,omitempty"`
}

// Subflows returns the names of the activities whose subflow [OpenPathWith] can swap.
func (p *Path) Subflows() []string { return p.source.path.Subflows() }

// Vacancies returns the roles whose people an amendment to a path may have to name.
func (e *Engine) Vacancies(thread string, next *Path) ([]patterns.Role, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]patterns.Role, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return nil, err
		}
		return tx.Thread(id).Vacancies(next.source.path), nil
	})
}

// PreviewAmendment checks an amendment against where each thread stands, and changes nothing.
func (e *Engine) PreviewAmendment(thread string, a Amendment) ([]Effect, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]Effect, error) { return amend(tx, thread, a, false) })
}

// Amend puts another path in force. An open task follows the activity of the same name. Of several threads, those that
// it does not fit are left as they are; it is an error if it fits none.
func (e *Engine) Amend(thread string, a Amendment) ([]Effect, error) {
	return home.Change(e.home, func(tx *home.Tx) ([]Effect, error) { return amend(tx, thread, a, true) })
}

func amend(tx *home.Tx, thread string, a Amendment, record bool) (effects []Effect, err error) {
	id, err := tx.FindThread(thread)
	if err != nil {
		return nil, err
	}
	ids := []string{id}
	for _, other := range tx.Summaries() {
		if a.All && other.Thread != id && other.Path == tx.Thread(id).Path().Name() && tx.Mine(other.Owner) && unfinished(other.State) {
			ids = append(ids, other.Thread)
		}
	}
	next := a.Path.source.path
	for _, id := range ids {
		t := tx.Thread(id)
		effect := Effect{Thread: home.Short(id), Title: titleOf(tx, t), Changes: next.Since(t.Path())}
		for _, title := range t.Passed(next) {
			effect.Warnings = append(effect.Warnings, fmt.Sprintf("The thread is already past the new activity %q; reopen an earlier one to have it done.", title))
		}
		step, err := t.Draft(patterns.Step{Kind: patterns.KindAmend, By: steer.Author(tx, t), Path: next.Compiled(), Roles: a.Roles, Reason: a.Reason})
		switch {
		case err != nil:
			effect.Refused = err.Error()
		case bytes.Equal(next.Compiled(), t.Path().Compiled()):
			effect.Refused = "the thread already has this path, so there is nothing to amend"
		case record:
			if _, err := tx.Record(step, nil); err != nil {
				return nil, err
			}
		}
		effects = append(effects, effect)
	}
	return effects, noneDone(effects)
}

func unfinished(state patterns.State) bool {
	return state != patterns.Finished && state != patterns.Cancelled
}

func titleOf(tx *home.Tx, t *patterns.Thread) string {
	return t.Overview(tx.Values(t.ID()), tx.Addresses()...).Title()
}

func noneDone(effects []Effect) error {
	var errs []error
	for _, effect := range effects {
		switch {
		case effect.Refused == "":
			return nil
		case len(effects) == 1:
			return errors.New(effect.Refused)
		}
		errs = append(errs, fmt.Errorf("thread %s: %s", effect.Thread, effect.Refused))
	}
	return errors.Join(errs...)
}

// OpenPathWith is [OpenPath] with other folders in the place of some activities' subflows.
func OpenPathWith(name string, subflows map[string]string) (*Path, []patterns.Finding, error) {
	path, findings, err := OpenPath(name)
	if path == nil || len(subflows) == 0 {
		return path, findings, err
	}
	if filepath.Base(name) == "path.yaml" {
		name = filepath.Dir(name)
	}
	disk, folder := volume.Of(name)
	swap := slashed.Join(folder, "with other subflows")
	yaml := "extends: ..\nactivities:\n"
	for _, activity := range slices.Sorted(maps.Keys(subflows)) {
		_, other := volume.Of(subflows[activity])
		yaml += fmt.Sprintf("  %q: {subflow: %q}\n", activity, strings.Repeat("../", strings.Count(swap, "/")+1)+other)
	}
	added := fstest.MapFS{swap + "/path.yaml": {Data: []byte(yaml)}}
	path, findings = LoadPathAt(volume.Overlay(disk, swap, added), swap)
	return path, findings, nil
}
