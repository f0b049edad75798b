package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// wordFlag is a flag that takes one of some words, and calls set with it.
type wordFlag struct {
	words []string
	set   func(string)
}

func (wordFlag) String() string { return "" }
func (wordFlag) Type() string   { return "WORD" }

func (f wordFlag) Set(text string) error {
	for word := range strings.SplitSeq(strings.ToLower(text), ",") {
		if word = strings.TrimSpace(word); !slices.Contains(f.words, word) {
			return fmt.Errorf("choose from: %s", strings.Join(f.words, ", "))
		}
		f.set(word)
	}
	return nil
}

// dayFlag is a flag that takes a date, and stores the local midnight so many days after it.
type dayFlag struct {
	to    *time.Time
	after int
}

func (dayFlag) String() string { return "" }
func (dayFlag) Type() string   { return "DATE" }

func (f dayFlag) Set(text string) error {
	day, err := patterns.Day(text)
	if err != nil {
		return err
	}
	midnight, err := time.ParseInLocation(time.DateOnly, day, time.Local)
	*f.to = midnight.AddDate(0, 0, f.after)
	return err
}

// addFilters gives a command the flags that choose threads.
func addFilters(command *cobra.Command, q *lwe.Query) {
	flags := command.Flags()
	flags.Var(wordFlag{[]string{"open", "running", "paused", "failed", "finished", "cancelled"}, func(state string) {
		if state == "open" {
			q.States = append(q.States, patterns.Running, patterns.Paused, patterns.Failed)
		} else {
			q.States = append(q.States, patterns.State(state))
		}
	}}, "state", "only threads in this `STATE`: running, paused, failed, open (those three), finished or cancelled")
	flags.StringVar(&q.Path, "path", "", "only threads of the path with this `NAME`")
	flags.StringVar(&q.Holder, "holder", "", "only threads in which this `ADDRESS` has a task")
	flags.BoolVar(&q.Mine, "mine", false, "only threads that you own or started")
	flags.BoolVar(&q.Late, "late", false, "only threads that are past a deadline")
	flags.BoolVar(&q.Trouble, "trouble", false, "only threads whose mail has not got through")
	flags.Var(dayFlag{&q.Since, 0}, "from", "only threads started on this `DATE` or later")
	flags.Var(dayFlag{&q.Before, 1}, "until", "only threads started on this `DATE` or earlier")
}

func addSearch(command *cobra.Command, q *lwe.Query) {
	command.Flags().StringVar(&q.Search, "search", "", "only threads that have these `WORDS`")
}

// patiently has a query say how far it has got, every few seconds.
func (a *app) patiently(q lwe.Query) lwe.Query {
	last := time.Now()
	q.Progress = func(done, total int) {
		if time.Since(last) > 3*time.Second {
			last = time.Now()
			a.notes.Line("Read %d of %d threads…", done, total)
		}
	}
	return q
}
