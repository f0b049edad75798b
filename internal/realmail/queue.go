package realmail

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"
)

// Drain waits until Postfix has delivered all that it has taken.
func (s *Servers) Drain() error {
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for range 1500 {
		if !s.queued() {
			return nil
		}
		<-ticker.C
	}
	return errors.New("the queue of Postfix did not empty in 30 seconds")
}

func (s *Servers) queued() bool {
	found := false
	// A mail passes through these in this order, so it cannot slip by.
	for _, queue := range []string{"maildrop", "incoming", "active"} {
		dir := filepath.Join(s.dir, "queue", queue)
		_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error { // what vanishes has moved on
			found = found || err == nil && !entry.IsDir()
			return nil
		})
	}
	return found
}
