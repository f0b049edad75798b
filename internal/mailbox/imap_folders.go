package mailbox

import (
	"context"
	"slices"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// use is what a folder is to LWE. Folders are read in this order.
type use int

const (
	useInbox use = iota
	useJunk
	useOrdinary
	useOurs
	useTrash
	useNone
)

type folder struct {
	name   string
	use    use
	status status
}

func (f folder) watched() bool { return f.use < useTrash }

// status is what STATUS says of a folder. A figure that the server left out is 0.
type status struct {
	validity uint32
	next     imap.UID
	mails    uint32
}

func statusOf(data *imap.StatusData) status {
	if data == nil {
		return status{}
	}
	s := status{validity: data.UIDValidity, next: data.UIDNext}
	if data.NumMessages != nil && s.next == 0 { // Otherwise each mail that the person deletes would look like news.
		s.mails = *data.NumMessages
	}
	return s
}

func statusWanted() *imap.StatusOptions {
	return &imap.StatusOptions{UIDValidity: true, UIDNext: true, NumMessages: true}
}

func (m *imapBox) folder(name string) (folder, bool) {
	i := slices.IndexFunc(m.folders, func(f folder) bool { return f.name == name })
	if i < 0 {
		return folder{}, false
	}
	return m.folders[i], true
}

// survey is [imapBox.list], but where no folder is open it opens the inbox first, in the same round trip. Dovecot reads
// the name of every mail in a Maildir to give the status of an inbox that is not open.
func (m *imapBox) survey(ctx context.Context) error {
	if m.open != "" {
		return m.list(ctx)
	}
	var opening *imapclient.SelectCommand
	if err := m.do(ctx, func() error {
		opening = m.client.Select(inbox, &imap.SelectOptions{ReadOnly: true})
		return nil
	}); err != nil {
		return err
	}
	if err := m.list(ctx); err != nil {
		return err
	}
	return m.do(ctx, func() error {
		data, err := opening.Wait()
		if err == nil {
			m.open, m.opened = inbox, *data
			m.folders[0].status = status{validity: data.UIDValidity, next: data.UIDNext}
		} else if refused(err) {
			return nil // Whoever needs the inbox tries again, and says why.
		}
		return err
	})
}

// list learns the folders and their status: in one round trip with LIST-STATUS (RFC 5819), and otherwise in two.
func (m *imapBox) list(ctx context.Context) error {
	return m.do(ctx, func() error {
		var spaces *imapclient.NamespaceCommand
		if m.spaces == nil && m.has(imap.CapNamespace) {
			spaces = m.client.Namespace()
		}
		options := &imap.ListOptions{ReturnSpecialUse: m.has(imap.CapSpecialUse) && m.has(imap.CapListExtended)}
		if m.has(imap.CapListStatus) {
			options.ReturnStatus = statusWanted()
		}
		listed, err := m.client.List("", "*", options).Collect()
		if refused(err) {
			listed, err = m.client.List("", "*", nil).Collect()
		}
		if err != nil {
			return err
		}
		if spaces != nil {
			if m.spaces, err = spaces.Wait(); err != nil && !refused(err) {
				return err
			}
		}
		m.folders = sortFolders(listed, m.spaces)
		return m.askStatus()
	})
}

func (m *imapBox) askStatus() error {
	asked := map[int]*imapclient.StatusCommand{}
	for i, f := range m.folders {
		if f.watched() && f.status == (status{}) {
			asked[i] = m.client.Status(f.name, statusWanted())
		}
	}
	for i, command := range asked {
		data, err := command.Wait()
		if err != nil && !refused(err) {
			return err
		}
		m.folders[i].status = statusOf(data)
	}
	return nil
}

// sortFolders decides the use of each folder. The inbox is always there, whether listed or not.
func sortFolders(listed []*imap.ListData, spaces *imap.NamespaceData) []folder {
	folders := []folder{{name: inbox, use: useInbox}}
	var bins []string
	for _, data := range listed {
		f := folder{name: data.Mailbox, use: useOf(data, spaces), status: statusOf(data.Status)}
		if strings.EqualFold(f.name, inbox) {
			folders[0].status = f.status
			continue
		}
		if f.use == useTrash && data.Delim != 0 {
			bins = append(bins, f.name+string(data.Delim))
		}
		folders = append(folders, f)
	}
	for i, f := range folders {
		if slices.ContainsFunc(bins, func(bin string) bool { return strings.HasPrefix(f.name, bin) }) {
			folders[i].use = useTrash
		}
	}
	slices.SortStableFunc(folders, func(a, b folder) int { return int(a.use - b.use) })
	return folders
}

// useOf goes by special-use flag (RFC 6154, RFC 8457), and failing that by name.
func useOf(data *imap.ListData, spaces *imap.NamespaceData) use {
	flagged := func(attrs ...imap.MailboxAttr) bool {
		return slices.ContainsFunc(data.Attrs, func(has imap.MailboxAttr) bool {
			return slices.ContainsFunc(attrs, func(a imap.MailboxAttr) bool {
				return strings.EqualFold(string(a), string(has))
			})
		})
	}
	switch {
	case foreign(data.Mailbox, spaces), flagged(imap.MailboxAttrNoSelect, imap.MailboxAttrNonExistent,
		imap.MailboxAttrSent, imap.MailboxAttrDrafts, imap.MailboxAttrAll, imap.MailboxAttrFlagged,
		imap.MailboxAttrImportant):
		return useNone
	case flagged(imap.MailboxAttrTrash):
		return useTrash
	case flagged(imap.MailboxAttrJunk):
		return useJunk
	}
	name := strings.ToLower(strings.TrimPrefix(data.Mailbox, personalPrefix(spaces)))
	for _, parent := range []string{"inbox", "[gmail]", "[google mail]"} {
		name = strings.TrimPrefix(name, parent+string(data.Delim))
	}
	return useByName(name)
}

func useByName(name string) use {
	switch name {
	case strings.ToLower(Folder):
		return useOurs
	case "junk", "spam", "junk e-mail", "junk email", "junk mail", "junk-e-mail", "bulk", "bulk mail", "spamverdacht",
		"courrier indésirable", "correo no deseado", "posta indesiderata", "ongewenste e-mail", "спам", "垃圾邮件",
		"迷惑メール":
		return useJunk
	case "trash", "bin", "deleted", "deleted items", "deleted messages", "papierkorb", "gelöschte elemente",
		"gelöschte objekte", "corbeille", "éléments supprimés", "papelera", "elementos eliminados", "cestino",
		"posta eliminata", "prullenbak", "verwijderde items", "lixeira", "корзина", "已删除", "ゴミ箱":
		return useTrash
	case "sent", "sent items", "sent mail", "sent messages", "sent-mail", "outbox", "gesendet", "gesendete elemente",
		"gesendete objekte", "envoyés", "éléments envoyés", "enviados", "elementos enviados", "posta inviata",
		"verzonden items", "отправленные", "已发送", "送信済み",
		"drafts", "draft", "entwürfe", "brouillons", "borradores", "bozze", "concepten", "rascunhos", "черновики",
		"草稿箱", "下書き", "all mail":
		return useNone
	}
	return useOrdinary
}

// personalPrefix is what the names of the person's folders start with, such as "INBOX." (RFC 2342).
func personalPrefix(spaces *imap.NamespaceData) string {
	if spaces == nil || len(spaces.Personal) == 0 {
		return ""
	}
	return spaces.Personal[0].Prefix
}

// foreign reports whether a folder is another user's or a public one. Cyrus gives the public ones the empty prefix.
func foreign(name string, spaces *imap.NamespaceData) bool {
	if spaces == nil {
		return false
	}
	longest := func(list []imap.NamespaceDescriptor) int {
		n := -1
		for _, space := range list {
			if strings.HasPrefix(name+string(space.Delim), space.Prefix) {
				n = max(n, len(space.Prefix))
			}
		}
		return n
	}
	return max(longest(spaces.Other), longest(spaces.Shared)) > longest(spaces.Personal)
}
