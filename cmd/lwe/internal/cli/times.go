package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) times() *cobra.Command {
	var q lwe.Query
	var byPerson bool
	command := &cobra.Command{
		Use:   "times",
		Short: "Chart where the time of your threads goes",
		Long: `Charts how long documents have stayed at each activity, from their arrival
until it was completed or until now.`,
		Example: "  lwe times\n  lwe times --path \"Purchase request\" --by person",
		Args:    asInUse,
		RunE: a.atHome(func(ctx context.Context, _ []string) error {
			spent, err := a.engine.TimeSpent(ctx, a.patiently(q), byPerson)
			if err == nil {
				a.show(spent, func() { a.printTimes(spent, byPerson) })
			}
			return err
		}),
	}
	addFilters(command, &q)
	addSearch(command, &q)
	command.Flags().Var(wordFlag{[]string{"activity", "person"}, func(by string) { byPerson = by == "person" }},
		"by", "`WHAT` gets a bar: activity or person")
	return command
}

func (a *app) printTimes(spent []lwe.TimeSpent, byPerson bool) {
	if len(spent) == 0 {
		a.out.Line("These threads have had no task yet.")
		return
	}
	const longestBar = 24
	most := max(spent[0].Total+spent[0].Waiting, 1)
	bar := func(piece string, s lwe.Seconds) string {
		return strings.Repeat(piece, int(math.Round(float64(s/most*longestBar))))
	}
	table := screen.Table{Header: []string{"ACTIVITY", "PATH", "PERSON", "DONE", "USUAL", "LONGEST", "OPEN", "IN ALL", "█ DONE ░ OPEN"}}
	for _, s := range spent {
		table.Row(screen.Short(s.Title, titleWidth), screen.Short(s.Path, titleWidth), screen.If(byPerson, cmp.Or(s.Holder, "a pool")),
			strconv.Itoa(s.Done), screen.If(s.Done > 0, length(s.Usual)), screen.If(s.Done > 0, length(s.Longest)),
			strconv.Itoa(s.Open), length(s.Total+s.Waiting), bar("█", s.Total)+bar("░", s.Waiting))
	}
	a.out.Table(&table)
}

func length(s lwe.Seconds) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch {
	case s >= 2*day:
		return fmt.Sprintf("%.0f days", s/day)
	case s >= 2*hour:
		return fmt.Sprintf("%.0f hours", s/hour)
	case s >= 2*minute:
		return fmt.Sprintf("%.0f min", s/minute)
	}
	return fmt.Sprintf("%.0f s", s)
}

// estimated is a task's page with what the task has usually taken.
type estimated struct {
	lwe.TaskPage
	Effort lwe.Effort `json:"effort,omitzero"`
}

func (a *app) printEffort(e lwe.Effort) {
	runs := func(n int, s lwe.Seconds) string {
		return screen.If(n > 0, titled(length(s), screen.Count(n, "past run", "past runs")))
	}
	a.out.Titled("It usually takes", facts("Your work", runs(e.Worked, e.Work), "From its arrival", runs(e.Runs, e.Turnaround)))
}
