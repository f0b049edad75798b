package mailbox

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-imap/v2"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/outbox"
)

type story struct {
	name string
	tell func(*person)
}

// everywhere needs only SMTP to put mail in; withProgram needs the person's IMAP program; overIMAP needs folders.
var (
	everywhere = []story{
		{"a sent mail arrives once and unchanged", sentMailArrives},
		{"the filter decides by header and start", filterDecides},
		{"a wrong password is explained", wrongPassword},
	}
	withProgram = []story{
		{"reading changes no flag", readingChangesNoFlag},
		{"a mail is fetched again until it is gone", refetchUntilGone},
		{"a batch that was not saved comes again", unsavedBatchComesAgain},
	}
	overIMAP = []story{
		{"junk and filed mail are found", junkAndFiledMail},
		{"filing leaves other mail as it was", filingLeavesOtherMail},
		{"first sight looks back thirty days", firstSight},
		{"a reset after a long absence looks back further", resetAfterAbsence},
		{"our own mail is not downloaded again", ownMailIsNotDownloaded},
		{"waiting misses nothing", waitingMissesNothing},
	}
)

func tell(t *testing.T, newcomer func(t *testing.T, address string) *person, lists ...[]story) {
	for _, s := range slices.Concat(lists...) {
		t.Run(s.name, func(t *testing.T) {
			s.tell(newcomer(t, strings.ToLower(strings.ReplaceAll(t.Name(), "/", "."))+"@example.org"))
		})
	}
}

func TestEmbedded(t *testing.T) {
	s := startLocal(t)
	for name, describe := range map[string]func(string) account.Account{"imap": s.Account, "imaps": s.TLSAccount} {
		t.Run(name, func(t *testing.T) {
			tell(t, func(t *testing.T, address string) *person {
				return newPerson(t, describe(address), s.Account(address).Receive)
			}, everywhere, withProgram, overIMAP)
		})
	}
}

// posts sends mail to oneself, and fetches until the last of them has come.
func (p *person) posts(letters ...[]byte) []Mail {
	p.Helper()
	a := p.target.Account
	sender, err := outbox.Dial(p.Context(), a, p.target.Credential)
	p.must(err)
	defer sender.Close()
	var mails []Mail
	for _, raw := range letters {
		p.must(sender.Send(p.Context(), a.Address, a.Address, raw))
		for arrived := false; !arrived; {
			p.must(p.lwe().Fetch(p.Context(), p.marks, func(head []byte, peeked bool) Interest {
				arrived = true
				return bySubject(head, peeked)
			}, func(b Batch) error {
				mails = append(mails, b.Mails...)
				return p.save(b)
			}))
			if !arrived {
				p.wakes()
			}
		}
	}
	return mails
}

func sentMailArrives(p *person) {
	body := ".\r\n..two dots\r\n" + filler(3<<20) + "the end\r\n"
	mails := p.posts(letterOf("budget", body))
	p.same(subjects(mails), []string{"budget"})
	// Mailpit adds an empty line.
	_, got, _ := bytes.Cut(mails[0].Raw, []byte("\r\n\r\n"))
	if !mails[0].Loose || string(got) != body && string(got) != body+"\r\n" {
		p.Fatal("the mail is not in the inbox, or its body was changed")
	}
	p.hangUp()
	p.fetches()
	if len(p.batches) > 0 {
		p.Errorf("a fetch with nothing new wrote %v", p.batches)
	}
}

func filterDecides(p *person) {
	mails := p.posts(letter("private"), letterOf("maybe small", "PACKAGE\r\n"), letter("maybe not"),
		letterOf("maybe large", filler(60<<10)+"PACKAGE\r\n"+filler(100<<10)),
		letterOf("maybe too late", filler(70<<10)+"PACKAGE\r\n"))
	p.same(subjects(mails), []string{"maybe small", "maybe large"})
	if len(mails[1].Raw) < 160<<10 {
		p.Errorf("only %d bytes of the large mail came", len(mails[1].Raw))
	}
}

func wrongPassword(p *person) {
	_, err := Dial(p.Context(), p.target.Account, secret("hunter2"))
	failsWith(p.T, err, dial.SignIn, "sign in")
	if strings.Contains(err.Error(), "hunter2") {
		p.Errorf("the password shows in %q", err)
	}
}

func readingChangesNoFlag(p *person) {
	p.gets(inbox, "private", "maybe not", "task")
	p.stores(inbox, letter("read on the phone"), imap.AppendOptions{Flags: []imap.Flag{imap.FlagSeen}})
	mails := p.fetches("task", "read on the phone")
	_, err := p.lwe().Refetch(p.Context(), placesOf(mails))
	p.must(err)
	p.hangUp()
	p.sees(inbox, "1 private", "2 maybe not", "3 task", `4 read on the phone \seen`)
}

func refetchUntilGone(p *person) {
	p.gets(inbox, "one", "two")
	places := placesOf(p.fetches("one", "two"))
	p.deletesFirst()
	mails, err := p.lwe().Refetch(p.Context(), append(places, "nonsense", "imap:1:0:INBOX", "imap:1:1:Nowhere"))
	p.must(err)
	p.same(subjects(mails), []string{"two"})
	p.same(placesOf(mails), places[1:])
	p.fetches()
	if _, kept := p.marks[places[0]]; kept {
		p.Error("the mark of a deleted mail was kept")
	}
}

