package cli

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// switchFlag is a flag that is on, off or not given.
type switchFlag struct{ on *bool }

func (f *switchFlag) String() string { return "" }

func (f *switchFlag) Type() string { return "on|off" }

func (f *switchFlag) Set(text string) error {
	on, known := map[string]bool{"on": true, "yes": true, "true": true, "off": false, "no": false, "false": false}[strings.ToLower(text)]
	if f.on = &on; !known {
		return errors.New("choose on or off")
	}
	return nil
}

func (f *switchFlag) or(otherwise bool) bool { return *cmp.Or(f.on, &otherwise) }

func onOrOff(on bool) string { return cmp.Or(screen.If(on, "on"), "off") }

type deviceFlags struct {
	network, allowNetwork, allowResources string
	metered, tools, memory                switchFlag
}

func (a *app) device() *cobra.Command {
	var f deviceFlags
	command := &cobra.Command{
		Use:   "device",
		Short: "Show or change what this device offers to services",
		Long: `Shows this device's situation, and the limits that it keeps when a document
negotiates. A network counts as public until you say otherwise while you are on
it; LWE then remembers it.`,
		Example: "  lwe device\n  lwe device --network office\n  lwe device --allow-network trusted --tools off",
		Args:    asInUse,
		RunE: a.atHome(func(context.Context, []string) error {
			if err := a.changeDevice(f); err != nil {
				return err
			}
			d, err := a.engine.Device()
			if err == nil {
				a.show(d, func() {
					a.out.Line("This device is %s.", d.Situation)
					a.out.Titled("Limits", facts("Widest network", d.Limits.Network, "Most resources", d.Limits.Resources,
						"Tools", onOrOff(d.Limits.Tools), "Memory", onOrOff(d.Limits.Memory)))
				})
			}
			return err
		}),
	}
	flags := command.Flags()
	flags.StringVar(&f.network, "network", "", "the present network is of this `KIND`: office, home or public")
	flags.Var(&f.metered, "metered", "the present network is paid for by volume")
	flags.StringVar(&f.allowNetwork, "allow-network", "", "the widest `NETWORK`: none, office, trusted, unmetered or any")
	flags.StringVar(&f.allowResources, "allow-resources", "", "the `MOST` that a service gets: low, normal or high")
	flags.Var(&f.tools, "tools", "documents may use your programs")
	flags.Var(&f.memory, "memory", "documents may remember this kind of device")
	return command
}

func (a *app) changeDevice(f deviceFlags) error {
	d, err := a.engine.Device()
	if err != nil {
		return err
	}
	limits := lwe.DeviceLimits{
		Network: cmp.Or(f.allowNetwork, d.Limits.Network), Resources: cmp.Or(f.allowResources, d.Limits.Resources),
		Tools: f.tools.or(d.Limits.Tools), Memory: f.memory.or(d.Limits.Memory),
	}
	if limits != d.Limits {
		if err := a.engine.SetDeviceLimits(limits); err != nil {
			return err
		}
	}
	if f.network == "" && f.metered.on == nil {
		return nil
	}
	err = a.engine.LabelNetwork(cmp.Or(f.network, strings.Replace(d.Network, "offline", "public", 1)), f.metered.or(d.Metered))
	if err != nil && limits != d.Limits {
		err = errors.Join(err, a.engine.SetDeviceLimits(d.Limits))
	}
	return err
}

func (a *app) tool() *cobra.Command {
	command := &cobra.Command{
		Use:     "tool",
		Short:   "List the programs that services can ask for",
		Long:    "Lists the programs that LWE has found, and the tools and converters that you\nhave set up on this device.",
		Example: "  lwe tool\n  lwe tool add spreadsheet gnumeric",
		Args:    subcommandsOnly,
		RunE: a.atHome(func(context.Context, []string) error {
			d, err := a.engine.Device()
			if err == nil {
				a.show(d.Tools, func() { a.printTools(d.Tools...) })
			}
			return err
		}),
	}
	command.AddCommand(a.addTool(), &cobra.Command{
		Use:     "remove NAME",
		Short:   "Forget a tool or converter",
		Long:    "Forgets a tool or converter that you have set up.",
		Example: "  lwe tool remove spreadsheet\n  lwe tool remove \"docx to pdf\"",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			err := a.engine.RemoveTool(args[0])
			if err == nil {
				a.say(map[string]string{"name": args[0]}, "Removed the tool %s.", args[0])
			}
			return err
		}),
	})
	return command
}

