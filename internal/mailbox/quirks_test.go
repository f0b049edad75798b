package mailbox

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/emersion/go-imap/v2"

	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/localmail"
)

func TestAnEmptySyncOpensOnlyTheInboxAndReadsNothing(t *testing.T) {
	q, p := quirkyServer(t)
	p.gets(inbox, "one")
	p.fetches("one")
	p.hangUp()
	p.lwe()
	q.heard()
	p.fetches()
	heard := strings.Trim(strings.ReplaceAll("\n"+q.heard(), "\nLOGOUT", ""), "\n")
	if !strings.HasPrefix(heard, "EXAMINE INBOX\nNAMESPACE\nLIST") || strings.Count(heard, "\n") != 2 {
		t.Errorf("the server heard:\n%s", heard)
	}
}

func TestAnInboxThatOpensOnlyAtTheSecondTryIsRead(t *testing.T) {
	q, p := quirkyServer(t)
	p.gets(inbox, "one")
	busy := true
	q.on(func(command string) string {
		if busy && strings.Contains(command, "EXAMINE") {
			busy = false
			return "TAG NO [INUSE] The mailbox is locked"
		}
		return pass
	})
	p.fetches("one")
	if heard := q.heard(); strings.Count(heard, "EXAMINE INBOX") != 2 {
		t.Errorf("the server heard:\n%s", heard)
	}
}

func TestABareServerWithoutExtensions(t *testing.T) {
	q, p := quirkyServer(t, localmail.NoMove(), localmail.NoIdle())
	q.rewrite(` \[CAPABILITY [^\]]*\]`, "")
	q.rewrite(`^\* CAPABILITY [^\r]*`, "* CAPABILITY IMAP4rev1")
	q.rewrite(`\\(Sent|Junk|Trash|Drafts)`, "")
	p.gets("Sent", "sent")
	p.gets("Junk", "junk")
	if !p.fetches("junk")[0].Loose {
		t.Error("Junk was not known by its name")
	}
	q.heard()
	p.fetches()
	if heard := q.heard(); strings.Count(heard, "EXAMINE") > 1 || !strings.Contains(heard, "STATUS INBOX") {
		t.Errorf("the server heard:\n%s", heard)
	}
}

func TestWithoutMoveNothingIsFiledOrExpunged(t *testing.T) {
	_, p := quirkyServer(t, localmail.NoMove())
	p.stores(inbox, letter("private"), imap.AppendOptions{Flags: []imap.Flag{imap.FlagDeleted}})
	p.gets(inbox, "receipt")
	p.must(p.lwe().File(t.Context(), placesOf(p.fetches("receipt"))))
	p.sees(inbox, `1 private \deleted`, "2 receipt")
}

func TestGreenMailAndServersWithBrokenSearchOrStructure(t *testing.T) {
	q, p := quirkyServer(t)
	q.answer(`HEADER\.FIELDS|SEARCH.*HEADER|ENVELOPE|BODYSTRUCTURE`, "TAG OK nothing")
	p.gets(inbox, "task", "private")
	p.fetches("task")
}

func TestAServerThatCannotSearchIsReadWhole(t *testing.T) {
	q, p := quirkyServer(t)
	q.answer(`SEARCH`, "TAG NO search is down")
	p.got(50, inbox, "task")
	p.fetches("task")
}

func TestDefendersSecondMailUnderTheSameMessageIDIsFetchedToo(t *testing.T) {
	_, p := quirkyServer(t)
	p.gets(inbox, "placeholder\r\nMessage-ID: <1@example.org>")
	p.fetches("placeholder")
	p.deletesFirst()
	p.gets(inbox, "the real one\r\nMessage-ID: <1@example.org>")
	p.fetches("the real one")
}

func TestUIDNextAbsentAndStarReturningAnOldMail(t *testing.T) {
	q, p := quirkyServer(t)
	q.rewrite(`^\* OK \[UIDNEXT.*\n`, "")
	q.rewrite(`^(\* STATUS \S+) .*`, "$1 (MESSAGES 0)\r")
	p.gets(inbox, "one")
	p.got(50, inbox, "old")
	p.fetches("one")
	q.answer(`FETCH 3:\*`, "* 2 FETCH (UID 2)\r\nTAG OK done")
	p.fetches()
	p.rests()
	q.on(nil)
	p.deletesFirst()
	p.gets(inbox, "two")
	p.wakes()
	p.fetches("two")
}

