package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns/bpmn"
)

func (a *app) importModel() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE.bpmn FOLDER",
		Short: "Turn a BPMN model into a path",
		Long: `Writes FOLDER/path.yaml from a BPMN 2.0 model, and lists all that it approximates
or leaves out. A model that cannot become a path is refused, with the element
that is the cause. No path is overwritten. It needs no account.`,
		Example: "  lwe import invoice.bpmn invoice\n  lwe graph invoice invoice-again.bpmn",
		Args:    asInUse,
		RunE: a.homeless(func(_ context.Context, args []string) error {
			yaml, notes, err := lwe.ImportBPMN(args[0])
			if err != nil {
				return err
			}
			folder := args[1]
			if err := os.MkdirAll(folder, 0o700); err != nil {
				return fileError("make the folder", folder, err)
			}
			if err := writeNew(filepath.Join(folder, "path.yaml"), copying(yaml)); err != nil {
				return err
			}
			path, err := a.pathInFolder(folder)
			if err != nil { // something else in the folder is at fault
				return errors.Join(err, os.Remove(filepath.Join(folder, "path.yaml")))
			}
			a.show(struct {
				Folder string      `json:"folder"`
				Name   string      `json:"name"`
				Notes  []bpmn.Note `json:"notes"`
			}{folder, path.Name, notes}, func() {
				a.out.Line("Imported %s into %s.", path.Name, folder)
				listNotes(a.out, notes)
			})
			return nil
		}),
	}
}

func copying(content []byte) func(io.Writer) error {
	return func(to io.Writer) error {
		_, err := bytes.NewReader(content).WriteTo(to)
		return err
	}
}

func listNotes(to *screen.Screen, notes []bpmn.Note) {
	for _, leftOut := range []bool{false, true} {
		heading := map[bool]string{false: "Approximated:", true: "Left out:"}[leftOut]
		for _, note := range notes {
			if note.LeftOut != leftOut {
				continue
			}
			if heading != "" {
				to.Line("")
				to.Line("%s", heading)
				heading = ""
			}
			to.Line("  %s", note)
		}
	}
}

// exportModel is "lwe graph" for BPMN.
func (a *app) exportModel(path *lwe.Path, file string, how drawing) error {
	switch {
	case path == nil:
		return errors.New("BPMN does not show how far a thread has got; name its path instead, or write an SVG")
	case how.down || how.noLanes || how.dark:
		return usagef("--down, --no-lanes and --dark are for pictures; leave them out for BPMN")
	}
	xml, notes, err := path.ExportBPMN()
	if err != nil {
		return err
	}
	if file == "-" {
		listNotes(a.notes, notes)
		return copying(xml)(a.stdout)
	}
	if err := writeNew(file, copying(xml)); err != nil {
		return err
	}
	a.show(struct {
		written
		Notes []bpmn.Note `json:"notes"`
	}{written{file}, notes}, func() {
		a.out.Line("Wrote %s.", file)
		listNotes(a.out, notes)
	})
	return nil
}
