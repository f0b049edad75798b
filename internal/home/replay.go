package home

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	cachedReplays = 256
	// longReplay is the number of steps from which a replay takes long enough to be kept by a home at rest.
	longReplay = 50
	// maxFieldBytes bounds the JSON of one field.
	maxFieldBytes = 8 << 20
)

// replay is a thread with its stored steps added, up to and including seq.
type replay struct {
	thread *patterns.Thread
	seq    int64
	steps  int
}

// Thread returns the replay of a thread's stored steps.
func (tx *Tx) Thread(id string) *patterns.Thread {
	replays := tx.Home.replays
	r := replays[id]
	if r == nil {
		for other := range replays {
			if len(replays) < cachedReplays {
				break
			}
			delete(replays, other)
		}
		r = &replay{thread: patterns.NewThread(id, docpkg.CheckFileName)}
		replays[id] = r
	}
	for _, step := range tx.StepsAfter(id, r.seq) {
		r.thread.Add(step.ID, step.Body)
		r.seq, r.steps = step.Seq, r.steps+1
		tx.loaded = append(tx.loaded, id)
	}
	return r.thread
}

// Shed lets go of what is kept only for speed, and is quickly had again.
func (h *Home) Shed() {
	_ = h.db.View(func(*store.Tx) error { // for its lock; the next transaction reports any trouble
		maps.DeleteFunc(h.replays, func(_ string, r *replay) bool { return r.steps < longReplay })
		return nil
	})
	h.db.Shed()
}

// forgetReplays drops the replays that may hold steps which were rolled back.
func (tx *Tx) forgetReplays() {
	for _, id := range tx.loaded {
		delete(tx.Home.replays, id)
	}
}

// EnsureThread returns a thread's row, which it adds if need be.
func (tx *Tx) EnsureThread(id string) store.Thread {
	row, found := tx.ThreadRow(id)
	if !found {
		row = store.Thread{ID: id, Short: longID(id)}
		tx.SaveThread(row)
	}
	return row
}

// Held returns the stored part of a version. A step may list any hash, so author and name have to match as well.
func (tx *Tx) Held(thread string, v patterns.Version) (store.Part, bool) {
	part, found := tx.Part(thread, v.Hash)
	if !found || part.Author != v.By || part.Name != v.Part {
		return store.Part{}, false
	}
	return part, true
}

// Holds reports whether a version is stored.
func (tx *Tx) Holds(thread string, v patterns.Version) bool {
	_, held := tx.Held(thread, v)
	return held
}

// Content returns the loaded content of a version, or the zero Content.
func (tx *Tx) Content(thread string, v patterns.Version) store.Content {
	part, _ := tx.Held(thread, v)
	return tx.Load(part.Content)
}

type storedValue struct {
	version patterns.Version
	value   patterns.Value
}

// Values returns the values of a thread's fields and comments.
func (tx *Tx) Values(thread string) patterns.Values {
	return func(v patterns.Version) (patterns.Value, bool) {
		if known, found := tx.values[v.Hash]; found && known.version == v {
			return known.value, true
		}
		content := tx.Content(thread, v)
		if content.Sum == "" {
			return patterns.Value{}, false
		}
		value := DecodeValue(content)
		tx.values[v.Hash] = storedValue{v, value}
		return value, true
	}
}

// DecodeValue reads a field's content. What is no value gives one that fits no field, and so leads to a dispute.
func DecodeValue(content store.Content) patterns.Value {
	var value patterns.Value
	if content.Size <= maxFieldBytes {
		if data, err := content.Bytes(); err == nil && json.Unmarshal(data, &value) == nil {
			return value
		}
	}
	return patterns.Map(map[string]patterns.Value{"?": patterns.Text("unreadable")})
}

// NewPart salts and hashes content that an own address is about to write.
func NewPart(by, name string, content store.Content) (store.Part, error) {
	part := store.Part{Author: by, Name: name, Salt: docpkg.NewSalt(), Content: content}
	r, err := content.Open()
	if err != nil {
		return part, err
	}
	defer r.Close()
	part.Hash, err = docpkg.HashPart(part.Salt, by, name, r)
	return part, err
}

// NewValuePart is [NewPart] for the value of a field or a comment.
func (tx *Tx) NewValuePart(by, name string, value patterns.Value) store.Part {
	data, _ := value.MarshalJSON() // a Value always marshals
	if len(data) > maxFieldBytes {
		tx.Fail(fmt.Errorf("%s is larger than a field's limit of %d MB; put it in a file", name, maxFieldBytes>>20))
	}
	part, err := NewPart(by, name, tx.Prepare(bytes.NewReader(data)))
	tx.Fail(err)
	return part
}

// Record signs a draft step and stores it with the parts that it writes. Settling the thread then queues its mail, in
// the same transaction. It returns the thread with the step added.
func (tx *Tx) Record(step patterns.Step, parts []store.Part) (*patterns.Thread, error) {
	key, err := tx.SigningKey(step.By)
	if err != nil {
		return nil, err
	}
	step.Key, step.At = key.Public().Fingerprint(), tx.Now
	if step.Kind == patterns.KindStart {
		step.Nonce = rand.Text()
	}
	body, err := json.Marshal(step)
	if err != nil {
		return nil, err
	}
	sealed, err := docpkg.Seal(key, body, tx.Now)
	if err != nil {
		return nil, err
	}
	id, thread := sealed.ID(), step.Thread
	if step.Kind == patterns.KindStart {
		thread = id
	}
	tx.EnsureThread(thread)
	tx.AddStep(store.Step{Sealed: sealed, Thread: thread, ID: id, Author: step.By, Key: step.Key})
	tx.SetAudited(thread, id)
	for _, part := range parts {
		part.Thread = thread
		tx.AddPart(part)
	}
	tx.Touch(thread)
	replayed := tx.Thread(thread)
	for _, rejection := range replayed.Rejected() {
		if rejection.Step == id {
			return nil, fmt.Errorf("the step was not recorded, because others would set it aside: %s", rejection.Reason)
		}
	}
	return replayed, nil
}
