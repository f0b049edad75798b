package store

import (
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
	Updated time.Time      `json:"updated"`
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

// SaveSummary replaces a thread's line.
func (tx *Tx) SaveSummary(s Summary) {
	tx.exec("UPDATE threads SET summary = ?2, updated = ?3 WHERE id = ?1 AND summary != ?2", s.Thread, jsonOf(&s),
		at(s.Updated))
}

// Summaries returns the list of threads, the most recently changed first.
func (tx *Tx) Summaries() []Summary {
	return list(tx, func(s *Summary) []any { return []any{&s.Thread, jsonOf(s)} },
		"SELECT id, summary FROM threads WHERE summary != '' ORDER BY updated DESC, short")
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
	// Negotiates says that its state depends on the device's settings and situation.
	Negotiates bool `json:"negotiates,omitempty"`
	// Intermediary is where it goes to a contractor, and Job what it is called there while it waits.
	Intermediary string `json:"intermediary,omitempty"`
	Job          string `json:"job,omitempty"`
}

func (t *Task) columns() []any { return []any{&t.Short, &t.Thread, &t.ID, &t.Automatic, jsonOf(t)} }

// Todo returns the whole to-do list.
func (tx *Tx) Todo() []Task { return recall(tx, (*Task).columns, "SELECT * FROM tasks ORDER BY short") }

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
