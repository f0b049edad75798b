package lwe

import (
	"time"

	"example.org/lwe/patterns"
)

// Thread is one line of the list of threads.
type Thread struct {
	ID      string         `json:"thread"`
	Title   string         `json:"title"`
	Path    string         `json:"path"`
	State   patterns.State `json:"state"`
	Result  string         `json:"result,omitempty"`
	Owner   string         `json:"owner"`
	Starter string         `json:"starter"`
	// Mine says that this person is the owner or the starter; Owned, that they are the owner.
	Mine    bool       `json:"mine"`
	Owned   bool       `json:"owned"`
	Open    []OpenTask `json:"open"`
	Updated time.Time  `json:"updated"`
	// Delivery is the least advanced of what this person has sent in it, and empty if they have sent nothing.
	Delivery DeliveryState `json:"delivery,omitempty"`
}

// OpenTask says where the document is.
type OpenTask struct {
	Activity string    `json:"activity"`
	Holder   string    `json:"holder"`
	Title    string    `json:"title"`
	Item     string    `json:"item,omitempty"`
	Since    time.Time `json:"since"`
	Due      time.Time `json:"due,omitzero"`
	// Task is its id if this person holds it.
	Task string `json:"task,omitempty"`
	// Waits says what it waits for and from whom, if it is blocked or is a deferred choice. A choice is on nobody's
	// to-do list: the document stays with its holder until a signal comes, or until Due.
	Waits string `json:"waits,omitempty"`
	// Pool says that the task is offered to several people, and is listed once for each.
	Pool bool `json:"pool,omitempty"`
	// Choice tells a deferred choice from a blocked task.
	Choice bool `json:"choice,omitempty"`
	// Intermediary says that the holder has a contractor do it, and where.
	Intermediary string `json:"intermediary,omitempty"`
}

// Signal is a signal that this person may raise.
type Signal struct {
	Name string `json:"name"`
	// Roles are those whose people it names.
	Roles []patterns.Role `json:"-"`
	// Awaited says that something waits for it now.
	Awaited bool `json:"awaited"`
	// Warning says that it was raised before, or that its choice has been decided.
	Warning string `json:"warning,omitempty"`
}

// Status is what this client knows of a thread.
type Status struct {
	Thread
	Protected
	Origin Origin `json:"origin"`
	// History holds the completions that count, causes first. Steps holds every valid step, those included.
	History []Step `json:"history"`
	Steps   []Step `json:"steps"`
	// Fields and Entries hold the latest values that this person may read.
	Fields  patterns.Value   `json:"fields"`
	Entries []patterns.Entry `json:"-"`
	// Files are the latest that this person may read and holds; see Engine.SaveFile.
	Files      []File     `json:"files"`
	Failures   []Failure  `json:"failures,omitempty"`
	SetAside   []SetAside `json:"set_aside,omitempty"`
	Deliveries []Delivery `json:"deliveries"`
	Signals    []Signal   `json:"signals"`
	// Timers says what is to happen at which time, and whose computer has to be on for that.
	Timers []string `json:"timers,omitempty"`
	// Warnings say what keeps the picture from being whole, such as missing steps or purged parts.
	Warnings []string `json:"warnings,omitempty"`
}

// Step is one step of a history, described.
type Step struct {
	ID       string        `json:"step"`
	Kind     patterns.Kind `json:"kind"`
	Activity string        `json:"activity"`
	By       string        `json:"by"`
	Outcome  string        `json:"outcome"`
	At       time.Time     `json:"at"`
	// Title is the activity's, or says what a step of another kind did.
	Title   string `json:"title"`
	Item    string `json:"item,omitempty"`
	Comment string `json:"comment,omitempty"`
	// Wrote holds the labels of the parts that it changed.
	Wrote []string `json:"wrote,omitempty"`
	// Marks must stand out wherever the step is shown: "unconfirmed key", "approved an earlier version",
	// "route unchecked", "disputed", "arrived late", "does not count" and so on.
	Marks []string `json:"marks,omitempty"`
	// Witness is who recorded the step, if By is a guest. DKIM is then what became of checking the reply: "pass", "fail",
	// "none", "unaligned" or "unchecked". Evidence says that this person has the reply; see Engine.SaveEvidence.
	Witness  string `json:"witness,omitempty"`
	DKIM     string `json:"dkim,omitempty"`
	Evidence bool   `json:"evidence,omitempty"`
	// Amends says what an amendment changed in the path.
	Amends []string `json:"amends,omitempty"`
	// Since holds what changed after a decision was made.
	Since []Change `json:"since,omitempty"`
}

