package sim

import (
	"slices"
	"strings"

	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// number is the field of a serial number. All generated paths have one name, so they share its counter.
const number = "number"

// registrar returns who gives the numbers.
func (w *World) registrar() *person { return w.people[1] }

// numbered has the registrar give the document its serial number, of which a path has one.
func (b *blueprint) numbered(_ int, next string) string {
	if b.giver != nil {
		return b.single(next)
	}
	a, registrar := b.add("register", number), b.w.registrar()
	a.by, b.cast[registrar.name], b.giver = registrar.name, []string{registrar.address}, a
	b.leadTo(a, next)
	a.edit = append(a.edit, number)
	return a.name
}

// registerAnother starts a short thread that takes a number, so that there are several to tell apart.
func registerAnother(d *device) {
	w := d.w
	if len(w.threads) < 5 && slices.ContainsFunc(w.threads, func(t *thread) bool { return t.giver != nil }) {
		w.startThread(d, 1, "serial number")
	}
}

// refusesNumber reports whether an error is the engine's word that this device must give no number yet.
func refusesNumber(err error) bool {
	return err != nil && strings.Contains(err.Error(), "gives a serial number")
}

// written returns what a step wrote into a part, from any device that has it.
func (t *thread) written(s step, part string) (content store.Content, found bool) {
	for _, d := range t.w.everyDevice() {
		if !found {
			d.inspect(func(tx *store.Tx) {
				var held store.Part
				if held, found = tx.Part(t.id, s.Writes[part]); found {
					content = tx.Load(held.Content)
				}
			})
		}
	}
	return content, found
}

// checkNumbers makes sure that a document gets a number and keeps it, and that no other thread has the same. The
// numbers of a device that was lost before it had synced may be given again.
func (h *history) checkNumbers() {
	w := h.w
	for _, s := range where(h.completions(), func(s step) bool { return h.activityOf(s) == h.giver }) {
		given := where(h.chain(s.id), func(id string) bool { return h.step(id).Writes[number] != "" })
		if len(given) != 1 {
			w.breaks(Numbers, "%s has had %d serial numbers by its step %s", h.short, len(given), home.Short(s.id))
		}
	}
	for _, s := range where(h.steps, func(s step) bool { return s.Writes[number] != "" }) {
		content, found := h.written(s, number)
		if !found {
			continue
		}
		given := home.DecodeValue(content).String()
		if other := w.numbers[given]; other != nil && other != h.thread && !w.numbersLost {
			w.breaks(Numbers, "%s and %s both have the number %s", other.short, h.short, given)
		}
		if w.numbers[given] = h.thread; len(w.numbers) > 1 {
			w.seen["further number"]++
		}
	}
}
