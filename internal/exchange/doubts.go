package exchange

import (
	"fmt"
	"slices"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/dispute"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// reportDoubts tells the owner what keeps this client from relying on a thread, and challenges the keys in question.
// Both are mail to third parties, so a stranger's thread has to wait.
func reportDoubts(tx *home.Tx, t *patterns.Thread) {
	me := tx.AddressIn(t)
	if me == "" || !tx.Engaged(t) {
		return
	}
	if t.Newer() {
		tellOwnerOnce(tx, t, "the thread is on hold, because a step in it needs a newer version of LWE")
	}
	for _, step := range tx.HeldSteps(t.ID()) {
		key, _ := tx.Key(step.Author, step.Key)
		if key.State == store.KeyRejected {
			tellOwnerOnce(tx, t, doubtOf(key, "was set aside, because its key was rejected"))
		} else if !tx.Mine(key.Address) && t.TakesPart(key.Address) {
			keys.Ask(tx, me, key)
			tellOwnerOnce(tx, t, doubtOf(key, "is held, because it is signed with another key than the one known for them"))
		}
	}
	// A key that came by hearsay gets no receipt on which a challenge could ride. It is asked once a task is looked at.
	row, _ := tx.ThreadRow(t.ID())
	deciding := row.Opened && len(tx.TasksOf(t.ID())) > 0
	for _, signer := range tx.Signers(t.ID()) {
		switch key, _ := tx.Key(signer.Address, signer.Fingerprint); {
		case keys.Disowned(tx, key):
			tellOwnerOnce(tx, t, doubtOf(key, "may not be theirs, because they have answered with another key"))
		case deciding && key.Confirmed == "" && t.TakesPart(key.Address) && len(tx.LinksTo(key.Address)) == 0:
			keys.Ask(tx, me, key)
		}
	}
}

func doubtOf(key store.Key, doubt string) string {
	return fmt.Sprintf(
		"a step in the name of %s %s (the step's key is %s)",
		key.Address,
		doubt,
		keys.Spaced(key.Fingerprint),
	)
}

func tellOwnerOnce(tx *home.Tx, t *patterns.Thread, text string) {
	if told := "told " + sumOf([]byte(t.ID()+text)); tx.Setting(told) == "" && tellOwner(tx, t, text) {
		tx.SetLocal(told, "yes")
	}
}

// refuseEarlier sets aside a step that is signed with a key no longer in use, and that nobody in its thread brought.
func (k *taking) refuseEarlier(step store.Step, key store.Key) {
	k.held = true
	reason := fmt.Sprintf("a step in the name of %s is signed with a key that they no longer use", key.Address)
	remedy := "If it is theirs, their LWE sends it again with their present key."
	if !keys.GivenUp(k.tx, key) {
		remedy = fmt.Sprintf("If they tell you that they do use it: lwe contacts accept %s %s", key.Address, key.Fingerprint)
	}
	notice := store.Notice{
		Once: "earlier key " + key.Fingerprint + step.Thread, Contact: key.Address, Problem: true,
		Text: fmt.Sprintf("A package from %s was set aside and has no effect: %s. %s", k.From, reason, remedy),
	}
	t := knownThread(k.tx, step.Thread)
	if t != nil {
		notice.Thread = t.ID()
	}
	if !k.tx.Notify(notice) {
		return
	}
	if t != nil {
		tellOwner(k.tx, t, "a package was set aside: "+reason)
	}
	// It goes to their present key, so a device that is left with the old one tells its person what to do.
	replyOnce(k.tx, k.from, k.From, store.Note{Kind: store.NoteHello})
}

// screen returns those of the sender's requests that may be looked at now, and reports one for a part that they may not
// read. While a step is disputed only the owner gets parts, since a false route may be what opened the asker's task.
func (k *taking) screen(thread string, wants []docpkg.Want) []docpkg.Want {
	tx, t := k.tx, k.tx.Thread(thread)
	if t.Path() == nil {
		return nil
	}
	dispute.Raise(tx, t)
	t = tx.Thread(thread)
	disputed := t.Disputed()
	// With steps missing, the proof that they may read a part may yet come.
	whole := len(t.Missing())+len(tx.HeldSteps(thread)) == 0 && !t.Newer()
	versions := heldVersions(tx, t, wants)
	return slices.DeleteFunc(slices.Clone(wants), func(want docpkg.Want) bool {
		v, isPart := versions[want.Hash]
		if isPart && whole && !t.MayRead(k.From, v) {
			text := fmt.Sprintf("%s asked for %s, which they may not read. It was not sent", k.From, t.Path().PartLabel(v.Part))
			if tx.Notify(store.Notice{Once: "asked " + thread + text, Thread: thread, Problem: true, Text: text + "."}) {
				tellOwner(tx, t, text)
			}
			return true
		}
		return isPart && disputed && k.From != t.Owner()
	})
}

// heldVersions returns the versions that are asked for and that this home holds, by hash.
func heldVersions(tx *home.Tx, t *patterns.Thread, wants []docpkg.Want) map[string]patterns.Version {
	wanted, versions := map[string]bool{}, map[string]patterns.Version{}
	for _, want := range wants {
		wanted[want.Hash] = true
	}
	for _, event := range t.History() {
		for _, v := range event.Writes {
			if wanted[v.Hash] && tx.Holds(t.ID(), v) {
				versions[v.Hash] = v
			}
		}
	}
	return versions
}
