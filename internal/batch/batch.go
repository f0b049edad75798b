// Package batch turns the rows of a CSV file or a workbook into threads: it finds what each column holds, tries every
// row, and starts all of them or none.
package batch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/table"
	"example.org/lwe/patterns"
)

// maxRows bounds a batch, whose one transaction keeps everything else on the home waiting.
const maxRows = 10_000

// Options are the person's answers to what a table leaves open. See lwe.BatchOptions.
type Options struct {
	As                      string
	Defaults                store.Draft
	Sheet                   string
	Columns                 map[string]string
	Dates, Decimal, Repeats string
}

// What to do with rows that have started threads before.
const (
	skip  = "skip"
	again = "again"
)

// Batch is a table that has been read and tried.
type Batch struct {
	// Sheets names the sheets that could be meant, and Sheet the one that was read.
	Sheet   string
	Sheets  []string
	Columns []Column
	Targets []Target
	Rows    []Row
	// Problems concern the whole table, and Notes say what was left out.
	Problems, Notes []string
	// AskDates and AskDecimal say that some cell can be read only with that option.
	AskDates, AskDecimal bool

	path           *patterns.Path
	starting       desk.StartingFiles
	starter        string
	content, place string
}

// Row is one thread to be.
type Row struct {
	Number int
	// Cells holds, for each column, the value as it was understood.
	Cells []string
	desk.Opening
	Problems []string
	// Earlier is the thread that the same row has started before. Skipped says that it starts no other.
	Earlier string
	Skipped bool

	input store.Draft
	key   string
}

// Source is a table's file, and the path that its rows follow.
type Source struct {
	Path     *patterns.Path
	Starting desk.StartingFiles
	File     string
	Content  io.Reader
}

// Read reads a table and tries each row. An error means that it is no table at all. It changes nothing.
func Read(ctx context.Context, h *home.Home, source Source, options Options) (*Batch, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	starter, err := home.Read(h, func(tx *home.Tx) (string, error) { return tx.OwnAddress(options.As) })
	if err != nil {
		return nil, err
	}
	b, err := parse(source, options, h.Now().Year())
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", filepath.Base(source.File), err)
	}
	b.starter = starter
	if len(b.Problems) > 0 { // the rows would only repeat them
		return b, nil
	}
	return b, b.try(ctx, h, options.Repeats)
}

func (o Options) check() error {
	switch {
	case !slices.Contains([]string{"", dayFirst, monthFirst}, o.Dates):
		return fmt.Errorf("%q is no order of a date; choose from: dmy, mdy", o.Dates)
	case !slices.Contains([]string{"", point, comma}, o.Decimal):
		return fmt.Errorf("%q is no decimal mark; choose from: point, comma", o.Decimal)
	case !slices.Contains([]string{"", skip, again}, o.Repeats):
		return fmt.Errorf("%q does not say what to do with repeated rows; choose from: skip, again", o.Repeats)
	}
	return nil
}

// parse makes the input of each row. It needs no home.
func parse(source Source, options Options, year int) (*Batch, error) {
	var data bytes.Buffer
	sheets, err := table.Read(io.TeeReader(source.Content, &data))
	if err != nil {
		return nil, err
	}
	place, err := filepath.Abs(source.File)
	if err != nil {
		return nil, err
	}
	b := &Batch{path: source.Path, starting: source.Starting, content: digest(data.Bytes()), place: digest([]byte(place))}
	names := namesOf(source.Path)
	b.Targets = names.targets
	g, err := b.findGrid(sheets, names, options)
	if err != nil {
		return nil, err
	}
	b.matchColumns(g, names, options)
	rows := b.dataRows(g)
	switch {
	case len(rows) > maxRows:
		return nil, fmt.Errorf("it has %d rows, and a batch takes at most %d; split it", len(rows), maxRows)
	case len(rows) == 0:
		b.Problems = append(b.Problems, fmt.Sprintf("there is no row below the headings in row %d; add one for each thread", g.header.Number))
	}
	r := reader{Batch: b, grid: g, defaults: options.Defaults, folder: filepath.Dir(place), spelling: b.spelling(g, rows, options, year)}
	for _, row := range rows {
		b.Rows = append(b.Rows, r.read(row))
	}
	return b, nil
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// try rehearses the rows, and looks for those that have been started before.
func (b *Batch) try(ctx context.Context, h *home.Home, repeats string) error {
	var twins, known, sameFile []int
	seen := map[string]int{}
	for i := range b.Rows {
		row := &b.Rows[i]
		if len(row.Problems) > 0 {
			continue
		}
		values, _ := json.Marshal(row.input) // texts always marshal
		if seen[string(values)]++; seen[string(values)] > 1 {
			twins = append(twins, row.Number)
		}
		row.key = digest(fmt.Appendf(values, "%d %s", seen[string(values)], b.path.Name()))
		err := h.View(func(tx *home.Tx) error {
			if earlier, found := startedBy(tx, row.key); found {
				row.Earlier, row.Skipped, known = earlier.Thread, repeats == skip, append(known, row.Number)
				if earlier.Content == b.content || earlier.Place == b.place {
					sameFile = append(sameFile, row.Number)
				}
			}
			var err error
			if row.Opening, err = desk.TryOpening(tx, b.path, b.starting, b.starter, row.input); err != nil && !row.Skipped {
				row.Problems = strings.Split(err.Error(), "\n")
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	b.note(twins, "the same as an earlier row, and a thread of its own all the same")
	switch {
	case repeats == skip:
		b.note(known, "left out, as started before")
	case repeats == "" && sameFile != nil:
		b.Problems = append(b.Problems, numbered(sameFile)+
			": started from this file before; give --repeats skip to start only the others, or --repeats again to start all")
	default:
		b.note(known, "started before, and now once more")
	}
	return nil
}

// startedBy returns a row's last start, unless its thread has been cancelled.
func startedBy(tx *home.Tx, key string) (store.BatchRow, bool) {
	earlier, found := tx.BatchRow(key)
	if !found || tx.Thread(earlier.Thread).State() == patterns.Cancelled {
		return store.BatchRow{}, false
	}
	return earlier, true
}

// Start starts the thread of every row that is not skipped, or none. Started is called inside the transaction.
func (b *Batch) Start(ctx context.Context, d *desk.Desk, started func(tx *home.Tx, row Row, thread string, of int)) error {
	if err := b.Err(); err != nil {
		return err
	}
	rows := slices.DeleteFunc(slices.Clone(b.Rows), func(row Row) bool { return row.Skipped })
	inputs := make([]store.Draft, len(rows))
	for i, row := range rows {
		inputs[i] = row.input
	}
	err := d.BeginAll(ctx, b.path, b.starting, b.starter, inputs, func(tx *home.Tx, i int, thread string) error {
		if earlier, _ := startedBy(tx, rows[i].key); earlier.Thread != "" && earlier.Thread != rows[i].Earlier {
			return fmt.Errorf("it has started the thread %s since the table was read; read it again", home.Short(earlier.Thread))
		}
		tx.SaveBatchRow(store.BatchRow{Row: rows[i].key, Thread: thread, Content: b.content, Place: b.place})
		started(tx, rows[i], thread, len(rows))
		return nil
	})
	if failed, ok := errors.AsType[*desk.RowError](err); ok {
		return fmt.Errorf("%s\nrow %d: %w", nothingStarted, rows[failed.Index].Number, failed.Err)
	}
	return err
}
