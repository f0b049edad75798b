package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
)

func (a *app) allow() *cobra.Command {
	return &cobra.Command{
		Use:   "allow TASK [PERMISSION...]",
		Short: "Let a task's services use what they ask for",
		Long: `Gives a task's services the permissions that lwe show lists, or only those named.
The answer holds on this device for that path from that publisher.`,
		Example: "  lwe allow K3F9\n  lwe allow K3F9 tool:spreadsheet",
		Args:    asInUse,
		RunE:    a.atHome(func(_ context.Context, args []string) error { return a.answer(args, a.engine.Allow) }),
	}
}

func (a *app) deny() *cobra.Command {
	return &cobra.Command{
		Use:     "deny TASK [PERMISSION...]",
		Short:   "Refuse a task's services what they ask for",
		Long:    "Refuses the permissions that lwe show lists, or only those named. The services\nthen run without them.",
		Example: "  lwe deny K3F9\n  lwe deny K3F9 host:rates.example.org",
		Args:    asInUse,
		RunE:    a.atHome(func(_ context.Context, args []string) error { return a.answer(args, a.engine.Deny) }),
	}
}

func (a *app) answer(args []string, record func(task string, permissions ...string) error) error {
	page, err := a.engine.Task(args[0])
	if err != nil {
		return err
	}
	permissions := args[1:]
	if len(permissions) == 0 {
		for _, p := range page.Services.Grant.Permissions {
			permissions = append(permissions, p.ID)
		}
	}
	if len(permissions) == 0 {
		return fmt.Errorf("%q asks for no permission%s", page.Title, screen.If(page.Services.Obstacle != "", " yet: "+page.Services.Obstacle))
	}
	if err := record(page.ID, permissions...); err != nil {
		return err
	}
	if page, err = a.engine.Task(page.ID); err == nil {
		a.show(page.Services.Grant, func() { printGrant(a.out, page.Services.Grant) })
	}
	return err
}

func printGrant(to *screen.Screen, g lwe.Grant) {
	var table screen.Table
	for _, p := range g.Permissions {
		table.Row(string(p.State), p.ID)
		table.Below(screen.Clean("to " + p.Text))
	}
	from := "started by"
	if g.Published {
		from = "published by"
	}
	to.Titled(screen.Clean(fmt.Sprintf("Permissions %s: %s, %s %s", g.ID, g.Path, from, g.From)), &table)
}

func (a *app) permissions() *cobra.Command {
	command := &cobra.Command{
		Use:     "permissions",
		Short:   "List what you have allowed or refused to services",
		Long:    "Lists your answers on this device, for each path and its publisher.",
		Example: "  lwe permissions\n  lwe permissions revoke 7QM2",
		Args:    subcommandsOnly,
		RunE: a.atHome(func(context.Context, []string) error {
			grants, err := a.engine.Grants()
			if err == nil {
				a.show(grants, func() {
					if len(grants) == 0 {
						a.out.Line("No service has any permission.")
					}
					for _, g := range grants {
						printGrant(a.out, g)
					}
				})
			}
			return err
		}),
	}
	command.AddCommand(&cobra.Command{
		Use:     "revoke ID [PERMISSION...]",
		Short:   "Take back your answers for a path",
		Long:    "Forgets all your answers for a path, or those named. You are asked again before\nits services next run.",
		Example: "  lwe permissions revoke 7QM2\n  lwe permissions revoke 7QM2 read:stock",
		Args:    asInUse,
		RunE: a.atHome(func(_ context.Context, args []string) error {
			err := a.engine.Revoke(args[0], args[1:]...)
			if err == nil {
				a.say(map[string]string{"id": args[0]}, "Revoked. You are asked again before its services next run.")
			}
			return err
		}),
	})
	return command
}

// printServices writes the part of the activity page that is about services.
func (a *app) printServices(page lwe.TaskPage) {
	s := page.Services
	a.out.Section("The service says", s.Messages)
	var letters []string
	for _, to := range s.Letters {
		letters = append(letters, "An ordinary letter, not encrypted, goes to "+to+" when you complete the task.")
	}
	a.out.Section("Letters", letters)
	terms := slices.Clone(s.Terms)
	if s.Contract != nil {
		terms = append(terms, "Agreed in "+screen.Count(s.Offers, "offer", "offers")+
			screen.If(s.Recognised, "; the document recognised this kind of device")+".")
	}
	a.out.Section("Contract with this device", terms)
	if s.Obstacle != page.Note && s.Obstacle != "" {
		a.out.Section("Before you can complete it", []string{s.Obstacle})
	}
	a.out.Section("Missing", s.Lacks)
	printGrant(a.out, s.Grant)
}

func serviceCommands(page lwe.TaskPage) []string {
	if len(page.Services.Grant.Unanswered()) == 0 || page.State == lwe.Waiting || page.State == lwe.Blocked {
		return nil
	}
	return []string{"lwe allow " + page.ID + "   (or lwe deny " + page.ID + ")"}
}

// attendant answers services from --answer, and then from the terminal.
type attendant struct {
	*app
	answers []string
	doing   string
}

func addAnswerFlag(command *cobra.Command, answers *[]string) {
	command.Flags().StringArrayVar(answers, "answer", nil, "answer a service's next question with this `TEXT`")
}

// attended runs work on a task with the person there. On a terminal it asks for the permissions that are lacking.
func attended[T any](ctx context.Context, a *app, task string, answers []string, work func(context.Context) (T, error)) (T, error) {
	result, err := work(lwe.Attended(ctx, &attendant{app: a, answers: answers}))
	if !errors.Is(err, lwe.ErrPermission) || !a.hasTerminal() {
		return result, err
	}
	page, failure := a.engine.Task(task)
	if failure != nil {
		return result, failure
	}
	if printGrant(a.notes, page.Services.Grant); !a.agrees(ctx, "Allow this, now and later?") {
		return result, err
	}
	if err := a.engine.Allow(task, page.Services.Grant.Unanswered()...); err != nil {
		return result, err
	}
	return work(lwe.Attended(ctx, &attendant{app: a, answers: answers}))
}

func (a *attendant) Progress(text string, done float64) {
	if done >= 0 {
		text = fmt.Sprintf("%s (%d%%)", text, int(done*10)*10)
	}
	if text != a.doing && a.hasTerminal() {
		a.notes.Line("%s", text)
	}
	a.doing = text
}

func (a *attendant) Ask(ctx context.Context, q lwe.Question) (string, error) {
	if len(a.answers) > 0 {
		answer := a.answers[0]
		a.answers = a.answers[1:]
		return answer, nil
	}
	if !a.hasTerminal() {
		return "", lwe.ErrNobody
	}
	for {
		a.notes.Prompt(screen.Clean(screen.Join(" ", "The document asks:", q.Text,
			screen.If(len(q.Choices) > 0, "("+strings.Join(q.Choices, ", ")+")"), screen.If(q.Default != "", "["+q.Default+"]"))))
		answer, err := await(ctx, func() (string, error) { return bufio.NewReader(a.stdin).ReadString('\n') })
		if answer = strings.TrimSpace(answer); answer == "" {
			answer = q.Default
		}
		typed := func(choice string) bool { return strings.EqualFold(choice, answer) }
		short := slices.Equal(q.Choices, []string{"yes", "no"}) && (typed("y") || typed("n"))
		if err != nil || len(q.Choices) == 0 || short || slices.ContainsFunc(q.Choices, typed) {
			return answer, err
		}
		a.notes.Line("Type one of the answers in round brackets.")
	}
}
