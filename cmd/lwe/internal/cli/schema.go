package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.org/lwe/patterns"
)

func (a *app) schema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of path.yaml",
		Long: `Prints a JSON Schema with which an editor completes, explains and checks the
keys of a path. Save it beside path.yaml, and begin that with the line:

  # yaml-language-server: $schema=path.schema.json`,
		Example: "  lwe schema",
		Args:    asInUse,
		RunE: a.homeless(func(context.Context, []string) error {
			a.out.Text("", patterns.Schema())
			return nil
		}),
	}
}
