package cli

import (
	"maps"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/internal/addresses"
	"example.org/lwe/lwe"
)

// inputFlags are the flags with which new and done fill in a document.
type inputFlags struct {
	sets, roles, attach []string
	fill                string
}

func (f *inputFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&f.sets, "set", nil, "fill in a field, as `FIELD=VALUE`; a list or group is JSON")
	flags.StringArrayVar(&f.roles, "role", nil, "name a role's people, as `ROLE=ADDRESS[,ADDRESS]`")
	flags.StringArrayVar(&f.attach, "attach", nil, "add a `FILE` to the document")
	flags.StringVar(&f.fill, "fill", "", "fill in fields from a .json or .xml `FILE`; --set overrides it")
}

// parse reads all but --fill, which needs the engine.
func (f *inputFlags) parse() (lwe.Input, error) {
	in := lwe.Input{Fields: map[string]string{}, Roles: map[string][]string{}, Attach: f.attach}
	for _, set := range f.sets {
		name, value, err := assignment("--set", "FIELD=VALUE", set)
		if err != nil {
			return in, err
		}
		if earlier, ok := in.Fields[name]; ok && earlier != value {
			return in, usagef("--set gives %s two values, %q and %q; keep one", name, earlier, value)
		}
		in.Fields[name] = value
	}
	for _, role := range f.roles {
		name, people, err := assignment("--role", "ROLE=ADDRESS", role)
		if err != nil {
			return in, err
		}
		in.Roles[name] = append(in.Roles[name], splitAddresses(people)...)
	}
	return in, nil
}

// checkedWith has wrong usage told along with the arguments, before the home is opened.
func (f *inputFlags) checkedWith(arguments cobra.PositionalArgs) cobra.PositionalArgs {
	return cobra.MatchAll(arguments, func(*cobra.Command, []string) error {
		_, err := f.parse()
		return err
	})
}

// fieldReader reads the file of --fill, for a task or for a new thread.
type fieldReader func(file string) (fields map[string]string, skipped []string, err error)

// input returns what the flags give.
func (a *app) input(f *inputFlags, read fieldReader) (lwe.Input, error) {
	in, err := f.parse()
	if err != nil || f.fill == "" {
		return in, err
	}
	fields, skipped, err := read(f.fill)
	if err != nil {
		return in, err
	}
	if len(skipped) > 0 {
		a.notes.Line("Not taken from %s, as you cannot edit them here: %s", f.fill, strings.Join(skipped, ", "))
	}
	typed := in.Fields
	in.Fields = map[string]string{}
	maps.Copy(in.Fields, fields)
	maps.Copy(in.Fields, typed)
	return in, nil
}

func assignment(flag, form, text string) (name, value string, err error) {
	name, value, found := strings.Cut(text, "=")
	if name = strings.TrimSpace(name); !found || name == "" {
		return "", "", usagef("%s %q is not of the form %s", flag, text, form)
	}
	return name, value, nil
}

func splitAddresses(lists ...string) []string { return addresses.Split(lists...) }
