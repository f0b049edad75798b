package cli

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func everyCommand(parent *cobra.Command) []*cobra.Command {
	var all []*cobra.Command
	for _, command := range parent.Commands() {
		all = append(append(all, command), everyCommand(command)...)
	}
	return all
}

func TestTheReferenceHasEveryCommandAndFlag(t *testing.T) {
	reference, err := os.ReadFile("../../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string]string{}
	for _, section := range strings.Split(string(reference), "\n### ")[1:] {
		sections[strings.Fields(section)[1]] = section
	}
	root := new(app).root()
	if len(sections) != len(root.Commands()) {
		t.Errorf("the reference has %d commands, and lwe has %d", len(sections), len(root.Commands()))
	}
	for _, command := range everyCommand(root) {
		section := sections[strings.Fields(command.CommandPath())[1]]
		use := command.Parent().CommandPath() + " " + command.Use
		if !strings.Contains(section, use) {
			t.Errorf("the reference lacks %q", use)
		}
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if !regexp.MustCompile("`--" + flag.Name + "[ `]").MatchString(section) {
				t.Errorf("the reference lacks --%s of %s", flag.Name, command.CommandPath())
			}
		})
	}
}

func TestEveryCommandHasExamplesThatItUnderstands(t *testing.T) {
	word := regexp.MustCompile(`"[^"]*"|\S+`)
	for _, command := range everyCommand(new(app).root()) {
		if !strings.Contains(command.Example, " "+command.Name()) {
			t.Errorf("%s has no example", command.CommandPath())
		}
		for example := range strings.Lines(strings.ReplaceAll(command.Example, "\\\n", "")) {
			example, _, _ = strings.Cut(example, " | ")
			found, rest, err := new(app).root().Find(word.FindAllString(example, -1)[1:])
			if err == nil {
				err = found.ParseFlags(rest)
			}
			if err == nil {
				err = found.ValidateArgs(found.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", strings.TrimSpace(example), err)
			}
		}
	}
}

func TestAddressesAreSplitAsPeoplePasteThem(t *testing.T) {
	for typed, want := range map[string][]string{
		"a@x.org,b@x.org":                            {"a@x.org", "b@x.org"},
		" a@x.org ; b@x.org;\r\n":                    {"a@x.org", "b@x.org"},
		"Ann <a@x.org>, Bob <b@x.org>":               {"Ann <a@x.org>", "Bob <b@x.org>"},
		`"Okafor, Ann" <a@x.org>, b@x.org`:           {`"Okafor, Ann" <a@x.org>`, "b@x.org"},
		"Okafor, Ann <a@x.org>; Lee, Bob <b@x.org>;": {"Okafor, Ann <a@x.org>", "Lee, Bob <b@x.org>"},
		"a@x.org, bob":                               {"a@x.org", "bob"},
	} {
		if got := splitAddresses(typed); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}

func FuzzSplittingLosesNoAddress(f *testing.F) {
	f.Add(`"Okafor, Ann" <a@x.org>; b@x.org,c@x.org`)
	f.Fuzz(func(t *testing.T, typed string) {
		if got := splitAddresses(typed); strings.Count(strings.Join(got, ""), "@") != strings.Count(typed, "@") {
			t.Errorf("%q gives %q", typed, got)
		}
	})
}

func TestAGuessedServerIsShownAndNeedsAYes(t *testing.T) {
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer nothing.Close()
	var shown strings.Builder
	a := &app{stdin: nothing, notes: screen.New(&shown)}
	guess := lwe.Found{Guessed: true, Account: lwe.Account{Receive: "imaps://mail.example.org:993"}}

	err = a.present(t.Context(), guess, guess.Account, false)
	if err == nil || !strings.Contains(err.Error(), "--yes") {
		t.Errorf("without a terminal or --yes: %v", err)
	}
	if !strings.Contains(shown.String(), guess.Account.Receive) {
		t.Errorf("the host was not shown:\n%s", &shown)
	}
	if err := a.present(t.Context(), guess, guess.Account, true); err != nil {
		t.Errorf("with --yes: %v", err)
	}
}
