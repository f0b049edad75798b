package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/internal/release"
)

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "lwe",
		Short: "Route documents between people over their own mailboxes",
		Long: `LWE routes documents between people over the mailboxes that they already have.

A path says who does what, and a thread is one run of a path. Your part in a
thread is a task. Wherever a command takes an id, any unambiguous start of it
will do, in either case.`,
		Example: `  lwe demo
  lwe login ann@example.org
  lwe sync
  lwe todo
  lwe done K3F9 --outcome approve`,
		Version:           release.Version(),
		Args:              subcommandsOnly,
		RunE:              func(command *cobra.Command, _ []string) error { return command.Help() },
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.PersistentFlags().StringVar(&a.home, "home", "", "the `DIR` that holds this person's work (or LWE_HOME)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "write one JSON value to standard output")
	root.SetHelpCommand(help(root))

	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Getting started", a.demo(), a.login(), a.logout(), a.accounts(), a.doctor(), a.completion(root))
	group("Tasks", a.todo(), a.showTask(), a.start(), a.done(), a.doneAll(), a.ask(), a.claim(), a.release(), a.takeBack())
	group("Threads", a.quickSend(), a.newThread(), a.status(), a.signal(), a.versions(), a.save(), a.export(), a.verify())
	group("Overview", a.threads(), a.search(), a.times(), a.deadlines())
	group("When things change", a.delegate(), a.sendBack(), a.recall(), a.reportFailure(), a.conflicts(), a.cover(), a.handOver())
	group("The owner's controls", a.nudge(), a.nudgeAll(), a.reassign(), a.pause(), a.resume(), a.cancel(), a.reopen(), a.replace(), a.amend())
	group("Mail", a.sync(), a.agent(), a.autostart(), a.web(), a.notices(), a.resend(), a.openFile())
	group("Guests", a.replies(), a.settle(), a.evidence(), a.intake())
	group("Paths", a.templates(), a.practice(), a.check(), a.schema(), a.graph(), a.importModel(), a.library(), a.negotiate())
	group("People and keys", a.staff(), a.trust(), a.contacts(), a.key())
	group("Services", a.allow(), a.deny(), a.permissions(), a.device(), a.tool(), a.database(), a.service())
	group("Faces", a.face(), a.protect(), a.unprotect())
	group("Contractors", a.intermediary(), a.contractor())
	a.completeIDs(root)
	return root
}

// help takes the place of cobra's own, which exits with 0 for a command that does not exist.
func help(root *cobra.Command) *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Explain a command",
		Example: "  lwe help done\n  lwe help key backup",
		RunE: func(_ *cobra.Command, args []string) error {
			command, rest, err := root.Find(args)
			if err == nil {
				err = subcommandsOnly(command, rest)
			}
			if err != nil {
				return err
			}
			command.InitDefaultHelpFlag()
			return command.Help()
		},
	}
}

// subcommandsOnly takes any argument for a mistyped command.
func subcommandsOnly(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if args[0] == "version" && !command.HasParent() {
		return fmt.Errorf("%q is not a command of lwe; did you mean --version, or versions?", args[0])
	}
	command.SuggestionsMinimumDistance = 2
	if near := command.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("%q is not a command of %s; did you mean %s?", args[0], command.CommandPath(),
			strings.Join(near, " or "))
	}
	return fmt.Errorf("%q is not a command of %s", args[0], command.CommandPath())
}

// asInUse holds the arguments to the command's Use line, such as "save THREAD NAME [FILE]" or "open FILE...".
func asInUse(command *cobra.Command, args []string) error {
	names := strings.Fields(command.Use)[1:]
	for i, name := range names {
		name = strings.TrimSuffix(name, "...")
		switch {
		case i >= len(args) && !strings.HasPrefix(name, "["):
			return fmt.Errorf("%s is missing", name)
		case i < len(args) && strings.TrimSpace(args[i]) == "":
			return fmt.Errorf("%s is empty", strings.Trim(name, "[.]"))
		}
	}
	if len(args) > len(names) && !strings.Contains(command.Use, "...") {
		return fmt.Errorf("%q is one argument too many; put quotation marks round a value with spaces",
			args[len(names)])
	}
	return nil
}
