package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.org/lwe/internal/diagram"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// drawing is how "lwe graph" is asked to draw.
type drawing struct {
	format              string
	down, noLanes, dark bool
}

func (a *app) graph() *cobra.Command {
	var how drawing
	command := &cobra.Command{
		Use:   "graph PATH|THREAD [FILE]",
		Short: "Draw a path or a thread",
		Long: `Draws a folder's path, one of your library or a template, with a lane for each
role. Of a thread it also shows what is done, where it is, and what is late.
FILE ends in .svg or .png, or in .bpmn to export a path for BPMN modellers;
without it, the diagram goes to standard output. No file is overwritten. A path
in a folder needs no account.`,
		Example: "  lwe graph examples/budget budget.svg\n  lwe graph 7QX2 progress.png --down",
		Args:    asInUse,
		RunE: a.homeless(func(_ context.Context, args []string) error {
			file := append(args[1:], "-")[0]
			if err := a.settleFormat(&how, file); err != nil {
				return err
			}
			path, thread, err := a.pathOrThread(args[0])
			if err != nil {
				return err
			}
			if how.format == "bpmn" {
				return a.exportModel(path, file, how)
			}
			var drawn bytes.Buffer
			if err := a.draw(&drawn, path, thread, how); err != nil {
				return err
			}
			write := copying(drawn.Bytes())
			if file == "-" {
				return write(a.stdout)
			}
			if err := writeNew(file, write); err != nil {
				return err
			}
			a.say(written{file}, "Wrote %s.", file)
			return nil
		}),
	}
	command.Flags().StringVar(&how.format, "format", "", "the `FORMAT`, svg, png or bpmn, where FILE does not say")
	command.Flags().BoolVar(&how.down, "down", false, "let the flow run downwards, with the lanes as columns")
	command.Flags().BoolVar(&how.noLanes, "no-lanes", false, "name the role in each box instead, which takes less room")
	command.Flags().BoolVar(&how.dark, "dark", false, "draw on a dark ground")
	return command
}

// settleFormat takes the format from the flag, or else from the file's ending.
func (a *app) settleFormat(how *drawing, file string) error {
	if file == "-" {
		if out, isFile := a.stdout.(*os.File); a.json || isFile && term.IsTerminal(int(out.Fd())) {
			return usagef("name the file to write, such as diagram.svg or diagram.png")
		}
		file = ".svg"
	}
	how.format = strings.ToLower(cmp.Or(how.format, strings.TrimPrefix(filepath.Ext(file), ".")))
	if how.format != "svg" && how.format != "png" && how.format != "bpmn" {
		return usagef("a diagram is SVG, PNG or BPMN; end the file's name in .svg, .png or .bpmn, or give that with --format")
	}
	return nil
}

// pathOrThread takes a name for a folder if there is one, then for a path of the library, for a thread, and for a
// template. It returns either a path, or the outline of a thread.
func (a *app) pathOrThread(name string) (path *lwe.Path, thread *patterns.Outline, err error) {
	if _, err := os.Stat(name); err == nil || strings.ContainsAny(name, `/\`) {
		path, err = a.pathInFolder(name)
		return path, nil, err
	}
	if err = a.openExisting(); err == nil {
		if path, err = a.engine.LibraryPath(name); err != nil {
			thread, err = a.engine.Outline(name)
		}
	}
	if err != nil {
		if template, noTemplate := findTemplate(name); noTemplate == nil {
			path, err = a.pathOfTemplate(template)
			return path, nil, err
		}
		return nil, nil, fmt.Errorf("%q is no folder here and no path of your library, and %w", name, err)
	}
	return path, thread, nil
}

func (a *app) draw(to io.Writer, path *lwe.Path, outline *patterns.Outline, how drawing) error {
	if path != nil {
		outline = path.Outline()
	}
	picture := diagram.Draw(outline, diagram.Options{Down: how.down, NoLanes: how.noLanes})
	if how.format == "svg" {
		return picture.WriteSVG(to, how.dark)
	}
	if missing := picture.Missing(); missing != "" {
		a.notes.Line("Warning: no font on this computer can draw %s, so the PNG lacks it; install one, or write an SVG.", missing)
	}
	return picture.WritePNG(to, how.dark)
}
