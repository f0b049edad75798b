package demo

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.org/lwe/examples/internal/office"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// teller does things in the office and says what the engines answered. After an error it does nothing more.
type teller struct {
	office *office.Office
	people []*office.Person
	w      io.Writer
	day    string
	err    error
}

func (t *teller) say(format string, args ...any) {
	if t.err == nil {
		_, t.err = fmt.Fprintf(t.w, format+"\n", args...)
	}
}

// try keeps the result of call, unless something has failed before.
func try[T any](t *teller, call func() (T, error)) (result T) {
	if t.err == nil {
		result, t.err = call()
	}
	return result
}

func (t *teller) at(ago time.Duration) {
	t.office.Ago(ago)
	if day := t.office.Now().Format("Monday 2 January"); day != t.day {
		t.day = day
		t.say("\n%s", day)
	}
}

func (t *teller) name(address string) string {
	for _, person := range t.people {
		if person.Address == address {
			first, _, _ := strings.Cut(person.Name, " ")
			return first
		}
	}
	return address
}

func (t *teller) start(starter *office.Person, path string, roles office.Roles) string {
	return try(t, func() (string, error) { return starter.New(path, roles) })
}

// do completes a task and lets the mail settle.
func (t *teller) do(ctx context.Context, holder *office.Person, thread, activity string, work office.Work) {
	task := try(t, func() (lwe.Task, error) { return holder.Task(thread, activity) })
	handover := try(t, func() (lwe.Handover, error) { return holder.Do(ctx, thread, activity, work) })
	if t.err == nil {
		t.err = t.office.Settle(ctx)
	}
	status := try(t, func() (lwe.Status, error) { return holder.Engine.Status(thread) })
	t.say("  %-6s%s (%s) → %s", t.name(holder.Address), task.Title, status.Title, t.next(handover))
}

func (t *teller) next(handover lwe.Handover) string {
	var names []string
	for _, recipient := range handover.Recipients {
		if len(recipient.Tasks) > 0 {
			names = append(names, t.name(recipient.Address))
		}
	}
	if handover.State != patterns.Running || len(names) == 0 {
		return string(handover.State)
	}
	return strings.Join(names, ", ")
}

func (t *teller) showTodo(person *office.Person) {
	tasks := try(t, func() ([]lwe.Task, error) { return person.Engine.Todo(lwe.ByUrgency) })
	t.say("\n  %s's to-do list:", t.name(person.Address))
	for _, task := range tasks {
		state := string(task.State)
		switch {
		case task.Need > 1:
			state += fmt.Sprintf(", %d of %d components", task.Have, task.Need)
		case task.Due.IsZero():
		case task.Due.Before(t.office.Now()):
			state += ", overdue"
		default:
			state += task.Due.Local().Format(", due Monday 15:04")
		}
		t.say("    %-24s%-44s%s", task.Title, task.ThreadTitle, state)
	}
}

func (t *teller) showComponents(holder *office.Person, thread, activity string) {
	task := try(t, func() (lwe.Task, error) { return holder.Task(thread, activity) })
	page := try(t, func() (lwe.TaskPage, error) { return holder.Engine.Task(task.ID) })
	t.say("\n  %q cannot start until every component is here:", page.Title)
	for _, component := range page.Components {
		state := "owed"
		if component.Here {
			state = "here"
		}
		t.say("    %s  %-20s%s", state, component.What, t.name(component.From))
	}
}

func (t *teller) showFile(ctx context.Context, holder *office.Person, thread, activity, name string) {
	page := try(t, func() (lwe.TaskPage, error) { return holder.Start(ctx, thread, activity) })
	text := try(t, func() ([]byte, error) { return os.ReadFile(filepath.Join(page.Folder, name)) })
	t.say("\n  %s in %s's folder for %q:", name, t.name(holder.Address), page.Title)
	for line := range strings.Lines(string(text)) {
		t.say("%s", strings.TrimRight("    "+line, " \n"))
	}
}

func (t *teller) showHistory(reader *office.Person, thread string) {
	status := try(t, func() (lwe.Status, error) { return reader.Engine.Status(thread) })
	t.say("\n  %s is %s (%s). %s has checked the signature of every step:",
		status.Title, status.State, status.Result, t.name(reader.Address)+"'s LWE")
	for _, step := range status.History {
		line := fmt.Sprintf("    %s  %-6s%-24s%s", step.At.Local().Format("Mon 15:04"), t.name(step.By), step.Title,
			strings.Join(append([]string{step.Outcome}, step.Marks...), "  "))
		t.say("%s", strings.TrimRight(line, " "))
	}
}
