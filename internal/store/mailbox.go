package store

import "time"

// Marks returns how far an account's mailbox has been read.
func (tx *Tx) Marks(account string) map[string]string {
	marks := map[string]string{}
	for _, mark := range recall(tx, func(m *[2]string) []any { return []any{&m[0], &m[1]} },
		"SELECT name, value FROM marks WHERE account = ?", account) {
		marks[mark[0]] = mark[1]
	}
	return marks
}

// SaveMarks changes the given marks, and forgets those that are empty.
func (tx *Tx) SaveMarks(account string, marks map[string]string) {
	for name, value := range marks {
		if value == "" {
			tx.exec("DELETE FROM marks WHERE account = ? AND name = ?", account, name)
		} else {
			tx.exec("INSERT INTO marks VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET value = ?3 WHERE value != ?3",
				account, name, value)
		}
	}
}

// ForgetMailbox forgets every place in an account's mailbox, as when its server changes.
func (tx *Tx) ForgetMailbox(account string) {
	for _, table := range []string{"marks", "unfiled", "doubtful"} {
		tx.exec("DELETE FROM "+table+" WHERE account = ?", account)
	}
}

// AddUnfiled remembers one of LWE's mails, to be filed once the person has no task in the thread, which may be "".
func (tx *Tx) AddUnfiled(account, place, thread string) {
	tx.exec("INSERT OR IGNORE INTO unfiled VALUES (?, ?, ?)", account, place, thread)
}

// ReadyToFile returns the places of the mails that need the person no longer.
func (tx *Tx) ReadyToFile(account string) []string {
	return recallColumn[string](tx, `SELECT place FROM unfiled WHERE account = ? GROUP BY place
		HAVING NOT max(EXISTS (SELECT 1 FROM tasks WHERE tasks.thread = unfiled.thread))`, account)
}

// RemoveUnfiled forgets a mail that has been filed.
func (tx *Tx) RemoveUnfiled(account, place string) {
	tx.exec("DELETE FROM unfiled WHERE account = ? AND place = ?", account, place)
}

// Doubtful is a mail that may yet turn out to hold a package.
type Doubtful struct {
	Account, Place string
	Looks          int
	Due            time.Time
}

// DueDoubtful returns the mails of an account that are to be looked at again now.
func (tx *Tx) DueDoubtful(account string, now time.Time) []Doubtful {
	return list(tx, func(d *Doubtful) []any { return []any{&d.Account, &d.Place, &d.Looks, micros{&d.Due}} },
		"SELECT * FROM doubtful WHERE account = ? AND due <= ? ORDER BY due, place LIMIT 20", account, at(now))
}

// SaveDoubtful adds or changes a mail to look at again.
func (tx *Tx) SaveDoubtful(d Doubtful) {
	tx.exec("INSERT OR REPLACE INTO doubtful VALUES (?, ?, ?, ?)", d.Account, d.Place, d.Looks, at(d.Due))
}

// RemoveDoubtful stops looking at a mail.
func (tx *Tx) RemoveDoubtful(d Doubtful) {
	tx.exec("DELETE FROM doubtful WHERE account = ? AND place = ?", d.Account, d.Place)
}

// SetTaken remembers a package by its hash, and reports whether it is new.
func (tx *Tx) SetTaken(sum string) bool {
	return tx.exec("INSERT OR IGNORE INTO taken VALUES (?)", sum)
}
