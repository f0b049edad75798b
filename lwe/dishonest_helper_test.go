package lwe_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
	"example.org/lwe/patterns"
)

// cheat is someone who has a key, and seals steps and packs packages by hand.
type cheat struct {
	o       *office.Office
	address string
	keys    []*docpkg.PrivateKey
	// thread is replayed from steps, which with known are what the cheat has found in the mailbox.
	thread *patterns.Thread
	steps  []docpkg.Sealed
	known  []docpkg.AddressKey
	// parts and contents are what goes into the next package.
	parts    []docpkg.Piece
	contents map[string][]byte
}

func backupOf(o *office.Office, p *office.Person) []byte {
	o.T.Helper()
	backup, err := p.Engine.BackupKeys(office.Passphrase)
	o.Must(err)
	return backup
}

func privateKeysOf(o *office.Office, p *office.Person) []*docpkg.PrivateKey {
	o.T.Helper()
	keys, err := docpkg.ParsePrivateKeys(backupOf(o, p), office.Passphrase)
	o.Must(err)
	return keys
}

// seenPackage is a mail in someone's mailbox, opened with their keys.
type seenPackage struct {
	*docpkg.Package
	raw  []byte
	mail *docpkg.Mail
	// contents holds the bytes of its pieces, by their parts' hashes.
	contents map[string][]byte
}

// openMailbox opens every package in a mailbox that the keys open.
func openMailbox(o *office.Office, address string, keys []*docpkg.PrivateKey) []seenPackage {
	o.T.Helper()
	var found []seenPackage
	for _, raw := range append(o.Server.Mails(address, "LWE"), o.Server.Mails(address, "")...) {
		mail, err := docpkg.ReadMail(raw)
		o.Must(err)
		for _, data := range mail.Packages {
			pkg, err := docpkg.Unpack(bytes.NewReader(data), keys)
			if errors.Is(err, docpkg.ErrNoKey) {
				continue
			}
			o.Must(err)
			seen := seenPackage{pkg, raw, mail, map[string][]byte{}}
			o.Must(pkg.Pieces(func(_ string, piece docpkg.Piece, r io.Reader) error {
				content, err := io.ReadAll(r)
				seen.contents[piece.Hash] = append(seen.contents[piece.Hash], content...)
				return err
			}))
			found = append(found, seen)
		}
	}
	return found
}

// turnCheat takes a person's key, and all that their mailbox holds of a thread. Their own LWE is no longer synced.
func turnCheat(o *office.Office, p *office.Person, thread string) *cheat {
	o.T.Helper()
	p.Lose()
	c := &cheat{o: o, address: p.Address, keys: privateKeysOf(o, p), contents: map[string][]byte{}}
	for _, seen := range openMailbox(o, p.Address, c.keys) {
		c.known = append(c.known, seen.Keys...)
		for _, section := range seen.Threads {
			if home.Short(section.Thread) != thread {
				continue
			}
			if c.thread == nil {
				c.thread = patterns.NewThread(section.Thread, nil)
			}
			for _, step := range section.Steps {
				c.learn(step)
			}
			for _, piece := range section.Pieces {
				c.parts, c.contents[piece.Hash] = append(c.parts, piece), seen.contents[piece.Hash]
			}
		}
	}
	return c
}

// posingAs returns a cheat who knows the same, and has made up a key in another's name.
func (c *cheat) posingAs(address string) *cheat {
	key, err := docpkg.GenerateKey(address, c.o.Now())
	c.o.Must(err)
	posing := *c
	posing.address, posing.keys = address, []*docpkg.PrivateKey{key}
	c.known = append(c.known, posing.ownKey())
	return &posing
}

func (c *cheat) ownKey() docpkg.AddressKey {
	return docpkg.AddressKey{Address: c.address, Key: c.keys[0].Public().Bytes()}
}

func (c *cheat) learn(step docpkg.Sealed) {
	if !c.thread.Has(step.ID()) {
		c.thread.Add(step.ID(), step.Body)
		c.steps = append(c.steps, step)
	}
}

// completing drafts a step that closes the open task of an activity, whoever holds it, on top of all that is known.
func (c *cheat) completing(activity, outcome string, opens ...patterns.Opening) patterns.Step {
	c.o.T.Helper()
	tasks := c.thread.Tasks()
	i := slices.IndexFunc(tasks, func(task patterns.Task) bool { return task.Activity == activity })
	if i < 0 {
		c.o.T.Fatalf("%s knows of no task %q, only of %+v", c.address, activity, tasks)
	}
	step := patterns.Step{
		Kind: patterns.KindComplete, Thread: c.thread.ID(), Parents: c.thread.Steps(), Task: tasks[i].ID, Outcome: outcome,
		Opens: opens, Writes: map[string]string{},
	}
	for _, arrival := range tasks[i].Arrivals {
		if tasks[i].Merger {
			step.Used = append(step.Used, arrival.ID)
		}
	}
	return step
}

