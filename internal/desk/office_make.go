package desk

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/concat"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workbook"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

func openWorkbook(content store.Content) (workbook.Source, error) {
	data, err := officeBytes(content)
	if err != nil {
		return workbook.Source{}, err
	}
	return workbook.Open(data)
}

// sheetFiles returns the sheets by the names of their files.
func sheetFiles(source workbook.Source) map[string]string {
	var names workspace.Names
	sheets := map[string]string{}
	for _, sheet := range source.Sheets() {
		sheets[names.Claim(strings.ReplaceAll(sheet, "/", "_")+".xlsx")] = sheet
	}
	return sheets
}

// concatenateAtStart makes the files that are made of others. One that cannot be made yet is left for the completion,
// so that the holder can start the task and mend what is wrong.
func (d *Desk) concatenateAtStart(ctx context.Context, job *Job) {
	for _, c := range job.Sheet.Concatenations() {
		contents := map[string]store.Content{}
		for _, file := range job.Work.Files {
			if file.Content.Sum != "" {
				contents[file.Name] = file.Content
			}
		}
		joined, err := d.concatenate(ctx, c, contents)
		if joined.Sum == "" && err == nil {
			continue
		}
		file := workFile(job, c.Name)
		file.Content, file.Joined, file.Rivals, file.Merging = joined, joined.Sum, nil, nil
	}
}

// concatenate returns no content if there are no files to make it of.
func (d *Desk) concatenate(ctx context.Context, c patterns.Concatenation, contents map[string]store.Content) (store.Content, error) {
	names := slices.Sorted(maps.Keys(contents))
	slices.SortStableFunc(names, collate.New(language.Und, collate.Numeric, collate.IgnoreCase).CompareString)
	var files []concat.File
	var size int64
	for _, name := range c.Pick(names) {
		if size += contents[name].Size; size > concat.MaxSize {
			return store.Content{}, fmt.Errorf("its files have more than the limit of %d MB together", concat.MaxSize>>20)
		}
		data, err := contents[name].Bytes()
		if err != nil {
			return store.Content{}, err
		}
		files = append(files, concat.File{Name: name, Content: data})
	}
	if files == nil {
		return store.Content{}, nil
	}
	joined, err := concat.Join(ctx, c.Name, files)
	if err != nil {
		return store.Content{}, err
	}
	return d.home.Prepare(bytes.NewReader(joined))
}

// makeFiles makes, from the document as the holder leaves it, the files that the activity concatenates and splits.
func (d *Desk) makeFiles(ctx context.Context, job *Job, e *entry) error {
	if job.Task.Short || len(job.Sheet.Concatenations())+len(job.Sheet.Splits()) == 0 {
		return nil
	}
	contents := map[string]store.Content{}
	for i, file := range e.files {
		if file.Final.Sum == "" && file.Source != "" && !file.Gone {
			var err error
			if e.files[i].Final, err = d.copyIn(file.Source); err != nil {
				return err
			}
			e.files[i].Content = e.files[i].Final
		}
		if contents[file.Name] = e.files[i].Final; e.files[i].Final.Sum == "" {
			contents[file.Name] = file.Content
		}
		if file.Gone {
			delete(contents, file.Name)
		}
	}
	for _, c := range job.Sheet.Concatenations() {
		if file := e.named(c.Name); file != nil && contents[file.Name].Sum != file.Joined {
			continue // The holder or a service has changed it.
		}
		joined, err := d.concatenate(ctx, c, contents)
		if err != nil {
			return fmt.Errorf("%s cannot be put together: %w; replace that file, or save a %[1]s of your own in the task's folder", c.Name, err)
		}
		if joined.Sum != "" {
			e.finish(c.Name, joined)
		}
	}
	return d.split(job.Sheet.Splits(), contents, e)
}

func (d *Desk) split(shares []patterns.Share, contents map[string]store.Content, e *entry) error {
	var source workbook.Source
	for i, share := range shares {
		whole, err := e.named(share.Of), error(nil)
		if whole == nil || whole.Gone {
			return fmt.Errorf("this task splits %s, which the document lacks; add the workbook under that name", share.Of)
		}
		if i == 0 || share.Of != shares[i-1].Of {
			source, err = openWorkbook(contents[whole.Name])
		}
		if err == nil {
			err = d.cut(source, share, e)
		}
		if err != nil {
			return fmt.Errorf("%s cannot be split: %w; mend the workbook, and complete the task again", share.Of, err)
		}
	}
	return nil
}

func (d *Desk) cut(source workbook.Source, share patterns.Share, e *entry) error {
	places := map[string][]string{share.Name: share.Places}
	if share.Places == nil {
		clear(places)
		for name, sheet := range sheetFiles(source) {
			places[share.Name+"/"+name] = []string{sheet}
		}
		for i, file := range e.files { // the sheets of an earlier round
			if strings.EqualFold(path.Dir(file.Name), share.Name) && strings.EqualFold(path.Ext(file.Name), ".xlsx") {
				e.files[i].Gone = true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(places)) {
		data, err := source.Cut(places[name])
		if err != nil {
			return err
		}
		content, err := d.home.Prepare(bytes.NewReader(data))
		if err != nil {
			return err
		}
		// A share is written even if it is unchanged, since its step says which version it was cut from.
		e.finish(docpkg.CleanFileName(name), content).Arrived = ""
	}
	return nil
}

// named finds a file as the path names it, in any case.
func (e *entry) named(name string) *workspace.File {
	if i := slices.IndexFunc(e.files, func(f workspace.File) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return &e.files[i]
	}
	return nil
}

// finish gives a file its final content, and adds it if need be.
func (e *entry) finish(name string, content store.Content) *workspace.File {
	if e.named(name) == nil {
		e.files = append(e.files, workspace.File{WorkFile: store.WorkFile{Name: name}})
	}
	file := e.named(name)
	file.Final, file.Gone = content, false
	return file
}
