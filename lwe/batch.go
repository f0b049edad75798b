package lwe

import (
	"context"

	"example.org/lwe/internal/batch"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
)

// BatchOptions settle what a table leaves open. The zero value does for most.
type BatchOptions struct {
	// As is the starter's address, or "" for the person's first.
	As string
	// Defaults holds for every row, wherever the row has nothing of its own. Its files are added to every thread.
	Defaults Input
	// Sheet names a workbook's sheet.
	Sheet string
	// Columns maps a heading, or "@" and a column's letter, to the name of a [BatchTarget], or to "" to leave it out.
	Columns map[string]string
	// Dates is "dmy" or "mdy", and Decimal is "point" or "comma".
	Dates, Decimal string
	// Repeats is "skip" or "again", for rows that have started a thread before. Without it they are refused if that
	// was from the same file, and otherwise started again with a note.
	Repeats string
}

// Batch is a table whose rows have been tried, and not yet started.
type Batch struct {
	// Sheet is the one of a workbook's Sheets that was read.
	Sheet   string        `json:"sheet,omitempty"`
	Sheets  []string      `json:"sheets,omitempty"`
	Columns []BatchColumn `json:"columns"`
	Targets []BatchTarget `json:"-"`
	Rows    []BatchRow    `json:"rows"`
	// Problems concern the whole table, and Notes say what was left out.
	Problems []string `json:"problems,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// AskDates and AskDecimal say that some cell can be read only with that option.
	AskDates   bool `json:"-"`
	AskDecimal bool `json:"-"`

	read *batch.Batch
}

// BatchTarget is something that a column can fill: a field by its name, "role:" and a role's name, "--attach",
// "--outcome" or "--comment".
type BatchTarget struct{ Name, Label string }

// BatchColumn is a column with anything in it.
type BatchColumn struct {
	Letter  string `json:"letter"`
	Heading string `json:"heading"`
	// Target is empty if the column is left out. Unsettled says that the person has to say what it holds.
	Target    string `json:"target,omitempty"`
	Unsettled bool   `json:"unsettled,omitempty"`
}

// BatchRow is one thread to be.
type BatchRow struct {
	// Row is the number that a spreadsheet shows.
	Row   int    `json:"row"`
	Title string `json:"title,omitempty"`
	// Cells holds the value of each column, as it was understood.
	Cells []string `json:"cells"`
	// Holders would have the thread next. If Completes is false, that is with its first task.
	Holders   []string `json:"holders,omitempty"`
	Completes bool     `json:"completes"`
	Problems  []string `json:"problems,omitempty"`
	// Earlier is the thread that the same row has started before. Skipped says that it starts no other.
	Earlier string `json:"earlier,omitempty"`
	Skipped bool   `json:"skipped,omitempty"`
}

// BatchThread is the thread that a row has started.
type BatchThread struct {
	Row int `json:"row"`
	Thread
}

// Err returns everything that keeps the batch from starting, or nil.
func (b *Batch) Err() error { return b.read.Err() }

// ReadBatch reads a CSV file or a workbook with a row for each thread, and tries every row. It changes nothing and runs
// no service. What is wrong with the rows is in the batch; an error means that the file is no table.
func (e *Engine) ReadBatch(ctx context.Context, path *Path, file string, options BatchOptions) (*Batch, error) {
	f, err := openToRead(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	b, err := batch.Read(ctx, e.home, batch.Source{Path: path.source.path, Starting: path.source.files, File: file, Content: f}, batch.Options{
		As: options.As, Defaults: store.Draft(options.Defaults), Sheet: options.Sheet, Columns: options.Columns,
		Dates: options.Dates, Decimal: options.Decimal, Repeats: options.Repeats,
	})
	if err != nil {
		return nil, err
	}
	return &Batch{
		Sheet: b.Sheet, Sheets: b.Sheets, Problems: b.Problems, Notes: b.Notes, AskDates: b.AskDates, AskDecimal: b.AskDecimal, read: b,
		Targets: each(b.Targets, func(t batch.Target) BatchTarget { return BatchTarget{t.Name, t.Label} }),
		Columns: each(b.Columns, func(c batch.Column) BatchColumn { return BatchColumn{c.Letter, c.Heading, c.Target, c.Unsettled} }),
		Rows:    each(b.Rows, describeBatchRow),
	}, nil
}

func describeBatchRow(r batch.Row) BatchRow {
	row := BatchRow{
		Row: r.Number, Title: r.Title, Cells: r.Cells, Holders: r.Holders, Completes: r.Completes, Problems: r.Problems, Skipped: r.Skipped,
	}
	if r.Earlier != "" {
		row.Earlier = home.Short(r.Earlier)
	}
	return row
}

// StartBatch starts a thread for each row, and completes its first task where the person can. Either all start or none
// does, also if ctx ends or the program is killed. The engine does nothing else meanwhile, so progress, which may be
// nil, must not call it.
func (e *Engine) StartBatch(ctx context.Context, b *Batch, progress func(done, total int)) ([]BatchThread, error) {
	threads := []BatchThread{}
	err := b.read.Start(ctx, e.client.Desk, func(tx *home.Tx, row batch.Row, id string, total int) {
		thread := describeThread(tx, index.Summarise(tx, tx.Thread(id), tx.Addresses()...), tx.Progress(id))
		if threads = append(threads, BatchThread{row.Number, thread}); progress != nil {
			progress(len(threads), total)
		}
	})
	if err != nil {
		return nil, err
	}
	return threads, nil
}
