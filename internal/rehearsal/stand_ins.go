package rehearsal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"slices"
	"strings"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/powers"
	"example.org/lwe/internal/reach"
	"example.org/lwe/internal/sandbox"
	"example.org/lwe/internal/tools"
)

// standIns answers from a case, using each of its answers up.
type standIns struct{ Case }

func (s *standIns) Progress(sandbox.Progress) {}

func (s *standIns) Ask(context.Context, sandbox.Question) (string, error) {
	if len(s.Answers) == 0 {
		return "", powers.ErrNobody
	}
	answer := s.Answers[0]
	s.Answers = s.Answers[1:]
	return string(answer), nil
}

func (s *standIns) roundTrip(r *http.Request) (*http.Response, error) {
	var sent []byte
	if r.Body != nil {
		sent, _ = io.ReadAll(r.Body) // it is in memory
	}
	i := slices.IndexFunc(s.HTTP, func(e Exchange) bool {
		return e.URL == r.URL.String() && strings.EqualFold(cmp.Or(e.Method, r.Method), r.Method) && strings.Contains(string(sent), string(e.Sent))
	})
	if i < 0 {
		return nil, &reach.Refusal{Reason: strings.TrimSpace(fmt.Sprintf("the case has no answer under http to %s %s %.200s", r.Method, r.URL, sent))}
	}
	e := s.HTTP[i]
	if s.HTTP = slices.Delete(slices.Clone(s.HTTP), i, i+1); e.Fail != "" {
		return nil, errors.New(e.Fail)
	}
	response := &http.Response{
		StatusCode: cmp.Or(e.Status, http.StatusOK), Header: http.Header{}, Body: io.NopCloser(strings.NewReader(string(e.Body))), Request: r,
	}
	for name, value := range e.Headers {
		response.Header.Set(name, value)
	}
	return response, nil
}

func (s *standIns) Run(_ context.Context, q sandbox.Query) (sandbox.Rows, error) {
	i := slices.IndexFunc(s.SQL, func(known Statement) bool { return strings.Contains(q.Statement, known.Statement) })
	if i < 0 {
		return sandbox.Rows{}, &reach.Refusal{Reason: fmt.Sprintf("the case has no answer under sql to %.200q", q.Statement)}
	}
	known := s.SQL[i]
	if s.SQL = slices.Delete(slices.Clone(s.SQL), i, i+1); known.Fail != "" {
		return sandbox.Rows{}, errors.New(known.Fail)
	}
	rows := sandbox.Rows{Changed: known.Changed}
	for _, row := range known.Rows {
		if !strings.HasPrefix(string(row), "{") || !json.Valid([]byte(row)) {
			return rows, &reach.Refusal{Reason: "each of the case's rows is a map, such as {price: 7}"}
		}
		rows.Rows = append(rows.Rows, json.RawMessage(row))
	}
	return rows, nil
}

func (s *standIns) Spoilt() error { return nil }

func (s *standIns) Commit() error { return nil }

func (s *standIns) Close() {}

func (s *standIns) convert(_ context.Context, t tools.Tool, _ string, _ []byte, _ map[string]string) ([]byte, error) {
	return []byte(s.Converters[t.To]), nil
}

// box returns the case's tools. Converters, and tools for types that LWE does not know, take all the document's files.
func (s *standIns) box(files folder) tools.Box {
	var box tools.Box
	endings := slices.Collect(maps.Keys(s.Converters))
	for name := range files.content {
		endings = append(endings, tools.Ending(name))
	}
	for _, declared := range s.Tools {
		tool := tools.Standard(strings.ToLower(declared))
		if tool.Endings == nil {
			tool.Endings = endings
		}
		box = append(box, tool)
	}
	for to := range s.Converters {
		box = append(box, tools.Tool{To: to, Endings: slices.Concat(endings, tools.KnownEndings())})
	}
	return box
}

// unused names the answers that the service never asked for.
func (s *standIns) unused() []string {
	var left []string
	for _, e := range s.HTTP {
		left = append(left, "it made no request to "+e.URL)
	}
	for _, known := range s.SQL {
		left = append(left, fmt.Sprintf("it ran no statement with %q", known.Statement))
	}
	for _, answer := range s.Answers {
		left = append(left, fmt.Sprintf("it asked no question for the answer %q", answer))
	}
	return left
}

// folder is the files of a view.
type folder struct {
	content  map[string][]byte
	mayWrite func(name string) bool
}

func (f folder) List() ([]string, error) { return slices.Collect(maps.Keys(f.content)), nil }

func (f folder) Read(name string) ([]byte, error) {
	if content, ok := f.content[name]; ok {
		return content, nil
	}
	return nil, cmp.Or(docpkg.CheckFileName(name), fs.ErrNotExist)
}

func (f folder) Write(name string, content []byte) error {
	err := f.Remove(name)
	if err == nil {
		f.content[name] = content
	}
	return err
}

func (f folder) Remove(name string) error {
	if err := docpkg.CheckFileName(name); err != nil {
		return err
	}
	if !f.mayWrite(name) {
		return fmt.Errorf("this activity may not change %s; list it under edit in path.yaml", name)
	}
	delete(f.content, name)
	return nil
}
