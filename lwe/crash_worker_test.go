//go:build unix

package lwe_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing/fstest"

	"example.org/lwe/lwe"
)

// shiftVariable holds a child process's shift, as JSON.
const shiftVariable = "LWE_TEST_SHIFT"

const crashPath = `
name: Report
roles: {author: starter, legal: bob@example.org, finance: cy@example.org}
fields: {mark: text}
activities:
  draft: {by: author, edit: [files/draft.*], next: {all: [review, cost]}}
  review: {by: legal, edit: [files/review.*], next: collect}
  cost: {by: finance, edit: [files/cost.*], next: collect}
  collect: {by: author, join: all, edit: [files/collect.*], next: stamp}
  stamp: {by: legal, auto: true, service: stamp, edit: [mark], next: end}
`

// filesOf returns the files that a task of crashPath writes: one too large for the database, and one small.
func filesOf(thread, activity string) map[string]string {
	return map[string]string{
		activity + ".bin": seededBytes(thread+activity, 150_000), activity + ".txt": activity + " of " + thread,
	}
}

// shift is what a child process does on a home: it syncs, and starts, edits, completes and sends each task.
// It prints "begin OPERATION" before each operation, and then "end OPERATION ..." or "fail OPERATION ERROR".
type shift struct {
	Home string
	// New has it start a thread too.
	New bool
	// From the first Operation of this name on, no file may grow beyond MaxFile bytes.
	Operation string
	MaxFile   uint64
}

// workIfChild does the shift that the parent test has set, if this is such a child, and exits.
func workIfChild() {
	var s shift
	if json.Unmarshal([]byte(os.Getenv(shiftVariable)), &s) == nil {
		s.work(context.Background())
		os.Exit(0)
	}
}

func (s shift) do(operation string, work func() (result string, err error)) {
	if operation == s.Operation {
		signal.Ignore(syscall.SIGXFSZ)
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: s.MaxFile, Max: s.MaxFile}); err != nil {
			panic(err)
		}
	}
	fmt.Println("begin", operation)
	result, err := work()
	if err != nil {
		fmt.Println("fail", operation, strings.ReplaceAll(err.Error(), "\n", " "))
		os.Exit(0)
	}
	fmt.Println("end", operation, result)
}

func (s shift) work(ctx context.Context) {
	var engine *lwe.Engine
	s.do("open", func() (_ string, err error) {
		engine, err = lwe.Open(s.Home, lwe.WithoutKeyring())
		return "", err
	})
	var tasks []lwe.Task
	sync := func() (_ string, err error) {
		if _, err = engine.Sync(ctx); err == nil {
			tasks, err = engine.Todo(lwe.ByArrival)
		}
		return "", err
	}
	if s.New {
		s.do("new", func() (string, error) {
			path, _ := lwe.LoadPath(fstest.MapFS{
				"path.yaml": {Data: []byte(crashPath)}, "services/stamp.lua": {Data: []byte(`doc.mark = "seen"`)},
			})
			thread, err := engine.New(path, "", lwe.Input{})
			return thread.ID, err
		})
	}
	s.do("sync", sync)
	for _, task := range tasks {
		// The stamp is left to run by itself, unless a full disk has made that fail.
		automatic := task.Activity == "stamp" && !strings.Contains(task.Note, "could not be completed")
		if task.State != lwe.Waiting && !automatic {
			s.complete(ctx, engine, task)
			s.do("sync", sync)
		}
	}
	s.do("close", func() (string, error) { return "", engine.Close() })
}

func (s shift) complete(ctx context.Context, engine *lwe.Engine, task lwe.Task) {
	which := task.Thread + " " + task.Activity
	var page lwe.TaskPage
	s.do("start", func() (_ string, err error) {
		if page, err = engine.Start(ctx, task.ID); err == nil {
			err = checkFolder(page)
		}
		return which, err
	})
	if task.Activity != "stamp" {
		s.do("edit", func() (string, error) { return which, edit(page) })
	}
	s.do("done", func() (string, error) {
		_, err := engine.Done(ctx, task.ID, lwe.Input{})
		return which, err
	})
}

// edit saves a task's files, but never again once they are whole, so that it cannot cover up a loss.
func edit(page lwe.TaskPage) error {
	for name, content := range filesOf(page.Thread, page.Activity) {
		if there, _ := os.ReadFile(filepath.Join(page.Folder, name)); string(there) != content {
			if err := os.WriteFile(filepath.Join(page.Folder, name), []byte(content), 0o600); err != nil {
				return fmt.Errorf("the editor has no space: %w", err)
			}
		}
	}
	return nil
}

// checkFolder checks that a task's folder holds every file that the tasks before it wrote.
func checkFolder(page lwe.TaskPage) error {
	earlier := map[string][]string{
		"review": {"draft"}, "cost": {"draft"}, "collect": {"draft", "review", "cost"},
		"stamp": {"draft", "review", "cost", "collect"},
	}
	if _, err := os.Stat(page.Folder); err != nil {
		return fmt.Errorf("half-made folder: %w", err)
	}
	for _, activity := range earlier[page.Activity] {
		for name, content := range filesOf(page.Thread, activity) {
			if there, _ := os.ReadFile(filepath.Join(page.Folder, name)); string(there) != content {
				return fmt.Errorf("half-made folder: %s has %d of its %d bytes", name, len(there), len(content))
			}
		}
	}
	return nil
}
