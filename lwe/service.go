package lwe

import (
	"context"

	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/powers"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/store"
)

// Attended returns a context for [Engine.Start] and [Engine.Done] under which services can ask the person questions,
// show their progress and open files. Without one, a question gets its default or fails.
func Attended(ctx context.Context, a Attendant) context.Context {
	return powers.Attended(ctx, attendant{a})
}

// AttendedRemotely is [Attended] for a person who is not at the computer, where no file is then opened.
func AttendedRemotely(ctx context.Context, a Attendant) context.Context {
	return powers.Remote(Attended(ctx, a))
}

type attendant struct{ Attendant }

func (a attendant) Progress(p sandbox.Progress) { a.Attendant.Progress(p.Text, p.Done) }

func (a attendant) Ask(ctx context.Context, q sandbox.Question) (string, error) {
	question := Question{Text: q.Text, Choices: q.Choices}
	if q.Default != nil {
		question.Default = *q.Default
	}
	return a.Attendant.Ask(ctx, question)
}

func describeServices(tx *home.Tx, job *desk.Job) Services {
	if job.Task.Short {
		return Services{}
	}
	standing := job.Standing(tx)
	agreed := standing.Agreed
	services := Services{Obstacle: standing.Obstacle, Lacks: standing.Lacks(), Messages: agreed.Messages, Letters: job.LettersTo(tx)}
	// What has run is shown with the contract that it ran under, unless a service is still to come.
	if job.Work.Services.Contract != nil && !job.Sheet.RunsServiceAfter() {
		agreed, services.Obstacle = job.Work.Services, ""
	}
	if agreed.Contract != nil {
		services.Contract, services.Terms = agreed.Contract, device.Contract(agreed.Contract).Words()
		services.Offers, services.Recognised = agreed.Offers, agreed.Recognised
	}
	if len(standing.Asked) > 0 {
		services.Grant = describeGrant(standing.Grant)
		services.Grant.Permissions = each(standing.Asked, func(id string) Permission {
			allowed, answered := standing.Answer(id)
			return describePermission(id, allowed, answered)
		})
	}
	return services
}

func describePermission(id string, allowed, answered bool) Permission {
	p := Permission{ID: id, Text: device.Describe(id), State: Unanswered}
	if allowed {
		p.State = Allowed
	} else if answered {
		p.State = Refused
	}
	return p
}

func describeGrant(g store.Grant) Grant {
	return Grant{
		ID: home.Short(g.ID), Path: g.Path, From: g.From, Published: g.Published,
		Permissions: each(g.Answers, func(a store.Answer) Permission { return describePermission(a.Permission, a.Allowed, true) }),
	}
}

// Allow gives a task's services permissions, by their ids. The answer holds on this device for every thread of that
// path from the same publisher, until it is revoked.
func (e *Engine) Allow(task string, permissions ...string) error {
	return e.answer(task, permissions, true)
}

// Deny is the opposite of [Engine.Allow]. The services then run without those permissions.
func (e *Engine) Deny(task string, permissions ...string) error {
	return e.answer(task, permissions, false)
}

func (e *Engine) answer(task string, permissions []string, allowed bool) error {
	return e.home.Update(func(tx *home.Tx) error {
		job, err := desk.Load(tx, task)
		if err != nil {
			return err
		}
		return device.Answer(tx, tx.Thread(job.Line.Thread), job.Sheet.Uses(), permissions, allowed)
	})
}

// Grants returns all that the person has allowed or refused on this device.
func (e *Engine) Grants() ([]Grant, error) {
	return home.Read(e.home, func(tx *home.Tx) ([]Grant, error) { return each(tx.Grants(), describeGrant), nil })
}

// Revoke forgets some of a grant's answers, or without any given all of them. The person is then asked again.
func (e *Engine) Revoke(grant string, permissions ...string) error {
	return e.home.Update(func(tx *home.Tx) error { return device.Revoke(tx, grant, permissions) })
}

func (e *Engine) addServiceLetters(task string, handover *Handover) error {
	return e.home.View(func(tx *home.Tx) error {
		job, err := desk.Load(tx, task)
		if err == nil {
			handover.Letters = append(handover.Letters, job.LettersTo(tx)...)
		}
		return err
	})
}
