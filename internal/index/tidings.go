package index

import (
	"fmt"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// tellTidings says which signals are awaited from the person, for as long as they are, and which came too late.
func tellTidings(tx *home.Tx, t *patterns.Thread) {
	for _, tiding := range t.Tidings(tx.Addresses()) {
		switch {
		case tiding.Text == "":
			tx.DismissOccasion(tiding.Occasion)
		case tiding.Raise != "":
			tiding.Text += fmt.Sprintf(" When you have the news, use lwe signal %s %q.", home.Short(t.ID()), tiding.Raise)
			fallthrough
		default:
			tx.Notify(store.Notice{Once: tiding.Occasion, Thread: t.ID(), Text: tiding.Text})
		}
	}
}
