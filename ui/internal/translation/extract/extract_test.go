package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestStringsAreCollectedAndThoseOutOfReachNamed(t *testing.T) {
	source, catalogue := t.TempDir(), filepath.Join(t.TempDir(), "en.json")
	if err := os.Mkdir(filepath.Join(source, "ui"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(source, ".git"), nil, 0o600); err != nil { // as in a worktree
		t.Fatal(err)
	}
	write := func(text string) {
		if err := os.WriteFile(filepath.Join(source, "ui", "page.go"), []byte("package ui\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write(`var f = func() { button(lang.L("Save " + "<all>"), kit.NewEntry("name@example.org"), lang.L("Due %s")) }`)
	if err := run(source, catalogue, true); err == nil || !strings.Contains(err.Error(), "out of date") {
		t.Errorf("got %v", err)
	}
	for _, check := range []bool{false, true} {
		if err := run(source, catalogue, check); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(catalogue); string(got) != "{\n  \"Due %s\": \"\",\n  \"Save <all>\": \"\"\n}\n" {
		t.Errorf("got %s", got)
	}
	for code, want := range map[string]string{
		`var name = lang.L("Save")`:                         "page.go:2:12: lang.L is called before",
		`func f() { lang.L("Save " + name) }`:               "needs a literal",
		`func f() { lang.N("days", 2) }`:                    "use lang.L",
		`func f() { kit.Para("Saved", kit.Body) }`:          `"Saved" does not go through`,
		`func f() { t.say(fmt.Sprintf("%d to do", many)) }`: "does not go through",
	} {
		write(code)
		if err := run(source, catalogue, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", code, err, want)
		}
	}
}
