package store

import (
	"slices"
	"time"

	"example.org/lwe/patterns"
)

// Summary is a thread's line in the list of threads.
type Summary struct {
	Thread  string         `json:"-"`
	Title   string         `json:"title"`
	Path    string         `json:"path"`
	State   patterns.State `json:"state"`
	Result  string         `json:"result,omitempty"`
	Owner   string         `json:"owner"`
	Starter string         `json:"starter"`
	Open    []OpenTask     `json:"open,omitempty"`
	Started time.Time      `json:"started"`
	Updated time.Time      `json:"updated"`
}

// Unfinished reports whether the thread may still go on.
func (s Summary) Unfinished() bool {
	return s.State != patterns.Finished && s.State != patterns.Cancelled
}

// Holders returns those of the open tasks, each once.
func (s Summary) Holders() (holders []string) {
	for _, open := range s.Open {
		holders = append(holders, open.Holder)
	}
	slices.Sort(holders)
	return slices.Compact(holders)
}

// Due returns the earliest deadline of the open tasks. The clock of a paused thread stands still.
func (s Summary) Due() (due time.Time) {
	for _, open := range s.Open {
		if s.State != patterns.Paused && !open.Choice && !open.Due.IsZero() && (due.IsZero() || open.Due.Before(due)) {
			due = open.Due
		}
	}
	return due
}

// OpenTask is anyone's open task.
type OpenTask struct {
	Activity string    `json:"activity"`
	Holder   string    `json:"holder"`
	Title    string    `json:"title"`
	Item     string    `json:"item,omitempty"`
	Since    time.Time `json:"since"`
	Due      time.Time `json:"due,omitzero"`
	Task     string    `json:"task,omitempty"`
	Waits    string    `json:"waits,omitempty"`
	Pool     bool      `json:"pool,omitempty"`
	Choice   bool      `json:"choice,omitempty"`
	// Intermediary is set where the path has a contractor do it.
	Intermediary string `json:"intermediary,omitempty"`
}

func (s *Summary) columns() []any { return []any{&s.Thread, jsonOf(s)} }

const selectSummaries = "SELECT thread, summary FROM lines CROSS JOIN threads ON id = thread "

// Summary returns a thread's.
func (tx *Tx) Summary(thread string) Summary {
	summary, _ := first(list(tx, (*Summary).columns, "SELECT id, summary FROM threads WHERE id = ?", thread))
	return summary
}

// Summaries returns those of all threads, the most recently changed first.
func (tx *Tx) Summaries() []Summary {
	return list(tx, (*Summary).columns, selectSummaries+"ORDER BY updated DESC, n DESC")
}

// UnfinishedSummaries is [Tx.Summaries] without the archive.
func (tx *Tx) UnfinishedSummaries() []Summary {
	return list(tx, (*Summary).columns, selectSummaries+"WHERE open ORDER BY updated DESC, n DESC")
}

// UnfinishedWith returns the unfinished threads in which the address has signed a step.
func (tx *Tx) UnfinishedWith(address string) []string {
	return column[string](tx, "SELECT DISTINCT thread FROM steps CROSS JOIN lines USING (thread) WHERE author = ? AND open", address)
}

// LatestStartedBy returns the most recently changed threads of a path that any of the people started.
func (tx *Tx) LatestStartedBy(people []string, path string, most int) []string {
	return column[string](tx, `SELECT thread FROM lines CROSS JOIN threads ON id = thread WHERE mine AND +path = ?
		AND summary ->> 'starter' IN (SELECT value FROM json_each(?)) ORDER BY updated DESC, n DESC LIMIT ?`, path, jsonOf(&people), most)
}

// Task is a line of the to-do list.
type Task struct {
	Short  string `json:"-"`
	Thread string `json:"-"`
	ID     string `json:"-"`
	// Automatic says that nothing keeps this client from completing it by itself.
	Automatic   bool      `json:"-"`
	Activity    string    `json:"activity"`
	State       string    `json:"state"`
	Have        int       `json:"have"`
	Need        int       `json:"need"`
	Title       string    `json:"title"`
	Item        string    `json:"item,omitempty"`
	ThreadTitle string    `json:"thread_title"`
	From        string    `json:"from"`
	Arrived     time.Time `json:"arrived"`
	Due         time.Time `json:"due,omitzero"`
	Note        string    `json:"note,omitempty"`
	Holder      string    `json:"holder"`
	Pool        bool      `json:"pool,omitempty"`
	Claimed     bool      `json:"claimed,omitempty"`
	Paused      bool      `json:"paused,omitempty"`
	// Began is when the person started it.
	Began time.Time `json:"began,omitzero"`
	// Negotiates says that its state depends on the device's settings and situation.
	Negotiates bool `json:"negotiates,omitempty"`
	// Intermediary is where it goes to a contractor, and Job what it is called there while it waits.
	Intermediary string `json:"intermediary,omitempty"`
	Job          string `json:"job,omitempty"`
}

func (t *Task) columns() []any { return []any{&t.Short, &t.Thread, &t.ID, &t.Automatic, jsonOf(t)} }

// Todo returns the whole to-do list, in no order.
func (tx *Tx) Todo() []Task { return recall(tx, (*Task).columns, "SELECT * FROM tasks") }

// TasksOf returns the person's tasks in one thread.
func (tx *Tx) TasksOf(thread string) []Task {
	return recall(tx, (*Task).columns, "SELECT * FROM tasks WHERE thread = ? ORDER BY short", thread)
}

// TasksByShort returns some of the tasks whose short id begins with prefix.
func (tx *Tx) TasksByShort(prefix string) []Task {
	return recall(tx, (*Task).columns, "SELECT * FROM tasks WHERE short >= ?1 AND short < ?1 || '~' LIMIT 10", prefix)
}

// AutomaticTasks returns the tasks that this client is to complete by itself.
func (tx *Tx) AutomaticTasks() []Task {
	return recall(tx, (*Task).columns, "SELECT * FROM tasks WHERE automatic ORDER BY thread, short")
}

// SaveTask adds or changes a line of the to-do list.
func (tx *Tx) SaveTask(t Task) {
	tx.exec(`INSERT INTO tasks VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT DO UPDATE SET automatic = ?4, summary = ?5 WHERE (automatic, summary) != (?4, ?5)`,
		t.Short, t.Thread, t.ID, t.Automatic, jsonOf(&t))
}

// RemoveTask takes a line off the to-do list.
func (tx *Tx) RemoveTask(t Task) {
	tx.exec("DELETE FROM tasks WHERE short = ?", t.Short)
	tx.exec("DELETE FROM faults WHERE task = ?", t.ID)
}

// Fault returns why an automatic task failed, or "".
func (tx *Tx) Fault(task string) string {
	return scalar[string](tx, "SELECT fault FROM faults WHERE task = ?", task)
}

// SetFault records why an automatic task failed, which keeps it from running by itself again.
func (tx *Tx) SetFault(t Task, fault string) {
	tx.exec("INSERT OR REPLACE INTO faults VALUES (?, ?, ?)", t.ID, t.Thread, fault)
}
