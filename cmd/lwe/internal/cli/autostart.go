package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/internal/autostart"
)

func (a *app) autostart() *cobra.Command {
	return &cobra.Command{
		Use:   "autostart [on|off]",
		Short: "Start the desktop app when you log in",
		Long: `Has the system start the desktop app on this home whenever you log in to this
computer, so that deadlines and guests' replies are looked after. Its window
stays in the tray, where there is one. Without on or off, shows which it is.`,
		Example: "  lwe autostart on\n  lwe autostart",
		Args: cobra.MatchAll(asInUse, func(_ *cobra.Command, args []string) error {
			if len(args) > 0 && !strings.EqualFold(args[0], "on") && !strings.EqualFold(args[0], "off") {
				return usagef("%q is neither on nor off", args[0])
			}
			return nil
		}),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 && strings.EqualFold(args[0], "on") {
				return a.atHome(a.setAutostart)(command, args)
			}
			return a.homeless(a.setAutostart)(command, args) // An entry may outlive its home.
		},
	}
}

func (a *app) setAutostart(_ context.Context, args []string) error {
	home, err := a.homeFolder()
	if err != nil {
		return err
	}
	switch strings.ToLower(append(args, "")[0]) {
	case "on":
		var program string
		if program, err = autostart.Program(); err == nil {
			err = autostart.Enable(program, home)
		}
	case "off":
		err = autostart.Disable(home)
	}
	if err != nil {
		return err
	}
	state, err := autostart.Read(home)
	switch {
	case err != nil:
	case state.Enabled:
		a.say(state, "The app starts when you log in, by %s", state.Where)
	default:
		a.say(state, "The app does not start when you log in.")
	}
	return err
}
