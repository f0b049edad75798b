package store

import (
	"errors"
	"testing"
)

func openIn(t *testing.T, dir string) *DB {
	t.Helper()
	db, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func change(t *testing.T, db *DB, work func(*Tx)) {
	t.Helper()
	if err := db.Update(func(tx *Tx) error {
		work(tx)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

func expectColour(t *testing.T, db *DB, want string) {
	t.Helper()
	change(t, db, func(tx *Tx) {
		if got := tx.Setting("colour"); got != want {
			t.Errorf("the colour is %q, want %q", got, want)
		}
	})
}

func TestARecalledAnswerFollowsAnotherConnection(t *testing.T) {
	dir := t.TempDir()
	app, command := openIn(t, dir), openIn(t, dir)
	expectColour(t, app, "")
	change(t, command, func(tx *Tx) { tx.SetLocal("colour", "red") })
	expectColour(t, app, "red")
	change(t, app, func(tx *Tx) { tx.SetLocal("colour", "green") })
	expectColour(t, app, "green")
	expectColour(t, command, "green")
}

func TestARollbackLeavesNoRecalledAnswer(t *testing.T) {
	db, refused := openIn(t, t.TempDir()), errors.New("refused")
	err := db.Update(func(tx *Tx) error {
		before := tx.Setting("colour")
		if tx.SetLocal("colour", "red"); before != "" || tx.Setting("colour") != "red" {
			t.Error("the transaction does not see its own change")
		}
		return refused
	})
	if !errors.Is(err, refused) {
		t.Fatal(err)
	}
	expectColour(t, db, "")
}

func TestARecalledAnswerFollowsEveryTableOfItsQuery(t *testing.T) {
	change(t, openIn(t, t.TempDir()), func(tx *Tx) {
		item := Item{Thread: "t", Peer: "bob", Hash: "h", Owed: true}
		tx.SaveLink(Link{Thread: "t", Peer: "bob", Sender: "ann"})
		if len(tx.QueuedLinks())+len(tx.Progress("t")) != 0 {
			t.Error("something is queued before any item")
		}
		if tx.SaveItem(item); len(tx.QueuedLinks()) != 1 || len(tx.Progress("t")) != 1 {
			t.Error("a subquery or a join has missed the new item")
		}
		if tx.ForgetLedger("bob"); len(tx.QueuedLinks())+len(tx.Progress("t")) != 0 {
			t.Error("a subquery or a join has missed the deletion")
		}
	})
}
