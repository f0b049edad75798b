package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.org/lwe/lwe"
)

func (a *app) quickSend() *cobra.Command {
	var route lwe.QuickRoute
	var purpose string
	command := &cobra.Command{
		Use:   "send FILE...",
		Short: "Send files to people to approve, comment or edit",
		Long: `Sends files on a quick route, for which you write no path. They go to one person
after another, to all at once, or to all until N of them have done it. Anyone
without LWE answers by an ordinary reply.

The result comes to your to-do list, with the comments and the merged files,
and as a letter to your inbox. Answers are read while LWE runs: keep the app or
lwe agent running, or run lwe sync now and then.`,
		Example: `  lwe send offer.pdf --to bob@example.org,cy@example.org --due friday
  lwe send minutes.md --to bob@example.org,cy@example.org --for edit --at-once
  lwe send plan.pdf --to bob@example.org,cy@example.org,dee@example.org --need 2 --due "3 days"`,
		Args: cobra.MatchAll(asInUse, func(command *cobra.Command, _ []string) error {
			route.To, route.Purpose = splitAddresses(route.To...), lwe.Purpose(purpose)
			switch {
			case len(route.To) == 0:
				return errors.New("nobody is named; add --to ADDRESS")
			case command.Flags().Changed("need") && route.Need < 1:
				return errors.New("--need is at least 1")
			}
			return nil
		}),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			route.Files = args
			return a.sendRoute(ctx, route)
		}),
	}
	flags := command.Flags()
	flags.StringArrayVar(&route.To, "to", nil, "the people in their order, as `ADDRESS[,ADDRESS]`; may be repeated")
	flags.StringVar(&purpose, "for", string(lwe.ToApprove), "`WHAT` they are to do: approve, comment or edit")
	flags.BoolVar(&route.AtOnce, "at-once", false, "ask all at once, not one after another")
	flags.IntVar(&route.Need, "need", 0, "ask all at once; `N` of them are enough")
	flags.StringVar(&route.Due, "due", "", "the `DEADLINE`: a date, a weekday, or a time that each person has, such as 3d")
	flags.StringVar(&route.Subject, "subject", "", "the thread's title, as `TEXT` (default: the files' names)")
	flags.StringVar(&route.Message, "message", "", "a `TEXT` for the people")
	flags.StringVar(&route.As, "as", "", "send as this `ADDRESS` of yours (default: the first account)")
	return command
}

func (a *app) sendRoute(ctx context.Context, route lwe.QuickRoute) error {
	handover, err := a.engine.Send(ctx, route)
	if err != nil {
		return err
	}
	type sent struct {
		lwe.Handover
		mailing
	}
	a.showAndSend(ctx, func(m mailing) any { return sent{handover, m} }, func() {
		a.out.Line("Started thread %s. The result will come to your to-do list; until then: lwe status %[1]s", handover.Thread)
		a.out.Titled("Goes to", recipientTable(handover.Recipients, false))
	})
	return nil
}
