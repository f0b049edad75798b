package ui

import (
	"io/fs"
	"sync"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/examples"
	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// galleryKey is that of the list's line for the templates.
const galleryKey = "templates"

// template is a built-in path, with the folder of which a copy can be made.
type template struct {
	path   *lwe.Path
	folder fs.FS
}

var templates = sync.OnceValue(func() (all []template) {
	for _, folder := range examples.All() {
		if path, _ := lwe.LoadPath(folder); path != nil {
			all = append(all, template{path, folder})
		}
	}
	return all
})

// gallery shows a card for each template.
func (n *newThread) gallery() page {
	var cards []kit.Object
	for _, t := range templates() {
		cards = append(cards, kit.Card(
			kit.Row(10, kit.Badge(look.Route, look.Accent, 32), kit.Line(t.path.Name, kit.Heading)),
			kit.Para(t.path.Description, kit.Muted),
			kit.Flow(4, button(lang.L("Use it"), func() { n.openTemplate(t) }), n.desk.tryButtons(t.path, t.folder))))
	}
	return &plain{name: lang.L("Templates"), object: sheet(
		kit.Para(lang.L("Templates"), kit.Title),
		kit.Para(lang.L("Use one as it is, practise it without sending anything, or change a copy to suit your office."), kit.Muted),
		kit.Grid(340, 14, cards...))}
}

func (n *newThread) openTemplate(t template) {
	n.add(t.path.ID, offer{path: t.path, name: t.path.Name, template: t.folder,
		source: kit.Status{Text: lang.L("Template"), Tone: look.Neutral}})
}

// tryButtons lead to a practice of a path and, if it is a template, to the designer with a copy.
func (d *desk) tryButtons(path *lwe.Path, template fs.FS) kit.Object {
	return kit.Row(4, link(look.People, lang.L("Practise"), func() { d.practise(path) }),
		when(template != nil, link(look.Copy, lang.L("Change a copy"), func() { d.newDesign(template) })))
}
