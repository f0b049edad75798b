package home

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// ownKeys is who the person is, read once a transaction.
type ownKeys struct {
	addresses []string
	rows      []store.OwnKey
}

func (tx *Tx) person() *ownKeys {
	if tx.own == nil {
		tx.own = &ownKeys{rows: tx.OwnKeys()}
		for _, a := range tx.Accounts() {
			tx.own.addresses = append(tx.own.addresses, a.Addresses()...)
		}
		// An address that was logged out of is still the person's: its threads stay as they were.
		for _, row := range tx.own.rows {
			if !slices.Contains(tx.own.addresses, row.Address) {
				tx.own.addresses = append(tx.own.addresses, row.Address)
			}
		}
	}
	return tx.own
}

// PersonChanged must be called after a change to the accounts or the private keys.
func (tx *Tx) PersonChanged() { tx.own = nil }

// Addresses returns the person's addresses, the first account's first.
func (tx *Tx) Addresses() []string { return tx.person().addresses }

// Mine reports whether the address is one of the person's.
func (tx *Tx) Mine(address string) bool { return slices.Contains(tx.Addresses(), address) }

// OwnAddress returns the person's address that was typed, or the first if none was.
func (tx *Tx) OwnAddress(typed string) (string, error) {
	if len(tx.Accounts()) == 0 {
		return "", ErrNoAccount
	}
	if typed == "" {
		return tx.Addresses()[0], nil
	}
	address, err := patterns.Address(typed)
	if err == nil && !tx.Mine(address) {
		err = fmt.Errorf("%s is not one of your addresses; choose from: %s", address,
			strings.Join(tx.Addresses(), ", "))
	}
	return address, err
}

// AccountOf returns the account through which an own address sends.
func (tx *Tx) AccountOf(address string) (account.Account, bool) {
	for _, a := range tx.Accounts() {
		if slices.Contains(a.Addresses(), address) {
			return a, true
		}
	}
	return account.Account{}, false
}

// SigningKey returns the key with which an own address signs.
func (tx *Tx) SigningKey(address string) (*docpkg.PrivateKey, error) {
	for _, row := range tx.person().rows {
		if row.Address == address && row.Current {
			return tx.parse(row)
		}
	}
	return nil, fmt.Errorf("this home has no key for %s; log in with: lwe login %s", address, address)
}

