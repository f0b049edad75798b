package lwe

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Revision is one version of one of a thread's files: the file as one step wrote it. See [Engine.SaveVersion].
type Revision struct {
	Name string `json:"name"`
	// Number counts the file's versions from 1, as far as this client knows the history. A removal has none.
	Number int `json:"number,omitempty"`
	// Step, Title, By and At are those of the step.
	Step  string        `json:"step"`
	Title string        `json:"title"`
	By    string        `json:"by"`
	At    time.Time     `json:"at"`
	State RevisionState `json:"state"`
	// Size is known of one that is here.
	Size int64 `json:"size"`
	// Latest says that it is the file as the thread now has it. Void says that its step does not count.
	Latest bool `json:"latest,omitempty"`
	Void   bool `json:"void,omitempty"`
}

// RevisionState says whether a version can be opened, or why not.
type RevisionState string

// The states of a version.
const (
	RevisionHere RevisionState = "here"
	// RevisionRemoved means that the step removed the file.
	RevisionRemoved RevisionState = "removed"
	// RevisionLocked means that it opens after a face check.
	RevisionLocked RevisionState = "locked"
	// RevisionAbsent means that the person may read it, but it was replaced before the document came to them, has not
	// arrived yet, or has been purged.
	RevisionAbsent RevisionState = "absent"
)

// Revisions returns every version of every file of a thread that this person may read, by name and oldest first.
func (e *Engine) Revisions(thread string) ([]Revision, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]Revision, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return nil, err
		}
		return revisionsOf(tx, tx.Thread(id)), nil
	})
}

func revisionsOf(tx *home.Tx, t *patterns.Thread) []Revision {
	latest := map[patterns.Version]bool{}
	for _, file := range t.Overview(tx.Values(t.ID()), tx.Addresses()...).Files() {
		latest[file.Versions[0]] = true
	}
	revisions, counts := []Revision{}, map[string]int{}
	for _, event := range t.History() {
		for _, v := range event.Writes {
			name, isFile := v.File()
			if !isFile {
				continue
			}
			r := Revision{
				Name: name, Step: home.Short(event.ID), Title: stepTitle(event), By: event.By, At: event.At,
				State: RevisionRemoved, Latest: latest[v], Void: event.Void,
			}
			if event.For != "" {
				r.By = event.For
			}
			if v.Hash != "" {
				counts[name]++
				r.Number = counts[name]
				r.State, r.Size = holdingOf(tx, t, v)
			}
			if mayRead(tx, t, v) {
				revisions = append(revisions, r)
			}
		}
	}
	slices.SortStableFunc(revisions, func(a, b Revision) int { return strings.Compare(a.Name, b.Name) })
	return revisions
}

func holdingOf(tx *home.Tx, t *patterns.Thread, v patterns.Version) (state RevisionState, size int64) {
	if part, held := tx.Held(t.ID(), v); held {
		return RevisionHere, part.Content.Size
	}
	if faces.OnlyLocked(tx, t, v) {
		return RevisionLocked, 0
	}
	return RevisionAbsent, 0
}

// contentOf returns a version of a file, or why the home does not have it.
func contentOf(tx *home.Tx, t *patterns.Thread, v patterns.Version) (store.Content, error) {
	if content := tx.Content(t.ID(), v); content.Sum != "" {
		return content, nil
	}
	if err := lockedFile(tx, t, v); err != nil {
		return store.Content{}, err
	}
	name, _ := v.File()
	return store.Content{}, fmt.Errorf("that version of %s is not on this computer: it was never sent to you, "+
		"or has been purged; ask %s, who wrote it", name, v.By)
}
