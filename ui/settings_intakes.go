package ui

import (
	"errors"
	"fmt"
	"slices"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/form"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (s *settings) showIntakes(all []lwe.Intake, err error) {
	if err != nil {
		s.intakes.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	d := s.desk
	s.intakes.Show(all, func() kit.Object {
		add := button(lang.L("Set up…"), func() { fetch(d.ctx, d.app, d.engine.Library, s.addIntake) })
		return kit.Column(12,
			setting(lang.L("Starting by mail"), lang.L("An ordinary mail starts a thread, for applicants who install nothing."), add),
			kit.Each(10, all, func(i lwe.Intake) kit.Object {
				which := fmt.Sprintf(lang.L("Every new mail to %s"), i.To)
				if i.Subject != "" {
					which = fmt.Sprintf(lang.L("Mail to %s with “%s” in its subject"), i.To, i.Subject)
				}
				return badgeLine(look.Letter, look.Neutral, i.Path, which,
					kit.NewButton(kit.Tool, look.Bin, fmt.Sprintf(lang.L("Stop starting %s"), i.Path), func() {
						d.do(fmt.Sprintf(lang.L("Mail no longer starts %s"), i.Path), func() error { return d.engine.RemoveIntake(i.Path) })
					}))
			}))
	})
}

// addIntake offers each path of the library once for each role that the sender of a mail could get.
func (s *settings) addIntake(library []*lwe.Path, err error) {
	d := s.desk
	var names, senders, addresses []string
	var paths []*lwe.Path
	for _, path := range filter(library, func(p *lwe.Path) bool { return !p.Offered }) {
		for _, role := range path.SenderRoles() {
			if name := fmt.Sprintf(lang.L("%s, with the sender as %s"), path.Name, role); !slices.Contains(names, name) {
				names, senders, paths = append(names, name), append(senders, role), append(paths, path)
			}
		}
	}
	if err == nil && len(paths) == 0 {
		err = errors.New(lang.L("No path in your library has a guest role for whoever sends the mail. Add one on the Paths page."))
	}
	if err != nil {
		d.app.fail(err)
		return
	}
	for _, account := range d.accounts {
		addresses = append(append(addresses, account.Address), account.Aliases...)
	}
	var roles *form.Roles
	chosen, people := 0, kit.NewSlot()
	choose := func(name string) {
		chosen = slices.Index(names, name)
		roles = form.NewRoles(filter(paths[chosen].Roles, func(r patterns.Role) bool { return r.Name != senders[chosen] }),
			nil, d.addresses, func() {})
		people.Set(roles.Object)
	}
	which, to := kit.NewChooser("", names, choose), kit.NewChooser("", addresses, func(string) {})
	which.Selected, to.Selected = names[0], addresses[0]
	choose(names[0])
	subject := kit.NewEntry(lang.L("Such as “Application”"))
	submits(subject, d.app.ask(question{
		title: lang.L("Start a thread from each mail"), verb: lang.L("Start from now on"),
		body: []kit.Object{
			kit.Field(lang.L("Path"), which.Outlined()), kit.Field(lang.L("Mail to"), to.Outlined()),
			kit.Field(lang.L("Words in the subject"), subject,
				kit.Para(lang.L("Without any, every mail that a person writes to this address starts a thread."), kit.Small)),
			people.Box},
		prepare: func() func() error {
			path, intake := paths[chosen], lwe.Intake{To: to.Selected, Subject: subject.Text, Sender: senders[chosen], Roles: roles.Named()}
			return func() error {
				_, err := d.engine.AddIntake(path, intake)
				return err
			}
		},
		done: d.saying(lang.L("Such mail starts a thread while LWE runs on this computer")),
	}))
}
