package cli

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

// listing is what the commands that list threads are asked for.
type listing struct {
	lwe.Query
	workbook string
}

func (l *listing) addTo(command *cobra.Command) {
	addFilters(command, &l.Query)
	flags := command.Flags()
	flags.Var(wordFlag{
		[]string{"updated", "started", "title", "path", "state", "holder", "due", "mail"},
		func(column string) { l.Sort = lwe.Column(column) },
	}, "sort", "the `COLUMN` to sort by: updated, started, title, path, state, holder, due or mail")
	flags.BoolVar(&l.Reverse, "reverse", false, "sort the other way round")
	flags.IntVar(&l.Limit, "limit", 0, "list at most `N` threads; 0 is all (default: 100, but all in JSON or a workbook)")
	flags.StringVar(&l.workbook, "xlsx", "", "write them to a new Excel `FILE`, with their fields")
}

func (a *app) threads() *cobra.Command {
	var l listing
	command := &cobra.Command{
		Use:   "threads",
		Short: "List your threads, with who has each and what is late",
		Example: `  lwe threads
  lwe threads --late --sort due
  lwe threads --path "Purchase request" --from 2026-01-01 --xlsx purchases.xlsx`,
		Args: asInUse,
	}
	command.RunE = a.atHome(func(ctx context.Context, _ []string) error { return a.list(ctx, command, l) })
	l.addTo(command)
	return command
}

func (a *app) search() *cobra.Command {
	var l listing
	command := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find threads by their titles, fields, comments, people and files",
		Long: `Lists the threads that have all the words, in anything that you may read. The
start of a word will do; case, accents and punctuation make no difference.`,
		Example: "  lwe search microscope müller\n  lwe search ND-00042 --state finished",
		Args:    asInUse,
	}
	command.RunE = a.atHome(func(ctx context.Context, words []string) error {
		l.Search = strings.Join(words, " ")
		return a.list(ctx, command, l)
	})
	l.addTo(command)
	return command
}

func (a *app) list(ctx context.Context, command *cobra.Command, l listing) error {
	const screenful = 100
	if l.workbook != "" {
		if ending := filepath.Ext(l.workbook); ending != "" && !strings.EqualFold(ending, ".xlsx") {
			return usagef("--xlsx writes an Excel workbook, which would not open as %s; end the name in .xlsx", ending)
		}
		return a.exportTo(l.workbook, "thread", "threads", func(w io.Writer) (int, error) {
			return a.engine.ExportTable(ctx, a.patiently(l.Query), w)
		})
	}
	if !a.json && !command.Flags().Changed("limit") {
		l.Limit = screenful
	}
	table, err := a.engine.Overview(ctx, a.patiently(l.Query))
	if err != nil {
		return err
	}
	a.show(table.Rows, func() {
		a.printThreads(table.Rows)
		switch more := table.Total - len(table.Rows); {
		case more > 0:
			a.out.Line("And %d more; to list them all, add: --limit 0", more)
		case table.Total > 0:
		case a.hasThreads():
			a.out.Line("No thread fits.")
		default:
			a.out.Line("No threads yet. To start one: lwe new PATH")
		}
	})
	return nil
}

func (a *app) hasThreads() bool {
	facets, _ := a.engine.Facets() // it only chooses a wording
	return len(facets.Paths) > 0
}

func (a *app) printThreads(rows []lwe.OverviewRow) {
	table := screen.Table{Header: []string{"THREAD", "TITLE", "STATE", "WITH", "DUE", "MAIL", "UPDATED"}}
	for _, row := range rows {
		table.Row(row.ID, screen.Short(row.Title, titleWidth), titled(string(row.State), row.Result),
			holders(row.Open), due(row.Due), string(row.Delivery), when(row.Updated))
		table.Below(screen.Clean(screen.Join(": ", row.FoundIn, row.Excerpt)))
		for _, trouble := range row.Trouble {
			table.Below(screen.Clean("mail to " + trouble.To + ": " + trouble.Note))
		}
	}
	a.out.Table(&table)
}

// exportTo makes a new file, and says how many things write has put in it.
func (a *app) exportTo(file, one, many string, write func(io.Writer) (int, error)) error {
	result := struct {
		File  string `json:"file"`
		Count int    `json:"count"`
	}{File: file}
	err := writeNew(file, func(w io.Writer) (err error) {
		result.Count, err = write(w)
		return err
	})
	if err == nil {
		a.say(result, "Wrote %s to %s.", screen.Count(result.Count, one, many), file)
	}
	return err
}

func (a *app) deadlines() *cobra.Command {
	var q lwe.Query
	var everyone bool
	command := &cobra.Command{
		Use:     "deadlines FILE",
		Short:   "Write your deadlines to a calendar file",
		Long:    "Writes the deadlines of your open tasks to a new .ics file, for any calendar to import.",
		Example: "  lwe deadlines mine.ics\n  lwe deadlines office.ics --everyone --mine",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, args []string) error {
			return a.exportTo(args[0], "deadline", "deadlines", func(w io.Writer) (int, error) {
				return a.engine.ExportDeadlines(ctx, a.patiently(q), everyone || q.Holder != "", w)
			})
		}),
	}
	addFilters(command, &q)
	addSearch(command, &q)
	command.Flags().BoolVar(&everyone, "everyone", false, "the deadlines of other people's tasks too")
	return command
}
