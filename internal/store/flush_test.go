package store

import "testing"

// level returns SQLite's "synchronous" during a transaction: 2 if it waits for the disk, and 1 if not.
func level(t *testing.T, transact func(func(*Tx) error) error, colour string) (level int) {
	t.Helper()
	if err := transact(func(tx *Tx) error {
		tx.SetLocal("colour", colour)
		level = scalar[int](tx, "SELECT synchronous FROM pragma_synchronous")
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	return level
}

func TestAnUpdateWaitsForTheDiskAlsoAfterOneThatDidNot(t *testing.T) {
	db := openIn(t, t.TempDir())
	got := [3]int{level(t, db.Update, "red"), level(t, db.UpdateUnflushed, "green"), level(t, db.Update, "blue")}
	if got != [3]int{2, 1, 2} {
		t.Errorf("the levels are %v, want 2, 1, 2", got)
	}
}

func TestFlushCommitsOnlyWhileSomethingIsUnflushed(t *testing.T) {
	dir := t.TempDir()
	db := openIn(t, dir)
	flushes := func() bool {
		before := db.commits
		if err := db.Flush(); err != nil {
			t.Fatal(err)
		}
		return db.commits > before
	}
	level(t, db.UpdateUnflushed, "red")
	expectColour(t, openIn(t, dir), "red")
	expectColour(t, db, "red") // an update that changes nothing flushes nothing
	if !flushes() || flushes() {
		t.Error("one flush should commit, and the next should not")
	}
	level(t, db.UpdateUnflushed, "green")
	if level(t, db.Update, "blue"); flushes() {
		t.Error("an update has flushed what came before it, and yet Flush commits")
	}
}
