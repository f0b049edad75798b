package store

import "time"

// OwnKey is one of the person's private keys.
type OwnKey struct {
	Address, Fingerprint string
	Key                  []byte
	// Current marks the one with which the address signs; the others only open old mail.
	Current bool
}

// OwnKeys returns the private keys, the current ones first.
func (tx *Tx) OwnKeys() []OwnKey {
	return recall(tx, func(k *OwnKey) []any { return []any{&k.Address, &k.Fingerprint, &k.Key, &k.Current} },
		"SELECT address, fingerprint, key, current FROM own_keys ORDER BY current DESC, rowid")
}

// SaveOwnKey stores a private key. A current one retires the address's others.
func (tx *Tx) SaveOwnKey(k OwnKey) {
	if k.Current {
		tx.exec("UPDATE own_keys SET current = 0 WHERE address = ?", k.Address)
	}
	tx.exec("INSERT INTO own_keys VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET key = ?3, current = current OR ?4",
		k.Address, k.Fingerprint, k.Key, k.Current)
}

// KeyState says what a public key is to an address.
type KeyState string

// The states of a key.
const (
	KeyPinned  KeyState = "pinned"
	KeyEarlier KeyState = "earlier"
	// KeyNew claims an address that has another key, and waits for the person's word.
	KeyNew      KeyState = "new"
	KeyRejected KeyState = "rejected"
)

// Key is a public key that claims an address.
type Key struct {
	Address, Fingerprint string
	Key                  []byte
	State                KeyState
	// Confirmed is "mail", "fingerprint", "own" or "".
	Confirmed string
	Since     time.Time
	// Asks counts the mails sent only to challenge it, of which Asked is the last.
	Asked time.Time
	Asks  int
}

// Accepted reports whether steps signed with the key count.
func (k Key) Accepted() bool { return k.State == KeyPinned || k.State == KeyEarlier }

func (k *Key) columns() []any {
	return []any{
		&k.Address,
		&k.Fingerprint,
		&k.Key,
		&k.State,
		&k.Confirmed,
		micros{&k.Since},
		micros{&k.Asked},
		&k.Asks,
	}
}

// Key returns one key of an address.
func (tx *Tx) Key(address, fingerprint string) (Key, bool) {
	return first(
		recall(tx, (*Key).columns, "SELECT * FROM keys WHERE address = ? AND fingerprint = ?", address, fingerprint),
	)
}

// PinnedKey returns the key to which mail for the address is encrypted.
func (tx *Tx) PinnedKey(address string) (Key, bool) {
	return first(recall(tx, (*Key).columns, "SELECT * FROM keys WHERE address = ? AND state = 'pinned'", address))
}

// KeysOf returns the keys of an address in the order met.
func (tx *Tx) KeysOf(address string) []Key {
	return list(tx, (*Key).columns, "SELECT * FROM keys WHERE address = ? ORDER BY rowid", address)
}

// Keys returns every key, by address.
func (tx *Tx) Keys() []Key {
	return list(tx, (*Key).columns, "SELECT * FROM keys ORDER BY address, rowid")
}

// SaveKey adds or changes a key.
func (tx *Tx) SaveKey(k Key) {
	tx.exec(`INSERT INTO keys VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
		ON CONFLICT DO UPDATE SET key = ?3, state = ?4, confirmed = ?5, asked = ?7, asks = ?8`,
		k.Address, k.Fingerprint, k.Key, string(k.State), k.Confirmed, at(k.Since), at(k.Asked), k.Asks)
}

// Handover is a change of key that both keys signed.
type Handover struct {
	Address, Old, New                string
	Body, OldSignature, NewSignature []byte
}

// Handovers returns an address's changes of key in the order met.
func (tx *Tx) Handovers(address string) []Handover {
	return recall(tx, func(h *Handover) []any {
		return []any{&h.Address, &h.Old, &h.New, &h.Body, &h.OldSignature, &h.NewSignature}
	}, "SELECT * FROM handovers WHERE address = ? ORDER BY rowid", address)
}

// AddHandover stores a change of key, and reports whether it is new.
func (tx *Tx) AddHandover(h Handover) bool {
	return tx.exec("INSERT OR IGNORE INTO handovers VALUES (?, ?, ?, ?, ?, ?)",
		h.Address, h.Old, h.New, h.Body, h.OldSignature, h.NewSignature)
}
