package mailbox

import (
	"context"
	"io"
	"slices"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

func (m *imapBox) loose(text string) bool {
	p, _ := parsePlace(text)
	f, listed := m.folder(p.folder)
	return listed && (f.use == useInbox || f.use == useJunk)
}

func (m *imapBox) reach(ctx context.Context, text string) (bool, error) {
	p, ok := parsePlace(text)
	if !ok {
		return false, nil
	}
	if err := m.connect(ctx); err != nil {
		return false, err
	}
	if m.open != p.folder {
		err := m.examine(ctx, p.folder)
		if m.absent(ctx, p.folder, err) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
	}
	return m.opened.UIDValidity == p.validity, nil
}

// fetchOptions never asks for ENVELOPE or BODYSTRUCTURE, where one malformed answer makes go-imap hang up, nor for
// HEADER.FIELDS, which GreenMail answers with nothing. PEEK leaves \Seen alone.
func fetchOptions(p portion, offset int) *imap.FetchOptions {
	section := &imap.FetchItemBodySection{Peek: true}
	switch {
	case p == header:
		section.Specifier = imap.PartSpecifierHeader
	case p == start:
		section.Partial = &imap.SectionPartial{Size: peekSize}
	case offset > 0:
		section.Partial = &imap.SectionPartial{Offset: int64(offset), Size: maxMail}
	}
	return &imap.FetchOptions{UID: true, RFC822Size: p == header, BodySection: []*imap.FetchItemBodySection{section}}
}

func (m *imapBox) get(ctx context.Context, places []string, p portion, offset int) (map[string]answer, error) {
	var set imap.UIDSet
	names := map[imap.UID]string{}
	for _, text := range places {
		at, _ := parsePlace(text)
		set.AddNum(at.uid)
		names[at.uid] = text
	}
	got := map[string]answer{}
	err := m.do(ctx, func() error {
		command := m.client.Fetch(set, fetchOptions(p, offset))
		held := 0
		for mail := command.Next(); mail != nil; mail = command.Next() {
			uid, a := readAnswer(mail, int64(maxMail-offset))
			// Sizes may be understated; what is beyond a batch is asked for again later.
			if (len(a.data) > 0 || a.tooLarge) && held <= batchBytes {
				got[names[uid]] = a
				held += len(a.data)
			}
			if a.cut { // Reading on would race with go-imap's own goroutine, which is about to end.
				return io.ErrUnexpectedEOF
			}
		}
		return command.Close()
	})
	if len(places) == 1 && len(got) == 0 && (err == nil || refused(err)) && m.expunged(ctx, set) {
		return map[string]answer{places[0]: {gone: true}}, nil
	}
	return got, err
}

// readAnswer checks the length itself, since go-imap passes off a literal that was cut short as complete.
func readAnswer(mail *imapclient.FetchMessageData, limit int64) (uid imap.UID, a answer) {
	for item := mail.Next(); item != nil; item = mail.Next() {
		switch item := item.(type) {
		case imapclient.FetchItemDataUID:
			uid = item.UID
		case imapclient.FetchItemDataRFC822Size:
			a.size = item.Size
		case imapclient.FetchItemDataBodySection:
			if item.Literal == nil {
				continue
			}
			if a.tooLarge = item.Literal.Size() > limit; a.tooLarge {
				continue
			}
			a.data = make([]byte, item.Literal.Size())
			if n, err := io.ReadFull(item.Literal, a.data); err != nil {
				a.data, a.cut = a.data[:n], true
				return uid, a
			}
		}
	}
	return uid, a
}

// expunged reports whether the server confirms that a mail is gone.
func (m *imapBox) expunged(ctx context.Context, set imap.UIDSet) bool {
	gone := false
	err := m.do(ctx, func() error {
		found, err := m.client.UIDSearch(&imap.SearchCriteria{UID: []imap.UIDSet{set}}, nil).Wait()
		gone = err == nil && !slices.ContainsFunc(found.AllUIDs(), set.Contains)
		return err
	})
	return err == nil && gone
}
