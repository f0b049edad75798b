package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) completion(root *cobra.Command) *cobra.Command {
	scripts := map[string]func(io.Writer) error{
		"bash":       func(w io.Writer) error { return root.GenBashCompletionV2(w, true) },
		"zsh":        root.GenZshCompletion,
		"fish":       func(w io.Writer) error { return root.GenFishCompletion(w, true) },
		"powershell": root.GenPowerShellCompletionWithDesc,
	}
	return &cobra.Command{
		Use:       "completion SHELL",
		Short:     "Write the script with which a shell completes commands and ids",
		Long:      "Writes the script for bash, zsh, fish or powershell. The Debian package installs the first three.",
		Example:   "  lwe completion bash\n  lwe completion powershell | Out-String | Invoke-Expression",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(asInUse, cobra.OnlyValidArgs),
		RunE:      a.homeless(func(_ context.Context, args []string) error { return scripts[args[0]](a.stdout) }),
	}
}

// completeIDs has the shell offer tasks and threads wherever a command's Use line asks for one.
func (a *app) completeIDs(command *cobra.Command) {
	for _, inner := range command.Commands() {
		a.completeIDs(inner)
	}
	names := strings.Fields(command.Use)[1:]
	if len(names) == 0 || !strings.Contains(names[0], "TASK") && !strings.Contains(names[0], "THREAD") {
		return
	}
	command.ValidArgsFunction = func(command *cobra.Command, args []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 && !strings.Contains(names[0], "...") {
			return nil, cobra.ShellCompDirectiveDefault
		}
		offer := func(id, title string) {
			if strings.HasPrefix(id, strings.ToUpper(typed)) {
				offers = append(offers, typed+id[len(typed):]+"\t"+screen.Clean(title))
			}
		}
		_ = a.atHome(func(ctx context.Context, _ []string) error { // without a home there is nothing to offer
			if strings.Contains(names[0], "TASK") {
				tasks, err := a.engine.Todo(lwe.ByUrgency)
				for _, task := range tasks {
					offer(task.ID, task.Title+": "+task.ThreadTitle)
				}
				return err
			}
			latest, err := a.engine.Overview(ctx, lwe.Query{Limit: 500}) // a key press cannot wait for an archive
			for _, thread := range latest.Rows {
				offer(thread.ID, thread.Title)
			}
			return err
		})(command, nil)
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}
