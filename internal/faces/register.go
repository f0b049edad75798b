// Package faces keeps people's facial data, locks files for a face and a key, and releases them after a face check.
// docs/faces.md describes it.
package faces

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"example.org/lwe/biometric"
	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Consent is what a person agrees to by being registered.
const Consent = "I agree that numbers which describe my face are kept, and given to those who protect documents for me, " +
	"only so that LWE can check that it is I who opens them. No photo is kept. I can replace or delete them at any time."

// Of returns the facial data that is held for an address, or nil. All the person's own addresses share one.
func Of(tx *home.Tx, address string) *biometric.Data {
	data, _ := biometric.ParseData(tx.Face(keyOf(tx, address)).Data) // only what parsed was stored
	return data
}

// keyOf returns what an address's facial data is stored under, which for the person's own is "".
func keyOf(tx *home.Tx, address string) string {
	if tx.Mine(address) {
		return ""
	}
	return address
}

// Sign has this person, as a registration point, vouch that the data is someone's, and that they have consented.
func Sign(tx *home.Tx, data *biometric.Data, person string) error {
	me, err := tx.OwnAddress("")
	if err != nil {
		return err
	}
	key, err := tx.SigningKey(me)
	if err != nil {
		return err
	}
	data.Statement = biometric.Statement{Person: person, Consent: Consent, Made: tx.Now.Truncate(time.Second), By: me, Key: key.Public().Bytes()}
	sealed, err := docpkg.Seal(key, data.Signed(), tx.Now)
	data.Signature = sealed.Signature
	return err
}

// signerOf returns the key that signed the data, or nil if it is unsigned.
func signerOf(data *biometric.Data) (*docpkg.PublicKey, error) {
	if data.By == "" && data.Signature == nil {
		return nil, nil
	}
	key, err := docpkg.ParsePublicKey(data.Key)
	if err != nil || !isAddress(data.By) || !isAddress(data.Person) ||
		(docpkg.Sealed{Body: data.Signed(), Signature: data.Signature}).Verify(key) != nil {
		return nil, errors.New("it was changed after it was signed; get it again from whoever made it")
	}
	return key, nil
}

func isAddress(s string) bool {
	address, err := patterns.Address(s)
	return err == nil && address == s
}

// Voucher returns who signed the data, if the key that they used is known here to be theirs.
func Voucher(tx *home.Tx, data *biometric.Data) string {
	if signer, _ := signerOf(data); signer != nil {
		if key, _ := tx.Key(data.By, signer.Fingerprint()); key.Accepted() {
			return data.By
		}
	}
	return ""
}

// Add keeps facial data in place of any that its person had, and returns whose it is. Data that names nobody is the
// person's own, and has to resemble any that they have; someone else's has to be signed.
func Add(tx *home.Tx, data *biometric.Data) (address string, err error) {
	if address, err = tx.OwnAddress(""); err != nil {
		return "", err
	}
	signer, err := signerOf(data)
	switch {
	case err != nil:
		return "", err
	case signer == nil && data.Person != "" && !tx.Mine(data.Person):
		return "", fmt.Errorf("nobody has signed that it is the face of %.100s; have them send it with: lwe face share %s", data.Person, address)
	case signer != nil && !keys.Meet(tx, data.By, signer).Accepted():
		return "", fmt.Errorf("it is signed with another key than the one known for %s; ask them whether it is theirs", data.By)
	case data.Person != "":
		address = data.Person
	}
	if mine := Of(tx, address); data.Person == "" && mine != nil && !mine.Resembles(data) {
		return "", errors.New("it would become your own facial data, but shows someone else than you have registered. " +
			"A colleague sends theirs from their own LWE. If it is you, first delete the old with: lwe face delete")
	}
	tx.SaveFace(store.Face{Address: keyOf(tx, address), At: tx.Now, Data: data.Bytes()})
	if tx.Mine(address) {
		tellHolders(tx)
	}
	return address, nil
}

