package faces

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"io"
	"path"
	"strings"

	"example.org/lwe/biometric"
	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// File is a single protected file whose lock this home can read.
type File struct {
	// By protected it For its reader, when it was called Name. Known says that the key which signed is known as By's.
	By, For, Name string
	Known         bool
	// Sent says that this person protected it for someone else, and so needs no check.
	Sent bool

	home    *home.Home
	lock    *Lock
	subject subject
}

// OpenFile reads a protected file's lock.
func OpenFile(h *home.Home, content *io.SectionReader) (*File, error) {
	return home.Read(h, func(tx *home.Tx) (*File, error) {
		if _, err := tx.OwnAddress(""); err != nil {
			return nil, err
		}
		lock, err := readLock(content, tx.PrivateKeys())
		if err != nil {
			return nil, err
		}
		f := &File{By: lock.By, For: lock.For, Name: path.Base(docpkg.CleanFileName(lock.Name)), home: h, lock: lock}
		f.Known = lock.signedByItsSender(tx)
		f.Sent = f.Known && tx.Mine(lock.By) && !tx.Mine(lock.For)
		f.subject = subject{id: fmt.Sprintf("file %x", sha256.Sum256(lock.Secret)), title: fmt.Sprintf("%q", f.Name)}
		f.subject.wayOut = fmt.Sprintf("If the camera or the check fails you, ask %s for the file's password, which their LWE can show.", lock.By)
		if tx.Mine(lock.By) {
			f.subject.wayOut = "If the camera or the check fails you, use the password, if you have noted it."
		}
		return f, nil
	})
}

// Release returns the file's protection, with its password: to its sender, to whoever types that password, and
// otherwise after a face check. Each is logged.
func (f *File) Release(ctx context.Context, eye Eye, typed string) (biometric.Protection, error) {
	protection, err := f.lock.protection()
	if err != nil {
		return biometric.Protection{}, err
	}
	log := func(result string) error {
		return f.home.Update(func(tx *home.Tx) error { f.subject.log(tx, result); return nil })
	}
	// It may have been read out by telephone.
	typed = strings.ToUpper(strings.NewReplacer(" ", "", "-", "").Replace(strings.TrimSpace(typed)))
	switch {
	case typed != "" && subtle.ConstantTimeCompare([]byte(typed), []byte(protection.Password)) != 1:
		err = fmt.Errorf("%w; it has 32 letters and digits, and comes from %s", biometric.ErrPassword, f.By)
	case typed != "":
		err = log(byPassword)
	case f.Sent:
		err = log(senderOpened)
	default:
		err = f.subject.check(ctx, f.home, eye, func(face biometric.Face) bool { return f.lock.face.Verify(face).Same })
	}
	if err == nil {
		err = f.home.Update(func(tx *home.Tx) error { noteHolder(tx, f.lock); return nil })
	}
	if err != nil {
		return biometric.Protection{}, err
	}
	return protection, nil
}

// noteHolder remembers that a lock's sender has the person's facial data, perhaps from a registration point, so that
// they hear when it is replaced or deleted. They must have the very data that is registered here, or anyone who made up
// a lock would be sent the next.
func noteHolder(tx *home.Tx, lock *Lock) {
	own := Of(tx, lock.For)
	if tx.Mine(lock.For) && !tx.Mine(lock.By) && lock.signedByItsSender(tx) && own != nil && string(own.Bytes()) == string(lock.face.Bytes()) {
		tx.AddFaceHolder(store.Pair{Sender: lock.For, Peer: lock.By})
	}
}
