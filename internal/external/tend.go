package external

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/contract"
	"example.org/lwe/internal/desk"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/internal/webdav"
)

const (
	// pollEvery is how often the agent looks for results.
	pollEvery = time.Minute
	lock      = "jobs"
)

// Tend takes every job as far as it can go, and returns how many results it collected. Trouble at an intermediary
// shows on the task, and is no error: the mail has to go on.
func (b Broker) Tend(ctx context.Context) (collected int, err error) {
	unlock, err := b.Home.Lock(ctx, lock)
	if err != nil {
		return 0, err
	}
	defer unlock()
	var jobs []store.Job
	var alarmed []string
	if err := b.Home.View(func(tx *home.Tx) error {
		jobs, alarmed = tx.Jobs(), tx.Alarmed(store.ForJobs, tx.Now)
		return nil
	}); err != nil || len(jobs)+len(alarmed) == 0 {
		return 0, err
	}
	scratch := filepath.Join(b.Home.Dir, "transfers")
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o700)); err != nil { // what a kill left goes too
		return 0, err
	}
	visits := map[string]*visit{}
	for _, job := range jobs {
		v := visits[job.Intermediary]
		if v == nil {
			v = b.visit(job.Intermediary, scratch)
			visits[job.Intermediary] = v
			defer v.close()
		}
		trouble := v.tend(ctx, job)
		if ctx.Err() != nil {
			return collected, ctx.Err()
		}
		if err := b.Home.Update(func(tx *home.Tx) error {
			if now, kept := tx.Job(job.Name); kept {
				report(tx, now, trouble)
			}
			return nil
		}); err != nil {
			return collected, err
		}
		alarmed = append(alarmed, job.Thread)
	}
	for _, v := range visits {
		collected += v.collected
	}
	return collected, b.Home.Update(func(tx *home.Tx) error {
		for _, thread := range alarmed {
			tx.SetAlarm(thread, store.ForJobs, time.Time{})
		}
		for _, job := range tx.Jobs() {
			if slices.ContainsFunc(jobs, func(seen store.Job) bool { return seen.Name == job.Name }) {
				tx.SetAlarm(job.Thread, store.ForJobs, tx.Now.Add(pollEvery))
			} else {
				defer tx.SetAlarm(job.Thread, store.ForJobs, tx.Now) // queued meanwhile
			}
		}
		return nil
	})
}

// report shows on a task how the last try went. A server that is merely out of reach is worth no notice.
func report(tx *home.Tx, job store.Job, trouble error) {
	text := ""
	if errors.Is(trouble, webdav.ErrSignIn) {
		trouble = fmt.Errorf("%w; give them again with: lwe intermediary add %s URL --user NAME", trouble, job.Intermediary)
	}
	if trouble != nil {
		text = fmt.Sprintf("the last try failed: %.500v", trouble)
	}
	if text != job.Trouble {
		job.Trouble = text
		tx.SaveJob(job)
		tx.Touch(job.Thread)
	}
	if trouble != nil && !errors.Is(trouble, webdav.ErrUnreachable) {
		tx.Notify(store.Notice{Once: "job " + job.Name + string(job.Stage), Thread: job.Thread, Problem: true, Text: fmt.Sprintf(
			"There is trouble with %q at the intermediary %s: %.500v. LWE keeps trying.", job.Title, job.Intermediary, trouble)})
	}
}

// visit is one round's dealings with one intermediary. Once it is out of reach or refuses the password, it is left alone.
type visit struct {
	Broker
	board     contract.Board
	scratch   string
	failed    error
	shelves   map[contract.Shelf][]contract.Entry
	collected int
}

func (b Broker) visit(name, scratch string) *visit {
	v := &visit{Broker: b, scratch: scratch, shelves: map[contract.Shelf][]contract.Entry{}}
	v.board, v.failed = func() (contract.Board, error) {
		at, err := home.Read(b.Home, func(tx *home.Tx) (store.Intermediary, error) {
			at, _ := tx.Intermediary(name)
			return at, nil
		})
		if err != nil {
			return contract.Board{}, err
		}
		return b.open(at)
	}()
	return v
}

func (v *visit) close() {
	if v.board.Folder != nil {
		v.board.Close()
	}
}

func (v *visit) tend(ctx context.Context, job store.Job) error {
	if v.failed != nil {
		return v.failed
	}
	err := v.advance(ctx, job)
	if errors.Is(err, webdav.ErrUnreachable) || errors.Is(err, webdav.ErrSignIn) {
		v.failed = err
	}
	return err
}

func (v *visit) advance(ctx context.Context, job store.Job) error {
	for {
		awaited, err := home.Read(v.Home, func(tx *home.Tx) (bool, error) {
			job, _ = tx.Job(job.Name)
			return tx.Awaited(job), nil
		})
		switch {
		case err != nil || job.Name == "":
		case !awaited:
			return v.clear(ctx, job)
		case job.Stage == store.JobQueued:
			if err = v.stage(ctx, job); err == nil {
				continue
			}
		case job.Stage == store.JobStaged:
			if err = v.board.Offer(ctx, job.Name); err == nil {
				return v.reach(job, store.JobOffered)
			}
		default:
			var again bool
			if again, err = v.poll(ctx, job); again {
				continue
			}
		}
		return err
	}
}

