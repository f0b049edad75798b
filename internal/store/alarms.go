package store

import "time"

// Alarm says why a thread has to be looked at again though nothing arrives.
type Alarm string

// The alarms.
const (
	// ForChores is for what the client does by itself, and ForTodo for a task whose time comes.
	ForChores Alarm = "chores"
	ForTodo   Alarm = "todo"
)

// SetAlarm sets an alarm, or clears it for the zero time.
func (tx *Tx) SetAlarm(thread string, alarm Alarm, due time.Time) {
	if due.IsZero() {
		tx.exec("DELETE FROM alarms WHERE thread = ? AND alarm = ?", thread, string(alarm))
		return
	}
	tx.exec("INSERT INTO alarms VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET due = ?3 WHERE due != ?3", thread, string(alarm), at(due))
}

// Alarmed returns the threads whose alarm has gone off.
func (tx *Tx) Alarmed(alarm Alarm, now time.Time) []string {
	return column[string](tx, "SELECT thread FROM alarms WHERE due <= ? AND alarm = ? ORDER BY due, thread", at(now), string(alarm))
}
