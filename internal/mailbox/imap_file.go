package mailbox

import (
	"context"
	"slices"

	"github.com/emersion/go-imap/v2"
)

func (m *imapBox) File(ctx context.Context, places []string) error {
	if len(places) == 0 {
		return nil
	}
	// Without MOVE (RFC 6851), go-imap would copy and expunge, which can take the person's other mail with it.
	if err := m.prepare(ctx); err != nil || !m.has(imap.CapMove) {
		return err
	}
	groups := map[place][]imap.UID{}
	for _, text := range places {
		p, ok := parsePlace(text)
		if f, _ := m.folder(p.folder); ok && f.use != useOurs {
			from := place{folder: p.folder, validity: p.validity}
			groups[from] = append(groups[from], p.uid)
		}
	}
	for from, uids := range groups {
		if err := m.fileFrom(ctx, from, uids); err != nil {
			return err
		}
	}
	return nil
}

func (m *imapBox) fileFrom(ctx context.Context, from place, uids []imap.UID) error {
	err := m.enter(ctx, from.folder, imap.SelectOptions{})
	if m.absent(ctx, from.folder, err) {
		return nil
	}
	if err != nil || m.opened.UIDValidity != from.validity {
		return err
	}
	for some := range slices.Chunk(uids, batchMails) {
		present, err := m.uids(ctx, imap.UIDSetNum(some...))
		if err == nil && len(present) > 0 {
			err = m.intoOurs(ctx, func(ours string) error { return m.move(imap.UIDSetNum(present...), ours) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *imapBox) move(set imap.UIDSet, ours string) error {
	seen := &imap.StoreFlags{Op: imap.StoreFlagsAdd, Silent: true, Flags: []imap.Flag{imap.FlagSeen}}
	if err := m.client.Store(set, seen, nil).Close(); err != nil || !m.has(imap.CapMove) {
		return err
	}
	moved, err := m.client.Move(set, ours).Wait()
	if err != nil {
		return err
	}
	if arrived, ok := moved.DestUIDs.(imap.UIDSet); ok {
		uids, _ := arrived.Nums()
		for _, uid := range uids {
			m.noteOwn(place{ours, moved.UIDValidity, uid})
		}
	}
	return nil
}

func (m *imapBox) Append(ctx context.Context, raw []byte) error {
	if err := m.prepare(ctx); err != nil {
		return err
	}
	return m.intoOurs(ctx, func(ours string) error {
		command := m.client.Append(ours, int64(len(raw)), &imap.AppendOptions{Flags: []imap.Flag{imap.FlagSeen}})
		_, err := command.Write(raw)
		if closed := command.Close(); err == nil {
			err = closed
		}
		if err != nil && !refused(err) {
			return err
		}
		stored, err := command.Wait()
		if err == nil && stored.UID != 0 {
			m.noteOwn(place{ours, stored.UIDValidity, stored.UID})
		}
		return err
	})
}

// noteOwn remembers where UIDPLUS (RFC 4315) says that our own mail went, so that it is no news to Fetch or Wait.
func (m *imapBox) noteOwn(p place) {
	m.own[p] = true
	s, ok := m.known[p.folder]
	if m.known != nil && (!ok && p.uid == 1 || s.validity == p.validity && s.next == p.uid) {
		m.known[p.folder] = status{validity: p.validity, next: p.uid + 1}
	}
}

// intoOurs runs put with the name of Folder, which it creates if that is missing or has just been deleted.
func (m *imapBox) intoOurs(ctx context.Context, put func(ours string) error) error {
	if ours, ok := m.ours(); ok {
		if err := m.do(ctx, func() error { return put(ours) }); !m.absent(ctx, ours, err) {
			return err
		}
	}
	ours, err := m.createOurs(ctx)
	if err != nil {
		return err
	}
	return m.do(ctx, func() error { return put(ours) })
}

func (m *imapBox) ours() (string, bool) {
	i := slices.IndexFunc(m.folders, func(f folder) bool { return f.use == useOurs })
	if i < 0 {
		return "", false
	}
	return m.folders[i].name, true
}

func (m *imapBox) createOurs(ctx context.Context) (string, error) {
	// CREATE also fails where another device was quicker, so the list decides.
	failure := m.do(ctx, func() error { return m.client.Create(personalPrefix(m.spaces)+Folder, nil).Wait() })
	if failure != nil && !refused(failure) {
		return "", failure
	}
	if err := m.list(ctx); err != nil {
		return "", err
	}
	ours, ok := m.ours()
	if !ok && failure != nil {
		return "", failure
	}
	if !ok {
		ours = personalPrefix(m.spaces) + Folder
	}
	if err := m.do(ctx, func() error { return m.client.Subscribe(ours).Wait() }); err != nil && !refused(err) {
		return "", err
	}
	return ours, nil
}
