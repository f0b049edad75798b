package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) conflicts() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use:   "conflicts THREAD",
		Short: "Show both versions of work that was done twice",
		Long: `Shows the steps that were made at once and of which only one counts: what each
wrote, who acted on which, and the ways on.`,
		Example: "  lwe conflicts 7QX2\n  lwe conflicts 7QX2 --save ./versions",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			status, err := a.engine.Status(args[0])
			if err != nil {
				return err
			}
			controls, err := a.engine.Controls(status.ID)
			for _, conflict := range controls.Conflicts {
				for _, side := range []lwe.Side{conflict.Counts, conflict.Loses} {
					if err == nil && folder != "" {
						err = a.saveSide(status.ID, side, folder)
					}
				}
			}
			if err != nil {
				return err
			}
			a.show(append([]lwe.Conflict{}, controls.Conflicts...), func() { a.printConflicts(status, controls) })
			return nil
		}),
	}
	command.Flags().StringVar(&folder, "save", "", "save each version's files in `FOLDER`, under the step's id")
	return command
}

func (a *app) saveSide(thread string, side lwe.Side, folder string) error {
	for _, part := range side.Parts {
		if part.File == "" {
			continue
		}
		name := filepath.Join(folder, side.Step.ID, filepath.FromSlash(part.File))
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return fileError("write", name, err)
		}
		if err := writeNew(name, func(w io.Writer) error { return a.engine.SaveVersion(thread, side.Step.ID, part.File, w) }); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) printConflicts(status lwe.Status, controls lwe.Controls) {
	for _, failure := range status.Failures {
		a.out.Line("The thread has failed (%s): %s.", failure.Name, failure.Reason)
	}
	if len(controls.Conflicts)+len(status.Failures) == 0 {
		a.out.Line("Nothing in thread %s was done twice.", status.ID)
	}
	for _, conflict := range controls.Conflicts {
		a.out.Section(conflict.Title+": the version that counts", sideLines(conflict.Counts))
		a.out.Section(conflict.Title+": the version that does not", sideLines(conflict.Loses))
	}
	a.out.Section("Your choices", choiceCommands(status.ID, controls.Choices))
	if len(status.Failures) > 0 && !status.Owned {
		a.out.Section("Next", []string{"The owner, " + status.Owner + ", decides how it goes on."})
	}
}

func sideLines(side lwe.Side) []string {
	step := side.Step
	lines := []string{screen.Join(", ", fmt.Sprintf("Step %s by %s", step.ID, step.By), when(step.At), step.Title, step.Outcome)}
	if step.Comment != "" {
		lines = append(lines, "“"+strings.TrimSpace(step.Comment)+"”")
	}
	for _, part := range side.Parts {
		lines = append(lines, part.Label+": "+part.Text)
	}
	for _, later := range side.Followed {
		lines = append(lines, "Then "+screen.Join(", ", later.By+": "+later.Title, later.Outcome))
	}
	if len(side.Followed) == 0 {
		lines = append(lines, "Nobody has acted on it.")
	}
	return lines
}
