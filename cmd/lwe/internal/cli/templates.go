package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/examples"
	"example.org/lwe/lwe"
)

// listedTemplate is a template as JSON.
type listedTemplate struct {
	Template    string `json:"template"`
	Name        string `json:"name"`
	Description string `json:"description"`
}

func (a *app) templates() *cobra.Command {
	command := &cobra.Command{
		Use:   "templates",
		Short: "List the paths that are built in, or copy one",
		Long: `A template is a whole path that comes with LWE. Try one with lwe practice, or
copy it to a folder and make it your own. It needs no account.`,
		Example: "  lwe templates\n  lwe templates copy leave-request ./leave",
		Args:    subcommandsOnly,
		RunE:    a.homeless(a.listTemplates),
	}
	command.AddCommand(&cobra.Command{
		Use: "list", Short: "List the templates", Example: "  lwe templates list", Args: asInUse, RunE: command.RunE,
	}, &cobra.Command{
		Use:     "copy TEMPLATE [FOLDER]",
		Short:   "Copy a template to a new folder",
		Example: "  lwe templates copy expense-claim\n  lwe templates copy \"Leave request\" ./leave",
		Args:    asInUse,
		RunE:    a.homeless(a.copyTemplate),
	})
	return command
}

func (a *app) listTemplates(context.Context, []string) error {
	var listed []listedTemplate
	for _, template := range examples.Templates() {
		path, findings := lwe.LoadPath(template.Folder)
		if path == nil {
			return a.judge(template.Name, findings)
		}
		listed = append(listed, listedTemplate{template.Name, path.Name, path.Description})
	}
	a.show(listed, func() {
		for _, template := range listed {
			a.out.Line("%-22s%s", template.Template, template.Name)
			a.out.Line("  %s", template.Description)
		}
		a.out.Heading("To make one your own: lwe templates copy TEMPLATE FOLDER")
	})
	return nil
}

func (a *app) copyTemplate(_ context.Context, args []string) error {
	template, err := findTemplate(args[0])
	if err != nil {
		return err
	}
	folder := template.Name
	if len(args) > 1 {
		folder = args[1]
	}
	if err := template.CopyTo(folder); err != nil {
		return err
	}
	a.say(map[string]string{"template": template.Name, "folder": folder},
		"Copied %s to %s. Change its path.yaml, and try it with lwe practice.", template.Name, folder)
	return nil
}

func (a *app) pathOfTemplate(template examples.Template) (*lwe.Path, error) {
	path, findings := lwe.LoadPath(template.Folder)
	return path, a.judge(template.Name, findings)
}

// findTemplate takes the name of a template's folder or that of its path, in any case.
func findTemplate(typed string) (examples.Template, error) {
	var names []string
	for _, template := range examples.Templates() {
		if strings.EqualFold(template.Name, strings.Join(strings.Fields(typed), "-")) {
			return template, nil
		}
		names = append(names, template.Name)
	}
	for _, template := range examples.Templates() {
		if path, _ := lwe.LoadPath(template.Folder); path != nil && strings.EqualFold(path.Name, strings.TrimSpace(typed)) {
			return template, nil
		}
	}
	return examples.Template{}, fmt.Errorf("there is no template %q; choose from: %s", typed, strings.Join(names, ", "))
}
