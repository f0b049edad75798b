//go:build !windows

package autostart

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var awkward = []string{"/opt/L W E/lwe-desktop", "--home", "/home/ann/100% \"$HOME\" `x` \\ <&> 仕事"}

func TestAwkwardNamesStayWhole(t *testing.T) {
	want := `Exec="/opt/L W E/lwe-desktop" "--home" "/home/ann/100%% \\"\\$HOME\\" \\` + "`x\\\\`" + ` \\\\ <&> 仕事"` + "\n"
	if got := desktopEntry(awkward); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	var agent struct {
		Words []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(launchAgent("a", awkward)), &agent); err != nil || !slices.Equal(agent.Words, awkward) {
		t.Errorf("got %q, %v", agent.Words, err)
	}
}

func TestEachHomeHasOneEntry(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	home, other, alias := t.TempDir(), t.TempDir(), filepath.Join(t.TempDir(), "alias")
	is := func(home string, want bool, err error) State {
		t.Helper()
		state, unread := Read(home)
		if err != nil || unread != nil || state.Enabled != want {
			t.Fatalf("got %+v, %v, %v; want %v", state, err, unread, want)
		}
		return state
	}
	is(home, false, Disable(home))
	state := is(home, true, Enable("/bin/app", home))
	is(alias, true, os.Symlink(home, alias))
	is(other, false, nil)
	is(home, false, os.WriteFile(state.Where, []byte("[Desktop Entry]\nHidden=true\n"), 0o600))
	is(home, true, Enable("/bin/app", alias))
	is(home, false, Disable(alias))
	if err := Enable("/bin/app", home+"\nHidden=true"); err == nil {
		t.Error("a name with a line break was taken")
	}
}
