package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) amend() *cobra.Command {
	var f inputFlags
	var amendment lwe.Amendment
	var swaps []string
	var dryRun bool
	command := &cobra.Command{
		Use:   "amend THREAD PATH",
		Short: "Change the path of a running thread of yours",
		Long: `Puts another path in force, if it fits where the thread stands. An open task
follows the activity of the same name. Everyone sees the amendment, and what it
changed. This is also how a recovery tree is added to a thread that has failed.`,
		Example: `  lwe amend 7QX2 ./purchase --dry-run
  lwe amend 7QX2 ./purchase --role lawyer=lee@example.org --all
  lwe amend 7QX2 ./purchase --subflow tender=./quick-tender`,
		Args: f.checkedWith(asInUse),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			in, err := f.parse()
			if err == nil {
				amendment.Path, err = a.amendedPath(args[1], swaps)
			}
			if err = errors.Join(err, a.fetchFirst(ctx)); err != nil {
				return err
			}
			do, verb := a.engine.Amend, "Amended"
			if amendment.Roles = in.Roles; dryRun {
				do, verb = a.engine.PreviewAmendment, "Would amend"
			}
			effects, err := do(args[0], amendment)
			if err == nil {
				a.showEffects(ctx, effects, verb, dryRun)
			}
			return err
		}),
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.roles, "role", nil, "name the people of a new role, as `ROLE=ADDRESS[,ADDRESS]`")
	flags.StringArrayVar(&swaps, "subflow", nil, "give an activity another subflow, as `ACTIVITY=FOLDER`")
	flags.BoolVar(&amendment.All, "all", false, "amend all your unfinished threads of this thread's path")
	flags.BoolVar(&dryRun, "dry-run", false, "only check it, and show the difference")
	flags.StringVar(&amendment.Reason, "reason", "", "a `TEXT` that every participant can read")
	return command
}

func (a *app) amendedPath(name string, swaps []string) (*lwe.Path, error) {
	if len(swaps) == 0 {
		return a.findPath(name)
	}
	subflows := map[string]string{}
	for _, swap := range swaps {
		activity, folder, err := assignment("--subflow", "ACTIVITY=FOLDER", swap)
		if err != nil {
			return nil, err
		}
		subflows[activity] = folder
	}
	path, findings, err := lwe.OpenPathWith(name, subflows)
	for _, finding := range findings {
		a.notes.Line("%s", finding)
	}
	if err == nil && path == nil {
		err = errors.New("the path has mistakes with these subflows; mend them, and try again")
	}
	return path, err
}

// showEffects reports an action on several threads, and sends what it has queued.
func (a *app) showEffects(ctx context.Context, effects []lwe.Effect, verb string, dryRun bool) {
	type result struct {
		Threads []lwe.Effect `json:"threads"`
		mailing
	}
	var sent mailing
	if !dryRun {
		sent = a.send(ctx)
	}
	a.show(result{effects, sent}, func() {
		for _, effect := range effects {
			if effect.Refused != "" {
				a.out.Line("Left thread %s (%s) as it is: %s", effect.Thread, effect.Title, effect.Refused)
				continue
			}
			a.out.Line("%s thread %s (%s):", verb, effect.Thread, effect.Title)
			for _, line := range append(effect.Changes, effect.Warnings...) {
				a.out.Text("  ", screen.Clean(line))
			}
		}
	})
}
