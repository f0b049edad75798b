package exchange

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// holdBack takes out of some items the files that the peer may get only locked, and leaves them to [LockFiles].
// The ledger has them as confirmed, so that nothing ever packs them.
func holdBack(tx *home.Tx, t *patterns.Thread, pair store.Pair, items []store.Item) []store.Item {
	if pair.Peer == pair.Sender || !t.Protects() {
		return items
	}
	guarded := t.Guarded(pair.Peer)
	return slices.DeleteFunc(items, func(item store.Item) bool {
		if !item.Part || !guarded[item.Hash] {
			return false
		}
		tx.SaveItem(store.Item{Thread: t.ID(), Peer: pair.Peer, Hash: item.Hash, Part: true, State: store.Confirmed, Owed: true})
		if !tx.Filed(t.ID()) { // the device that made the step sends it
			tx.AddToLock(store.ToLock{Thread: t.ID(), Peer: pair.Peer, Hash: item.Hash, Sender: pair.Sender})
		}
		return true
	})
}

// sentLocked reports whether a hash is that of a locked file which was made for the peer.
func sentLocked(tx *home.Tx, thread, peer, hash string) bool {
	part, _ := tx.Part(thread, hash)
	item, _ := tx.Item(thread, peer, hash)
	return faces.IsLocked(part) && item.Owed
}

// LockFiles locks and queues the files that were held back, as far as their readers' faces and keys are known.
func LockFiles(ctx context.Context, h *home.Home) error {
	waiting, err := home.Read(h, func(tx *home.Tx) ([]store.ToLock, error) { return tx.AllToLock(), nil })
	for _, file := range waiting {
		if err = errors.Join(err, lockFile(ctx, h, file)); ctx.Err() != nil {
			break
		}
	}
	return err
}

func lockFile(ctx context.Context, h *home.Home, file store.ToLock) error {
	var plain store.Part
	locker, err := home.Change(h, func(tx *home.Tx) (*faces.Locker, error) {
		if plain, _ = tx.Part(file.Thread, file.Hash); settleWithoutLocking(tx, file, plain) {
			return nil, nil
		}
		locker, missing := faces.NewLocker(tx, file.Sender, file.Peer)
		if missing != nil {
			tx.Notify(store.Notice{Once: lockOccasion(file), Thread: file.Thread, Text: fmt.Sprintf(
				"The protected files for %s have not left yet, because %v", file.Peer, missing)})
			return nil, nil
		}
		plain.Content = tx.Load(plain.Content)
		return locker, nil
	})
	if locker == nil {
		return err
	}
	locked, failure := locker.LockPart(ctx, h, plain)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return h.Update(func(tx *home.Tx) error {
		if failure != nil { // other mail goes on, and the next round tries again
			return (&PackError{store.Pair{Sender: file.Sender, Peer: file.Peer}, failure}).notify(tx)
		}
		tx.AddPart(locked)
		sendInstead(tx, file, locked.Hash)
		return nil
	})
}

func lockOccasion(file store.ToLock) string { return "to lock " + file.Thread + file.Peer }

// settleWithoutLocking deals with a file that is gone, needs no lock any more, or has one that is on its way.
func settleWithoutLocking(tx *home.Tx, file store.ToLock, plain store.Part) bool {
	t := tx.Thread(file.Thread)
	if plain.Hash == "" || t.State() == patterns.Cancelled {
		tx.RemoveToLock(file)
		return true
	}
	if _, encrypted := tx.PinnedKey(file.Peer); encrypted && !t.Guarded(file.Peer)[file.Hash] {
		sendInstead(tx, file, file.Hash)
		return true
	}
	for _, locked := range faces.LockedForms(tx, file.Thread, file.Hash) {
		switch item, listed := tx.Item(file.Thread, file.Peer, locked.Hash); {
		case !listed || item.State == store.Confirmed:
		case item.State == store.Sent: // they have asked, so it may have been lost
			sendInstead(tx, file, locked.Hash)
			return true
		default:
			tx.RemoveToLock(file)
			return true
		}
	}
	return false
}

func sendInstead(tx *home.Tx, file store.ToLock, hash string) {
	tx.RemoveToLock(file)
	tx.DismissOccasion(lockOccasion(file))
	queue(tx, tx.Thread(file.Thread), store.Pair{Sender: file.Sender, Peer: file.Peer}, []store.Item{{Hash: hash, Part: true}}, store.Urgent)
}

// followWaivers tells the owner of each request to waive a face check, and the holder of the answer. The holder then
// asks at once for any file that waited for their face.
func followWaivers(tx *home.Tx, t *patterns.Thread) {
	if !t.Protects() {
		return
	}
	for _, task := range t.Tasks() {
		p, once := t.Protection(task.ID, task.Holder), "plea "+task.ID+task.Holder
		if p.Asked && p.WaivedBy == "" && tx.Mine(t.Owner()) {
			tx.Notify(store.Notice{Once: once, Thread: t.ID(), Problem: true, Text: fmt.Sprintf(
				"%s asks you to waive the face check of %q: %q. Make sure, other than by mail, that it is they who ask. "+
					"Then: lwe face waive %s %[1]s", task.Holder, task.Title, p.Reason, home.Short(t.ID()))})
		}
		if p.WaivedBy == "" {
			continue
		}
		tx.DismissOccasion(once)
		if tx.Mine(task.Holder) && tx.Notify(store.Notice{Once: "waived " + task.ID, Thread: t.ID(), Text: fmt.Sprintf(
			"%s has waived the face check of %q, so it opens without a photo.", p.WaivedBy, task.Title)}) {
			for _, want := range tx.Wants(t.ID()) {
				tx.RemoveWant(want) // to be planned afresh
			}
		}
	}
}
