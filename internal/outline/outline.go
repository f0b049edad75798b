// Package outline is the shape of a path as a graph, with how far a thread has got in it. Package patterns makes
// outlines, and package diagram draws them. An outline holds the path's own words and no others.
package outline

import (
	"strings"
	"time"
)

// Outline is a path's activities, and the choices, splits and ends on the routes between them.
type Outline struct {
	// Title is the path's name, or the thread's title.
	Title string
	// Lanes holds the roles that have an activity, as the flow meets them. One is empty if an activity has no role.
	Lanes []string
	// Nodes begins with the start.
	Nodes []Node
	Edges []Edge
	// Thread says that it shows a thread.
	Thread bool
}

// Kind says what a node is, and what its Text holds.
type Kind int

// The kinds of node.
const (
	Start Kind = iota
	// Activity has its title. So has SubflowEnd, at which the branches of a subflow meet.
	Activity
	SubflowEnd
	// First, Any, All and Await are the routes of those names.
	First
	Any
	All
	Await
	// End and Stop have the result, if any, and Fail the failure.
	End
	Stop
	Fail
	// Letter has the role, Signal the signal, and Cancel the titles of the activities.
	Letter
	Signal
	Cancel
	// Recovery starts the tree for a failure. Resume and Retry come back from one.
	Recovery
	Resume
	Retry
	// Missing is where a route with a mistake leads. It has the name of the activity that does not exist, if any.
	Missing
)

// State is how far a thread has got with a node.
type State int

// The states. Of the several tasks of one activity, the greatest shows.
const (
	Untouched State = iota
	Done
	Failed
	// Waiting is a task that cannot be worked on yet, or a deferred choice.
	Waiting
	Open
	Late
)

// Node is a box, or something on a route.
type Node struct {
	Kind Kind
	Lane int
	Text string
	// Activity is the name of the activity that it is, or on whose route it lies. One inside a subflow has dots.
	Activity string
	Traits   []Trait
	State    State
	// People hold it, or have done it.
	People []string
	// Steps names those that concern its tasks.
	Steps []string
	// Have of Need components have reached a merger that waits.
	Have, Need int
	// Due is the earliest deadline of its open tasks.
	Due time.Time
}

// Owner returns the activity of the path's own file to which the node belongs.
func (n Node) Owner() string {
	name, _, _ := strings.Cut(n.Activity, ".")
	return name
}

// Trait is something to know about an activity, what an end tells, or where a recovery applies.
type Trait struct {
	Kind TraitKind
	Text string
}

// TraitKind says what a trait is, and what its Text holds.
type TraitKind int

// The kinds of trait.
const (
	// Within has the title of the subflow around it. Subflow marks one whose inside could not be read.
	Within TraitKind = iota
	Subflow
	// Join has how many must arrive, or nothing for all. Each has the list or the files, or nothing for people.
	Join
	Each
	Pool
	Guest
	External
	Automatic
	// Service and Lock have a name.
	Service
	Lock
	Protected
	// Due and NotBefore have a span or the label of a date; After and Raises a signal; Cancels titles.
	Due
	NotBefore
	After
	Raises
	Cancels
	// Reminds, Reassigns and Tells are rules. The last two have a role.
	Reminds
	Reassigns
	Tells
	// Recovers has a failure for which the activity has a tree.
	Recovers
	// During and Once have the title of the activity in which, and after which, a recovery applies.
	During
	Once
)

// Cause says why the document takes an edge, and what its Text holds.
type Cause int

// The causes.
const (
	Always Cause = iota
	// Outcome has its name, Guard the condition, and Event the signal or span of a deferred choice.
	Outcome
	Guard
	Otherwise
	Event
	// TooFew is a merger's else. The rest are rules: OnDue has the offset, OnSignal the signal and OnChange the part.
	TooFew
	OnArrival
	OnStart
	OnDone
	OnDue
	OnSignal
	OnChange
)

// Edge leads from one node to another, by their indexes.
type Edge struct {
	From, To int
	Cause    Cause
	Text     string
	// If is the condition of a rule.
	If string
	// Taken says that the thread has gone this way.
	Taken bool
}

// Exceptional reports whether a rule or a shortfall takes the edge, and not the completion of a task.
func (e Edge) Exceptional() bool { return e.Cause >= TooFew }
