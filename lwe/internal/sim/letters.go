package sim

import (
	"slices"
	"strings"

	"example.org/lwe/patterns"
)

// letterSubject begins that of every generated letter.
const letterSubject = "Letter"

// letter is an ordinary mail that a client has offered to its server.
type letter struct {
	id, subject string
	// taken says that the server has taken it, and that the client has heard so and had the time to note it.
	taken bool
	// gone says that it was taken at least once, or refused for good.
	gone bool
}

// letterIn returns the letter or reminder that a mail is, or nil.
func (w *World) letterIn(raw []byte) *letter {
	id, subject := field(raw, "Message-ID"), field(raw, "Subject")
	if !strings.HasPrefix(subject, letterSubject) && !strings.Contains(strings.ToLower(subject), "reminder") {
		return nil
	}
	i := slices.IndexFunc(w.letters, func(l *letter) bool { return l.id == id })
	if i < 0 {
		w.seen["letter"]++
		i, w.letters = len(w.letters), append(w.letters, &letter{id: id, subject: subject})
	}
	if w.letters[i].taken {
		w.breaks(Letters, "%q was sent again, though the server had said that it took it", subject)
	}
	return w.letters[i]
}

// doubtLetter allows the letter that has just gone to go again: the client cannot know that it went.
func (d *device) doubtLetter() {
	if d.sending != nil {
		d.sending.taken = false
	}
}

// lettersOwed holds the letters that have gone against the steps that send them. A lost device may have taken either
// with it, and the letters of two threads of one path cannot be told apart.
func (h *history) lettersOwed() *Violation {
	owed := map[string]int{}
	var subjects []string
	for _, a := range h.activities {
		subjects = append(subjects, a.letter)
		for _, r := range a.rules {
			subjects = append(subjects, r.letter)
		}
	}
	for _, s := range h.steps {
		if a := h.activityOf(s); s.Kind == patterns.KindAct {
			owed[a.rules[s.Rule-1].letter]++
		} else if s.Kind == patterns.KindComplete && !h.onErrand(s) {
			owed[a.letter]++
			for _, r := range where(a.rules, func(r rule) bool { return r.when == "done" && !r.barred }) {
				h.w.seen["rule on done"] = 1
				owed[r.letter]++
			}
		}
	}
	lost, twins := len(h.w.devices()) < len(h.w.everyDevice()), h.w.steered() && len(h.w.threads) > 1
	for _, subject := range where(subjects, func(s string) bool { return s != "" && !lost && !twins }) {
		gone := where(h.w.letters, func(l *letter) bool { return l.gone && strings.HasPrefix(l.subject, subject) })
		if len(gone) != owed[subject] {
			return broken(Letters, "%d steps send %q, and it went %d times", owed[subject], subject, len(gone))
		}
	}
	return nil
}
