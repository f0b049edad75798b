package lwe_test

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-msgauth/dkim"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const guestSignOff = `
name: Sign-off
roles: {author: starter, client: {guest: true}}
fields: {price: money, margin: number, order_no: text, seats: number}
activities:
  write: {by: author, next: decide}
  decide:
    by: client
    instructions: Please check the terms.
    due: 2d
    hide: [margin]
    edit: [order_no, seats, files/offer.*]
    outcomes: {approve: end, return: write}
    rules: [{when: due, do: remind}]`

// asksGus has Ann send Gus the sign-off.
func asksGus(t *testing.T) (o *office.Office, ann *office.Person, gus *visitor, thread string) {
	t.Parallel()
	o = office.New(t)
	ann, gus = o.Person("ann"), newVisitor(o, "gus")
	thread = ann.New(o.Path(guestSignOff, "files/offer.txt", "Ten days.\n", "files/terms.txt", "Terms"), office.Roles{"client": {gus.Person}})
	ann.Done("write", "", office.Fields{"price": "1200.5", "margin": "37"})
	return o, ann, gus, thread
}

func TestAGuestGetsOneLetterAndTheirReplyCompletesTheTask(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	o.Shift(24 * time.Hour)
	o.Settle()
	if raw := o.Server.Mails(gus.Address, "")[0]; !bytes.Contains(raw, []byte("text/html")) || bytes.Contains(raw, []byte("Margin")) {
		t.Errorf("the letter is %s", raw)
	}
	letter := gus.reads("Decide: Sign-off", "Please check the terms.", "Wednesday 4 March 2026", "Price: 1200.50", "“Approve” or “Return”")
	same(t, letter.Files[0].Name+string(letter.Files[0].Content), "offer.txtTen days.\n")
	same(t, ann.Status(thread).Deliveries[0], lwe.Delivery{To: gus.Address, State: lwe.Sent, Letter: true})

	raw := gus.reply(letter, "APPROVE!\nOrder no: A-17\nseats: 3\n\nGood work.\nseats: 99", "signed copy.txt", "Nine days.\n", "terms.txt", "Terms")
	ann.PutMail(raw, gus.mail(ann.Address, "Subject: Lunch?", "Approve"))
	o.Settle()
	ann.Knows(thread, "finished", "write", "decide")
	status := ann.Status(thread)
	step := status.History[1]
	same(t, strings.Join([]string{step.By, step.Witness, step.Outcome, step.DKIM, step.Marks[0], step.Comment}, "|"),
		"gus@example.org|ann@example.org|approve|none|witnessed|Good work.\nseats: 99")
	sameJSON(t, status.Fields, `{"margin":37,"order_no":"A-17","price":1200.5,"seats":3}`)
	same(t, savedFile(o, ann, thread, "offer.txt"), "Nine days.\n")
	var evidence bytes.Buffer
	o.Must(ann.Engine.SaveEvidence(thread, step.ID, &evidence))
	same(t, evidence.String(), string(raw))
	gus.gets(0)
	if flags := o.Server.Flags(ann.Address, ""); len(o.Server.Mails(ann.Address, "")) != 2 || strings.Join(flags, "") != "" {
		t.Errorf("Ann's own mail was touched: %q", flags)
	}
	record := filepath.Join(t.TempDir(), "record.lwe")
	o.Must(ann.Engine.Export(thread, record))
	verified, err := lwe.Verify(record)
	if o.Must(err); !verified.Sound || verified.Status.History[1].Witness != ann.Address {
		t.Errorf("the record is %+v", verified)
	}
}

func TestWhatIsNoRealVerdictGoesToTheWitness(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	letter, assistant := gus.reads(), newVisitor(o, "pat")
	for _, story := range []struct {
		raw []byte
		why string
	}{
		{gus.reply(letter, "Approve if you halve the price"), "first line"},
		{gus.reply(letter, "Approve?"), "first line"},
		{gus.reply(letter, ""), "no text"},
		{gus.reply(letter, "Approve\n\nBut only if you halve the price"), "condition"},
		{gus.reply(letter, "Approve\nseats: many"), "seats"},
		{gus.reply(letter, "Approve\nprice: 1"), "not a field"},
		{gus.reply(letter, "Approve", "a.pdf", "1", "terms.txt", "Other terms"), "may not add or change"},
		{assistant.reply(letter, "Approve"), "does not come from gus@"},
		{append([]byte("Sender: pat@example.org\r\n"), gus.reply(letter, "Approve")...), "on their behalf"},
		{append([]byte("Auto-Submitted: auto-replied\r\n"), gus.reply(letter, "Approve")...), "automatic"},
	} {
		ann.PutMail(story.raw)
		ann.Sync()
		o.Must(ann.Engine.IgnoreReply(doubts(o, ann, story.why).ID))
	}
	ann.PutMail(gus.mail(ann.Address, "Subject: Re: Decide [LWE G-00000000000000000000]", "Approve"))
	ann.Sync()
	ann.Knows(thread, "running", "write")
	gus.gets(0)

	gus.answers(letter, "Not sure.")
	o.Must(ann.Engine.AskAgain(doubts(o, ann, "first line").ID, "Is that a no?"))
	ann.Sync()
	gus.answers(gus.reads("Is that a no?", "Price: 1200.50"), "Hi Ann,\n\napproved, with\nseats: 4\norder no: x", "offer (1).txt", "Mine")
	reply := doubts(o, ann, "first line")
	same(t, reply.Suggested, "approve")
	o.Must(ann.Engine.Settle(reply.ID, lwe.Input{Outcome: "approve", Fields: office.Fields{"order_no": "B-2"}}))
	status := ann.Status(thread)
	sameJSON(t, status.Fields, `{"margin":37,"order_no":"B-2","price":1200.5,"seats":4}`)
	same(t, savedFile(o, ann, thread, "offer.txt"), "Mine")
	if step := status.History[1]; step.By != gus.Address || !strings.Contains(step.Comment, "Settled by the witness") {
		t.Errorf("the step is %+v", step)
	}
}

func TestNoSampleOfAnAutomaticReplyDecidesOrIsAnswered(t *testing.T) {
	files, _ := filepath.Glob("../../shared/samples/mail/autoreplies/*.eml")
	if len(files) == 0 {
		t.Skip("../shared/samples is not beside this checkout")
	}
	o, ann, gus, thread := asksGus(t)
	letter := gus.reads()
	for _, state := range []string{"running", "finished"} {
		for _, file := range files {
			raw, err := os.ReadFile(file)
			o.Must(err)
			if bytes.HasPrefix(raw, []byte("From ")) { // a line of the mbox format
				_, raw, _ = bytes.Cut(raw, []byte("\n"))
			}
			// The first of each field counts, so the sample now comes from Gus and answers his letter.
			ann.PutMail(append([]byte("From: gus@example.org\r\nSubject: "+state+" "+letter.Subject+"\r\n"), raw...))
		}
		o.Settle()
		same(t, string(ann.Status(thread).State), state)
		if replies, err := ann.Engine.Replies(); err != nil || len(replies) > 0 {
			t.Errorf("Ann is asked about %+v, %v", replies, err)
		}
		if gus.gets(0); state == "running" {
			ann.IsTold("automatic answer")
			gus.answers(letter, "Approve")
		}
	}
}

func TestInALoopAnOldLetterIsDeadAndALateReplyGetsOneAnswer(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	first := gus.reads()
	gus.answers(first, "Return\nReason: too dear")
	same(t, ann.Start("write").Comments[0], lwe.Comment{By: gus.Address, At: ann.Status(thread).History[1].At, Text: "Reason: too dear"})
	ann.Records("write", lwe.Input{Fields: office.Fields{"price": "900"}, Comment: "Cheaper now"})
	ann.Sync()
	second := gus.reads("Price: 900.00", "Cheaper now")

	gus.answers(first, "Approve")
	ann.Knows(thread, "running", "write", "decide", "write")
	answer := gus.reads("changes nothing")
	if !answer.Automatic || answer.Tokens != nil {
		t.Errorf("the answer could start a loop: %+v", answer)
	}
	gus.answers(first, "Approve, I said")
	gus.answers(answer, "Approve")
	gus.gets(0)

	// The token counts in the text alone, and a mailbox that is read again changes nothing.
	ann.PutMail([]byte("From: gus@example.org\r\nSubject: The offer\r\n\r\napprove.\r\n\r\n> " + docpkg.TokenMark(second.Tokens[0])))
	o.Settle()
	o.Must(ann.Engine.Rescan())
	o.Settle()
	ann.Knows(thread, "finished", "write", "decide", "write", "decide")
	gus.gets(0)
}

func TestAGuestIsRemindedByALetterThatTheyCanAnswer(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	gus.reads()
	o.Shift(49 * time.Hour)
	o.Settle()
	gus.answers(gus.reads("Reminder: Decide", "Price: 1200.50"), "Approve", "scan0001.pdf", "%PDF")
	ann.Knows(thread, "finished", "write", "decide")
	same(t, savedFile(o, ann, thread, "offer.pdf"), "%PDF")
	same(t, len(ann.Status(thread).Files), 2)
}

func TestAGuestHearsThatTheirTaskIsWithdrawn(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	letter := gus.reads()
	gus.answers(letter, "Hm")
	o.Must(ann.Engine.Cancel(thread, ""))
	o.Settle()
	gus.reads("No longer needed: Decide: Sign-off")
	gus.answers(letter, "Approve")
	gus.reads("no longer needed when it came")
	ann.Knows(thread, "cancelled", "write")
}

func TestAGuestsLetterThatBouncedIsShownAndSentAgain(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	letter := gus.reads()
	ann.PutMail([]byte("From: MAILER-DAEMON@example.org\r\nSubject: Undelivered Mail\r\n\r\n<gus@example.org>: 550 5.2.2 mailbox full\r\n\r\n" +
		"Message-ID: " + letter.ID + "\r\n"))
	ann.Sync()
	ann.IsTold("The letter to gus@example.org was not delivered")
	same(t, ann.Status(thread).Deliveries[0].State, lwe.Bounced)
	o.Must(ann.Engine.Resend(thread))
	ann.Sync()
	gus.answers(gus.reads(), "Approve")
	ann.Knows(thread, "finished", "write", "decide")
}

func TestTheDKIMResultIsRecorded(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	resolve := func(context.Context, string) ([]string, error) {
		return []string{"v=DKIM1; k=ed25519; p=" + base64.StdEncoding.EncodeToString(key[ed25519.SeedSize:])}, nil
	}
	ann, err := lwe.Open(t.TempDir(), lwe.WithoutKeyring(), lwe.WithResolver(resolve))
	o.Must(err)
	defer ann.Close()
	_, err = ann.Login(t.Context(), lwe.Login{Account: o.Account("ann@example.org"), Secret: localmail.Password})
	o.Must(err)
	gus, path := newVisitor(o, "gus"), o.Path("name: Vote\nroles: {voter: {guest: true}}\nactivities: {vote: {by: voter, next: end}}")
	for want, domain := range map[string]string{"pass": "mail.example.org", "unaligned": "example.net", "fail": "example.org"} {
		thread, err := ann.New(path, "", lwe.Input{Roles: map[string][]string{"voter": {gus.Address}}})
		o.Must(err)
		_, err = ann.Sync(t.Context())
		o.Must(err)
		var signed bytes.Buffer
		o.Must(dkim.Sign(&signed, bytes.NewReader(gus.reply(gus.reads("“Done”"), "Done")), &dkim.SignOptions{Domain: domain, Selector: "s", Signer: key}))
		if want == "fail" {
			signed.WriteString("A gateway's footer\r\n")
		}
		o.Server.Deliver("ann@example.org", "", signed.Bytes())
		_, err = ann.Sync(t.Context())
		o.Must(err)
		status, err := ann.Status(thread.ID)
		o.Must(err)
		same(t, status.History[0].DKIM, want)
		same(t, slices.Contains(status.History[0].Marks, "DKIM failed"), want == "fail")
	}
}

func TestAReplyCannotNameAFileOnTheWitnesssDisk(t *testing.T) {
	t.Parallel()
	o := office.New(t)
	ann, gus := o.Person("ann"), newVisitor(o, "gus")
	thread := ann.New(o.Path(`
name: Claim
roles: {claimant: {guest: true}}
fields: {receipt: {type: file, required: true}}
activities: {claim: {by: claimant, edit: [receipt], next: end}}`), office.Roles{"claimant": {gus.Person}})
	ann.Sync()
	letter, private := gus.reads("Receipt: (the name of a file that you attach; required)"), filepath.Join(t.TempDir(), "private.txt")
	o.Must(os.WriteFile(private, []byte("private"), 0o600))
	gus.answers(letter, "Done\nreceipt: "+private)
	if err := ann.Engine.Settle(doubts(o, ann, "receipt").ID, lwe.Input{Outcome: "done"}); err == nil {
		t.Error("the task was completed without its receipt")
	}
	gus.answers(letter, "Done", "taxi.pdf", "%PDF")
	same(t, savedFile(o, ann, thread, ann.Status(thread).Fields.Get("receipt").String()), "%PDF")
}