func taskFor(activity string, holder *office.Person) patterns.Opening {
	return patterns.Opening{Activity: activity, Holder: holder.Address}
}

// writes has a step write a part. A field's content is JSON.
func (c *cheat) writes(step patterns.Step, part, content string) {
	salt := docpkg.NewSalt()
	hash, err := docpkg.HashPart(salt, c.address, part, strings.NewReader(content))
	c.o.Must(err)
	size := int64(len(content))
	c.parts = append(c.parts, docpkg.Piece{Hash: hash, Part: part, By: c.address, Salt: salt, Size: size, Length: size})
	step.Writes[part], c.contents[hash] = hash, []byte(content)
}

func (c *cheat) seal(step patterns.Step) docpkg.Sealed {
	step.By, step.Key, step.At = c.address, c.keys[0].Public().Fingerprint(), c.o.Now()
	body, err := json.Marshal(step)
	c.o.Must(err)
	return c.sealBytes(body)
}

func (c *cheat) sealBytes(body []byte) docpkg.Sealed {
	sealed, err := docpkg.Seal(c.keys[0], body, c.o.Now())
	c.o.Must(err)
	return sealed
}

// section holds all that the cheat knows of the thread, and some more steps.
func (c *cheat) section(more ...docpkg.Sealed) docpkg.Section {
	return docpkg.Section{Thread: c.thread.ID(), Steps: slices.Concat(c.steps, more), Pieces: c.parts}
}

// pack returns a package that is signed and not encrypted.
func (c *cheat) pack(to *office.Person, m docpkg.Manifest) []byte {
	c.o.T.Helper()
	m.From, m.To, m.Date, m.Keys = c.address, to.Address, c.o.Now(), append([]docpkg.AddressKey{c.ownKey()}, c.known...)
	var pkg bytes.Buffer
	c.o.Must(docpkg.Pack(&pkg, &m, func(piece docpkg.Piece) (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(c.contents[piece.Hash])), nil
	}, c.keys[0]))
	return pkg.Bytes()
}

// posts puts a package into someone's inbox.
func (c *cheat) posts(to *office.Person, pkg []byte) {
	letter := docpkg.Letter{From: c.address, To: to.Address, Subject: "For you", Date: c.o.Now(), Package: pkg}
	if c.thread != nil {
		letter.Tag = home.Short(c.thread.ID())
	}
	to.PutMail(letter.Bytes())
}

func (c *cheat) sendsSection(to *office.Person, section docpkg.Section) {
	c.posts(to, c.pack(to, docpkg.Manifest{Threads: []docpkg.Section{section}}))
}

// sends posts the thread with some more steps.
func (c *cheat) sends(to *office.Person, more ...docpkg.Sealed) {
	c.sendsSection(to, c.section(more...))
}

// acquaint has everyone confirm everyone else's key by mail.
func acquaint(o *office.Office, people ...*office.Person) {
	o.T.Helper()
	for i, p := range people {
		for _, other := range people[i+1:] {
			o.Must(p.Engine.Invite(other.Address))
		}
	}
	o.Settle(people...)
}

func contactOf(o *office.Office, p, other *office.Person) lwe.Contact {
	o.T.Helper()
	contacts, err := p.Engine.Contacts()
	o.Must(err)
	if i := slices.IndexFunc(contacts, func(c lwe.Contact) bool { return c.Address == other.Address }); i >= 0 {
		return contacts[i]
	}
	return lwe.Contact{}
}

func fingerprintOf(o *office.Office, p *office.Person) string { return contactOf(o, p, p).Fingerprint }

func taskPageOf(o *office.Office, p *office.Person, activity string) lwe.TaskPage {
	o.T.Helper()
	page, err := p.Engine.Task(p.Task(activity).ID)
	o.Must(err)
	return page
}

// marksOn returns the marks on the latest completion of an activity.
func marksOn(p *office.Person, thread, activity string) string {
	marks := "no such step"
	for _, step := range p.Status(thread).History {
		if step.Activity == activity {
			marks = strings.Join(step.Marks, ", ")
		}
	}
	return marks
}

func mentions(t *testing.T, text, want string) {
	t.Helper()
	if !strings.Contains(text, want) {
		t.Fatalf("%q lacks %q", text, want)
	}
}

func failsSaying(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", want)
	}
	mentions(t, err.Error(), want)
}
