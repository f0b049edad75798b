package courier

import (
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// chore is work in a mailbox that a server can refuse for days, while the rest goes on.
type chore string

const (
	reading chore = "reading"
	moving  chore = "moving"
	storing chore = "storing"
)

func (c chore) setting(address string) string { return "trouble " + string(c) + " " + address }

func (c chore) trouble(tx *home.Tx, address string) string { return tx.Setting(c.setting(address)) }

// report tells the person when trouble begins, and takes that back when it is over, which an empty text says.
func (c chore) report(tx *home.Tx, address, text string) {
	name := c.setting(address)
	switch had := tx.Setting(name) != ""; {
	case had == (text != ""): // servers put the time in their refusals, so other words are no news
		return
	case had:
		tx.DismissOccasion(tx.Setting(name + " notice"))
	default:
		occasion := name + " " + tx.Now.Format(time.RFC3339Nano)
		tx.SetLocal(name+" notice", occasion)
		tx.Notify(store.Notice{Once: occasion, Problem: true, Text: text})
	}
	tx.SetLocal(name, text)
}

// Troubles says what an account's server refused to do in its mailbox, when it was last asked.
func Troubles(tx *home.Tx, a account.Account) []string {
	var troubles []string
	for _, c := range []chore{reading, moving, storing} {
		if text := c.trouble(tx, a.Address); text != "" {
			troubles = append(troubles, text)
		}
	}
	return troubles
}
