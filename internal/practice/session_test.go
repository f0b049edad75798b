package practice_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.org/lwe/internal/practice"
	"example.org/lwe/lwe"
)

func TestTheClockStopsAtEveryTimer(t *testing.T) {
	p := begin(t, written(t, `name: Slow
roles: {author: starter, reader: {}, deputy: dana@example.org}
activities:
  write: {by: author, next: read}
  read:
    by: reader
    not_before: 1d
    due: 2d
    rules: [{when: due, every: 1d, do: remind}, {when: due+60h, do: {reassign: deputy}}]
    next: end`))
	if !p.Next.IsZero() {
		t.Errorf("something is to happen at %v", p.Next)
	}
	p.does("Author", lwe.Input{})
	if p.seat("Reader").MayAct() || p.Next.Sub(p.Now).Round(2*time.Hour) != 24*time.Hour {
		t.Fatalf("at %v the next event is at %v: %+v", p.Now, p.Next, p.Seats)
	}
	p.must(p.session.Wait(t.Context(), p.Next))
	if p.look(); p.Seats[p.Turn(0)].Name != "Reader" {
		t.Fatalf("it is not the reader's turn: %+v", p.Seats)
	}
	p.waits("90h")
	p.stands("Deputy: read")
	p.got("Reader", "Reminder", "Reminder", "Reminder", "Read")
	if mail := p.got("Deputy", "Read")[0]; mail.To != "dana@example.org" || !mail.Package {
		t.Errorf("the deputy has %+v", mail)
	}
	p.waits(p.Now.AddDate(1, 0, 0).Format("2.1.2006"))
	for typed, why := range map[string]string{"2001-01-31": "only forwards", "01/02/2099": "2099-02-01", "soon": "or give a date"} {
		if _, err := p.session.Until(typed); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%q: %v", typed, err)
		}
	}
	if err := p.session.Wait(t.Context(), p.Now.AddDate(300, 0, 0)); err == nil {
		t.Error("the clock went 300 years ahead")
	}
}

func TestEveryoneIsCastAndNewcomersAreAdmitted(t *testing.T) {
	p := begin(t, written(t, `name: Cast
confidential: true
roles: {Prüfer: {with: {skills: law}}, jury: {many: true}}
activities:
  open: {by: Prüfer, names: jury, next: vote}
  vote: {by: jury, each: true, next: end}`))
	p.stands("Prüfer: open")
	holder := p.seat("Prüfer")
	page, err := holder.Engine.Task(holder.Tasks[0].ID)
	if p.must(err); !page.Origin.Known || len(page.Warnings) > 0 {
		t.Errorf("the page is of %q, and warns: %q", page.Origin.Text, page.Warnings)
	}
	p.does("Prüfer", lwe.Input{Roles: map[string][]string{"jury": p.session.Cast(page.Roles)[0].People}})
	p.stands("Jury 1: vote, Jury 2: vote")
	p.must(p.seat("Jury 2").Engine.Delegate(t.Context(), p.seat("Jury 2").Tasks[0].ID, "cy@example.org", ""))
	p.look()
	p.stands("Jury 1: vote, Cy: vote")
}

func TestServicesRunButReachNothing(t *testing.T) {
	var calls atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	defer server.Close()
	host := server.Listener.Addr().String()
	p := begin(t, written(t, fmt.Sprintf(`name: Reach
roles: {me: starter}
fields: {said: text}
activities:
  try:
    by: me
    service: try
    uses: {private_hosts: [%q], tools: [editor], databases: [stock]}
    profile: {values: {network: [office], security: [plain]}}
    next: end`, host), "services/try.lua", fmt.Sprintf(`local _, why = http.get("http://%s/")
doc.said = why .. "; " .. tostring(tools.has("editor")) .. "; " .. tostring((sql.query("stock", "SELECT 1")))`, host)))
	me := p.seat("Me")
	page, err := me.Engine.Task(me.Tasks[0].ID)
	p.must(err)
	p.must(me.Engine.Allow(page.ID, page.Services.Grant.Unanswered()...))
	p.does("Me", lwe.Input{})
	said := p.Status.Fields.Get("said").String()
	if calls.Load() > 0 || !strings.Contains(said, "in practice nothing reaches the network") || !strings.HasSuffix(said, "; false; nil") {
		t.Errorf("the host had %d calls, and the service says %q", calls.Load(), said)
	}
}

func TestAFaceCheckIsWaived(t *testing.T) {
	p := begin(t, written(t, `name: Secret
roles: {author: starter, reader: {}}
activities:
  write: {by: author, next: read}
  read: {by: reader, protect: true, next: end}`, "files/plan.txt", "Buy low"))
	p.does("Author", lwe.Input{})
	p.does("Reader", lwe.Input{})
	p.stands("finished")
}

func TestNothingIsLeftBehind(t *testing.T) {
	place := t.TempDir()
	for _, variable := range []string{"TMPDIR", "TMP", "LWE_HOME"} {
		t.Setenv(variable, place)
	}
	p := begin(t, written(t, "name: Short\nroles: {me: starter}\nactivities: {note: {by: me, next: end}}"))
	if !strings.HasPrefix(p.Owner.Home(), place) {
		t.Fatalf("the home is %s", p.Owner.Home())
	}
	p.must(p.session.Close())
	if _, err := p.session.Look(t.Context()); err == nil {
		t.Error("a closed session goes on")
	}

	crowd := written(t, "name: Crowd\nroles: {all: {with: {a: b}, count: 100}}\nactivities: {note: {by: all, next: end}}")
	if _, err := practice.Start(t.Context(), crowd); err == nil || !strings.Contains(err.Error(), "100 people") {
		t.Errorf("a crowd: %v", err)
	}
	if left, err := os.ReadDir(place); err != nil || len(left) > 0 {
		t.Errorf("%v is left (%v)", left, err)
	}
}
