package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/lwe"
)

// plainControl makes a command that takes a thread and a reason.
func (a *app) plainControl(do func(e *lwe.Engine, thread, reason string) error, c *cobra.Command) *cobra.Command {
	return a.steering(c, func(_ context.Context, thread string, _ []string, reason string) (string, error) {
		return "", do(a.engine, thread, reason)
	})
}

func (a *app) pause() *cobra.Command {
	return a.plainControl((*lwe.Engine).Pause, &cobra.Command{
		Use:     "pause THREAD",
		Short:   "Hold every task of a thread of yours",
		Long:    "Blocks the thread's tasks and stops its timers until you resume it.",
		Example: `  lwe pause 7QX2 --reason "Waiting for next year's budget"`,
	})
}

func (a *app) cancel() *cobra.Command {
	return a.plainControl((*lwe.Engine).Cancel, &cobra.Command{
		Use:   "cancel THREAD",
		Short: "End a thread of yours",
		Long: `Ends a thread for good and withdraws its open tasks. Only its owner can, and
the history shows it.`,
		Example: `  lwe cancel 7QX2 --reason "No longer needed"`,
	})
}

func (a *app) resume() *cobra.Command {
	chosen := map[lwe.Way]*bool{}
	command := a.steering(&cobra.Command{
		Use:   "resume THREAD",
		Short: "Let a paused or failed thread of yours go on",
		Long: `Ends a pause, and deals with the failures so far. An activity that a failure
closed opens again; after any other failure the thread goes on as it stands.
lwe status lists the choices that there are.`,
		Example: "  lwe resume 7QX2 --reason \"Checked the amount with Bob\"\n  lwe resume 7QX2 --skip",
	}, func(_ context.Context, thread string, _ []string, reason string) (string, error) {
		var way lwe.Way
		for name, set := range chosen {
			if *set {
				way = name
			}
		}
		return "", a.engine.Recover(thread, way, reason)
	})
	chosen[lwe.Retry] = command.Flags().Bool("retry", false, "also have a disputed or conflicting activity done again")
	chosen[lwe.Skip] = command.Flags().Bool("skip", false, "go on without the activity that failed")
	chosen[lwe.Keep] = command.Flags().Bool("keep", false, "open nothing again, so that a failed branch ends")
	command.MarkFlagsMutuallyExclusive("retry", "skip", "keep")
	return command
}

func (a *app) nudge() *cobra.Command {
	return a.steering(&cobra.Command{
		Use:     "nudge THREAD [ADDRESS]",
		Short:   "Remind the holders in a thread of yours",
		Long:    "Sends an ordinary mail to one holder, or to all who could be working.",
		Example: `  lwe nudge 7QX2 --reason "We need this by Friday"`,
	}, func(_ context.Context, thread string, args []string, reason string) (string, error) {
		nudged, err := a.engine.Nudge(thread, append(args, "")[1], reason)
		return "Nudged " + strings.Join(nudged, ", ") + ".", err
	})
}

func (a *app) reassign() *cobra.Command {
	var f inputFlags
	var from, to string
	command := a.steering(&cobra.Command{
		Use:   "reassign THREAD",
		Short: "Give a role or someone's tasks to another person",
		Long: `With --role, gives a role and its open tasks to someone else, whether or not
its holder ever answers. For a role of several people, name them all. With
--from and --to, moves one person's open tasks and leaves the roles as they are.`,
		Example: `  lwe reassign 7QX2 --role manager=dee@example.org
  lwe reassign 7QX2 --from bob@example.org --to dee@example.org`,
		Args: f.checkedWith(cobra.MatchAll(asInUse, func(*cobra.Command, []string) error {
			if (len(f.roles) > 0) == (from+to != "") || (from == "") != (to == "") {
				return usagef("give either --role ROLE=ADDRESS, or both --from and --to")
			}
			return nil
		})),
	}, func(_ context.Context, thread string, _ []string, reason string) (string, error) {
		if from != "" {
			return "", a.engine.TakeOver(thread, from, to, reason)
		}
		in, err := f.parse()
		if err != nil {
			return "", err
		}
		return "", a.engine.Reassign(thread, in.Roles, reason)
	})
	command.Flags().StringArrayVar(&f.roles, "role", nil, "the role's new people, as `ROLE=ADDRESS[,ADDRESS]`")
	command.Flags().StringVar(&from, "from", "", "the `ADDRESS` whose tasks are moved")
	command.Flags().StringVar(&to, "to", "", "the `ADDRESS` that gets them")
	return command
}

func (a *app) reopen() *cobra.Command {
	return a.steering(&cobra.Command{
		Use:   "reopen THREAD ACTIVITY",
		Short: "Have an activity of a thread of yours done again",
		Long: `Opens an activity again, also in a finished thread, and withdraws the tasks that
followed from it. Where several people did it, write ACTIVITY:ADDRESS.`,
		Example: "  lwe reopen 7QX2 approve --reason \"The price has changed\"\n  lwe reopen 7QX2 review:bob@example.org",
	}, func(_ context.Context, thread string, args []string, reason string) (string, error) {
		return "", a.engine.Reopen(thread, args[1], reason)
	})
}

func (a *app) replace() *cobra.Command {
	var name string
	command := a.steering(&cobra.Command{
		Use:   "replace THREAD FILE",
		Short: "Replace a file in a thread of yours",
		Long: `Puts FILE in the place of the document's file of the same name, for every open
and later task. Approvals of the old one show as being of an earlier version.`,
		Example: "  lwe replace 7QX2 quote.pdf\n  lwe replace 7QX2 quote-v2.pdf --name quote.pdf",
	}, func(_ context.Context, thread string, args []string, reason string) (string, error) {
		return "Replaced the file.", a.engine.ReplaceFile(thread, name, args[1], reason)
	})
	command.Flags().StringVar(&name, "name", "", "the `NAME` of the file to replace, if it differs")
	return command
}

// choiceCommands words the owner's ways on from a failure.
func choiceCommands(thread string, choices []lwe.Choice) []string {
	commands := map[lwe.Way]string{
		lwe.Reassign: "reassign % --role ROLE=ADDRESS", lwe.Resend: "resend %", lwe.Retry: "resume % --retry",
		lwe.Skip: "resume % --skip", lwe.Keep: "resume % --keep", lwe.Amend: "amend % PATH", lwe.Cancel: "cancel %",
	}
	var lines []string
	for _, choice := range choices {
		lines = append(lines, choice.Text+": lwe "+strings.Replace(commands[choice.Way], "%", thread, 1))
	}
	return lines
}
