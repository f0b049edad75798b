package rehearsal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.org/lwe/internal/device"
	"example.org/lwe/internal/powers"
	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/tools"
	"example.org/lwe/patterns"
)

// run is one case on its way.
type run struct {
	Case
	path     *patterns.Path
	starting map[string][]byte
	patterns.Rehearsal
	files  folder
	powers *powers.Powers
	result sandbox.Result
}

// Run runs a case on a document that has the path's starting files. It returns what did not come out as expected, and
// what the service printed.
func Run(ctx context.Context, path *patterns.Path, starting map[string][]byte, c Case) (problems []string, output string) {
	r, stand := &run{Case: c, path: path, starting: starting}, &standIns{c}
	job, err := r.prepare(stand)
	if err != nil {
		return []string{err.Error()}, ""
	}
	if r.result, err = sandbox.Run(ctx, job); err == nil {
		err = r.absorb(job.Doc)
	}
	switch {
	case err != nil && (c.Expect.Error == "" || !strings.Contains(err.Error(), c.Expect.Error)):
		problems = []string{err.Error()}
	case err == nil && c.Expect.Error != "":
		problems = []string{fmt.Sprintf("it should fail with %q, and succeeded", c.Expect.Error)}
	case err == nil:
		problems = append(r.compare(), stand.unused()...)
	}
	return problems, r.result.Output
}

// view returns a copy as the activity sees it.
func (r *run) view(c Copy) (patterns.Rehearsal, folder, error) {
	fields := map[string]string{}
	for name, typed := range c.Fields {
		fields[name] = string(typed)
	}
	rehearsal, err := r.path.Rehearse(r.Activity, fields)
	if err != nil {
		return rehearsal, folder{}, err
	}
	files := folder{maps.Clone(r.starting), rehearsal.Sheet.MayWrite}
	for name, content := range c.Files {
		files.content[name] = []byte(content)
	}
	maps.DeleteFunc(files.content, func(name string, _ []byte) bool { return !rehearsal.Sees(name) })
	return rehearsal, files, nil
}

func (r *run) doc(sheet *patterns.Sheet) json.RawMessage {
	data, _ := r.path.ForService(r.Service, sheet.Doc()).MarshalJSON() // a Value always marshals
	return data
}

func (r *run) prepare(stand *standIns) (job sandbox.Job, err error) {
	if r.Rehearsal, r.files, err = r.view(r.Copy); err != nil {
		return job, err
	}
	services := slices.DeleteFunc(slices.Concat([]string{r.Task.Service, r.Task.Merge}, r.Before, r.After), func(s string) bool { return s == "" })
	if len(services) == 0 {
		return job, fmt.Errorf("%q has no service", r.Activity)
	}
	if r.Service = cmp.Or(r.Service, services[0]); !slices.Contains(services, r.Service) {
		return job, fmt.Errorf("%q is not a service of %q; choose from: %s", r.Service, r.Activity, strings.Join(services, ", "))
	}
	if r.Outcome != "" {
		if r.Outcome, err = r.Task.Outcome(r.Outcome); err != nil {
			return job, err
		}
	}
	for _, tool := range r.Tools {
		if !slices.Contains(device.Declared(r.Sheet.Uses()), device.MayOpen+strings.ToLower(tool)) && tools.Standard(strings.ToLower(tool)).Endings == nil {
			return job, fmt.Errorf("tools: %q is not a kind of tool or a MIME type that the activity uses", tool)
		}
	}
	contract, err := device.Best(r.Sheet.Uses(), r.Contract)
	if err != nil {
		return job, err
	}
	task := powers.Task{
		ID: "TEST", Thread: "TEST", Activity: r.Task.Activity, Holder: r.Task.Holder, Item: r.Task.Item, Stage: "before", Contract: contract,
	}
	if slices.Contains(r.After, r.Service) && (r.Outcome != "" || r.Service != r.Task.Service) {
		task.Stage, task.Outcome = "after", r.Outcome
	}
	r.powers = &powers.Powers{
		Uses: r.Sheet.Uses(), Contract: contract, Allowed: device.Declared(r.Sheet.Uses()), Files: r.files,
		Addressees: r.Sheet.Addressees(), Person: stand, MayOpen: task.Stage == "before", Box: stand.box(r.files),
		Convey: stand.convert, Stand: stand.roundTrip, Network: func() device.Label { return device.Label{Kind: device.Office} },
		Connect: func(context.Context, string, bool, *reach.Allowance) (powers.Database, error) { return stand, nil },
	}
	job = sandbox.Job{
		Name: "services/" + r.Service + ".lua", Source: r.path.Service(r.Service), Doc: r.doc(r.Sheet), Files: r.files,
		Task: task.JSON(), Device: r.powers,
	}
	if job.Limits, _ = contract.Limits(); r.Service == r.Task.Merge {
		job.Merge, err = r.branches()
	}
	return job, err
}

