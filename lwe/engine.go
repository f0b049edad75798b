// Package lwe is the Local Workflow Engine: the one API of the desktop app, the command line and any other front end.
//
// An [Engine] is one person on one device. Its methods record steps and queue mail without a network;
// [Engine.Sync] and [Engine.Run] fetch and send. Only methods that take a context may use the network or run a
// service, but all touch the disk, so a window should call them from a goroutine.
package lwe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/secrets"
)

// Errors for errors.Is.
var (
	// ErrNoAccount says that nobody has logged in on the home.
	ErrNoAccount = home.ErrNoAccount
	// ErrPassphrase says that a key needs a passphrase, or that it is wrong.
	ErrPassphrase = docpkg.ErrPassphrase
	// ErrOffline says that a server could not be reached.
	ErrOffline = errors.New("offline")
)

// ServeServices must be the first call in main, and in TestMain. Services run in a child process that is this same
// program: in such a child it runs one service and exits, and otherwise it returns at once.
func ServeServices() { sandbox.Serve() }

// Engine is an open home. It is safe for concurrent use, and other processes may have the same home open.
type Engine struct {
	client *client.Client
	home   *home.Home
}

// Option changes how [Open] sets up an engine. Only this package makes them.
type Option func(*client.Config)

// WithClock gives the engine another clock.
func WithClock(now func() time.Time) Option { return func(c *client.Config) { c.Now = now } }

// WithoutKeyring keeps passwords in a private file in the home, never in the system's keyring.
func WithoutKeyring() Option { return func(c *client.Config) { c.Secrets = secrets.OpenFile } }

// DefaultHome returns LWE_HOME, or else LWE's place among the user's data.
func DefaultHome() (string, error) {
	if dir := os.Getenv("LWE_HOME"); dir != "" {
		return dir, nil
	}
	data := os.Getenv("XDG_DATA_HOME")
	var err error
	switch {
	case runtime.GOOS == "windows":
		data, err = os.UserCacheDir() // LocalAppData, which does not roam: a home belongs to one device
	case runtime.GOOS == "darwin":
		data, err = os.UserConfigDir()
	case !filepath.IsAbs(data):
		data, err = os.UserHomeDir()
		data = filepath.Join(data, ".local", "share")
	}
	if err != nil {
		return "", fmt.Errorf("cannot find your data folder: %w; name a home with --home or LWE_HOME", err)
	}
	return filepath.Join(data, "lwe"), nil
}

// Open opens a home, which it makes if need be.
func Open(dir string, options ...Option) (*Engine, error) {
	config := client.Defaults()
	for _, option := range options {
		option(&config)
	}
	c, err := client.Open(dir, config)
	if err != nil {
		return nil, err
	}
	return &Engine{client: c, home: c.Home}, nil
}

// Close closes the home. End [Engine.Run] first.
func (e *Engine) Close() error { return e.home.Close() }

// Home returns the home's folder.
func (e *Engine) Home() string { return e.home.Dir }

// Now returns the time by the engine's clock.
func (e *Engine) Now() time.Time { return e.home.Now() }

// read is home.Read for what makes no sense before anyone has logged in.
func read[T any](e *Engine, work func(*home.Tx) (T, error)) (T, error) {
	return home.Read(e.home, func(tx *home.Tx) (none T, err error) {
		if len(tx.Addresses()) == 0 {
			return none, ErrNoAccount
		}
		return work(tx)
	})
}

// each converts every element, and never returns nil, which JSON would write as null.
func each[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, element := range from {
		to[i] = convert(element)
	}
	return to
}
