package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.org/lwe/internal/manual"
)

// A command in running text may leave things out, so only its names are checked. One on a line of its own must parse.
func TestEveryCommandInTheManualIsUnderstood(t *testing.T) {
	checked := 0
	for _, code := range manual.All(t, "../../../..") {
		if code.Kind == manual.Inline {
			code.Text = strings.ReplaceAll(code.Text, "\n", " ")
		} else if code.Kind != manual.Indented {
			continue
		}
		for _, line := range code.Commands() {
			checked++
			if problem := misunderstood(line, code.Kind == manual.Indented); problem != "" {
				t.Errorf("%s: %s: %s", code, line, problem)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d commands were found", checked)
	}
}

func misunderstood(line string, whole bool) string {
	words, err := splitWords(line)
	if err != nil {
		return err.Error()
	}
	if end := slices.IndexFunc(words, func(word string) bool { return word == "|" || word == ">" || word == "<" }); end > 0 {
		words = words[:end]
	}
	root := new(app).root()
	root.InitDefaultHelpCmd()
	command, rest, err := root.Find(words[1:])
	if err != nil {
		return err.Error()
	}
	command.InitDefaultHelpFlag()
	command.InitDefaultVersionFlag()
	if whole && !strings.Contains(line, " [") {
		if err = command.ParseFlags(rest); err == nil {
			err = command.ValidateArgs(command.Flags().Args())
		}
		if err != nil {
			return err.Error()
		}
		return ""
	}
	known := pflag.NewFlagSet("", pflag.ContinueOnError)
	known.AddFlagSet(command.LocalFlags())
	known.AddFlagSet(command.InheritedFlags())
	for i, word := range rest {
		flag, isFlag := strings.CutPrefix(strings.Trim(word, "[]"), "--")
		if flag, _, _ = strings.Cut(flag, "="); isFlag && flag != "" && known.Lookup(flag) == nil {
			return "there is no flag --" + flag
		}
		if i == 0 && !isFlag && command.HasSubCommands() && word == strings.ToLower(word) && word != "..." {
			return "there is no command " + word
		}
	}
	return ""
}
