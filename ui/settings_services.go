package ui

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// serviceSettings is the part of the Settings page that says what documents may do on this computer.
type serviceSettings struct {
	desk           *desk
	device, grants *kit.Slot
}

// servicesSection returns that part, and has it reloaded with the page.
func (s *settings) servicesSection() (kit.Object, []func()) {
	d, part := s.desk, &serviceSettings{desk: s.desk, device: kit.NewSlot(), grants: kit.NewSlot()}
	return kit.Column(14, part.device.Box, part.grants.Box), []func(){
		reloader(d.ctx, d.app, always(d.engine.Device), part.showDevice),
		reloader(d.ctx, d.app, always(d.engine.Grants), part.showGrants),
	}
}

// choice is a switch between values, given with their names in turn.
func choice(chosen string, changed func(string), pairs ...string) kit.Object {
	var values, names []string
	for pair := range slices.Chunk(pairs, 2) {
		values, names = append(values, pair[0]), append(names, pair[1])
	}
	return kit.NewSwitch(max(slices.Index(values, chosen), 0), func(i int) { changed(values[i]) }, names...)
}

func yesOrNo(yes bool, changed func(bool)) kit.Object {
	return choice(fmt.Sprint(yes), func(value string) { changed(value == "true") }, "true", lang.L("Yes"), "false", lang.L("No"))
}

func (s *serviceSettings) showDevice(device lwe.Device, err error) {
	if err != nil {
		s.device.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	s.device.Show(device, func() kit.Object {
		addTool := kit.Row(8, button(lang.L("Add a program…"), func() { s.addTool(false) }),
			button(lang.L("Add a converter…"), func() { s.addTool(true) }))
		return kit.Column(14,
			kit.Section(lang.L("What documents may do here"), nil, s.network(device), s.limits(device.Limits)),
			kit.Section(lang.L("Programs and databases for documents"), nil,
				setting(lang.L("Programs"), lang.L("They open or convert a document's files."), addTool),
				kit.Each(10, device.Tools, s.tool),
				setting(lang.L("Databases"), lang.L("A path only names one. Its password stays on this computer."),
					button(lang.L("Add a database…"), s.addDatabase)),
				kit.Each(10, device.Databases, s.database)))
	})
}

func (s *serviceSettings) network(device lwe.Device) kit.Object {
	if device.Network == "offline" {
		return setting(lang.L("This network"), lang.L("This computer is offline."), nil)
	}
	label := func(kind string, metered bool) {
		s.desk.do("", func() error { return s.desk.engine.LabelNetwork(kind, metered) })
	}
	return kit.Column(12,
		setting(lang.L("This network"), fmt.Sprintf(lang.L("This computer is %s. LWE remembers each network."), device.Situation),
			choice(device.Network, func(kind string) { label(kind, device.Metered) },
				"public", lang.L("Public"), "home", lang.L("Home"), "office", lang.L("Office"))),
		setting(lang.L("It is metered"), lang.L("You pay by volume, as on a phone."),
			yesOrNo(device.Metered, func(metered bool) { label(device.Network, metered) })))
}

func (s *serviceSettings) limits(limits lwe.DeviceLimits) kit.Object {
	set := func(change func(*lwe.DeviceLimits)) {
		changed := limits
		change(&changed)
		s.desk.do("", func() error { return s.desk.engine.SetDeviceLimits(changed) })
	}
	return kit.Column(12,
		setting(lang.L("Networks to use"), lang.L("Each includes those to its left."),
			choice(limits.Network, func(v string) { set(func(l *lwe.DeviceLimits) { l.Network = v }) }, "none", lang.L("None"),
				"office", lang.L("Office"), "trusted", lang.L("Home"), "unmetered", lang.L("Unmetered"), "any", lang.L("Any"))),
		setting(lang.L("Memory and time"), lang.L("The most that a document can bargain for."),
			choice(limits.Resources, func(v string) { set(func(l *lwe.DeviceLimits) { l.Resources = v }) },
				"low", lang.L("Low"), "normal", lang.L("Normal"), "high", lang.L("High"))),
		setting(lang.L("Use my programs"), lang.L("Each path still has to ask you."),
			yesOrNo(limits.Tools, func(v bool) { set(func(l *lwe.DeviceLimits) { l.Tools = v }) })),
		setting(lang.L("Remember this kind of computer"), lang.L("A document carries what was agreed here, where others in its thread can read it."),
			yesOrNo(limits.Memory, func(v bool) { set(func(l *lwe.DeviceLimits) { l.Memory = v }) })))
}

func (s *serviceSettings) remover(name string, remove func(string) error) kit.Object {
	return kit.NewButton(kit.Tool, look.Bin, fmt.Sprintf(lang.L("Remove %s"), name), func() {
		s.desk.app.ask(question{
			title: fmt.Sprintf(lang.L("Remove %s?"), name), verb: lang.L("Remove"), danger: true,
			body:    []kit.Object{kit.Para(lang.L("Documents can then no longer use it."), kit.Body)},
			prepare: just(func() error { return remove(name) }), done: s.desk.saying(""),
		})
	})
}

func (s *serviceSettings) tool(t lwe.Tool) kit.Object {
	beside := kit.Chip(kit.Status{Text: lang.L("Found by LWE"), Tone: look.Neutral})
	if !t.Found {
		beside = s.remover(t.Name, s.desk.engine.RemoveTool)
	}
	name := t.Name
	if t.To == "" {
		name = joined(sentence(strings.Replace(name, "wordprocessor", lang.L("word processor"), 1)), strings.Join(t.Endings, ", "))
	}
	return badgeLine(look.File, look.Neutral, name, strings.Join(t.Command, " "), beside)
}

func (s *serviceSettings) database(database lwe.Database) kit.Object {
	return badgeLine(look.Folder, look.Neutral, database.Name, database.URL, s.remover(database.Name, s.desk.engine.RemoveDatabase))
}

var argument = regexp.MustCompile(`"[^"]*"|\S+`)

func (s *serviceSettings) addTool(converter bool) {
	d := s.desk
	kind, from, to := kit.NewEntry("spreadsheet"), kit.NewEntry("xlsx, ods"), kit.NewEntry("pdf")
	program, arguments := d.app.fileBox(), kit.NewEntry("{file}")
	title, hint := lang.L("Add a program"), lang.L("{file} stands for the file.")
	what := kit.Column(14, kit.Field(lang.L("Kind"), kind,
		kit.Para(lang.L("spreadsheet, wordprocessor, presentation, editor, pdf, image, or a MIME type"), kit.Small)),
		kit.Field(lang.L("Endings of its files"), from, kit.Para(lang.L("Leave this empty for the usual ones."), kit.Small)))
	if converter {
		title, hint = lang.L("Add a converter"), lang.L("{file} stands for the file, and {output} or {folder} for where the result goes.")
		what = kit.Grid(200, 10, kit.Field(lang.L("From"), from), kit.Field(lang.L("To"), to))
	}
	submits(arguments, d.app.ask(question{
		title: title, verb: lang.L("Save"),
		body: []kit.Object{what, kit.Field(lang.L("Program"), program), kit.Field(lang.L("Arguments"), arguments, kit.Para(hint, kit.Small))},
		prepare: func() func() error {
			t := lwe.Tool{Name: kind.Text, To: strings.TrimSpace(to.Text), Command: []string{strings.Trim(program.Text, ` "`)}}
			t.Endings = strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(from.Text))
			for _, word := range argument.FindAllString(arguments.Text, -1) {
				t.Command = append(t.Command, strings.Trim(word, `"`))
			}
			return func() error {
				if converter && t.To == "" {
					return errors.New(lang.L("say what the converter makes, under “To”"))
				}
				_, err := d.engine.AddTool(t)
				return err
			}
		},
		done: d.saying(""),
	}))
}

