package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) versions() *cobra.Command {
	return &cobra.Command{
		Use:   "versions THREAD [NAME]",
		Short: "List every version of a thread's files",
		Long: `Lists the versions that you may read of every file of a thread, or of one, with
who wrote each and when. Save one with: lwe save THREAD NAME --version NUMBER`,
		Example: "  lwe versions 7QX2\n  lwe versions 7QX2 order.txt",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			revisions, err := a.engine.Revisions(args[0])
			if err == nil && len(args) > 1 {
				revisions, err = a.revisionsOf(args[0], args[1])
			}
			if err != nil {
				return err
			}
			a.show(revisions, func() { a.printRevisions(revisions) })
			return nil
		}),
	}
}

func (a *app) revisionsOf(thread, name string) ([]lwe.Revision, error) {
	revisions, err := a.engine.Revisions(thread)
	revisions = slices.DeleteFunc(revisions, func(r lwe.Revision) bool { return r.Name != name })
	if err == nil && len(revisions) == 0 {
		err = fmt.Errorf("you have no file %q in that thread; list its files with: lwe versions %s", name, thread)
	}
	return revisions, err
}

func (a *app) printRevisions(revisions []lwe.Revision) {
	if len(revisions) == 0 {
		a.out.Line("This thread has no file that you may read.")
	}
	var table screen.Table
	for i, r := range revisions {
		state := map[lwe.RevisionState]string{
			lwe.RevisionHere: screen.Size(r.Size), lwe.RevisionRemoved: "removed", lwe.RevisionLocked: "locked",
			lwe.RevisionAbsent: "not on this computer",
		}[r.State]
		table.Row(screen.If(r.Number > 0, strconv.Itoa(r.Number)), when(r.At), r.By, r.Title, state,
			screen.Join(", ", screen.If(r.Latest, "latest"), screen.If(r.Void, "does not count")))
		if i == len(revisions)-1 || revisions[i+1].Name != r.Name {
			a.out.Titled(r.Name, &table)
			table = screen.Table{}
		}
	}
}

// saveRevision writes the version of a file that has a number.
func (a *app) saveRevision(thread, name string, number int, to io.Writer) error {
	revisions, err := a.revisionsOf(thread, name)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(revisions, func(r lwe.Revision) bool { return r.Number == number && number > 0 })
	if i < 0 {
		return fmt.Errorf("%s has no version %d that you may read; list them with: lwe versions %s", name, number, thread)
	}
	return a.engine.SaveVersion(thread, revisions[i].Step, name, to)
}
