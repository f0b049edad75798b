//go:build !windows

package autostart

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"example.org/lwe/internal/atomicfile"
)

func place(name string) (string, error) {
	if runtime.GOOS == "darwin" {
		user, err := os.UserHomeDir()
		return filepath.Join(user, "Library", "LaunchAgents", name+".plist"), err
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "autostart", name+".desktop"), err
}

// switchedOff is how the settings of Linux desktops disable an entry.
var switchedOff = regexp.MustCompile(`(?m)^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$`)

func read(name string) (State, error) {
	file, err := place(name)
	if err != nil {
		return State{}, err
	}
	text, err := os.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) {
		return State{Where: file}, nil
	}
	return State{Enabled: err == nil && !switchedOff.Match(text), Where: file}, err
}

func write(name string, command []string) error {
	file, err := place(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	text := desktopEntry(command)
	if runtime.GOOS == "darwin" {
		text = launchAgent(name, command)
	}
	return atomicfile.Write(file, strings.NewReader(text), 0o644)
}

func remove(name string) error {
	file, err := place(name)
	if err != nil {
		return err
	}
	return os.Remove(file)
}

// desktopEntry follows freedesktop.org's Desktop Entry Specification, where a word of Exec is escaped twice: as an
// argument in quotes, and then as a string.
func desktopEntry(command []string) string {
	escape := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`)
	var words []string
	for _, word := range command {
		words = append(words, `"`+escape.Replace(word)+`"`)
	}
	return "[Desktop Entry]\nType=Application\nName=LWE\nIcon=org.example.lwe\nTerminal=false\nExec=" +
		strings.Join(words, " ") + "\n"
}

func launchAgent(name string, command []string) string {
	var words strings.Builder
	for _, word := range command {
		words.WriteString("    <string>")
		_ = xml.EscapeText(&words, []byte(word)) // A builder never fails.
		words.WriteString("</string>\n")
	}
	return xml.Header + `<plist version="1.0">
<dict>
  <key>Label</key><string>` + name + `</string>
  <key>ProgramArguments</key>
  <array>
` + words.String() + `  </array>
  <key>RunAtLoad</key><true/>
  <key>LimitLoadToSessionType</key><string>Aqua</string>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`
}
