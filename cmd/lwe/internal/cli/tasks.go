package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// orderFlag is the value of --sort.
type orderFlag struct{ order lwe.Order }

func (f *orderFlag) String() string { return string(f.order) }

func (f *orderFlag) Type() string { return "ORDER" }

func (f *orderFlag) Set(text string) error {
	f.order = lwe.Order(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains([]lwe.Order{lwe.ByUrgency, lwe.ByArrival, lwe.ByThread}, f.order) {
		return fmt.Errorf("choose %s, %s or %s", lwe.ByUrgency, lwe.ByArrival, lwe.ByThread)
	}
	return nil
}

func (a *app) todo() *cobra.Command {
	sort := orderFlag{lwe.ByUrgency}
	command := &cobra.Command{
		Use:     "todo",
		Short:   "List your tasks",
		Long:    "Lists your tasks as of the last sync. It does not use the network.",
		Example: "  lwe todo\n  lwe todo --sort arrival --json",
		Args:    asInUse,
		RunE: a.atHome(func(context.Context, []string) error {
			tasks, err := a.engine.Todo(sort.order)
			if err != nil {
				return err
			}
			a.show(tasks, func() {
				a.printTodo(tasks)
				a.mentionReplies()
			})
			return nil
		}),
	}
	command.Flags().Var(&sort, "sort", "urgency, arrival or thread")
	return command
}

func (a *app) printTodo(tasks []lwe.Task) {
	if len(tasks) == 0 {
		a.out.Line("Nothing to do. To look for new tasks: lwe sync")
	}
	table := screen.Table{Header: []string{"TASK", "ACTIVITY", "THREAD", "FROM", "STATE", "DUE"}}
	for _, task := range tasks {
		table.Row(task.ID, screen.Short(titled(task.Title, task.Item), titleWidth),
			screen.Short(task.ThreadTitle, titleWidth), task.From, stateText(task), due(task.Due))
		table.Below(screen.Clean(task.Note))
	}
	a.out.Table(&table)
}

func stateText(task lwe.Task) string {
	if task.State == lwe.Waiting {
		return fmt.Sprintf("waiting, %d of %d", task.Have, task.Need)
	}
	return string(task.State) + screen.If(task.Pool, ", in a pool")
}

func (a *app) showTask() *cobra.Command {
	return &cobra.Command{
		Use:     "show TASK",
		Short:   "Show a task: instructions, fields and files",
		Long:    "Shows a task's activity page, without starting it.",
		Example: "  lwe show K3F9",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			page, err := a.engine.Task(args[0])
			if err != nil {
				return err
			}
			effort, _ := a.engine.Effort(page.ID) // it fails only if the task has gone meanwhile
			a.show(estimated{page, effort}, func() {
				a.printPage(page)
				a.printEffort(effort)
			})
			return nil
		}),
	}
}

func (a *app) start() *cobra.Command {
	var restore, keep, answers []string
	command := &cobra.Command{
		Use:   "start TASK",
		Short: "Unpack a task's files into its folder",
		Long: `Unpacks a task's files into a folder and runs its service. Edit the files
there; lwe done takes the changes. Starting a task again keeps your edits.`,
		Example: `  lwe start K3F9
  lwe start K3F9 --restore report.md
  lwe start K3F9 --keep plan.xlsx=bob@example.org
  lwe start K3F9 --keep 'plan.xlsx#Sales!B2=bob@example.org'`,
		Args: cobra.MatchAll(asInUse, func(*cobra.Command, []string) error {
			if at := slices.IndexFunc(keep, func(k string) bool { return !strings.Contains(k, "=") }); at >= 0 {
				return fmt.Errorf("--keep %q is not of the form NAME=ADDRESS", keep[at])
			}
			return nil
		}),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			page, err := attended(ctx, a, args[0], answers, func(ctx context.Context) (lwe.TaskPage, error) {
				return withFaceCheck(ctx, a, args[0], func() (lwe.TaskPage, error) { return a.engine.Start(ctx, args[0]) })
			})
			if err == nil && len(restore)+len(keep) > 0 {
				page, err = a.putRight(page, restore, keep)
			}
			if err != nil {
				return err
			}
			a.show(page, func() { a.printPage(page) })
			if page.Announce {
				a.send(ctx)
			}
			return nil
		}),
	}
	addAnswerFlag(command, &answers)
	command.Flags().StringArrayVar(&restore, "restore", nil, "put the file `NAME` back as it was when the task started")
	command.Flags().StringArrayVar(&keep, "keep", nil, "settle a clash with one person's version, as `NAME=ADDRESS` or NAME#PLACE=ADDRESS")
	return command
}

// putRight restores files and settles clashes in a started task.
func (a *app) putRight(page lwe.TaskPage, restore, keep []string) (lwe.TaskPage, error) {
	task := page.ID
	for _, name := range restore {
		kept, err := a.engine.Restore(task, name)
		if err != nil {
			return lwe.TaskPage{}, err
		}
		a.notes.Line("Restored %s.%s", name, screen.If(kept != "", " What was there is kept as "+kept))
	}
	for _, choice := range keep {
		if err := a.keep(page, choice); err != nil {
			return lwe.TaskPage{}, err
		}
	}
	return a.engine.Task(task)
}
