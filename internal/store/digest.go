package store

import "time"

// Digest is what is gathered from a thread for searching and for statistics.
type Digest struct {
	Thread string
	// Edition is that of the line from which it was made.
	Edition  string
	Passages []Passage
	// Words has a line for each passage.
	Words string
	Stays []Stay
}

// Passage is one text of a thread.
type Passage struct {
	// Where names the field, file or comment.
	Where string `json:"where,omitempty"`
	// Text is left out for the content of a file.
	Text string `json:"text,omitempty"`
}

// Stay is the time that a document has spent at one task.
type Stay struct {
	Path, Activity, Title string
	// Holder is empty while the task is in a pool.
	Holder string
	// Until is zero while the task is open.
	Since, Until time.Time
}

// Stale returns some of the threads whose digest is out of date, each with only its present edition.
func (tx *Tx) Stale(most int) []Digest {
	return list(tx, func(d *Digest) []any { return []any{&d.Thread, &d.Edition} },
		"SELECT thread, edition FROM lines WHERE edition != digested ORDER BY n DESC LIMIT ?", most)
}

// CountStale counts the threads whose digest is out of date.
func (tx *Tx) CountStale() int {
	return scalar[int](tx, "SELECT count(*) FROM lines WHERE edition != digested")
}

// SaveDigest replaces a thread's digest, unless the thread has changed since it was made.
func (tx *Tx) SaveDigest(d Digest) {
	n := scalar[int64](tx, "SELECT n FROM lines WHERE thread = ? AND edition = ?", d.Thread, d.Edition)
	if n == 0 {
		return
	}
	tx.exec("UPDATE lines SET digested = edition WHERE n = ?", n)
	tx.exec("INSERT OR REPLACE INTO passages VALUES (?, ?)", n, jsonOf(&d.Passages))
	if scalar[string](tx, "SELECT text FROM words WHERE rowid = ?", n) != d.Words {
		tx.exec("INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)", n, d.Words)
	}
	tx.exec("DELETE FROM stays WHERE n = ?", n)
	for i, s := range d.Stays {
		tx.exec("INSERT INTO stays VALUES (?, ?, ?, ?, ?, ?, ?, ?)", n, i, s.Path, s.Activity, s.Title, s.Holder, at(s.Since), at(s.Until))
	}
}

// forgetText takes a thread out of the search, until it is digested again.
func (tx *Tx) forgetText(thread string) {
	n := scalar[int64](tx, "SELECT n FROM lines WHERE thread = ?", thread)
	tx.exec("DELETE FROM words WHERE rowid = ?", n)
	tx.exec("DELETE FROM passages WHERE n = ?", n)
	tx.exec("UPDATE lines SET digested = '' WHERE n = ?", n)
}

// Passages returns those of a thread's digest.
func (tx *Tx) Passages(thread string) []Passage {
	passages, _ := first(list(tx, func(p *[]Passage) []any { return []any{jsonOf(p)} },
		"SELECT passages FROM lines JOIN passages USING (n) WHERE thread = ?", thread))
	return passages
}

// Words returns those of a thread's digest.
func (tx *Tx) Words(thread string) string {
	return scalar[string](tx, "SELECT text FROM words WHERE rowid = (SELECT n FROM lines WHERE thread = ?)", thread)
}

// Stays returns those of the selected threads, each thread's in order.
func (tx *Tx) Stays(s Selection) []Stay {
	return list(tx, func(s *Stay) []any {
		return []any{&s.Path, &s.Activity, &s.Title, &s.Holder, micros{&s.Since}, micros{&s.Until}}
	}, "SELECT path, activity, title, holder, since, until FROM stays WHERE n IN (SELECT n FROM lines"+s.where()+") ORDER BY n, position",
		s.args...)
}

// Turnarounds returns how long the latest completed tasks of an activity were open.
func (tx *Tx) Turnarounds(path, activity string, most int) []time.Duration {
	return column[time.Duration](tx, `SELECT max(until - since, 0) * 1000 FROM stays
		WHERE path = ? AND activity = ? AND until > 0 ORDER BY until DESC LIMIT ?`, path, activity, most)
}

// AddEffort notes how long the person took from starting a task to completing it.
func (tx *Tx) AddEffort(path, activity string, began, done time.Time) {
	tx.exec("INSERT OR IGNORE INTO efforts VALUES (?, ?, ?, ?)", path, activity, at(done), at(began))
}

// Efforts returns the latest that [Tx.AddEffort] has noted for an activity.
func (tx *Tx) Efforts(path, activity string, most int) []time.Duration {
	return column[time.Duration](tx, `SELECT max(done - began, 0) * 1000 FROM efforts
		WHERE path = ? AND activity = ? ORDER BY done DESC LIMIT ?`, path, activity, most)
}
