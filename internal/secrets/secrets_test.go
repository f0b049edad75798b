package secrets

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/zalando/go-keyring"
)

// fakeKeyring has the size limit of Windows.
type fakeKeyring struct {
	entries map[string]string
	// before runs ahead of every call, and may fail it.
	before func() error
}

func newKeyring() *fakeKeyring {
	return &fakeKeyring{entries: map[string]string{}, before: func() error { return nil }}
}

func (k *fakeKeyring) open(home string) *Store {
	return &Store{home: home, ring: ring{backend: k, patience: time.Minute}}
}

func (k *fakeKeyring) Set(service, user, secret string) error {
	if err := k.before(); err != nil {
		return err
	}
	if len(secret) > 2560 {
		return keyring.ErrSetDataTooBig
	}
	k.entries[service+user] = secret
	return nil
}

func (k *fakeKeyring) Get(service, user string) (string, error) {
	if err := k.before(); err != nil {
		return "", err
	}
	secret, found := k.entries[service+user]
	if !found {
		return "", keyring.ErrNotFound
	}
	return secret, nil
}

func (k *fakeKeyring) Delete(service, user string) error {
	_, err := k.Get(service, user)
	if err == nil {
		delete(k.entries, service+user)
	}
	return err
}

func set(t *testing.T, s *Store, name, secret string, want Where) {
	t.Helper()
	if where, err := s.Set(name, secret); err != nil || where != want {
		t.Errorf("%s went to %v, %v; want %v", name, where, err, want)
	}
	if where, err := s.Where(name); err != nil || where != want {
		t.Errorf("%s is in %v, %v; want %v", name, where, err, want)
	}
}

func holds(t *testing.T, s *Store, name, want string) {
	t.Helper()
	if got, err := s.Get(name); err != nil || got != want {
		t.Errorf("%s is %.20q, %v; want %.20q", name, got, err, want)
	}
}

func TestAnySecretIsKeptAndForgotten(t *testing.T) {
	k := newKeyring()
	for where, s := range map[Where]*Store{Keyring: k.open(t.TempDir()), File: OpenFile(t.TempDir() + "/new")} {
		for _, secret := range []string{"pässword ", strings.Repeat("token", 3000), "", "\x00\xff\n"} {
			set(t, s, "ann", secret, where)
			holds(t, s, "ann", secret)
		}
		if err := errors.Join(s.Delete("ann"), s.Delete("ann")); err != nil {
			t.Error(err)
		}
		if _, err := s.Get("ann"); !errors.Is(err, ErrNotFound) {
			t.Errorf("after Delete, Get gives %v", err)
		}
	}
	if len(k.entries) != 0 {
		t.Errorf("%d entries are left in the keyring", len(k.entries))
	}
}

func TestHomesDoNotCollideAndMayMove(t *testing.T) {
	k, work, private := newKeyring(), t.TempDir(), t.TempDir()
	set(t, k.open(work), "ann", "one", Keyring)
	set(t, k.open(private), "ann", "two", Keyring)
	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(work, moved); err != nil {
		t.Fatal(err)
	}
	holds(t, k.open(moved), "ann", "one")
	holds(t, k.open(private), "ann", "two")
}

func TestAKeyringThatFailsHalfWayFallsBackToAPrivateFile(t *testing.T) {
	k, calls, long := newKeyring(), 0, strings.Repeat("token", 1000)
	s := k.open(t.TempDir())
	set(t, s, "ann", "old", Keyring)
	k.before = func() error {
		if calls++; calls == 2 {
			return errors.New("locked")
		}
		return nil
	}
	set(t, s, "ann", long, File)
	if len(k.entries) != 0 {
		t.Errorf("%d entries are left in the keyring", len(k.entries))
	}
	if info, err := os.Stat(s.path()); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("the file is %v, %v; want mode 0600", info, err)
	}
	k.before = func() error { t.Error("the keyring was asked"); return nil }
	holds(t, s, "ann", long)
	if _, err := s.Get("bob"); !errors.Is(err, ErrNotFound) {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestASecretLeavesTheFileOnceTheKeyringWorks(t *testing.T) {
	home := t.TempDir()
	s := newKeyring().open(home)
	set(t, OpenFile(home), "ann", "secret", File)
	set(t, s, "ann", "secret", Keyring)
	if x, err := s.read(); err != nil || x.Entries["ann"].Secret != nil {
		t.Errorf("the file holds %v, %v", x, err)
	}
}

func TestASecretOutOfReachIsNotTakenForAbsent(t *testing.T) {
	home := t.TempDir()
	set(t, newKeyring().open(home), "ann", "secret", Keyring)
	t.Setenv("LWE_KEYRING", "Off")
	for want, s := range map[string]*Store{"another computer": newKeyring().open(home), "switched off": Open(home)} {
		if _, err := s.Get("ann"); err == nil || errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestASilentKeyringIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k := newKeyring()
		s := k.open(t.TempDir())
		set(t, s, "ann", "one", Keyring)
		k.before = func() error { <-t.Context().Done(); return errors.New("too late") }
		if _, err := s.Get("ann"); !errors.Is(err, errSlow) {
			t.Errorf("got %v", err)
		}
		set(t, s, "bob", "two", File)
	})
}

func TestAReaderFollowsASecretThatIsReplacedMeanwhile(t *testing.T) {
	k, home := newKeyring(), t.TempDir()
	set(t, k.open(home), "ann", "old", Keyring)
	k.before = func() error {
		k.before = func() error { return nil }
		set(t, k.open(home), "ann", "new", Keyring)
		return nil
	}
	holds(t, k.open(home), "ann", "new")
}

func TestADamagedFileIsNeverOverwritten(t *testing.T) {
	s := OpenFile(t.TempDir())
	if err := os.WriteFile(s.path(), []byte(`{"id":`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Set("ann", "secret"); err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("got %v", err)
	}
	if data, err := os.ReadFile(s.path()); err != nil || string(data) != `{"id":` {
		t.Errorf("the file now holds %q, %v", data, err)
	}
}

func TestProcessesShareAHome(t *testing.T) {
	const each = 8
	if writer := os.Getenv("SECRETS_TEST_WRITER"); writer != "" {
		for i := range each {
			set(t, OpenFile(os.Getenv("SECRETS_TEST_HOME")), fmt.Sprint(writer, i), writer, File)
		}
		return
	}
	home, writers := t.TempDir(), []string{"app", "agent", "command"}
	var running sync.WaitGroup
	for _, writer := range writers {
		running.Go(func() {
			cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
			cmd.Env = append(os.Environ(), "SECRETS_TEST_WRITER="+writer, "SECRETS_TEST_HOME="+home)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s: %v\n%s", writer, err, out)
			}
		})
	}
	running.Wait()
	for _, writer := range writers {
		for i := range each {
			holds(t, OpenFile(home), fmt.Sprint(writer, i), writer)
		}
	}
}
