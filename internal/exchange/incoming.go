package exchange

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Incoming is a mail whose packages have been opened.
type Incoming struct {
	mail     *docpkg.Mail
	packages []openedPackage
	// unreadable says why the mail itself could not be read.
	unreadable error
	sum        string
}

type openedPackage struct {
	parcel *Parcel
	err    error
	sum    string
}

func sumOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Reader does the slow work on mails. It makes no transaction, and is safe for concurrent use.
type Reader struct {
	home      *home.Home
	own       []*docpkg.PrivateKey
	addresses []string
}

// NewReader returns a reader with the keys and addresses that the person has now.
func NewReader(tx *home.Tx) Reader { return Reader{tx.Home, tx.PrivateKeys(), tx.Addresses()} }

// Read opens a mail's packages. Its error is a failure of this device, never of the mail.
func (reader Reader) Read(raw []byte) (*Incoming, error) {
	mail, err := docpkg.ReadMail(raw)
	if err == nil && mail.Bounce == nil {
		return reader.readPackages(mail)
	}
	return &Incoming{mail: cmp.Or(mail, &docpkg.Mail{}), unreadable: err, sum: sumOf(raw)}, nil
}

// ReadFile is [Reader.Read] for a file, which may be a mail or a bare package.
func (reader Reader) ReadFile(data []byte) (*Incoming, error) {
	in, err := reader.readPackages(&docpkg.Mail{Packages: [][]byte{data}})
	if err != nil || len(in.packages) > 0 {
		return in, err
	}
	return reader.Read(data)
}

func (reader Reader) readPackages(mail *docpkg.Mail) (*Incoming, error) {
	in := &Incoming{mail: mail}
	for _, data := range mail.Packages {
		parcel, err := reader.open(bytes.NewReader(data))
		switch {
		case errors.Is(err, errStorage):
			return nil, err
		case errors.Is(err, docpkg.ErrNotPackage):
		default:
			in.packages = append(in.packages, openedPackage{parcel, err, sumOf(data)})
		}
	}
	mail.Packages, mail.Attachments = nil, nil
	return in, nil
}

// Source says where a mail was found.
type Source struct {
	// Address is that of the account.
	Address string
	// Old says that it lay outside the inbox when the whole mailbox was read, so that a device has probably dealt with it.
	Old bool
	// Filed says that it lay in a folder to which mail is not delivered, as what the person's devices file does.
	Filed bool
	// Common says that the mailbox may hold everybody's mail, as Mailpit's does.
	Common bool
}

// Taken says what became of a mail.
type Taken struct {
	// Packages counts those that were meant for this person and stored, and Threads lists what they concerned.
	Packages int
	Threads  []string
	// File says that the mail is LWE's own and all of it has taken effect. Until lists the threads whose tasks keep it
	// in the inbox.
	File  bool
	Until []string
	// LookAgain says that it bears LWE's tag and holds no package, as when a virus scanner has put in a placeholder.
	LookAgain bool
	// SetAside holds the reason for each package that was.
	SetAside []string
}

// Take stores what a mail holds, or tells the person why not.
func (in *Incoming) Take(tx *home.Tx, from Source) Taken {
	mail := in.mail
	var taken Taken
	switch {
	case in.unreadable != nil:
		text := fmt.Sprintf("A mail that may be for LWE could not be read, and was left where it is: %v.", in.unreadable)
		tx.Notify(store.Notice{Once: "unreadable " + in.sum, Problem: true, Text: text})
		taken.SetAside = append(taken.SetAside, text)
	case mail.Bounce != nil:
		taken.Threads = takeBounce(tx, mail.Bounce, in.sum)
	case len(in.packages) == 0:
		taken.LookAgain = mail.Tagged
	default:
		taken.File = !isPassedOn(mail.Subject)
	}
	for _, opened := range in.packages {
		p := opened.parcel
		if opened.err != nil || p.Flaw != nil || !tx.Mine(p.To) {
			taken.File = false
			if reason := in.setAside(tx, opened, from); reason != "" {
				taken.SetAside = append(taken.SetAside, reason)
			}
			continue
		}
		repeat := !tx.SetTaken(opened.sum[:32])
		// A mail that a colleague forwarded is theirs, and stays where it is.
		taken.File = take(tx, p, from, repeat) && taken.File && mail.From == p.From
		taken.Packages++
		for _, section := range p.Threads {
			if len(section.Steps)+len(section.Pieces) > 0 && !slices.Contains(taken.Threads, section.Thread) {
				taken.Threads = append(taken.Threads, section.Thread)
			}
		}
	}
	if !mail.Automatic || mail.Tag != "" {
		taken.Until = slices.DeleteFunc(slices.Clone(taken.Threads), func(thread string) bool {
			return mail.Tag != "" && home.Short(thread) != mail.Tag
		})
	}
	return taken
}