// Failure is something that went wrong and waits for the owner; see [Controls.Choices].
type Failure struct {
	Name   string `json:"name"`
	By     string `json:"by,omitempty"`
	Reason string `json:"reason"`
}

// SetAside is a step that does not count because it broke a rule.
type SetAside struct {
	Step   string `json:"step"`
	By     string `json:"by"`
	Reason string `json:"reason"`
}

// DeliveryState says how far mail to one person has got.
type DeliveryState string

// The states of a delivery.
const (
	// Queued means that the mail server has not taken it yet.
	Queued DeliveryState = "queued"
	Sent   DeliveryState = "sent"
	// Delivered means that the recipient's LWE has confirmed it.
	Delivered DeliveryState = "delivered"
	// Bounced means that it was refused or came back; see Engine.Resend.
	Bounced DeliveryState = "bounced"
)

// Delivery is the state of what this person sends to one other in a thread.
type Delivery struct {
	To    string        `json:"to"`
	State DeliveryState `json:"state"`
	// Encrypted says whether the last package was.
	Encrypted bool `json:"encrypted"`
	// Letter says that it is an ordinary letter to a guest, which nothing confirms.
	Letter bool `json:"letter,omitempty"`
	// Note gives the cause and the remedy of any trouble.
	Note string `json:"note,omitempty"`
}

// Origin says whether a thread's path is one that this person has in their library.
type Origin struct {
	Known     bool   `json:"known"`
	Publisher string `json:"publisher,omitempty"`
	// Own says that this person started the thread, and so chose the path themselves.
	Own bool `json:"own,omitempty"`
	// Text is "the Purchase request published by ann@example.org, unchanged", or begins "unknown path" or
	// "your own path".
	Text string `json:"text"`
}

// Path is a path from which a thread can start.
type Path struct {
	// ID is its fingerprint: the same for the same roles, fields, activities and services.
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Publisher is set for a path of the library. Offered says that it came by mail and has not been accepted.
	Publisher string    `json:"publisher,omitempty"`
	Published time.Time `json:"published,omitzero"`
	Offered   bool      `json:"offered,omitempty"`
	// Unconfirmed says that the publisher's key is.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Roles are those that the starter names.
	Roles []patterns.Role `json:"-"`
	// Files names the document's starting files.
	Files []string `json:"files,omitempty"`

	source pathSource
}

// Notice is something that the person should know, and that stays until they dismiss it.
type Notice struct {
	ID int64     `json:"id"`
	At time.Time `json:"at"`
	// Thread and Contact say what it concerns, if anything.
	Thread  string `json:"thread,omitempty"`
	Contact string `json:"contact,omitempty"`
	// Problem tells trouble from news.
	Problem bool   `json:"problem"`
	Text    string `json:"text"`
}

// Report says what one round of fetching, running and sending did.
type Report struct {
	Received int `json:"received"`
	Ran      int `json:"ran"`
	Sent     int `json:"sent"`
	// Queued counts the people for whom something still waits to be sent.
	Queued int `json:"queued"`
	// Notices are those that no earlier round has reported.
	Notices []Notice `json:"notices"`
}

// Connection is the state of the mail, for a status line.
type Connection struct {
	// Busy says that a round is under way in this process.
	Busy     bool      `json:"busy"`
	LastSync time.Time `json:"last_sync,omitzero"`
	// Problem is why the last round failed, with the remedy. Offline says that the server could not be reached.
	Problem string `json:"problem,omitempty"`
	Offline bool   `json:"offline,omitempty"`
	Queued  int    `json:"queued"`
}

// Contact is someone whose key is known, or who is trusted.
type Contact struct {
	Address string `json:"address"`
	Me      bool   `json:"me,omitempty"`
	// Fingerprint is that of the pinned key, in groups of four.
	Fingerprint string `json:"fingerprint"`
	// Confirmed is "mail", "fingerprint" or "".
	Confirmed string    `json:"confirmed"`
	Since     time.Time `json:"since,omitzero"`
	Trusted   bool      `json:"trusted"`
	// Earlier holds keys that they used before.
	Earlier []string `json:"earlier,omitempty"`
	// NewKeys claim the address without the pinned key's word. What they signed is held until one is accepted.
	NewKeys []NewKey `json:"new_keys,omitempty"`
}

// NewKey is a key that waits to be accepted or rejected.
type NewKey struct {
	Fingerprint string `json:"fingerprint"`
	// Answered says that whoever has this key also reads the address's mail.
	Answered bool      `json:"answered"`
	Since    time.Time `json:"since"`
}
