package ui

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
	"example.org/lwe/ui/internal/kit"
	"example.org/lwe/ui/internal/look"
)

// conflictCards leads from the thread's page to the screen of its conflicts.
func (v *threadView) conflictCards() kit.Object {
	return kit.Each(8, v.controls.Conflicts, func(c lwe.Conflict) kit.Object {
		text := fmt.Sprintf(lang.L("“%s” has two versions, and only one can count."), c.Title)
		return offerCard(look.Copy, text, button(lang.L("Compare them"), func() { v.turnTo(v.comparison) }))
	})
}

func (v *threadView) turnTo(screen kit.Object) {
	v.screen.Set(screen)
	v.desk.app.settle()
	kit.FocusFirst(screen)
}

// conflictScreen shows both versions of each conflict, and the way on.
func (v *threadView) conflictScreen() kit.Object {
	s := v.status
	next := kit.Banner(look.Good, lang.L("Nothing is left to decide. Both versions stay in the history."))
	if s.State == patterns.Failed && s.Owned {
		next = v.waysOn()
	} else if s.State == patterns.Failed {
		next = kit.Banner(look.Warn, fmt.Sprintf(lang.L("The owner, %s, decides how the thread goes on."), s.Owner))
	}
	return kit.Column(14,
		kit.Flow(0, link(look.Back, lang.L("Back to the thread"), func() { v.turnTo(v.summary) })),
		heading(s.Title, lang.L("Two versions"), kit.Para(lang.L("These steps were made at the same time, "+
			"each without word of the other."), kit.Muted)),
		kit.Each(14, v.controls.Conflicts, v.conflict), next)
}

func (v *threadView) conflict(c lwe.Conflict) kit.Object {
	row := func(label string, cell func(lwe.Side) kit.Object) kit.Object {
		return kit.Column(8, kit.Rule(), kit.Para(label, kit.Tag), sideBySide(cell(c.Counts), cell(c.Loses)))
	}
	var labels []string
	for _, part := range slices.Concat(c.Counts.Parts, c.Loses.Parts) {
		if !slices.Contains(labels, part.Label) {
			labels = append(labels, part.Label)
		}
	}
	return kit.Section(c.Title, nil,
		sideBySide(v.version(c.Counts, kit.Status{Text: lang.L("This one counts"), Tone: look.Good}),
			v.version(c.Loses, kit.Status{Text: lang.L("This one does not count"), Tone: look.Bad})),
		kit.Each(12, labels, func(label string) kit.Object {
			return row(label, func(side lwe.Side) kit.Object { return v.written(side, label) })
		}),
		row(lang.L("Who acted on it"), v.followers))
}

func sideBySide(left, right kit.Object) kit.Object {
	return kit.TopRow(24, kit.Grow(kit.Column(0, left)), kit.Grow(kit.Column(0, right)))
}

func (v *threadView) version(side lwe.Side, verdict kit.Status) kit.Object {
	step := side.Step
	return kit.Column(8, kit.Flow(0, kit.Chip(verdict)), personLine(step.By, sentence(v.desk.who(step.By)), moment(step.At)),
		kit.Flow(8, when(step.Kind != patterns.KindComplete, kit.Para(sentence(step.Title), kit.Body)),
			kit.Chip(kit.Status{Text: spoken(step.Outcome), Tone: look.Accent})),
		quoted(step.Comment))
}

func (v *threadView) written(side lwe.Side, label string) kit.Object {
	i := slices.IndexFunc(side.Parts, func(part lwe.Written) bool { return part.Label == label })
	if i < 0 {
		return kit.Para(lang.L("Not changed"), kit.Muted)
	}
	d, part := v.desk, side.Parts[i]
	if part.File == "" {
		return kit.Prose(cmp.Or(part.Text, "–"), kit.Body)
	}
	write := func(w io.Writer) error { return d.engine.SaveVersion(v.id, side.Step.ID, part.File, w) }
	return kit.Flow(4, kit.Label(part.Text, kit.Body),
		link(look.File, lang.L("Open"), func() { v.openCopy(part.File, write) }),
		link(look.Save, lang.L("Save a copy…"), func() { d.app.saveAs(path.Base(part.File), write) }))
}

func (v *threadView) followers(side lwe.Side) kit.Object {
	if len(side.Followed) == 0 {
		return kit.Para(lang.L("Nobody"), kit.Muted)
	}
	return kit.Each(8, side.Followed, func(step lwe.Step) kit.Object {
		return personLine(step.By, joined(sentence(step.Title), spoken(step.Outcome)), joined(v.desk.who(step.By), moment(step.At)))
	})
}

// openCopy opens a read-only copy of a file, which lasts until the person leaves this desk.
func (v *threadView) openCopy(name string, write func(io.Writer) error) {
	d := v.desk
	fetch(d.ctx, d.app, func() (string, error) {
		folder, err := os.MkdirTemp(d.engine.Home(), "version-")
		if err != nil {
			return "", err
		}
		d.app.jobs.Go(func() {
			<-d.ctx.Done()
			_ = os.RemoveAll(folder) // Windows keeps a file that is still open
		})
		file, err := os.OpenFile(filepath.Join(folder, filepath.Base(filepath.FromSlash(name))), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o400)
		if err != nil {
			return "", err
		}
		return file.Name(), errors.Join(write(file), file.Close())
	}, func(file string, err error) {
		if err != nil {
			d.app.fail(err)
			return
		}
		d.app.openFile(file)
	})
}
