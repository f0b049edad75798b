package keys

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

const (
	handoverKind = "handover"
	// maxHandovers is how many of one address's changes of key are read from a package: the last ones.
	maxHandovers = 64
)

// handover is the statement that an address goes from one key to another. Both keys sign it: the old one to vouch for
// the new, and the new one so that nobody can pass off a key of theirs as someone's earlier one.
type handover struct {
	Kind    string    `json:"kind"`
	Address string    `json:"address"`
	Old     []byte    `json:"old"`
	New     []byte    `json:"new"`
	At      time.Time `json:"at"`
}

func handOver(tx *home.Tx, address string, old, next *docpkg.PrivateKey) error {
	body, err := json.Marshal(handover{handoverKind, address, old.Public().Bytes(), next.Public().Bytes(), tx.Now})
	if err != nil {
		return err
	}
	byOld, err := docpkg.Seal(old, body, tx.Now)
	if err != nil {
		return err
	}
	byNew, err := docpkg.Seal(next, body, tx.Now)
	if err != nil {
		return err
	}
	tx.AddHandover(store.Handover{
		Address: address, Old: old.Public().Fingerprint(), New: next.Public().Fingerprint(), Body: body,
		OldSignature: byOld.Signature, NewSignature: byNew.Signature,
	})
	return nil
}

// Handovers returns an address's changes of key as a package carries them: each twice, signed by the old key and then
// by the new. Anyone can make up a handover between two keys, so only those of accepted keys are passed on.
func Handovers(tx *home.Tx, address string) []docpkg.Sealed {
	var sealed []docpkg.Sealed
	for _, h := range tx.Handovers(address) {
		old, _ := tx.Key(address, h.Old)
		if next, _ := tx.Key(address, h.New); old.Accepted() && next.Accepted() {
			sealed = append(sealed,
				docpkg.Sealed{Body: h.Body, Signature: h.OldSignature}, docpkg.Sealed{Body: h.Body, Signature: h.NewSignature})
		}
	}
	return sealed
}

// ReadHandovers returns those of a package's handovers that both their keys signed.
func ReadHandovers(sealed []docpkg.Sealed) []store.Handover {
	var valid []store.Handover
	count := map[string]int{}
	for i := len(sealed)/2*2 - 2; i >= 0; i -= 2 {
		byOld, byNew := sealed[i], docpkg.Sealed{Body: sealed[i].Body, Signature: sealed[i+1].Signature}
		statement, old, next, err := parseHandover(byOld.Body)
		if count[statement.Address]++; err != nil || count[statement.Address] > maxHandovers {
			continue
		}
		if old.Fingerprint() != next.Fingerprint() && byOld.Verify(old) == nil && byNew.Verify(next) == nil {
			valid = append(valid, store.Handover{
				Address: statement.Address, Old: old.Fingerprint(), New: next.Fingerprint(), Body: byOld.Body,
				OldSignature: byOld.Signature, NewSignature: byNew.Signature,
			})
		}
	}
	slices.Reverse(valid)
	return valid
}

func parseHandover(body []byte) (statement handover, old, next *docpkg.PublicKey, err error) {
	if err = json.Unmarshal(body, &statement); err != nil {
		return statement, nil, nil, err
	}
	if statement.Kind != handoverKind {
		return statement, nil, nil, fmt.Errorf("%.40q is no handover", statement.Kind)
	}
	if old, err = docpkg.ParsePublicKey(statement.Old); err == nil {
		next, err = docpkg.ParsePublicKey(statement.New)
	}
	return statement, old, next, err
}

// TakeHandovers stores verified handovers, and follows those that start or end at a key which is accepted.
func TakeHandovers(tx *home.Tx, handovers []store.Handover) {
	var addresses []string
	for _, h := range handovers {
		if tx.AddHandover(h) {
			addresses = append(addresses, h.Address)
		}
	}
	slices.Sort(addresses)
	for _, address := range slices.Compact(addresses) {
		followHandovers(tx, address)
	}
}

// GivenUp reports whether its holder has handed a key over to another that is accepted.
func GivenUp(tx *home.Tx, key store.Key) bool {
	return slices.ContainsFunc(tx.Handovers(key.Address), func(h store.Handover) bool {
		if h.Old != key.Fingerprint {
			return false
		}
		next, _ := tx.Key(key.Address, h.New)
		return next.Accepted()
	})
}

// followHandovers moves the pin forwards, and accepts the keys that led to an accepted one.
// Confirmation runs both ways.
func followHandovers(tx *home.Tx, address string) {
	handovers := tx.Handovers(address)
	for range 2 * len(handovers) { // enough for a chain in any order, and an end to a circle
		changed := false
		for _, h := range handovers {
			changed = follow(tx, h) || changed
		}
		if !changed {
			return
		}
	}
}

func follow(tx *home.Tx, h store.Handover) bool {
	_, oldPublic, newPublic, err := parseHandover(h.Body)
	if err != nil {
		return false
	}
	lookUp := func(public *docpkg.PublicKey) store.Key {
		key, known := tx.Key(h.Address, public.Fingerprint())
		if !known {
			key = store.Key{
				Address:     h.Address,
				Fingerprint: public.Fingerprint(),
				Key:         public.Bytes(),
				State:       store.KeyNew,
				Since:       tx.Now,
			}
		}
		return key
	}
	old, next := lookUp(oldPublic), lookUp(newPublic)
	inherited := func(key, from store.Key) string {
		if from.Confirmed == Own {
			return stronger(key.Confirmed, ByFingerprint)
		}
		return stronger(key.Confirmed, from.Confirmed)
	}
	// Someone who lost a key and has found its backup hands over to an earlier key.
	found := next.State == store.KeyEarlier && !tx.Mine(h.Address) && !GivenUp(tx, next)
	switch {
	case old.State == store.KeyPinned && (next.State == store.KeyNew || found):
		next.Confirmed = inherited(next, old)
		accept(tx, next, store.KeyPinned)
		text := fmt.Sprintf(
			"%s has changed their key, and the old key vouches for the new one (%s).",
			h.Address,
			Spaced(h.New),
		)
		if tx.Mine(h.Address) {
			text = "Your key was changed on another device. Back it up there and restore it here, with: lwe key restore FILE"
		}
		tx.Notify(
			store.Notice{Once: "handover " + h.New + h.Address, Contact: h.Address, Problem: tx.Mine(h.Address), Text: text},
		)
	case next.Accepted() && (old.State == store.KeyNew || old.Accepted() && old.Confirmed == "" && next.Confirmed != ""):
		old.Confirmed = inherited(old, next)
		if old.State == store.KeyNew {
			old.State = store.KeyEarlier
		}
		accept(tx, old, old.State)
	default:
		return false
	}
	return true
}
