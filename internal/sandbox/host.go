package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// host is the parent's side of the conversation. It believes nothing that the child says.
type host struct {
	job     Job
	ctx     context.Context
	clock   *wallClock
	stores  []Files
	written map[string]int // the latest size of each file written or removed
	total   int
	output  capped
}

func newHost(job Job) *host {
	h := &host{job: job, stores: []Files{job.Files}, written: map[string]int{}, output: capped{room: job.Limits.Output}}
	for _, b := range job.branches() {
		h.stores = append(h.stores, b.Files)
	}
	for i, store := range h.stores {
		if store == nil {
			h.stores[i] = noFiles{}
		}
	}
	return h
}

// converse sends the job and answers requests until the child's last frame. It ignores failed writes: a child that
// has gone may still have left its reason in the pipe.
func (h *host) converse(opening frame, answers io.Writer, requests io.Reader) (Result, error) {
	_ = opening.write(answers)
	limits := h.job.Limits
	for {
		f, err := readFrame(requests, 3, max(limits.FileSize, limits.DocSize, limits.Output)+maxName+maxMessage)
		switch {
		case err != nil:
			return Result{}, err
		case f.kind == kindDone && len(f.parts) == 2:
			return h.result(f.parts[0], f.parts[1])
		case f.kind == kindFailed && len(f.parts) == 2:
			return Result{}, h.failure(string(f.parts[0]), string(f.parts[1]))
		case f.kind == kindPrint && len(f.parts) == 1:
			h.output.add(string(f.parts[0]))
			continue
		}
		parts, err := h.grant(f)
		answer := frame{kindGranted, parts}
		switch {
		case errors.Is(err, errBadFrame):
			return Result{}, err
		case f.kind == kindRead && errors.Is(err, fs.ErrNotExist):
			answer = newFrame(kindMissing, string(f.parts[1])+": no such file")
		case errors.As(err, new(Unavailable)):
			answer = newFrame(kindMissing, err.Error())
		case err != nil:
			answer = newFrame(kindRefused, err.Error())
		}
		_ = answer.write(answers)
	}
}

func (h *host) result(doc, outcome []byte) (Result, error) {
	if _, err := parseObject(doc, h.job.Limits); err != nil || len(outcome) > maxName || !utf8.Valid(outcome) {
		return Result{}, errBadFrame
	}
	return Result{Doc: doc, Outcome: string(outcome)}, nil
}

func (h *host) failure(line, message string) *Error {
	n, err := strconv.Atoi(line)
	if err != nil || n < 0 {
		n = 0
	}
	return &Error{Script: h.job.Name, Line: n, Message: printable(shorten(message, maxMessage))}
}

func (h *host) printed() string {
	text := printable(string(h.output.text))
	if h.output.cut {
		text += fmt.Sprintf("\n[the output was cut at %s]\n", size(h.job.Limits.Output))
	}
	return text
}

func (h *host) grant(f frame) ([][]byte, error) {
	switch {
	case f.kind == kindList && len(f.parts) == 1:
		return h.list(string(f.parts[0]))
	case f.kind == kindRead && len(f.parts) == 2 && len(f.parts[1]) <= maxName:
		return h.read(string(f.parts[0]), string(f.parts[1]))
	case f.kind == kindWrite && len(f.parts) == 2 && len(f.parts[0]) <= maxName:
		name, content := string(f.parts[0]), f.parts[1]
		return nil, h.change(name, len(content), func() error { return h.stores[0].Write(name, content) })
	case f.kind == kindCall && len(f.parts) == 3:
		return h.call(string(f.parts[0]), f.parts[1], f.parts[2])
	case f.kind == kindRemove && len(f.parts) == 1 && len(f.parts[0]) <= maxName:
		name := string(f.parts[0])
		return nil, h.change(name, 0, func() error { return h.stores[0].Remove(name) })
	}
	return nil, errBadFrame
}

func (h *host) store(number string) (Files, error) {
	i, err := strconv.Atoi(number)
	if err != nil || i < 0 || i >= len(h.stores) {
		return nil, errBadFrame
	}
	return h.stores[i], nil
}

func (h *host) list(number string) ([][]byte, error) {
	store, err := h.store(number)
	if err != nil {
		return nil, err
	}
	names, err := store.List()
	return newFrame(kindGranted, slices.Sorted(slices.Values(names))...).parts, err
}

func (h *host) read(number, name string) ([][]byte, error) {
	store, err := h.store(number)
	if err != nil {
		return nil, err
	}
	content, err := store.Read(name)
	if len(content) > h.job.Limits.FileSize {
		return nil, errors.New(h.job.Limits.overFileSize(name))
	}
	return [][]byte{content}, err
}

// change calls do if the limits leave room for the named file at its new length.
func (h *host) change(name string, length int, do func() error) error {
	limits := h.job.Limits
	earlier, again := h.written[name]
	switch {
	case length > limits.FileSize:
		return errors.New(limits.overFileSize(name))
	case h.total-earlier+length > limits.Writes:
		return fmt.Errorf("%q would pass the limit of %s for all that a service writes", name, size(limits.Writes))
	case !again && len(h.written) >= maxFiles:
		return fmt.Errorf("%q would pass the limit of %d files that a service may change", name, maxFiles)
	}
	if err := do(); err != nil {
		return err
	}
	h.written[name], h.total = length, h.total-earlier+length
	return nil
}

type noFiles struct{}

var errNoFiles = errors.New("this service may not change files")

func (noFiles) List() ([]string, error)     { return nil, nil }
func (noFiles) Read(string) ([]byte, error) { return nil, fs.ErrNotExist }
func (noFiles) Write(string, []byte) error  { return errNoFiles }
func (noFiles) Remove(string) error         { return errNoFiles }

func shorten(text string, length int) string {
	if len(text) <= length {
		return text
	}
	return strings.ToValidUTF8(text[:length-3], "") + "..."
}

// printable keeps a script's text from steering the terminal that shows it.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r == utf8.RuneError || unicode.IsControl(r) && r != '\n' && r != '\t' {
			return '?'
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
