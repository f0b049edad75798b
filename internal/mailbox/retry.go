package mailbox

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A mail that failed keeps a mark of its own, because a server in trouble cannot be told from a damaged mail for sure.
// It is tried again at the next Fetch, then ever more rarely, for about a month.
const (
	retryPrefix = "retry:"
	maxRetries  = 36
)

func (r *reading) retryLater(it *item) Marks {
	key := retryPrefix + it.place
	if it.failed >= maxRetries {
		return Marks{key: ""}
	}
	waits := []time.Duration{0, time.Minute, 10 * time.Minute, time.Hour, 6 * time.Hour, 24 * time.Hour}
	due := r.now.Add(waits[min(it.failed, len(waits)-1)])
	return Marks{key: fmt.Sprint(it.failed+1, " ", due.Unix())}
}

// retry reads the failed mails that are due.
func (r *reading) retry(ctx context.Context, marks Marks) error {
	for _, key := range slices.Sorted(maps.Keys(marks)) {
		place, ok := strings.CutPrefix(key, retryPrefix)
		if !ok || marks[key] == "" {
			continue
		}
		it := &item{place: place, marks: Marks{key: ""}}
		var due int64
		if _, err := fmt.Sscan(marks[key], &it.failed, &due); err != nil || it.failed < 1 {
			it.failed, due = 1, 0
		}
		if due > r.now.Unix() {
			continue
		}
		if err := r.read(ctx, []*item{it}); refused(err) { // Its folder cannot be opened.
			r.mark(r.retryLater(it))
		} else if err != nil {
			return err
		}
	}
	return nil
}
