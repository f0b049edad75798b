// Package instance keeps the app to one window for each home. A later start leaves a request for the first in a
// folder of the home, so it needs no socket, and only whoever may write to the home can make one.
package instance

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"example.org/lwe/internal/atomicfile"
)

// Request is what a later start wants of the running app, which in any case shows its window.
type Request struct {
	// File is the full path of a file to open, if any.
	File string `json:"file,omitempty"`
}

// The ending of a request's file holds the version of its format.
const (
	ending   = ".request1"
	interval = 200 * time.Millisecond
)

// Instance is the one that runs on a home.
type Instance struct {
	folder string
	lock   *flock.Flock
}

// Claim makes this process the home's instance. If another is, it returns nil once that has taken the request, which
// may be nil. If the other ends before that, this one takes its place.
func Claim(ctx context.Context, home string, request *Request) (*Instance, error) {
	i := &Instance{folder: filepath.Join(home, "desktop")}
	if err := os.MkdirAll(i.folder, 0o700); err != nil {
		return nil, err
	}
	i.lock = flock.New(filepath.Join(i.folder, "lock"))
	file, tick := filepath.Join(i.folder, rand.Text()+ending), time.NewTicker(interval/4)
	defer tick.Stop()
	defer os.Remove(file)
	for asked := false; ; asked = true {
		if _, err := os.Stat(file); asked && errors.Is(err, os.ErrNotExist) {
			return nil, nil
		}
		switch first, err := i.lock.TryLock(); {
		case err != nil:
			return nil, fmt.Errorf("cannot tell whether LWE is running on %s: %w", home, err)
		case first:
			return i, nil
		case request == nil:
			return nil, nil
		case !asked:
			text, _ := json.Marshal(request) // It holds only a string.
			if err := atomicfile.Write(file, strings.NewReader(string(text)), 0o600); err != nil {
				return nil, err
			}
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
			return nil, fmt.Errorf("LWE is already running on %s, but does not answer; quit it, and start it again", home)
		}
	}
}

// Serve passes on the requests of later starts until ctx ends.
func (i *Instance) Serve(ctx context.Context, handle func(Request)) {
	tick := time.NewTicker(interval)
	defer tick.Stop()
	for ctx.Err() == nil {
		entries, _ := os.ReadDir(i.folder) // Whoever asks in vain says so.
		for _, entry := range entries {
			if file := filepath.Join(i.folder, entry.Name()); strings.HasSuffix(file, ending) {
				var request Request
				if text, err := os.ReadFile(file); err == nil && os.Remove(file) == nil && json.Unmarshal(text, &request) == nil {
					handle(request)
				}
			}
		}
		select {
		case <-tick.C:
		case <-ctx.Done():
		}
	}
}

// Close lets another process be the instance. So does the end of this one, however it ends.
func (i *Instance) Close() error { return i.lock.Unlock() }
