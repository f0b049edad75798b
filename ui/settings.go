package ui

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

type settings struct {
	plain
	desk                     *desk
	accounts, checks, device *kit.Slot
	staff, intermediaries    *kit.Slot
	intakes                  *kit.Slot
	doctor                   *kit.Button
	reloads                  []func()
}

func newSettings(d *desk) *settings {
	s := &settings{desk: d, accounts: kit.NewSlot(), checks: kit.NewSlot(), device: kit.NewSlot()}
	s.staff, s.intermediaries = kit.NewSlot(), kit.NewSlot()
	s.intakes = kit.NewSlot()
	s.name, s.doctor = lang.L("Settings"), button(lang.L("Run Doctor"), s.runDoctor)
	desktop, reloadDesktop := s.desktopSection()
	rescan := button(lang.L("Rescan"), func() { d.do(lang.L("The mailbox is being read again"), s.rescan) })
	browsers := newWebSettings(d)
	services, reloads := s.servicesSection()
	absence, reloadCover := s.absenceSection()
	s.object = sheet(kit.Para(s.name, kit.Title), s.accounts.Box, desktop, absence,
		kit.Section(lang.L("Your key"), nil,
			setting(lang.L("Back up"), lang.L("With a backup and your mailbox, a new computer gets everything back."),
				button(lang.L("Back up…"), s.backUp)),
			setting(lang.L("Restore"), lang.L("Use a key backup, or an OpenPGP key that you already have."),
				button(lang.L("Restore…"), s.restore)),
			setting(lang.L("Change"), lang.L("Make a new key. Your contacts are told, and running threads go on."),
				button(lang.L("Change…"), s.changeKey))),
		kit.Section(lang.L("Your face"), nil, setting(lang.L("Faces and protected files"),
			lang.L("Register your face, share it, and protect or open single files."), button(lang.L("Manage"), func() { d.show(facesPage) }))),
		kit.Section(lang.L("Who does the work"), nil, s.staff.Box, s.intermediaries.Box, s.intakes.Box, s.device.Box),
		browsers.object,
		services,
		kit.Section(lang.L("If something is wrong"), nil,
			setting(lang.L("Doctor"), lang.L("Tests your accounts, your key and this computer."), s.doctor),
			s.checks.Box,
			setting(lang.L("Read the mailbox again"), lang.L("Looks for packages that may have been missed."), rescan)))
	s.reloads = []func(){
		browsers.reload, reloadCover, reloadDesktop,
		reloader(d.ctx, d.app, always(d.engine.AutomaticHere), s.showDevice),
		reloader(d.ctx, d.app, always(d.engine.Staff), s.showStaff),
		reloader(d.ctx, d.app, always(d.engine.Intermediaries), s.showIntermediaries),
		reloader(d.ctx, d.app, always(d.engine.Intakes), s.showIntakes),
	}
	s.reloads = append(s.reloads, reloads...)
	return s
}

func setting(name, about string, control kit.Object) kit.Object {
	return kit.Row(16, kit.Grow(kit.Column(0, kit.Para(name, kit.Body), kit.Para(about, kit.Small))), control)
}

func (s *settings) rescan() error {
	defer s.desk.engine.Wake()
	return s.desk.engine.Rescan()
}

func (s *settings) refresh() {
	d := s.desk
	s.accounts.Show(d.accounts, func() kit.Object {
		add := link(look.Plus, lang.L("Add an account"), func() { d.app.showLogin(d.person, nil, true) })
		return kit.Section(lang.L("Accounts"), add, kit.Each(14, d.accounts, s.account))
	})
	for _, reload := range s.reloads {
		reload()
	}
}

func (s *settings) account(account lwe.Account) kit.Object {
	d := s.desk
	aliases := ""
	if len(account.Aliases) > 0 {
		aliases = fmt.Sprintf(lang.L("Also: %s"), strings.Join(account.Aliases, ", "))
	}
	return kit.Column(2,
		personLine(account.Address, account.Address, joined(account.Receive, account.Send),
			link("", lang.L("Sign in again"), func() { d.app.showLogin(d.person, &account, true) }),
			kit.NewButton(kit.Tool, look.Bin, fmt.Sprintf(lang.L("Remove %s"), account.Address),
				func() { s.remove(account) })),
		indented(kit.Para(aliases, kit.Small), kit.Note(look.Lock, look.Muted, whereKept(account))))
}

func whereKept(account lwe.Account) string {
	if account.Secrets == "" {
		return ""
	}
	return fmt.Sprintf(lang.L("Your password or sign-in is kept in %s"), account.Secrets)
}

