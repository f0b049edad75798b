package store

import (
	"fmt"
	"slices"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
)

// Setting returns a setting's value, or "".
func (tx *Tx) Setting(name string) string {
	value, _ := first(recallColumn[string](tx, "SELECT value FROM settings WHERE name = ?", name))
	return value
}

// SetLocal changes a setting of this device.
func (tx *Tx) SetLocal(name, value string) {
	tx.exec("INSERT INTO settings VALUES (?1, ?2, 0, 0) ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2", name,
		value)
}

// SetShared changes a setting that the person's devices share, unless a later change is known.
// It reports whether it did.
func (tx *Tx) SetShared(s docpkg.Setting) bool {
	return tx.exec(`INSERT INTO settings VALUES (?1, ?2, ?3, 1)
		ON CONFLICT DO UPDATE SET value = ?2, at = ?3 WHERE shared AND (at, value) < (?3, ?2)`,
		s.Name, s.Value, at(s.At))
}

// Shared returns the shared settings whose names begin with prefix.
func (tx *Tx) Shared(prefix string) []docpkg.Setting {
	return list(tx, func(s *docpkg.Setting) []any { return []any{&s.Name, &s.Value, micros{&s.At}} },
		"SELECT name, value, at FROM settings WHERE shared AND substr(name, 1, length(?1)) = ?1 ORDER BY name", prefix)
}

// Time returns a setting that holds a time, or the zero time.
func (tx *Tx) Time(name string) time.Time {
	t, _ := time.Parse(time.RFC3339Nano, tx.Setting(name))
	return t
}

// SetTime changes a setting of this device that holds a time.
func (tx *Tx) SetTime(name string, t time.Time) { tx.SetLocal(name, t.Format(time.RFC3339Nano)) }

// Accounts returns the accounts in the order added.
func (tx *Tx) Accounts() []account.Account {
	accounts := recall(tx, func(a *account.Account) []any { return []any{jsonOf(a)} },
		"SELECT account FROM accounts ORDER BY position")
	for i := range accounts { // front ends get these
		accounts[i].Aliases = slices.Clone(accounts[i].Aliases)
	}
	return accounts
}

// SaveAccount adds or changes an account.
func (tx *Tx) SaveAccount(a account.Account) {
	tx.exec("INSERT INTO accounts (address, account) VALUES (?1, ?2) ON CONFLICT (address) DO UPDATE SET account = ?2",
		a.Address, jsonOf(&a))
}

// RemoveAccount forgets an account and how far its mailbox was read. Its keys and threads stay.
func (tx *Tx) RemoveAccount(address string) {
	tx.exec("DELETE FROM accounts WHERE address = ?", address)
	tx.ForgetMailbox(address)
}

// Notice is something that the person should know.
type Notice struct {
	ID int64
	// Once names the occasion: there is never a second notice for it.
	Once            string
	At              time.Time
	Thread, Contact string
	Problem         bool
	Text            string
}

func (n *Notice) columns() []any {
	return []any{&n.ID, micros{&n.At}, &n.Thread, &n.Contact, &n.Problem, &n.Text}
}

const selectNotices = "SELECT id, at, thread, contact, problem, text FROM notices "

// AddNotice adds a notice, and reports whether it is the first for its occasion.
func (tx *Tx) AddNotice(n Notice) bool {
	return !scalar[bool](tx, "SELECT 1 FROM notices WHERE once = ?", n.Once) &&
		tx.exec("INSERT INTO notices (once, at, thread, contact, problem, text) VALUES (?, ?, ?, ?, ?, ?)",
			n.Once, at(n.At), n.Thread, n.Contact, n.Problem, n.Text)
}

// Notices returns those that have not been dismissed, newest first: at most a thousand problems and as much news, since
// an archive has one for each thread that has ended.
func (tx *Tx) Notices() []Notice {
	const latest = "SELECT * FROM ( " + selectNotices + "WHERE NOT dismissed AND problem = %d ORDER BY id DESC LIMIT 1000)"
	return recall(tx, (*Notice).columns, fmt.Sprintf(latest+" UNION ALL "+latest+" ORDER BY id DESC", 0, 1))
}

// TakeNewNotices returns, oldest first, those that it has not returned before.
func (tx *Tx) TakeNewNotices() []Notice {
	notices := list(tx, (*Notice).columns, selectNotices+"WHERE NOT reported AND NOT dismissed ORDER BY id")
	tx.exec("UPDATE notices SET reported = 1 WHERE NOT reported")
	return notices
}

// Dismiss hides a notice for good, and reports whether there is one of that id.
func (tx *Tx) Dismiss(id int64) bool {
	return tx.exec("UPDATE notices SET dismissed = 1, text = '' WHERE id = ?", id)
}

// DismissOccasion hides the notice, if any, of something that has been put right.
func (tx *Tx) DismissOccasion(once string) {
	tx.exec("UPDATE notices SET dismissed = 1, text = '' WHERE once = ? AND NOT dismissed", once)
}
