// Package recordpdf sets a record for an auditor on A4 pages. It knows type and tables, and nothing of threads.
package recordpdf

import "time"

// Document is what is to be printed.
type Document struct {
	// Kicker stands above the title, and Footer at the foot of each page.
	Kicker, Title, Footer string
	Author                string
	Date                  time.Time
	// Verdict stands in a box under the title, which is green if Good and otherwise red.
	Verdict  string
	Good     bool
	Sections []Section
	// Attachment is embedded under AttachmentName, unless it is nil.
	Attachment     []byte
	AttachmentName string
}

// Section is a table under a heading. One without rows is left out.
type Section struct {
	Heading string
	Columns []Column
	Rows    []Row
}

// Column has a share of the page's width. A table has a head, repeated on each page, if its last column has a title.
type Column struct {
	Title string
	Share float64
}

// Row has a cell for each column.
type Row []Cell

// Cell is paragraphs, one under the other. Empty ones are left out.
type Cell []Text

// Text is a paragraph, which wraps and may run over several pages.
type Text struct {
	Style Style
	Text  string
}

// Style says how a paragraph looks.
type Style int

// The styles.
const (
	Plain Style = iota
	Strong
	Quiet
	// Code is for hashes, commands and differences.
	Code
	// Alert is for what must stand out.
	Alert
	kicker
	title
	heading
	good
	bad
)
