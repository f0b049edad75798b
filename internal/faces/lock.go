package faces

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"example.org/lwe/biometric"
	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
)

const lockFormat = 1

// Lock is what a protected file carries, signed by its sender and encrypted to its reader's key.
type Lock struct {
	Kind   string `json:"kind"`
	Format int    `json:"format"`
	By     string `json:"by"`
	Key    []byte `json:"key"`
	For    string `json:"for"`
	// Face and Secret give the password.
	Face   json.RawMessage `json:"face"`
	Secret []byte          `json:"secret"`
	// Protection and Name say how the file is protected, and what it was called.
	Protection biometric.Kind `json:"protection"`
	Name       string         `json:"name"`
	// Salt is that of a part, so that its hash can be checked against the history.
	Salt []byte `json:"salt,omitempty"`

	face   *biometric.Data
	signer *docpkg.PublicKey
}

// Locker locks files for one person. It can be used outside the transaction that made it.
type Locker struct {
	by, reader string
	face       *biometric.Data
	signer     *docpkg.PrivateKey
	key        *docpkg.PublicKey
	now        time.Time
}

// NewLocker returns what locks files for a reader, or says what is missing for that.
func NewLocker(tx *home.Tx, by, reader string) (*Locker, error) {
	l := &Locker{by: by, reader: reader, face: Of(tx, reader), now: tx.Now}
	key, known := tx.PinnedKey(reader)
	switch {
	case l.face == nil && tx.Mine(reader):
		return nil, ErrUnregistered
	case l.face == nil:
		return nil, fmt.Errorf("you have no facial data of %s; their LWE can send it, or you can add a registration point's "+
			"file of it with: lwe face add FACEFILE", reader)
	case !known:
		return nil, fmt.Errorf("no key of %s is known yet; ask for it with: lwe contacts invite %[1]s", reader)
	}
	var err error
	if l.signer, err = tx.SigningKey(by); err != nil {
		return nil, err
	}
	l.key, err = docpkg.ParsePublicKey(key.Key)
	return l, err
}

// Protect writes a file under a new password. The sender can open the lock too.
func (l *Locker) Protect(ctx context.Context, w io.Writer, file *io.SectionReader, kind biometric.Kind, name string, salt []byte) error {
	lock := Lock{
		Kind: "lock", Format: lockFormat, By: l.by, Key: l.signer.Public().Bytes(), For: l.reader,
		Face: l.face.Bytes(), Secret: biometric.NewSecret(), Protection: kind, Name: name, Salt: salt, face: l.face,
	}
	protection, err := lock.protection()
	if err != nil {
		return err
	}
	body, err := json.Marshal(lock)
	if err != nil {
		return err
	}
	if protection.Lock, err = docpkg.Enclose(body, l.signer, l.now, l.key, l.signer.Public()); err != nil {
		return err
	}
	return protection.Protect(ctx, w, file)
}

func (l *Lock) protection() (biometric.Protection, error) {
	password, err := l.face.Password(l.Secret)
	return biometric.Protection{Kind: l.Protection, Password: password, Name: l.Name}, err
}

// readLock decrypts a protected file's lock. Its password must not leave this package without a check or a record.
func readLock(file *io.SectionReader, own []*docpkg.PrivateKey) (*Lock, error) {
	message, err := biometric.ReadLock(file)
	if err != nil {
		return nil, err
	}
	lock := &Lock{}
	_, err = docpkg.Disclose(message, own, func(body []byte) (*docpkg.PublicKey, error) {
		err := lock.parse(body)
		return lock.signer, err
	})
	switch {
	case errors.Is(err, docpkg.ErrNoKey):
		return nil, errors.New("it was protected for someone else, or for a key that this computer lacks; " +
			"restore your key with lwe key restore, or ask its sender to protect it again")
	case errors.Is(err, docpkg.ErrNewer):
		return nil, errors.New("it was protected by a newer version of LWE; update LWE")
	case err != nil:
		return nil, errors.New("its lock is damaged or was changed; get it again from its sender")
	}
	return lock, nil
}

func (l *Lock) parse(body []byte) (err error) {
	switch err = json.Unmarshal(body, l); {
	case l.Format > lockFormat:
		return docpkg.ErrNewer
	case err != nil || l.Kind != "lock" || l.Format != lockFormat || !isAddress(l.By) || !isAddress(l.For):
		return docpkg.ErrAltered
	}
	if l.face, err = biometric.ParseData(l.Face); err == nil {
		l.signer, err = docpkg.ParsePublicKey(l.Key)
	}
	return err
}

// signedByItsSender reports whether the key that signed the lock is known to be its sender's.
func (l *Lock) signedByItsSender(tx *home.Tx) bool {
	key, _ := tx.Key(l.By, l.signer.Fingerprint())
	return key.Accepted()
}
