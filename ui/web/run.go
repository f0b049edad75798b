package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"example.org/lwe/lwe"
)

const (
	// briefly is how long a request waits for a task's services, before it shows their progress instead.
	briefly = 3 * time.Second
	// patience is how long a service's question waits for its answer.
	patience = 10 * time.Minute
)

// run is the starting or completing of a task, which outlasts its request if a service is slow or asks something.
type run struct {
	task, title string
	cancel      context.CancelFunc
	// asked and answers carry word of a question, and its answer. When ended is closed, next is the page to go to.
	asked   chan struct{}
	answers chan string
	ended   chan struct{}
	next    string

	mu    sync.Mutex
	state runState
}

type runState struct {
	Doing string
	// Question is the one that is open, and Number counts them, so that a page from the history answers no other.
	Question *lwe.Question
	Number   int
}

func (r *run) change(edit func(*runState)) runState {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit(&r.state)
	return r.state
}

func (r *run) Progress(text string, done float64) {
	if done >= 0 {
		text = joined(text, fmt.Sprintf("%.0f%%", 100*done))
	}
	r.change(func(s *runState) { s.Doing = text })
}

func (r *run) Ask(ctx context.Context, q lwe.Question) (string, error) {
	r.change(func(s *runState) { s.Question, s.Number = &q, s.Number+1 })
	select {
	case r.asked <- struct{}{}:
	default:
	}
	select {
	case answer := <-r.answers:
		return answer, nil
	case <-ctx.Done():
	case <-time.After(patience):
		r.cancel()
	}
	r.change(func(s *runState) { s.Question = nil })
	return "", context.Canceled
}

// running returns the run that is under way, if any. There is one at a time, and meanwhile no task is changed.
func (s *Server) running() *run {
	if r := s.lastRun.Load(); r != nil {
		select {
		case <-r.ended:
		default:
			return r
		}
	}
	return nil
}

// attend does work that may run a task's services, and then goes to the page that it returns.
func (v *visit) attend(task lwe.TaskPage, work func(context.Context) (next string, err error)) error {
	ctx, cancel := context.WithCancel(v.life)
	r := &run{
		task: task.ID, title: joined(titled(task.Title, task.Item), task.ThreadTitle), cancel: cancel,
		asked: make(chan struct{}, 1), answers: make(chan string, 1), ended: make(chan struct{}),
	}
	v.lastRun.Store(r)
	v.runs.Go(func() {
		defer close(r.ended)
		defer cancel()
		var err error
		if r.next, err = work(lwe.AttendedRemotely(ctx, r)); err != nil && ctx.Err() != nil {
			err = errors.New("it was cancelled, or its question was not answered in time; the task is as it was")
		}
		if v.complain(err) {
			r.next = taskURL(task)
		}
	})
	return v.await(r)
}

func (v *visit) await(r *run) error {
	select {
	case <-r.ended:
		return v.goTo(r.next)
	case <-r.asked:
	case <-time.After(briefly):
	}
	return v.goTo("/run")
}

// showRun shows a service's question or its progress.
func (v *visit) showRun() error {
	r := v.lastRun.Load()
	switch {
	case r == nil:
		return v.goTo("/")
	case v.running() != r:
		return v.goTo(r.next)
	}
	state, title := r.change(func(*runState) {}), "The document asks"
	if state.Question == nil {
		title = "LWE is at work"
		v.w.Header().Set("Refresh", "2")
	}
	return render(v.w, http.StatusOK, "run", struct {
		frame
		runState
		About string
	}{v.frame(title, "todo"), state, r.title})
}

func (v *visit) answerRun() error {
	r := v.running()
	if r == nil {
		return v.goTo("/run")
	}
	select {
	case <-r.asked: // of the question that is being answered
	default:
	}
	if verb, _ := v.posted.pressed(); verb == "cancel" {
		r.cancel()
		return v.await(r)
	}
	r.change(func(s *runState) {
		if s.Question != nil && v.posted.text["number"] == strconv.Itoa(s.Number) {
			s.Question = nil
			r.answers <- v.posted.text["answer"]
		}
	})
	return v.await(r)
}