func (s *serviceSettings) addDatabase() {
	d := s.desk
	name, address := kit.NewEntry(lang.L("As the path calls it")), kit.NewEntry("postgres://ann@db.example.org/stock")
	password := kit.NewPassword()
	submits(password, d.app.ask(question{
		title: lang.L("Set up a database"), verb: lang.L("Test and save"), slow: true,
		body: []kit.Object{
			kit.Para(lang.L("A path that you allow to use it can do what this user can. Choose one with few rights."), kit.Body),
			kit.Field(lang.L("Name"), name), kit.Field(lang.L("Address of the PostgreSQL database"), address),
			kit.Field(lang.L("Password"), password)},
		prepare: func() func() error {
			database, secret := lwe.Database{Name: name.Text, URL: address.Text}, password.Text
			return func() error {
				_, err := d.engine.AddDatabase(d.app.ctx, database, secret)
				return err
			}
		},
		done: d.saying(lang.L("The database is set up")),
	}))
}

func (s *serviceSettings) showGrants(grants []lwe.Grant, err error) {
	if err != nil {
		s.grants.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	d := s.desk
	s.grants.Show(grants, func() kit.Object {
		return kit.Section(lang.L("Permissions that you have given or refused"), nil, kit.Each(14, grants, func(g lwe.Grant) kit.Object {
			revoke := link("", lang.L("Take back"), func() {
				d.do(lang.L("You will be asked again"), func() error { return d.engine.Revoke(g.ID) })
			})
			return kit.Column(4, badgeLine(look.Shield, look.Neutral, g.Path, grantSource(g), revoke),
				indented(kit.Each(4, g.Permissions, permissionLine)))
		}))
	})
}
