package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// finding is a patterns.Finding as JSON.
type finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Warning bool   `json:"warning"`
	Message string `json:"message"`
}

// checked is the result of lwe check.
type checked struct {
	OK       bool      `json:"ok"`
	Findings []finding `json:"findings"`
	// Proved is the number of states over which the path was proved sound.
	Proved int `json:"proved,omitempty"`
}

func (a *app) check() *cobra.Command {
	return &cobra.Command{
		Use:   "check PATH",
		Short: "Find mistakes in a path",
		Long: `Checks a path's folder, and names each mistake on standard error with its file
and line. It needs no account. Warnings alone exit with 0.`,
		Example: "  lwe check examples/purchase-request\n  lwe check ./review/path.yaml",
		Args:    asInUse,
		RunE: a.homeless(func(_ context.Context, args []string) error {
			path, findings, err := lwe.OpenPath(args[0])
			if err != nil {
				return err
			}
			result := checked{OK: path != nil}
			if path != nil {
				result.Proved = path.Proved()
			}
			for _, f := range findings {
				result.Findings = append(result.Findings, finding(f))
			}
			err = a.judge(args[0], findings)
			a.show(result, func() {
				if path != nil {
					a.out.Line("%s has no mistakes.", path.Name)
				}
				if result.Proved > 0 {
					a.out.Line("It is proved sound: none of its %d states has a deadlock or an unheard signal, and no activity is dead.",
						result.Proved)
				}
			})
			return err
		}),
	}
}

// judge writes a path's findings, and returns an error if any is more than a warning.
func (a *app) judge(folder string, findings []patterns.Finding) error {
	mistakes := 0
	for _, f := range findings {
		a.notes.Line("%s", f)
		if !f.Warning {
			mistakes++
		}
	}
	if mistakes > 0 {
		return fmt.Errorf("the path in %s has %s", folder, screen.Count(mistakes, "mistake", "mistakes"))
	}
	return nil
}

func (a *app) pathInFolder(folder string) (*lwe.Path, error) {
	path, findings, err := lwe.OpenPath(folder)
	if err != nil {
		return nil, err
	}
	return path, a.judge(folder, findings)
}

// findPath takes a name for a folder if there is one, and otherwise looks in the library.
func (a *app) findPath(name string) (*lwe.Path, error) {
	if _, err := os.Stat(name); err == nil {
		return a.pathInFolder(name)
	}
	path, err := a.engine.LibraryPath(name)
	switch {
	case err == nil:
		return path, nil
	case strings.ContainsAny(name, `/\`):
		return a.pathInFolder(name)
	}
	// A template is not taken by itself: the person may mean a path of their own with that name.
	if template, noTemplate := findTemplate(name); noTemplate == nil {
		err = fmt.Errorf("%w\nTo use the template of that name, first run: lwe templates copy %s", err, template.Name)
	}
	return nil, fmt.Errorf("there is no folder %q here, and %w", name, err)
}

func (a *app) library() *cobra.Command {
	list := a.atHome(func(context.Context, []string) error {
		paths, err := a.engine.Library()
		if err != nil {
			return err
		}
		a.show(paths, func() { a.printLibrary(paths) })
		return nil
	})
	command := &cobra.Command{
		Use:   "library",
		Short: "List, publish, share and accept paths",
		Long: `Your library holds the paths that you recognise, each signed by its publisher.
A task says whether its path is one of these, unchanged. You can start a thread
from one by its name.`,
		Example: `  lwe library
  lwe library publish examples/budget
  lwe library share "Annual budget" bob@example.org`,
		Args: subcommandsOnly,
		RunE: list,
	}
	command.AddCommand(
		&cobra.Command{
			Use: "list", Short: "List your library", Example: "  lwe library list", Args: asInUse, RunE: list,
		},
		a.publish(), a.share(),
		a.onLibraryPath((*lwe.Engine).AcceptPath, "%s is now in your library.", &cobra.Command{
			Use: "accept PATH", Short: "Accept a path that was shared with you", Example: "  lwe library accept M4TZ",
		}),
		a.onLibraryPath((*lwe.Engine).RemovePath, "Removed %s. Its threads go on.", &cobra.Command{
			Use: "remove PATH", Short: "Remove a path, or decline one", Example: `  lwe library remove "Annual budget"`,
		}),
	)
	return command
}

func (a *app) printLibrary(paths []*lwe.Path) {
	if len(paths) == 0 {
		a.out.Line("Your library is empty. To add a path: lwe library publish FOLDER")
	}
	table := screen.Table{Header: []string{"PATH", "NAME", "PUBLISHER", "PUBLISHED", "NOTE"}}
	for _, path := range paths {
		table.Row(path.ID, screen.Short(path.Name, titleWidth), path.Publisher, when(path.Published), screen.Join("; ",
			screen.If(path.Unconfirmed, "unconfirmed key"),
			screen.If(path.Offered, "offered: lwe library accept "+path.ID)))
	}
	a.out.Table(&table)
}

func (a *app) publish() *cobra.Command {
	return &cobra.Command{
		Use:     "publish FOLDER",
		Short:   "Sign a path as yours, and add it to your library",
		Example: "  lwe library publish examples/budget",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			path, err := a.pathInFolder(args[0])
			if err == nil {
				path, err = a.engine.Publish(path)
			}
			if err != nil {
				return err
			}
			a.say(path, "Published %s. To pass it on: lwe library share %s ADDRESS", path.Name, path.ID)
			return nil
		}),
	}
}

func (a *app) share() *cobra.Command {
	return &cobra.Command{
		Use:     "share PATH ADDRESS...",
		Short:   "Offer a path of your library to other people",
		Example: `  lwe library share "Annual budget" bob@example.org cy@example.org`,
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			path, err := a.engine.LibraryPath(args[0])
			if err != nil {
				return err
			}
			to := splitAddresses(args[1:]...)
			if err := a.engine.Share(path.ID, to...); err != nil {
				return err
			}
			type shared struct {
				*lwe.Path
				mailing
			}
			a.showAndSend(ctx, func(m mailing) any { return shared{path, m} }, func() {
				a.out.Line("Offered %s to %s.", path.Name, strings.Join(to, ", "))
			})
			return nil
		}),
	}
}

func (a *app) onLibraryPath(do func(*lwe.Engine, string) error, said string, c *cobra.Command) *cobra.Command {
	c.Args = asInUse
	c.RunE = a.atHome(func(_ context.Context, args []string) error {
		if err := do(a.engine, args[0]); err != nil {
			return err
		}
		a.say(map[string]string{"path": args[0]}, said, args[0])
		return nil
	})
	return c
}
