package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"example.org/lwe/lwe"
)

// asApp is the variable that makes this test's program the app, which spares linking that again.
const asApp = "LWE_TEST_AS_APP"

func TestMain(m *testing.M) {
	lwe.ServeServices()
	if os.Getenv(asApp) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestArguments(t *testing.T) {
	got, err := parseArguments([]string{"--home", "h", "Saved mail.EML", "--theme=Dark"})
	if want := (arguments{home: "h", theme: "dark", file: "Saved mail.EML"}); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	for line, want := range map[string]string{
		"--theme pink": "not a theme", "--demo --home h": "homes of its own", "a.lwe b.lwe": "one file",
		"notes.txt": "neither", "--colour": "not defined",
	} {
		if _, err := parseArguments(strings.Fields(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", line, err, want)
		}
	}
}

func TestWithoutADisplayItNamesTheDemoForTerminals(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		t.Skip("this system always has a display")
	}
	t.Setenv("DISPLAY", "")
	if err := run(arguments{demo: true}); err == nil || !strings.Contains(err.Error(), "lwe demo") {
		t.Errorf("got %v", err)
	}
}
