package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/examples/demo"
)

func (a *app) demo() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch a small firm use LWE",
		Long: `Runs three purchase requests and a budget between seven people, on a mail
server inside this program, and tells what happens. It needs no account or
network, and leaves nothing behind.`,
		Example: "  lwe demo",
		Args:    asInUse,
		RunE: a.homeless(func(ctx context.Context, _ []string) error {
			if !a.json {
				return demo.Play(ctx, a.stdout)
			}
			var story strings.Builder
			if err := demo.Play(ctx, &story); err != nil {
				return err
			}
			a.out.JSON(map[string]string{"story": story.String()})
			return nil
		}),
	}
}
