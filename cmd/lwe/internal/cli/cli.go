// Package cli is the command line: it turns arguments into calls of the engine, and the answers into text or JSON.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// The exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// app is one run of one command.
type app struct {
	stdin  *os.File
	stdout io.Writer
	// out takes the result, and notes all else: warnings, notices, prompts and errors.
	out, notes *screen.Screen
	home       string
	json       bool
	// began says that the command line was understood.
	began  bool
	engine *lwe.Engine
	// practising says that the engine is a player's in a practice, which opens it and tells its notices.
	practising bool
}

// usageError is a command line that cannot be understood.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs the command that the arguments name, and returns its exit status.
func Run(ctx context.Context, args []string, stdin *os.File, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, out: screen.New(stdout), notes: screen.New(stderr)}
	root := a.root()
	root.SetArgs(append([]string{}, args...)) // Given nil, cobra reads os.Args.
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if a.engine != nil {
		if err := a.engine.Close(); err != nil {
			a.notes.Line("Warning: the home was not closed cleanly: %v", err)
		}
	}
	if err == nil && a.out.Err() != nil {
		err = fmt.Errorf("the command was carried out, but its output could not be written: %w", a.out.Err())
	}
	if err == nil {
		return exitDone
	}
	if !a.began { // The flags may not have been read.
		a.json = a.json || slices.Contains(args, "--json")
	}
	return a.fail(command, err)
}

func (a *app) fail(command *cobra.Command, err error) int {
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	a.notes.Text("", "lwe: "+strings.ReplaceAll(err.Error(), "\n", "\n     "))
	if a.json && !a.out.Written() {
		a.out.JSON(map[string]string{"error": err.Error()})
	}
	if a.began && !errors.As(err, new(usageError)) {
		return exitFailed
	}
	if !command.HasSubCommands() {
		a.notes.Line("Usage: %s", command.UseLine())
	}
	a.notes.Line("For more, run: %s --help", command.CommandPath())
	return exitUsage
}

// action is what a command does.
type action func(ctx context.Context, args []string) error

type runE = func(*cobra.Command, []string) error

// homeless runs an action that needs no home, or opens it by itself.
func (a *app) homeless(do action) runE {
	return func(command *cobra.Command, args []string) error {
		a.began = true
		return do(command.Context(), args)
	}
}

// atHome runs an action in a home that exists, so that a mistyped --home makes no new one.
func (a *app) atHome(do action) runE {
	return a.homeless(func(ctx context.Context, args []string) error {
		if err := a.openExisting(); err != nil {
			return err
		}
		return do(ctx, args)
	})
}

func (a *app) openExisting() error {
	if a.practising { // its engine is open already
		return nil
	}
	home, err := a.homeFolder()
	if err != nil {
		return err
	}
	if _, err := os.Stat(home); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("nobody has logged in on the home %s; set it up with: lwe login ADDRESS", home)
	}
	return a.open()
}

func (a *app) homeFolder() (string, error) {
	if a.home != "" {
		return a.home, nil
	}
	return lwe.DefaultHome()
}

// open opens the home, and makes it if need be.
func (a *app) open() error {
	home, err := a.homeFolder()
	if err == nil {
		a.engine, err = lwe.Open(home)
	}
	return err
}

// show writes a command's result: as JSON if that was asked for, and otherwise by calling text.
func (a *app) show(result any, text func()) {
	if a.json {
		a.out.JSON(result)
	} else {
		text()
	}
}

// say is show for a result that takes one line.
func (a *app) say(result any, format string, args ...any) {
	a.show(result, func() { a.out.Line(format, args...) })
}
