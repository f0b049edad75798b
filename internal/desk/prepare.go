package desk

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// sources is the content that preparing a task may need, loaded in one transaction.
type sources struct {
	contents map[patterns.Version]store.Content
	path     *patterns.Path
	base     *patterns.Sheet
	branches []patterns.Branch
	runs     []patterns.ServiceRun
	// guests names, by step, those for whom a witness signed.
	guests map[string]string
}

// author returns whose work a version is.
func (s *sources) author(v patterns.Version) string { return cmp.Or(s.guests[v.Step], v.By) }

func loadSources(tx *home.Tx, job *Job) (*sources, error) {
	if err := job.refresh(tx); err != nil {
		return nil, err
	}
	s := &sources{contents: map[patterns.Version]store.Content{}, path: tx.Thread(job.Line.Thread).Path()}
	for _, need := range job.Sheet.Needs() {
		if _, isFile := need.File(); isFile {
			s.contents[need.Version] = tx.Content(job.Line.Thread, need.Version)
		}
	}
	s.guests = map[string]string{}
	for _, event := range tx.Thread(job.Line.Thread).History() {
		s.guests[event.ID] = event.For
	}
	s.runs = tx.Thread(job.Line.Thread).ServiceRuns(job.Line.ID, tx.Now, tx.Values(job.Line.Thread))
	if job.Task.Merge != "" {
		s.base, s.branches = job.Sheet.Branches()
	}
	return s, nil
}

// prepare makes the work of a task that has not started: it joins what branches changed, and runs the services.
// Nothing is stored but the serial numbers that it gives.
func (d *Desk) prepare(ctx context.Context, job *Job) error {
	if err := faces.Admit(ctx, d.home, job.Line.Thread, job.Task, job.Sheet.Needs()); err != nil {
		return err
	}
	src, err := home.Read(d.home, func(tx *home.Tx) (*sources, error) { return loadSources(tx, job) })
	if err != nil {
		return err
	}
	job.Work = store.Work{
		Task: job.Line.ID, Thread: job.Line.Thread, Short: job.Line.Short, Used: job.Sheet.Used(),
		Folder: docpkg.CleanFileName(home.Short(job.Line.ID) + "-" + job.Line.Activity),
	}
	for d.Space.Exists(job.Work) { // that of a merger's outdated work, which has yet to be withdrawn
		job.Work.Folder += "-again"
	}
	if job.Task.Short {
		return nil
	}
	if err := d.number(job, src.path); err != nil {
		return err
	}
	before := job.Sheet.Entries()
	MergeFields(job.Sheet)
	for _, file := range job.Sheet.Files() {
		laid, err := d.mergeFile(file, src, job.Sheet.Key(file.Name))
		if err != nil {
			return err
		}
		job.Work.Files = append(job.Work.Files, laid)
	}
	if err := d.gather(job, src); err != nil {
		return err
	}
	d.concatenateAtStart(ctx, job)
	if job.Task.Merge != "" {
		if _, err := d.runService(ctx, job, src, job.Task.Merge, asMerger); err != nil {
			return err
		}
	}
	if job.Task.Service != "" {
		if job.Work.Suggested, err = d.runService(ctx, job, src, job.Task.Service, asOwn); err != nil {
			return err
		}
	}
	for _, run := range src.runs {
		if _, err := d.runService(ctx, job, src, run.Service, asRule); err != nil {
			return err
		}
		job.Work.Ran = append(job.Work.Ran, run.Occasion)
	}
	job.Work.Fields = changedFields(before, job.Sheet.Entries())
	nameOnDisk(job.Work.Files)
	return nil
}

func changedFields(before, after []patterns.Entry) map[string]patterns.Value {
	changed := map[string]patterns.Value{}
	for i, entry := range after {
		if entry.Editable && len(entry.Rivals) == 0 && (len(before[i].Rivals) > 0 || !entry.Value.Equal(before[i].Value)) {
			changed[entry.Name] = entry.Value
		}
	}
	return changed
}

