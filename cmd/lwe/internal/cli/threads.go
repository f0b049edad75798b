package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/lwe"
)

func (a *app) newThread() *cobra.Command {
	var f inputFlags
	var many batchFlags
	var as string
	command := &cobra.Command{
		Use:   "new PATH",
		Short: "Start a thread",
		Long: `Starts a thread from a path's folder, or from a path in your library by its
name or id. Its first task is then in its holder's to-do list, which is usually
yours.

With --csv it starts a thread for each row of a CSV file or a workbook, and
completes its first task. The headings name fields and roles. If any row has a
mistake, none is started.`,
		Example: `  lwe new ./review --role reviewers=bob@example.org,cy@example.org --attach draft.odt
  lwe new "Purchase request" --role manager=bob@example.org --role director=dana@example.org \
      --role buyer=eva@example.org --set item=Microscope
  lwe new ./purchase --csv orders.xlsx --role director=dana@example.org --dry-run`,
		Args: f.checkedWith(cobra.MatchAll(noBareTable, asInUse, many.check)),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			path, err := a.findPath(args[0])
			if err != nil {
				return err
			}
			in, err := a.input(&f, path.ReadFields)
			if err != nil {
				return err
			}
			if many.file != "" {
				return a.startBatch(ctx, path, as, in, &many)
			}
			thread, err := a.engine.New(path, as, in)
			if err != nil {
				return err
			}
			a.showAndSend(ctx, func(m mailing) any { return sentThread{thread, m} }, func() { a.printNew(thread) })
			return nil
		}),
	}
	f.addTo(command)
	many.addTo(command)
	command.Flags().StringVar(&as, "as", "", "start it as this `ADDRESS` of yours (default: the first account)")
	return command
}

// sentThread is the result of a command that records a step in a thread and tries to send it.
type sentThread struct {
	lwe.Thread
	mailing
}

func (a *app) printNew(thread lwe.Thread) {
	a.out.Line("Started thread %s, of the path %s.", thread.ID, thread.Path)
	for _, open := range thread.Open {
		if open.Task != "" {
			a.out.Line("%q is your task; see: lwe show %s", titled(open.Title, open.Item), open.Task)
		} else {
			a.out.Line("%q goes to %s.", titled(open.Title, open.Item), open.Holder)
		}
	}
}

func holders(open []lwe.OpenTask) string {
	const shown = 2
	var addresses []string
	seen := map[string]bool{}
	for _, task := range open {
		if !seen[task.Holder] {
			seen[task.Holder], addresses = true, append(addresses, task.Holder)
		}
	}
	if len(addresses) > shown {
		return fmt.Sprintf("%s and %d others", addresses[0], len(addresses)-1)
	}
	return strings.Join(addresses, ", ")
}

// sendAndReview tries to send, and shows how the thread then stands.
func (a *app) sendAndReview(ctx context.Context, thread string, text func(lwe.Status)) error {
	sent := a.send(ctx)
	status, err := a.engine.Status(thread)
	if err != nil {
		return err
	}
	a.show(sentThread{status.Thread, sent}, func() { text(status) })
	return nil
}
