package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"example.org/lwe/internal/store"
)

func save(t *testing.T, name string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte("an edit"), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAWithdrawalThatIsRepeatedAfterACrashStillNamesTheKeptEdits(t *testing.T) {
	space, work := Space{Home: t.TempDir()}, store.Work{Folder: "T-write"}
	for _, name := range []string{space.Path(work, "a/memo.txt"), space.Path(work, "~$memo.txt"),
		space.layingDir(work) + "/x"} {
		save(t, name)
	}
	for range 2 {
		kept, err := space.Withdraw(work, "")
		if content, _ := os.ReadFile(filepath.Join(kept, "a", "memo.txt")); err != nil || string(content) != "an edit" {
			t.Fatalf("%q keeps %q: %v", kept, content, err)
		}
	}
	if left, err := os.ReadDir(filepath.Dir(space.Dir(work))); err != nil || len(left) > 0 {
		t.Fatalf("%v is left: %v", left, err)
	}
}

func TestAnEditThatThePersonPutAsideIsNotReportedAgain(t *testing.T) {
	space, work := Space{Home: t.TempDir()}, store.Work{Folder: "T-write"}
	save(t, space.Path(work, "memo.txt"))
	if kept, err := space.Displace(work, "memo.txt"); err != nil || kept == "" {
		t.Fatalf("it is kept at %q: %v", kept, err)
	}
	if kept, err := space.Withdraw(work, ""); err != nil || kept != "" {
		t.Fatalf("the withdrawal keeps %q: %v", kept, err)
	}
}

func TestAFileSavedAtTheLastMomentIsNotRemoved(t *testing.T) {
	dir := t.TempDir()
	late := filepath.Join(dir, "a", "late.txt")
	save(t, late)
	if err := removeEmptied(dir); err == nil {
		t.Error("the folder is said to be gone")
	}
	if _, err := os.Stat(late); err != nil {
		t.Error(err)
	}
}