func tellHolders(tx *home.Tx) {
	for _, pair := range tx.FaceHolders() {
		tx.Tell(store.Note{Sender: pair.Sender, Peer: pair.Peer, Kind: store.NoteFace})
	}
	tx.TouchTodo()
}

// Delete deletes an address's facial data. For the person's own, whoever is known to have it is told to do the same.
func Delete(tx *home.Tx, address string) error {
	if Of(tx, address) == nil && (!tx.Mine(address) || len(tx.FaceHolders()) == 0) {
		return fmt.Errorf("no facial data of %s is kept here; see what is with: lwe face", address)
	}
	if tx.SaveFace(store.Face{Address: keyOf(tx, address), At: tx.Now}); tx.Mine(address) {
		tellHolders(tx)
		tx.ForgetFaceHolders()
	}
	return nil
}

// ErrUnregistered says that the person has no facial data on this device.
var ErrUnregistered = errors.New("your face is not registered on this computer; register it with: lwe face add FACEFILE")

// Share queues the person's facial data for a peer. It leaves once it can be encrypted.
func Share(tx *home.Tx, peer string) error {
	me, err := tx.OwnAddress("")
	switch {
	case err != nil:
		return err
	case tx.Mine(peer):
		return fmt.Errorf("%s is your own address; give that of someone who is to protect documents for you", peer)
	case Of(tx, me) == nil:
		return ErrUnregistered
	}
	senders := []string{me}
	for _, link := range tx.LinksTo(peer) { // they may know the person by another address
		if link.Sender != "" {
			senders = append(senders, link.Sender)
		}
	}
	for _, sender := range senders {
		tx.AddFaceHolder(store.Pair{Sender: sender, Peer: peer})
		tx.Tell(store.Note{Sender: sender, Peer: peer, Kind: store.NoteFace})
	}
	if _, known := tx.PinnedKey(peer); !known {
		tx.Tell(store.Note{Sender: me, Peer: peer, Kind: store.NoteInvite})
	}
	tx.TouchTodo()
	return nil
}

// Shared returns what a package tells a peer of the person's face: the data if they may have it, or that it is deleted.
func Shared(tx *home.Tx, pair store.Pair) *docpkg.Face {
	for _, holder := range tx.FaceHolders() {
		if holder == pair {
			return &docpkg.Face{Data: tx.Face("").Data}
		}
	}
	return &docpkg.Face{}
}

// Receive takes what a peer says of their own face in a package of a date, unless something later is known.
func Receive(tx *home.Tx, from string, date time.Time, face *docpkg.Face) {
	old := tx.Face(from)
	if date.Before(old.At) || bytes.Equal(old.Data, face.Data) && len(face.Data) > 0 {
		return
	}
	notice := store.Notice{Once: fmt.Sprint("face ", from, date.UnixMicro()), Contact: from}
	var data *biometric.Data
	var err error
	if len(face.Data) > 0 {
		if data, err = biometric.ParseData(face.Data); err == nil {
			_, err = signerOf(data)
		}
	}
	switch {
	case err != nil:
		notice.Problem, notice.Text = true, fmt.Sprintf("The facial data from %s was set aside: %v.", from, err)
		tx.Notify(notice)
		return
	case data == nil && len(old.Data) == 0:
	case data == nil:
		notice.Text = from + " has deleted their facial data, so it is deleted here too."
	case old.At.IsZero():
		notice.Text = from + " has sent their facial data, so files can be protected for them."
	default:
		notice.Problem = true
		notice.Text = fmt.Sprintf("%s has sent new facial data, for which files are protected from now on. "+
			"If they say that they did not, delete it: lwe face delete %[1]s", from)
	}
	if tx.SaveFace(store.Face{Address: from, At: date, Data: face.Data}); notice.Text != "" {
		tx.Notify(notice)
	}
}
