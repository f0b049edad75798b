package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// batchFlags are those with which new starts a thread for each row of a table.
type batchFlags struct {
	file             string
	dryRun           bool
	columns          []string
	outcome, comment string
	options          lwe.BatchOptions
	// dependent holds the flags that mean nothing without --csv.
	dependent *pflag.FlagSet
}

func (f *batchFlags) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.file, "csv", "", "start a thread for each row of this CSV or Excel `FILE`")
	f.dependent = pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := f.dependent
	flags.BoolVar(&f.dryRun, "dry-run", false, "with --csv: only show how each row is understood")
	flags.StringVar(&f.options.Sheet, "sheet", "", "with --csv: the workbook's sheet, by its `NAME`")
	flags.StringArrayVar(&f.columns, "column", nil, "with --csv: what a column holds, as `HEADING=NAME`; HEADING= leaves it out")
	flags.StringVar(&f.options.Dates, "dates", "", "with --csv: the `ORDER` of a date such as 03/04/2026: dmy or mdy")
	flags.StringVar(&f.options.Decimal, "decimal", "", "with --csv: the `MARK` that starts the decimals: point or comma")
	flags.StringVar(&f.options.Repeats, "repeats", "", "with --csv: `WHAT` to do with rows that were started before: skip or again")
	flags.StringVar(&f.outcome, "outcome", "", "with --csv: the first task's outcome, by its `NAME`")
	flags.StringVar(&f.comment, "comment", "", "with --csv: a `TEXT` for the people after you")
	command.Flags().AddFlagSet(flags)
}

// check finds wrong usage, and reads --column.
func (f *batchFlags) check(command *cobra.Command, _ []string) (err error) {
	if command.Flags().Changed("csv") && f.file == "" {
		return errors.New("--csv is empty")
	}
	f.dependent.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && f.file == "" {
			err = fmt.Errorf("--%s goes with --csv", flag.Name)
		}
	})
	f.options.Columns = map[string]string{}
	for _, column := range f.columns {
		at := strings.LastIndex(column, "=")
		if at < 1 {
			return fmt.Errorf("--column %q is not of the form HEADING=NAME", column)
		}
		f.options.Columns[strings.TrimSpace(column[:at])] = strings.TrimSpace(column[at+1:])
	}
	return err
}

func (a *app) startBatch(ctx context.Context, path *lwe.Path, as string, in lwe.Input, f *batchFlags) error {
	in.Outcome, in.Comment = f.outcome, f.comment
	f.options.As, f.options.Defaults = as, in
	batch, err := a.engine.ReadBatch(ctx, path, f.file, f.options)
	if err != nil {
		return err
	}
	for _, note := range batch.Notes {
		a.notes.Line("Note: %s.", note)
	}
	if f.dryRun {
		a.show(batch, func() { a.printBatch(batch) })
		return batch.Err()
	}
	threads, err := a.engine.StartBatch(ctx, batch, a.counter("Starting"))
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted; no thread was started")
	} else if err != nil {
		return err
	}
	a.showAndSend(ctx, func(mailing) any { return threads }, func() {
		a.out.Line("Started %s, of the path %s.", screen.Count(len(threads), "thread", "threads"), path.Name)
		table := screen.Table{Header: []string{"ROW", "THREAD", "TITLE", "WITH"}}
		for _, t := range threads {
			table.Row(strconv.Itoa(t.Row), t.ID, screen.Short(t.Title, titleWidth), holders(t.Open))
		}
		a.out.Table(&table)
	})
	return nil
}

func (a *app) printBatch(batch *lwe.Batch) {
	table := screen.Table{Header: []string{"ROW"}}
	for _, column := range batch.Columns {
		if column.Target != "" {
			table.Header = append(table.Header, strings.ToUpper(strings.TrimPrefix(strings.TrimPrefix(column.Target, "role:"), "--")))
		}
	}
	table.Header = append(table.Header, "WOULD GO TO")
	for _, row := range batch.Rows {
		cells := []string{strconv.Itoa(row.Row)}
		for i, column := range batch.Columns {
			if column.Target != "" {
				cells = append(cells, screen.Short(row.Cells[i], titleWidth))
			}
		}
		table.Row(append(cells, screen.If(!row.Skipped, strings.Join(row.Holders, ", ")))...)
		if row.Earlier != "" {
			table.Below("Started before, as thread " + row.Earlier)
		}
		for _, problem := range row.Problems {
			table.Below(screen.Clean("Problem: " + problem))
		}
	}
	a.out.Table(&table)
	a.out.Line("Nothing was recorded or sent.")
}

// counter tells of long work, a line for every 500 things done.
func (a *app) counter(verb string) func(done, total int) {
	return func(done, total int) {
		if done%500 == 0 {
			a.notes.Line("%s: %d of %d", verb, done, total)
		}
	}
}

// noBareTable names the flag that was forgotten in "lwe new PATH orders.xlsx".
func noBareTable(_ *cobra.Command, args []string) error {
	if len(args) == 2 && slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(args[1]))) {
		return fmt.Errorf("to start a thread for each row of %q, put --csv before it; to add it to one thread, --attach", args[1])
	}
	return nil
}
