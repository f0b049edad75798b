package lwe

import (
	"time"

	"example.org/lwe/patterns"
)

// Query chooses threads and their order. The zero Query is all of them, the most recently changed first.
type Query struct {
	// Search holds words that a thread must all have, or begin words with, in what the person may read of it.
	Search string
	// States holds those to keep; Path is a path's name, and Holder the address of someone with an open task.
	States       []patterns.State
	Path, Holder string
	// Mine keeps what the person owns or started; Late, what is past a deadline; Trouble, where mail has not got through.
	Mine, Late, Trouble bool
	// Since and Before bound when they were started.
	Since, Before time.Time
	Sort          Column
	Reverse       bool
	// Offset and Limit choose a page. A Limit of 0 is none.
	Offset, Limit int
	// Progress, unless nil, hears how far long work has got.
	Progress func(done, total int)
}

// Column is what threads are sorted by.
type Column string

// The columns. Times sort the latest first, but deadlines the earliest; mail sorts trouble first.
const (
	UpdatedColumn Column = "updated"
	StartedColumn Column = "started"
	TitleColumn   Column = "title"
	PathColumn    Column = "path"
	StateColumn   Column = "state"
	HolderColumn  Column = "holder"
	DueColumn     Column = "due"
	MailColumn    Column = "mail"
)

// Overview is a page of the table of threads. Total counts the rows of all pages.
type Overview struct {
	Rows  []OverviewRow
	Total int
}

// OverviewRow is one thread in the table.
type OverviewRow struct {
	Thread
	Started time.Time `json:"started"`
	// Due is the earliest deadline of its open tasks, unless it is paused. Late says that this has passed.
	Due  time.Time `json:"due,omitzero"`
	Late bool      `json:"late"`
	// Trouble lists the mail that has bounced, is held up or was never confirmed.
	Trouble []Trouble `json:"trouble,omitempty"`
	// FoundIn names the field, comment or file that fits a search best, unless the title does. Excerpt quotes it,
	// unless it is the text of a file.
	FoundIn string `json:"found_in,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}

// Trouble says why someone has not got their mail, and what to do.
type Trouble struct {
	To   string `json:"to"`
	Note string `json:"note"`
}

// Facets holds what a [Query] can be narrowed to.
type Facets struct{ Paths, Holders []string }

// Seconds is a length of time. Unlike a time.Duration, it can hold the sum of an archive's.
type Seconds float64

// Duration returns the time, or the longest that a time.Duration holds.
func (s Seconds) Duration() time.Duration {
	return time.Duration(min(float64(s)*float64(time.Second), 9e18))
}

// TimeSpent is how long documents have stayed at one activity, or with one person.
type TimeSpent struct {
	Path     string `json:"path,omitempty"`
	Activity string `json:"activity,omitempty"`
	Title    string `json:"title,omitempty"`
	// Holder is empty for the tasks that wait in a pool.
	Holder string `json:"holder,omitempty"`
	// Done counts the completed tasks. Usual is the median of their times, from arrival to completion.
	Done    int     `json:"done"`
	Usual   Seconds `json:"usual_seconds"`
	Longest Seconds `json:"longest_seconds"`
	Total   Seconds `json:"total_seconds"`
	// Open counts the tasks that are there now, and Waiting sums their times so far.
	Open    int     `json:"open"`
	Waiting Seconds `json:"waiting_seconds"`
}

// Effort is what a task has usually taken: the medians of the latest runs of its activity.
type Effort struct {
	// Work is the person's own time from starting to completing, on this device, over Worked runs.
	Work   Seconds `json:"work_seconds"`
	Worked int     `json:"worked"`
	// Turnaround is anyone's time from arrival to completion, over Runs runs.
	Turnaround Seconds `json:"turnaround_seconds"`
	Runs       int     `json:"runs"`
}