// PrivateKeys returns all the person's keys, each once, the current ones first.
func (tx *Tx) PrivateKeys() []*docpkg.PrivateKey {
	var keys []*docpkg.PrivateKey
	for _, row := range tx.person().rows {
		key, err := tx.parse(row)
		if tx.Fail(err); err == nil && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func (tx *Tx) parse(row store.OwnKey) (*docpkg.PrivateKey, error) {
	if key := tx.Home.private[row.Fingerprint]; key != nil {
		return key, nil
	}
	keys, err := docpkg.ParsePrivateKeys(row.Key, "")
	if err != nil {
		return nil, fmt.Errorf("the key of %s cannot be read: %w; restore it from your backup", row.Address, err)
	}
	tx.Home.private[row.Fingerprint] = keys[0]
	return keys[0], nil
}

// Random returns a random value that this device makes once and keeps under the name. It needs an Update.
func (tx *Tx) Random(name string) string {
	if tx.Setting(name) == "" {
		tx.SetLocal(name, rand.Text())
	}
	return tx.Setting(name)
}

// The names of settings.
const (
	// DeviceID names this device among the person's.
	DeviceID = "device"
	// automatic holds the id of the device that runs what is automatic.
	automatic   = "automatic"
	trustPrefix = "trust "
)

// The time of a claim that does not insist lies before claimAge, in microseconds, and that of a restored home earlier by
// yieldYears.
const (
	claimAge   = 1e15
	yieldYears = 10
)

// Share changes a setting on all of the person's devices.
func (tx *Tx) Share(name, value string) {
	at := tx.Now
	for _, earlier := range tx.Shared(name) {
		if earlier.Name == name && !earlier.At.Before(at) { // another device's clock is ahead
			at = earlier.At.Add(time.Microsecond)
		}
	}
	tx.SetShared(docpkg.Setting{Name: name, Value: value, At: at})
	tx.TellOtherDevices()
}

// TellOtherDevices has the shared settings and the contacts filed in the mailbox.
func (tx *Tx) TellOtherDevices() {
	for _, a := range tx.Accounts() {
		tx.Tell(store.Note{Sender: a.Address, Peer: a.Address, Kind: store.NoteHello})
	}
}

// AutomaticHere reports whether this is the device that runs what is automatic.
func (tx *Tx) AutomaticHere() bool {
	device := tx.Setting(automatic)
	return device == "" || device == tx.Setting(DeviceID)
}

// AutomaticAssumed reports whether the device that runs what is automatic only does so because it has heard of no other,
// although its key came from elsewhere.
func (tx *Tx) AutomaticAssumed() bool {
	return slices.ContainsFunc(tx.Shared(automatic), func(s docpkg.Setting) bool {
		return s.Name == automatic && s.At.Before(time.UnixMicro(claimAge).AddDate(-yieldYears, 0, 0))
	})
}

// ClaimAutomatic makes this the device that runs what is automatic. Unless insisting, it yields to any other device
// that has claimed it, however long ago.
func (tx *Tx) ClaimAutomatic(insist bool) {
	if insist {
		tx.Share(automatic, tx.Random(DeviceID))
	} else if tx.Setting(automatic) == "" {
		// Of two such claims the earlier must win, so their times run backwards, in an age before any real one.
		at := time.UnixMicro(claimAge - tx.Now.UnixMilli())
		// Its key is from a backup, so it yields to the device that made that, whatever their clocks.
		if len(tx.OwnKeys()) > 0 {
			at = at.AddDate(-yieldYears, 0, 0)
		}
		tx.SetShared(docpkg.Setting{Name: automatic, Value: tx.Random(DeviceID), At: at})
	}
	tx.TouchTodo()
}

// TouchTodo touches the threads in which the person has a task, or their client may have a chore.
func (tx *Tx) TouchTodo() { tx.Touch(tx.todoThreads()...) }

// TouchUnconfirmed is [Tx.TouchTodo] for only the threads of those who have a key that is not confirmed.
func (tx *Tx) TouchUnconfirmed() {
	doubted := map[string]bool{}
	for _, key := range tx.Keys() {
		if key.Confirmed == "" {
			for _, thread := range tx.UnfinishedWith(key.Address) {
				doubted[thread] = true
			}
		}
	}
	if len(doubted) > 0 {
		tx.Touch(slices.DeleteFunc(tx.todoThreads(), func(thread string) bool { return !doubted[thread] })...)
	}
}

func (tx *Tx) todoThreads() (threads []string) {
	for _, thread := range tx.UnfinishedSummaries() {
		if slices.ContainsFunc(thread.Open, func(open store.OpenTask) bool {
			return open.Choice && tx.Mine(open.Holder) || tx.Mine(thread.Owner)
		}) {
			threads = append(threads, thread.Thread)
		}
	}
	for _, task := range tx.Todo() {
		threads = append(threads, task.Thread)
	}
	return threads
}

// SetTrust trusts an address or an @domain, or stops trusting it.
func (tx *Tx) SetTrust(who string, trusted bool) {
	value := ""
	if trusted {
		value = "yes"
	}
	tx.Share(trustPrefix+who, value)
	tx.TouchTodo()
}

// Trusted returns the addresses and domains that are trusted.
func (tx *Tx) Trusted() []string {
	trusted := []string{}
	for _, setting := range tx.Shared(trustPrefix) {
		if setting.Value != "" {
			trusted = append(trusted, strings.TrimPrefix(setting.Name, trustPrefix))
		}
	}
	return trusted
}

// Trusts reports whether the person trusts the address or its domain, or is that address.
func (tx *Tx) Trusts(address string) bool {
	domain := address[max(strings.LastIndex(address, "@"), 0):]
	return tx.Mine(address) || tx.Setting(trustPrefix+address) != "" || tx.Setting(trustPrefix+domain) != ""
}

// Engaged reports whether a thread may cause mail to others than its sender: the person has opened it or acted in it,
// or trusts its sender, starter and owner.
func (tx *Tx) Engaged(t *patterns.Thread) bool {
	row, _ := tx.ThreadRow(t.ID())
	signed := slices.ContainsFunc(tx.Signers(t.ID()), func(s store.Signer) bool { return tx.Mine(s.Address) })
	if row.Opened || signed && !t.OnlyYielded(tx.Addresses()) {
		return true
	}
	return t.Path() != nil && tx.Trusts(row.Sender) && tx.Trusts(t.Owner()) && tx.Trusts(t.Starter())
}

// AddressIn returns the person's address that takes part in the thread, or "".
func (tx *Tx) AddressIn(t *patterns.Thread) string {
	if i := slices.IndexFunc(tx.Addresses(), t.TakesPart); i >= 0 {
		return tx.Addresses()[i]
	}
	return ""
}
