package mailbox

import (
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/localmail"
)

func TestOneMailThatAlwaysFailsIsSetAsideAndTriedAgainLater(t *testing.T) {
	for name, failure := range map[string]string{"refused": "TAG NO [SERVERBUG] cannot read", "hangs up": hangUp,
		"garbled": "* 2 FETCH (UID 2 BODY[] ((((", "empty": "* 2 FETCH (UID 2 BODY[] NIL)\r\nTAG OK",
		"silent": silent} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			q, p := quirkyServer(t)
			if failure == silent {
				p.target.Silence = time.Second
			}
			q.answer(`FETCH (1:3|2) .*BODY.PEEK\[\]`, failure)
			p.gets(inbox, "one", "two", "three")
			p.fetches("one", "failed", "three")
			p.fetches()
			q.on(nil)
			p.fetches()
			p.now = p.now.Add(2 * time.Minute)
			p.fetches("two")
			p.now = p.now.AddDate(0, 0, 2)
			p.fetches()
		})
	}
}

func TestALostConnectionAtAnyCommandSkipsNothing(t *testing.T) {
	for drop := 1; ; drop++ {
		q, p := quirkyServer(t)
		p.gets(inbox, "one", "maybe not", "two")
		p.gets("Junk", "three")
		p.lwe()
		count := 0
		q.on(func(string) string {
			if count++; count == drop {
				return hangUp
			}
			return pass
		})
		mails, err := p.tryFetch()
		if err != nil {
			failsWith(t, err, dial.Offline, "dropped")
			more, err := p.tryFetch()
			p.must(err)
			mails = append(mails, more...)
		}
		p.same(subjects(mails), []string{"one", "two", "three"})
		if strings.Count(q.heard(), "\n") < drop {
			return
		}
	}
}

func TestAServerThatGoesAwayMidFetchBlamesNoMail(t *testing.T) {
	q, p := quirkyServer(t)
	q.server.Deliver(ann, "", letter("task"))
	q.on(func(command string) string {
		if strings.Contains(command, "BODY.PEEK[]") {
			q.server.Offline()
		}
		return pass
	})
	if mails, err := p.tryFetch(); err == nil || len(mails) > 0 {
		t.Fatalf("got %q and %v", subjects(mails), err)
	}
	q.on(nil)
	p.must(q.server.Online())
	p.fetches("task")
}

func TestALargeMailGetsThroughALineThatKeepsDropping(t *testing.T) {
	q, p := quirkyServer(t)
	raw := letterOf("plans", filler(200<<10)+"the end\r\n")
	q.server.Deliver(ann, "", raw)
	q.set(func() { q.budget = 30 << 10 })
	if string(p.fetches("plans")[0].Raw) != string(raw) {
		t.Error("the mail was put together wrongly")
	}
}

func TestGmailsDownloadCapStopsTheFetchAndLosesNothing(t *testing.T) {
	q, p := quirkyServer(t)
	p.gets(inbox, "1", "2", "3", "4", "5", "6", "7")
	q.answer(`BODY.PEEK\[\]`, "TAG NO [THROTTLED] Account exceeded command or bandwidth limits")
	if mails, err := p.tryFetch(); err == nil || len(mails) != failuresInARow {
		t.Fatalf("got %q and %v", subjects(mails), err)
	}
	q.on(nil)
	p.fetches("6", "7", "1", "2", "3", "4", "5")
}

func TestOneConnectionDoesEverythingAndSurvivesAnEndedWait(t *testing.T) {
	q, p := quirkyServer(t)
	p.gets(inbox, "receipt")
	p.must(p.lwe().File(t.Context(), placesOf(p.fetches("receipt"))))
	p.rests()
	p.must(p.lwe().Append(t.Context(), letter("step")))
	p.fetches()
	q.set(func() {
		if q.calls != 1 {
			t.Errorf("%d connections were made", q.calls)
		}
	})
}

func TestIdleIsCycledAndASilentDeathIsNoticed(t *testing.T) {
	t.Parallel()
	q, p := quirkyServer(t)
	p.timing.cycle, p.target.Silence = 100*time.Millisecond, time.Second
	p.fetches()
	p.wakes()
	if heard := q.heard(); !strings.HasSuffix(heard, "IDLE\nDONE") {
		t.Errorf("the server heard:\n%s", heard)
	}
	q.answer(`^DONE`, silent)
	failsWith(t, p.lwe().Wait(t.Context()), dial.Offline, "stopped answering")
}

func TestMailJustBeforeIdleOrAPollWakesTheWait(t *testing.T) {
	for command, options := range map[string][]localmail.Option{"IDLE": nil, "LIST": {localmail.NoIdle()}} {
		q, p := quirkyServer(t, options...)
		p.fetches()
		p.rests()
		q.on(func(heard string) string {
			if strings.HasPrefix(heard, command) {
				q.server.Deliver(ann, "", letter("task"))
				q.intercept = nil
			}
			return pass
		})
		p.wakes()
		p.fetches("task")
		if idled := strings.Contains(q.heard(), "IDLE"); idled != (command == "IDLE") {
			t.Errorf("before %s: IDLE was used: %v", command, idled)
		}
	}
}
