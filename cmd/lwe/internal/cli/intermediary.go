package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// accessFlags say how to get into an intermediary.
type accessFlags struct{ user, ca string }

func (f *accessFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.user, "user", "", "sign in with this `NAME`, and LWE_PASSWORD or a prompt")
	command.Flags().StringVar(&f.ca, "ca", "", "also trust the certificates in this PEM `FILE`")
}

func (a *app) access(ctx context.Context, f accessFlags, url string) (at lwe.Intermediary, password string, err error) {
	at = lwe.Intermediary{URL: url, User: f.user}
	if f.ca != "" {
		certificates, err := readKeyFile(f.ca)
		if err != nil {
			return at, "", err
		}
		at.CA = string(certificates)
	}
	password, err = a.passwordAt(ctx, at)
	return at, password, err
}

func (a *app) passwordAt(ctx context.Context, at lwe.Intermediary) (string, error) {
	if at.User == "" {
		return "", nil
	}
	return a.secret(ctx, "LWE_PASSWORD", "the password of "+at.User+" at the intermediary")
}

func (a *app) intermediary() *cobra.Command {
	command := &cobra.Command{
		Use:   "intermediary",
		Short: "List the WebDAV folders through which tasks go to contractors",
		Long: `A path only names an intermediary. You decide here, for this device, which WebDAV
folder that name stands for.`,
		Example: "  lwe intermediary\n  lwe intermediary add translators https://dav.example.org/jobs --user ann",
		Args:    subcommandsOnly,
		RunE: a.atHome(func(context.Context, []string) error {
			all, err := a.engine.Intermediaries()
			if err == nil {
				a.show(all, func() { a.printIntermediaries(all) })
			}
			return err
		}),
	}
	command.AddCommand(a.addIntermediary(), &cobra.Command{
		Use:     "remove NAME",
		Short:   "Forget an intermediary and its password",
		Long:    "Forgets an intermediary and its password, unless a task waits there.",
		Example: "  lwe intermediary remove translators",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			err := a.engine.RemoveIntermediary(args[0])
			if err == nil {
				a.say(map[string]string{"name": args[0]}, "Removed the intermediary %s.", args[0])
			}
			return err
		}),
	})
	return command
}

func (a *app) printIntermediaries(all []lwe.Intermediary) {
	if len(all) == 0 {
		a.out.Line("There is no intermediary. Add one with: lwe intermediary add NAME URL")
	}
	var table screen.Table
	for _, at := range all {
		table.Row(at.Name, at.URL, at.User)
	}
	a.out.Table(&table)
}

func (a *app) addIntermediary() *cobra.Command {
	var f accessFlags
	command := &cobra.Command{
		Use:   "add NAME URL",
		Short: "Set up an intermediary on this device",
		Long: `Tries a WebDAV folder, and sets it up under the name that paths use. Whoever can
read that folder can read the jobs in it. The same name again changes it.`,
		Example: "  lwe intermediary add translators https://dav.example.org/jobs --user ann",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			at, password, err := a.access(ctx, f, args[1])
			if err != nil {
				return err
			}
			at.Name = args[0]
			if at, err = a.engine.AddIntermediary(ctx, at, password); err != nil {
				return withSignInHint(err)
			}
			a.say(at, "Tasks for the intermediary %s now go to %s, where contractors can read them.", at.Name, at.URL)
			return nil
		}),
	}
	f.addTo(command)
	return command
}

func (a *app) takeBack() *cobra.Command {
	return &cobra.Command{
		Use:   "take-back TASK",
		Short: "Do a task yourself instead of a contractor",
		Long: `Starts a task that is meant for a contractor in a folder of your own, and removes
its job from the intermediary. A result that is already there is kept.`,
		Example: "  lwe take-back K3F9",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			page, err := a.engine.TakeBack(ctx, args[0])
			if err != nil {
				return err
			}
			a.show(page, func() { a.printPage(page) })
			a.send(ctx)
			return nil
		}),
	}
}

// externalCommands says what to type next for a task that is with a contractor or yet to go to one, or returns nil.
func externalCommands(page lwe.TaskPage) []string {
	back := "lwe take-back " + page.ID + "   (to do it yourself)"
	switch {
	case page.Job != "":
		return []string{back}
	case page.Intermediary != "" && page.State == lwe.Ready:
		return []string{"lwe start " + page.ID + "   (sends it to " + page.Intermediary + ")", back}
	}
	return nil
}
