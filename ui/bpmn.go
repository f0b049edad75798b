package ui

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"unicode"
	"unicode/utf8"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/patterns/bpmn"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

const notesWidth = 720

// importedModel is a BPMN model as a path's folder.
type importedModel struct {
	folder   fs.FS
	notes    []bpmn.Note
	warnings []patterns.Finding
}

func readModel(file string) (importedModel, error) {
	yaml, notes, err := lwe.ImportBPMN(file)
	if err != nil {
		return importedModel{}, err
	}
	folder := fstest.MapFS{"path.yaml": {Data: yaml}}
	_, warnings := lwe.LoadPath(folder)
	return importedModel{folder, notes, warnings}, nil
}

// importBPMN shows how a model differs from the path that it would become, and then opens that in the designer.
func (d *desk) importBPMN(file string) {
	fetch(d.ctx, d.app, func() (importedModel, error) { return readModel(file) }, func(model importedModel, err error) {
		if err != nil {
			d.app.dialog(lang.L("This model cannot be imported"), nil, kit.Banner(look.Bad, strings.Replace(err.Error(), file, filepath.Base(file), 1)))
			return
		}
		summary := lang.L("The model becomes a path just as it is drawn.")
		if len(model.notes) > 0 {
			summary = lang.L("The model becomes a path that differs from it in the places below. This list stays at the top of the path's file.")
		}
		d.confirmNotes(fmt.Sprintf(lang.L("Import %s"), filepath.Base(file)), lang.L("Open in the designer"),
			func() { d.newDesign(model.folder) },
			kit.Para(summary, kit.Body), noteLists(model.notes),
			when(len(model.warnings) > 0, kit.Section(lang.L("The checker's warnings"), nil, findings(model.warnings))))
	})
}

// exportBPMN shows what BPMN cannot say of a path, and then asks where the model goes.
func (d *desk) exportBPMN(path *lwe.Path) {
	var xml []byte
	fetch(d.ctx, d.app, func() (notes []bpmn.Note, err error) {
		xml, notes, err = path.ExportBPMN()
		return notes, err
	}, func(notes []bpmn.Note, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		d.confirmNotes(fmt.Sprintf(lang.L("Export %s as BPMN"), path.Name), lang.L("Save…"), func() {
			d.app.saveAs(path.Name+".bpmn", func(to io.Writer) error {
				_, err := to.Write(xml)
				return err
			})
		}, kit.Para(lang.L("The file opens in BPMN modellers, with a lane for each role, and LWE can import it again."), kit.Body), noteLists(notes))
	})
}

func (d *desk) confirmNotes(title, verb string, then func(), body ...kit.Object) {
	var dialog *kit.Dialog
	dialog = d.app.dialog(title, kit.NewButton(kit.Primary, "", verb, func() {
		dialog.Close()
		then()
	}), body...)
	dialog.Widen(notesWidth)
}

func noteLists(notes []bpmn.Note) kit.Object {
	list := func(heading string, leftOut bool) kit.Object {
		own := filter(notes, func(note bpmn.Note) bool { return note.LeftOut == leftOut })
		return when(len(own) > 0, kit.Section(fmt.Sprintf(heading, len(own)), nil, kit.Each(10, byText(own), noteGroup)))
	}
	return when(len(notes) > 0, kit.Column(14, list(lang.L("Approximated (%d)"), false), list(lang.L("Left out (%d)"), true)))
}

// byText groups the notes that say the same of several elements.
func byText(notes []bpmn.Note) (groups [][]bpmn.Note) {
	for _, note := range notes {
		if i := slices.IndexFunc(groups, func(group []bpmn.Note) bool { return group[0].Text == note.Text }); i >= 0 {
			groups[i] = append(groups[i], note)
		} else {
			groups = append(groups, []bpmn.Note{note})
		}
	}
	return groups
}

func noteGroup(group []bpmn.Note) kit.Object {
	capitalised := func(text string) string {
		first, size := utf8.DecodeRuneInString(text)
		return string(unicode.ToUpper(first)) + text[size:]
	}
	elements := make([]string, len(group))
	for i, note := range group {
		elements[i] = capitalised(note.Element)
	}
	return kit.Column(2, kit.Prose(strings.Join(slices.Compact(elements), "\n"), kit.Strong), kit.Prose(capitalised(group[0].Text)+".", kit.Body))
}
