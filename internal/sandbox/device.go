package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Device is all that a service can reach besides its view. Run calls it on the caller's goroutine, with arguments
// exactly as the script gave them: the implementation decides what is allowed, and bounds the time that it takes.
// An error becomes a Lua error at the calling line, except that an Unavailable gives nil and a message.
type Device interface {
	HasTool(kind string) error
	Open(Opening) error
	Convert(context.Context, Conversion) ([]byte, error)
	Request(context.Context, Request) (Response, error)
	Query(context.Context, Query) (Rows, error)
	Say(text string) error
	Ask(context.Context, Question) (string, error)
	Progress(Progress)
	Send(Letter) error
}

// Unavailable is a failure that a script may work round, such as a tool that is not installed.
type Unavailable struct{ Cause error }

func (u Unavailable) Error() string { return u.Cause.Error() }

func (u Unavailable) Unwrap() error { return u.Cause }

// Unavailablef returns an Unavailable.
func Unavailablef(format string, args ...any) error { return Unavailable{fmt.Errorf(format, args...)} }

// Opening asks for a file of the view to be opened. Without a Kind, any declared tool that takes the file will do.
type Opening struct{ File, Kind string }

// Conversion asks for a file of the view in another format. Values fill the placeholders of the converter's command.
type Conversion struct {
	File, To string
	Values   map[string]string
}

// Request is one HTTP request.
type Request struct {
	Method, URL string
	Headers     map[string]string
	Body        []byte `json:"-"`
}

// Response is the answer to a Request. The names of its headers are in lower case.
type Response struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	Body    []byte            `json:"-"`
}

// Query is one SQL statement, with a JSON value for each of its parameters. Change says that it returns no rows.
type Query struct {
	Database, Statement string
	Parameters          []json.RawMessage
	Change              bool
}

// Rows is the answer to a Query: a JSON object for each row, or the number of rows changed.
type Rows struct {
	Rows    []json.RawMessage
	Changed int64
}

// Question is put to the person. Without Choices any text is an answer. Default stands in where nobody can be asked.
type Question struct {
	Text    string
	Choices []string
	Default *string
}

// Progress says what a service is doing. Done is from 0 to 1, or negative where it cannot say.
type Progress struct {
	Text string
	Done float64
}

// Letter is an ordinary mail to the people of a role.
type Letter struct{ Role, Subject, Text string }

// The names of the calls that reach a Device.
const (
	callHas      = "has"
	callOpen     = "open"
	callConvert  = "convert"
	callRequest  = "request"
	callQuery    = "query"
	callSay      = "say"
	callAsk      = "ask"
	callProgress = "progress"
	callSend     = "send"
)

// call answers a kindCall with a JSON value and raw bytes. The script's clock stands still meanwhile.
func (h *host) call(name string, arguments, content []byte) (parts [][]byte, err error) {
	device := h.job.Device
	if device == nil {
		return nil, errors.New("this service can reach only doc and files")
	}
	defer h.clock.pause()()
	switch name {
	case callHas:
		return handle(arguments, func(kind string) (bool, []byte, error) { return true, nil, device.HasTool(kind) })
	case callOpen:
		return handle(arguments, func(o Opening) (bool, []byte, error) { return true, nil, device.Open(o) })
	case callConvert:
		return handle(arguments, func(c Conversion) (bool, []byte, error) {
			converted, err := device.Convert(h.ctx, c)
			return true, converted, err
		})
	case callRequest:
		return handle(arguments, func(r Request) (Response, []byte, error) {
			r.Body = content
			response, err := device.Request(h.ctx, r)
			return response, response.Body, err
		})
	case callQuery:
		return handle(arguments, func(q Query) (Rows, []byte, error) {
			rows, err := device.Query(h.ctx, q)
			rows.Rows = append([]json.RawMessage{}, rows.Rows...)
			return rows, nil, err
		})
	case callSay:
		return handle(arguments, func(text string) (bool, []byte, error) { return true, nil, device.Say(forPeople(text)) })
	case callAsk:
		return handle(arguments, func(q Question) (string, []byte, error) { return h.ask(q) })
	case callProgress:
		return handle(arguments, func(p Progress) (bool, []byte, error) {
			device.Progress(Progress{forPeople(p.Text), min(p.Done, 1)})
			return true, nil, nil
		})
	case callSend:
		return handle(arguments, func(l Letter) (bool, []byte, error) { return true, nil, device.Send(l) })
	}
	return nil, errBadFrame
}

const maxChoices = 100

func (h *host) ask(q Question) (string, []byte, error) {
	if len(q.Choices) > maxChoices {
		return "", nil, fmt.Errorf("a question may have at most %d choices", maxChoices)
	}
	for i, choice := range q.Choices {
		q.Choices[i] = forPeople(choice)
	}
	if q.Text = forPeople(q.Text); q.Default != nil {
		q.Default = new(forPeople(*q.Default))
	}
	answer, err := h.job.Device.Ask(h.ctx, q)
	return answer, nil, err
}

func forPeople(text string) string { return printable(shorten(text, maxMessage)) }

func handle[In, Out any](arguments []byte, do func(In) (Out, []byte, error)) ([][]byte, error) {
	var in In
	if json.Unmarshal(arguments, &in) != nil {
		return nil, errBadFrame
	}
	out, content, err := do(in)
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(out)
	return [][]byte{encoded, content}, err
}

// wallClock kills a child that has had its time.
type wallClock struct {
	timer *time.Timer
	ends  time.Time
}

func startWallClock(limit time.Duration, kill func()) *wallClock {
	return &wallClock{timer: time.AfterFunc(limit, kill), ends: time.Now().Add(limit)}
}

// pause stops the clock until resume is called.
func (c *wallClock) pause() (resume func()) {
	c.timer.Stop()
	left := time.Until(c.ends)
	return func() {
		c.ends = time.Now().Add(left)
		c.timer.Reset(left)
	}
}
