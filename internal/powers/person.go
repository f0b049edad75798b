package powers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"example.org/lwe/internal/device"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/store"
)

// The limits on what one run puts before people.
const (
	maxMessages  = 20
	maxQuestions = 20
	maxLetters   = 50
	maxSubject   = 250
	maxLetter    = 64 << 10
	patience     = 15 * time.Minute
)

// ErrNobody says that there is nobody to answer a question.
var ErrNobody = errors.New("nobody is there to answer")

// Person is whoever attends a run.
type Person interface {
	Ask(context.Context, sandbox.Question) (string, error)
	Progress(sandbox.Progress)
}

type personKey struct{}

// Attended returns a context under which services talk to the person.
func Attended(ctx context.Context, p Person) context.Context {
	return context.WithValue(ctx, personKey{}, p)
}

// Attendant returns the person of Attended, or nil.
func Attendant(ctx context.Context) Person {
	p, _ := ctx.Value(personKey{}).(Person)
	return p
}

// Say is for sandbox.Device.
func (p *Powers) Say(text string) error {
	if len(p.Messages) == maxMessages {
		return fmt.Errorf("a service may say at most %d things; put the rest in a file", maxMessages)
	}
	p.Messages = append(p.Messages, text)
	return nil
}

// Progress is for sandbox.Device.
func (p *Powers) Progress(progress sandbox.Progress) {
	if p.Person != nil {
		p.Person.Progress(progress)
	}
}

// Ask is for sandbox.Device.
func (p *Powers) Ask(ctx context.Context, q sandbox.Question) (string, error) {
	if p.questions++; p.questions > maxQuestions {
		return "", fmt.Errorf("a service may ask at most %d questions; use fields for more", maxQuestions)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := "", ErrNobody
	if p.Person != nil {
		answer, err = p.Person.Ask(ctx, q)
	}
	choices := ""
	if len(q.Choices) > 0 {
		choices = " (" + strings.Join(q.Choices, ", ") + ")"
	}
	switch {
	case errors.Is(err, ErrNobody) && q.Default != nil:
		return *q.Default, nil
	case errors.Is(err, ErrNobody):
		return "", fmt.Errorf("it asks %q%s, and %w; answer in the app, on a terminal or with --answer", q.Text, choices, err)
	case errors.Is(err, context.DeadlineExceeded):
		return "", fmt.Errorf("%q had no answer within %g minutes; try again", q.Text, patience.Minutes())
	case err != nil:
		return "", fmt.Errorf("%q was not answered: %w", q.Text, err)
	case len(q.Choices) == 0:
		return strings.ToValidUTF8(answer, "\uFFFD"), nil
	}
	if slices.Equal(q.Choices, []string{"yes", "no"}) {
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "y", "true":
			answer = "yes"
		case "n", "false":
			answer = "no"
		}
	}
	i := slices.Index(q.Choices, answer)
	if i < 0 {
		i = slices.IndexFunc(q.Choices, func(choice string) bool { return strings.EqualFold(choice, strings.TrimSpace(answer)) })
	}
	if i < 0 {
		return "", fmt.Errorf("%.80q is no answer to %q%s", answer, q.Text, choices)
	}
	return q.Choices[i], nil
}

// Send is for sandbox.Device.
func (p *Powers) Send(l sandbox.Letter) error {
	role := ""
	if p.Uses != nil {
		for _, to := range p.Uses.Letters {
			if to.Name == l.Role {
				role = to.Role
			}
		}
	}
	if err := p.check(device.MayMail+role, "letters", l.Role); err != nil {
		return err
	}
	people := p.Addressees[l.Role]
	switch {
	case len(l.Subject) > maxSubject || strings.ContainsFunc(l.Subject, unicode.IsControl) || strings.TrimSpace(l.Subject) == "":
		return fmt.Errorf("a letter's subject is one line of at most %d bytes", maxSubject)
	case len(l.Text) > maxLetter:
		return fmt.Errorf("a letter has at most %d KB of text", maxLetter>>10)
	case len(p.Letters)+len(people) > maxLetters:
		return fmt.Errorf("a service may send at most %d letters", maxLetters)
	case len(people) == 0:
		return sandbox.Unavailablef("nobody has been named as %s yet", l.Role)
	}
	for _, to := range people {
		p.Letters = append(p.Letters, store.ServiceLetter{Role: role, To: to, Subject: l.Subject, Text: l.Text})
	}
	return nil
}

type remoteKey struct{}

// Remote returns a context whose attendant is not at the computer.
func Remote(ctx context.Context) context.Context { return context.WithValue(ctx, remoteKey{}, true) }

// AtComputer reports whether someone attends who would see a program that opens.
func AtComputer(ctx context.Context) bool {
	return Attendant(ctx) != nil && ctx.Value(remoteKey{}) == nil
}
