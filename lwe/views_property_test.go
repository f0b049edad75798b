package lwe_test

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

var (
	viewPaths = flag.Int("views.paths", 3, "how many generated paths to search for leaks")
	viewSeed  = flag.Uint64("views.seed", 1, "the seed of the first of them")

	secretMarker = regexp.MustCompile("zq[0-9a-f]{16}qz")
)

// secret is one value, file or comment as one person wrote it in one task.
type secret struct {
	marker, part string
	by           *office.Person
	in           *sketchedActivity
	// share is the item of the task of an "each" to which it belongs, if any.
	share string
}

// sitting is a task that someone has held.
type sitting struct {
	activity *sketchedActivity
	share    string
}

// leakHunt runs one generated path, and keeps its own account of who may read what.
type leakHunt struct {
	*sketch
	o       *office.Office
	people  []*office.Person
	secrets []secret
	held    map[*office.Person][]sitting
	looped  map[string]bool
}

// mayRead is the oracle. It knows the sketch and who held which task, and nothing of the engine's views.
func (h *leakHunt) mayRead(p *office.Person, s secret) bool {
	return s.by == p || slices.ContainsFunc(h.held[p], func(task sitting) bool {
		a := task.activity
		switch {
		case s.part == "comments" && a == s.in && a.each != "":
			return false
		case s.part == a.entry || a.dealsOut(s.part):
			return a.reads[s.part] && s.share == task.share
		}
		return a.reads[s.part]
	})
}

func (h *leakHunt) mark(p *office.Person, a *sketchedActivity, part, share string) string {
	marker := fmt.Sprintf("zq%016xqz", h.random.Uint64())
	h.secrets = append(h.secrets, secret{marker, part, p, a, share})
	return marker
}

// work completes a task, writing a new marker in all that it may edit.
func (h *leakHunt) work(p *office.Person, task lwe.Task) {
	a, share := h.activities[task.Activity], task.Item
	if a.each == "true" {
		share = p.Address
	}
	h.held[p] = append(h.held[p], sitting{a, share})
	page, err := p.Engine.Start(h.o.T.Context(), task.ID)
	h.o.Must(err)
	in := lwe.Input{Fields: office.Fields{}, Comment: h.mark(p, a, "comments", "")}
	for _, part := range a.edits {
		name, isFile := strings.CutPrefix(part, "files/")
		switch {
		case part == "lines":
			in.Fields[part] = h.mark(p, a, part, "1") + ";" + h.mark(p, a, part, "2")
		case part == a.entry:
			in.Fields[part] = h.mark(p, a, part, share)
		case isFile:
			// Some files are too large for the database, and are stored beside it.
			content := h.mark(p, a, part, name) + strings.Repeat(".", h.random.IntN(2)*70_000)
			h.o.Must(os.WriteFile(filepath.Join(page.Folder, name), []byte(content), 0o600))
		default:
			in.Fields[part] = h.mark(p, a, part, "")
		}
	}
	if a.back != "" {
		in.Outcome, h.looped[a.name] = map[bool]string{false: "back", true: "go"}[h.looped[a.name]], true
	}
	_, err = p.Engine.Done(h.o.T.Context(), task.ID, in)
	h.o.Must(err)
}

// run has the people sync and work in a random order, until the owner sees the end.
func (h *leakHunt) run(thread string) {
	for round := 0; h.people[0].Status(thread).State != "finished"; round++ {
		if round == 60 {
			h.o.T.Fatalf("the thread is stuck at %+v", h.people[0].Status(thread).Open)
		}
		for _, i := range h.random.Perm(len(h.people)) {
			p := h.people[i]
			p.Sync()
			tasks, err := p.Engine.Todo(lwe.ByArrival)
			h.o.Must(err)
			for _, task := range tasks {
				if task.State == lwe.Ready {
					h.work(p, task)
					p.Sync()
				}
			}
		}
		h.o.Shift(4 * time.Minute)
	}
	h.o.Shift(3 * time.Hour) // time for the owner to ask for what is still missing
	h.o.Settle()
}

