package lwe_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const threeOrders = `Item,Amount,Manager,Director
Microscope,9000,bob@example.org,cy@example.org
Desk,300,bob@example.org,cy@example.org
Lamp,40,bob@example.org,cy@example.org
`

func readBatch(o *office.Office, p *office.Person, path *lwe.Path, file, rows string, options lwe.BatchOptions) *lwe.Batch {
	o.T.Helper()
	o.Must(os.WriteFile(file, []byte(rows), 0o600))
	batch, err := p.Engine.ReadBatch(o.T.Context(), path, file, options)
	o.Must(err)
	return batch
}

func countThreads(o *office.Office, e *lwe.Engine) int {
	threads, err := e.Threads()
	o.Must(err)
	return len(threads)
}

func refusedForAll(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %q", err, text)
		}
	}
}

func TestEveryRowsMistakeIsNamedAndNothingStarts(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	batch := readBatch(o, ann, o.Path(purchasePath), filepath.Join(t.TempDir(), "a.csv"),
		threeOrders+",5,bob@example.org,cy@example.org\nPen,few,bob@example.org,cy@example.org\nInk,2,ann@example.org,cy@example.org\n", lwe.BatchOptions{})
	same(t, batch.Rows[0].Title+" to "+strings.Join(batch.Rows[0].Holders, ""), "Microscope to bob@example.org")
	_, err := ann.Engine.StartBatch(t.Context(), batch, nil)
	refusedForAll(t, err, "row 5: item is required", `row 6: amount: "few" is not a number`, "row 7: ann@example.org cannot be both")
	same(t, countThreads(o, ann.Engine), 0)
}

