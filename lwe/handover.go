package lwe

import (
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// describe fills in who gets what from the thread's newest step, which has not been queued yet.
func (h *Handover) describe(tx *home.Tx, t *patterns.Thread, step patterns.Step) {
	*h = Handover{Thread: home.Short(t.ID()), Outcome: step.Outcome, State: t.State(), Recipients: []Recipient{}}
	newest := t.Newest()
	event := eventsByID(t)[newest]
	h.Signals = event.Signals
	for _, letter := range t.Letters(newest, tx.Values(t.ID())) {
		h.Letters = append(h.Letters, letter.To...)
	}
	recipient := func(address string) *Recipient {
		i := slices.IndexFunc(h.Recipients, func(r Recipient) bool { return r.Address == address })
		if i < 0 {
			i, h.Recipients = len(h.Recipients), append(h.Recipients, newRecipient(tx, t, address))
		}
		return &h.Recipients[i]
	}
	for _, opened := range event.Opens {
		if opened.Choice {
			h.Stays = true
			continue
		}
		for _, holder := range opened.Holders {
			r := recipient(holder)
			r.Tasks = append(r.Tasks, index.WithItem(opened.Title, opened.Item, holder))
		}
	}
	for _, duty := range t.Duties(step.By) {
		if !slices.Contains(duty.Steps, newest) || tx.Mine(duty.To) || guest.Plain(tx, t, duty.To) &&
			!slices.ContainsFunc(h.Recipients, func(r Recipient) bool { return r.Address == duty.To }) {
			continue
		}
		r, has := recipient(duty.To), tx.Ledger(t.ID(), duty.To)
		for _, v := range duty.Parts {
			label := t.Path().PartLabel(v.Part)
			if has[v.Hash] || v.Step != newest && !tx.Holds(t.ID(), v) || slices.Contains(r.Parts, label) {
				continue
			}
			r.Parts = append(r.Parts, label)
			if name, isFile := v.File(); isFile && (r.Protection == SignedOnly || r.Protection == ByLetter) && docpkg.RiskyFileName(name) {
				r.Warnings = append(r.Warnings, fmt.Sprintf(
					"Gmail and others refuse files like %s unless they are encrypted; invite them first: lwe contacts invite %s",
					name,
					duty.To,
				))
			}
		}
		slices.SortStableFunc(r.Parts, strings.Compare)
	}
}

func newRecipient(tx *home.Tx, t *patterns.Thread, address string) Recipient {
	r := Recipient{Address: address, Protection: SignedOnly}
	switch key, known := tx.PinnedKey(address); {
	case tx.Mine(address):
		r.Protection = NoMail
	case known:
		if r.Protection = Encrypted; key.Confirmed == "" {
			r.Warnings = append(r.Warnings, "their key is not confirmed yet")
		}
		if slices.ContainsFunc(tx.KeysOf(address), func(k store.Key) bool { return k.State == store.KeyNew }) {
			r.Warnings = append(r.Warnings, "a new key in their name waits for your word, and this is encrypted to the old one")
		}
	case guest.Plain(tx, t, address):
		r.Protection = ByLetter
	case t.Path().Confidential():
		r.Protection = AfterInvitation
	}
	return r
}
