package lwe_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/lwe/lwe"
)

func TestAGuestDoesNotApproveAFileThatTheyHaveNotSeen(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	o.Settle()
	old := gus.reads()
	file := filepath.Join(t.TempDir(), "offer.txt")
	o.Must(os.WriteFile(file, []byte("Thirty days.\n"), 0o600))
	o.Must(ann.Engine.ReplaceFile(thread, "offer.txt", file, ""))
	o.Settle()
	letter := gus.reads("replaces my earlier one")
	same(t, string(letter.Files[0].Content), "Thirty days.\n")

	gus.answers(old, "Approve", "offer.txt", "Ten days, signed.\n")
	gus.reads("changes nothing", "please reply to my newest mail")
	ann.IsTold("answers an earlier letter")
	ann.Knows(thread, "running", "write")
	same(t, savedFile(o, ann, thread, "offer.txt"), "Thirty days.\n")

	gus.answers(letter, "Approve")
	ann.Knows(thread, "finished", "write", "decide")
	gus.gets(0)
}

func TestAGuestIsAskedAnewOnlyIfAnAmendmentChangesTheQuestion(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	amend := func(old, now string) {
		_, err := ann.Engine.Amend(thread, lwe.Amendment{Path: o.Path(strings.Replace(guestSignOff, old, now, 1))})
		o.Must(err)
		o.Settle()
	}
	o.Settle()
	gus.reads()
	amend("write: {by", "write: {title: Draft, by")
	gus.gets(0)
	amend("approve: end", "accept: end")
	gus.answers(gus.reads("replaces my earlier one", "“Accept”"), "Accept")
	ann.Knows(thread, "finished", "write", "decide")
}

func TestAGuestWhoAnswersTheLetterOfTheLastRoundHearsThatAnotherWaits(t *testing.T) {
	o, ann, gus, thread := asksGus(t)
	o.Settle()
	first := gus.reads()
	gus.answers(first, "Return")
	ann.Done("write", "", nil)
	o.Settle()
	second := gus.reads()
	gus.answers(first, "Approve")
	gus.reads("I still need your answer to “Decide”")
	ann.IsTold("answers an earlier letter")
	gus.answers(second, "Approve")
	ann.Knows(thread, "finished", "write", "decide", "write", "decide")
}
