package desk

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/officefile"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workbook"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// maxClashes bounds the clashes that are listed at once. Settling them brings up the next.
const maxClashes = 500

func officeBytes(content store.Content) ([]byte, error) {
	if content.Size > officefile.MaxSize {
		return nil, unfit{fmt.Errorf("it is larger than the limit of %d MB", officefile.MaxSize>>20)}
	}
	return content.Bytes()
}

// unfit is a fault of a file, as opposed to one of the disk.
type unfit struct{ error }

// labelApart gives the rivals of one person labels that the holder can tell apart.
func labelApart(rivals []store.Rival) {
	seen := map[string]int{}
	for i, rival := range rivals {
		if seen[rival.By]++; seen[rival.By] > 1 {
			rivals[i].By = fmt.Sprintf("%s (%d)", rival.By, seen[rival.By])
		}
	}
}

// mergeOffice merges the rivals of a file whose format is known, and reports whether that dealt with it. A file that
// cannot be merged gets the reason.
func (d *Desk) mergeOffice(laid *store.WorkFile, base store.Content, key []string) (dealt bool, err error) {
	if !officefile.Knows(laid.Name) || base.Sum == "" || slices.ContainsFunc(laid.Rivals, func(r store.Rival) bool { return r.Content.Sum == "" }) {
		return false, nil
	}
	labelApart(laid.Rivals)
	merged := *laid
	merged.Merging = &store.Merging{Base: base, Key: key}
	var fault unfit
	switch err := d.remerge(&merged); {
	case errors.As(err, &fault):
		if !errors.Is(fault.error, officefile.ErrByLine) {
			laid.Unmerged = fault.Error()
		}
		return false, nil
	case err != nil:
		return false, err
	}
	if *laid = merged; len(laid.Merging.Open) == 0 {
		laid.Rivals, laid.Merging = nil, nil
	}
	return true, nil
}

// remerge gives a file the content and the clashes that follow from its rivals and the holder's choices.
func (d *Desk) remerge(file *store.WorkFile) error {
	m := file.Merging
	base, err := officeBytes(m.Base)
	if err != nil {
		return merge.Blame("", err)
	}
	var versions []workbook.Version
	for _, rival := range file.Rivals {
		content, err := officeBytes(rival.Content)
		if err != nil {
			return merge.Blame(rival.By, err)
		}
		versions = append(versions, workbook.Version{Version: merge.Version{Label: rival.By, Content: content}, Places: rival.Places})
	}
	merged, open, err := officefile.Merge(file.Name, base, versions, m.Key, m.Choices)
	if err != nil {
		return unfit{err}
	}
	// Those that leave no marker come first, so that none is missed for being beyond the limit.
	slices.SortStableFunc(open, func(a, b merge.Clash) int { return strings.Compare(fmt.Sprint(a.Marked), fmt.Sprint(b.Marked)) })
	m.Open, m.More = open[:min(len(open), maxClashes)], max(len(open)-maxClashes, 0)
	file.Content, err = d.home.Prepare(bytes.NewReader(merged))
	return err
}

// KeepAt settles one clash in a file with one person's version.
func (d *Desk) KeepAt(id, name, place, by string) error {
	return d.withFile(id, name, func(job *Job, file workspace.File) error {
		open := file.Merging.Clashes()
		i := slices.IndexFunc(open, func(c merge.Clash) bool { return strings.EqualFold(c.Place, strings.TrimSpace(place)) })
		if i < 0 {
			return fmt.Errorf("%s has no clash at %q; see its clashes with: lwe show %s", file.Name, place, id)
		}
		if by = strings.TrimSpace(by); open[i].OptionOf(by) < 0 {
			return noOption(file.Name+" at "+open[i].Place, by, open[i:i+1])
		}
		return d.choose(job, file, func(c merge.Clash) bool { return c.Place == open[i].Place }, by)
	})
}

// keepAll settles every clash in which the person has a version with that.
func (d *Desk) keepAll(job *Job, file workspace.File, by string) error {
	theirs := func(c merge.Clash) bool { return c.OptionOf(by) >= 0 }
	if open := file.Merging.Open; !slices.ContainsFunc(open, theirs) {
		return noOption(file.Name, by, open)
	}
	return d.choose(job, file, theirs, by)
}

func noOption(where, by string, open []merge.Clash) error {
	people := map[string]bool{}
	for _, clash := range open {
		for _, option := range clash.Options {
			for _, person := range option.By {
				people[person] = true
			}
		}
	}
	if len(people) == 0 {
		return fmt.Errorf("%s has no clash to settle", where)
	}
	return fmt.Errorf("%s has no version from %s; choose from: %s", where, by, strings.Join(slices.Sorted(maps.Keys(people)), ", "))
}

// choose merges the file again with more choices. What the holder has edited in it meanwhile is merged in too.
func (d *Desk) choose(job *Job, file workspace.File, picks func(merge.Clash) bool, by string) error {
	next := file.WorkFile
	next.Merging = new(*file.Merging)
	choices := merge.Choices{}
	maps.Copy(choices, next.Merging.Choices)
	next.Merging.Choices = choices
	for again := true; again; again = next.Merging.More > 0 && slices.ContainsFunc(next.Merging.Open, picks) {
		for _, clash := range next.Merging.Open {
			if picks(clash) {
				choices[clash.ID] = by
			}
		}
		if err := d.remerge(&next); err != nil {
			return err
		}
	}
	onDisk := next.Content
	if file.Source != "" && !file.Gone {
		var err error
		if onDisk, err = d.withOwnEdits(file, next); err != nil {
			return err
		}
	}
	if _, err := d.replace(job, file.Disk, onDisk, true); err != nil {
		return err
	}
	job.Work.Files[slices.IndexFunc(job.Work.Files, func(f store.WorkFile) bool { return f.Disk == file.Disk })] = next
	return d.saveWork(job)
}