func unsavedBatchComesAgain(p *person) {
	var all []string
	for i := range batchMails + 5 {
		all = append(all, fmt.Sprint("task ", i))
	}
	p.gets(inbox, all...)
	full := errors.New("disk full")
	err := p.lwe().Fetch(p.Context(), p.marks, bySubject, func(b Batch) error {
		if len(p.batches) == 1 {
			return full
		}
		return p.save(b)
	})
	if !errors.Is(err, full) {
		p.Fatalf("got %v", err)
	}
	p.same(subjects(p.batches[0].Mails), all[:batchMails])
	p.hangUp()
	p.fetches(all[batchMails:]...)
}

func junkAndFiledMail(p *person) {
	for _, folder := range []string{"Junk", "Büro/R&D: 2026", "Sent", "Drafts", "Trash", "Trash/Old", "Sent Items"} {
		p.gets(folder, "in "+folder[:1])
	}
	mails := p.fetches("in J", "in B")
	if !mails[0].Loose || mails[1].Loose {
		p.Error("only mail in Junk is loose; the person filed the other")
	}
	again, err := p.lwe().Refetch(p.Context(), placesOf(mails))
	p.must(err)
	p.same(subjects(again), subjects(mails))
}

func filingLeavesOtherMail(p *person) {
	p.stores(inbox, letter("private deleted"), imap.AppendOptions{Flags: []imap.Flag{imap.FlagDeleted}})
	p.gets(inbox, "receipt", "private unread", "task")
	p.stores(inbox, letter("private flagged"), imap.AppendOptions{Flags: []imap.Flag{imap.FlagFlagged}})
	p.gets("Junk", "note", "private spam")
	places := placesOf(p.fetches("receipt", "task", "note"))
	stale, _ := parsePlace(places[1])
	stale.validity++
	p.must(p.lwe().File(p.Context(), []string{places[0], stale.String(), "imap:1:1:Nowhere"}))
	p.must(p.lwe().File(p.Context(), []string{places[0], places[2]}))
	p.hangUp()
	p.sees(inbox, `1 private deleted \deleted`, "3 private unread", "4 task", `5 private flagged \flagged`)
	p.sees("Junk", "2 private spam")
	p.sees(Folder, `1 receipt \seen`, `2 note \seen`)
	subscribed, err := p.program.List("", Folder, &imap.ListOptions{SelectSubscribed: true}).Collect()
	if err != nil || len(subscribed) != 1 {
		p.Errorf("the folder is not subscribed: %v", err)
	}
}

func firstSight(p *person) {
	p.got(40, inbox, "old")
	p.got(20, inbox, "recent")
	p.got(400, inbox, "imported")
	p.got(400, Folder, "history")
	p.fetches("recent", "history")
	p.got(90, inbox, "moved back")
	p.fetches("moved back")
	p.marks[Everything] = "yes"
	p.fetches("old", "recent", "imported", "moved back", "history")
	for i, b := range p.batches {
		if _, cleared := b.Marks[Everything]; cleared != (i == len(p.batches)-1) {
			p.Errorf("batch %d of %d: cleared is %v", i+1, len(p.batches), cleared)
		}
	}
	p.fetches()
}

func resetAfterAbsence(p *person) {
	p.gets("Work", "before")
	p.fetches("before")
	p.hangUp()
	p.must(p.program.Delete("Work").Wait())
	p.now = p.now.AddDate(0, 0, 100)
	p.got(150, "Work", "long before")
	p.got(95, "Work", "while away")
	p.got(95, "Workshop", "in a new folder")
	mails, err := p.tryFetch()
	p.must(err)
	p.same(slices.Sorted(slices.Values(subjects(mails))), []string{"in a new folder", "while away"})
}

func ownMailIsNotDownloaded(p *person) {
	p.gets(inbox, "receipt")
	p.must(p.lwe().File(p.Context(), placesOf(p.fetches("receipt"))))
	p.gets(Folder, "from the laptop")
	p.must(p.lwe().Append(p.Context(), letter("my step")))
	p.fetches("from the laptop")
	p.must(p.lwe().Append(p.Context(), letter("my next step")))
	p.rests()
	p.fetches()
	p.hangUp()
	p.fetches()
	p.sees(Folder, `1 receipt \seen`, "2 from the laptop", `3 my step \seen`, `4 my next step \seen`)

	p.must(p.program.Delete(Folder).Wait())
	p.must(p.lwe().Append(p.Context(), letterOf("after tidying", filler(10<<10))))
	p.sees(Folder, `1 after tidying \seen`)
}

func waitingMissesNothing(p *person) {
	p.fetches()
	p.rests()
	for _, folder := range []string{inbox, "Junk"} {
		p.gets(folder, "between fetch and wait")
		p.wakes()
		p.fetches("between fetch and wait")
	}
	p.rests()
	woken := make(chan error)
	go func() { woken <- p.box.Wait(p.Context()) }()
	p.gets(inbox, "while waiting")
	p.must(<-woken)
	p.fetches("while waiting")
}

func TestBatchesHoldAbout8MBAndLargerMailIsRefused(t *testing.T) {
	s := startLocal(t, localmail.NoSTARTTLS())
	p := newPerson(t, s.Account(ann), account.Server{})
	piece := letterOf("piece", filler(3<<20))
	for _, raw := range [][]byte{piece, piece, piece, letterOf("film", filler(maxMail)), letter("after")} {
		s.Deliver(ann, "", raw)
	}
	mails := p.fetches("piece", "piece", "piece", "failed", "after")
	if !errors.Is(mails[3].Err, ErrTooLarge) || len(p.batches[0].Mails) != 2 {
		t.Errorf("got %v, and %d mails in the first batch", mails[3].Err, len(p.batches[0].Mails))
	}
	p.fetches()
}
