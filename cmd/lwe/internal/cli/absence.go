package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.org/lwe/lwe"
)

func (a *app) cover() *cobra.Command {
	var cover lwe.Cover
	var end bool
	command := &cobra.Command{
		Use:   "cover [ADDRESS]",
		Short: "Have someone cover for you while you are away",
		Long: `Has your tasks go to someone else between two days, with both names in the
history. The owners of your threads are told, and their LWE passes the tasks
on, so this computer can be off. Without ADDRESS, shows your cover.`,
		Example: "  lwe cover dee@example.org --from 2027-07-12 --until 2027-07-30\n  lwe cover --end",
		Args: cobra.MatchAll(asInUse, func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) > 0 && (end || cover.Until == ""):
				return usagef("with an ADDRESS, give --until and the last day, and leave out --end")
			case len(args) == 0 && cover != lwe.Cover{}:
				return usagef("ADDRESS is missing")
			}
			return nil
		}),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			type result struct {
				lwe.Cover
				mailing
			}
			var shown result
			if cover.By = append(args, "")[0]; end || cover.By != "" {
				if err := a.engine.SetCover(cover); err != nil {
					return err
				}
				shown.mailing = a.send(ctx)
			}
			var err error
			switch shown.Cover, err = a.engine.Cover(); {
			case err != nil:
			case shown.By == "":
				a.say(shown, "Nobody covers for you.")
			default:
				a.say(shown, "%s covers for you from %s to %s.", shown.By, shown.From, shown.Until)
			}
			return err
		}),
	}
	command.Flags().StringVar(&cover.From, "from", "", "the first `DAY` (default: today)")
	command.Flags().StringVar(&cover.Until, "until", "", "the last `DAY`")
	command.Flags().BoolVar(&end, "end", false, "end your cover now")
	return command
}

func (a *app) handOver() *cobra.Command {
	var s lwe.Succession
	command := &cobra.Command{
		Use:   "hand-over ADDRESS",
		Short: "Hand all of someone's work to a successor",
		Long: `Gives your tasks, roles and threads to a successor, who gets the earlier files.
With --from, does that for someone who has left: an owner can in their own
threads, and a deputy can for an owner.`,
		Example: `  lwe hand-over sam@example.org --dry-run
  lwe hand-over sam@example.org --from sol@example.org --reason "Sol has retired"`,
		Args: asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			if err := a.fetchFirst(ctx); err != nil {
				return err
			}
			verb := "Handed over in"
			if s.To = args[0]; s.Preview {
				verb = "Would hand over in"
			}
			effects, err := a.engine.HandOver(s)
			if err == nil {
				a.showEffects(ctx, effects, verb, s.Preview)
			}
			return err
		}),
	}
	flags := command.Flags()
	flags.StringVar(&s.From, "from", "", "the `ADDRESS` of whoever has left (default: you)")
	flags.StringVar(&s.Thread, "thread", "", "only in this `THREAD`")
	flags.BoolVar(&s.Finished, "finished", false, "also in finished threads, for their files")
	flags.BoolVar(&s.Preview, "dry-run", false, "only show what would be handed over")
	flags.StringVar(&s.Reason, "reason", "", "a `TEXT` that every participant can read")
	return command
}