func (d *Desk) withOwnEdits(file workspace.File, next store.WorkFile) (store.Content, error) {
	edited, err := d.copyIn(file.Source)
	if err != nil {
		return edited, err
	}
	const choice = "the choice"
	both := store.WorkFile{
		Name: file.Name, Rivals: []store.Rival{{By: "you", Content: edited}, {By: choice, Content: next.Content}},
		Merging: &store.Merging{Base: file.Content, Key: next.Merging.Key, Choices: merge.Choices{}},
	}
	// Where the holder has edited the very place that they now choose for, the choice is their later word.
	for err = d.remerge(&both); err == nil && len(both.Merging.Open) > 0; err = d.remerge(&both) {
		for _, clash := range both.Merging.Open {
			if both.Merging.Choices[clash.ID] = choice; clash.OptionOf(choice) < 0 {
				both.Merging.Choices[clash.ID] = "you"
			}
		}
	}
	if errors.As(err, new(unfit)) {
		err = fmt.Errorf("your own edits of %s cannot be merged with that choice (%w); settle the clash in the file, or restore it first", file.Disk, err)
	}
	return both.Content, err
}

// gather merges each workbook's shares back into it, and takes them out of the document. A share that cannot be read
// stays a file of its own.
func (d *Desk) gather(job *Job, src *sources) error {
	for _, g := range job.Sheet.Gatherings() {
		whole := store.WorkFile{Name: g.Name, Contended: true}
		origin := src.contents[g.Origin]
		for _, file := range job.Sheet.Files() {
			for _, v := range file.Versions {
				if content := src.contents[v]; file.Name == g.Name && content.Sum != origin.Sum && content.Sum != "" {
					whole.Rivals = append(whole.Rivals, store.Rival{By: src.author(v), Content: content})
				}
			}
		}
		gathered := d.addShares(job, &whole, g, src)
		dealt, err := true, error(nil)
		if whole.Content = origin; len(whole.Rivals) > 0 {
			dealt, err = d.mergeOffice(&whole, origin, nil)
		}
		if err != nil {
			return err
		}
		if !dealt {
			hold(workFile(job, g.Name), g.Origin.By, whole.Unmerged)
			continue
		}
		*workFile(job, g.Name) = whole
		for _, name := range gathered {
			*workFile(job, name) = store.WorkFile{Name: name, Contended: true, Gathered: true}
		}
	}
	return nil
}

// addShares makes the edited shares rivals of the workbook, and returns the names of all that are dealt with so.
func (d *Desk) addShares(job *Job, whole *store.WorkFile, g patterns.Gathering, src *sources) (gathered []string) {
	var sheets map[string]string
	for _, share := range g.Shares {
		var rivals []store.Rival
		var err error
		if share.Places == nil {
			if sheets == nil {
				source, _ := openWorkbook(src.contents[g.Origin]) // What cannot be read has no sheets.
				sheets = sheetFiles(source)
			}
			share.Places = []string{sheets[share.Name[strings.LastIndex(share.Name, "/")+1:]]}
		}
		for _, v := range share.Edits {
			_, fault := openWorkbook(src.contents[v])
			err, rivals = errors.Join(err, fault), append(rivals, store.Rival{By: src.author(v), Content: src.contents[v], Places: share.Places})
		}
		if err != nil {
			hold(workFile(job, share.Name), src.author(share.Edits[0]), err.Error())
			continue
		}
		whole.Rivals, gathered = append(whole.Rivals, rivals...), append(gathered, share.Name)
	}
	return gathered
}

// hold has the holder confirm that a file goes on as it is, without having been merged.
func hold(file *store.WorkFile, by, reason string) {
	if file.Unmerged = reason; len(file.Rivals) == 0 {
		file.Rivals = []store.Rival{{By: by, Content: file.Content}}
		file.Content, file.Arrived, file.Contended = store.Content{}, "", true
	}
}

// unsettledOffice says what keeps a task with this file from being completed.
func unsettledOffice(file workspace.File, id string) error {
	if file.Unmerged != "" {
		return fmt.Errorf("%s could not be merged (%s); save the result under that name, or go on with one version: lwe start %s --keep %q",
			file.Name, file.Unmerged, id, file.Name+"="+file.Rivals[0].By)
	}
	first := file.Merging.Open[0]
	if len(first.Options) == 1 {
		return fmt.Errorf("some of what %s wrote is left out of %s; see it with lwe show %s, copy in what you need, and confirm: lwe start %[3]s --keep %q",
			first.Options[0].By[0], file.Name, id, file.Name+"#"+first.Place+"="+first.Options[0].By[0])
	}
	return fmt.Errorf("several people changed %s in ways that clash; see the places with lwe show %s, and choose for each: lwe start %[2]s --keep %q",
		file.Name, id, file.Name+"#"+first.Place+"="+first.Options[0].By[0])
}

// workFile returns the job's file of that name, which it adds if there is none.
func workFile(job *Job, name string) *store.WorkFile {
	i := slices.IndexFunc(job.Work.Files, func(f store.WorkFile) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		i, job.Work.Files = len(job.Work.Files), append(job.Work.Files, store.WorkFile{Name: name})
	}
	return &job.Work.Files[i]
}
