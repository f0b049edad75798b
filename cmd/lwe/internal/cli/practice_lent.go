package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"example.org/lwe/internal/practice"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// lent returns the commands of lwe that a practice lends its players, in groups.
func (s *stage) lent() [][]*cobra.Command {
	a := &app{stdin: s.app.stdin, stdout: s.app.stdout, out: s.out, notes: s.app.notes, practising: true}
	if s.app.json {
		a.stdout = io.Discard // It holds nothing but the result.
	}
	groups := [][]*cobra.Command{
		{a.todo(), a.showTask(), a.start(), a.done(), a.ask(), a.claim(), a.release(), a.takeBack(), a.allow(), a.deny()},
		{a.status(), a.graph(), a.versions(), a.signal(), a.save(), a.notices(), a.replies(), a.settle()},
		{a.delegate(), a.sendBack(), a.recall(), a.reportFailure(), a.conflicts()},
		{a.nudge(), a.reassign(), a.pause(), a.resume(), a.cancel(), a.reopen(), a.replace(), a.amend()},
	}
	for _, command := range slices.Concat(groups...) {
		check, run := command.Args, command.RunE
		command.Args = cobra.ArbitraryArgs
		command.RunE = func(command *cobra.Command, typed []string) error {
			args, err := s.complete(command, typed)
			if err != nil {
				return err
			}
			if a.engine = s.player().Engine; command.Name() == "graph" {
				a.engine = s.scene.Owner // who knows the whole
			} else if a.engine == nil {
				return fmt.Errorf("%s is a guest, without LWE; read their letter with: mail NUMBER, and answer with: reply", s.player().Name)
			}
			if err := check(command, args); err != nil {
				return err
			}
			if err := s.nameTheCast(command, args); err != nil {
				return err
			}
			return run(command, args)
		}
	}
	return groups
}

// complete puts the task or thread that a command needs before its other arguments.
func (s *stage) complete(command *cobra.Command, args []string) ([]string, error) {
	_, wanted, _ := strings.Cut(command.Use, " ")
	wanted = strings.TrimPrefix(wanted, "PATH|")
	first := ""
	if len(args) > 0 {
		first = args[0]
	}
	switch {
	case !strings.HasPrefix(wanted, "TASK") && !strings.HasPrefix(wanted, "THREAD"), abbreviates(first, s.session.Thread):
		return args, nil
	case strings.HasPrefix(wanted, "THREAD"):
		return append([]string{s.session.Thread}, args...), nil
	}
	// The player's own tasks come first, for a pool or an "each" gives several people the same activity.
	for _, seat := range append([]practice.Seat{s.player()}, s.scene.Seats...) {
		for _, task := range seat.Tasks {
			if abbreviates(first, task.ID) || strings.EqualFold(first, task.Activity) {
				s.seat = s.scene.Find(seat.Address)
				return append([]string{task.ID}, args[1:]...), nil
			}
		}
	}
	tasks := s.player().Tasks
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s has no task; see who has with: who, and play them with: as ROLE", s.player().Name)
	}
	if len(args) > 0 && wanted == "TASK" {
		return nil, fmt.Errorf("%q is no open task or activity; see them with: who. An outcome goes after --outcome", first)
	}
	return append([]string{tasks[max(slices.IndexFunc(tasks, practice.Workable), 0)].ID}, args...), nil
}

// abbreviates needs enough of an id that no ordinary word passes for it.
func abbreviates(typed, id string) bool {
	return len(typed) >= 4 && strings.HasPrefix(id, strings.ToUpper(typed))
}

// nameTheCast gives --role to done and signal for each role that they name, unless the person has.
func (s *stage) nameTheCast(command *cobra.Command, args []string) error {
	var roles []patterns.Role
	engine := s.player().Engine
	switch command.Name() { // A task or thread that cannot be read is for the command to report.
	case "done":
		page, _ := engine.Task(args[0])
		roles = page.Roles
	case "signal":
		status, _ := engine.Status(args[0])
		named := func(signal lwe.Signal) bool { return strings.EqualFold(signal.Name, args[1]) }
		if i := slices.IndexFunc(status.Signals, named); i >= 0 {
			roles = status.Signals[i].Roles
		}
	}
	for i, role := range s.session.Cast(roles) {
		flag := command.Flags().Lookup("role").Value.(pflag.SliceValue)
		given := func(typed string) bool {
			name, _, _ := strings.Cut(typed, "=")
			return strings.EqualFold(name, role.Name) || strings.HasSuffix(role.Name, "."+name)
		}
		if len(roles[i].People) == 0 && len(role.People) > 0 && !slices.ContainsFunc(flag.GetSlice(), given) {
			if err := flag.Append(role.Name + "=" + strings.Join(role.People, ",")); err != nil {
				return err
			}
		}
	}
	return nil
}
