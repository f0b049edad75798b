package lwe_test

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// inboxIs checks that someone's inbox holds exactly these mails, and that none has a flag.
func inboxIs(t *testing.T, o *office.Office, p *office.Person, want ...[]byte) {
	t.Helper()
	got := o.Server.Mails(p.Address, "")
	if !slices.EqualFunc(got, want, bytes.Equal) {
		t.Fatalf("the inbox of %s holds %d mails that are not the %d expected: %.400q", p.Address, len(got), len(want),
			got)
	}
	if flags := o.Server.Flags(p.Address, ""); !slices.Equal(flags, make([]string, len(want))) {
		t.Fatalf("the inbox of %s has the flags %q", p.Address, flags)
	}
}

// scannedMailbox changes each mail on its way out of the server.
type scannedMailbox struct {
	mailbox.Mailbox
	change func(raw []byte) []byte
}

func (m scannedMailbox) scan(mails []mailbox.Mail) []mailbox.Mail {
	for i := range mails {
		mails[i].Raw = m.change(mails[i].Raw)
	}
	return mails
}

func (m scannedMailbox) Fetch(ctx context.Context, marks mailbox.Marks, f mailbox.Filter,
	take func(mailbox.Batch) error) error {
	return m.Mailbox.Fetch(ctx, marks, f, func(b mailbox.Batch) error { m.scan(b.Mails); return take(b) })
}

func (m scannedMailbox) Refetch(ctx context.Context, places []string) ([]mailbox.Mail, error) {
	mails, err := m.Mailbox.Refetch(ctx, places)
	return m.scan(mails), err
}

func seeThrough(o *office.Office, p *office.Person, change func(raw []byte) []byte) {
	o.T.Helper()
	rewire(o, p, func(c *client.Config) {
		c.Network.Mailbox = func(
			ctx context.Context, a account.Account, secret account.Credential,
		) (mailbox.Mailbox, error) {
			box, err := mailbox.Dial(ctx, a, secret)
			return scannedMailbox{box, change}, err
		}
	})
}

func TestTheInboxKeepsATasksMailUntilItIsDoneAndNoNotes(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, _ := purchase(o)
	task := o.Server.Mails(bob.Address, "")[0]
	o.Settle()
	inboxIs(t, o, ann)
	inboxIs(t, o, bob, task)
	bob.Start("approve")
	bob.Sync()
	inboxIs(t, o, bob, task)
	bob.Done("approve", "approve", nil)
	inboxIs(t, o, bob)
	same(t, slices.ContainsFunc(o.Server.Mails(bob.Address, "LWE"), func(raw []byte) bool {
		return bytes.Equal(raw, task)
	}), true)
	o.Settle()
	inboxIs(t, o, ann)
	same(t, len(o.Server.Mails(cy.Address, "")), 1)
	same(t, strings.ToLower(strings.Join(slices.Compact(o.Server.Flags(ann.Address, "LWE")), "")), `\seen`)
}

func TestOtherMailIsNeverFlaggedMovedOrStored(t *testing.T) {
	const secret = "the-cake-is-in-the-cupboard"
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	task := o.Server.Mails(bob.Address, "")[0]
	subject := "Read: Memo [LWE " + thread + "] " + secret
	private := crlf("From: mum@example.net\nSubject: " + secret + "\n\n" + secret + "\n")
	others := [][]byte{
		private,
		wrappedIn(private, "dad@example.net", secret),
		reportOn(private, secret+"@example.net", "failed", "5.1.1"),
		crlf("From: ann@example.org\nSubject: Re: " + subject + "\n\n" + secret + "\n"),
		wrappedIn(task, "cy@example.org", secret),
		wrappedIn(task, ann.Address, "[External] Fwd: "+subject),
		wrappedIn(task, ann.Address, "WG: "+subject),
	}
	sendMemo(o, ann, "dee@example.org", strings.Repeat(secret, 5000))
	others = append(others, wrappedIn(o.Server.Take("dee@example.org")[0], "dee@example.org", "Fwd: not yours"))
	bob.PutMail(others...)
	o.Settle()
	bob.IsTold("meant for dee@example.org")
	ann.IsTold("meant for dee@example.org")
	bob.Done("read", "fine", nil)
	o.Shift(time.Hour)
	o.Settle()
	inboxIs(t, o, bob, others...)
	files := 0
	o.Must(filepath.WalkDir(bob.Engine.Home(), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(name)
		if files++; bytes.Contains(content, []byte(secret)) {
			t.Errorf("%s holds the person's other mail", name)
		}
		return err
	}))
	same(t, files > 2, true)
}

func TestABounceOfOurMailStaysInTheInbox(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	o.Must(ann.Engine.Invite("bounce@example.org"))
	o.Settle()
	ann.IsTold("The mail to bounce@example.org was not delivered")
	same(t, len(o.Server.Mails(ann.Address, "")), 1)
	same(t, o.Server.Flags(ann.Address, "")[0], "")
}

func TestWithoutMoveNothingLeavesTheInbox(t *testing.T) {
	o := office.New(t, localmail.NoMove())
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, "")
	o.Settle()
	bob.Done("read", "fine", nil)
	o.Settle()
	ann.Knows(thread, "finished", "write", "read")
	hers, his := o.Server.Mails(ann.Address, ""), o.Server.Mails(bob.Address, "")
	same(t, len(hers)+len(his), o.Server.Sent())
	inboxIs(t, o, ann, hers...)
	inboxIs(t, o, bob, his...)
}

func TestAFolderThatCannotBeOpenedIsToldUntilItCan(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	sendMemo(o, ann, bob.Address, "")
	mail := bob.TakeMail()[0]
	o.Server.Deliver(bob.Address, "Work", placeholderFor(mail)) // LWE will want to look at this again
	bob.Sync()
	o.Server.Deliver(bob.Address, "Work", mail)
	o.Server.Lock(bob.Address, "Work", true)
	sendMemo(o, ann, bob.Address, "")
	notices := bob.Sync().Notices
	same(t, len(notices), 1)
	textHas(t, notices[0].Text, `cannot open the folder "Work"`, "Permission denied", "move such mail to the inbox")
	textHas(t, failedChecks(bob.Engine.Doctor(t.Context())), `"Work"`)
	bob.Sees("read ready")
	same(t, len(bob.Sync().Notices), 0)
	o.Server.Lock(bob.Address, "Work", false)
	bob.Sync()
	bob.Sees("read ready", "read ready")
	hasNoNotice(t, bob)
	same(t, failedChecks(bob.Engine.Doctor(t.Context())), "")
}

func TestAFullMailboxHoldsUpOnlyTheCopyForOtherDevices(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	o.Server.Fill(ann.Address, true)
	thread := sendMemo(o, ann, bob.Address, "")
	o.Settle()
	deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
	textHas(t, failedChecks(ann.Engine.Doctor(t.Context())), "your other devices", "delete some mail")
	o.Server.Fill(ann.Address, false)
	ann.Sync()
	hasNoNotice(t, ann)
	laptop := secondDevice(o, ann)
	laptop.Sync()
	laptop.Knows(thread, "running", "write")
}
