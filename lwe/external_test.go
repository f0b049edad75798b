package lwe_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.org/lwe/internal/webdav/davtest"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const translationPath = `
name: Translation
roles: {author: starter, editor: {}}
fields: {price: money, language: text, words: {type: number, required: true}, proof: file}
activities:
  write: {by: author, edit: [price, language, files], next: translate}
  translate:
    by: editor
    external: agency
    auto: %v
    hide: [price]
    edit: [words, proof, files/list.*]
    outcomes: {translated: end, refused: {end: refused}}`

// agency is an office in which Bob has an intermediary, whose files are in dir.
type agency struct {
	*office.Office
	t        *testing.T
	ann, bob *office.Person
	dir      string
	kim      lwe.Contractor
}

func agencyAt(t *testing.T, dir string, kim lwe.Contractor) *agency {
	o := office.New(t)
	a := &agency{Office: o, t: t, ann: o.Person("ann"), bob: o.Person("bob"), dir: dir, kim: kim}
	_, err := a.bob.Engine.AddIntermediary(t.Context(), kim.At, kim.Password)
	o.Must(err)
	return a
}

func newAgency(t *testing.T) (*agency, *davtest.Server) {
	server := davtest.Start(t.TempDir())
	t.Cleanup(server.Close)
	at := lwe.Intermediary{Name: "agency", URL: server.URL, User: davtest.User, CA: server.CA}
	return agencyAt(t, server.Dir, lwe.Contractor{At: at, Password: davtest.Password}), server
}

func (a *agency) orders(auto bool) (thread string) {
	thread = a.ann.New(a.Path(fmt.Sprintf(translationPath, auto), "files/letter.txt", "Dear Sir"), office.Roles{"editor": {a.bob}})
	a.ann.Done("write", "", office.Fields{"price": "90", "language": "Polish"})
	a.Settle()
	return thread
}

func (a *agency) takes() (folder string) {
	a.t.Helper()
	folder = filepath.Join(a.t.TempDir(), "work")
	_, err := a.kim.Take(a.t.Context(), "", folder)
	a.Must(err)
	return folder
}

func (a *agency) returns(folder string) error {
	a.Must(os.WriteFile(filepath.Join(folder, "files", "list.txt"), []byte("Drogi Panie"), 0o600))
	_, err := a.kim.Return(a.t.Context(), folder, lwe.Input{Outcome: "Translated", Fields: office.Fields{"words": "2"}, Comment: "Easy"})
	return err
}

func (a *agency) holdsNothing() {
	a.t.Helper()
	same(a.t, fmt.Sprint(davtest.Files(a.dir)), "[]")
}

func (a *agency) seesAJobThrough() {
	t, thread := a.t, a.orders(false)
	a.bob.Sees("translate blocked")
	textHas(t, a.bob.Task("translate").Note, "waits for a contractor at agency", "since Mon 2 Mar 2026")
	a.bob.IsRefused("translate", lwe.Input{Outcome: "refused"}, "lwe take-back")
	folder := a.takes()
	same(t, readFile(t, folder, "files", "letter.txt"), "Dear Sir")
	if job := readFile(t, folder, "job.json"); !strings.Contains(job, "Polish") || strings.Contains(job, "price") {
		t.Fatalf("the job should have the view, and no more:\n%s", job)
	}
	a.bob.Sync()
	textHas(t, a.bob.Task("translate").Note, "a contractor has taken it")
	a.Must(a.returns(folder))
	a.bob.Sync()
	a.bob.IsTold("A contractor has returned")
	a.bob.Sees("translate started")
	a.holdsNothing()
	same(t, a.bob.Reads("translate", "list.txt"), "Drogi Panie")
	same(t, a.bob.Done("translate", "", nil).Outcome, "translated")
	a.Settle()
	a.ann.Knows(thread, "finished", "write", "translate")
	sameJSON(t, a.ann.Status(thread).Fields, `{"language":"Polish","price":90,"words":2}`)
}

func (a *agency) hasContractorsRace() {
	const jobs = 4
	for range jobs {
		a.orders(false)
	}
	var racing sync.WaitGroup
	var mu sync.Mutex
	takers := map[string]int{}
	for range 3 * jobs {
		folder := a.t.TempDir()
		racing.Go(func() {
			job, err := a.kim.Take(a.t.Context(), "", folder)
			mu.Lock()
			defer mu.Unlock()
			if err == nil {
				takers[job.Name]++
			} else if !strings.Contains(err.Error(), "was quicker") && !strings.Contains(err.Error(), "no job is open") {
				a.t.Error(err)
			}
		})
	}
	racing.Wait()
	same(a.t, len(takers), jobs)
	for _, n := range takers {
		same(a.t, n, 1)
	}
}

func (a *agency) takesAJobBack() {
	thread := a.orders(true)
	folder := a.takes()
	page, err := a.bob.Engine.TakeBack(a.t.Context(), a.bob.Task("translate").ID)
	a.Must(err)
	same(a.t, readFile(a.t, page.Folder, "letter.txt"), "Dear Sir")
	a.bob.Sync()
	a.bob.Sees("translate started")
	a.holdsNothing()
	textHas(a.t, fmt.Sprint(a.returns(folder)), "withdrawn")
	a.bob.Done("translate", "refused", office.Fields{"words": "0"})
	a.bob.Knows(thread, "finished", "write", "translate")
}

func TestAContractorsResultComesBackForTheHolderToCheck(t *testing.T) {
	a, _ := newAgency(t)
	a.seesAJobThrough()
}

func TestTwoContractorsNeverGetTheSameJob(t *testing.T) {
	a, _ := newAgency(t)
	a.hasContractorsRace()
}

func TestTheHolderTakesATaskBackFromAContractor(t *testing.T) {
	a, _ := newAgency(t)
	a.takesAJobBack()
}

func TestACancelledThreadsJobIsRemovedAndItsResultKept(t *testing.T) {
	a, _ := newAgency(t)
	thread := a.orders(true)
	a.Must(a.returns(a.takes()))
	a.Must(a.ann.Engine.Cancel(thread, "No need"))
	a.Settle()
	a.holdsNothing()
	_, kept, _ := strings.Cut(a.bob.IsTold("no longer waited").Text, "kept as ")
	textHas(t, readFile(t, kept), "files/list.txt")
}

func TestACollectedResultIsKeptWhenItsTaskIsWithdrawn(t *testing.T) {
	a, _ := newAgency(t)
	thread := a.orders(false)
	a.Must(a.returns(a.takes()))
	a.bob.Sync()
	a.Must(a.ann.Engine.Cancel(thread, "No need"))
	a.Settle()
	_, kept, _ := strings.Cut(a.bob.IsTold("are kept in").Text, "are kept in ")
	same(t, readFile(t, kept, "list.txt"), "Drogi Panie")
	textHas(t, readFile(t, kept, "What you had typed.txt"), "words: 2")
}

func TestAStrangersJobGoesOnlyWhenTheHolderStartsIt(t *testing.T) {
	a, _ := newAgency(t)
	a.ann = a.Device("eve@elsewhere.example", nil)
	a.orders(true)
	a.bob.Sees("translate ready")
	a.holdsNothing()
	a.bob.IsRefused("translate", lwe.Input{Outcome: "refused"}, "is for a contractor")
	same(t, a.bob.Start("translate").Folder, "")
	a.bob.Sync()
	same(t, len(davtest.Files(a.dir)), 1)
}

// The intermediary goes out of reach at each request in turn, before or after acting on it, and Bob's LWE is restarted.
func TestAJobGoesOnceWhereverTheHolderIsCutOff(t *testing.T) {
	a, server := newAgency(t)
	cutOff := func(after int, fault davtest.Fault) (reached bool) {
		server.Intercept(func(*http.Request) davtest.Fault {
			if after--; after == -1 {
				return fault
			} else if after < 0 {
				return davtest.LoseRequest
			}
			return davtest.None
		})
		a.bob.Sync()
		server.Intercept(nil)
		a.Must(a.bob.Engine.Close())
		var err error
		a.bob.Engine, err = lwe.Open(a.bob.Engine.Home(), lwe.WithClock(a.Now), lwe.WithoutKeyring())
		a.Must(err)
		return after < 0
	}
	path := a.Path(strings.Replace(fmt.Sprintf(translationPath, true), "by: author", "by: editor", 1))
	for _, fault := range []davtest.Fault{davtest.LoseRequest, davtest.LoseAnswer} {
		for after, reached := 0, true; reached; after++ {
			thread := a.bob.New(path, office.Roles{"editor": {a.bob}})
			a.bob.Records("write", lwe.Input{})
			reached = cutOff(after, fault)
			if open, _ := a.kim.List(t.Context()); len(open) == 0 {
				a.bob.Sync()
			}
			a.Must(a.returns(a.takes()))
			reached = cutOff(after, fault) || reached
			a.bob.Sync()
			a.bob.Sync()
			a.bob.Knows(thread, "finished", "write", "translate")
			a.holdsNothing()
		}
	}
}

func TestABadResultIsKeptAndTheTaskWaitsOn(t *testing.T) {
	a, _ := newAgency(t)
	thread := a.orders(true)
	folder, private := a.takes(), filepath.Join(t.TempDir(), "private.txt")
	a.Must(os.WriteFile(private, []byte("Bob's own"), 0o600))
	const good = `{"version": 1, "outcome": "translated", "fields": {"words": 2}}`
	with := func(fields string) string { return strings.Replace(good, `"words": 2`, fields, 1) }
	for _, bad := range []struct{ told, result, file string }{
		{"may not change language", with(`"language": "Dutch"`), ""},
		{"may not change price", with(`"price": 1`), ""},
		{"words: ", with(`"words": "many"`), ""},
		{"not among its files", with(fmt.Sprintf(`"proof": %q`, private)), ""},
		{"is not an outcome", strings.Replace(good, "translated", "paid", 1), ""},
		{"newer version", `{"version": 2}`, ""},
		{"this activity may not", good, "files/letter.txt"},
		{"this activity may not", `{"version": 1, "outcome": "refused", "removed": ["letter.txt"]}`, ""},
		{"leads outside", good, "files/../list.txt"},
	} {
		var archive bytes.Buffer
		w := zip.NewWriter(&archive)
		for name, content := range map[string]string{"result.json": bad.result, bad.file: "changed"} {
			if name != "" {
				entry, _ := w.Create(name)
				fmt.Fprint(entry, content)
			}
		}
		a.Must(w.Close())
		a.Must(os.WriteFile(filepath.Join(a.dir, "returned", a.bob.Task("translate").Job+".zip"), archive.Bytes(), 0o600))
		a.bob.Sync()
		_, kept, _ := strings.Cut(a.bob.IsTold(bad.told).Text, "kept as ")
		same(t, readFile(t, kept), archive.String())
		a.bob.Sees("translate blocked")
	}
	a.Must(a.returns(folder))
	a.Settle()
	a.ann.Knows(thread, "finished", "write", "translate")
}
