// Package mailbox reads a person's mailbox over IMAP or POP3, and files LWE's own mail in it.
// It never flags, moves or deletes a mail that it was not asked to file.
package mailbox

import "context"

// Folder is where LWE files its notes and finished work.
const Folder = "LWE"

// Marks records how far a mailbox has been read. Keys and values mean something only to this package.
type Marks map[string]string

// Interest says how much of a mail is worth fetching.
type Interest int

// The degrees of interest.
const (
	// Skip leaves the mail alone.
	Skip Interest = iota
	// Peek fetches the start of the mail and asks again.
	Peek
	// Take fetches the whole mail.
	Take
)

// Filter judges a mail by its header, and then, if it answered Peek, by its header and the start of its body.
type Filter func(head []byte, peeked bool) Interest

// Mail is one fetched mail.
type Mail struct {
	// Place names where it lies, for File and Refetch.
	Place string
	// Loose says that it lies in the inbox or in Junk, from where LWE may file its own mail.
	Loose bool
	Raw   []byte
	// Err is set instead of Raw where this one mail could not be fetched.
	Err error
}

// Batch is some mails, with the marks to save in the same transaction as their results.
// A mark with an empty value is to be forgotten.
type Batch struct {
	Mails []Mail
	Marks Marks
	// Unopened lists the folders that the server refused to open. The next Fetch tries them again.
	Unopened []Unopened
}

// Unopened is a folder whose mail could not be read.
type Unopened struct {
	Name string
	// Ours says that it is Folder.
	Ours bool
	Err  error
}

// Mailbox is one connection, for one goroutine at a time. After an error it is only good for closing.
type Mailbox interface {
	// Fetch passes the mail that is new since marks to take, in batches.
	Fetch(ctx context.Context, marks Marks, filter Filter, take func(Batch) error) error
	// Refetch fetches mails again; those that are gone are left out.
	Refetch(ctx context.Context, places []string) ([]Mail, error)
	// File moves mails to Folder. It does nothing where the server has no real MOVE, and ignores mails that are gone.
	File(ctx context.Context, places []string) error
	// Append stores a mail in Folder, marked as read. It returns errors.ErrUnsupported over POP3.
	Append(ctx context.Context, raw []byte) error
	// Wait blocks until the mailbox may hold new mail, a few minutes have passed, or ctx ends.
	Wait(ctx context.Context) error
	Close() error
}
