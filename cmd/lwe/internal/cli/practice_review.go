package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/internal/practice"
	"example.org/lwe/patterns"
)

// review lets the mail settle, and says what is new. If anything has moved, it goes on to whoever can act.
func (s *stage) review(ctx context.Context, asked bool) error {
	scene, err := s.session.Look(ctx)
	if err != nil {
		return err
	}
	fresh := scene.Mails[len(s.scene.Mails):]
	s.scene = scene
	s.out.Titled("Would be sent (to read one: mail NUMBER)", s.mailTable(fresh))
	s.out.Section("Notices", s.news())

	var summary strings.Builder
	s.summarise(screen.New(&summary), "")
	if summary.String() != s.told {
		s.told, s.seat = summary.String(), scene.Turn(s.seat)
	} else if !asked {
		return nil
	}
	s.summarise(s.out, ", "+scene.Now.Format("Monday 2 January 2006, 15:04"))
	if player := s.player(); player.MayAct() {
		s.out.Line("You play %s. %s", player.Name, s.advice(player))
	}
	return nil
}

func (s *stage) advice(player practice.Seat) string {
	letter, asked := s.scene.Letter(player.Address)
	switch {
	case len(player.Replies) > 0:
		return "A guest's reply needs your word; see: replies"
	case player.Engine == nil && asked:
		outcome, _, _ := strings.Cut(letter.Answers[0], "\n")
		return fmt.Sprintf("Read the letter with: mail %d, and answer with, say: reply %q", letter.Number, outcome)
	}
	return "See the task with: show"
}

// news returns the notices that have not been told yet.
func (s *stage) news() (lines []string) {
	for _, seat := range s.scene.Seats {
		for _, notice := range seat.Notices {
			if key := fmt.Sprint(seat.Address, notice.ID); !s.heard[key] {
				s.heard[key], lines = true, append(lines, seat.Name+": "+notice.Text)
			}
		}
	}
	return lines
}

// summarise says who has what.
func (s *stage) summarise(out *screen.Screen, now string) {
	status := s.scene.Status
	var table screen.Table
	for _, seat := range s.scene.Seats {
		for _, task := range seat.Tasks {
			table.Row(seat.Name, titled(task.Title, task.Item), task.Activity, stateText(task),
				screen.If(!task.Due.IsZero(), "due "+due(task.Due)))
			table.Below(screen.Clean(task.Note))
		}
		if len(seat.Replies) > 0 {
			table.Row(seat.Name, "A guest's reply needs their word")
		}
	}
	for _, open := range status.Open {
		if open.Choice {
			table.Row(s.scene.Name(open.Holder), "Keeps the document", open.Activity, "waiting", deadline(open))
			table.Below(screen.Clean(open.Waits))
		}
	}
	for _, failure := range status.Failures {
		table.Row(s.scene.Name(status.Owner), "Decides how to go on", failure.Name, "see: status")
	}
	out.Heading("The thread is " + titled(string(status.State), status.Result) + now)
	table.Indent = "  "
	out.Table(&table)
	if status.State == patterns.Finished || status.State == patterns.Cancelled {
		out.Line("To try another way: restart")
	}
}

func (s *stage) mailTable(mails []practice.Mail) *screen.Table {
	var table screen.Table
	for _, mail := range mails {
		table.Row(strconv.Itoa(mail.Number), when(mail.At), s.scene.Name(mail.From)+" → "+s.scene.Name(mail.To), screen.Short(mail.Subject, 60))
	}
	return &table
}
