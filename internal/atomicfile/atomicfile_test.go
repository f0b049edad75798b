package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
)

func oldFile(t *testing.T, base string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), base)
	if err := os.WriteFile(name, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func wantAlone(t *testing.T, name, content string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != content {
		t.Errorf("the file holds %q, %v; want %q", got, err, content)
	}
	if entries, err := os.ReadDir(filepath.Dir(name)); err != nil || len(entries) != 1 {
		t.Errorf("the folder holds %v, %v; want the one file", entries, err)
	}
}

func TestAFileWithTheLongestNameIsReplaced(t *testing.T) {
	name := oldFile(t, strings.Repeat("n", 255))
	if err := Write(name, strings.NewReader("new"), 0o640); err != nil {
		t.Fatal(err)
	}
	wantAlone(t, name, "new")
	if info, err := os.Stat(name); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o640 {
		t.Errorf("the file is %v, %v; want mode 0640", info, err)
	}
}

func TestAFailureHalfWayKeepsTheOldFile(t *testing.T) {
	name := oldFile(t, "report")
	err := Write(name, io.MultiReader(strings.NewReader("ne"), iotest.ErrReader(syscall.ENOSPC)), 0o600)
	if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), name) {
		t.Errorf("got %v; want the cause and the file's name", err)
	}
	wantAlone(t, name, "old")
}

func TestAFolderInTheWayIsLeftAlone(t *testing.T) {
	inside := oldFile(t, "report")
	folder := filepath.Dir(inside)
	if err := Write(folder, strings.NewReader("new"), 0o600); err == nil {
		t.Error("a folder was replaced")
	}
	wantAlone(t, inside, "old")
	if entries, err := os.ReadDir(filepath.Dir(folder)); err != nil || len(entries) != 1 {
		t.Errorf("beside the folder lie %v, %v", entries, err)
	}
}

func TestAMissingFolderIsReported(t *testing.T) {
	err := Write(filepath.Join(t.TempDir(), "gone", "report"), strings.NewReader("new"), 0o600)
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
