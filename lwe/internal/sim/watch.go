package sim

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// checkDeliveries holds what a device calls delivered against the recipient's stores.
func (w *World) checkDeliveries(d *device) {
	for _, t := range w.threads {
		var progress []store.Progress
		d.inspect(func(tx *store.Tx) { progress = tx.Progress(t.id) })
		for _, p := range progress {
			if p.State == store.Confirmed {
				w.checkDelivered(d, t, w.person(p.Peer))
			}
		}
	}
}

func (w *World) checkDelivered(d *device, t *thread, to *person) {
	var promised []string
	d.inspect(func(tx *store.Tx) {
		for hash := range tx.Ledger(t.id, to.address) {
			promised = append(promised, hash)
		}
	})
	for _, deed := range t.deeds {
		if deed.on == d && slices.Contains(deed.told, to.address) {
			promised = append(promised, deed.step)
		}
	}
	for _, hash := range union(promised) {
		has := func(d *device) bool { return d.has(t, hash) }
		if to.holds[hash] = to.holds[hash] || slices.ContainsFunc(to.devices, has); !to.holds[hash] {
			w.breaks(Truthful, "%s says that %s is delivered to %s, who has never had %s", d.name, t.short, to.name,
				home.Short(hash))
		}
	}
}

// checkConfidential reads a mail as any server on its way could.
func (w *World) checkConfidential(from *device, raw []byte) {
	secret := where(w.threads, func(t *thread) bool { return t.confidential })
	if len(secret) == 0 {
		return
	}
	mail, err := docpkg.ReadMail(raw)
	if !w.must(err, "reading a mail from "+from.name) {
		return
	}
	named := []string{mail.Tag}
	for _, data := range mail.Packages {
		if plain, err := docpkg.Unpack(bytes.NewReader(data), nil); err == nil {
			for _, section := range plain.Threads {
				named = append(named, home.Short(section.Thread))
			}
		}
	}
	if i := slices.IndexFunc(secret, func(t *thread) bool { return slices.Contains(named, t.short) }); i >= 0 {
		w.breaks(Private, "%s has sent something of the confidential thread %s unencrypted", from.name, secret[i].short)
	}
}

// unrest returns what has yet to happen before the schedule may end, or nil.
func (w *World) unrest() *Violation {
	for _, d := range w.devices() {
		for _, task := range d.todo() {
			return &Violation{Ends,
				fmt.Sprintf("%s still has %s %s, %s: %s", d.name, task.Activity, task.ID, task.State, task.Note)}
		}
	}
	for _, t := range w.threads {
		if !t.gone() {
			if unrest := t.unrest(); unrest != nil {
				return unrest
			}
		}
	}
	if w.agency != nil {
		return w.agency.unrest()
	}
	return nil
}

// referee returns a device of the owner's, to whom every step goes.
func (t *thread) referee() *device { return t.w.person(t.owner).inUse()[0] }

func (t *thread) unrest() *Violation {
	if t.w.steered() {
		t.findOwner()
	}
	referee := t.referee()
	truth, err := referee.engine.Status(t.short)
	if err != nil {
		return &Violation{StepsKept, fmt.Sprintf("the owner has no status of %s: %v", t.short, err)}
	}
	if truth.State != patterns.Finished && (truth.State != patterns.Cancelled || !t.cancelled) {
		return &Violation{Ends,
			fmt.Sprintf("%s is %s for %s, with %+v open", t.short, truth.State, referee.name, truth.Open)}
	}
	for _, deed := range t.deeds {
		if (deed.secure || !deed.on.lost) &&
			!slices.ContainsFunc(truth.Steps, func(s lwe.Step) bool { return s.ID == home.Short(deed.step) }) {
			return &Violation{StepsKept,
				fmt.Sprintf("the owner lacks the step %s of %s", home.Short(deed.step), deed.on.name)}
		}
	}
	for _, d := range t.w.devices() {
		if unrest := t.compare(d, truth); unrest != nil {
			return unrest
		}
	}
	if unrest := t.history(truth).lettersOwed(); unrest != nil {
		return unrest
	}
	return t.lackingParts(truth)
}

// compare holds a device's status against the owner's, if its person has taken a step or been given a task.
func (t *thread) compare(d *device, truth lwe.Status) *Violation {
	status, err := d.engine.Status(t.short)
	for _, delivery := range status.Deliveries {
		if delivery.State != lwe.Delivered {
			return &Violation{Ends, fmt.Sprintf("what %s owes in %s is not delivered: %+v", d.name, t.short, delivery)}
		}
	}
	if d.address != t.owner && !slices.ContainsFunc(truth.Steps, func(s lwe.Step) bool { return s.By == d.address }) {
		return nil // they must have no task left, but nobody owes them the end
	}
	if err != nil {
		return &Violation{Agree, fmt.Sprintf("%s has no status of %s: %v", d.name, t.short, err)}
	}
	if got, want := story(status), story(truth); got != want {
		return &Violation{Agree, fmt.Sprintf("%s is\n%s for %s, and\n%s for the owner", t.short, got, d.name, want)}
	}
	for _, entry := range status.Entries {
		i := slices.IndexFunc(truth.Entries, func(e patterns.Entry) bool { return e.Name == entry.Name })
		// Of the items, the holder of an "each" reads only their own.
		if i >= 0 && entry.Name != "items" && !entry.Value.IsEmpty() && !truth.Entries[i].Value.IsEmpty() &&
			!entry.Value.Equal(truth.Entries[i].Value) {
			return &Violation{Agree, fmt.Sprintf("%s of %s is %q for %s, and %q for the owner",
				entry.Name, t.short, entry.Value, d.name, truth.Entries[i].Value)}
		}
	}
	return nil
}

func story(status lwe.Status) string {
	told := []string{fmt.Sprintf("%s (%s), owned by %s, after", status.State, status.Result, status.Owner)}
	for _, s := range status.History {
		if told = append(told, s.Activity+":"+s.ID); slices.Contains(s.Marks, "superseded") {
			told = append(told, "(superseded)")
		}
	}
	return strings.Join(told, " ")
}

// lackingParts looks for a version that the starter, who reads everything, has not been given.
func (t *thread) lackingParts(truth lwe.Status) *Violation {
	steps := t.referee().steps(t.id)
	reader := t.reader(truth, steps)
	for _, d := range where(t.w.devices(), func(d *device) bool { return d.address == reader }) {
		for _, s := range steps {
			for _, part := range parts() {
				if hash := s.Writes[part]; hash != "" && t.outlasts(s) && !d.has(t, hash) {
					return &Violation{EditsKept,
						fmt.Sprintf("%s lacks %s as the step %s wrote it", d.name, part, home.Short(s.id))}
				}
			}
		}
	}
	return nil
}

// outlasts reports whether what a step wrote must still exist, which it need not if its device was lost before a sync.
func (t *thread) outlasts(s step) bool {
	return !slices.ContainsFunc(t.deeds, func(d *deed) bool { return d.step == s.id && d.on.lost && !d.secure })
}
