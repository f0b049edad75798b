package examples_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/examples"
	"example.org/lwe/examples/internal/office"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

func TestMain(m *testing.M) {
	lwe.ServeServices()
	os.Exit(m.Run())
}

// thread is one run of an example in an office of its own.
type thread struct {
	*testing.T
	office *office.Office
	id     string
}

// firm opens an office, in which the first thread's path is going to be published.
func firm(t *testing.T, names ...string) (*thread, []*office.Person) {
	t.Helper()
	return firmOn(t, office.Open, names...)
}

func firmOn(t *testing.T, open func() (*office.Office, error), names ...string) (*thread, []*office.Person) {
	t.Helper()
	o, err := open()
	check(t, err)
	t.Cleanup(func() { check(t, o.Close()) })
	people, err := o.Hire(t.Context(), names...)
	check(t, err)
	return &thread{T: t, office: o}, people
}

// template returns the path of that name, which must have no findings.
func template(t *testing.T, name string) *lwe.Path {
	t.Helper()
	for _, folder := range examples.All() {
		path, findings := lwe.LoadPath(folder)
		// An example can fix nobody's address, so the archive keeps the warning that its librarian is not fixed.
		findings = slices.DeleteFunc(findings, func(f patterns.Finding) bool {
			return f.Warning && strings.Contains(f.Message, "each holder counts alone")
		})
		if len(findings) > 0 {
			t.Fatalf("an example has findings: %v", findings)
		}
		if path.Name == name {
			return path
		}
	}
	t.Fatalf("there is no template %q", name)
	return nil
}

func TestEveryFolderIsATemplate(t *testing.T) {
	files, err := filepath.Glob("*/path.yaml")
	check(t, err)
	var listed []string
	for _, template := range examples.Templates() {
		listed = append(listed, filepath.Join(template.Name, "path.yaml"))
	}
	if slices.Sort(listed); !slices.Equal(listed, files) {
		t.Errorf("the templates are %q, and the folders %q", listed, files)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *thread) start(starter *office.Person, path string, roles office.Roles) {
	t.Helper()
	if t.id == "" {
		check(t.T, t.office.Publish(t.Context(), starter, template(t.T, path)))
	}
	var err error
	t.id, err = starter.New(path, roles)
	check(t.T, err)
}

func (t *thread) do(holder *office.Person, activity string, work office.Work) {
	t.Helper()
	_, err := holder.Do(t.Context(), t.id, activity, work)
	check(t.T, err)
	check(t.T, t.office.Settle(t.Context()))
}

func (t *thread) refused(holder *office.Person, activity string, work office.Work, because string) {
	t.Helper()
	if _, err := holder.Do(t.Context(), t.id, activity, work); err == nil || !strings.Contains(err.Error(), because) {
		t.Fatalf("%s should be refused because of %q: %v", activity, because, err)
	}
}

func (t *thread) ended(reader *office.Person, result, history string) lwe.Status {
	t.Helper()
	status, err := reader.Engine.Status(t.id)
	check(t.T, err)
	var activities []string
	for _, step := range status.History {
		activities = append(activities, step.Activity)
	}
	got := strings.Join(activities, " ")
	if status.State != patterns.Finished || status.Result != result || got != history {
		t.Fatalf("the thread is %s (%s) after: %s", status.State, status.Result, got)
	}
	return status
}

func (t *thread) fileHas(reader *office.Person, name string, texts ...string) {
	t.Helper()
	var file strings.Builder
	check(t.T, reader.Engine.SaveFile(t.id, name, &file))
	for _, text := range texts {
		if !strings.Contains(file.String(), text) {
			t.Errorf("%s lacks %q:\n%s", name, text, &file)
		}
	}
}

// later moves everybody's clock to so far behind the real one, and lets their timers fire.
func (t *thread) later(behind time.Duration) {
	t.Helper()
	t.office.Ago(behind)
	check(t.T, t.office.Settle(t.Context()))
}

func (t *thread) wasSent(reader *office.Person, text string) {
	t.Helper()
	mail, err := t.office.Mailbox(t.Context(), reader)
	check(t.T, err)
	if !strings.Contains(mail, text) {
		t.Fatalf("%s was sent no mail with %q", reader.Address, text)
	}
}

func (t *thread) fields(reader *office.Person) patterns.Value {
	t.Helper()
	status, err := reader.Engine.Status(t.id)
	check(t.T, err)
	return status.Fields
}