// nameOnDisk gives every file, and every rival in a clash, a place of its own in the folder.
func nameOnDisk(files []store.WorkFile) {
	var names workspace.Names
	for i := range files {
		files[i].Disk = names.Claim(files[i].Name)
	}
	for _, file := range files {
		for i, rival := range file.Rivals {
			if rival.Content.Sum != "" {
				who, _, _ := strings.Cut(rival.By, "@")
				file.Rivals[i].Disk = names.Claim(workspace.Beside(file.Disk, "from "+who))
			}
		}
	}
}

// MergeFields sets the fields that several branches changed in ways that go together. The rest keep their rivals.
func MergeFields(sheet *patterns.Sheet) {
	for _, entry := range sheet.Entries() {
		if merged, clean := mergeValues(entry); clean {
			_ = sheet.Set(entry.Name, merged) // a result that breaks the field's rules is a clash like any other
		}
	}
}

func mergeValues(entry patterns.Entry) (patterns.Value, bool) {
	if len(entry.Rivals) == 0 {
		return patterns.Value{}, false
	}
	var changed []patterns.Value
	for _, rival := range entry.Rivals {
		if !rival.Value.Equal(entry.Base) && !slices.ContainsFunc(changed, rival.Value.Equal) {
			changed = append(changed, rival.Value)
		}
	}
	switch {
	case len(changed) == 0:
		return entry.Base, true
	case len(changed) == 1:
		return changed[0], true
	case entry.Field.Type == "text":
		var versions []merge.Version
		for _, value := range changed {
			versions = append(versions, merge.Version{Content: []byte(value.String())})
		}
		merged, clean := merge.Text([]byte(entry.Base.String()), versions...)
		return patterns.Text(string(merged)), clean
	case entry.Field.Type == "list":
		return mergeLists(entry.Base, changed)
	}
	return patterns.Value{}, false
}

func mergeLists(base patterns.Value, lists []patterns.Value) (patterns.Value, bool) {
	byJSON := map[string]patterns.Value{}
	lines := func(list patterns.Value) []string {
		var lines []string
		for _, item := range list.Items() {
			data, _ := item.MarshalJSON() // a Value always marshals
			byJSON[string(data)], lines = item, append(lines, string(data))
		}
		return lines
	}
	var versions [][]string
	for _, list := range lists {
		versions = append(versions, lines(list))
	}
	merged, clean := merge.Items(lines(base), versions...)
	var items []patterns.Value
	for _, line := range merged {
		items = append(items, byJSON[line])
	}
	return patterns.List(items...), clean
}

// mergeFile returns what to lay for a file. In a clash that is the file with every version between markers, or
// nothing if it cannot be merged, and each version beside it.
func (d *Desk) mergeFile(file patterns.File, src *sources, key []string) (store.WorkFile, error) {
	laid := store.WorkFile{Name: file.Name, Contended: len(file.Versions) > 1}
	if !laid.Contended {
		laid.Content = src.contents[file.Versions[0]]
		laid.Arrived = laid.Content.Sum
		return laid, nil
	}
	base := src.contents[file.Base]
	var rivals []store.Rival
	for _, v := range file.Versions {
		content := src.contents[v]
		if content.Sum != base.Sum && !slices.ContainsFunc(rivals, func(r store.Rival) bool { return r.Content.Sum == content.Sum }) {
			rivals = append(rivals, store.Rival{By: src.author(v), Content: content})
		}
	}
	if laid.Content = base; len(rivals) == 1 {
		laid.Content = rivals[0].Content
	}
	if len(rivals) < 2 {
		return laid, nil
	}
	laid.Content, laid.Rivals = store.Content{}, rivals
	if dealt, err := d.mergeOffice(&laid, base, key); dealt || err != nil || laid.Unmerged != "" {
		return laid, err
	}
	var versions []merge.Version
	for _, rival := range append(slices.Clone(rivals), store.Rival{Content: base}) {
		if rival.Content.Size > merge.MaxText || rival.Content.Sum == "" && rival.By != "" {
			return laid, nil
		}
		text, err := rival.Content.Bytes()
		if err != nil || !merge.IsText(text) {
			return laid, err
		}
		versions = append(versions, merge.Version{Label: rival.By, Content: text})
	}
	merged, clean := merge.Text(versions[len(rivals)].Content, versions[:len(rivals)]...)
	if clean {
		laid.Rivals = nil
	}
	var err error
	laid.Content, err = d.home.Prepare(bytes.NewReader(merged))
	return laid, err
}
