package exchange

import (
	"fmt"
	"strconv"
	"time"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

const (
	// minPackage is the least to which packages are cut.
	minPackage = 100_000
	// keepLimit is how long a limit learnt from a refusal holds. It may have been one recipient's, or a bad line's.
	keepLimit = 7 * 24 * time.Hour
)

func limitSetting(account string) string { return "package limit " + account }

// Room returns how large a package fits in a mail of that size. Base64 with its line ends costs 37%.
func Room(mail int64) int64 { return max((mail-32<<10)*72/100, minPackage) }

// Limit returns how large a package may be, by what the account with that address has learnt from refusals.
func Limit(tx *home.Tx, account string) int64 {
	learnt, err := strconv.ParseInt(tx.Setting(limitSetting(account)), 10, 64)
	if err != nil || tx.Now.Sub(tx.Time(limitSetting(account)+" since")).Abs() > keepLimit {
		return MaxPackage
	}
	return learnt
}

// Shrink takes apart a letter that was too large, for its steps and parts to be packed in ones of half its size.
// It reports false, and does nothing, if that would not help: as for one step that is larger than the limit.
func Shrink(tx *home.Tx, letter store.Letter) bool {
	a, _ := tx.AccountOf(letter.Sender)
	size, limit := Room(letter.Content.Size), Limit(tx, a.Address)
	learnt := tx.Time(limitSetting(a.Address) + " since")
	if len(letter.Items) == 0 || size == minPackage || limit == minPackage && !letter.Made.Before(learnt) {
		return false
	}
	// Several letters of the old size may be on their way back; only one that kept to the limit lowers it further.
	if !letter.Made.Before(learnt) {
		size = min(size, limit)
	}
	tx.SetLocal(limitSetting(a.Address), strconv.FormatInt(min(max(size/2, minPackage), limit), 10))
	tx.SetTime(limitSetting(a.Address)+" since", tx.Now)
	tx.RemoveLetter(letter)
	tx.DismissOccasion("deferred " + letter.ID)
	eachItem(tx, letter, func(item *store.Item) { item.State, item.Have = store.Queued, nil })
	if letter.Asked {
		tx.Notify(store.Notice{Once: "shrunk " + letter.ID, Contact: letter.Peer, Problem: true, Text: fmt.Sprintf(
			"A mail to %s was too large. Its documents go again in smaller ones; "+
				"if you have just shared a path with them, share it again.", letter.Peer)})
	}
	return true
}