// possessions returns all the bytes in a person's mailbox, decrypted, and on their disk. It notes each part's salt.
func (h *leakHunt) possessions(p *office.Person, key *docpkg.PrivateKey, salts map[string][]byte) []byte {
	var all bytes.Buffer
	opened := openMailbox(h.o, p.Address, []*docpkg.PrivateKey{key})
	if mails := len(h.o.Server.Mails(p.Address, "")) + len(h.o.Server.Mails(p.Address, "LWE")); mails != len(opened) {
		h.o.T.Fatalf("%s can open only %d of their %d mails", p.Address, len(opened), mails)
	}
	for _, seen := range opened {
		all.WriteString(strings.ReplaceAll(string(seen.raw), "=\r\n", ""))
		for _, section := range seen.Threads {
			fmt.Fprintf(&all, "%s %s", section.Steps, section.Reports)
			for _, piece := range section.Pieces {
				all.Write(piece.Salt)
				all.Write(seen.contents[piece.Hash])
				for _, marker := range secretMarker.FindAll(seen.contents[piece.Hash], -1) {
					salts[string(marker)] = piece.Salt
				}
			}
		}
	}
	h.o.Must(filepath.WalkDir(p.Engine.Home(), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !strings.HasSuffix(name, "-shm") { // Windows locks that index
			var content []byte
			content, err = os.ReadFile(name)
			all.Write(content)
		}
		return err
	}))
	return all.Bytes()
}

func TestNoByteOfAHiddenPartReachesANonReader(t *testing.T) {
	hidden, passedOn := 0, 0
	for seed := *viewSeed; seed < *viewSeed+uint64(*viewPaths); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			o := office.New(t)
			h := &leakHunt{
				sketch: sketchPath(rand.New(rand.NewPCG(seed, 3))), o: o,
				held: map[*office.Person][]sitting{}, looped: map[string]bool{},
			}
			t.Cleanup(func() {
				if t.Failed() {
					t.Log(h.yaml())
				}
			})
			var keys []*docpkg.PrivateKey
			roles := office.Roles{}
			for i := range sketchedPeople {
				address := fmt.Sprintf("p%d@example.org", i)
				key, err := docpkg.GenerateKey(address, o.Now())
				o.Must(err)
				p := o.Device(address, key.Bytes())
				o.Must(p.Engine.Trust("@example.org"))
				if h.people, keys = append(h.people, p), append(keys, key); i > 0 {
					roles[fmt.Sprint("r", i)] = []*office.Person{p}
				}
			}
			roles["panel"] = h.people[len(h.people)-2:]
			h.run(h.people[0].New(o.Path(h.yaml()), roles))

			salts, has := map[string][]byte{}, map[*office.Person][]byte{}
			for i, p := range h.people {
				has[p] = h.possessions(p, keys[i], salts)
			}
			for _, s := range h.secrets {
				salt := salts[s.marker]
				if salt == nil {
					t.Fatalf("the search cannot see %s of %s even in its author's mailbox", s.part, s.in.name)
				}
				forms := []string{s.marker, string(salt), hex.EncodeToString(salt), base64.StdEncoding.EncodeToString(salt)}
				for _, p := range h.people {
					found := slices.ContainsFunc(forms, func(form string) bool { return bytes.Contains(has[p], []byte(form)) })
					switch may := h.mayRead(p, s); {
					case found && !may:
						t.Errorf("%s has %s, which %s wrote in %s", p.Address, s.part, s.by.Address, s.in.name)
					case !may:
						hidden++
					case found && p != s.by:
						passedOn++
					}
				}
			}
		})
	}
	t.Logf("%d times a part was kept from a non-reader, and %d times found with a reader", hidden, passedOn)
	if hidden == 0 || passedOn == 0 {
		t.Error("the paths prove nothing")
	}
}
