// Package autostart has the system start the desktop app, on one home, when its user logs in.
package autostart

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"
)

// State says whether the app starts at login.
type State struct {
	Enabled bool `json:"enabled"`
	// Where is the file, or the value in the registry, that has it start.
	Where string `json:"where"`
}

// locate returns the name of a home's entry, which is the same however the home is spelt, and the home's full path.
func locate(home string) (name, full string, err error) {
	if full, err = filepath.Abs(home); err != nil {
		return "", "", err
	}
	if resolved, err := filepath.EvalSymlinks(full); err == nil {
		full = resolved
	}
	return fmt.Sprintf("org.example.lwe.%.4x", sha256.Sum256([]byte(full))), full, nil
}

// Read returns a home's state.
func Read(home string) (State, error) {
	name, _, err := locate(home)
	if err != nil {
		return State{}, err
	}
	state, err := read(name)
	if err != nil {
		return state, fmt.Errorf("cannot tell whether LWE starts at login: %w", err)
	}
	return state, nil
}

// Enable has a program start on a home, with its window in the tray.
func Enable(program, home string) error {
	name, home, err := locate(home)
	if err != nil {
		return err
	}
	if strings.ContainsFunc(program+home, unicode.IsControl) {
		return fmt.Errorf("%q or %q has a control character in its name, which a login entry cannot hold; rename it",
			program, home)
	}
	if err := write(name, []string{program, "--home", home, "--hidden"}); err != nil {
		return fmt.Errorf("cannot have LWE start at login: %w", err)
	}
	return nil
}

// Disable undoes Enable, if that was done.
func Disable(home string) error {
	name, _, err := locate(home)
	if err == nil {
		err = remove(name)
	}
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("cannot keep LWE from starting at login: %w", err)
	}
	return nil
}

// Program finds the desktop app: beside the running program, or else on the PATH.
func Program() (string, error) {
	const name = "lwe-desktop"
	candidates := []string{name}
	if self, err := os.Executable(); err == nil {
		candidates = []string{filepath.Join(filepath.Dir(self), name), name}
	}
	for _, candidate := range candidates {
		if found, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(found)
		}
	}
	return "", errors.New("lwe-desktop is neither beside this program nor on the PATH; install it, " +
		"or switch this on in the app's Settings")
}