func TestAResetUIDValidityIsReadAgainAndOldPlacesAreVoid(t *testing.T) {
	q, p := quirkyServer(t)
	p.gets(inbox, "receipt", "private")
	places := placesOf(p.fetches("receipt"))
	p.deletesFirst()
	p.gets(inbox, "task")
	q.server.Renumber(ann, "")
	p.must(p.lwe().File(t.Context(), places))
	p.sees(inbox, "1 private", "2 task")
	p.fetches("task")
}

func TestAMailboxRestoredUnderItsOldUIDValidityIsReadAgain(t *testing.T) {
	_, p := quirkyServer(t)
	p.gets(inbox, "task")
	p.fetches("task")
	at, _ := parsePosition(p.marks[folderPrefix+inbox])
	p.marks[folderPrefix+inbox] = position{at.validity, 500}.String()
	p.fetches("task")
}

func TestNetEaseGetsIDBeforeSelect(t *testing.T) {
	q, p := quirkyServer(t)
	q.rewrite(`IMAP4rev1`, "IMAP4rev1 ID")
	introduced := false
	q.on(func(command string) string {
		switch {
		case strings.HasPrefix(command, "ID "):
			introduced = true
			return `* ID ("name" "Coremail" "vendor" NIL)` + "\r\nTAG OK done"
		case strings.HasPrefix(command, "EXAMINE") && !introduced:
			return "TAG NO EXAMINE Unsafe Login"
		}
		return pass
	})
	p.gets(inbox, "task")
	p.fetches("task")
}

func TestICloudSignsInWithAnotherNameAndAnEchoedPasswordIsHidden(t *testing.T) {
	q, p := quirkyServer(t)
	q.rewrite(` AUTH=PLAIN`, "")
	q.answer(`^LOGIN`, `TAG BAD cannot parse "pass\"word"`)
	p.target.Server.User, p.target.Credential = "ann", secret(`pass"word`)
	_, err := open(t.Context(), p.target, p.timing)
	failsWith(t, err, dial.SignIn, `cannot parse "***"`)
	p.same([]string{q.heard()}, []string{`LOGIN "ann" "pass\"word"`})
}

func TestGmailsAlertBeforeARefusalIsExplained(t *testing.T) {
	q, p := quirkyServer(t)
	q.answer(`^AUTHENTICATE`, "* NO [ALERT] Application-specific password required\r\nTAG NO Failure")
	_, err := open(t.Context(), p.target, p.timing)
	failsWith(t, err, dial.SignIn, "needs an app password")
}

func TestFoldersUnderInboxAndOtherPeoplesFolders(t *testing.T) {
	q, p := quirkyServer(t)
	q.rewrite(`^\* NAMESPACE [^\r]*`, `* NAMESPACE (("INBOX/" "/")) (("user/" "/")) (("" "/"))`)
	q.rewrite(`\(\) "/" "INBOX/Everything"`, `(\All) "/" "INBOX/Everything"`)
	for _, folder := range []string{"INBOX/Work", "INBOX/Sent", "INBOX/Everything", "user/bob", "Notices"} {
		p.gets(folder, folder)
	}
	p.fetches("INBOX/Work")
	p.must(p.lwe().Append(t.Context(), letter("step")))
	p.sees("INBOX/LWE", `1 step \seen`)
}

func TestAnOddFolderOrKeywordHoldsUpNothingElse(t *testing.T) {
	q, p := quirkyServer(t)
	q.rewrite(`"Archive"`, `"R&D"`)
	q.rewrite(`^\* FLAGS \(`, "* FLAGS ([Später] ")
	p.gets("Work", "task")
	p.fetches("task")
	p.rests()
}

func TestAFolderThatCouldNotBeOpenedIsReadWholeLater(t *testing.T) {
	q, p := quirkyServer(t)
	p.got(90, "Work", "old")
	p.fetches()
	p.marks[Everything] = "yes"
	q.answer(`EXAMINE "Work"`, "TAG NO [UNAVAILABLE] later")
	p.fetches()
	q.on(nil)
	p.fetches("old")
}

func TestAFullMailboxIsExplained(t *testing.T) {
	q, p := quirkyServer(t)
	q.answer(`^APPEND`, "TAG NO [OVERQUOTA] Quota exceeded")
	failsWith(t, p.lwe().Append(t.Context(), letterOf("step", filler(10<<10))), dial.Protocol, "delete some mail")
}

func TestAFailingCredentialIsPassedOn(t *testing.T) {
	_, p := quirkyServer(t)
	locked := errors.New("the keyring is locked")
	_, err := Dial(t.Context(), p.target.Account, func(context.Context) (string, error) { return "", locked })
	if !errors.Is(err, locked) {
		t.Errorf("got %v", err)
	}
}