func (v *visit) reach(job store.Job, stage store.Stage) error {
	if job.Stage == stage {
		return nil
	}
	return v.Home.Update(func(tx *home.Tx) error {
		job.Stage, job.Since = stage, tx.Now
		tx.SaveJob(job)
		tx.Touch(job.Thread)
		return nil
	})
}

func (v *visit) stage(ctx context.Context, job store.Job) error {
	var files contract.Files
	described, err := home.Read(v.Home, func(tx *home.Tx) (described contract.Job, err error) {
		described, files, err = desk.Describe(tx, job)
		return described, err
	})
	if err == nil {
		err = v.board.Prepare(ctx)
	}
	if err != nil {
		return err
	}
	archive, err := contract.PackJob(v.scratch, described, files)
	if err != nil {
		return fmt.Errorf("its job cannot be packed: %w; take it back with: lwe take-back %s", err, home.Short(job.Task))
	}
	defer archive.Close()
	if err := v.board.Stage(ctx, job.Name, archive); err != nil {
		return err
	}
	return v.reach(job, store.JobStaged)
}

// find looks for a job on a shelf, which is listed once a visit.
func (v *visit) find(ctx context.Context, shelf contract.Shelf, job store.Job) (contract.Entry, error) {
	entries, listed := v.shelves[shelf]
	if !listed {
		var err error
		if entries, err = v.board.On(ctx, shelf); err != nil && !errors.Is(err, webdav.ErrNotFound) {
			return contract.Entry{}, err
		}
		v.shelves[shelf] = entries
	}
	if i := slices.IndexFunc(entries, func(e contract.Entry) bool { return e.Job == job.Name }); i >= 0 {
		return entries[i], nil
	}
	return contract.Entry{}, nil
}

// poll finds where a job is, and reports whether its task has stopped waiting for it.
func (v *visit) poll(ctx context.Context, job store.Job) (over bool, _ error) {
	var at contract.Shelf
	var found contract.Entry
	// In the order in which a job moves, so that one which does so meanwhile is seen twice rather than never.
	for _, shelf := range []contract.Shelf{contract.Open, contract.Taken, contract.Returned} {
		entry, err := v.find(ctx, shelf, job)
		if err != nil {
			return false, err
		} else if entry.Job != "" {
			at, found = shelf, entry
		}
	}
	switch at {
	case contract.Open:
		return false, v.reach(job, store.JobOffered)
	case contract.Taken:
		return false, v.reach(job, store.JobTaken)
	case contract.Returned:
		return v.collect(ctx, job, found)
	default:
		return false, fmt.Errorf("its job is no longer there; take it back with: lwe take-back %s", home.Short(job.Task))
	}
}

func (v *visit) collect(ctx context.Context, job store.Job, entry contract.Entry) (over bool, _ error) {
	if entry.Size > contract.MaxSize {
		return false, fmt.Errorf("its result is larger than the limit of %d GB; fetch returned/%s by hand, and take the task back",
			contract.MaxSize>>30, entry.Name)
	}
	archive, err := v.board.Download(ctx, contract.Returned, entry.Name, v.scratch)
	if err != nil {
		return false, err
	}
	defer archive.Close()
	err = v.Desk.Collect(ctx, job, archive)
	if err == nil {
		v.collected++
		return true, nil
	} else if !errors.As(err, new(desk.BadResultError)) {
		return false, err
	}
	why := fmt.Sprintf("cannot be used: %.1000v. The contractor can return it again, or you can take the task back "+
		"(lwe take-back %s)", err, home.Short(job.Task))
	if err := v.keep(job, archive, why); err != nil {
		return false, err
	}
	return false, v.board.Delete(ctx, string(contract.Returned)+entry.Name)
}

// keep saves a result that no task takes, and says so. It is named by its content, so that a repeat adds nothing.
func (v *visit) keep(job store.Job, archive *contract.Archive, why string) error {
	sum, err := store.Sum(archive.Content())
	if err != nil {
		return err
	}
	kept := filepath.Join(v.Home.Dir, "kept", fmt.Sprintf("result-%s-%.8s.zip", job.Name, sum))
	if err := errors.Join(os.MkdirAll(filepath.Dir(kept), 0o700), atomicfile.Write(kept, archive.Content(), 0o600)); err != nil {
		return err
	}
	return v.Home.Update(func(tx *home.Tx) error {
		tx.Notify(store.Notice{Once: "result " + job.Name + sum, Thread: job.Thread, Problem: true, Text: fmt.Sprintf(
			"A contractor's result for %q %s. It is kept as %s", job.Title, why, kept)})
		return nil
	})
}

// clear removes a job that no task waits for. A result that has not been collected is kept.
func (v *visit) clear(ctx context.Context, job store.Job) error {
	if err := v.board.Clear(ctx, job.Name, contract.Uploading, contract.Open, contract.Taken); err != nil {
		return err
	}
	delete(v.shelves, contract.Returned)
	entry, err := v.find(ctx, contract.Returned, job)
	if err == nil && entry.Job != "" && job.Stage != store.JobCollected {
		var archive *contract.Archive
		if archive, err = v.board.Download(ctx, contract.Returned, entry.Name, v.scratch); err == nil {
			defer archive.Close()
			err = v.keep(job, archive, "came when the task no longer waited for it")
		}
	}
	if err == nil && entry.Job != "" {
		err = v.board.Clear(ctx, job.Name, contract.Returned)
	}
	if err != nil {
		return err
	}
	return v.Home.Update(func(tx *home.Tx) error {
		tx.RemoveJob(job.Name)
		return nil
	})
}
