package desk

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/officefile"
	"example.org/lwe/internal/powers"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workspace"
	"example.org/lwe/patterns"
)

// maxServiceRead is the sandbox's own limit on one file, applied before the file is read.
const maxServiceRead = 32 << 20

// purpose says why a service runs.
type purpose int

const (
	asOwn purpose = iota
	asMerger
	asRule
	asClosing
)

// runClosing runs the services that rules have called for since the task started, and those for its completion, on
// the document as the holder leaves it. The folder is not changed.
func (d *Desk) runClosing(ctx context.Context, job *Job, e *entry, in store.Draft) error {
	var services []string
	src := &sources{}
	if err := d.home.View(func(tx *home.Tx) error {
		t := tx.Thread(job.Line.Thread)
		for _, run := range t.ServiceRuns(job.Line.ID, tx.Now, tx.Values(t.ID())) {
			if !slices.Contains(job.Work.Ran, run.Occasion) {
				services = append(services, run.Service)
			}
		}
		src.path = t.Path()
		return nil
	}); err != nil || job.Task.Short {
		return err
	}
	if len(in.Errands) == 0 {
		services = append(services, job.Sheet.ClosingServices()...)
	}
	if len(services) == 0 {
		return nil
	}
	closing := *job
	closing.Work.Files, closing.Work.Suggested = nil, ""
	if len(in.Errands) == 0 { // a wrong outcome is refused before any service acts on it
		var err error
		if closing.Work.Suggested, err = job.Task.Outcome(in.Outcome); err != nil {
			return err
		}
	}
	for i := range e.files {
		file, err := &e.files[i], error(nil)
		if file.Source != "" {
			if file.Content, err = d.copyIn(file.Source); err != nil {
				return err
			}
		}
		if closing.Work.Files = append(closing.Work.Files, file.WorkFile); file.Gone {
			closing.Work.Files[i].Content = store.Content{}
		}
	}
	for _, service := range services {
		if _, err := d.runService(ctx, &closing, src, service, asClosing); err != nil {
			return err
		}
	}
	job.Work.Services = closing.Work.Services
	for i, result := range closing.Work.Files {
		if i == len(e.files) {
			e.files = append(e.files, workspace.File{WorkFile: store.WorkFile{Name: result.Name}})
		}
		e.files[i].Final, e.files[i].Gone = result.Content, result.Content.Sum == ""
	}
	return nil
}

// runService runs one of the path's services on the job's sheet and files, and returns the outcome that it names.
func (d *Desk) runService(ctx context.Context, job *Job, src *sources, name string, as purpose) (string, error) {
	script := src.path.ServiceFile(name)
	files := &serviceFiles{home: d.home, files: &job.Work.Files, mayWrite: job.Sheet.MayWrite}
	granted, err := d.empower(ctx, job, files)
	if err != nil || granted.Contract[device.Performer] == device.ByPerson {
		return "", err
	}
	defer granted.Close()
	task := powers.Task{
		ID: home.Short(job.Line.ID), Thread: home.Short(job.Line.Thread), Activity: job.Task.Activity, Holder: job.Task.Holder,
		Item: job.Task.Item, Stage: "before", Contract: granted.Contract,
	}
	if as == asClosing {
		task.Stage, task.Outcome = "after", job.Work.Suggested
	}
	run := sandbox.Job{
		Name: script, Source: src.path.Service(name), Doc: src.docFor(name, job.Sheet.Doc()), Task: task.JSON(),
		Files: files, Device: granted,
	}
	run.Limits, _ = granted.Contract.Limits()
	if as == asMerger {
		run.Merge = &sandbox.MergeInput{Base: src.branch(name, patterns.Branch{Sheet: src.base})}
		for _, branch := range src.branches {
			run.Merge.Branches = append(run.Merge.Branches, src.branch(name, branch))
		}
		// A clashing field is nil for the service, so that whatever value it gives settles it.
		run.Doc = src.docFor(name, job.Sheet.WithoutRivals())
	}
	result, err := sandbox.Run(ctx, run)
	if err != nil {
		return "", err
	}
	var after patterns.Value
	before, err := src.docFrom(name, run.Doc)
	if err == nil {
		after, err = src.docFrom(name, result.Doc)
	}
	if err == nil {
		err = job.Sheet.Absorb(before, after)
	}
	if err == nil && as == asOwn && (result.Outcome != "" || job.Task.Auto) {
		result.Outcome, err = job.Task.Outcome(result.Outcome)
	}
	if err == nil {
		err = granted.Commit()
	}
	if err != nil {
		return "", &sandbox.Error{Script: script, Message: err.Error()}
	}
	job.adopt(granted)
	return result.Outcome, nil
}