func (s *settings) remove(account lwe.Account) {
	d := s.desk
	d.app.ask(question{
		title: fmt.Sprintf(lang.L("Remove %s?"), account.Address), verb: lang.L("Remove"), danger: true,
		body: []kit.Object{kit.Para(lang.L("LWE stops using this mailbox and forgets its password. "+
			"Your mail is not touched."), kit.Body)},
		prepare: just(func() error { return d.engine.Logout(account.Address) }), done: d.saying(""),
	})
}

func (s *settings) showDevice(here bool, err error) {
	if err != nil {
		s.device.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	d := s.desk
	s.device.Show(here, func() kit.Object {
		control := kit.Chip(kit.Status{Text: lang.L("They run here"), Tone: look.Good})
		if !here {
			control = button(lang.L("Run them here"), func() { d.do("", d.engine.RunAutomaticHere) })
		}
		return setting(lang.L("Automatic activities"), lang.L("If you use several computers, one of them runs these."),
			control)
	})
}

func (s *settings) runDoctor() {
	d := s.desk
	s.doctor.Disable()
	s.checks.Set(kit.Well(kit.Para(lang.L("Testing…"), kit.Muted)))
	fetch(d.ctx, d.app, func() ([]lwe.Check, error) { return d.engine.Doctor(d.ctx), nil },
		func(checks []lwe.Check, _ error) {
			s.doctor.Enable()
			s.checks.Set(kit.Well(checkList(checks)))
			d.app.settle()
			kit.Reveal(s.checks.Box)
		})
}

func (s *settings) backUp() {
	d := s.desk
	first, second := kit.NewPassword(), kit.NewPassword()
	var backup []byte
	submits(second, d.app.ask(question{
		title: lang.L("Back up your key"), verb: lang.L("Save the backup…"),
		body: []kit.Object{
			kit.Para(lang.L("A passphrase protects the backup. "+
				"Nobody can recover it for you, so note it somewhere safe."), kit.Body),
			kit.Field(lang.L("Passphrase"), first), kit.Field(lang.L("The same again"), second)},
		prepare: func() func() error {
			passphrase, again := first.Text, second.Text
			return func() (err error) {
				if passphrase != again {
					return errors.New(lang.L("The two passphrases differ. Type them again."))
				}
				backup, err = d.engine.BackupKeys(passphrase)
				return err
			}
		},
		done: func() {
			d.app.saveAs("lwe-key-backup.asc", func(w io.Writer) error {
				_, err := w.Write(backup)
				return err
			})
		},
	}))
}

// whose asks which account is meant, where there are several.
func (s *settings) whose() (*kit.Chooser, kit.Object) {
	var addresses []string
	for _, account := range s.desk.accounts {
		addresses = append(addresses, account.Address)
	}
	chooser := kit.NewChooser("", addresses, nil)
	chooser.Selected = addresses[0]
	return chooser, when(len(addresses) > 1, kit.Field(lang.L("Account"), chooser.Outlined()))
}

func (s *settings) restore() {
	d := s.desk
	account, accountField := s.whose()
	file, passphrase := d.app.fileBox(), kit.NewPassword()
	submits(passphrase, d.app.ask(question{
		title: lang.L("Restore a key"), verb: lang.L("Use this key"),
		body: []kit.Object{kit.Para(lang.L("Your present key vouches for it, and your contacts are told."), kit.Body),
			accountField, kit.Field(lang.L("Key backup or OpenPGP key"), file),
			kit.Field(lang.L("Its passphrase"), passphrase)},
		prepare: func() func() error {
			address, path, secret := account.Selected, file.Text, passphrase.Text
			return func() error {
				key, err := readSmall(path)
				if err != nil {
					return err
				}
				return d.engine.UseKey(address, key, secret)
			}
		},
		done: d.saying(lang.L("The key is in use")),
	}))
}

func (s *settings) changeKey() {
	d := s.desk
	account, accountField := s.whose()
	d.app.ask(question{
		title: lang.L("Change your key?"), verb: lang.L("Make a new key"), danger: true,
		body: []kit.Object{kit.Para(lang.L("Your present key vouches for the new one, and your contacts are told. "+
			"Make a new backup afterwards, and restore it on your other computers."), kit.Body), accountField},
		prepare: func() func() error {
			address := account.Selected
			return func() error { return d.engine.ChangeKey(address) }
		},
		done: d.saying(lang.L("You have a new key. Back it up.")),
	})
}

// fileBox is a box for a file's path, which can be typed or chosen.
func (a *App) fileBox() *kit.Entry {
	box := kit.NewEntry(lang.L("Choose a file"))
	box.Offer(look.Folder, func() { a.chooseFile(box.SetText) })
	return box
}
