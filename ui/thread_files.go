package ui

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// filesOf shows the files as a step left them.
func (v *threadView) filesOf(s lwe.Step) kit.Object {
	const most = 5
	written := filter(v.revisions, func(r lwe.Revision) bool { return r.Step == s.ID })
	if len(written) == 0 {
		return nil
	}
	return kit.Pad(4, 10, kit.NewPanel(look.Page, look.Rule, 8), kit.Column(2,
		kit.Each(2, written[:min(most, len(written))], func(r lwe.Revision) kit.Object {
			return v.revisionLine(r, kit.NewIcon(look.File, look.Muted, 16), r.Name, joined(versionName(r), holding(r)))
		}),
		when(len(written) > most, kit.Para(fmt.Sprintf(lang.L("All %d files of this step are under Files, below."), len(written)), kit.Small))))
}

// showFiles lists each file as it is now, or was last, and on request every version of it.
func (v *threadView) showFiles() {
	var files [][]lwe.Revision
	for _, r := range v.revisions {
		if len(files) == 0 || files[len(files)-1][0].Name != r.Name {
			files = append(files, nil)
		}
		files[len(files)-1] = append(files[len(files)-1], r)
	}
	v.files.Show(files, func() kit.Object { return kit.Section(lang.L("Files"), nil, kit.Each(10, files, v.file)) })
}

func (v *threadView) file(versions []lwe.Revision) kit.Object {
	r := versions[len(versions)-1]
	if i := slices.IndexFunc(versions, func(r lwe.Revision) bool { return r.Latest }); i >= 0 {
		r = versions[i]
	}
	current := v.revisionLine(r, kit.Badge(look.File, look.Neutral, 32), r.Name, joined(versionName(r), holding(r), v.desk.who(r.By)))
	if len(versions) == 1 {
		return current
	}
	all := kit.NewSlot()
	var show func(open bool)
	show = func(open bool) {
		v.unfolded[r.Name] = open
		toggle := link(look.Down, fmt.Sprintf(lang.L("All %d versions"), len(versions)), func() { show(!open) })
		var list kit.Object
		if open {
			list = kit.Well(kit.Each(4, versions, v.revision))
		}
		all.Set(kit.Column(4, kit.Flow(0, toggle), list))
	}
	show(v.unfolded[r.Name])
	return kit.Column(2, current, kit.Inset(0, 0, 0, 32, all.Box))
}

func (v *threadView) revision(r lwe.Revision) kit.Object {
	name := joined(versionName(r), sentence(r.Title))
	if r.Void {
		name = joined(name, lang.L("Does not count"))
	}
	return v.revisionLine(r, kit.Avatar(r.By, 24), name, joined(sentence(v.desk.who(r.By)), moment(r.At), holding(r)))
}

// revisionLine is two lines about a version, and what can be done with it.
func (v *threadView) revisionLine(r lwe.Revision, picture kit.Object, first, second string) kit.Object {
	d := v.desk
	line := []kit.Object{picture, kit.Grow(kit.Column(0, kit.Para(first, kit.Body), kit.Para(second, kit.Small)))}
	if r.State == lwe.RevisionHere {
		write := func(to io.Writer) error { return d.engine.SaveVersion(v.id, r.Step, r.Name, to) }
		line = append(line, kit.Row(0, link("", lang.L("Open"), func() { v.openCopy(copyName(r), write) }),
			d.app.previewLink(r.Name, write),
			link(look.Save, lang.L("Save a copy…"), func() { d.app.saveAs(copyName(r), write) })))
	}
	return kit.Row(8, line...)
}

func versionName(r lwe.Revision) string {
	if r.State == lwe.RevisionRemoved {
		return lang.L("Removed")
	}
	return fmt.Sprintf(lang.L("Version %d"), r.Number)
}

// holding gives a version's size, or says why it cannot be opened.
func holding(r lwe.Revision) string {
	return map[lwe.RevisionState]string{
		lwe.RevisionHere: size(r.Size), lwe.RevisionLocked: lang.L("Opens after a face check"),
		lwe.RevisionAbsent: lang.L("Not on this computer"),
	}[r.State]
}

// copyName keeps a copy of an earlier version from being taken for the latest.
func copyName(r lwe.Revision) string {
	name := path.Base(r.Name)
	if r.Latest {
		return name
	}
	return fmt.Sprintf(lang.L("%s (version %d)"), strings.TrimSuffix(name, path.Ext(name)), r.Number) + path.Ext(name)
}