// docFor returns fields under the names that the service uses, and docFrom reads them back.
func (s *sources) docFor(service string, doc patterns.Value) json.RawMessage {
	data, _ := s.path.ForService(service, doc).MarshalJSON() // a Value always marshals
	return data
}

func (s *sources) docFrom(service string, data json.RawMessage) (patterns.Value, error) {
	var doc patterns.Value
	if err := json.Unmarshal(data, &doc); err != nil {
		return doc, err
	}
	return s.path.FromService(service, doc)
}

// branch gives a merging service one branch's copy to read.
func (s *sources) branch(service string, b patterns.Branch) sandbox.Branch {
	var files []store.WorkFile
	for _, file := range b.Sheet.Files() {
		files = append(files, store.WorkFile{Name: file.Name, Content: s.contents[file.Versions[0]]})
	}
	return sandbox.Branch{
		By: b.By, Activity: b.Activity, Doc: s.docFor(service, b.Sheet.Doc()),
		Files: &serviceFiles{files: &files, mayWrite: func(string) bool { return false }},
	}
}

// serviceFiles grants a service the files of its view, and no others.
type serviceFiles struct {
	home     *home.Home
	files    *[]store.WorkFile
	mayWrite func(name string) bool
}

func (s *serviceFiles) List() ([]string, error) {
	names := []string{}
	for _, file := range *s.files {
		if file.Content.Sum != "" {
			names = append(names, file.Name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func (s *serviceFiles) find(name string) *store.WorkFile {
	if i := slices.IndexFunc(*s.files, func(f store.WorkFile) bool { return f.Name == name }); i >= 0 {
		return &(*s.files)[i]
	}
	return nil
}

func (s *serviceFiles) Read(name string) ([]byte, error) {
	if err := docpkg.CheckFileName(name); err != nil {
		return nil, err
	}
	file := s.find(name)
	if file == nil || file.Content.Sum == "" {
		return nil, fs.ErrNotExist
	}
	if file.Content.Size > maxServiceRead {
		return nil, fmt.Errorf("%s is larger than the %d MB that a service may read", name, maxServiceRead>>20)
	}
	return file.Content.Bytes()
}

func (s *serviceFiles) writable(name string) error {
	if err := docpkg.CheckFileName(name); err != nil {
		return err
	}
	if !s.mayWrite(name) {
		return fmt.Errorf("this activity may not change %s; list it under edit in path.yaml", name)
	}
	return nil
}

func (s *serviceFiles) Write(name string, data []byte) error {
	if err := s.writable(name); err != nil {
		return err
	}
	file := s.find(name)
	if file == nil || file.Content.Sum == "" {
		names, _ := s.List()
		for _, other := range names {
			if err := docpkg.CheckFileNames([]string{other, name}); err != nil {
				return err
			}
		}
	}
	content, err := s.home.Prepare(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if file == nil {
		*s.files = append(*s.files, store.WorkFile{Name: name, Content: content})
	} else if file.Content = content; len(file.Rivals) > 0 && !officefile.HasMarkers(name, data) {
		file.Rivals, file.Merging = nil, nil
	}
	return nil
}

func (s *serviceFiles) Remove(name string) error {
	if err := s.writable(name); err != nil {
		return err
	}
	if file := s.find(name); file != nil {
		file.Content, file.Rivals, file.Merging = store.Content{}, nil, nil
	}
	return nil
}
