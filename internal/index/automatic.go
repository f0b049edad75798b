package index

import (
	"fmt"
	"slices"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// hindrance says why this client does not complete a ready task by itself, or returns "" if it does.
// It challenges the keys that stand in the way.
func hindrance(tx *home.Tx, t *patterns.Thread, task patterns.Task, sheet *patterns.Sheet) string {
	lead := "it runs by itself"
	if task.Short {
		lead = "too few components can arrive; LWE sends the document on"
	}
	if fault := tx.Fault(task.ID); fault != "" {
		return fault
	}
	if !tx.AutomaticHere() {
		return lead + " on another of your devices; to have this one do it: lwe agent --automatic"
	}
	if tx.AutomaticAssumed() && len(sheet.Unnumbered()) > 0 {
		return lead + " once you say that no other device gives serial numbers: lwe agent --automatic"
	}
	if (task.Short || task.Subflow && task.Service+task.Merge == "") && tx.Engaged(t) {
		return "" // no script runs, and the route is the path's own
	}
	// The starter, or an amendment, supplied the services, whoever the path makes the owner.
	people := append(t.Authors(), t.Owner())
	for _, arrival := range task.Arrivals {
		people = append(people, arrival.By)
	}
	if row, _ := tx.ThreadRow(t.ID()); !tx.Engaged(t) {
		people = append(people, row.Sender) // a stranger may bring steps that a stolen key signed
	}
	if i := slices.IndexFunc(people, func(person string) bool { return !tx.Trusts(person) }); i >= 0 {
		return fmt.Sprintf("%s once you trust %s (lwe trust %[2]s), or you can start it yourself", lead, people[i])
	}
	unconfirmed := Unconfirmed(tx, t, sheet)
	for _, key := range unconfirmed {
		keys.Ask(tx, task.Holder, key)
	}
	if len(unconfirmed) > 0 {
		return fmt.Sprintf("%s once %s has confirmed their key by mail, or you can start it yourself", lead, unconfirmed[0].Address)
	}
	return ""
}

// Unconfirmed returns the unconfirmed keys that signed the steps through which the document came to a task.
func Unconfirmed(tx *home.Tx, t *patterns.Thread, sheet *patterns.Sheet) []store.Key {
	var unconfirmed []store.Key
	seen := map[store.Signer]bool{}
	for _, step := range sheet.Causes() {
		if signer := tx.SignerOf(t.ID(), step); !seen[signer] {
			seen[signer] = true
			if key, _ := tx.Key(signer.Address, signer.Fingerprint); key.Confirmed == "" {
				unconfirmed = append(unconfirmed, key)
			}
		}
	}
	return unconfirmed
}
