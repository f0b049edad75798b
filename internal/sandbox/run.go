package sandbox

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// killDelay is how long after the wall limit the parent waits for the child to name the line it had reached.
const killDelay = time.Second

// Run runs a service and blocks until its process has gone. A failure of the script is an *Error; any other error
// means that the service could not be run, or that ctx ended. With an error, Result holds only Output, and the caller
// must drop what Files staged. The program must have called Serve.
func Run(ctx context.Context, job Job) (Result, error) {
	if !served.Load() {
		return Result{}, errors.New("this program cannot run services: its main function must call sandbox.Serve first")
	}
	job.Limits = job.Limits.withDefaults()
	opening, err := job.frame()
	if err != nil {
		return Result{}, err
	}
	timed, kill := context.WithCancel(ctx)
	defer kill()
	clock := startWallClock(job.Limits.Wall+killDelay, kill)
	defer clock.timer.Stop()
	child, err := spawn(timed)
	if err != nil {
		return Result{}, fmt.Errorf("%s could not be started: %w", job.Name, err)
	}
	defer child.end() // also if Files panics
	h := newHost(job)
	h.ctx, h.clock = ctx, clock
	result, err := h.converse(opening, child.answers, child.requests)
	child.end()
	result.Output = h.printed()

	var failure *Error
	switch {
	case err != nil && ctx.Err() != nil:
		return result, fmt.Errorf("%s was interrupted: %w", job.Name, ctx.Err())
	case err == nil || errors.As(err, &failure):
		return result, err
	case timed.Err() != nil:
		return result, &Error{Script: job.Name, Message: job.Limits.overWall()}
	}
	return result, &Error{Script: job.Name, Message: child.causeOfDeath(job.Limits)}
}

// frame checks the job and packs it for the child.
func (job Job) frame() (frame, error) {
	if len(job.Source) > maxSource {
		return frame{}, &Error{Script: job.Name, Message: "the script is larger than the limit of " + size(maxSource)}
	}
	head := header{Name: job.Name, Limits: job.Limits}
	objects := []json.RawMessage{job.Doc, job.Task}
	for _, b := range job.branches() {
		head.Branches = append(head.Branches, branchHeader{b.By, b.Activity})
		objects = append(objects, b.Doc)
	}
	encoded, err := json.Marshal(head)
	if err != nil {
		return frame{}, err
	}
	f := frame{kindJob, [][]byte{encoded, []byte(job.Source)}}
	for _, object := range objects {
		if len(object) == 0 || string(object) == "null" {
			object = []byte("{}")
		}
		if _, err := parseObject(object, job.Limits); err != nil {
			return frame{}, &Error{Script: job.Name, Message: "cannot run on these fields: " + err.Error()}
		}
		f.parts = append(f.parts, object)
	}
	return f, nil
}

// branches returns the base, then the branches.
func (job Job) branches() []Branch {
	if job.Merge == nil {
		return nil
	}
	return append([]Branch{job.Merge.Base}, job.Merge.Branches...)
}

// process is the parent's hold on a child.
type process struct {
	cmd      *exec.Cmd
	answers  io.Writer
	requests io.Reader
	stderr   capped // read for the cause of a crash, never shown
}

func spawn(ctx context.Context) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.CommandContext(ctx, self), stderr: capped{room: 4 << 10}}
	if runtime.GOOS == "linux" {
		p.cmd.Path = "/proc/self/exe" // still this program after an update has replaced the file
	}
	p.cmd.Env = []string{childMarker + "=1"}
	p.cmd.SysProcAttr = childAttributes()
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = killDelay
	if p.answers, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.requests = bufio.NewReader(stdout)
	return p, p.cmd.Start()
}

func (p *process) end() {
	if p.cmd.ProcessState == nil {
		// Both fail for a child that has died already, which causeOfDeath explains.
		_ = p.cmd.Process.Kill()
		_ = p.cmd.Wait()
	}
}

// causeOfDeath explains a child that ended without a last frame, from the Go runtime's last words.
func (p *process) causeOfDeath(limits Limits) string {
	for _, sign := range []string{
		"out of memory", "cannot allocate", "stack overflow", "pthread_create failed", "failed to create new OS thread",
	} {
		if strings.Contains(string(p.stderr.text), sign) {
			return limits.overMemory()
		}
	}
	if state := p.cmd.ProcessState; state != nil && state.UserTime()+state.SystemTime() >= limits.CPU {
		return limits.overCPU()
	}
	return "stopped unexpectedly, perhaps for lack of memory; nothing was changed"
}

// capped keeps the beginning of what is written to it.
type capped struct {
	text []byte
	room int
	cut  bool
}

func (c *capped) add(text string) {
	n := min(len(text), c.room)
	c.text, c.room, c.cut = append(c.text, text[:n]...), c.room-n, c.cut || n < len(text)
}

func (c *capped) Write(p []byte) (int, error) {
	c.add(string(p))
	return len(p), nil
}
