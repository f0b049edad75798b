package demo_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"example.org/lwe/examples/demo"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

func TestMain(m *testing.M) {
	lwe.ServeServices()
	os.Exit(m.Run())
}

func TestTheFirstPersonHasWorkOfEveryKind(t *testing.T) {
	office, err := demo.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ann := office.People[0].Engine
	defer func() {
		if err := office.Close(); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(ann.Home()); err == nil {
			t.Error("the home was left behind")
		}
	}()

	tasks, err := ann.Todo(lwe.ByUrgency)
	if err != nil || len(tasks) != 3 {
		t.Fatalf("her tasks are %+v (%v)", tasks, err)
	}
	overdue, soon, merger := tasks[0], tasks[1], tasks[2]
	if now := ann.Now(); !overdue.Due.Before(now) || soon.Due.Before(now) || soon.Due.After(now.Add(24*time.Hour)) {
		t.Errorf("her approvals are due %v and %v", overdue.Due, soon.Due)
	}
	if merger.State != lwe.Waiting || merger.Have != 3 || merger.Need != 5 {
		t.Errorf("her merger is %+v", merger)
	}
	if page, err := ann.Task(overdue.ID); err != nil || !page.Origin.Known || len(page.Warnings) > 0 {
		t.Errorf("her approval is of %q, with the warnings %q (%v)", page.Origin.Text, page.Warnings, err)
	}
	if threads, err := ann.Threads(); err != nil || threads[len(threads)-1].State != patterns.Finished {
		t.Errorf("her threads are %+v (%v)", threads, err)
	}
}

func TestTheStoryPlaysToItsEnd(t *testing.T) {
	var story strings.Builder
	if err := demo.Play(t.Context(), &story); err != nil {
		t.Fatalf("%v, after:\n%s", err, &story)
	}
	for _, want := range []string{
		"ready, overdue", "waiting, 3 of 5 components", "ready, 5 of 5 components", "| Sales | 412000.00 |  |",
		"| Support | 243000.00 |  |", "The total of 1860000.00 is 40000.00 under the ceiling.", "is finished (approved)",
	} {
		if !strings.Contains(story.String(), want) {
			t.Errorf("the story lacks %q:\n%s", want, &story)
		}
	}
}
