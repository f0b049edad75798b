package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) service() *cobra.Command {
	command := &cobra.Command{
		Use:     "service",
		Short:   "Test a path's services, and get help in your editor",
		Long:    "For the authors of services. These commands need no account.",
		Example: "  lwe service test ./quotation",
		Args:    subcommandsOnly,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(&cobra.Command{
		Use:   "test PATH",
		Short: "Run the cases in a path's tests folder",
		Long: `Runs a path's services on the cases in tests/*.yaml, in the real sandbox, with
stand-ins for the person, the tools, the hosts and the databases.`,
		Example: "  lwe service test examples/quotation",
		Args:    asInUse,
		RunE:    a.homeless(func(ctx context.Context, args []string) error { return a.testServices(ctx, args[0]) }),
	}, &cobra.Command{
		Use:     "reference",
		Short:   "Print the Lua reference as editor annotations",
		Long:    "Prints annotations for the Lua language server. Save them as lwe.lua in the\nfolder that your editor has open.",
		Example: "  lwe service reference",
		Args:    asInUse,
		RunE: a.homeless(func(context.Context, []string) (err error) {
			a.show(map[string]string{"annotations": lwe.LuaAnnotations()}, func() { _, err = io.WriteString(a.stdout, lwe.LuaAnnotations()) })
			return err
		}),
	})
	return command
}

func (a *app) testServices(ctx context.Context, folder string) error {
	path, findings, err := lwe.OpenPath(folder)
	if err == nil {
		err = a.judge(folder, findings)
	}
	if err != nil {
		return err
	}
	if filepath.Base(folder) == "path.yaml" {
		folder = filepath.Dir(folder)
	}
	tests, err := path.TestServices(ctx, os.DirFS(folder))
	if err != nil {
		return err
	}
	var table screen.Table
	failed := 0
	for _, test := range tests {
		if len(test.Problems) == 0 {
			table.Row("ok", test.File, test.Name)
			continue
		}
		failed++
		table.Row("FAILED", test.File, test.Name)
		for _, problem := range test.Problems {
			table.Below(problem)
		}
		table.Below(screen.If(test.Output != "", "It printed:\n"+test.Output))
	}
	if a.show(tests, func() { a.out.Table(&table) }); failed > 0 {
		return fmt.Errorf("%d of %s failed", failed, screen.Count(len(tests), "case", "cases"))
	}
	return nil
}
