package batch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"example.org/lwe/internal/table"
	"example.org/lwe/internal/workbook"
	"example.org/lwe/patterns"
)

// The orders of a date, and the decimal marks.
const (
	dayFirst   = "dmy"
	monthFirst = "mdy"
	point      = "point"
	comma      = "comma"
)

var (
	// mayBeGrouped matches figures such as 1,234, whose one mark may separate thousands or start the decimals.
	mayBeGrouped = regexp.MustCompile(`^(\D*[1-9]\d{0,2})([.,])(\d{3})(\D*)$`)
	figures      = regexp.MustCompile(`\d[\d.,]*\d`)
	yearLast     = regexp.MustCompile(`^(\d\d?) ?([-/.]) ?(\d\d?) ?[-/.] ?(\d\d|\d{4})([ T].*)?$`)
	// namedMonth matches how Excel writes a date with a short year: 31-Mar-26.
	namedMonth = regexp.MustCompile(`^(\d\d?-[A-Za-z]{3,}-)(\d\d)$`)
	// shortened matches a long number of which Excel has kept only the first digits.
	shortened = regexp.MustCompile(`^\d[.,]\d{1,5}E\+[1-9]\d$`)
	truth     = map[string]string{
		"x": "yes", "✓": "yes", "✔": "yes", "ja": "yes", "oui": "yes", "sí": "yes", "si": "yes", "wahr": "yes", "vrai": "yes", "verdadero": "yes",
		"nein": "no", "nee": "no", "non": "no", "falsch": "no", "faux": "no", "falso": "no",
	}
)

// The errors of cells that an option would settle.
var (
	errDates   = errors.New("say which comes first with --dates dmy or --dates mdy")
	errDecimal = errors.New("say which mark starts the decimals with --decimal point or --decimal comma")
)

// spelling is how a table writes its dates and numbers. What is not known is empty.
type spelling struct {
	dates, decimal string
	// stated says that the person gave the order of dates, and pointed that 1.234 may be taken as LWE writes it.
	stated, pointed bool
	year            int
	book            workbook.Source
}

// spelling learns from the cells that can be read in only one way, unless they disagree.
func (b *Batch) spelling(g grid, rows []table.Row, options Options, year int) spelling {
	seen := map[string]bool{}
	for _, c := range b.Columns {
		if c.target == nil || c.target.field == nil {
			continue
		}
		for _, row := range rows {
			switch cell := row.Cell(c.at); c.target.field.Type {
			case dateType:
				seen[orderOf(cell.Text)] = true
			case numberType, moneyType:
				if cell.Number == "" {
					seen[markOf(cell.Text)] = true
				}
			}
		}
	}
	only := func(a, b string) string {
		switch {
		case seen[a] == seen[b]:
			return ""
		case seen[a]:
			return a
		}
		return b
	}
	return spelling{
		dates: cmp.Or(options.Dates, only(dayFirst, monthFirst)), decimal: cmp.Or(options.Decimal, only(point, comma)),
		stated: options.Dates != "", pointed: g.Separator != ';' && !seen[comma], year: year, book: g.Book,
	}
}

func orderOf(text string) string {
	match := yearLast.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	first, _ := strconv.Atoi(match[1]) // both are digits
	second, _ := strconv.Atoi(match[3])
	switch {
	case first > 12 && second <= 12:
		return dayFirst
	case second > 12 && first <= 12:
		return monthFirst
	}
	return ""
}

func markOf(text string) string {
	digits := figures.FindString(text)
	at := strings.LastIndexAny(digits, ".,")
	if _, err := anyAmount.Parse(text); at < 0 || err != nil {
		return ""
	}
	if repeated := strings.Count(digits, digits[at:at+1]) > 1; (digits[at] == ',') != repeated {
		return comma
	}
	return point
}

// exact returns a cell as it can be typed without doubt. A workbook's number loses the noise of its formulas.
func exact(cell table.Cell) string {
	x, err := strconv.ParseFloat(cell.Number, 64)
	if err != nil || strings.HasSuffix(cell.Text, "%") {
		return cell.Text
	}
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 15, 64), 64)
	return mayBeGrouped.ReplaceAllString(strconv.FormatFloat(x, 'f', -1, 64), "${0}0")
}

// plain rewrites a cell so that its field reads it as the table means it.
func (s spelling) plain(field *patterns.Field, cell table.Cell) (string, error) {
	switch field.Type {
	case numberType, moneyType:
		return s.number(exact(cell), field.Type == moneyType)
	case dateType:
		return s.date(cell.Text)
	case boolType:
		return cmp.Or(truth[strings.ToLower(cell.Text)], cell.Text), nil
	case listType:
		if kind := itemOf(field).Type; kind == numberType || kind == moneyType {
			return exact(cell), nil
		}
	case textType:
		if shortened.MatchString(cell.Text) {
			return "", fmt.Errorf("%q is a long number that the spreadsheet has cut short; format the column as text, and enter it again", cell.Text)
		}
	}
	return cell.Text, nil
}

func (s spelling) number(text string, money bool) (string, error) {
	match := mayBeGrouped.FindStringSubmatch(text)
	if match == nil {
		return text, nil
	}
	mark := map[string]string{".": point, ",": comma}[match[2]]
	switch {
	case mark == s.decimal, s.decimal == "" && mark == point && s.pointed && !money:
		return match[1] + "." + match[3] + "0" + match[4], nil
	case s.decimal != "":
		return match[1] + match[3] + match[4], nil
	}
	return "", fmt.Errorf("%.40q is ambiguous, as %q may separate thousands or start the decimals; %w", text, match[2], errDecimal)
}

func (s spelling) date(text string) (string, error) {
	// A date whose cell has lost its format is its serial number; these are the years 1954 to 2119.
	if serial, err := strconv.Atoi(text); err == nil && serial >= 20_000 && serial <= 80_000 {
		day, _ := s.book.Day(float64(serial))
		return day.Format(time.DateOnly), nil
	}
	if match := namedMonth.FindStringSubmatch(text); match != nil {
		return match[1] + s.fullYear(match[2]), nil
	}
	match := yearLast.FindStringSubmatch(text)
	if match == nil {
		return text, nil
	}
	day, month, year, order := match[1], match[3], match[4], cmp.Or(orderOf(text), s.dates)
	if order == "" && (match[2] == "." || strings.TrimLeft(day, "0") == strings.TrimLeft(month, "0")) {
		order = dayFirst
	}
	switch {
	case len(year) == 2 && !s.stated && match[2] != "." && order != monthFirst:
		return "", fmt.Errorf("%.40q does not show which is the year; write four digits, or if it is the last, %w", text, errDates)
	case order == "":
		return "", fmt.Errorf("%.40q is ambiguous, as either the day or the month may come first; %w", text, errDates)
	case s.stated && order != s.dates:
		return "", fmt.Errorf("%.40q is not a date in the order %s; write it like 2026-03-31", text, s.dates)
	case order == monthFirst:
		day, month = month, day
	}
	iso := fmt.Sprintf("%s-%02s-%02s", s.fullYear(year), month, day)
	if _, err := time.Parse(time.DateOnly, iso); err != nil {
		return "", fmt.Errorf("%.40q is not a date in the calendar; write it like 2026-03-31", text)
	}
	return iso + match[5], nil
}

// fullYear puts a year of two digits at most 20 years ahead.
func (s spelling) fullYear(digits string) string {
	year, err := strconv.Atoi(digits)
	if err != nil || len(digits) != 2 {
		return digits
	}
	latest := s.year + 20
	return strconv.Itoa(latest - (latest-year)%100)
}
