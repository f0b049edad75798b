package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	patience  = 2 * time.Minute
	maxResult = 32 << 20
	maxWords  = 500 // bytes of a converter's last words
)

// ErrValue marks a value that a script may not give to a converter.
var ErrValue = errors.New("a converter's value")

// safeValue can be neither an option nor the path of a file elsewhere.
var safeValue = regexp.MustCompile(`^[\pL\pN][\pL\pN\pM ,.;&$'()#%+=_-]*$`)

// Convert runs a converter on a copy of the content, in a folder of its own under scratch, and returns what it makes:
// the file {output}, the one file with the right ending in {folder}, or else its standard output.
func (t Tool) Convert(ctx context.Context, scratch, from string, content []byte, values map[string]string) ([]byte, error) {
	dir, err := os.MkdirTemp(scratch, "convert-")
	if err == nil {
		defer os.RemoveAll(dir)
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	out := filepath.Join(dir, "out")
	places := map[string]string{
		filePlace: filepath.Join(dir, "file."+from), folderPlace: out, outputPlace: filepath.Join(out, "file."+t.To),
	}
	arguments, err := t.arguments(places, values)
	if err == nil {
		err = errors.Join(os.Mkdir(out, 0o700), os.WriteFile(places[filePlace], content, 0o600))
	}
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	printed, words := &bounded{room: maxResult, full: cancel}, &bounded{room: maxWords, full: func() {}}
	command := exec.CommandContext(ctx, t.Command[0], arguments...)
	command.Dir, command.Env, command.SysProcAttr, command.WaitDelay = out, environment(), apart(), time.Second
	command.Stdout, command.Stderr, command.Cancel = printed, words, func() error { return kill(command.Process) }
	name, err := filepath.Base(t.Command[0]), command.Run()
	tooLarge := fmt.Errorf("what %s made is larger than the limit of %d MB", name, maxResult>>20)
	said := strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(string(words.kept), dir, ""), ""))
	switch {
	case printed.room < 0:
		return nil, tooLarge
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s did not finish within %g minutes", name, patience.Minutes())
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("%s failed (%w): %s", name, err, said)
	case !mentions(t.Command, outputPlace) && !mentions(t.Command, folderPlace):
		return printed.kept, nil
	}
	made, _ := os.ReadDir(out) // an empty list says the same
	made = slices.DeleteFunc(made, func(f os.DirEntry) bool { return Ending(f.Name()) != t.To || !f.Type().IsRegular() })
	if len(made) != 1 {
		return nil, fmt.Errorf("%s made %d .%s files instead of one: %s", name, len(made), t.To, said)
	}
	if info, err := made[0].Info(); err == nil && info.Size() > maxResult {
		return nil, tooLarge
	}
	return os.ReadFile(filepath.Join(out, made[0].Name()))
}

// arguments fills in the placeholders. Each argument stays one argument, whatever a value holds.
func (t Tool) arguments(places, values map[string]string) (arguments []string, err error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if places["{"+name+"}"] != "" {
			return nil, fmt.Errorf("%w cannot be named %s, which LWE fills in", ErrValue, name)
		}
		if utf8.RuneCountInString(values[name]) > 200 || !safeValue.MatchString(values[name]) || strings.Contains(values[name], "..") {
			return nil, fmt.Errorf("%w begins with a letter or digit, and has no slash, colon, \"..\" or line break: %.60q", ErrValue, values[name])
		}
	}
	for _, argument := range t.Command[1:] {
		arguments = append(arguments, placeholder.ReplaceAllStringFunc(argument, func(place string) string {
			if value, given := values[strings.Trim(place, "{}")]; given {
				return value
			}
			if places[place] == "" {
				err = fmt.Errorf("this device's converter to %s needs a value for %s", t.To, place)
			}
			return places[place]
		}))
	}
	return arguments, err
}

// bounded keeps the beginning of what is written to it.
type bounded struct {
	kept []byte
	room int
	full func()
}

func (b *bounded) Write(p []byte) (int, error) {
	b.kept = append(b.kept, p[:min(len(p), max(b.room, 0))]...)
	if b.room -= len(p); b.room < 0 {
		b.full()
	}
	return len(p), nil
}
