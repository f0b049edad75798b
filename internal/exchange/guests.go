package exchange

import (
	"slices"

	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// relay has the witness pass their tasks on to guests who have LWE. Whoever opened a task may not know that, and has
// then sent them nothing. A large file that may have come from there is left for the guest's client to ask for.
func relay(tx *home.Tx, t *patterns.Thread, me string) {
	if me != t.Owner() || t.Path().GuestRoles() == nil {
		return
	}
	tickets := tx.Tickets(t.ID())
	for _, task := range guest.Tasks(tx, t) {
		if guest.WithoutLWE(tx, task.Holder) || knownToOpeners(tx, t, task) {
			continue
		}
		sheet, err := t.Sheet(task.ID, nil, tx.Values(t.ID()))
		if tx.Fail(err); err != nil {
			return
		}
		lettered := slices.ContainsFunc(tickets, func(k store.Ticket) bool { return k.Guest == task.Holder && k.Letters > 0 })
		duty := patterns.Duty{To: task.Holder, Parts: sheet.Comments()}
		if task.Via != "" {
			duty.Steps = append(duty.Steps, task.Via)
		}
		for _, arrival := range task.Arrivals {
			duty.Steps = append(duty.Steps, arrival.Step)
		}
		for _, need := range sheet.Needs() {
			if part, _ := tx.Held(t.ID(), need.Version); lettered || part.Content.Size <= maxResentPart {
				duty.Parts = append(duty.Parts, need.Version)
			}
		}
		owe(tx, t, me, duty)
	}
	for _, ticket := range tickets {
		if ticket.Closed && len(tx.Ledger(t.ID(), ticket.Guest)) > 0 && !guest.WithoutLWE(tx, ticket.Guest) {
			owe(tx, t, me, patterns.Duty{To: ticket.Guest, Steps: []string{ticket.Ended}})
		}
	}
}

// knownToOpeners reports whether everyone who sent the document to a task had seen a step of its holder's, and so a key.
func knownToOpeners(tx *home.Tx, t *patterns.Thread, task patterns.Task) bool {
	return !slices.ContainsFunc(task.Arrivals, func(a patterns.Arrival) bool {
		return !slices.ContainsFunc(t.Ancestry(a.Step), func(step string) bool { return tx.SignerOf(t.ID(), step).Address == task.Holder })
	})
}

// Ordinary reports whether the mail is neither a bounce nor has a package.
func (in *Incoming) Ordinary() bool {
	return in.unreadable == nil && in.mail.Bounce == nil && len(in.packages) == 0
}
