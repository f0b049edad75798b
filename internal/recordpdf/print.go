package recordpdf

import (
	"fmt"
	"io"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
)

// The page, in millimetres.
const (
	left, top, width, bottom = 18.0, 18.0, 174.0, 275.0
	leading, padding         = 4.4, 1.5
	// A row of up to keptLines is never split between pages.
	keptLines = 12
)

const standInNote = "A character that this document's font lacks, or that cannot be seen, is shown by its Unicode " +
	"number in square brackets. The signed record holds the text as it was written."

type printer struct {
	*fpdf.Fpdf
	glyphs   *sfnt.Font
	y        float64
	standIns bool
}

// Write prints the document.
func (d *Document) Write(w io.Writer) error {
	p := &printer{Fpdf: fpdf.New("P", "mm", "A4", "")}
	if err := p.loadFonts(); err != nil {
		return err
	}
	p.describe(d)
	p.SetAutoPageBreak(false, 0)
	p.newPage()
	p.opening(d)
	for _, section := range d.Sections {
		p.section(section)
	}
	if p.standIns {
		p.section(Section{Heading: "Characters", Columns: []Column{{Share: 1}}, Rows: []Row{{{{Plain, standInNote}}}}})
	}
	p.footers(d.Footer)
	if err := p.Output(w); err != nil {
		return fmt.Errorf("the PDF could not be made: %w", err)
	}
	return nil
}

func (p *printer) describe(d *Document) {
	p.SetTitle(p.printable(d.Title), true)
	p.SetAuthor(p.printable(d.Author), true)
	p.SetCreator("LWE", true)
	p.SetLang("en-GB")
	p.SetCreationDate(d.Date)
	p.SetModificationDate(d.Date)
	if d.Attachment != nil {
		p.SetAttachments([]fpdf.Attachment{{
			Content: d.Attachment, Filename: d.AttachmentName, Description: "The signed record",
		}})
	}
}

func (p *printer) newPage() {
	p.AddPage()
	p.y = top
}

func (p *printer) fill(c colour, x, y, w, h float64) {
	p.SetFillColor(c.r, c.g, c.b)
	p.Rect(x, y, w, h, "F")
}

// put sets a line in a band of the given height.
func (p *printer) put(line Text, x, y, height float64) {
	p.use(line.Style)
	p.Text(x, y+height*0.74, line.Text)
}

func (p *printer) paragraph(text Text, x, height float64) {
	for _, line := range p.wrap(text, width-2*(x-left)) {
		p.put(line, x, p.y, height)
		p.y += height
	}
}

func (p *printer) opening(d *Document) {
	p.fill(blue, 0, 0, 2*left+width, 4)
	p.paragraph(Text{kicker, d.Kicker}, left, 6)
	p.paragraph(Text{title, fmt.Sprintf("%.400s", p.printable(d.Title))}, left, 9)
	verdict, paper := Text{bad, d.Verdict}, paleRed
	if d.Good {
		verdict.Style, paper = good, paleGreen
	}
	const inset = 5
	p.y += 3
	height := 5*float64(len(p.wrap(verdict, width-2*inset))) + 6
	p.fill(paper, left, p.y, width, height)
	p.fill(looks[verdict.Style].colour, left, p.y, 1.2, height)
	p.y += 3
	p.paragraph(verdict, left+inset, 5)
	p.y += 3
}

// laidRow is a row's lines, by column.
type laidRow struct {
	cells [][]Text
	lines int
}

func (p *printer) lay(columns []Column, row Row) laidRow {
	laid := laidRow{cells: make([][]Text, len(columns))}
	for i, cell := range row {
		for _, text := range cell {
			laid.cells[i] = append(laid.cells[i], p.wrap(text, columns[i].Share*width-2*padding)...)
		}
		laid.lines = max(laid.lines, len(laid.cells[i]))
	}
	return laid
}

// least is the room without which a row starts on the next page.
func (r laidRow) least() float64 {
	if r.lines > keptLines {
		return 3*leading + 2*padding
	}
	return float64(r.lines)*leading + 2*padding
}

func (p *printer) section(s Section) {
	const above, headingHeight, headHeight = 6, 8, leading + 2*padding
	for i, row := range s.Rows {
		laid := p.lay(s.Columns, row)
		if i == 0 {
			if p.y += above; p.y+headingHeight+headHeight+laid.least() > bottom {
				p.newPage()
			}
			p.put(Text{heading, s.Heading}, left, p.y, 6)
			p.y += headingHeight
			p.head(s.Columns)
		}
		p.row(s.Columns, laid)
	}
}

func (p *printer) head(columns []Column) {
	p.fill(blue, left, p.y-0.3, width, 0.3)
	if columns[len(columns)-1].Title == "" {
		return
	}
	p.fill(band, left, p.y, width, leading+2*padding)
	x := left
	for _, column := range columns {
		p.put(Text{Strong, column.Title}, x+padding, p.y+padding, leading)
		x += column.Share * width
	}
	p.y += leading + 2*padding
}

func (p *printer) row(columns []Column, laid laidRow) {
	if p.y+laid.least() > bottom {
		p.newPage()
		p.head(columns)
	}
	p.y += padding
	for line := range laid.lines {
		if p.y+leading > bottom {
			p.newPage()
			p.head(columns)
			p.y += padding
		}
		x := left
		for i, cell := range laid.cells {
			if line < len(cell) {
				p.put(cell[line], x+padding, p.y, leading)
			}
			x += columns[i].Share * width
		}
		p.y += leading
	}
	p.y += padding
	p.fill(rule, left, p.y-0.15, width, 0.15)
}

// footers are set last, since fpdf's alias for the number of pages would also be replaced in people's text.
func (p *printer) footers(footer string) {
	const y = bottom + 7
	pages := p.PageCount()
	for page := 1; page <= pages; page++ {
		p.SetPage(page)
		p.fill(rule, left, y-1.5, width, 0.15)
		if lines := p.wrap(Text{Quiet, footer}, width-30); len(lines) > 0 {
			p.put(lines[0], left, y, leading)
		}
		number := fmt.Sprintf("Page %d of %d", page, pages)
		p.use(Quiet)
		p.put(Text{Quiet, number}, left+width-p.GetStringWidth(number), y, leading)
	}
}
