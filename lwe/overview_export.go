package lwe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"example.org/lwe/internal/calendar"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/index"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/workbook"
	"example.org/lwe/patterns"
)

// ExportTable writes the threads of a query as an Excel workbook, with a column for each field that the person may
// read, and returns how many. Times are those of the engine's zone.
func (e *Engine) ExportTable(ctx context.Context, q Query, to io.Writer) (int, error) {
	ids, err := choose(ctx, e, q, func(tx *home.Tx, c choice) []string { return c.page(tx) })
	sheet := threadSheet{columns: map[string]int{}, headings: []string{
		"Thread", "Title", "Path", "State", "Result", "Activity", "With", "Due", "Days late", "Mail", "Started", "Updated", "Starter", "Owner",
	}}
	for i := 0; i < len(ids) && err == nil; i++ {
		err = cmp.Or(ctx.Err(), e.home.View(func(tx *home.Tx) error {
			sheet.add(describeRow(tx, ids[i]), tx.Thread(ids[i]).Overview(tx.Values(ids[i]), tx.Addresses()...).Entries(), tx.Now)
			return nil
		}))
		if q.Progress != nil {
			q.Progress(i+1, len(ids))
		}
	}
	if err != nil {
		return 0, err
	}
	return len(ids), workbook.WriteList(to, "Threads", sheet.headings, sheet.rows)
}

// threadSheet gathers the rows of a workbook. Paths share the column of a field that they call the same.
type threadSheet struct {
	headings []string
	columns  map[string]int
	rows     [][]workbook.Entry
}

func (s *threadSheet) add(t OverviewRow, fields []patterns.Entry, now time.Time) {
	text := workbook.TextEntry
	moment := func(at time.Time) workbook.Entry { return workbook.MomentEntry(at.In(now.Location())) }
	var activities, holders []string
	for _, open := range t.Open {
		activities, holders = append(activities, open.Title), append(holders, open.Holder)
	}
	distinct := func(all []string) workbook.Entry {
		return text(strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), ", "))
	}
	var late workbook.Entry
	if t.Late {
		late = workbook.NumberEntry(math.Ceil(now.Sub(t.Due).Round(time.Minute).Hours()/2.4) / 10)
	}
	mail := strings.Join(each(t.Trouble, func(t Trouble) string { return "not delivered to " + t.To }), ", ")
	row := []workbook.Entry{
		text(t.ID), text(t.Title), text(t.Path), text(string(t.State)), text(t.Result), distinct(activities), distinct(holders),
		moment(t.Due), late, text(cmp.Or(mail, string(t.Delivery))), moment(t.Started), moment(t.Updated), text(t.Starter), text(t.Owner),
	}
	for _, field := range fields {
		heading := index.Heading(field)
		column := s.column(heading)
		if column < len(row) && row[column] != (workbook.Entry{}) { // two fields of one path have the same label
			column = s.column(fmt.Sprintf("%s (%s)", heading, field.Name))
		}
		row = append(row, make([]workbook.Entry, max(column+1-len(row), 0))...)
		row[column] = fieldCell(field)
	}
	s.rows = append(s.rows, row)
}

func (s *threadSheet) column(heading string) int {
	if _, known := s.columns[heading]; !known {
		s.columns[heading] = len(s.headings)
		if slices.Contains(s.headings, heading) {
			heading += " (field)"
		}
		s.headings = append(s.headings, heading)
		return len(s.headings) - 1
	}
	return s.columns[heading]
}

// fieldCell writes a value that does not fit its field's type as text.
func fieldCell(field patterns.Entry) workbook.Entry {
	value := field.Value
	isNumber := value.Equal(patterns.Number(value.Float()))
	day, notADay := time.Parse(time.DateOnly, value.String())
	switch kind := field.Field.Type; {
	case kind == "money" && isNumber:
		return workbook.MoneyEntry(value.Float())
	case isNumber:
		return workbook.NumberEntry(value.Float())
	case value.Equal(patterns.Bool(value.Truth())):
		return workbook.TruthEntry(value.Truth())
	case kind == "date" && notADay == nil:
		return workbook.DayEntry(day)
	}
	return workbook.TextEntry(index.Plainly(field.Field, value))
}

// ExportDeadlines writes the deadlines of the person's tasks in the threads of a query as an iCalendar file, or those
// of everyone's, and returns how many. With a Holder, everyone is that person. It ignores the query's order and page.
func (e *Engine) ExportDeadlines(ctx context.Context, q Query, everyone bool, to io.Writer) (int, error) {
	holder, _ := patterns.Address(q.Holder) // choose refuses what is no address
	deadlines, err := choose(ctx, e, q, func(tx *home.Tx, c choice) (deadlines []calendar.Deadline) {
		for _, id := range tx.Page(c.selection.WithDeadlines(), store.ByDue, false, 0, 0) {
			s := tx.Summary(id)
			for _, open := range s.Open {
				if !open.Due.IsZero() && !open.Choice && (everyone || tx.Mine(open.Holder)) && (holder == "" || open.Holder == holder) {
					deadlines = append(deadlines, deadlineOf(s, open, tx.Mine(open.Holder)))
				}
			}
		}
		return deadlines
	})
	if err != nil {
		return 0, err
	}
	if len(deadlines) == 0 { // RFC 5545 has no empty calendar
		if !everyone {
			return 0, errors.New("you have no task with a deadline in these threads, so no calendar was written; others' can be exported too")
		}
		return 0, errors.New("none of these open tasks has a deadline, so no calendar was written")
	}
	return len(deadlines), calendar.Write(to, deadlines, e.Now())
}

func deadlineOf(s store.Summary, open store.OpenTask, mine bool) calendar.Deadline {
	task := open.Title
	if open.Item != "" {
		task += " (" + open.Item + ")"
	}
	deadline := calendar.Deadline{
		ID:      "lwe-" + home.TaskKey(fmt.Sprint(s.Thread, open.Activity, open.Item, open.Holder, open.Since.UnixMicro())),
		Summary: task + ": " + s.Title, Due: open.Due, Changed: s.Updated, Remind: mine,
		Description: fmt.Sprintf("%s, thread %s\nWith %s", s.Path, home.Short(s.Thread), open.Holder),
	}
	if !mine {
		deadline.Summary += " (" + open.Holder + ")"
	}
	return deadline
}
