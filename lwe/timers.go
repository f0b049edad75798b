package lwe

import (
	"fmt"
	"slices"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/patterns"
)

// timersOf says what is to happen to the tasks at which time, and on which computer that depends.
func timersOf(tx *home.Tx, t *patterns.Thread, tasks ...patterns.Task) []string {
	var timers []string
	for _, task := range tasks {
		for _, timer := range t.Timers(task.ID, tx.Now, tx.Values(t.ID())) {
			depends := "That happens only while LWE runs on the computer of " + timer.Runner + "."
			switch {
			case !tx.Mine(timer.Runner):
			case !tx.AutomaticHere():
				depends = "That happens only while LWE runs on your other computer, which does what is automatic."
			case !tx.Engaged(t):
				depends = fmt.Sprintf("That happens only once you trust %s, and while LWE runs on this computer.", t.Starter())
			default:
				depends = "That happens only while LWE runs on this computer; if it is off, it happens when LWE next runs."
			}
			if text := fmt.Sprintf("%s: %s. %s", index.Moment(timer.At), timer.What, depends); !slices.Contains(timers, text) {
				timers = append(timers, text)
			}
		}
	}
	return timers
}
