package model

import "strings"

// Recovers marks an activity that stands for one entry of the recovery catalogue. Nobody holds it: its one route is
// the root of the tree.
type Recovers struct {
	Failure string `json:"failure"`
	// In is the activity, or the subflow, whose failures it answers. It is empty for the whole path.
	In string `json:"in,omitempty"`
	// After is an activity that must have been done.
	After string `json:"after,omitempty"`
}

// Answers reports whether the entry is for that failure of the activity, which is empty for a failure of the thread.
func (r *Recovers) Answers(failure, activity string) bool {
	return r != nil && strings.EqualFold(r.Failure, failure) && (r.In == "" || within(activity, r.In))
}
