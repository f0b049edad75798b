package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

func (a *app) status() *cobra.Command {
	return &cobra.Command{
		Use:   "status THREAD",
		Short: "Show where a thread is, and its history",
		Long: `Shows what this home knows of a thread as of the last sync. The id of one of
your tasks will do too.`,
		Example: "  lwe status 7QX2\n  lwe status 7QX2 --json",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			status, err := a.engine.Status(args[0])
			if err != nil {
				return err
			}
			controls, err := a.engine.Controls(status.ID)
			if err != nil {
				return err
			}
			type shown struct {
				lwe.Status
				Choices []lwe.Choice `json:"choices,omitempty"`
			}
			a.show(shown{status, controls.Choices}, func() {
				a.printStatus(status)
				a.printDeliveries(status.Deliveries)
				a.out.Section("Signals that you may raise", signalCommands(status))
				if len(controls.Recalling) > 0 {
					a.out.Section("Your recall waits for", controls.Recalling)
				}
				if len(controls.Conflicts) > 0 {
					a.out.Section("Done twice", []string{"lwe conflicts " + status.ID})
				}
				a.out.Section("Your choices", choiceCommands(status.ID, controls.Choices))
			})
			return nil
		}),
	}
}

func (a *app) printStatus(status lwe.Status) {
	a.out.Titled(status.Title, facts(
		"Thread", status.ID,
		"State", titled(string(status.State), status.Result),
		"Path", status.Origin.Text,
		"Owner", status.Owner,
		"Starter", screen.If(status.Starter != status.Owner, status.Starter),
	))
	a.out.Section("Warnings", status.Warnings)
	var failures, setAside, open screen.Table
	for _, failure := range status.Failures {
		failures.Row(failure.Name, failure.By, failure.Reason)
	}
	for _, step := range status.SetAside {
		setAside.Row(step.By, step.Reason)
	}
	for _, task := range status.Open {
		open.Row(titled(task.Title, task.Item), task.Holder, "since "+when(task.Since),
			deadline(task), screen.If(task.Task != "", "your task "+task.Task))
		open.Below(screen.Clean(screen.Join("; ", screen.If(task.Pool, "offered to a pool"),
			screen.If(task.Intermediary != "" && !strings.Contains(task.Waits, task.Intermediary),
				"for a contractor at "+task.Intermediary), task.Waits)))
	}
	a.out.Titled("Failures", &failures)
	a.out.Titled("Steps that were set aside", &setAside)
	a.out.Titled("Now with", &open)
	a.out.Section("Timers", status.Timers)
	a.out.Titled("History", historyTable(status.Steps))
	a.out.Titled("Fields", fieldTable(status.Entries, false))
	a.out.Titled("Files", fileTable(status.Files))
	a.printProtection(status)
}

// deadline says when a task is due, or how long a choice waits, for which nobody is late.
func deadline(task lwe.OpenTask) string {
	switch {
	case task.Due.IsZero():
		return ""
	case task.Choice:
		return "waits until " + when(task.Due)
	}
	return "due " + due(task.Due)
}

func historyTable(steps []lwe.Step) *screen.Table {
	var table screen.Table
	for _, step := range steps {
		table.Row(when(step.At), step.By, titled(step.Title, step.Item), step.Outcome,
			screen.If(len(step.Marks) > 0, "! "+strings.Join(step.Marks, ", ")))
		table.Below(screen.Clean(witnessLine(step)))
		if step.Comment != "" {
			table.Below("“" + strings.TrimSpace(step.Comment) + "”")
		}
		if len(step.Wrote) > 0 && step.Kind == patterns.KindComplete {
			table.Below(screen.Clean("Changed: " + strings.Join(step.Wrote, ", ")))
		}
		for _, line := range step.Amends {
			table.Below(screen.Clean(line))
		}
		for _, change := range step.Since {
			table.Below(screen.Clean(fmt.Sprintf("Afterwards %s changed %s:", change.By, change.Part)))
			table.Below("  " + strings.ReplaceAll(strings.TrimRight(change.Difference, "\n"), "\n", "\n  "))
		}
	}
	return &table
}

func (a *app) printDeliveries(deliveries []lwe.Delivery) {
	var table screen.Table
	for _, delivery := range deliveries {
		protection := screen.If(delivery.Letter, "an ordinary letter, ") + "not encrypted"
		if delivery.Encrypted {
			protection = "encrypted"
		}
		table.Row(delivery.To, string(delivery.State), screen.If(delivery.State != lwe.Queued, protection))
		table.Below(screen.Clean(delivery.Note))
	}
	a.out.Titled("Your mail", &table)
}
