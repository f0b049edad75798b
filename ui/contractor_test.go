package ui

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"golang.org/x/net/webdav"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
)

const contracted = `
name: Translation
roles: {author: starter}
fields: {french: text}
activities:
  write: {by: author, edit: [], next: translate}
  translate: {by: author, external: agency, edit: [french], next: end}
`

// newAgency is a WebDAV folder with a password, as a contractor knows it.
func newAgency(t *testing.T) lwe.Contractor {
	folder := &webdav.Handler{FileSystem: webdav.NewMemFS(), LockSystem: webdav.NewMemLS()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "firm" || password != "sesame" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		folder.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return lwe.Contractor{At: lwe.Intermediary{Name: "agency", URL: server.URL, User: "firm"}, Password: "sesame"}
}

func TestAnIntermediaryIsSetUpAndATaskIsTakenBackFromIt(t *testing.T) {
	agency := newAgency(t)
	ann := newOffice(t).person("ann")
	ann.begins(loadPath(t, contracted))
	ann.does(lwe.Input{})
	s := ann.opensTask()
	s.sees("This task is for a contractor", "not set up on this device; add it with: the Settings page\n")

	s.presses("Settings")
	s.presses("Add…")
	s.types("Name", "Agency")
	s.types("Address of the WebDAV folder", agency.At.URL)
	s.types("User name", "firm")
	s.types("Password", "barley")
	s.presses("Test and save")
	s.sees("was not set up")
	s.types("Password", "sesame")
	s.presses("Test and save")
	s.sees("agency\n" + agency.At.URL)

	must(ann.Sync(t.Context()))
	s.presses("Remove agency")
	s.presses("Remove")
	s.sees("take it back first: “Take back” on the task's page")
	s.presses("Cancel")
	s.presses("To do")
	s.sees("For a contractor", "It waits for a contractor at agency")
	s.presses("Take back…")
	s.presses("Take back")
	s.types("French", "Bonjour")
	must(ann.Sync(t.Context()))
	if jobs := must(agency.List(t.Context())); len(jobs) > 0 {
		t.Fatalf("the agency still offers %v", jobs)
	}
	s.presses("Settings")
	s.presses("Remove agency")
	s.presses("Remove")
	s.sees("Intermediaries")
	s.losesSightOf(agency.At.URL)
}

func TestAContractorsResultOpensInTheFormToBeChecked(t *testing.T) {
	agency, ctx := newAgency(t), t.Context()
	var clock calendar
	ann := newOffice(t).person("ann", clock.option())
	must(ann.AddIntermediary(ctx, agency.At, agency.Password))
	ann.begins(loadPath(t, contracted))
	ann.does(lwe.Input{})
	s := ann.opensTask()
	s.sees("It waits for a contractor at agency")

	folder := filepath.Join(t.TempDir(), "job")
	must(agency.Take(ctx, "", folder))
	must(agency.Return(ctx, folder, lwe.Input{Fields: map[string]string{"french": "Bonjour"}}))
	clock.ahead.Store(int64(day))
	s.presses("Sync now")
	s.sees("result is here for you to check")
	if box := after[*kit.Entry](s, "French", 0); box.Text != "Bonjour" {
		t.Fatalf("the form holds %q", box.Text)
	}
}

func TestAContractorsTaskCanBeDoneWithoutOne(t *testing.T) {
	ann := newOffice(t).person("ann")
	thread := ann.begins(loadPath(t, contracted))
	ann.does(lwe.Input{})
	s := ann.opensTask()
	s.presses("Do it myself")
	s.types("French", "Salut")
	s.presses("Finish…")
	s.presses("Finish")
	s.sees("Nothing to do")
	if got := must(ann.Status(thread)).Fields.Get("french").String(); got != "Salut" {
		t.Fatalf("the document holds %q", got)
	}
}