func (r *run) branches() (*sandbox.MergeInput, error) {
	var all []sandbox.Branch
	for _, c := range append([]Copy{r.Base}, r.Branches...) {
		rehearsal, files, err := r.view(c)
		if err != nil {
			return nil, err
		}
		all = append(all, sandbox.Branch{By: c.By, Doc: r.doc(rehearsal.Sheet), Files: files})
	}
	return &sandbox.MergeInput{Base: all[0], Branches: all[1:]}, nil
}

// absorb holds the result to the rules that a task would.
func (r *run) absorb(given json.RawMessage) error {
	var docs [2]patterns.Value
	for i, data := range []json.RawMessage{given, r.result.Doc} {
		err := json.Unmarshal(data, &docs[i])
		if err == nil {
			docs[i], err = r.path.FromService(r.Service, docs[i])
		}
		if err != nil {
			return err
		}
	}
	err := r.Sheet.Absorb(docs[0], docs[1])
	if err == nil && r.Service == r.Task.Service && (r.result.Outcome != "" || r.Task.Auto) {
		r.result.Outcome, err = r.Task.Outcome(r.result.Outcome)
	}
	return err
}

func (r *run) compare() (problems []string) {
	differs := func(what string, got, want any) {
		problems = append(problems, fmt.Sprintf("%s is %.300q, and should be %.300q", what, got, want))
	}
	want := r.Expect
	if want.Outcome != "" && !strings.EqualFold(want.Outcome, r.result.Outcome) {
		differs("the outcome", r.result.Outcome, want.Outcome)
	}
	for _, name := range slices.Sorted(maps.Keys(want.Fields)) {
		if got, same, err := r.field(name, string(want.Fields[name])); err != nil {
			problems = append(problems, "expect: "+name+": "+err.Error())
		} else if !same {
			differs(name, got, want.Fields[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(want.Files)) {
		if got, there := r.files.content[name]; !there {
			problems = append(problems, "there is no file "+name)
		} else if string(got) != string(want.Files[name]) {
			differs(name, got, want.Files[name])
		}
	}
	var opened, letters []string
	for _, opening := range r.powers.Openings {
		opened = append(opened, opening.File)
	}
	for _, letter := range r.powers.Letters {
		letters = append(letters, letter.To+"\n"+letter.Subject+"\n"+letter.Text)
	}
	if want.Opened != nil && !slices.Equal(opened, want.Opened) {
		differs("what it opened", opened, want.Opened)
	}
	if want.Said != nil && !slices.EqualFunc(r.powers.Messages, want.Said, strings.Contains) {
		differs("what it said", r.powers.Messages, want.Said)
	}
	if want.Letters != nil && !slices.EqualFunc(letters, want.Letters, strings.Contains) {
		differs("what it wrote in letters", letters, want.Letters)
	}
	return problems
}

func (r *run) field(name, typed string) (got string, same bool, err error) {
	for _, entry := range r.Sheet.Entries() {
		if entry.Name == name {
			want, err := entry.Field.Parse(typed)
			return entry.Value.String(), want.Equal(entry.Value) || want.IsEmpty() && entry.Value.IsEmpty(), err
		}
	}
	return "", false, errors.New("the activity sees no such field")
}
