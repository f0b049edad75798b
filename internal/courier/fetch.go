package courier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/account"
	"example.org/lwe/internal/exchange"
	"example.org/lwe/internal/guest"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/mailbox"
	"example.org/lwe/internal/store"
)

// maxLooks is how often a tagged mail without a package is looked at again, at doubling intervals: about three days.
const maxLooks = 12

// caughtUp names the setting which says that an account's mailbox has been read to its end.
func caughtUp(address string) string { return "caught up " + address }

// CaughtUp reports whether the account's mailbox has been read to its end since it was set up or rescanned.
func CaughtUp(tx *home.Tx, address string) bool { return tx.Setting(caughtUp(address)) != "" }

// Rebuilding reports whether the home may still show tasks that another device completed long ago.
func Rebuilding(tx *home.Tx, address string) bool {
	return tx.Setting(keys.Restored) != "" && !CaughtUp(tx, address)
}

// Rescan has the next fetch read the account's whole mailbox.
func Rescan(tx *home.Tx, address string) {
	tx.SaveMarks(address, map[string]string{mailbox.Everything: "yes"})
	tx.SetLocal(caughtUp(address), "")
}

func (f *fetching) glance(head []byte, peeked bool) mailbox.Interest {
	switch f.watch.Glance(head, peeked) {
	case docpkg.Related:
		return mailbox.Take
	case docpkg.Unsure:
		return mailbox.Peek
	default:
		return mailbox.Skip
	}
}

// fetching is one reading of one mailbox.
type fetching struct {
	home       *home.Home
	account    account.Account
	reader     exchange.Reader
	watch      guest.Watch
	catchingUp bool
	packages   int
	unopened   []mailbox.Unopened
	// ahead has been received and not stored yet.
	ahead *opening
}

// Fetch takes in an account's new mail, and returns how many packages and replies it held.
func (c *Courier) Fetch(ctx context.Context, a account.Account) (int, error) {
	f := &fetching{home: c.home, account: a}
	defer f.dropAhead()
	var marks mailbox.Marks
	var doubtful []store.Doubtful
	blind := false
	if err := c.home.View(func(tx *home.Tx) error {
		marks, doubtful = tx.Marks(a.Address), tx.DueDoubtful(a.Address, tx.Now)
		f.reader, f.catchingUp = exchange.NewReader(tx), !CaughtUp(tx, a.Address)
		f.watch = guest.NewWatch(tx, f.catchingUp)
		blind = reading.trouble(tx, a.Address) != ""
		return nil
	}); err != nil {
		return 0, err
	}
	err := c.withMailbox(ctx, a, func(box mailbox.Mailbox) error {
		// What has come is stored even if the connection has broken since.
		err := box.Fetch(ctx, marks, f.glance, f.receive)
		if err := errors.Join(err, f.storeAhead()); err != nil {
			return err
		}
		return f.lookAgain(ctx, box, doubtful)
	})
	if err == nil && (f.catchingUp || blind || len(f.unopened) > 0) {
		err = c.home.Update(f.finish)
	}
	return f.packages, err
}

// finish records how much of the mailbox has been read.
func (f *fetching) finish(tx *home.Tx) error {
	address := f.account.Address
	var folders []string
	trouble, whole := "", tx.Marks(address)[mailbox.Everything] == "" // no further rescan was asked for meanwhile
	for _, folder := range f.unopened {
		// Without the person's own steps, tasks that were done long ago would look open.
		folders, whole = append(folders, strconv.Quote(folder.Name)), whole && !folder.Ours
	}
	if f.catchingUp && whole {
		tx.SetLocal(caughtUp(address), "yes")
	}
	if len(folders) > 0 {
		trouble = fmt.Sprintf("LWE cannot open the folder %s of %s, and misses any of its mail there: %v. "+
			"It keeps trying; meanwhile, move such mail to the inbox.",
			strings.Join(folders, ", "), address, f.unopened[0].Err)
	}
	reading.report(tx, address, trouble)
	return nil
}

func (f *fetching) lookAgain(ctx context.Context, box mailbox.Mailbox, doubtful []store.Doubtful) error {
	if len(doubtful) == 0 {
		return nil
	}
	var places []string
	for _, d := range doubtful {
		places = append(places, d.Place)
	}
	mails, err := box.Refetch(ctx, places)
	if err != nil {
		return err
	}
	return f.take(f.open(mailbox.Batch{Mails: mails}), doubtful)
}

// take stores a batch of mails and its marks in one transaction, so that a crash neither skips nor half takes any.
func (f *fetching) take(batch *opening, doubtful []store.Doubtful) error {
	if err := batch.wait(); err != nil {
		return err
	}
	f.unopened = append(f.unopened, batch.Unopened...)
	plain := make([]*guest.Mail, len(batch.Mails))
	for i, mail := range batch.Mails {
		if mail.Err != nil || !batch.incoming[i].Ordinary() {
			continue
		}
		var err error
		if plain[i], err = f.watch.Read(f.home, mail.Raw, mailbox.InInbox(mail.Place)); err != nil {
			return err
		}
	}
	update := f.home.Update
	if len(batch.Mails) == 0 {
		update = f.home.UpdateUnflushed
	}
	packages := 0
	err := update(func(tx *home.Tx) error {
		for _, d := range doubtful {
			tx.RemoveDoubtful(d)
		}
		for i, mail := range batch.Mails {
			if plain[i] != nil {
				if plain[i].Take(tx) {
					packages++
				}
				continue
			}
			looks := 0
			if j := slices.IndexFunc(doubtful, func(d store.Doubtful) bool { return d.Place == mail.Place }); j >= 0 {
				looks = doubtful[j].Looks + 1
			}
			packages += f.takeMail(tx, mail, batch.incoming[i], looks)
		}
		tx.SaveMarks(f.account.Address, batch.Marks)
		return nil
	})
	if err == nil {
		f.packages += packages
	}
	return err
}

func (f *fetching) takeMail(tx *home.Tx, mail mailbox.Mail, in *exchange.Incoming, looks int) int {
	address := f.account.Address
	occasion := "unfetched " + address + " " + mail.Place
	if mail.Err != nil {
		tx.Notify(store.Notice{Once: occasion, Problem: true, Text: fmt.Sprintf(
			"One mail of %s could not be fetched, and was left where it is: %v. If it is for LWE, save it from your "+
				"mail program and open it with: lwe open FILE", address, mail.Err)})
		return 0
	}
	tx.DismissOccasion(occasion)
	taken := in.Take(tx, exchange.Source{
		Address: address, Old: f.catchingUp && !mail.Loose, Common: strings.HasPrefix(f.account.Receive.Scheme, "pop3"),
		Filed: !mail.Loose,
	})
	if taken.LookAgain && looks < maxLooks {
		// The first look is at the next fetch.
		due := tx.Now.Add(time.Minute<<looks - time.Minute)
		tx.SaveDoubtful(store.Doubtful{Account: address, Place: mail.Place, Looks: looks, Due: due})
	}
	if taken.File && mail.Loose {
		for _, thread := range append(taken.Until, "") {
			tx.AddUnfiled(address, mail.Place, thread)
		}
	}
	return taken.Packages
}