func (a *app) printTools(tools ...lwe.Tool) {
	if len(tools) == 0 {
		a.out.Line("LWE has found no tool. Add one with: lwe tool add KIND PROGRAM")
	}
	var table screen.Table
	for _, t := range tools {
		table.Row(t.Name, strings.Join(t.Endings, ", "), screen.If(t.Found, "found by LWE"))
		var words []string
		for _, word := range t.Command {
			words = append(words, cmp.Or(screen.If(strings.Contains(word, " "), strconv.Quote(word)), word))
		}
		table.Below(screen.Clean(strings.Join(words, " ")))
	}
	a.out.Table(&table)
}

func (a *app) addTool() *cobra.Command {
	var t lwe.Tool
	command := &cobra.Command{
		Use:   "add KIND PROGRAM [ARGUMENT...]",
		Short: "Name your program for a kind of file, or set up a converter",
		Long: `KIND is spreadsheet, wordprocessor, presentation, editor, pdf, image, a MIME type,
or converter. In the arguments, {file} is the file. A converter writes to
{output}, into {folder}, or to its standard output. Put -- before a program
whose arguments begin with a dash.`,
		Example: `  lwe tool add spreadsheet gnumeric
  lwe tool add image/vnd.dwg --from dwg librecad
  lwe tool add converter --from docx,xlsx --to pdf -- soffice --headless --convert-to pdf --outdir {folder} {file}`,
		Args: cobra.MatchAll(asInUse, func(_ *cobra.Command, args []string) error {
			if strings.EqualFold(args[0], "converter") != (t.To != "") {
				return errors.New("a converter, and nothing else, needs --to with the ending of what it makes")
			}
			return nil
		}),
		RunE: a.atHome(func(_ context.Context, args []string) error {
			t.Name, t.Command = args[0], args[1:]
			added, err := a.engine.AddTool(t)
			if err == nil {
				a.show(added, func() { a.printTools(added) })
			}
			return err
		}),
	}
	command.Flags().StringSliceVar(&t.Endings, "from", nil, "the `ENDINGS` of the files that it takes")
	command.Flags().StringVar(&t.To, "to", "", "the `ENDING` of what a converter makes")
	return command
}

func (a *app) database() *cobra.Command {
	command := &cobra.Command{
		Use:     "database",
		Short:   "List the databases that services can ask for",
		Long:    "A path only names a database. You decide here, for this device, which one that\nname stands for.",
		Example: "  lwe database\n  lwe database add stock postgres://ann@db.example.org/stock",
		Args:    subcommandsOnly,
		RunE: a.atHome(func(context.Context, []string) error {
			d, err := a.engine.Device()
			if err == nil {
				a.show(d.Databases, func() {
					if len(d.Databases) == 0 {
						a.out.Line("There is no database. Add one with: lwe database add NAME URL")
					}
					var table screen.Table
					for _, database := range d.Databases {
						table.Row(database.Name, database.URL)
					}
					a.out.Table(&table)
				})
			}
			return err
		}),
	}
	command.AddCommand(&cobra.Command{
		Use:   "add NAME URL",
		Short: "Set up a PostgreSQL database on this device",
		Long: `Tries a database, and sets it up under the name that paths use. The password comes
from LWE_PASSWORD or a prompt, and no service sees it.`,
		Example: "  lwe database add stock postgres://ann@db.example.org/stock",
		Args:    asInUse,
		RunE:    a.atHome(func(ctx context.Context, args []string) error { return a.addDatabase(ctx, args[0], args[1]) }),
	}, &cobra.Command{
		Use:     "remove NAME",
		Short:   "Forget a database and its password",
		Long:    "Forgets a database and its password.",
		Example: "  lwe database remove stock",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			err := a.engine.RemoveDatabase(args[0])
			if err == nil {
				a.say(map[string]string{"name": args[0]}, "Removed the database %s.", args[0])
			}
			return err
		}),
	})
	return command
}

func (a *app) addDatabase(ctx context.Context, name, address string) (err error) {
	password := os.Getenv("LWE_PASSWORD")
	if parsed, bad := url.Parse(address); bad == nil && a.hasTerminal() {
		if _, given := parsed.User.Password(); !given {
			if password, err = a.secret(ctx, "LWE_PASSWORD", "the password of the database"); err != nil {
				return err
			}
		}
	}
	added, err := a.engine.AddDatabase(ctx, lwe.Database{Name: name, URL: address}, password)
	if err == nil {
		a.say(added, "Services that you allow to use %s now reach %s.", added.Name, added.URL)
	}
	return err
}
