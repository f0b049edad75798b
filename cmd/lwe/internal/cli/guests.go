package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) replies() *cobra.Command {
	return &cobra.Command{
		Use:   "replies [REPLY]",
		Short: "List the guests' replies that need your word",
		Long: `A guest's reply that is exactly an outcome completes their task by itself. Any
other waits here for you, the thread's owner; settle it with lwe settle.`,
		Example: "  lwe replies\n  lwe replies M4TC",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			if len(args) == 1 {
				reply, err := a.engine.Reply(args[0])
				if err == nil {
					a.show(reply, func() { a.printReply(reply) })
				}
				return err
			}
			replies, err := a.engine.Replies()
			if err != nil {
				return err
			}
			a.show(replies, func() {
				var table screen.Table
				for _, r := range replies {
					table.Row(r.ID, r.From, titled(r.Title, r.ThreadTitle), screen.Short(strings.Join(strings.Fields(r.Text), " "), 40))
				}
				if a.out.Table(&table); len(replies) == 0 {
					a.out.Line("No reply waits for you.")
				}
			})
			return nil
		}),
	}
}

// mentionReplies adds to the to-do list what waits for the person as a witness.
func (a *app) mentionReplies() {
	if replies, err := a.engine.Replies(); err == nil && len(replies) > 0 {
		a.out.Line("%s your word; see: lwe replies", screen.Count(len(replies), "guest's reply needs", "guests' replies need"))
	}
}

func (a *app) printReply(r lwe.Reply) {
	a.out.Titled(titled(r.Title, r.ThreadTitle), facts(
		"Reply", r.ID, "Thread", r.Thread, "Guest", r.Guest, "From", screen.If(r.From != r.Guest, r.From),
		"Arrived", when(r.Arrived), "DKIM", r.DKIM, "Attached", strings.Join(r.Files, ", "), "Doubt", r.Doubt,
	))
	a.out.Heading("It says")
	a.out.Text("  ", r.Text)
	var next []string
	for _, outcome := range r.Outcomes {
		next = append(next, "lwe settle "+r.ID+" --outcome "+outcome)
	}
	a.out.Section("Next", append(next, "lwe settle "+r.ID+" --ask-again", "lwe settle "+r.ID+" --ignore"))
}

func (a *app) settle() *cobra.Command {
	var f inputFlags
	var outcome, comment string
	var askAgain, ignore bool
	command := &cobra.Command{
		Use:   "settle REPLY",
		Short: "Say what a guest's unclear reply means",
		Long: `Completes the guest's task with the outcome that you read in the reply, and with
those of its fields and files that fit. The step says that you settled it.
You can instead ask the guest again, or leave the task with them.`,
		Example: `  lwe settle M4TC --outcome approve
  lwe settle M4TC --outcome approve --set order_no=4711
  lwe settle M4TC --ask-again --comment "Is that a yes?"
  lwe settle M4TC --ignore`,
		Args: f.checkedWith(asInUse),
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			in, err := f.parse()
			if err != nil {
				return err
			}
			if err := a.fetchFirst(ctx); err != nil {
				return err
			}
			reply, err := a.engine.Reply(args[0])
			said := "Recorded " + outcome + " for " + reply.Guest
			switch in.Outcome, in.Comment = outcome, comment; {
			case err != nil:
			case askAgain:
				said, err = reply.Guest+" is asked again", a.engine.AskAgain(reply.ID, comment)
			case ignore:
				said, err = "The task stays with "+reply.Guest, a.engine.IgnoreReply(reply.ID)
			default:
				err = a.engine.Settle(reply.ID, in)
			}
			if err != nil {
				return err
			}
			return a.sendAndReview(ctx, reply.Thread, func(s lwe.Status) { a.out.Line("%s. Thread %s is %s.", said, s.ID, s.State) })
		}),
	}
	flags := command.Flags()
	flags.StringVar(&outcome, "outcome", "", "the guest's decision, by its `NAME`; done where there is one route")
	flags.StringArrayVar(&f.sets, "set", nil, "fill in or correct a field, as `FIELD=VALUE`")
	flags.StringArrayVar(&f.roles, "role", nil, "name a role's people, as `ROLE=ADDRESS[,ADDRESS]`")
	flags.StringVar(&comment, "comment", "", "a `TEXT` for the step or, with --ask-again, for the guest")
	flags.BoolVar(&askAgain, "ask-again", false, "send the guest's letter once more")
	flags.BoolVar(&ignore, "ignore", false, "set the reply aside")
	command.MarkFlagsOneRequired("outcome", "ask-again", "ignore")
	command.MarkFlagsMutuallyExclusive("outcome", "ask-again", "ignore")
	return command
}

