package cli

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/internal/practice"
	"example.org/lwe/lwe"
)

// maxTyped bounds one line of a practice.
const maxTyped = 1 << 20

func (a *app) practice() *cobra.Command {
	return &cobra.Command{
		Use:   "practice PATH",
		Short: "Play every role of a path, sending nothing",
		Long: `Starts a thread of a path's folder, a template or a path in your library, in an
office that is thrown away afterwards. You play every role and move the clock.
Nothing is sent, and services reach no program, host or database.

It reads commands from standard input; type help for the list. Without a
terminal it stops at the first that fails.`,
		Example: "  lwe practice leave-request\n  lwe practice ./review",
		Args:    asInUse,
		RunE: a.homeless(func(ctx context.Context, args []string) (err error) {
			s := &stage{app: a, out: a.out}
			if a.json {
				s.out = a.notes
			}
			if s.path, err = a.pathToPractise(args[0]); err != nil {
				return err
			}
			if err := s.begin(ctx); err != nil {
				return err
			}
			if err := errors.Join(s.play(ctx), s.end()); err != nil {
				return err
			}
			a.show(s.scene, func() {})
			return nil
		}),
	}
}

// pathToPractise looks for a folder, then in the library if there is a home, and then among the templates.
func (a *app) pathToPractise(name string) (*lwe.Path, error) {
	if _, err := os.Stat(name); err == nil || strings.ContainsAny(name, `/\`) {
		return a.pathInFolder(name)
	}
	template, noTemplate := findTemplate(name)
	if a.openExisting() == nil {
		if path, err := a.engine.LibraryPath(name); err == nil {
			return path, nil
		}
	}
	if noTemplate != nil {
		return nil, fmt.Errorf("there is no folder %q here and no such path in your library, and %w", name, noTemplate)
	}
	return a.pathOfTemplate(template)
}

// stage is a practice in the terminal.
type stage struct {
	app *app
	// out takes all that is said, which under --json is not the result.
	out     *screen.Screen
	path    *lwe.Path
	session *practice.Session
	scene   practice.Scene
	// seat is whom the person plays.
	seat int
	// told is the summary last shown, and heard holds the notices that have been.
	told  string
	heard map[string]bool
	ended bool
}

// begin starts the thread afresh.
func (s *stage) begin(ctx context.Context) error {
	session, err := practice.Start(ctx, s.path)
	if err != nil {
		return err
	}
	if s.session != nil {
		err = s.end()
	}
	s.session, s.scene, s.seat, s.told, s.heard = session, practice.Scene{}, 0, "", map[string]bool{}
	clock = session.Now
	s.out.Heading(fmt.Sprintf("Practising %s. Nothing is sent or kept. For the commands, type: help", s.path.Name))
	return err
}

func (s *stage) end() error {
	clock = time.Now
	return s.session.Close()
}

// play runs the lines of standard input. A person at a terminal may go on after a mistake, and a script may not.
func (s *stage) play(ctx context.Context) error {
	attended := s.app.hasTerminal()
	var input io.Reader = s.app.stdin
	if !attended {
		input = transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	}
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, maxTyped)
	lines.Split(anyLineEnd)
	if err := s.review(ctx, true); err != nil {
		return err
	}
	for number := 1; !s.ended; number++ {
		prompt := s.player().Name + ">"
		if attended {
			s.app.notes.Gap()
			s.app.notes.Prompt(prompt)
		}
		line, err := await(ctx, func() (string, error) { return nextLine(lines) })
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		words, err := splitWords(line)
		if err == nil && len(words) > 0 {
			if !attended {
				s.out.Heading(prompt + " " + strings.TrimSpace(line))
			}
			err = s.run(ctx, words)
		}
		if err != nil && (!attended || ctx.Err() != nil) {
			return fmt.Errorf("line %d: %s", number, err.Error()) // also wrong usage is a failure of the script
		} else if err != nil {
			s.app.notes.Text("", err.Error())
		}
	}
	return nil
}

// anyLineEnd is [bufio.ScanLines], but for a carriage return that stands alone, which also ends a line.
func anyLineEnd(data []byte, atEOF bool) (int, []byte, error) {
	if at := bytes.IndexAny(data, "\r\n"); at >= 0 && at+1 < len(data) && data[at] == '\r' && data[at+1] != '\n' {
		return at + 1, data[:at], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func nextLine(lines *bufio.Scanner) (string, error) {
	switch {
	case lines.Scan():
		return lines.Text(), nil
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		return "", fmt.Errorf("a line is longer than %d MB; give long values with --fill", maxTyped>>20)
	case lines.Err() != nil:
		return "", lines.Err()
	}
	return "", io.EOF
}

// run runs one line, and says what has come of it.
func (s *stage) run(ctx context.Context, words []string) error {
	if words[0] == "lwe" { // as the pages suggest it
		words = words[1:]
	}
	var help strings.Builder
	root := s.commands()
	root.SetArgs(words)
	root.SetOut(&help)
	command, err := root.ExecuteContextC(ctx)
	if s.out.Text("", help.String()); err != nil || s.ended {
		return err
	}
	return s.review(ctx, command.Name() == "who" || command.Name() == "wait")
}

func (s *stage) player() practice.Seat { return s.scene.Seats[s.seat] }
