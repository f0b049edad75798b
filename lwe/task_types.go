package lwe

import (
	"time"

	"example.org/lwe/patterns"
)

// TaskState says whether a task can be worked on.
type TaskState string

// The states of a task.
const (
	// Waiting means that components are missing.
	Waiting TaskState = "waiting"
	// Blocked means that something else holds the task up; Task.Note says what.
	Blocked TaskState = "blocked"
	Ready   TaskState = "ready"
	Started TaskState = "started"
)

// Order is an order of the to-do list.
type Order string

// The orders of the to-do list.
const (
	// ByUrgency puts first what is due soonest, and last what has no deadline.
	ByUrgency Order = "urgency"
	// ByArrival puts the oldest first.
	ByArrival Order = "arrival"
	// ByThread sorts by the thread's id.
	ByThread Order = "thread"
)

// Task is one line of the to-do list. Ids are short, and the same on every client; any unambiguous start of one, in
// either case, stands for it.
type Task struct {
	ID       string    `json:"task"`
	Thread   string    `json:"thread"`
	Activity string    `json:"activity"`
	State    TaskState `json:"state"`
	// Have of Need components are here.
	Have int `json:"have"`
	Need int `json:"need"`
	// Title is the activity's; Item is the file or item number of a task of an "each" over files or items.
	Title       string    `json:"title"`
	Item        string    `json:"item,omitempty"`
	ThreadTitle string    `json:"thread_title"`
	From        string    `json:"from"`
	Arrived     time.Time `json:"arrived"`
	Due         time.Time `json:"due,omitzero"`
	// Note says what a task waits for, why it is blocked, or why it has not run by itself.
	Note string `json:"note,omitempty"`
	// Paused says that the owner has paused its thread.
	Paused bool `json:"paused,omitempty"`
	// Pool says that it is offered to several people, of whom the first to claim, start or complete it has it.
	// Claimed says that this person has, and can release it.
	Pool    bool `json:"pool,omitempty"`
	Claimed bool `json:"claimed,omitempty"`
	// Intermediary names where a contractor does it: starting it sends it there, and gives it no folder. Job is its
	// name there, for as long as it waits. Before and during that time, Engine.TakeBack lets the holder do it instead.
	Intermediary string `json:"intermediary,omitempty"`
	Job          string `json:"job,omitempty"`
}

// TaskPage is everything that the activity page shows.
type TaskPage struct {
	Task
	Instructions string      `json:"instructions,omitempty"`
	Origin       Origin      `json:"origin"`
	Components   []Component `json:"components"`
	// Outcomes is empty where there is one route. Suggested is the one that the task's service returned.
	Outcomes  []string `json:"outcomes"`
	Suggested string   `json:"suggested,omitempty"`
	// MayAsk says that Input.Errands may be given. AskedBy is set where the task is someone's errand.
	MayAsk  bool   `json:"may_ask,omitempty"`
	AskedBy string `json:"asked_by,omitempty"`
	// Timers says what happens at which time if the task is not done, and whose computer has to be on for that.
	Timers []string `json:"timers,omitempty"`
	// Announce says that others wait to hear of the start, as a pool does, so that a sync should follow it.
	Announce bool `json:"-"`
	// Guard is set for a protected task.
	Guard *Guard `json:"guard,omitempty"`
	// Folder is set once the task has started.
	Folder string `json:"folder,omitempty"`
	// Fields and Entries hold the same values: as one JSON value, and as a form.
	Fields  patterns.Value   `json:"fields"`
	Entries []patterns.Entry `json:"-"`
	// Roles are those that the holder names.
	Roles []patterns.Role `json:"-"`
	Files []File          `json:"files"`
	// MayAdd holds the patterns of the files that the holder may add, such as "files" or "files/order.*".
	MayAdd   []string  `json:"may_add,omitempty"`
	Comments []Comment `json:"comments,omitempty"`
	// Changes are parts of this task's copy that other people have changed since.
	Changes []Change `json:"changes,omitempty"`
	// Warnings are what must stand out before the holder decides, such as an unconfirmed key in the history.
	Warnings []string `json:"warnings,omitempty"`
	// Services says under which contract and permissions the task's services run, and what they have said.
	Services Services `json:"services,omitzero"`
	// Draft is what was last given to Engine.Save.
	Draft Input `json:"-"`
}

// Component is something that a task needs before it can start.
type Component struct {
	From string `json:"from"`
	// What is the activity that it comes from, or the parts that had to be asked for.
	What    string `json:"what"`
	Outcome string `json:"outcome,omitempty"`
	Here    bool   `json:"here"`
	// At is when it was sent, if it has been.
	At time.Time `json:"at,omitzero"`
}

