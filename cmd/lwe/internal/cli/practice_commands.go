package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
)

// commands returns what can be typed in a practice: its own commands, and those of lwe that concern a thread.
func (s *stage) commands() *cobra.Command {
	root := &cobra.Command{
		Use: "practice", SilenceErrors: true, SilenceUsage: true,
		Args: func(command *cobra.Command, args []string) error {
			if err := subcommandsOnly(command, args); err != nil {
				return fmt.Errorf("%w\nTo decide, type: done --outcome NAME. For all commands, type: help", err)
			}
			return nil
		},
		RunE:              func(command *cobra.Command, _ []string) error { return command.Help() },
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	own := func(use, short string, do action) *cobra.Command {
		command := &cobra.Command{Use: use, Short: short, Args: asInUse, RunE: new(app).homeless(do)}
		root.AddCommand(command)
		return command
	}
	own("who", "Show who has what now", func(context.Context, []string) error { return nil }) // The review after it does.
	own("as ROLE...", "Play someone else", s.playAs)
	own("mail [NUMBER]", "List all that would have been sent, or read one mail", s.readMail)
	var files []string
	own("reply LINE...", "Answer a guest's letter: the outcome, then any more lines, each in quotation marks",
		func(_ context.Context, lines []string) error { return s.reply(lines, files) },
	).Flags().StringArrayVar(&files, "attach", nil, "attach a `FILE`")
	own("wait [TIME...]", "Move the clock: by 4h or 2bd, to a date, or else to the next deadline or timer", s.wait)
	own("restart", "Start over", func(ctx context.Context, _ []string) error { return s.begin(ctx) })
	own("quit", "End the practice", func(context.Context, []string) error { s.ended = true; return nil }).Aliases = []string{"exit"}

	var list strings.Builder
	for _, command := range root.Commands() {
		fmt.Fprintf(&list, "  %-16s%s\n", command.Use, command.Short)
	}
	list.WriteString("\nThese work as in lwe, for whoever you play. Leave out TASK and THREAD, or give an activity's name:\n")
	for _, group := range s.lent() {
		var names []string
		for _, command := range group {
			names = append(names, command.Name())
		}
		root.AddCommand(group...)
		fmt.Fprintf(&list, "  %s\n", strings.Join(names, ", "))
	}
	explain := root.HelpFunc()
	root.SetHelpFunc(func(command *cobra.Command, args []string) {
		if command != root {
			explain(command, args)
			return
		}
		command.Print(list.String(), "\nFor example: show, and then done --outcome approve --set amount=900. For more: help done\n")
	})
	return root
}

func (s *stage) playAs(_ context.Context, words []string) error {
	plain := strings.NewReplacer(" ", "", "_", "", "-", "", ".", "")
	typed := strings.Join(words, " ")
	var names []string
	for i, seat := range s.scene.Seats {
		if strings.EqualFold(plain.Replace(seat.Name), plain.Replace(typed)) || strings.EqualFold(seat.Address, typed) {
			s.seat = i
			s.out.Line("You play %s, %s.", seat.Name, seat.Address)
			return nil
		}
		names = append(names, seat.Name)
	}
	return fmt.Errorf("nobody here is %q; choose from: %s", typed, strings.Join(names, ", "))
}

func (s *stage) readMail(_ context.Context, args []string) error {
	mails := s.scene.Mails
	if len(mails) == 0 {
		s.out.Line("Nothing would have been sent so far.")
		return nil
	}
	if len(args) == 0 {
		s.out.Table(s.mailTable(mails))
		return nil
	}
	number, err := strconv.Atoi(args[0])
	if err != nil || number < 1 || number > len(mails) {
		return fmt.Errorf("there is no mail %q; give a number from 1 to %d", args[0], len(mails))
	}
	mail := mails[number-1]
	attached := []string{screen.If(mail.Package, "the document, for their LWE")}
	for _, file := range mail.Files {
		attached = append(attached, file.Name)
	}
	s.out.Titled(mail.Subject, facts("From", mail.From, "To", mail.To, "Sent", when(mail.At), "Attached", screen.Join(", ", attached...)))
	s.out.Gap()
	s.out.Text("  ", mail.Text)
	return nil
}

func (s *stage) reply(lines, files []string) error {
	letter, found := s.scene.Letter(s.player().Address)
	if !found {
		return fmt.Errorf("%s has no letter to answer; only a guest replies, and others complete a task with: done", s.player().Name)
	}
	return s.session.Reply(letter, strings.Join(lines, "\n"), files...)
}

func (s *stage) wait(ctx context.Context, words []string) (err error) {
	until := s.scene.Next
	if len(words) > 0 {
		until, err = s.session.Until(strings.Join(words, " "))
	} else if until.IsZero() {
		err = errors.New("no deadline or timer lies ahead; say how long, as in: wait 2d")
	}
	if err != nil {
		return err
	}
	return s.session.Wait(ctx, until)
}