// setAside tells the person why a package has no effect, and the owner too, or else the sender who can tell the owner.
// It returns the reason, or "" for a package that is none of this person's business.
func (in *Incoming) setAside(tx *home.Tx, opened openedPackage, from Source) string {
	mail, p := in.mail, opened.parcel
	sender, thread, forMe := mail.From, mail.Tag, slices.ContainsFunc(mail.To, tx.Mine) || len(mail.To) == 0
	if opened.err == nil {
		if sender, forMe = p.From, tx.Mine(p.To); len(p.Threads) > 0 {
			thread = p.Threads[0].Thread
		}
	}
	if !forMe && (from.Common || tx.Mine(sender)) {
		return "" // someone else's mail in a common mailbox, or a copy of what this person sent
	}
	if errors.Is(opened.err, docpkg.ErrNoKey) && forMe {
		return in.lackKey(tx, from)
	}
	var reason string
	switch {
	case errors.Is(opened.err, docpkg.ErrNoKey):
		reason = "it is encrypted for someone else"
	case opened.err != nil:
		reason = opened.err.Error()
	case p.To == "":
		return "This is an exported record, not a package for you. Check it with: lwe verify FILE"
	case !forMe:
		reason = fmt.Sprintf("it is meant for %.100s", p.To)
	default:
		reason = p.Flaw.Error()
	}
	origin := "A package"
	if sender != "" {
		origin += " from " + sender
	}
	text := fmt.Sprintf("%s was set aside and has no effect: %s.", origin, reason)
	notice := store.Notice{Once: "package " + opened.sum, Problem: true, Text: text}
	t := knownThread(tx, thread)
	if t != nil {
		notice.Thread = t.ID()
	}
	if !tx.Notify(notice) || from.Old || thread == "" || errors.Is(opened.err, docpkg.ErrNewer) {
		return text
	}
	reportPackage(tx, from, sender, sender, thread, reason)
	if t == nil && opened.err == nil && forMe && tx.Trusts(sender) {
		reportToAuthors(tx, from, p, reason)
	}
	return text
}

// reportToAuthors tells the trusted people whose steps a flawed package holds, since its thread and so its owner are
// unknown here, and its sender may be the one to blame.
func reportToAuthors(tx *home.Tx, from Source, p *Parcel, reason string) {
	const maxAuthors = 3
	if len(p.Threads) == 0 {
		return
	}
	told := []string{p.From}
	for _, sealed := range p.Threads[0].Steps {
		step, _ := patterns.ParseStep(sealed.Body)
		if slices.Contains(told, step.By) || !tx.Trusts(step.By) || len(told) > maxAuthors {
			continue
		}
		told = append(told, step.By)
		said := reason
		if _, known := tx.PinnedKey(step.By); p.Encrypted && !known { // the reason may name a file
			said = "something in it is not what was signed"
		}
		reportPackage(tx, from, p.From, step.By, p.Threads[0].Thread, said)
	}
}

// reportPackage tells a thread's owner of a package that was set aside, or else someone who can tell the owner.
func reportPackage(tx *home.Tx, from Source, sender, relay, thread, reason string) {
	report := fmt.Sprintf("a package from %s was set aside: %s", sender, reason)
	if t := knownThread(tx, thread); t == nil || !tellOwner(tx, t, report) && !tx.Mine(t.Owner()) {
		replyOnce(tx, from, relay, store.Note{Thread: thread, Kind: store.NoteReport, Item: report})
	}
}

// lackKey deals with a package for this person that none of their keys opens: the sender is sent the key that is here.
func (in *Incoming) lackKey(tx *home.Tx, from Source) string {
	sender := in.mail.From
	text := fmt.Sprintf(
		"Mail from %s is encrypted to a key that this home lacks. If you had another key before, restore its "+
			"backup with lwe key restore. If you never had, it is meant for someone else, or someone has used your name. "+
			"LWE has sent them your key; once they accept it, they send your tasks again.",
		sender,
	)
	if from.Old || tx.Mine(sender) {
		sender, text = "", "Your mailbox holds earlier LWE work, encrypted to a key that this home lacks. "+
			"To have it here, restore that key's backup: lwe key restore FILE"
	}
	own := ""
	if key, err := tx.SigningKey(from.Address); err == nil {
		own = key.Public().Fingerprint()
	}
	first := tx.Notify(store.Notice{Once: "no key " + own + sender, Problem: true, Text: text})
	if first && sender != "" && in.mail.Tag != "" {
		reportPackage(tx, from, sender, sender, in.mail.Tag, "it is encrypted for someone else, or to a key that was lost")
	}
	replyOnce(tx, from, sender, store.Note{Kind: store.NoteHello})
	return text
}

// replyOnce answers a mail whose sender is unproven at most once a day, so that it cannot be used to pester anyone.
func replyOnce(tx *home.Tx, from Source, sender string, note store.Note) {
	address, err := patterns.Address(sender)
	setting := fmt.Sprintf("replied %s %s", note.Kind, address)
	if err != nil || tx.Mine(address) || tx.Now.Sub(tx.Time(setting)).Abs() < 24*time.Hour {
		return
	}
	tx.SetTime(setting, tx.Now)
	note.Sender, note.Peer = from.Address, address
	tx.Tell(note)
}
