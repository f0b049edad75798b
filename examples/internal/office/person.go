package office

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"example.org/lwe/internal/workbook"
	"example.org/lwe/lwe"
)

// Person is someone with a home in the office.
type Person struct {
	Name, Address string
	Engine        *lwe.Engine
}

// Roles says who has which role in a thread.
type Roles map[string]*Person

// Fields is what a person types into a form.
type Fields = map[string]string

// Work is what a person does in a task.
type Work struct {
	Outcome, Comment string
	Fields           Fields
	// Add maps the names of new files to their text.
	Add map[string]string
	// Amounts are typed into the share of a workbook that has the sheet of that name.
	Sheet   string
	Amounts []float64
}

// New starts a thread from the path of that name in the person's library, and returns its id.
func (p *Person) New(name string, roles Roles) (string, error) {
	path, err := p.Engine.LibraryPath(name)
	if err != nil {
		return "", err
	}
	in := lwe.Input{Roles: map[string][]string{}}
	for role, person := range roles {
		in.Roles[role] = []string{person.Address}
	}
	thread, err := p.Engine.New(path, "", in)
	return thread.ID, err
}

// Task returns the person's task of that activity in a thread.
func (p *Person) Task(thread, activity string) (lwe.Task, error) {
	tasks, err := p.Engine.Todo(lwe.ByArrival)
	if err != nil {
		return lwe.Task{}, err
	}
	at := slices.IndexFunc(tasks, func(t lwe.Task) bool { return t.Thread == thread && t.Activity == activity })
	if at < 0 {
		return lwe.Task{}, fmt.Errorf("%s has no task %q in thread %s", p.Address, activity, thread)
	}
	return tasks[at], nil
}

// Start starts the person's task of that activity in a thread.
func (p *Person) Start(ctx context.Context, thread, activity string) (lwe.TaskPage, error) {
	task, err := p.Task(thread, activity)
	if err != nil {
		return lwe.TaskPage{}, err
	}
	return p.Engine.Start(ctx, task.ID)
}

// Do starts a task, works in its folder and completes it.
func (p *Person) Do(ctx context.Context, thread, activity string, work Work) (lwe.Handover, error) {
	page, err := p.Start(ctx, thread, activity)
	if err != nil {
		return lwe.Handover{}, err
	}
	for name, text := range work.Add {
		if err := os.WriteFile(filepath.Join(page.Folder, name), []byte(text), 0o600); err != nil {
			return lwe.Handover{}, err
		}
	}
	if work.Sheet != "" {
		if err := fillIn(filepath.Join(page.Folder, "sheets", work.Sheet+".xlsx"), work.Sheet, work.Amounts); err != nil {
			return lwe.Handover{}, err
		}
	}
	return p.Engine.Done(ctx, page.ID, lwe.Input{Outcome: work.Outcome, Fields: work.Fields, Comment: work.Comment})
}

// fillIn types amounts into a sheet's second column, from the second row down.
func fillIn(file, sheet string, amounts []float64) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	cells := map[string]float64{}
	for i, amount := range amounts {
		cells[fmt.Sprintf("%s!B%d", sheet, i+2)] = amount
	}
	if data, err = workbook.Fill(data, cells); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}

// sync also dismisses the news, as a person would who had been at their desk.
func (p *Person) sync(ctx context.Context, sent *atomic.Int64) error {
	report, err := p.Engine.Sync(ctx)
	if sent.Add(int64(report.Sent)); err != nil {
		return err
	}
	for _, notice := range report.Notices {
		if notice.Problem {
			return errors.New(notice.Text)
		}
		if err := p.Engine.Dismiss(notice.ID); err != nil {
			return err
		}
	}
	return nil
}

func (p *Person) accept(paths []string) error {
	for _, id := range paths {
		if err := p.Engine.AcceptPath(id); err != nil {
			return err
		}
	}
	return nil
}
