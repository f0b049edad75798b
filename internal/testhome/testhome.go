// Package testhome sets up homes and paths for the tests of the front ends.
package testhome

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Open returns a new home, which lasts until the test ends and keeps away from the system's keyring.
func Open(t testing.TB, options ...lwe.Option) *lwe.Engine {
	t.Helper()
	engine, err := lwe.Open(t.TempDir(), append(options, lwe.WithoutKeyring())...)
	check(t, err)
	t.Cleanup(func() { engine.Close() })
	return engine
}

// LogIn gives a home an account on the embedded server.
func LogIn(t testing.TB, engine *lwe.Engine, server *localmail.Server, address string) {
	t.Helper()
	a := server.Account(address)
	account := lwe.Account{Address: address, Receive: a.Receive.String(), Send: a.Send.String(), CA: a.CA}
	_, err := engine.Login(t.Context(), lwe.Login{Account: account, Secret: localmail.Password})
	check(t, err)
}

// Path returns a path with starting files, which are given as names and contents in turn.
func Path(t testing.TB, yaml string, files ...string) *lwe.Path {
	t.Helper()
	folder := fstest.MapFS{"path.yaml": {Data: []byte(yaml)}}
	for pair := range slices.Chunk(files, 2) {
		folder["files/"+pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	path, findings := lwe.LoadPath(folder)
	if path == nil {
		t.Fatal(findings)
	}
	return path
}

// Complete does a home's oldest task, and writes files into its folder first: names and contents in turn.
func Complete(t testing.TB, engine *lwe.Engine, in lwe.Input, files ...string) {
	t.Helper()
	tasks, err := engine.Todo(lwe.ByArrival)
	if len(tasks) == 0 {
		t.Fatalf("there is no task to complete (%v)", err)
	}
	task, err := engine.Start(t.Context(), tasks[0].ID)
	check(t, err)
	for pair := range slices.Chunk(files, 2) {
		check(t, os.WriteFile(filepath.Join(task.Folder, pair[0]), []byte(pair[1]), 0o600))
	}
	_, err = engine.Done(t.Context(), task.ID, in)
	check(t, err)
}
