package ui

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

func (s *settings) showStaff(list lwe.StaffList, err error) {
	if err != nil {
		s.staff.Set(kit.Banner(look.Bad, explain(err)))
		return
	}
	s.staff.Show(list, func() kit.Object {
		about := lang.L("Some paths find people in it, such as your manager. Import it from a CSV file.")
		if len(list.People) > 0 {
			about = joined(fmt.Sprintf(lang.L("People: %d"), len(list.People)),
				fmt.Sprintf(lang.L("imported %s"), moment(list.Imported)))
		}
		return setting(lang.L("Staff list"), about, kit.Row(8,
			when(len(list.People) > 0, link("", lang.L("Show"), func() { s.browseStaff(list) })),
			button(lang.L("Import…"), func() { s.importStaff(len(list.People) > 0) })))
	})
}

func (s *settings) importStaff(replaces bool) {
	d := s.desk
	file := d.app.fileBox()
	var list lwe.StaffList
	submits(file, d.app.ask(question{
		title: lang.L("Import a staff list"), verb: lang.L("Import"),
		body: []kit.Object{
			kit.Para(lang.L("Save it from your spreadsheet as CSV: a row for each person, under headings such as "+
				"Name, Email, Manager and Skills."), kit.Body),
			when(replaces, kit.Para(lang.L("It replaces the list that you have."), kit.Body)),
			kit.Field(lang.L("CSV file"), file)},
		prepare: func() func() error {
			path := file.Text
			return func() (err error) {
				list, err = d.engine.ImportStaff(path)
				return err
			}
		},
		done: func() {
			d.refresh()
			s.browseStaff(list)
		},
	}))
}

// browseStaff shows the people, after any rows that an import has just left out.
func (s *settings) browseStaff(list lwe.StaffList) {
	var skipped kit.Object
	if len(list.Skipped) > 0 {
		skipped = kit.Banner(look.Warn, lang.L("Some rows were left out."),
			kit.Each(2, list.Skipped, func(why string) kit.Object { return kit.Prose(sentence(why), kit.Body) }))
	}
	people, search := kit.NewSlot(), kit.NewEntry(lang.L("A name, an address or anything else"))
	search.OnChanged = func(text string) {
		found := filter(list.People, func(p lwe.StaffMember) bool {
			return slices.ContainsFunc(append([]string{p.Name, p.Address}, p.Cells...), func(cell string) bool {
				return strings.Contains(strings.ToLower(cell), strings.ToLower(strings.TrimSpace(text)))
			})
		})
		people.Set(kit.Column(0, when(len(found) == 0, kit.Para(lang.L("Nobody matches."), kit.Muted)),
			kit.Each(10, found, func(p lwe.StaffMember) kit.Object { return staffLine(list.Columns, p) })))
	}
	search.OnChanged("")
	s.desk.app.dialog(lang.L("Staff list"), nil, skipped, kit.Field(lang.L("Search"), search), people.Box)
}

func staffLine(columns []string, p lwe.StaffMember) kit.Object {
	var facts []string
	for i, cell := range p.Cells {
		if cell != "" {
			facts = append(facts, columns[i]+": "+cell)
		}
	}
	return kit.TopRow(10, kit.Avatar(p.Address, 32), kit.Grow(kit.Column(0,
		kit.Line(joined(p.Name, p.Address), kit.Body), kit.Prose(joined(facts...), kit.Small))))
}
