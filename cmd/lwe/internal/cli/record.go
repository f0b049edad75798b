package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// written is the result of a command that writes a file.
type written struct {
	File string `json:"file"`
}

func (a *app) export() *cobra.Command {
	return &cobra.Command{
		Use:   "export THREAD FILE",
		Short: "Write a thread's record, or its fields, to a file",
		Long: `Writes what you may read of a thread, replacing FILE if it exists. The file's
ending decides what is written:

  .pdf         a readable record for an auditor
  .json, .xml  the fields
  any other    the signed history with its parts, which lwe verify checks`,
		Example: "  lwe export 7QX2 purchase.lwe\n  lwe export 7QX2 purchase.pdf\n  lwe export 7QX2 fields.xml",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			if err := a.engine.Export(args[0], args[1]); err != nil {
				return err
			}
			a.say(written{args[1]}, "Wrote %s.", args[1])
			return nil
		}),
	}
}

func (a *app) verify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify FILE",
		Short: "Check an exported record",
		Long: `Checks every signature, step and part of a record that lwe export wrote, and
lists what an auditor must know. It needs no account, and exits with 1 unless
the record is sound.`,
		Example: "  lwe verify purchase.lwe",
		Args:    asInUse,
		RunE: a.homeless(func(_ context.Context, args []string) error {
			found, err := lwe.Verify(args[0])
			if err != nil {
				return err
			}
			a.show(found, func() { a.printVerification(args[0], found) })
			if !found.Sound {
				return fmt.Errorf("%s is not sound: %s; do not rely on it, and ask the thread's owner for their record",
					args[0], strings.Join(found.Problems, "; "))
			}
			return nil
		}),
	}
}

func (a *app) printVerification(file string, found lwe.Verification) {
	if found.Sound {
		a.out.Line("%s is sound: every signature holds, and every step followed the path.", file)
	} else {
		a.out.Line("%s is NOT sound.", file)
	}
	a.out.Line("It was exported by %s, %s.", found.ExportedBy, when(found.Exported))
	a.out.Section("Problems", found.Problems)
	a.out.Section("Remarks", found.Remarks)
	a.printStatus(found.Status)
	var signers screen.Table
	for _, signer := range found.Signers {
		signers.Row(signer.Address, signer.Fingerprint, confirmedText(signer.Confirmed))
	}
	a.out.Titled("Keys, as the exporter knew them", &signers)
}

func (a *app) save() *cobra.Command {
	var number int
	var command *cobra.Command
	command = &cobra.Command{
		Use:   "save THREAD NAME [FILE]",
		Short: "Save a copy of one of a thread's files",
		Long: `Saves the latest version that you hold of a thread's file; lwe status lists the
names. FILE may be a folder, or - for standard output, and is the file's own
name by default. No file is overwritten.`,
		Example: "  lwe save 7QX2 order.txt\n  lwe save 7QX2 order.txt ~/Documents\n  lwe save 7QX2 order.txt - --version 1 | less",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			write := func(to io.Writer) error { return a.engine.SaveFile(args[0], args[1], to) }
			if command.Flags().Changed("version") {
				write = func(to io.Writer) error { return a.saveRevision(args[0], args[1], number, to) }
			}
			file := destination(args[1], args[2:])
			switch {
			case file == "-" && a.json:
				return usagef("--json and - both want standard output; name a file")
			case file == "-":
				return write(a.stdout)
			}
			if err := writeNew(file, write); err != nil {
				return err
			}
			a.say(written{file}, "Wrote %s.", file)
			return nil
		}),
	}
	command.Flags().IntVar(&number, "version", 0, "an earlier version, by its `NUMBER` in lwe versions")
	return command
}

func destination(name string, given []string) string {
	base := path.Base(filepath.ToSlash(name))
	if len(given) == 0 {
		return base
	}
	if info, err := os.Stat(given[0]); err == nil && info.IsDir() {
		return filepath.Join(given[0], base)
	}
	return given[0]
}
