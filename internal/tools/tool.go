package tools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// Tool is a program that opens files, or with To set converts them.
type Tool struct {
	// Name is a kind or a MIME type, or for a converter "FROM to TO".
	Name string `json:"name"`
	// Endings are those of the files that it takes.
	Endings []string `json:"endings"`
	To      string   `json:"to,omitempty"`
	// Command is a program and its arguments, with placeholders.
	Command []string `json:"command"`
	// Found says that LWE found it installed, and the person did not name it.
	Found bool `json:"found,omitempty"`
}

// The placeholders that LWE fills in. Any other is a value that the script gives.
const (
	filePlace   = "{file}"
	outputPlace = "{output}"
	folderPlace = "{folder}"
)

var (
	placeholder = regexp.MustCompile(`\{[a-z_]+\}`)
	mimeType    = regexp.MustCompile(`^[a-z]+/[a-z0-9][a-z0-9.+_-]*$`)
	fileEnding  = regexp.MustCompile(`^[a-z0-9]{1,10}$`)
)

// Checked returns a tool as the person gave it in the form that is stored, with the whole path of its program.
func (t Tool) Checked() (Tool, error) {
	bare := func(ending string) string { return strings.ToLower(strings.TrimLeft(strings.TrimSpace(ending), "*.")) }
	checked := Tool{Name: strings.ToLower(strings.TrimSpace(t.Name)), To: bare(t.To)}
	for _, ending := range t.Endings {
		checked.Endings = append(checked.Endings, bare(ending))
	}
	_, isKind := kindNamed(checked.Name)
	switch {
	case t.To != "":
		checked.Name = strings.Join(checked.Endings, ",") + " to " + checked.To
	case !isKind && !mimeType.MatchString(checked.Name):
		var names []string
		for _, k := range kinds {
			names = append(names, k.name)
		}
		return t, fmt.Errorf("%.60q is not a MIME type or a kind of tool; choose from: %s", t.Name, strings.Join(names, ", "))
	case checked.Endings == nil:
		checked.Endings = endingsOf(checked.Name)
	}
	if checked.Endings == nil {
		return t, errors.New("say which files it takes, by their endings, as in --from dwg,dxf")
	}
	for _, ending := range slices.Concat(checked.Endings, strings.Fields(checked.To)) {
		if !fileEnding.MatchString(ending) || t.To != "" && !fileEnding.MatchString(checked.To) {
			return t, fmt.Errorf("%.40q is not a file's ending; write it like xlsx", ending)
		}
	}
	var err error
	checked.Command, err = checkCommand(t.Command, t.To != "")
	return checked, err
}

func checkCommand(command []string, converts bool) ([]string, error) {
	if len(command) == 0 || command[0] == "" {
		return nil, errors.New("the program is missing")
	}
	start := application(command[0])
	if start == nil || converts {
		program, err := exec.LookPath(command[0])
		if err == nil {
			program, err = filepath.Abs(program)
		}
		if err != nil {
			return nil, fmt.Errorf("there is no program %q; install it, or give its whole path, in quotation marks if that has spaces", command[0])
		}
		name := strings.TrimSuffix(strings.ToLower(filepath.Base(program)), ".exe")
		if slices.Contains(strings.Fields("sh bash dash zsh ksh fish cmd powershell pwsh"), name) ||
			slices.Contains([]string{"bat", "cmd"}, Ending(name)) { // Windows gives these to cmd.exe
			return nil, fmt.Errorf("%s is a shell or runs in one, which would take a document's text for commands; name the program itself", name)
		}
		start = []string{program, filePlace}
	}
	command = slices.Concat(start[:len(start)-1], command[1:])
	for _, place := range placeholder.FindAllString(strings.Join(command[1:], " "), -1) {
		if place != filePlace && !converts {
			return nil, fmt.Errorf("only a converter has %s; a tool that opens files has just %s", place, filePlace)
		}
	}
	if !mentions(command, filePlace) {
		command = append(command, filePlace)
	}
	return command, nil
}

func mentions(command []string, place string) bool {
	return slices.ContainsFunc(command[1:], func(argument string) bool { return strings.Contains(argument, place) })
}

// application returns the command that opens a file in a macOS application, or nil if there is no such application.
func application(bundle string) []string {
	if _, err := os.Stat(bundle); err != nil || runtime.GOOS != "darwin" || !strings.HasSuffix(bundle, ".app") {
		return nil
	}
	return []string{"/usr/bin/open", "-a", bundle, filePlace}
}

// Box is a device's tools, those that the person named first.
type Box []Tool

// Opener returns the tool for a declared kind or MIME type that takes the ending, or any ending for "".
func (b Box) Opener(declared, ending string) (Tool, bool) {
	_, isKind := kindNamed(declared)
	for _, t := range b {
		takes := t.Endings
		if t.Name != declared { // a type may be opened by any tool for its files, but a kind only by its own
			takes = slices.DeleteFunc(endingsOf(declared), func(e string) bool { return isKind || !slices.Contains(t.Endings, e) })
		}
		if t.To == "" && len(takes) > 0 && (ending == "" || slices.Contains(takes, ending)) {
			return t, true
		}
	}
	return Tool{}, false
}

// Converter returns the converter from one ending, or any for "", to another.
func (b Box) Converter(from, to string) (Tool, bool) {
	for _, t := range b {
		if t.To == to && to != "" && (from == "" || slices.Contains(t.Endings, from)) {
			return t, true
		}
	}
	return Tool{}, false
}

// Standard returns a tool without a program, which takes what such a tool usually does.
func Standard(declared string) Tool { return Tool{Name: declared, Endings: endingsOf(declared)} }

// Open starts the tool on a file, and does not wait for it. The tool outlives LWE.
func (t Tool) Open(file string) error {
	file, err := filepath.Abs(file) // so that no name is taken for an option
	if err != nil {
		return err
	}
	var arguments []string
	for _, argument := range t.Command[1:] {
		arguments = append(arguments, strings.ReplaceAll(argument, filePlace, file))
	}
	command := exec.Command(t.Command[0], arguments...)
	command.Env, command.SysProcAttr = environment(), apart()
	if err := command.Start(); err != nil {
		return fmt.Errorf("%s could not be started: %w", filepath.Base(t.Command[0]), err)
	}
	go command.Wait() //nolint:errcheck // how the person's program ends is not LWE's business
	return nil
}

// environment leaves out LWE's own variables, which may hold a password.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "LWE_") })
}
