package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) staff() *cobra.Command {
	command := &cobra.Command{
		Use:   "staff",
		Short: "Show the staff list from which roles are filled",
		Long: `Shows the list from which this device fills the roles that a path describes by
capability or relation, unless you name someone yourself.`,
		Example: "  lwe staff\n  lwe staff import staff.csv",
		Args:    subcommandsOnly,
		RunE: a.atHome(func(context.Context, []string) error {
			list, err := a.engine.Staff()
			if err == nil {
				a.show(list, func() { a.printStaff(list) })
			}
			return err
		}),
	}
	command.AddCommand(&cobra.Command{
		Use:   "import FILE",
		Short: "Replace the staff list with a CSV file",
		Long: `Reads a CSV file with a row of headings and a column of mail addresses. Its other
columns, such as Skills or Manager, are what paths choose by.`,
		Example: "  lwe staff import staff.csv",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			list, err := a.engine.ImportStaff(args[0])
			if err != nil {
				return err
			}
			for _, skipped := range list.Skipped {
				a.notes.Line("Left out: %s", skipped)
			}
			a.say(list, "Imported %s. See them with: lwe staff", screen.Count(len(list.People), "person", "people"))
			return nil
		}),
	})
	return command
}

func (a *app) printStaff(list lwe.StaffList) {
	if len(list.People) == 0 {
		a.out.Line("There is no staff list. Add one with: lwe staff import FILE")
		return
	}
	var table screen.Table
	table.Row(append([]string{"Address", "Name"}, list.Columns...)...)
	for _, person := range list.People {
		table.Row(append([]string{person.Address, person.Name}, person.Cells...)...)
	}
	a.out.Table(&table)
}