// File is a file of the document, as it now is in the task's folder if the task has started.
type File struct {
	// Name is relative to the folder, with slashes.
	Name     string `json:"name"`
	Size     int64  `json:"size"`
	Editable bool   `json:"editable"`
	// Missing says that its content has not arrived, so that its size is not known.
	Missing bool `json:"missing,omitempty"`
	// Path is where to open it, once the task has started.
	Path string `json:"path,omitempty"`
	// Change is "added", "changed", "merged" or "removed" if the file differs from what arrived.
	Change string `json:"change,omitempty"`
	// Clash holds each branch's version while the holder has yet to settle between them; see Engine.Keep.
	Clash []FileVersion `json:"clash,omitempty"`
	// Clashes holds the places that are left to settle where the rest has been merged, but for MoreClashes beyond the
	// first 500. Unmerged says why an office file could not be merged so.
	Clashes     []Clash `json:"clashes,omitempty"`
	MoreClashes int     `json:"more_clashes,omitempty"`
	Unmerged    string  `json:"unmerged,omitempty"`
	// Problem says why the task cannot be completed with the file as it is; see Engine.Restore.
	Problem string `json:"problem,omitempty"`
}

// FileVersion is one branch's version of a file. Path is empty if that branch removed the file.
type FileVersion struct {
	By   string `json:"by"`
	Path string `json:"path,omitempty"`
}

// Comment is what someone wrote when they completed a task.
type Comment struct {
	By   string    `json:"by"`
	At   time.Time `json:"at"`
	Text string    `json:"text"`
}

// Change is the difference between two versions of a part.
type Change struct {
	// Part is its label.
	Part string `json:"part"`
	By   string `json:"by"`
	// Difference is "old → new" for a short value, a unified diff for text, or a sentence.
	Difference string `json:"difference"`
}

// Input is what a person gives when they start a thread or complete a task.
type Input struct {
	Outcome string `json:"outcome,omitempty"`
	// Fields maps entries' names to what the person typed. A list or group is JSON, whose leaves may be text as
	// typed. A file field takes the name of one of the document's files, or the path of a file to add.
	Fields  map[string]string   `json:"fields,omitempty"`
	Roles   map[string][]string `json:"roles,omitempty"`
	Comment string              `json:"comment,omitempty"`
	// Attach holds paths of files to add under their own names.
	Attach []string `json:"attach,omitempty"`
	// Errands sends the document to these people in turn instead of completing the task, which then comes back.
	Errands []patterns.Errand `json:"errands,omitempty"`
}

// Form is a task's fields with a person's input applied.
type Form struct {
	// Entries hold the accepted and the computed values.
	Entries []patterns.Entry
	// Problems maps entries' names to what is wrong with them.
	Problems map[string]string
}

// Protection says how a package travels.
type Protection string

// The ways in which a package travels.
const (
	Encrypted Protection = "encrypted"
	// SignedOnly means that the recipient's key is not known yet.
	SignedOnly Protection = "signed"
	// AfterInvitation means that the path is confidential, so nothing but an invitation goes until the key is known.
	AfterInvitation Protection = "invitation"
	// ByLetter means that the recipient is a guest, to whom the owner's LWE writes an ordinary letter.
	ByLetter Protection = "letter"
	// NoMail means that the recipient is this person.
	NoMail Protection = "none"
)

// Recipient is someone who gets something when a task is completed.
type Recipient struct {
	Address string `json:"address"`
	// Tasks holds the titles of the activities that go to them. Without any, they get a progress note.
	Tasks []string `json:"tasks,omitempty"`
	// Parts holds the labels of the parts that they get.
	Parts      []string   `json:"parts,omitempty"`
	Protection Protection `json:"protection"`
	Warnings   []string   `json:"warnings,omitempty"`
}

// Handover is what completing a task does, or would do.
type Handover struct {
	Thread  string `json:"thread"`
	Outcome string `json:"outcome,omitempty"`
	// State is the thread's afterwards, as far as this client knows.
	State      patterns.State `json:"state"`
	Recipients []Recipient    `json:"recipients"`
	// Letters holds the addresses that get an ordinary letter, and Signals the signals that are raised.
	Letters []string `json:"letters,omitempty"`
	Signals []string `json:"signals,omitempty"`
	// Stays says that a copy of the document stays with this person, until a signal or a time decides its way.
	Stays bool `json:"stays,omitempty"`
}
