package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

func (a *app) signal() *cobra.Command {
	var f inputFlags
	var comment string
	command := &cobra.Command{
		Use:   "signal THREAD NAME",
		Short: "Raise a signal",
		Long: `Raises a signal that the path lets you raise, for a milestone, a deferred choice
or a rule that waits for it. It lasts until it is heard.`,
		Example: `  lwe signal 7QX2 funded --comment "The bank phoned"
  lwe signal 7QX2 won --role winner=cy@example.org`,
		Args: f.checkedWith(asInUse),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			in, err := f.parse()
			if err != nil {
				return err
			}
			before, err := a.engine.Status(args[0])
			if err != nil {
				return err
			}
			if err := a.engine.Signal(before.ID, args[1], lwe.Input{Roles: in.Roles, Comment: comment}); err != nil {
				return err
			}
			for _, signal := range before.Signals {
				if strings.EqualFold(signal.Name, strings.TrimSpace(args[1])) && signal.Warning != "" {
					a.notes.Line("Warning: %s.", signal.Warning)
				}
			}
			return a.sendAndReview(ctx, before.ID, func(status lwe.Status) {
				a.out.Line("Raised the signal %s in thread %s.", args[1], status.ID)
			})
		}),
	}
	command.Flags().StringArrayVar(&f.roles, "role", nil, "name the people that the signal asks for, as `ROLE=ADDRESS`")
	command.Flags().StringVar(&comment, "comment", "", "a `TEXT` that every participant can read")
	return command
}

func signalCommands(status lwe.Status) []string {
	var commands []string
	for _, signal := range status.Signals {
		command := "lwe signal " + status.ID + " " + signal.Name
		for _, role := range signal.Roles {
			command += " --role " + role.Name + "=ADDRESS"
		}
		commands = append(commands, command+cmp.Or(screen.If(signal.Warning != "", "   (already raised or decided)"),
			screen.If(signal.Awaited, "   (something waits for it)")))
	}
	return commands
}

func (a *app) claim() *cobra.Command {
	return a.poolControl((*lwe.Engine).Claim, "is yours now", &cobra.Command{
		Use:     "claim TASK",
		Short:   "Take a task out of its pool",
		Long:    "Takes a task that is offered to several people off the others' lists. Starting\nit does the same.",
		Example: "  lwe claim K3F9",
	})
}

func (a *app) release() *cobra.Command {
	return a.poolControl((*lwe.Engine).Release, "is back in its pool", &cobra.Command{
		Use:     "release TASK",
		Short:   "Put a claimed task back into its pool",
		Long:    "Offers a task that you claimed to its pool again. Your edits are not sent, and\nare kept in your home.",
		Example: "  lwe release K3F9",
	})
}

func (a *app) poolControl(do func(*lwe.Engine, context.Context, string) error, result string, c *cobra.Command) *cobra.Command {
	c.Args = asInUse
	c.RunE = a.atHome(func(ctx context.Context, args []string) error {
		if err := a.fetchFirst(ctx); err != nil {
			return err
		}
		page, err := a.engine.Task(args[0])
		if err != nil {
			return err
		}
		if err := do(a.engine, ctx, page.ID); err != nil {
			return err
		}
		return a.sendAndReview(ctx, page.Thread, func(lwe.Status) { a.out.Line("%q %s.", page.Title, result) })
	})
	return c
}

func (a *app) ask() *cobra.Command {
	var f doneFlags
	var errand patterns.Errand
	command := &cobra.Command{
		Use:   "ask TASK ADDRESS...",
		Short: "Send a document to others first, and have it come back",
		Long: `Sends your view of the document, with your changes so far, to these people one
after another. The task then comes back to you. The path has to allow it.`,
		Example: `  lwe ask K3F9 legal@example.org --title "Check the liability clause" --edit`,
		Args:    f.checkedWith(asInUse),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			for _, errand.Holder = range splitAddresses(args[1:]...) {
				f.errands = append(f.errands, errand)
			}
			if len(f.errands) == 0 {
				return usagef("ADDRESS is missing")
			}
			return a.complete(ctx, args[0], &f)
		}),
	}
	command.Flags().StringVar(&errand.Title, "title", "", "what they are to do, as a short `TEXT`")
	command.Flags().StringVar(&errand.Instructions, "instructions", "", "a longer `TEXT`, which every participant can read")
	command.Flags().BoolVar(&errand.Edit, "edit", false, "let them change what you may change")
	command.Flags().StringVar(&f.comment, "comment", "", "a `TEXT` for those who may read comments")
	command.Flags().BoolVar(&f.dryRun, "dry-run", false, "only show who would get what")
	return command
}
