package mailbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"example.org/lwe/internal/dial"
)

const (
	// popPrefix and a mail's UIDL make both its place and the key of its mark.
	popPrefix = "pop3:"
	// peekLines fill a peek with lines of ordinary length.
	peekLines = 2000
	allLines  = 99_999_999
	// freshFor is how long the session of Dial serves the first Fetch. A session never sees mail that came after it
	// began, and some providers ration sign-ins.
	freshFor = 2 * time.Second
)

// popBox is a Mailbox over POP3. It never deletes, and holds no session between calls, since that locks the mailbox.
type popBox struct {
	target  dial.Target
	timing  timing
	session *popSession
	began   time.Time
	places  []string
	entries map[string]popEntry
	// inexactTop says that this server's TOP cannot stand in for RETR.
	inexactTop bool
}

func (m *popBox) connect(ctx context.Context) error {
	if m.session != nil && !m.session.conn.Lost() {
		return nil
	}
	session, err := openPOP(ctx, m.target)
	if err != nil {
		return err
	}
	m.session, m.began = session, m.timing.now()
	err = session.conn.Do(ctx, func() (err error) {
		m.places, m.entries, err = session.listing()
		return err
	})
	if err != nil {
		m.Close()
	}
	return err
}

// begin makes sure of a session that shows the mailbox as it is now.
func (m *popBox) begin(ctx context.Context) error {
	if m.timing.now().Sub(m.began) > freshFor || m.target.Server.Loopback() {
		m.Close()
	}
	return m.connect(ctx)
}

func (m *popBox) Fetch(ctx context.Context, marks Marks, filter Filter, take func(Batch) error) error {
	marks = maps.Clone(marks) // take may write to the caller's.
	if err := m.begin(ctx); err != nil {
		return err
	}
	defer m.Close()
	_, everything := marks[Everything]
	var items []*item
	for _, place := range m.places {
		if marks[place] == "" || everything {
			items = append(items, &item{place: place, marks: Marks{place: "read"}})
		}
	}
	r := &reading{source: m, filter: filter, take: take, now: m.timing.now()}
	if err := r.read(ctx, items); err != nil {
		return err
	}
	if err := r.retry(ctx, marks); err != nil {
		return err
	}
	for key := range marks {
		if _, there := m.entries[key]; key == Everything || strings.HasPrefix(key, popPrefix) && !there {
			r.mark(Marks{key: ""})
		}
	}
	return r.flush()
}

func (m *popBox) Refetch(ctx context.Context, places []string) ([]Mail, error) {
	if len(places) == 0 {
		return nil, nil
	}
	if err := m.begin(ctx); err != nil {
		return nil, err
	}
	defer m.Close()
	return refetch(ctx, m, places)
}

func (*popBox) loose(string) bool { return true }

func (m *popBox) reach(ctx context.Context, _ string) (bool, error) {
	err := m.connect(ctx)
	return err == nil, err
}

// get never cuts an answer, since POP3 cannot go on from an offset.
func (m *popBox) get(ctx context.Context, places []string, p portion, _ int) (map[string]answer, error) {
	got, held := map[string]answer{}, 0
	for _, place := range places {
		entry, there := m.entries[place]
		a := answer{size: entry.size, gone: !there, tooLarge: p == whole && entry.size > maxMail}
		if there && !a.tooLarge {
			err := m.session.conn.Do(ctx, func() (err error) {
				a.data, err = m.retrieve(entry, p)
				return err
			})
			if err != nil || len(a.data) == 0 {
				return got, err
			}
			a.tooLarge = len(a.data) > maxMail
		}
		got[place] = a
		if held += len(a.data); held > batchBytes {
			break
		}
	}
	return got, nil
}

// retrieve prefers TOP even for a whole mail, because Dovecot and others mark a mail as read on RETR. Some servers cut
// TOP short or lack it, so it counts only if its length is right.
func (m *popBox) retrieve(entry popEntry, p portion) ([]byte, error) {
	lines, limit := 0, peekSize
	switch p {
	case start:
		lines = peekLines
	case whole:
		lines, limit = allLines, maxMail+1
	}
	if p != whole || !m.inexactTop {
		data, err := m.session.text(fmt.Sprint("TOP ", entry.number, " ", lines), limit)
		if err != nil && !popRefused(err) || err == nil && (p != whole || int64(len(data)) == entry.size) {
			return data, err
		}
		m.inexactTop = m.inexactTop || err == nil
	}
	data, err := m.session.text(fmt.Sprint("RETR ", entry.number), limit)
	if end := bytes.Index(data, []byte("\r\n\r\n")); p == header && end >= 0 {
		data = data[:end+4]
	}
	return data, err
}

// File does nothing, since POP3 has no folders.
func (*popBox) File(context.Context, []string) error { return nil }

func (*popBox) Append(context.Context, []byte) error { return errors.ErrUnsupported }

func (m *popBox) Wait(ctx context.Context) error {
	m.Close()
	return pause(ctx, m.timing.poll)
}

func (m *popBox) Close() error {
	if m.session != nil {
		m.session.quit()
		m.session = nil
	}
	return nil
}
