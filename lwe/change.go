package lwe

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// describeChanges leaves out the parts that were written anew with the same content.
func describeChanges(tx *home.Tx, t *patterns.Thread, changes []patterns.Change) []Change {
	var described []Change
	for _, c := range changes {
		before, after := readable(tx, t, c.Old), readable(tx, t, c.New)
		if before.Sum == "" || before.Sum != after.Sum {
			described = append(
				described,
				Change{Part: t.Path().PartLabel(c.New.Part), By: c.New.By, Difference: difference(c, before, after)},
			)
		}
	}
	return described
}

// readable returns the content of a version that the home holds and the person may read.
func readable(tx *home.Tx, t *patterns.Thread, v patterns.Version) store.Content {
	if mayRead(tx, t, v) {
		return tx.Content(t.ID(), v)
	}
	return store.Content{}
}

func mayRead(tx *home.Tx, t *patterns.Thread, v patterns.Version) bool {
	return slices.ContainsFunc(tx.Addresses(), func(me string) bool { return t.MayRead(me, v) })
}

func difference(c patterns.Change, before, after store.Content) string {
	_, isFile := c.New.File()
	switch {
	case c.New.Hash == "":
		return "It was removed."
	case before.Sum == "" || after.Sum == "":
		return "It was changed; you do not have both versions."
	case !isFile:
		old, now := home.DecodeValue(before).String(), home.DecodeValue(after).String()
		if len(old)+len(now) <= 200 && !strings.Contains(old+now, "\n") {
			return old + " → " + now
		}
		return merge.Difference([]byte(old+"\n"), []byte(now+"\n"))
	case max(before.Size, after.Size) <= 1<<20:
		old, _ := before.Bytes() // what cannot be read is described by its size
		now, _ := after.Bytes()
		if len(old)+len(now) > 0 && merge.IsText(old) && merge.IsText(now) {
			return merge.Difference(old, now)
		}
	}
	return fmt.Sprintf("The file was replaced: %d bytes before, %d now.", before.Size, after.Size)
}

// outdatedMark says that what a decision was based on has changed.
func outdatedMark(outcome string) string {
	for _, word := range []string{"approv", "accept", "agree", "sign", "countersign", "confirm", "ok", "yes"} {
		if strings.HasPrefix(strings.ToLower(outcome), word) {
			return "approved an earlier version"
		}
	}
	return "decided on an earlier version"
}
