package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// steering makes a command that records a step in the thread, or the thread of the task, that its first argument
// names. It reads the mail first, so that the step is not made in ignorance, and ends with where the document is.
func (a *app) steering(c *cobra.Command, do func(ctx context.Context, thread string, args []string, reason string) (said string, err error)) *cobra.Command {
	var reason string
	if c.Args == nil {
		c.Args = asInUse
	}
	c.RunE = a.atHome(func(ctx context.Context, args []string) error {
		before, err := a.engine.Status(args[0]) // A task's id stands for its thread only while the task is open.
		if err != nil && strings.Contains(c.Use, " TASK") {
			_, err = a.engine.TaskControls(args[0])
		}
		if err != nil {
			return err
		}
		if err := a.fetchFirst(ctx); err != nil {
			return err
		}
		said, err := do(ctx, before.ID, args, reason)
		if err != nil {
			return err
		}
		return a.sendAndReview(ctx, before.ID, func(status lwe.Status) {
			if said != "" {
				a.out.Line("%s", said)
			}
			a.out.Line("Thread %s is now %s%s.", status.ID, status.State, screen.If(len(status.Open) > 0, ", with "+holders(status.Open)))
		})
	})
	c.Flags().StringVar(&reason, "reason", "", "a `TEXT` that every participant can read")
	return c
}

func (a *app) delegate() *cobra.Command {
	return a.steering(&cobra.Command{
		Use:   "delegate TASK ADDRESS",
		Short: "Pass a task of yours to someone else",
		Long: `Passes one task on; the other person need not accept, and the role stays yours.
Your edits so far are not sent, and are kept in your home.`,
		Example: `  lwe delegate K3F9 dee@example.org --reason "She knows the supplier"`,
	}, func(ctx context.Context, _ string, args []string, reason string) (string, error) {
		return "", a.engine.Delegate(ctx, args[0], args[1], reason)
	})
}

func (a *app) sendBack() *cobra.Command {
	var to string
	command := a.steering(&cobra.Command{
		Use:   "send-back TASK",
		Short: "Send a document back to an earlier person",
		Long: `Opens an earlier activity again, and withdraws the tasks that followed from it,
yours included. It needs a reason.`,
		Example: `  lwe send-back K3F9 --reason "The quote is missing"
  lwe send-back K3F9 --to request --reason "Wrong cost centre"`,
	}, func(ctx context.Context, _ string, args []string, reason string) (string, error) {
		if strings.TrimSpace(reason) == "" {
			return "", usagef("--reason is missing; say what they are to change")
		}
		return "", a.engine.SendBack(ctx, args[0], to, reason)
	})
	command.Flags().StringVar(&to, "to", "", "the earlier `ACTIVITY`, or who did it (default: the last other person)")
	return command
}

func (a *app) recall() *cobra.Command {
	var drop bool
	command := a.steering(&cobra.Command{
		Use:   "recall THREAD",
		Short: "Ask for your last step back",
		Long: `Asks those who got the document from you to give it back. Their LWE does so
unless they have started, and your task then opens again.`,
		Example: "  lwe recall 7QX2 --reason \"Wrong attachment\"\n  lwe recall 7QX2 --drop",
	}, func(_ context.Context, thread string, _ []string, reason string) (string, error) {
		if drop {
			return "Dropped the recall.", a.engine.DropRecall(thread)
		}
		return "Asked for your last step back. Your task opens again once every holder has granted that.", a.engine.Recall(thread, reason)
	})
	command.Flags().BoolVar(&drop, "drop", false, "give up a recall that someone does not answer")
	return command
}

func (a *app) reportFailure() *cobra.Command {
	return a.steering(&cobra.Command{
		Use:   "fail TASK FAILURE",
		Short: "Report a failure, and have the path recover from it",
		Long: `Closes your task with a failure. The path's recovery tree for it opens; without
one, the owner decides how the thread goes on.

With a thread's id in the place of TASK it reports a failure of the whole
thread, even a finished one, and holds every task meanwhile.`,
		Example: "  lwe fail K3F9 out_of_stock\n  lwe fail 7QX2 withdrawn --reason \"The buyer phoned\"",
	}, func(ctx context.Context, thread string, args []string, reason string) (string, error) {
		controls, err := a.engine.Controls(thread)
		if err != nil {
			return "", err
		}
		said := ""
		if !slices.ContainsFunc(controls.Catalogue, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(args[1])) }) {
			said = "The path has no recovery of that name" +
				screen.If(len(controls.Catalogue) > 0, " (it has: "+strings.Join(controls.Catalogue, ", ")+")") + ", so the owner decides."
		}
		return said, a.engine.Fail(ctx, args[0], args[1], reason)
	})
}
