package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) doneAll() *cobra.Command {
	var outcome, comment, activity string
	command := &cobra.Command{
		Use:   "done-all [TASK...]",
		Short: "Complete several tasks with one decision",
		Long: `Completes each task as lwe done would. One that cannot be completed stays as it
is, and the reason is shown. It exits with 1 only if none could be.`,
		Example: "  lwe done-all K3F9 7QX2 --outcome approve\n  lwe done-all --activity approve --outcome approve --comment \"Within the budget\"",
		Args:    idsOr("TASK", "activity"),
		RunE: a.atHome(func(ctx context.Context, tasks []string) error {
			if err := a.fetchFirst(ctx); err != nil {
				return err
			}
			if activity != "" {
				todo, err := a.engine.Todo(lwe.ByArrival)
				if err != nil {
					return err
				}
				for _, task := range todo {
					if strings.EqualFold(task.Activity, activity) || strings.EqualFold(task.Title, activity) {
						tasks = append(tasks, task.ID)
					}
				}
				if len(tasks) == 0 {
					return fmt.Errorf("you have no task of the activity %q; list your tasks with: lwe todo", activity)
				}
			}
			return a.showResults(ctx, "Done", a.engine.DoneAll(ctx, tasks, outcome, comment, a.counter("Done")))
		}),
	}
	command.Flags().StringVar(&activity, "activity", "", "every task of yours of the activity with this `NAME` or title")
	command.Flags().StringVar(&outcome, "outcome", "", "your decision, by its `NAME`, where the activity has several")
	command.Flags().StringVar(&comment, "comment", "", "a `TEXT` for the people after you")
	return command
}

func (a *app) nudgeAll() *cobra.Command {
	var reason string
	var late bool
	command := &cobra.Command{
		Use:   "nudge-all [THREAD...]",
		Short: "Remind the holders in several threads of yours",
		Long: `Nudges in each thread as lwe nudge would. Where that cannot be done, the reason
is shown. It exits with 1 only if nobody was nudged.`,
		Example: "  lwe nudge-all K3F9 7QX2\n  lwe nudge-all --late --reason \"We need this by Friday\"",
		Args:    idsOr("THREAD", "late"),
		RunE: a.atHome(func(ctx context.Context, ids []string) error {
			if err := a.fetchFirst(ctx); err != nil {
				return err
			}
			if late {
				var err error
				if ids, err = a.lateThreads(ctx); err != nil {
					return err
				}
			}
			return a.showResults(ctx, "Nudged", a.engine.NudgeAll(ctx, ids, reason, a.counter("Nudged")))
		}),
	}
	command.Flags().BoolVar(&late, "late", false, "every thread of yours in which someone else is late")
	command.Flags().StringVar(&reason, "reason", "", "a `TEXT` for the reminder, which everyone in the thread can read")
	return command
}

func (a *app) lateThreads(ctx context.Context) (ids []string, _ error) {
	late, err := a.engine.Overview(ctx, lwe.Query{Mine: true, Late: true})
	for _, thread := range late.Rows {
		if thread.Owned && slices.ContainsFunc(thread.Open, func(task lwe.OpenTask) bool {
			return task.Task == "" && !task.Due.IsZero() && task.Due.Before(a.engine.Now())
		}) {
			ids = append(ids, thread.ID)
		}
	}
	return ids, err
}

// idsOr wants either ids or the flag that selects them.
func idsOr(name, flag string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if selector := command.Flag(flag); (len(args) > 0) == (selector.Value.String() != selector.DefValue) {
			return fmt.Errorf("give either one %s or more, or --%s", name, flag)
		}
		return nil
	}
}

func (a *app) showResults(ctx context.Context, verb string, results []lwe.Result) error {
	var table screen.Table
	var failures []string
	for _, result := range results {
		if result.Error != "" {
			failures = append(failures, screen.Join(" ", result.ID, screen.If(result.Title != "", "("+result.Title+")"))+": "+result.Error)
		} else {
			table.Row(result.ID, screen.Short(result.Title, titleWidth), screen.If(len(result.To) > 0, "to "+strings.Join(result.To, ", ")))
		}
	}
	if len(failures) == len(results) && len(results) > 0 {
		a.show(results, func() {})
		return errors.New("nothing was done:\n" + strings.Join(failures, "\n"))
	}
	a.showAndSend(ctx, func(mailing) any { return results }, func() {
		a.out.Line("%s: %d of %d.", verb, len(results)-len(failures), len(results))
		a.out.Table(&table)
	})
	for _, failure := range failures {
		a.notes.Text("", "Not done: "+failure)
	}
	return nil
}
