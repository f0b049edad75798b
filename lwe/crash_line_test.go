package lwe_test

import (
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

var cutStride = flag.Int("cut-stride", 2503, "how many bytes lie between one cut of the connection and the next")

func TestAConnectionCutAfterAnyNumberOfBytesLosesNothing(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	cuts, failures := 0, 0
	// syncCut syncs over a line that breaks once, and then again. It reports whether the cut fell within the sync.
	syncCut := func(p *office.Person, after int) bool {
		stop := o.Server.CutAfter(after)
		_, err := p.Engine.Sync(t.Context())
		cut := stop()
		if err != nil {
			if failures++; !cut || !errors.Is(err, lwe.ErrOffline) {
				t.Errorf("after %d bytes: %v", after, err)
			}
			textHas(t, err.Error(), "127.0.0.1", "; ")
		}
		if cut {
			cuts++
		}
		p.Sync()
		return cut
	}
	for after, within := 0, true; within; after += *cutStride {
		memo := seededBytes("memo", 3000+after%7)
		thread := recordMemo(o, ann, bob.Address, memo)
		within = syncCut(ann, after)
		within = syncCut(bob, after) || within
		readsMemo(t, bob, memo)
		bob.Records("read", lwe.Input{Outcome: "fine"})
		within = syncCut(bob, after) || within
		within = syncCut(ann, after) || within
		ann.Knows(thread, "finished", "write", "read")
		same(t, len(ann.Status(thread).Steps), 3)
	}
	o.Settle()
	inboxIs(t, o, ann)
	inboxIs(t, o, bob)
	laptop := secondDevice(o, bob)
	laptop.Sync()
	same(t, knowledge(o, laptop), knowledge(o, bob))
	same(t, failures > 0, true)
	t.Logf("%d connections were cut; %d syncs failed, and the rest connected again", cuts, failures)
}

func TestAHomeThatCannotRecordALetterDoesNotSendItOverAndOver(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	db, err := sql.Open("sqlite", filepath.Join(ann.Engine.Home(), "lwe.db"))
	o.Must(err)
	defer db.Close()
	tries := 0
	meddle(o, ann, func(string, []byte) (err error) {
		if tries++; tries == 1 { // from now on no change commits
			_, err = db.Exec(`CREATE TRIGGER no_space BEFORE UPDATE ON meta BEGIN SELECT RAISE(ABORT, 'no space'); END`)
		}
		return err
	})
	recordMemo(o, ann, bob.Address, "")
	for range 3 {
		_, err := ann.Engine.Sync(t.Context())
		textHas(t, fmt.Sprint(err), "no space")
	}
	same(t, tries, 1)
	_, err = db.Exec("DROP TRIGGER no_space")
	o.Must(err)
	o.Settle()
	bob.Sees("read ready")
}
