package ui

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/autostart"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
	"example.org/lwe/ui/internal/translation"
)

const languageKey = "language"

// surroundings is what the settings ask the system.
type surroundings struct {
	tray, atLogin bool
	languages     []string
}

// desktopSection is how the app looks, and how it behaves on the desktop.
func (s *settings) desktopSection() (section kit.Object, reload func()) {
	d, a := s.desk, s.desk.app
	preferences, rows := a.fyne.Preferences(), kit.NewSlot()
	modes := []string{"", "light", "dark"}
	themes := kit.NewSwitch(max(slices.Index(modes, a.theme), 0), func(i int) { a.setTheme(modes[i]) },
		lang.L("System"), lang.L("Light"), lang.L("Dark"))
	announces := kit.NewSwitch(preferences.Int(announcesKey), func(i int) { preferences.SetInt(announcesKey, i) },
		lang.L("With titles"), lang.L("Without"), lang.L("Off"))
	closing := kit.NewSwitch(position(preferences.Bool(quitOnCloseKey)), func(i int) { preferences.SetBool(quitOnCloseKey, i == 1) },
		lang.L("Stay in the tray"), lang.L("Quit"))
	atLogin := kit.NewSwitch(0, func(i int) {
		d.do("", func() error {
			if i == 1 {
				return autostart.Enable(a.program, d.engine.Home())
			}
			return autostart.Disable(d.engine.Home())
		})
	}, lang.L("Off"), lang.L("On"))
	reload = reloader(d.ctx, a, always(func() (found surroundings, err error) {
		var state autostart.State
		if a.program != "" {
			state, err = autostart.Read(d.engine.Home())
		}
		return surroundings{a.desktop.HasTray(), state.Enabled, a.shelf().Languages()}, err
	}), func(found surroundings, err error) {
		atLogin.Choose(position(found.atLogin))
		rows.Show([]any{found.tray, found.languages, err}, func() kit.Object {
			closes := setting(lang.L("When the window is closed"), lang.L("In the tray, LWE goes on fetching, sending and watching deadlines."), closing)
			if !found.tray {
				closes = setting(lang.L("When the window is closed"),
					lang.L("LWE quits, because this desktop has no tray. To keep it working, minimise the window."), nil)
			}
			var problem kit.Object
			if err != nil {
				problem = kit.Banner(look.Bad, explain(err))
			}
			return kit.Column(12, when(len(a.people) == 1, closes), problem, s.languageSetting(found.languages))
		})
	})
	return kit.Section(lang.L("The app"), nil, setting(lang.L("Theme"), "", themes),
		setting(lang.L("Notifications"), lang.L("For new tasks, lateness and trouble; at most one a minute."), announces),
		when(a.program != "", setting(lang.L("Start at login"), lang.L("Deadlines and guests' replies are looked after only while LWE runs."), atLogin)),
		rows.Box), reload
}

// position is that of a switch with two.
func position(second bool) int {
	if second {
		return 1
	}
	return 0
}

func (s *settings) languageSetting(languages []string) kit.Object {
	a := s.desk.app
	tags, names := append([]string{""}, languages...), []string{lang.L("As the system")}
	for _, tag := range languages {
		names = append(names, translation.Name(tag))
	}
	chooser := kit.NewChooser("", names, func(name string) { a.setLanguage(tags[slices.Index(names, name)]) })
	chooser.Selected = names[max(slices.Index(tags, a.language), 0)]
	save := link(look.Save, lang.L("Save the strings…"), func() {
		a.saveAs("en.json", func(w io.Writer) error {
			_, err := w.Write(translation.Catalogue())
			return err
		})
	})
	add := link(look.Plus, lang.L("Add a translation…"), func() { a.chooseFile(a.addTranslation, ".json") })
	return kit.Column(4, setting(lang.L("Language"), lang.L("To translate LWE, save its strings, fill them in and add the file."),
		kit.Wide(220, chooser.Outlined())), kit.Flow(4, save, add))
}

func (a *App) shelf() translation.Shelf {
	return translation.Shelf(filepath.Join(a.people[0].Engine.Home(), "translations"))
}

// loadLanguage reads a translation: for "", the one that suits the system.
func (a *App) loadLanguage(tag string) (*translation.Translation, error) {
	if tag == "" {
		if len(a.shelf().Languages()) == 1 {
			return nil, nil
		}
		tag = a.shelf().Closest(lang.SystemLocale().String())
	}
	return a.shelf().Load(tag)
}

// setLanguage makes the window anew in a language, at the settings.
func (a *App) setLanguage(tag string) {
	inOrder(a.ctx, a, func() (*translation.Translation, error) { return a.loadLanguage(tag) },
		func(t *translation.Translation, err error) {
			if err != nil {
				a.fail(err)
				return
			}
			a.language = tag
			a.fyne.Preferences().SetString(languageKey, tag)
			translation.Use(t)
			a.window.SetMainMenu(a.menu())
			a.tray = tray{}
			if d := a.desk; d != nil {
				a.leave()
				a.showDesk(d.person, d.accounts, settingsPage)
			}
			a.updateTray()
		})
}

func (a *App) addTranslation(file string) {
	var tag string
	inOrder(a.ctx, a, func() (t *translation.Translation, err error) {
		tag, t, err = a.shelf().Add(file)
		return t, err
	}, func(t *translation.Translation, err error) {
		if err != nil {
			a.fail(err)
			return
		}
		have, of := t.Coverage()
		unfit := kit.Banner(look.Warn, lang.L("These stay English, because their translations do not keep the placeholders that begin with a percent sign:"),
			kit.Each(4, t.Unfit, func(text string) kit.Object { return kit.Prose(text, kit.Code) }))
		var dialog *kit.Dialog
		dialog = a.dialog(translation.Name(tag), kit.NewButton(kit.Primary, "", lang.L("Use it now"), func() {
			dialog.Close()
			a.setLanguage(tag)
		}), kit.Para(fmt.Sprintf(lang.L("The translation has been added. It has %d of LWE's %d strings."), have, of), kit.Body),
			when(len(t.Unfit) > 0, unfit))
		if a.desk != nil {
			a.desk.refresh()
		}
	})
}