func TestABatchThatIsCutShortLeavesNothing(t *testing.T) {
	o := office.New(t)
	ann := o.Person("ann")
	batch := readBatch(o, ann, o.Path(purchasePath), filepath.Join(t.TempDir(), "a.csv"), threeOrders, lwe.BatchOptions{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	crashed := t.TempDir()
	_, err := ann.Engine.StartBatch(ctx, batch, func(done, _ int) {
		if done == 2 { // what a crash would leave on the disk now
			o.Must(os.CopyFS(crashed, os.DirFS(ann.Engine.Home())))
			cancel()
		}
	})
	same(t, errors.Is(err, context.Canceled), true)
	same(t, countThreads(o, ann.Engine), 0)
	same(t, ann.Sync().Sent, 0)
	after, err := lwe.Open(crashed, lwe.WithoutKeyring())
	o.Must(err)
	defer after.Close()
	same(t, countThreads(o, after), 0)

	threads, err := ann.Engine.StartBatch(t.Context(), batch, nil)
	o.Must(err)
	same(t, fmt.Sprint(len(threads), threads[2].Row, " ", threads[2].Title), "3 4 Lamp")
	_, err = ann.Engine.StartBatch(t.Context(), batch, nil)
	refusedForAll(t, err, "since the table was read")
	same(t, countThreads(o, ann.Engine), 3)
}

func TestAServiceThatFailsInTheLastRowUndoesTheOthersAndTheirNumbers(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	path := o.Path(`
name: Invoice
roles: {clerk: starter, reader: bob@example.org}
fields: {net: number, gross: {type: number, required: true}, scan: file, no: {type: serial, format: "N{n}"}}
activities:
  write: {by: clerk, service: tax, edit: [net, gross, scan, no], next: read}
  read: {by: reader, next: end}`, "services/tax.lua", `assert(doc.net > 0, "too little") doc.gross = doc.net * 2`, "files/terms.txt", "terms")
	file := filepath.Join(t.TempDir(), "a.csv")
	o.Must(os.WriteFile(filepath.Join(filepath.Dir(file), "one.txt"), []byte("scanned"), 0o600))
	_, err := ann.Engine.StartBatch(t.Context(), readBatch(o, ann, path, file, "net,scan\n5,one.txt\n0,\n", lwe.BatchOptions{}), nil)
	refusedForAll(t, err, "no thread was started", "row 3: ", "too little")
	same(t, countThreads(o, ann.Engine), 0)

	_, err = ann.Engine.StartBatch(t.Context(), readBatch(o, ann, path, file, "net,scan\n5,one.txt\n", lwe.BatchOptions{}), nil)
	o.Must(err)
	o.Settle()
	sameJSON(t, bob.Start("read").Fields, `{"gross":10,"net":5,"no":"N1","scan":"scan/one.txt"}`)
	same(t, bob.Reads("read", "scan/one.txt")+bob.Reads("read", "terms.txt"), "scannedterms")
}

func TestRowsAreNotStartedTwiceUnawares(t *testing.T) {
	o := office.New(t)
	ann, path, file := o.Person("ann"), o.Path(purchasePath), filepath.Join(t.TempDir(), "a.csv")
	start := func(file, rows, repeats string) ([]lwe.BatchThread, error) {
		return ann.Engine.StartBatch(t.Context(), readBatch(o, ann, path, file, rows, lwe.BatchOptions{Repeats: repeats}), nil)
	}
	first, err := start(file, threeOrders, "")
	o.Must(err)
	_, err = start(file+" copy", threeOrders, "")
	refusedForAll(t, err, "rows 2-4: started from this file before")

	o.Must(ann.Engine.Cancel(first[1].ID, "wrong desk"))
	grown := threeOrders + "Chair,90,bob@example.org,cy@example.org\n"
	_, err = start(file, grown, "")
	refusedForAll(t, err, "rows 2, 4: started from this file before")
	rest, err := start(file, grown, "skip")
	o.Must(err)
	same(t, fmt.Sprint(len(rest), rest[0].Title, rest[1].Title), "2DeskChair")
	all, err := start(file, grown, "again")
	o.Must(err)
	same(t, len(all), 4)
}

func TestAFirstTaskThatIsSomeoneElsesGoesToThem(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	path := o.Path(`
name: Survey
roles: {asker: starter, asked: {}}
fields: {answer: {type: text, required: true}}
activities:
  answer: {by: asked, next: read}
  read: {by: asker, next: end}`)
	batch := readBatch(o, ann, path, filepath.Join(t.TempDir(), "a.csv"), "asked\nbob@example.org\n", lwe.BatchOptions{})
	same(t, batch.Rows[0].Completes, false)
	_, err := ann.Engine.StartBatch(t.Context(), batch, nil)
	o.Must(err)
	o.Settle()
	same(t, bob.Task("answer").State, lwe.Ready)
}

// BenchmarkBatch reads and starts a table, beside starting and completing as many threads one by one.
func BenchmarkBatch(b *testing.B) {
	for _, rows := range []int{200, 2000} {
		var text strings.Builder
		for i := range rows {
			fmt.Fprintf(&text, "Item %d,%d,bob@example.org,cy@example.org\n", i, i+1)
		}
		run := func(name string, work func(*office.Office, *office.Person, *lwe.Path)) {
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				o := office.New(b)
				ann, path := o.Person("ann"), o.Path(purchasePath)
				for b.Loop() {
					work(o, ann, path)
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*rows), "ms/row")
			})
		}
		run("table", func(o *office.Office, ann *office.Person, path *lwe.Path) {
			batch := readBatch(o, ann, path, filepath.Join(o.T.TempDir(), "a.csv"), "item,amount,manager,director\n"+text.String(), lwe.BatchOptions{Repeats: "again"})
			_, err := ann.Engine.StartBatch(o.T.Context(), batch, nil)
			o.Must(err)
		})
		run("singly", func(o *office.Office, ann *office.Person, path *lwe.Path) {
			for range rows {
				thread, err := ann.Engine.New(path, "", lwe.Input{
					Fields: map[string]string{"item": "Item", "amount": "1"},
					Roles:  map[string][]string{"manager": {"bob@example.org"}, "director": {"cy@example.org"}},
				})
				o.Must(err)
				_, err = ann.Engine.Done(o.T.Context(), thread.Open[0].Task, lwe.Input{})
				o.Must(err)
			}
		})
	}
}
