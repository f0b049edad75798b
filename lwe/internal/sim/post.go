package sim

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/internal/account"
	"example.org/lwe/internal/outbox"
)

// smallLimit is a server's size limit that makes a large file travel in pieces.
const smallLimit = 175_000

// posted is a mail on its way.
type posted struct {
	*mail
	due    time.Time
	to     *server
	folder *folder
	// replaces is a placeholder whose content it becomes.
	replaces *mail
}

// submitter is a connection for sending.
type submitter struct{ *device }

func (d *device) dialSender(context.Context, account.Account, account.Credential) (outbox.Sender, error) {
	return submitter{d}, d.reach()
}

func (s submitter) MaxSize() int64 {
	if s.server.tellsSize {
		return int64(s.server.maxSize)
	}
	return 0
}

func (submitter) Close() error { return nil }

func (s submitter) Send(_ context.Context, _, to string, raw []byte) error {
	if err := s.reach(); err != nil {
		return err
	}
	w, recipient := s.w, s.w.person(to)
	s.sending = w.letterIn(raw)
	refusal := s.refusal(raw)
	if l := s.sending; l != nil {
		l.taken, l.gone = refusal == nil, l.gone || refusal == nil || refusal.Verdict == outbox.Never
	}
	if refusal != nil {
		w.log(s.name, "  is refused a mail to %s: %s", recipient.name, refusal.Said)
		return refusal
	}
	w.checkConfidential(s.device, raw)
	label := fmt.Sprint("mail ", w.next())
	w.seen["mail"]++
	fate := w.carry(label, s.person, recipient, raw)
	w.log(s.name, "  sends %s to %s, %d KB: %s %v", label, recipient.name, len(raw)>>10, field(raw, "Subject"), fate)
	err := s.answer()
	if err != nil {
		s.doubtLetter()
	}
	return err
}

func (s submitter) refusal(raw []byte) *outbox.Refusal {
	switch w := s.w; {
	case s.server.maxSize > 0 && len(raw) > s.server.maxSize:
		w.seen["too large"]++
		return &outbox.Refusal{Verdict: outbox.TooLarge, Said: "552 5.3.4 Message too big"}
	case w.strikes(deferred):
		return &outbox.Refusal{Verdict: outbox.Later, Said: "451 4.7.1 Try again later"}
	case w.strikes(refused):
		return &outbox.Refusal{Verdict: outbox.Never, Said: "550 5.7.1 Stopped by a filter", Remedy: "ask why"}
	case w.strikes(overQuota):
		return &outbox.Refusal{Verdict: outbox.Quota, Said: "550 5.4.5 Daily sending limit exceeded"}
	}
	return nil
}

// carry decides what becomes of a mail that a server has taken.
func (w *World) carry(label string, from, to *person, raw []byte) (fate []fault) {
	strikes := func(f fault) bool {
		struck := w.strikes(f)
		if struck {
			fate = append(fate, f)
		}
		return struck
	}
	send := func(label string, to *server, raw []byte) *posted {
		p := posted{mail: &mail{label: label, raw: raw}, due: w.now, to: to, folder: to.inbox}
		if strikes(delayed) {
			p.due = p.due.Add(w.upTo(pick(w, 10*time.Minute, time.Hour, 3*day)))
		}
		if strikes(junked) {
			p.folder = to.junk
		} else if strikes(sorted) {
			p.folder = to.archive
		}
		w.post = append(w.post, p)
		return &w.post[len(w.post)-1]
	}
	if strikes(dropped) {
		return fate
	}
	if strikes(bounced) {
		send("the bounce of "+label, from.server, bounce(raw, from.address, to.address))
		return fate
	}
	if strikes(repeated) {
		send("a copy of "+label, to.server, raw)
	}
	if strikes(scanned) {
		standIn := *send("the placeholder of "+label, to.server, placeholder(raw))
		whole := send(label, to.server, raw)
		if whole.due = standIn.due.Add(time.Second + w.upTo(20*time.Minute)); w.chance(50) {
			whole.replaces = standIn.mail
		}
		return fate
	}
	for _, m := range manglers() {
		if strikes(m.fault) {
			raw = m.mangle(w, raw)
		}
	}
	send(label, to.server, raw)
	return fate
}

// deliver hands over the mail that is due. Different delays are what reorders it.
func (w *World) deliver() {
	slices.SortStableFunc(w.post, func(a, b posted) int { return a.due.Compare(b.due) })
	for len(w.post) > 0 && !w.post[0].due.After(w.now) {
		p := w.post[0]
		if w.post = w.post[1:]; p.replaces != nil {
			p.replaces.label, p.replaces.raw = p.label, p.raw
			continue
		}
		p.folder.add(p.mail)
		p.to.arrived++
	}
}
