package record

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// longDraft is the record of a thread in which Ann goes round a loop, and writes a file each time.
func longDraft(t testing.TB, rounds int, last []byte) *Draft {
	t.Helper()
	const ann = "ann@example.org"
	path, _ := patterns.Load(fstest.MapFS{"path.yaml": {Data: []byte(
		"name: Loop\nroles: {me: starter}\nactivities:\n  work: {by: me, outcomes: {again: work, stop: end}}\n")}})
	h, err := home.Open(t.TempDir(), time.Now, home.Hooks{Settle: func(*home.Tx, string) {}, Changed: func() {}})
	must(t, err)
	t.Cleanup(func() { _ = h.Close() })
	draft, err := home.Change(h, func(tx *home.Tx) (*Draft, error) {
		must(t, keys.Change(tx, account.Account{Address: ann}))
		step, err := path.Begin(ann).Complete(patterns.Decision{}, nil)
		must(t, err)
		thread, err := tx.Record(step, nil)
		must(t, err)
		for round := range rounds {
			content := fmt.Appendf(nil, "round %d", round)
			if round == rounds-1 {
				content = last
			}
			part, err := home.NewPart(ann, "files/work.txt", tx.Prepare(bytes.NewReader(content)))
			must(t, err)
			sheet, err := thread.Sheet(thread.Tasks()[0].ID, nil, tx.Values(thread.ID()))
			must(t, err)
			step, err := sheet.Complete(
				patterns.Decision{Outcome: "again", Files: map[string]string{"work.txt": part.Hash}}, nil)
			must(t, err)
			thread, err = tx.Record(step, []store.Part{part})
			must(t, err)
		}
		return Gather(tx, thread)
	})
	must(t, err)
	return draft
}

func TestWhatOneManifestCannotListGoesIntoVolumes(t *testing.T) {
	large := bytes.Repeat([]byte("x"), maxKept+1)
	var file bytes.Buffer
	must(t, longDraft(t, 30, large).write(&file, 10_000))
	main, err := docpkg.Unpack(bytes.NewReader(file.Bytes()), nil)
	must(t, err)
	if steps := len(main.Threads[0].Steps); steps > 10 {
		t.Fatalf("the main record lists %d steps", steps)
	}
	sum, err := store.Sum(bytes.NewReader(large))
	must(t, err)
	must(t, Replay(bytes.NewReader(file.Bytes()), func(tx *home.Tx, thread *patterns.Thread, r *Record) {
		verdict, versions := r.Judge(tx, thread), thread.Versions(r.ExportedBy)
		if len(verdict.Problems) > 0 || len(verdict.Remarks) != 1 || len(thread.Steps()) != 31 {
			t.Fatalf("%d steps, and %+v", len(thread.Steps()), verdict)
		}
		if part, _ := tx.Held(thread.ID(), versions[29]); part.Content.Sum != sum {
			t.Errorf("the large file is %+v", part.Content)
		}
		if kept, _ := os.ReadDir(tx.Home.Dir + "/content"); len(kept) > 0 {
			t.Errorf("the large file was copied to the temporary home")
		}
	}))
}

func TestAFullManifestIsWithinTheFormatsLimits(t *testing.T) {
	d := longDraft(t, 1, []byte("x"))
	for _, name := range []string{"a", strings.Repeat("<", 2000)} { // the most entries, and the longest
		part := d.parts[0]
		part.Name = name
		parts := make([]store.Part, 60_000)
		for i := range parts {
			parts[i] = part
		}
		main, volumes := divide(d.steps, parts, manifestRoom)
		if err := d.pack(io.Discard, main); err != nil || len(volumes) == 0 {
			t.Errorf("%d parts beside %d volumes: %v", len(main.parts), len(volumes), err)
		}
	}
}

// FuzzReplay checks that nothing but the record itself passes for it.
func FuzzReplay(f *testing.F) {
	var file bytes.Buffer
	must(f, longDraft(f, 2, []byte("x")).write(&file, 3000))
	f.Add(0, []byte{1})
	f.Add(file.Len()-70, []byte{0, 0, 1})
	f.Fuzz(func(t *testing.T, at int, flips []byte) {
		changed := bytes.Clone(file.Bytes())
		for i, flip := range flips {
			changed[uint(at+i)%uint(len(changed))] ^= flip
		}
		err := Replay(bytes.NewReader(changed), func(*home.Tx, *patterns.Thread, *Record) {})
		if (err == nil) != bytes.Equal(changed, file.Bytes()) {
			t.Fatalf("got %v", err)
		}
	})
}
