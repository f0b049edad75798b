package desk

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/device"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/powers"
	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/tools"
	"example.org/lwe/patterns"
)

// Sense brings the tasks that depend on the device's network, battery and tools up to date.
func (d *Desk) Sense() error { return device.Sense(d.home, d.World.Read) }

// Standing returns how the job's services stand with the device.
func (j *Job) Standing(tx *home.Tx) device.Standing {
	return device.Assess(tx, tx.Thread(j.Line.Thread), j.Sheet.Uses(), j.Work.Services)
}

// empower returns the powers of one run, under the contract that it gives the job.
func (d *Desk) empower(ctx context.Context, job *Job, files sandbox.Files) (*powers.Powers, error) {
	standing, err := home.Read(d.home, func(tx *home.Tx) (device.Standing, error) { return job.Standing(tx), nil })
	if err == nil {
		err = standing.Runnable(job.Line)
	}
	if err != nil {
		return nil, err
	}
	job.Work.Services = standing.Agreed
	return &powers.Powers{
		Uses: job.Sheet.Uses(), Contract: standing.Contract(), Allowed: standing.Allowed(), Files: files,
		Addressees: job.Sheet.Addressees(), Person: powers.Attendant(ctx), MayOpen: job.laying && powers.AtComputer(ctx),
		Box: standing.Situation.Box, Net: d.World.Net, Convey: d.convert,
		Network: func() device.Label { return standing.Situation.In(d.World.Read()).Label },
		Connect: func(ctx context.Context, name string, write bool, allowance *reach.Allowance) (powers.Database, error) {
			return d.World.Connect(ctx, standing, name, write, allowance)
		},
	}, nil
}

// convert runs a converter outside the home, where a program that is itself confined can still reach its files.
func (d *Desk) convert(ctx context.Context, t tools.Tool, from string, content []byte, values map[string]string) ([]byte, error) {
	return t.Convert(ctx, os.TempDir(), from, content, values)
}

// adopt keeps what a run that has succeeded leaves to be done.
func (j *Job) adopt(p *powers.Powers) {
	services := &j.Work.Services
	services.Messages, services.Letters = slices.Concat(services.Messages, p.Messages), slices.Concat(services.Letters, p.Letters)
	j.openings = append(j.openings, p.Openings...)
}

// openAsked opens the files that services asked for, now that they are in the folder. A tool that does not start
// leaves a message, and the task is started all the same.
func (d *Desk) openAsked(job *Job) error {
	said := len(job.Work.Services.Messages)
	for _, opening := range job.openings {
		i := slices.IndexFunc(job.Work.Files, func(f store.WorkFile) bool { return f.Name == opening.File && f.Content.Sum != "" })
		if i < 0 {
			continue // removed by the service afterwards
		}
		if err := opening.Tool.Open(d.Space.Path(job.Work, job.Work.Files[i].Disk)); err != nil {
			job.Work.Services.Messages = append(job.Work.Services.Messages, fmt.Sprintf("%s was not opened: %v", opening.File, err))
		}
	}
	if job.openings = nil; len(job.Work.Services.Messages) == said {
		return nil
	}
	return d.saveWork(job)
}

// recordWithServices records the step that closes a task, with what its services have left. The task page has shown so
// many of their messages.
func (w *writing) recordWithServices(tx *home.Tx, job *Job, in store.Draft, shown int, observe Observer) error {
	if job.Work.Services.Memory != "" && !device.Load(tx).NoMemory {
		w.memory = job.Work.Services.Memory
	}
	return w.record(tx, job.Sheet, in, func(tx *home.Tx, t *patterns.Thread, step patterns.Step) {
		if settleServices(tx, t, step, job, shown); observe != nil {
			observe(tx, t, step)
		}
	})
}

// settleServices queues the services' letters with the step that records their work, and turns the messages that no
// task page has shown into notices.
func settleServices(tx *home.Tx, t *patterns.Thread, step patterns.Step, job *Job, shown int) {
	services := job.Work.Services
	for i, message := range services.Messages[min(shown, len(services.Messages)):] {
		tx.Notify(store.Notice{Once: fmt.Sprint("said ", t.Newest(), i), Thread: t.ID(), Text: fmt.Sprintf(
			"The service of %q says: %s", job.Line.Title, message)})
	}
	for i, letter := range allowedLetters(tx, job) {
		id, _ := store.Sum(strings.NewReader(fmt.Sprint(t.Newest(), " service ", i))) // a string can always be read
		mail := docpkg.Letter{
			From: step.By, To: letter.To, Subject: letter.Subject, Text: strings.TrimRight(letter.Text, "\n") + "\n",
			Tag: home.Short(t.ID()), ID: id[:32], Date: tx.Now, Automatic: true,
		}
		tx.SaveLetter(store.Letter{
			ID: mail.ID, Sender: step.By, Peer: letter.To, Asked: true, Plain: true, Made: tx.Now,
			Content: tx.Prepare(bytes.NewReader(mail.Bytes())),
		})
	}
}

// allowedLetters returns the services' letters, but for those whose permission has been taken back since.
func allowedLetters(tx *home.Tx, job *Job) []store.ServiceLetter {
	if len(job.Work.Services.Letters) == 0 {
		return nil
	}
	standing := job.Standing(tx)
	return slices.DeleteFunc(slices.Clone(job.Work.Services.Letters), func(l store.ServiceLetter) bool {
		allowed, _ := standing.Answer(device.MayMail + l.Role)
		return !allowed
	})
}

// LettersTo returns the addresses to which the job's services have written so far.
func (j *Job) LettersTo(tx *home.Tx) []string {
	var addresses []string
	for _, letter := range allowedLetters(tx, j) {
		addresses = append(addresses, letter.To)
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}
