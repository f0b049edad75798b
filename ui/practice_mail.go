package ui

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/practice"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// playerMail shows what a player of a practice would have been sent, the newest first.
type playerMail struct {
	plain
	player *playerPage
	mails  *kit.Slot
	footer *kit.Slot
}

func newPlayerMail(v *playerPage) *playerMail {
	m := &playerMail{player: v, mails: kit.NewSlot(), footer: kit.NewSlot()}
	m.name, m.object = lang.L("Mail"), sheet(m.mails.Box)
	if v.part.Engine == nil {
		m.object = withFooter(m.object, m.footer.Box)
	}
	return m
}

func (m *playerMail) refresh() {
	p, scene := m.player.part, m.player.stage.scene
	inbox := scene.Inbox(p.Address)
	m.mails.Show([]any{len(inbox), p.Notices}, func() kit.Object {
		if len(inbox)+len(p.Notices) == 0 {
			return kit.Empty(look.Letter, lang.L("No mail yet"), lang.L("What they would find in their inbox appears here."))
		}
		return kit.Column(14, kit.Section(lang.L("Notices in their LWE"), nil, kit.Each(8, p.Notices, noticeLine)),
			kit.Each(14, inbox, m.card))
	})
	letter, asked := scene.Letter(p.Address)
	m.footer.Show(letter.Number, func() kit.Object {
		if !asked {
			return kit.Para(lang.L("A guest has no LWE, and answers letters by plain reply."), kit.Small)
		}
		var buttons []kit.Object
		for _, answer := range letter.Answers {
			outcome, _, _ := strings.Cut(answer, "\n")
			buttons = append(buttons, button(fmt.Sprintf(lang.L("Reply “%s”…"), outcome), func() { m.reply(letter, answer) }))
		}
		return kit.EndFlow(8, buttons...)
	})
}

func noticeLine(n lwe.Notice) kit.Object {
	if n.Problem {
		return kit.Banner(look.Bad, advice(n.Text))
	}
	return kit.Banner(look.Accent, advice(n.Text))
}

func (m *playerMail) card(mail practice.Mail) kit.Object {
	from := fmt.Sprintf(lang.L("From %s"), m.player.stage.scene.Name(mail.From))
	return kit.Card(kit.Column(2, kit.Para(mail.Subject, kit.Strong), kit.Line(joined(from, moment(mail.At)), kit.Small)),
		kit.Prose(mail.Text, kit.Body),
		when(mail.Package, kit.Note(look.Lock, look.Muted, lang.L("The document is attached, for their LWE."))),
		kit.Each(8, mail.Files, m.attachment))
}

func (m *playerMail) attachment(file docpkg.Attachment) kit.Object {
	app := m.player.desk.app
	write := func(to io.Writer) error {
		_, err := to.Write(file.Content)
		return err
	}
	return fileLine(lwe.File{Name: file.Name, Size: int64(len(file.Content))}, app.previewLink(file.Name, write),
		link(look.Save, lang.L("Save a copy…"), func() { app.saveAs(file.Name, write) }))
}

// reply opens a reply as the guest's mail program would, with what the letter's button puts into it.
func (m *playerMail) reply(letter practice.Mail, answer string) {
	s, app := m.player.stage, m.player.desk.app
	text, list := kit.NewTextArea(""), kit.NewSlot()
	text.Text = answer + "\n\n"
	text.SetMinRowsVisible(6)
	var files []string
	add := link(look.Plus, lang.L("Attach a file…"), func() {
		app.chooseFile(func(file string) {
			files = append(slices.Clone(files), file)
			list.Set(kit.Each(4, files, func(file string) kit.Object { return kit.Note(look.File, look.Muted, filepath.Base(file)) }))
		})
	})
	app.ask(question{
		title: fmt.Sprintf(lang.L("Reply to %s"), s.scene.Name(letter.From)), verb: lang.L("Reply"),
		body: []kit.Object{kit.Field(lang.L("Their reply"), text,
			kit.Para(lang.L("Write what a guest might. A reply that is not clear waits for the thread's owner."), kit.Small)),
			list.Box, kit.Flow(0, add)},
		prepare: func() func() error {
			session, typed, attached := s.session, text.Text, files
			return func() error { return session.Reply(letter, typed, attached...) }
		},
		done: s.refresh,
	})
}

func (m *playerMail) proceed() { kit.FocusFirst(m.footer.Box) }
