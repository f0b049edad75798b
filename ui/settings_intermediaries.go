package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (s *settings) showIntermediaries(all []lwe.Intermediary, err error) {
	if err != nil {
		s.intermediaries.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	s.intermediaries.Show(all, func() kit.Object {
		add := button(lang.L("Add…"), func() { s.addIntermediary(lwe.Intermediary{}) })
		return kit.Column(12,
			setting(lang.L("Intermediaries"), lang.L("WebDAV folders through which tasks go to contractors."), add),
			kit.Each(10, all, s.intermediary))
	})
}

func (s *settings) intermediary(i lwe.Intermediary) kit.Object {
	return badgeLine(look.Folder, look.Neutral, i.Name, joined(i.URL, i.User),
		link("", lang.L("Edit…"), func() { s.addIntermediary(i) }),
		kit.NewButton(kit.Tool, look.Bin, fmt.Sprintf(lang.L("Remove %s"), i.Name), func() { s.removeIntermediary(i) }))
}

// addIntermediary starts from one that is known, if that is to be changed.
func (s *settings) addIntermediary(known lwe.Intermediary) {
	d := s.desk
	name, address := kit.NewEntry(lang.L("As the path calls it")), kit.NewEntry("https://dav.example.org/jobs")
	user, password, ca := kit.NewEntry(lang.L("If it needs one")), kit.NewPassword(), d.app.fileBox()
	name.Text, address.Text, user.Text = known.Name, known.URL, known.User
	submits(password, d.app.ask(question{
		title: lang.L("Set up an intermediary"), verb: lang.L("Test and save"), slow: true,
		body: []kit.Object{
			kit.Para(lang.L("Whoever can read this folder can read the fields and files of the tasks that go there."),
				kit.Body),
			kit.Field(lang.L("Name"), name), kit.Field(lang.L("Address of the WebDAV folder"), address),
			kit.Grid(200, 10, kit.Field(lang.L("User name"), user), kit.Field(lang.L("Password"), password)),
			kit.Field(lang.L("CA file"), ca,
				kit.Para(lang.L("Only for a server with its own certificate."), kit.Small))},
		prepare: func() func() error {
			i := lwe.Intermediary{Name: name.Text, URL: address.Text, User: strings.TrimSpace(user.Text), CA: known.CA}
			secret, caFile := password.Text, ca.Text
			return func() error {
				if caFile != "" {
					certificates, err := readSmall(caFile)
					if err != nil {
						return err
					}
					i.CA = string(certificates)
				}
				_, err := d.engine.AddIntermediary(d.app.ctx, i, secret)
				return err
			}
		},
		done: d.saying(lang.L("The intermediary is set up")),
	}))
}

func (s *settings) removeIntermediary(i lwe.Intermediary) {
	d := s.desk
	d.app.ask(question{
		title: fmt.Sprintf(lang.L("Remove %s?"), i.Name), verb: lang.L("Remove"), danger: true,
		body:    []kit.Object{kit.Para(lang.L("LWE sends no more tasks there, and forgets its password."), kit.Body)},
		prepare: just(func() error { return d.engine.RemoveIntermediary(i.Name) }), done: d.saying(""),
	})
}
