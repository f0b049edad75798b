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

type doneFlags struct {
	inputFlags
	outcome, comment string
	dryRun           bool
	answers          []string
	errands          []patterns.Errand
}

func (a *app) done() *cobra.Command {
	var f doneFlags
	command := &cobra.Command{
		Use:   "done TASK",
		Short: "Complete a task, and pass the document on",
		Long: `Completes a task with the changes in its folder, starting it first if need be,
and says who gets it next. Without a network the step is recorded all the same,
and the next sync sends it.`,
		Example: `  lwe done K3F9 --outcome approve --comment "Agreed, but buy locally"
  lwe done K3F9 --set item=Microscope --set amount=9000 --attach quotation.pdf
  lwe done K3F9 --outcome approve --dry-run`,
		Args: f.checkedWith(asInUse),
		RunE: a.atHome(func(ctx context.Context, args []string) error { return a.complete(ctx, args[0], &f) }),
	}
	f.addTo(command)
	command.Flags().StringVar(&f.outcome, "outcome", "", "your decision, by its `NAME`, where the activity has several")
	command.Flags().StringVar(&f.comment, "comment", "", "a `TEXT` for the people after you")
	addAnswerFlag(command, &f.answers)
	command.Flags().BoolVar(&f.dryRun, "dry-run", false, "only show who would get what")
	return command
}

// fetchFirst lets news that a task is no longer wanted come first, but no network is no obstacle.
func (a *app) fetchFirst(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, fetchPatience)
	defer cancel()
	_ = a.engine.Fetch(limited)
	return ctx.Err()
}

func (a *app) complete(ctx context.Context, task string, f *doneFlags) error {
	if err := a.fetchFirst(ctx); err != nil {
		return err
	}
	in, err := a.input(&f.inputFlags, func(file string) (map[string]string, []string, error) {
		return a.engine.ReadFields(task, file)
	})
	if err != nil {
		return err
	}
	in.Outcome, in.Comment, in.Errands = f.outcome, f.comment, f.errands
	if f.dryRun {
		return a.preview(task, in)
	}
	handover, err := attended(ctx, a, task, f.answers, func(ctx context.Context) (lwe.Handover, error) {
		return withFaceCheck(ctx, a, task, func() (lwe.Handover, error) { return a.engine.Done(ctx, task, in) })
	})
	if err != nil {
		return err
	}
	type completed struct {
		lwe.Handover
		mailing
	}
	a.showAndSend(ctx, func(m mailing) any { return completed{handover, m} }, func() {
		a.out.Line("%s.%s", screen.Join(": ", cmp.Or(screen.If(len(f.errands) > 0, "Asked; the task will come back to you"), "Done"), handover.Outcome),
			screen.If(handover.State != patterns.Running, " Thread "+handover.Thread+" is "+string(handover.State)+"."))
		a.out.Titled("Goes to", recipientTable(handover.Recipients, false))
		a.out.Section("Also", sideEffects(handover))
	})
	return nil
}

func (a *app) preview(task string, in lwe.Input) error {
	handover, err := a.engine.Preview(task, in)
	if err != nil {
		return err
	}
	a.show(handover, func() {
		a.out.Line("Nothing was recorded or sent. Thread %s would be %s.", handover.Thread, handover.State)
		a.out.Titled("Would go to", recipientTable(handover.Recipients, true))
		a.out.Section("Also", sideEffects(handover))
	})
	return nil
}

func sideEffects(handover lwe.Handover) []string {
	var lines []string
	if handover.Stays {
		lines = append(lines, "The document stays with you until a signal or a time; see: lwe status "+handover.Thread)
	}
	for _, signal := range handover.Signals {
		lines = append(lines, "The signal "+signal+" is raised.")
	}
	for _, address := range handover.Letters {
		lines = append(lines, "An ordinary letter, not encrypted, goes to "+address)
	}
	return lines
}

func recipientTable(recipients []lwe.Recipient, withParts bool) *screen.Table {
	var table screen.Table
	for _, recipient := range recipients {
		what := strings.Join(recipient.Tasks, ", ")
		if what == "" {
			what = "(a progress note)"
		}
		table.Row(recipient.Address, what, protectionText(recipient.Protection))
		if withParts && len(recipient.Parts) > 0 {
			table.Below(screen.Clean("Parts: " + strings.Join(recipient.Parts, ", ")))
		}
		for _, warning := range recipient.Warnings {
			table.Below(screen.Clean("Warning: " + warning))
		}
	}
	return &table
}

func protectionText(protection lwe.Protection) string {
	switch protection {
	case lwe.Encrypted:
		return "signed and encrypted"
	case lwe.SignedOnly:
		return "signed, NOT encrypted: their key is not known yet"
	case lwe.AfterInvitation:
		return "an invitation now; the document follows, encrypted, when they answer"
	case lwe.ByLetter:
		return "an ordinary letter from the owner, NOT encrypted"
	case lwe.NoMail:
		return "that is you; see: lwe todo"
	}
	return string(protection)
}
