package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"example.org/lwe/internal/manual"
)

// TestThePagesThatCanBeFollowed does what a page says, from top to bottom, as a script:
//
//   - Each indented lwe command is run. A login goes to the test's mail server, TASK and THREAD stand for the newest
//     that the person has, and a document that is named exists.
//   - A yaml block is saved as the path of the ./FOLDER that the next command names.
//   - In a text block, the lines after a prompt are typed into the practice before it. The others must be in the last
//     output, with any spacing, and "…" for any text.
//   - A comment <!-- test: LINE --> is a line of the script; see [TestScripts].
func TestThePagesThatCanBeFollowed(t *testing.T) {
	folder := t.TempDir()
	for _, page := range []string{"README.md", "docs/tutorial.md", "docs/practice.md", "docs/quick-routes.md"} {
		script := scriptOf(manual.Page(t, "../..", page))
		if !strings.Contains(string(script.Comment), "\nlwe ") {
			t.Errorf("%s has no commands", page)
		}
		if err := os.WriteFile(filepath.Join(folder, filepath.Base(page)+".txtar"), txtar.Format(script), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	params := scriptParams(folder)
	params.Cmds["newest"] = plain(newest)
	testscript.Run(t, params)
}

var (
	namedFolder = regexp.MustCompile(` \./([\w-]+)`)
	namedFile   = regexp.MustCompile(`(?:--attach|lwe send) (\S+)`)
	namedID     = regexp.MustCompile(`\b(TASK|THREAD)\b`)
	quoted      = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	testComment = regexp.MustCompile(`<!-- test: (.*?) -->`)
	prompted    = regexp.MustCompile(`^[\w ]+> (.*)`)
)

func scriptOf(page []manual.Code) *txtar.Archive {
	page = slices.DeleteFunc(page, func(code manual.Code) bool { return code.Kind == manual.Inline })
	script := &txtar.Archive{}
	say := func(format string, args ...any) { script.Comment = fmt.Appendf(script.Comment, format+"\n", args...) }
	file := func(text string) string {
		name := fmt.Sprint("given", len(script.Files))
		script.Files = append(script.Files, txtar.File{Name: name, Data: []byte(text)})
		return name
	}
	unsaved, loggedIn := "", false
	for i, code := range page {
		switch code.Kind {
		case "yaml":
			unsaved = file(code.Text)
		case "text":
			_, shown := transcript(code.Text)
			for _, pattern := range shown {
				say("stdout '%s'", strings.ReplaceAll(pattern, "'", "''"))
			}
		case manual.Comment:
			for _, line := range testComment.FindAllStringSubmatch(code.Text, -1) {
				say("%s", line[1])
			}
		case manual.Indented:
			for _, command := range code.Commands() {
				say("# %s", code)
				if named := namedFolder.FindStringSubmatch(command); named != nil && unsaved != "" {
					say("mkdir %s\ncp %s %[1]s/path.yaml", named[1], unsaved)
					unsaved = ""
				}
				for _, named := range namedFile.FindAllStringSubmatch(command, -1) {
					say("cp %s %s", file("A document.\n"), named[1])
				}
				switch verb := strings.Fields(command)[1]; {
				case verb == "login":
					command, loggedIn = command+" --imap $IMAP --smtp $SMTP --ca $CA", true
				case verb == "practice" && i+1 < len(page):
					typed, _ := transcript(page[i+1].Text)
					say("stdin %s", file(typed))
				case verb == "send" && !loggedIn:
					say("people ann")
					loggedIn = true
				}
				for _, id := range namedID.FindAllString(command, -1) {
					say("newest %s", id)
				}
				say("%s", quoted.ReplaceAllStringFunc(namedID.ReplaceAllString(command, "$$$1"), func(text string) string {
					return "'" + strings.ReplaceAll(text[1:len(text)-1], "'", "''") + "'"
				}))
			}
		}
	}
	return script
}

// transcript returns what a block has the person type, and a pattern for each other line.
func transcript(text string) (typed string, shown []string) {
	for line := range strings.Lines(text) {
		if command := prompted.FindStringSubmatch(line); command != nil {
			typed += command[1] + "\n"
		}
		if words := strings.Fields(regexp.QuoteMeta(line)); len(words) > 0 {
			shown = append(shown, strings.ReplaceAll(strings.Join(words, " +"), "…", ".*"))
		}
	}
	return typed, shown
}

// newest sets $TASK or $THREAD.
func newest(ts *testscript.TestScript, args []string) {
	list := map[string]string{"TASK": "todo", "THREAD": "threads"}[args[0]]
	ts.Check(ts.Exec("lwe", list, "--json"))
	ts.Setenv(args[0], lookUp(ts, "0."+strings.ToLower(args[0])))
}
