package guest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// supersedes opens the letter that takes the place of an earlier one.
const supersedes = "This mail replaces my earlier one, because the files or the question have changed. Please answer this one."

// editionOf sums up what the owner can change under an open task: the question, and the files that they replace. A token
// is good for one edition, so that no answer counts for something that the guest has not seen.
func editionOf(tx *home.Tx, t *patterns.Thread, task patterns.Task) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q", task.Instructions, slices.Sorted(slices.Values(task.Outcomes)))
	for _, v := range replacedFiles(tx, t, task) {
		fmt.Fprintf(sum, " %q %s", v.Part, v.Step)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// replacedFiles returns those versions in a task's view which the owner has put there out of turn.
func replacedFiles(tx *home.Tx, t *patterns.Thread, task patterns.Task) (replaced []patterns.Version) {
	if !t.Revised() {
		return nil
	}
	sheet, err := t.Sheet(task.ID, nil, tx.Values(t.ID()))
	if err != nil {
		return nil
	}
	steps := map[string]bool{}
	for _, event := range t.History() {
		steps[event.ID] = event.Kind == patterns.KindReplace
	}
	for _, file := range sheet.Files() {
		for _, v := range file.Versions {
			if steps[v.Step] {
				replaced = append(replaced, v)
			}
		}
	}
	return replaced
}

// Newer returns the ticket of another letter in the thread, which waits for the answer of a closed ticket's guest.
func Newer(tx *home.Tx, closed store.Ticket) (store.Ticket, bool) {
	for _, ticket := range tx.Tickets(closed.Thread) {
		if !ticket.Closed && ticket.Guest == closed.Guest && (ticket.Letters > 0 || ticket.Note == supersedes) {
			return ticket, true
		}
	}
	return store.Ticket{}, false
}
