package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"example.org/lwe/internal/promise"
)

func TestTheCommandsAreAsPromised(t *testing.T) {
	var features []string
	root := new(app).root()
	for _, command := range append(everyCommand(root), root) {
		features = append(features, command.CommandPath())
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			features = append(features, command.CommandPath()+" --"+flag.Name+" "+flag.Value.Type())
			if flag.Shorthand != "" {
				features = append(features, command.CommandPath()+" -"+flag.Shorthand+" is --"+flag.Name)
			}
		})
	}
	// Most of what --json prints has a type in package lwe, whose keys api/go.txt holds. These are the rest.
	files, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, tag := range regexp.MustCompile(`json:"(\w+)`).FindAllSubmatch(source, -1) {
			if !strings.HasSuffix(file, "_test.go") {
				features = append(features, "lwe --json key "+string(tag[1]))
			}
		}
	}
	promise.Keep(t, "commands.txt", features)
}
