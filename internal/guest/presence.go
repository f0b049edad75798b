// Package guest is about people who take part by plain replies: who they are, what is written to them, which mail is
// theirs and what it says. Package witness turns their replies into steps.
package guest

import (
	"slices"

	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// Answerable reports whether a plain reply can complete the task. A script or a contractor needs the holder's own LWE.
func Answerable(task patterns.Task) bool {
	return task.Witness != "" && task.Witness != task.Holder && task.Service+task.Merge+task.External == ""
}

// Witnessed reports whether the person would record a reply to the task.
func Witnessed(tx *home.Tx, task patterns.Task) bool {
	return Answerable(task) && tx.Mine(task.Witness) && !tx.Mine(task.Holder)
}

// WithoutLWE reports whether nothing has shown yet that someone has LWE.
func WithoutLWE(tx *home.Tx, address string) bool {
	_, known := tx.PinnedKey(address)
	return !known && !tx.Mine(address)
}

// Plain reports whether someone takes part in a thread by letters alone, and so gets no packages.
func Plain(tx *home.Tx, t *patterns.Thread, address string) bool {
	return t.IsGuest(address) && WithoutLWE(tx, address) && !slices.ContainsFunc(t.Tasks(), func(task patterns.Task) bool {
		return task.Holder == address && !Answerable(task)
	})
}