func (a *app) evidence() *cobra.Command {
	return &cobra.Command{
		Use:   "evidence THREAD STEP [FILE]",
		Short: "Save the guest's reply that a witnessed step keeps",
		Long: `Saves the reply byte for byte, as a mail; lwe status gives the step's id. FILE
may be a folder, or - for standard output, and is STEP.eml by default.`,
		Example: "  lwe evidence 7QX2 B81D\n  lwe evidence 7QX2 B81D - | less",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			write := func(to io.Writer) error { return a.engine.SaveEvidence(args[0], args[1], to) }
			file := destination(args[1]+".eml", args[2:])
			switch {
			case file == "-" && a.json:
				return usagef("--json and - both want standard output; name a file")
			case file == "-":
				return write(a.stdout)
			}
			if err := writeNew(file, write); err != nil {
				return err
			}
			a.say(written{file}, "Wrote %s.", file)
			return nil
		}),
	}
}

// witnessLine says who vouches for a guest's step, or is empty.
func witnessLine(step lwe.Step) string {
	return screen.If(step.Witness != "", screen.Join("; ", "Witnessed by "+step.Witness,
		screen.If(step.DKIM != "", "DKIM: "+step.DKIM), screen.If(step.Evidence, "the reply is kept as step "+step.ID)))
}

func (a *app) intake() *cobra.Command {
	command := &cobra.Command{
		Use:   "intake",
		Short: "List the paths that ordinary mail starts",
		Long: `An intake has each new mail to your address start a thread, with the sender as a
guest and the attachments as its files. It holds on this device, whose agent or
desktop app has to run.`,
		Example: "  lwe intake\n  lwe intake add ./application --subject Application",
		Args:    subcommandsOnly,
		RunE: a.atHome(func(context.Context, []string) error {
			intakes, err := a.engine.Intakes()
			if err != nil {
				return err
			}
			a.show(intakes, func() {
				for _, intake := range intakes {
					a.out.Line("%s", intakeLine(intake))
				}
				if len(intakes) == 0 {
					a.out.Line("No mail starts a thread. To change that: lwe intake add PATH")
				}
			})
			return nil
		}),
	}
	command.AddCommand(a.addIntake(), &cobra.Command{
		Use:     "remove PATH",
		Short:   "Stop mail from starting a path",
		Long:    "Takes the path's name. The threads that have started go on.",
		Example: "  lwe intake remove Application",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			err := a.engine.RemoveIntake(args[0])
			if err == nil {
				a.say(map[string]string{"path": args[0]}, "Mail no longer starts %s.", args[0])
			}
			return err
		}),
	})
	return command
}

func (a *app) addIntake() *cobra.Command {
	var f inputFlags
	var intake lwe.Intake
	command := &cobra.Command{
		Use:   "add PATH",
		Short: "Have ordinary mail start a path",
		Long: `From now on each mail that a person writes to the address starts a thread.
Without --subject that is every such mail, so use a mailbox or an alias that is
there for it. PATH is a folder, or a path in your library.`,
		Example: `  lwe intake add ./application --to jobs@example.org --role reviewer=bob@example.org
  lwe intake add ./claim --subject "Expense claim"`,
		Args: f.checkedWith(asInUse),
		RunE: a.atHome(func(_ context.Context, args []string) error {
			in, err := f.parse()
			if err != nil {
				return err
			}
			path, err := a.findPath(args[0])
			if err != nil {
				return err
			}
			intake.Roles = in.Roles
			if intake, err = a.engine.AddIntake(path, intake); err == nil {
				a.say(intake, "%s", intakeLine(intake))
			}
			return err
		}),
	}
	flags := command.Flags()
	flags.StringVar(&intake.To, "to", "", "your `ADDRESS` or alias to which the mail goes; by default your first")
	flags.StringVar(&intake.Subject, "subject", "", "`WORDS` that the subject must hold")
	flags.StringVar(&intake.Sender, "sender", "", "the guest `ROLE` that the sender gets, if the path has several")
	flags.StringArrayVar(&f.roles, "role", nil, "name another role's people, as `ROLE=ADDRESS[,ADDRESS]`")
	return command
}

func intakeLine(i lwe.Intake) string {
	return "Each new mail to " + i.To + screen.If(i.Subject != "", " with “"+i.Subject+"” in its subject") +
		" starts " + i.Path + ", with its sender as " + i.Sender + "."
}
