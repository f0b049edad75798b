package lwe

import (
	"fmt"
	"io"
	"slices"

	"example.org/lwe/internal/courier"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// New starts a thread as one of the person's addresses, or as the first if as is "". Its first task, if that is the
// person's, is then Open[0].Task.
func (e *Engine) New(path *Path, as string, in Input) (Thread, error) {
	id, err := e.client.Desk.Begin(path.source.path, path.source.files, as, store.Draft(in))
	if err != nil {
		return Thread{}, err
	}
	return home.Read(e.home, func(tx *home.Tx) (Thread, error) {
		return describeThread(tx, index.Summarise(tx, tx.Thread(id), tx.Addresses()...), tx.Progress(id)), nil
	})
}

// Threads returns every thread in which the person takes part, the most recently changed first.
func (e *Engine) Threads() ([]Thread, error) {
	return read(e, func(tx *home.Tx) ([]Thread, error) {
		progress := map[string][]store.Progress{}
		for _, p := range tx.Progress("") {
			progress[p.Thread] = append(progress[p.Thread], p)
		}
		return each(tx.Summaries(), func(s store.Summary) Thread { return describeThread(tx, s, progress[s.Thread]) }), nil
	})
}

func describeThread(tx *home.Tx, s store.Summary, progress []store.Progress) Thread {
	thread := Thread{
		ID: home.Short(s.Thread), Title: s.Title, Path: s.Path, State: s.State, Result: s.Result, Owner: s.Owner,
		Starter: s.Starter, Mine: tx.Mine(s.Owner) || tx.Mine(s.Starter), Owned: tx.Mine(s.Owner), Updated: s.Updated,
		Open: each(s.Open, func(o store.OpenTask) OpenTask { return OpenTask(o) }),
	}
	order := []DeliveryState{"", Delivered, Sent, Queued, Bounced}
	for _, p := range progress {
		if p.Unhurried && !p.Bounced {
			continue
		}
		if state := deliveryState(p); slices.Index(order, state) > slices.Index(order, thread.Delivery) {
			thread.Delivery = state
		}
	}
	return thread
}

func deliveryState(p store.Progress) DeliveryState {
	switch {
	case p.State == store.Confirmed:
		return Delivered
	case p.Bounced:
		return Bounced
	case p.State == store.Sent:
		return Sent
	}
	return Queued
}

func describeDelivery(tx *home.Tx, p store.Progress) Delivery {
	link := tx.Link(p.Thread, p.Peer)
	delivery := Delivery{To: p.Peer, State: deliveryState(p), Encrypted: link.Encrypted, Note: link.Trouble}
	if delivery.State != Queued || delivery.Note != "" {
		return delivery
	}
	switch a, signedIn := tx.AccountOf(link.Sender); {
	case !signedIn:
		delivery.Note = "it goes when you log in as " + link.Sender + " again"
	case link.Invited:
		delivery.Note = "the path is confidential, so it goes once their LWE has answered the invitation"
	default:
		if delivery.Note = courier.Hold(tx, a); delivery.Note == "" && p.Unhurried {
			delivery.Note = "it is only news, and may wait up to 90 minutes to share a mail"
		}
	}
	return delivery
}

// Status returns what this client knows of a thread. It also takes the id of one of the person's tasks.
func (e *Engine) Status(thread string) (Status, error) {
	return home.Read(e.home, func(tx *home.Tx) (Status, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return Status{}, err
		}
		return describeStatus(tx, tx.Thread(id)), nil
	})
}

// SaveFile writes the latest version of one of a thread's files.
func (e *Engine) SaveFile(thread, name string, to io.Writer) error {
	content, err := home.Read(e.home, func(tx *home.Tx) (store.Content, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return store.Content{}, err
		}
		for _, file := range tx.Thread(id).Overview(tx.Values(id), tx.Addresses()...).Files() {
			if content := tx.Content(id, file.Versions[0]); file.Name == name && content.Sum != "" {
				return content, nil
			} else if err := lockedFile(tx, tx.Thread(id), file.Versions[0]); file.Name == name && err != nil {
				return store.Content{}, err
			}
		}
		return store.Content{}, fmt.Errorf("you have no file %q in that thread; list its files with: lwe status %s", name, home.Short(id))
	})
	if err != nil {
		return err
	}
	return copyOut(content, to)
}

// SaveVersion writes a file as one step wrote it, such as a [Revision] or one side of a conflict.
func (e *Engine) SaveVersion(thread, step, name string, to io.Writer) error {
	content, err := home.Read(e.home, func(tx *home.Tx) (store.Content, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return store.Content{}, err
		}
		t := tx.Thread(id)
		for _, event := range t.History() {
			for _, v := range event.Writes {
				if home.Short(event.ID) == home.NormalID(step) && v.Part == patterns.FilePrefix+name && mayRead(tx, t, v) {
					return contentOf(tx, t, v)
				}
			}
		}
		return store.Content{}, fmt.Errorf("you have no file %q of the step %q; see: lwe versions %s", name, step, home.Short(id))
	})
	if err != nil {
		return err
	}
	return copyOut(content, to)
}

func copyOut(content store.Content, to io.Writer) error {
	r, err := content.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(to, r)
	return err
}
