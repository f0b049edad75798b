package store

import "time"

// ForJobs is the alarm of a thread that has a job at an intermediary.
const ForJobs Alarm = "jobs"

// Intermediary is a WebDAV folder that the person has set up on this device.
type Intermediary struct {
	Name string `json:"name"`
	URL  string `json:"url"`
	User string `json:"user,omitempty"`
	CA   string `json:"ca,omitempty"`
}

// Stage is how far a job has got.
type Stage string

// The stages. Each is saved before the next step at the intermediary is taken.
const (
	JobQueued    Stage = "queued"
	JobStaged    Stage = "staged"
	JobOffered   Stage = "offered"
	JobTaken     Stage = "taken"
	JobCollected Stage = "collected"
)

// Job is a task's dealing with an intermediary. It outlives the task, until nothing of it is left there.
type Job struct {
	Name         string    `json:"name"`
	Thread       string    `json:"thread"`
	Task         string    `json:"task"`
	Short        string    `json:"short"`
	Title        string    `json:"title"`
	Intermediary string    `json:"intermediary"`
	Stage        Stage     `json:"stage"`
	Since        time.Time `json:"since"`
	// Trouble is why the last try failed.
	Trouble string `json:"trouble,omitempty"`
}

// Both are kept as settings of this device.
const (
	intermediaryPrefix = "intermediary "
	jobPrefix          = "job "
)

func records[T any](tx *Tx, from, to string) []T {
	return list(tx, func(v *T) []any { return []any{jsonOf(v)} },
		"SELECT value FROM settings WHERE name BETWEEN ? AND ? AND NOT shared ORDER BY name", from, to)
}

func saveRecord[T any](tx *Tx, name string, record T) {
	tx.exec("INSERT INTO settings VALUES (?1, ?2, 0, 0) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2", name, jsonOf(&record))
}

// Intermediaries returns them by name.
func (tx *Tx) Intermediaries() []Intermediary {
	return records[Intermediary](tx, intermediaryPrefix, intermediaryPrefix+"\U0010ffff")
}

// Intermediary returns the one of that name.
func (tx *Tx) Intermediary(name string) (Intermediary, bool) {
	return first(records[Intermediary](tx, intermediaryPrefix+name, intermediaryPrefix+name))
}

// SaveIntermediary adds or changes one.
func (tx *Tx) SaveIntermediary(i Intermediary) { saveRecord(tx, intermediaryPrefix+i.Name, i) }

// RemoveIntermediary forgets one.
func (tx *Tx) RemoveIntermediary(name string) {
	tx.exec("DELETE FROM settings WHERE name = ?", intermediaryPrefix+name)
}

// Jobs returns them by name.
func (tx *Tx) Jobs() []Job { return records[Job](tx, jobPrefix, jobPrefix+"\U0010ffff") }

// Job returns the one of that name.
func (tx *Tx) Job(name string) (Job, bool) {
	return first(records[Job](tx, jobPrefix+name, jobPrefix+name))
}

// SaveJob adds or changes one.
func (tx *Tx) SaveJob(j Job) { saveRecord(tx, jobPrefix+j.Name, j) }

// RemoveJob forgets one.
func (tx *Tx) RemoveJob(name string) { tx.exec("DELETE FROM settings WHERE name = ?", jobPrefix+name) }

// Awaited reports whether the job's task is still the person's, and waits for it.
func (tx *Tx) Awaited(j Job) bool {
	work, _ := tx.Work(j.Task)
	line, listed := first(tx.TasksByShort(j.Short))
	return listed && !line.Pool && work.Job == j.Name
}
