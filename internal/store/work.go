package store

import (
	"time"

	"example.org/lwe/patterns"
)

// Work is a started task.
type Work struct {
	Task   string `json:"-"`
	Thread string `json:"-"`
	Short  string `json:"-"`
	// Folder is the name of its folder among the home's tasks.
	Folder string `json:"folder"`
	// Used names the arrivals with which a merger started.
	Used []string `json:"used,omitempty"`
	// Fields holds what the merger and the service made of the fields, and Suggested the service's outcome.
	Fields    map[string]patterns.Value `json:"fields,omitempty"`
	Suggested string                    `json:"suggested,omitempty"`
	Files     []WorkFile                `json:"files,omitempty"`
	// Ran names the occasions on which rules have run their services.
	Ran   []string `json:"ran,omitempty"`
	Draft Draft    `json:"draft,omitzero"`
	// Serials holds the serial numbers that the task gives, by field.
	Serials  map[string]string `json:"serials,omitempty"`
	Services Services          `json:"services,omitzero"`
	// Job names the job that it waits for at an intermediary. Returned says that the job's result has been taken in.
	Job      string `json:"job,omitempty"`
	Returned bool   `json:"returned,omitempty"`
}

// WorkFile is a file as it was laid in a task's folder.
type WorkFile struct {
	// Name is the document's name for it. Disk differs where two names could not share a folder.
	Name string `json:"name"`
	Disk string `json:"disk"`
	// Content is zero where nothing was laid. Laid is the file's time just after.
	Content Content   `json:"content,omitzero"`
	Laid    time.Time `json:"laid,omitzero"`
	// Arrived is the sum of the document's one version of it; Contended says that it has several.
	Arrived   string `json:"arrived,omitempty"`
	Contended bool   `json:"contended,omitempty"`
	// Rivals are the versions between which the holder has to settle.
	Rivals []Rival `json:"rivals,omitempty"`
	// Merging is set where the rivals have been merged but for some places. Unmerged says why they could not be.
	Merging  *Merging `json:"merging,omitempty"`
	Unmerged string   `json:"unmerged,omitempty"`
	// Gathered says that it is a share that has gone back into its workbook.
	Gathered bool `json:"gathered,omitempty"`
	// Joined is the sum of what concatenation made of it.
	Joined string `json:"joined,omitempty"`
}

// Rival is one branch's version of a file in a clash, laid beside it. It has no content if the branch removed the file.
type Rival struct {
	By      string  `json:"by"`
	Disk    string  `json:"disk,omitempty"`
	Content Content `json:"content,omitzero"`
	// Places says from where in the workbook it was cut, if it is a share.
	Places []string `json:"places,omitempty"`
}

// Draft is what a person has typed for a task.
type Draft struct {
	Outcome string              `json:"outcome,omitempty"`
	Fields  map[string]string   `json:"fields,omitempty"`
	Roles   map[string][]string `json:"roles,omitempty"`
	Comment string              `json:"comment,omitempty"`
	Attach  []string            `json:"attach,omitempty"`
	Errands []patterns.Errand   `json:"errands,omitempty"`
}

// Contents returns every content of the work, for the caller to read or replace.
func (w *Work) Contents() []*Content {
	var contents []*Content
	for i := range w.Files {
		contents = append(contents, &w.Files[i].Content)
		if m := w.Files[i].Merging; m != nil {
			contents = append(contents, &m.Base)
		}
		for j := range w.Files[i].Rivals {
			contents = append(contents, &w.Files[i].Rivals[j].Content)
		}
	}
	return contents
}

func (w *Work) columns() []any { return []any{&w.Task, &w.Thread, &w.Short, jsonOf(w)} }

// Work returns the work on a task, if it has started.
func (tx *Tx) Work(task string) (Work, bool) {
	return first(list(tx, (*Work).columns, "SELECT * FROM work WHERE task = ?", task))
}

// EndedWork returns the work on tasks that are no longer on the to-do list, or are back in their pool.
func (tx *Tx) EndedWork() []Work {
	return list(tx, (*Work).columns, `SELECT * FROM work WHERE NOT EXISTS
		(SELECT 1 FROM tasks WHERE tasks.short = work.short AND summary ->> 'pool' IS NULL) ORDER BY short`)
}

// SaveWork adds or changes the work on a task.
func (tx *Tx) SaveWork(w Work) {
	tx.exec("INSERT OR REPLACE INTO work VALUES (?, ?, ?, ?)", w.Task, w.Thread, w.Short, jsonOf(&w))
	for _, content := range w.Contents() {
		if content.Sum != "" {
			tx.hold(*content)
			tx.exec("INSERT OR IGNORE INTO work_contents VALUES (?, ?)", w.Task, content.Sum)
		}
	}
}

// RemoveWork forgets the work on a task.
func (tx *Tx) RemoveWork(task string) {
	tx.exec("INSERT OR IGNORE INTO released SELECT sum FROM work_contents WHERE task = ?", task)
	tx.exec("DELETE FROM work_contents WHERE task = ?", task)
	tx.exec("DELETE FROM work WHERE task = ?", task)
}
