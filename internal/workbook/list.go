package workbook

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"example.org/lwe/internal/ooxml"
)

// What Excel takes, by its "specifications and limits".
const (
	listRows, listColumns = 1 << 20, 1 << 14
	cellLength            = 32767
)

// Entry is a cell of a list. The zero Entry is empty.
type Entry struct {
	style entryStyle
	// kind is the cell's type in the file, and text its value there.
	kind, text string
}

// entryStyle is an index into the cellXfs of listStyles.
type entryStyle int

const (
	plainStyle entryStyle = iota
	headingStyle
	moneyStyle
	dayStyle
	momentStyle
	// quotedStyle keeps text that looks like a formula text, even once someone edits its cell.
	quotedStyle
)

const (
	sheetML    = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	listStyles = `<styleSheet ` + sheetML + `><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>` +
		`<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2"><fill><patternFill patternType="none"/></fill>` +
		`<fill><patternFill patternType="gray125"/></fill></fills><borders count="1"><border/></borders>` +
		`<cellStyleXfs count="1"><xf/></cellStyleXfs><cellXfs count="6"><xf/><xf fontId="1" applyFont="1"/>` +
		`<xf numFmtId="4" applyNumberFormat="1"/><xf numFmtId="14" applyNumberFormat="1"/>` +
		`<xf numFmtId="22" applyNumberFormat="1"/><xf quotePrefix="1"/></cellXfs></styleSheet>`
)

// TextEntry returns a cell that holds text, whatever that looks like. Text beyond what a cell can hold is cut.
func TextEntry(text string) Entry {
	if text == "" {
		return Entry{}
	}
	if len(text) > cellLength {
		if units := utf16.Encode([]rune(text)); len(units) > cellLength {
			text = string(utf16.Decode(units[:cellLength-1])) + "…"
		}
	}
	if strings.ContainsAny(text[:1], "=+-@") {
		return Entry{quotedStyle, "inlineStr", text}
	}
	return Entry{plainStyle, "inlineStr", text}
}

// NumberEntry returns a cell that holds a number.
func NumberEntry(n float64) Entry { return Entry{plainStyle, "n", strconv.FormatFloat(n, 'G', -1, 64)} }

// MoneyEntry is a [NumberEntry] that shows two decimals.
func MoneyEntry(n float64) Entry { return Entry{moneyStyle, "n", NumberEntry(n).text} }

// TruthEntry returns a cell that holds TRUE or FALSE.
func TruthEntry(truth bool) Entry {
	if truth {
		return Entry{plainStyle, "b", "1"}
	}
	return Entry{plainStyle, "b", "0"}
}

// DayEntry returns a cell that holds a date.
func DayEntry(day time.Time) Entry { return timeEntry(day, dayStyle, time.DateOnly) }

// MomentEntry returns a cell that holds a time as the clocks of its zone show it. It is empty for the zero time.
func MomentEntry(at time.Time) Entry { return timeEntry(at, momentStyle, time.DateTime) }

func timeEntry(at time.Time, style entryStyle, layout string) Entry {
	// Spreadsheets disagree about the days before March 1900.
	const unixEpoch, firstAgreed = 25569, 61
	_, offset := at.Zone()
	serial := unixEpoch + float64(at.Unix()+int64(offset))/(24*60*60)
	switch {
	case at.IsZero():
		return Entry{}
	case serial < firstAgreed:
		return TextEntry(at.Format(layout))
	}
	return Entry{style, "n", NumberEntry(serial).text}
}

func (e Entry) width() int {
	switch e.style {
	case dayStyle:
		return 10
	case momentStyle:
		return 16
	case moneyStyle:
		return len(e.text) + 6
	default:
		return utf8.RuneCountInString(e.text)
	}
}

