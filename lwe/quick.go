package lwe

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.org/lwe/internal/quick"
	"example.org/lwe/patterns"
)

// Purpose is what a quick route asks of its people.
type Purpose string

// What a quick route can ask.
const (
	ToApprove Purpose = "approve"
	ToComment Purpose = "comment"
	ToEdit    Purpose = "edit"
)

// QuickRoute sends files to people without a path of one's own. Each of them may answer with LWE or by plain reply.
type QuickRoute struct {
	// Files holds the paths of the files, and To the people's addresses.
	Files, To []string
	Purpose   Purpose
	// AtOnce asks everyone at the same time, not one after another. Need does too, and is how many are enough.
	AtOnce bool
	Need   int
	// Due is a date or a weekday for everyone, or a length of time that each person has, such as "3 days".
	Due string
	// Subject is the thread's title; without it, the files' names are.
	Subject, Message string
	// As is the sender's address, if it is not the first.
	As string
}

// Send starts a thread on a quick route, and completes its first task. The result comes back as a task of the
// sender's, and as a letter to them. As with [Engine.Done], [Engine.Sync] or [Engine.Run] sends the mail.
func (e *Engine) Send(ctx context.Context, route QuickRoute) (Handover, error) {
	in, shape, err := e.planRoute(route)
	if err != nil {
		return Handover{}, err
	}
	path, err := shape.Path()
	if err != nil {
		return Handover{}, err
	}
	thread, err := e.New(describePath(pathSource{path: path}), route.As, in)
	if err != nil {
		return Handover{}, err
	}
	handover, err := e.Done(ctx, thread.Open[0].Task, Input{})
	if err != nil {
		return Handover{}, fmt.Errorf("%w\nNothing was sent, and the document is on your to-do list. To try again: lwe done %s",
			err, thread.Open[0].Task)
	}
	return handover, nil
}

func (e *Engine) planRoute(route QuickRoute) (in Input, shape quick.Shape, err error) {
	if len(route.Files) == 0 {
		return in, shape, errors.New("there is no file to send; choose at least one")
	}
	in = Input{Attach: route.Files, Roles: map[string][]string{}, Fields: map[string]string{
		quick.Subject: route.subject(), quick.Message: strings.TrimSpace(route.Message),
	}}
	var people []string
	for _, typed := range route.To {
		address, err := patterns.Address(typed)
		if err != nil {
			return in, shape, err
		}
		if slices.Contains(people, address) {
			return in, shape, fmt.Errorf("%s is named twice; name each person once", address)
		}
		in.Roles[quick.Role(len(people))], people = []string{address}, append(people, address)
	}
	shape = quick.Shape{Ask: string(route.Purpose), People: len(people), Need: route.Need}
	if route.AtOnce && route.Need == 0 {
		shape.Need = len(people)
	}
	var day string
	if shape.Due, day, err = quick.ReadDeadline(route.Due, e.Now()); day != "" {
		in.Fields[quick.Deadline] = day
	}
	return in, shape, err
}

func (r QuickRoute) subject() string {
	if subject := strings.Join(strings.Fields(r.Subject), " "); subject != "" {
		return subject
	}
	first := strings.ToValidUTF8(filepath.Base(r.Files[0]), "\uFFFD")
	switch len(r.Files) {
	case 1:
		return first
	case 2:
		return first + " and 1 more file"
	}
	return fmt.Sprintf("%s and %d more files", first, len(r.Files)-1)
}

// quickOrigin recognises the path of a quick route, which every LWE knows without a library.
func quickOrigin(path *patterns.Path) (Origin, bool) {
	if !quick.Recognise(path) {
		return Origin{}, false
	}
	return Origin{Known: true, Text: "a quick route, unchanged. " + path.Description()}, true
}
