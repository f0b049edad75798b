package realmail

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"time"
)

// Stocker fills an inbox much faster than mail could be delivered, by writing the files of Dovecot's Maildir.
type Stocker struct {
	dir      string
	uid, gid int
	count    int
}

// Stocker returns one for an address that has signed in before.
func (s *Servers) Stocker(address string) (*Stocker, error) {
	owner, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	uid, err1 := strconv.Atoi(owner.Uid)
	gid, err2 := strconv.Atoi(owner.Gid)
	dir := filepath.Join(s.dir, "mail", address, "Maildir", "cur")
	return &Stocker{dir: dir, uid: uid, gid: gid}, errors.Join(err1, err2)
}

// Put adds so many copies of a mail whose lines end in CRLF, as having arrived at the given time.
func (s *Stocker) Put(raw []byte, arrived time.Time, copies int) error {
	next := func() string {
		s.count++
		return filepath.Join(s.dir, fmt.Sprintf("%d.M%07d.stock,S=%d,W=%[3]d:2,", arrived.Unix(), s.count, len(raw)))
	}
	first := next()
	err := errors.Join(os.WriteFile(first, raw, 0o600), os.Chown(first, s.uid, s.gid), os.Chtimes(first, arrived, arrived))
	for i := 1; i < copies && err == nil; i++ {
		err = os.Link(first, next())
	}
	return err
}
