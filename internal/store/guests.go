package store

import "time"

// ForGuests is the alarm of a thread in which the witness's client has a letter to write or a reply to read.
const ForGuests Alarm = "guests"

// Ticket is one guest's part in one task, as the witness's client keeps it.
type Ticket struct {
	Token  string `json:"-"`
	Thread string `json:"-"`
	Guest  string `json:"-"`
	Task   string `json:"task"`
	Title  string `json:"title"`
	// Witness is the own address from which letters go.
	Witness string `json:"witness"`
	// Edition changes when the owner changes the task's question or files.
	Edition string `json:"edition,omitempty"`
	// Used names the arrivals of a merger that the guest was shown.
	Used []string `json:"used,omitempty"`
	// Letters counts those that have asked for the task. Letter is the id of the latest, and Subject what it is called.
	Letters int    `json:"letters,omitempty"`
	Letter  string `json:"letter,omitempty"`
	Subject string `json:"subject,omitempty"`
	// Again says that the letter is to go once more, and Note what it then says first.
	Again Again  `json:"again,omitempty"`
	Note  string `json:"note,omitempty"`
	// Said is the text of the mail that started the thread, if that could not complete the task.
	Said string `json:"said,omitempty"`
	// Trouble is why the letter did not arrive, or could not be written.
	Trouble string `json:"trouble,omitempty"`
	// Closed says that the task is no longer the guest's, and Answered that a late reply has had its one answer.
	Closed   bool `json:"closed,omitempty"`
	Answered bool `json:"answered,omitempty"`
	// Ended is the step that had come last when it was closed.
	Ended string `json:"ended,omitempty"`
}

// Again is a reason to repeat a guest's letter.
type Again string

// The reasons.
const (
	AgainReminder Again = "reminder"
	AgainAsked    Again = "asked"
)

func (t *Ticket) columns() []any { return []any{&t.Token, &t.Thread, &t.Guest, jsonOf(t)} }

// Ticket returns the ticket with a token.
func (tx *Tx) Ticket(token string) (Ticket, bool) {
	return first(list(tx, (*Ticket).columns, "SELECT * FROM tickets WHERE token = ?", token))
}

// Tickets returns those of a thread.
func (tx *Tx) Tickets(thread string) []Ticket {
	return list(tx, (*Ticket).columns, "SELECT * FROM tickets WHERE thread = ? ORDER BY guest, token", thread)
}

// OpenTickets returns those whose task is still the guest's.
func (tx *Tx) OpenTickets() []Ticket {
	return recall(tx, (*Ticket).columns, "SELECT * FROM tickets WHERE ticket ->> 'closed' IS NULL ORDER BY token")
}

// SaveTicket adds or changes a ticket.
func (tx *Tx) SaveTicket(t Ticket) {
	tx.exec("INSERT INTO tickets VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET ticket = ?4 WHERE ticket != ?4",
		t.Token, t.Thread, t.Guest, jsonOf(&t))
}

// Reply is an ordinary mail that is kept until it has become a step, or has been turned down.
type Reply struct {
	Content Content `json:"-"`
	// Thread and Token are those of the ticket that it answers. A mail that is to start a thread has Intake instead.
	Thread string    `json:"-"`
	Token  string    `json:"token,omitempty"`
	Intake string    `json:"intake,omitempty"`
	From   string    `json:"from"`
	At     time.Time `json:"at"`
	// Opening says that it started its thread, and so needs no verdict.
	Opening bool `json:"opening,omitempty"`
	// Backlog says that it was found on reading the whole mailbox, so that it may have been dealt with long ago.
	Backlog bool `json:"backlog,omitempty"`
	// DKIM is the result of that check, once it has been made.
	DKIM string `json:"dkim,omitempty"`
	// Doubt says why the witness has to settle it. Text is then what is new in it, Files names its attachments, and
	// Guess is the outcome that it comes nearest to.
	Doubt string   `json:"doubt,omitempty"`
	Text  string   `json:"text,omitempty"`
	Files []string `json:"files,omitempty"`
	Guess string   `json:"guess,omitempty"`
}

func (r *Reply) columns() []any { return []any{&r.Content.Sum, &r.Content.Size, &r.Thread, jsonOf(r)} }

const selectReplies = "SELECT sum, size, thread, reply FROM replies "

// Replies returns those of a thread in the order of their arrival, or for "" the mails that are to start one.
func (tx *Tx) Replies(thread string) []Reply {
	return recall(tx, (*Reply).columns, selectReplies+"WHERE thread = ? ORDER BY seq", thread)
}

// DoubtedReplies returns those that wait for the witness.
func (tx *Tx) DoubtedReplies() []Reply {
	return list(tx, (*Reply).columns, selectReplies+"WHERE reply ->> 'doubt' IS NOT NULL ORDER BY seq")
}

// Reply returns the one whose content has that sum.
func (tx *Tx) Reply(sum string) (Reply, bool) {
	return first(list(tx, (*Reply).columns, selectReplies+"WHERE sum = ?", sum))
}

// SaveReply adds or changes a reply.
func (tx *Tx) SaveReply(r Reply) {
	tx.hold(r.Content)
	tx.exec(`INSERT INTO replies (sum, size, thread, reply) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (sum) DO UPDATE SET thread = ?3, reply = ?4`, r.Content.Sum, r.Content.Size, r.Thread, jsonOf(&r))
}

// RemoveReply forgets a reply.
func (tx *Tx) RemoveReply(r Reply) {
	tx.exec("INSERT OR IGNORE INTO released VALUES (?)", r.Content.Sum)
	tx.exec("DELETE FROM replies WHERE sum = ?", r.Content.Sum)
}

// Intake says which ordinary mail starts a thread on this device.
type Intake struct {
	// Name is the path's, and Path its id in the library.
	Name string `json:"name"`
	Path string `json:"path"`
	// To is the own address that the mail goes to, and Subject the words that its subject must hold, if any.
	To      string `json:"to"`
	Subject string `json:"subject,omitempty"`
	// Sender is the role of whoever sends the mail, and Roles names the people of the others.
	Sender string              `json:"sender"`
	Roles  map[string][]string `json:"roles,omitempty"`
	Since  time.Time           `json:"since"`
}

// Intakes are kept as settings of this device.
const intakePrefix = "intake "

// Intakes returns them by name.
func (tx *Tx) Intakes() []Intake { return records[Intake](tx, intakePrefix, intakePrefix+"\U0010ffff") }

// SaveIntake adds or changes one.
func (tx *Tx) SaveIntake(i Intake) { saveRecord(tx, intakePrefix+i.Name, i) }

// RemoveIntake forgets one.
func (tx *Tx) RemoveIntake(name string) {
	tx.exec("DELETE FROM settings WHERE name = ?", intakePrefix+name)
}
