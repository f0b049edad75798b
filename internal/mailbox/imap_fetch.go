package mailbox

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
)

const (
	// folderPrefix starts the key of a folder's position.
	folderPrefix = "imap:"
	// unread stands instead of a position where a folder is still to be read whole.
	unread = "unread"
	// fetchedKey holds the day of the last Fetch that reached every folder.
	fetchedKey   = "fetched"
	lookBackDays = 30
)

// position is how far a folder has been read.
type position struct {
	validity uint32
	last     imap.UID
}

func (p position) String() string { return fmt.Sprint(p.validity, " ", p.last) }

func parsePosition(text string) (p position, ok bool) {
	_, err := fmt.Sscan(text, &p.validity, &p.last)
	return p, err == nil
}

// lookBack is the day from which to read a folder that has no valid position. SINCE ignores time zones.
func lookBack(marks Marks, now time.Time) time.Time {
	since := now.AddDate(0, 0, -lookBackDays)
	if last, err := time.Parse(time.DateOnly, marks[fetchedKey]); err == nil && last.AddDate(0, 0, -2).Before(since) {
		return last.AddDate(0, 0, -2)
	}
	return since
}

func (m *imapBox) Fetch(ctx context.Context, marks Marks, filter Filter, take func(Batch) error) error {
	marks = maps.Clone(marks) // take may write to the caller's.
	if err := m.connect(ctx); err != nil {
		return err
	}
	// STATUS may be out of date for the folder that is open (RFC 3501, 6.3.10).
	stale := m.open
	if err := m.survey(ctx); err != nil {
		return err
	}
	m.known = m.statuses()
	r := &reading{source: m, filter: filter, take: take, now: m.timing.now()}
	_, everything := marks[Everything]
	complete := true
	for _, f := range m.folders {
		if !f.watched() {
			continue
		}
		if f.name == stale {
			f.status = status{}
		}
		err := m.fetchFolder(ctx, r, f, marks)
		if refused(err) && f.use != useInbox { // One folder that cannot be opened must not hold up the others.
			complete = false
			r.batch.Unopened = append(r.batch.Unopened, Unopened{Name: f.name, Ours: f.use == useOurs, Err: err})
			if everything {
				r.mark(Marks{folderPrefix + f.name: unread})
			}
		} else if err != nil {
			return err
		}
	}
	if err := r.retry(ctx, marks); err != nil {
		return err
	}
	r.mark(m.closingMarks(marks, r.now, complete))
	return r.flush()
}

func (m *imapBox) closingMarks(marks Marks, now time.Time, complete bool) Marks {
	closing := Marks{}
	for key := range marks {
		name, isFolder := strings.CutPrefix(key, folderPrefix)
		if _, listed := m.folder(name); key == Everything || isFolder && !listed {
			closing[key] = ""
		}
	}
	if today := now.UTC().Format(time.DateOnly); marks[fetchedKey] != today && (complete || marks[fetchedKey] == "") {
		closing[fetchedKey] = today
	}
	return closing
}

func (m *imapBox) fetchFolder(ctx context.Context, r *reading, f folder, marks Marks) error {
	key := folderPrefix + f.name
	at, known := parsePosition(marks[key])
	_, everything := marks[Everything]
	for known && m.own[place{f.name, at.validity, at.last + 1}] {
		at.last++
	}
	if !known || everything || f.status.validity != at.validity || f.status.next != at.last+1 {
		var since time.Time
		if f.use != useOurs && !everything && marks[key] != unread {
			since = lookBack(marks, r.now)
		}
		var err error
		if at, err = m.readFolder(ctx, r, f.name, cursor{at, known && !everything, since, everything}); err != nil {
			return err
		}
	}
	if at.String() != marks[key] || everything {
		r.mark(Marks{key: at.String()})
	}
	if f.use == useInbox {
		m.inboxAt = at
	}
	return nil
}

// cursor says where to start reading a folder.
type cursor struct {
	at    position
	known bool
	// since applies where the position is unknown or no longer valid. Zero means the whole folder.
	since   time.Time
	withOwn bool
}

// readFolder reads what is new in a folder, and returns its new position.
func (m *imapBox) readFolder(ctx context.Context, r *reading, name string, c cursor) (position, error) {
	if err := m.connect(ctx); err != nil {
		return position{}, err
	}
	if err := m.examine(ctx, name); err != nil {
		return position{}, err
	}
	end, err := m.newest(ctx)
	if err != nil {
		return position{}, err
	}
	// A UIDNEXT that has gone back gives away a mailbox restored from a backup under its old UIDVALIDITY.
	if c.known && c.at.validity == end.validity && (m.opened.UIDNext == 0 || end.last >= c.at.last) {
		c.since, end.last = time.Time{}, max(end.last, c.at.last)
	} else {
		c.at.last = 0
	}
	uids, err := m.uidsAfter(ctx, c.at.last, c.since)
	if err != nil {
		return position{}, err
	}
	var items []*item
	for _, uid := range uids {
		end.last = max(end.last, uid)
		if p := (place{name, end.validity, uid}); c.withOwn || !m.own[p] {
			marks := Marks{folderPrefix + name: position{end.validity, uid}.String()}
			items = append(items, &item{place: p.String(), marks: marks})
		}
	}
	return end, r.read(ctx, items)
}

// uidsAfter lists the open folder's mails after last, in order; with since, only those received from that day on.
func (m *imapBox) uidsAfter(ctx context.Context, last imap.UID, since time.Time) (uids []imap.UID, err error) {
	if m.opened.NumMessages == 0 || m.opened.UIDNext == last+1 {
		return nil, nil
	}
	if !since.IsZero() {
		err = m.do(ctx, func() error {
			found, err := m.client.UIDSearch(&imap.SearchCriteria{Since: since}, nil).Wait()
			if err == nil {
				uids = found.AllUIDs()
			}
			return err
		})
	}
	if since.IsZero() || refused(err) {
		uids, err = m.uids(ctx, imap.UIDSet{{Start: last + 1}})
	}
	slices.Sort(uids)
	// "n:*" names the newest mail even where that is older than n (RFC 9051, 6.4.9).
	return slices.DeleteFunc(slices.Compact(uids), func(uid imap.UID) bool { return uid <= last }), err
}

func (m *imapBox) Refetch(ctx context.Context, places []string) ([]Mail, error) {
	if err := m.prepare(ctx); err != nil {
		return nil, err
	}
	return refetch(ctx, m, places)
}

// prepare makes sure of a connection and a list of folders.
func (m *imapBox) prepare(ctx context.Context) error {
	if err := m.connect(ctx); err != nil || m.folders != nil {
		return err
	}
	return m.list(ctx)
}