// unwritable matches what XML cannot hold, and text that would be read as the escape for that (ECMA-376 ST_Xstring).
var unwritable = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f]|_x[0-9A-Fa-f]{4}`)

func (e Entry) write(w *bufio.Writer, row, column int) {
	if e.kind == "" {
		return
	}
	fmt.Fprintf(w, `<c r="%s%d" s="%d" t="%s">`, ColumnName(column), row, e.style, e.kind)
	if e.kind != "inlineStr" {
		fmt.Fprintf(w, "<v>%s</v></c>", e.text)
		return
	}
	fmt.Fprint(w, `<is><t xml:space="preserve">`)
	_ = xml.EscapeText(w, []byte(unwritable.ReplaceAllStringFunc(e.text, func(found string) string { // Flush reports it
		return fmt.Sprintf("_x%04X_%s", found[0], found[1:])
	})))
	fmt.Fprint(w, "</t></is></c>")
}

// WriteList writes a workbook of one sheet, whose headings stay in view and have filters. Rows may be shorter than the
// headings. The name must be a plain word.
func WriteList(to io.Writer, name string, headings []string, rows [][]Entry) error {
	if len(rows) >= listRows || len(headings) > listColumns {
		return fmt.Errorf("%d rows of %d columns are more than a sheet can hold (%d of %d); choose fewer",
			len(rows), len(headings), listRows-1, listColumns)
	}
	const types, links = "application/vnd.openxmlformats-officedocument.spreadsheetml.",
		`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	link := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"/>`, id, ooxml.Relationships, kind, target)
	}
	archive := zip.NewWriter(to)
	var failure error
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + types + `sheet.main+xml"/>` +
			`<Override PartName="/xl/styles.xml" ContentType="` + types + `styles+xml"/>` +
			`<Override PartName="/xl/worksheets/sheet1.xml" ContentType="` + types + `worksheet+xml"/></Types>`},
		{"_rels/.rels", links + link("rId1", "officeDocument", "xl/workbook.xml") + "</Relationships>"},
		{"xl/_rels/workbook.xml.rels", links + link("rId1", "worksheet", "worksheets/sheet1.xml") +
			link("rId2", "styles", "styles.xml") + "</Relationships>"},
		{"xl/workbook.xml", fmt.Sprintf(`<workbook %s xmlns:r="%s"><sheets><sheet name="%s" sheetId="1" r:id="rId1"/></sheets>`+
			`<definedNames><definedName name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">%[3]s!$A$1:$%s$%d</definedName>`+
			`</definedNames></workbook>`, sheetML, ooxml.Relationships, name, ColumnName(len(headings)), len(rows)+1)},
		{"xl/styles.xml", listStyles},
	} {
		w, err := archive.Create(part[0])
		if err != nil {
			return err
		}
		_, err = io.WriteString(w, ooxml.Header+part[1])
		failure = errors.Join(failure, err)
	}
	w, err := archive.Create("xl/worksheets/sheet1.xml")
	if err != nil {
		return err
	}
	return errors.Join(failure, writeListSheet(bufio.NewWriter(w), headings, rows), archive.Close())
}

func writeListSheet(w *bufio.Writer, headings []string, rows [][]Entry) error {
	const widest, filterButton = 50, 3
	top := make([]Entry, len(headings))
	fmt.Fprint(w, ooxml.Header+`<worksheet `+sheetML+`><sheetViews><sheetView workbookViewId="0">`+
		`<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews><cols>`)
	for i, heading := range headings {
		top[i] = TextEntry(heading)
		top[i].style = headingStyle
		width := top[i].width() + filterButton
		for _, row := range rows {
			if i < len(row) {
				width = max(width, row[i].width())
			}
		}
		fmt.Fprintf(w, `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`, i+1, min(width+2, widest))
	}
	fmt.Fprint(w, "</cols><sheetData>")
	for r, row := range append([][]Entry{top}, rows...) {
		fmt.Fprintf(w, `<row r="%d">`, r+1)
		for c, entry := range row {
			entry.write(w, r+1, c+1)
		}
		fmt.Fprint(w, "</row>")
	}
	fmt.Fprintf(w, `</sheetData><autoFilter ref="A1:%s%d"/></worksheet>`, ColumnName(len(headings)), len(rows)+1)
	return w.Flush()
}
