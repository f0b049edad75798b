package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain lets this test's own program stand in for a converter.
func TestMain(m *testing.M) {
	if len(os.Args) < 3 || os.Args[1] != "convert" {
		os.Exit(m.Run())
	}
	content, _ := os.ReadFile(os.Args[3])
	switch result := fmt.Appendf(nil, "%s %q %q", content, os.Args[4:], os.Getenv("LWE_PASSWORD")); os.Args[2] {
	case "-":
		os.Stdout.Write(result)
	case "fail":
		fmt.Fprintln(os.Stderr, "cannot read", os.Args[3])
		os.Exit(3)
	case "flood":
		for {
			os.Stdout.Write(make([]byte, 1<<20))
		}
	default:
		_ = os.WriteFile(os.Args[2], content, 0o600) // the test sees what is missing
	}
}

func TestAConverterGetsItsArgumentsAsTheyAreAndNothingElse(t *testing.T) {
	t.Setenv("LWE_PASSWORD", "hush")
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ arguments, title, want string }{
		{"- {file} --title={title}", "A & B; $(c) 'd'", `text ["--title=A & B; $(c) 'd'"] ""`},
		{"{output} {file}", "a", "text<nil>"},
		{"{folder}/other.PDF {file}", "a", "text<nil>"},
		{"{folder}/other.txt {file}", "a", "made 0 .pdf files"},
		{"fail {file}", "a", "exit status 3): cannot read " + string(filepath.Separator) + "file.txt"},
		{"flood {file}", "a", "larger than the limit of 32 MB"},
		{"- {file} {pages}", "a", "needs a value for {pages}"},
		{"- {file} {title}", "--output=x", "begins with a letter or digit"},
		{"- {file} {title}", "a/../../b", "has no slash"},
		{"- {file} {title}", "a{file}", "begins with a letter or digit"},
	} {
		tool, err := Tool{Endings: []string{"*.TXT"}, To: ".pdf", Command: append([]string{self, "convert"}, strings.Fields(c.arguments)...)}.Checked()
		if err != nil {
			t.Fatal(err)
		}
		scratch := t.TempDir()
		made, err := tool.Convert(t.Context(), scratch, "txt", []byte("text"), map[string]string{"title": c.title})
		left, _ := os.ReadDir(scratch)
		if got := fmt.Sprintf("%s%v", made, err); !strings.Contains(got, c.want) || len(left) > 0 {
			t.Errorf("%s with %q: got %.200q, want %q; %d files are left", c.arguments, c.title, got, c.want, len(left))
		}
	}
}

func TestWhatCannotBeAToolIsRefused(t *testing.T) {
	dir, self := t.TempDir(), os.Args[0]
	for _, name := range []string{"bash", "open.bat"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for want, tool := range map[string]Tool{
		"choose from: spreadsheet": {Name: "excel", Command: []string{self}},
		"say which files":          {Name: "image/vnd.dwg", Command: []string{self}},
		"not a file's ending":      {Name: "editor", Endings: []string{"a/b"}, Command: []string{self}},
		"there is no program":      {Name: "editor", Command: []string{filepath.Join(dir, "missing")}},
		"bash is a shell":          {Name: "editor", Command: []string{filepath.Join(dir, "bash"), "-c", "ed {file}"}},
		"open.bat is a shell":      {Name: "editor", Command: []string{filepath.Join(dir, "open.bat")}},
		"only a converter has":     {Name: "editor", Command: []string{self, "{output}"}},
	} {
		if _, err := tool.Checked(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAToolOpensOnlyWhatWasDeclaredAndItTakes(t *testing.T) {
	box := Box{Standard("spreadsheet"), {Name: "image/vnd.dwg", Endings: []string{"dwg"}}, {To: "pdf", Endings: []string{"txt"}}}
	for ask, want := range map[string]bool{
		"spreadsheet xlsx": true, "text/csv csv": true, "image/vnd.dwg dwg": true, "text/csv ": true,
		"spreadsheet exe": false, "spreadsheet xlsm": false, "text/csv xlsx": false, "editor csv": false, "text/plain txt": false,
	} {
		declared, ending, _ := strings.Cut(ask, " ")
		if _, got := box.Opener(declared, ending); got != want {
			t.Errorf("%s: got %v", ask, got)
		}
	}
}
