package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

const (
	maxCalls  = 5000    // Lua calls within calls
	maxValues = 1 << 20 // values on Lua's stack
)

// script is one service inside the child.
type script struct {
	header
	parent *link
	dog    *watchdog

	state   *lua.LState
	origins origins
	frozen  map[*lua.LTable]frozen
	threads []*lua.LState // idle threads for pcall
	nesting int           // of pcall
	raised  int           // the line of the latest call of error
	printed int
}

// run reports to the parent and ends the process. The objects are doc, task, and the docs of base and branches.
func (s *script) run(source string, objects [][]byte) {
	doc, outcome, err := s.execute(source, objects)
	if err == nil {
		s.parent.send(frame{kindDone, [][]byte{doc, []byte(outcome)}})
		return
	}
	failure := &Error{Message: err.Error()}
	errors.As(err, &failure)
	if cause := context.Cause(s.dog.ctx); cause != nil {
		failure.Message = cause.Error()
	}
	s.parent.fail(failure.Line, failure.Message)
}

func (s *script) execute(source string, objects [][]byte) (doc []byte, outcome string, err error) {
	proto, err := compile(s.Name, source)
	if err != nil {
		return nil, "", err
	}
	nodes := make([]*node, len(objects))
	for i, object := range objects {
		if nodes[i], err = parseObject(object, s.Limits); err != nil {
			return nil, "", err
		}
	}
	s.open(nodes)
	s.state.Push(s.state.NewFunctionFromProto(proto))
	if err := s.state.PCall(0, 1, nil); err != nil {
		return nil, "", s.explain(err)
	}
	if outcome, err = outcomeOf(s.state.Get(-1)); err != nil {
		return nil, "", err
	}
	w := &docWriter{script: s}
	if _, err := w.write(s.state.G.Global.RawGetString("doc"), nodes[0], "doc"); err != nil {
		return nil, "", err
	}
	if w.out.Bytes()[0] != '{' {
		return nil, "", errors.New("doc must stay a table of named fields")
	}
	return w.out.Bytes(), outcome, nil
}

// open makes the Lua state with all its globals.
func (s *script) open(nodes []*node) {
	s.state = lua.NewState(lua.Options{
		SkipOpenLibs: true, CallStackSize: maxCalls, RegistryMaxSize: maxValues, RegistryGrowStep: 16 << 10,
	})
	s.origins = origins{map[*lua.LTable]*node{}, map[lua.LNumber][]byte{}}
	s.frozen = map[*lua.LTable]frozen{}
	s.openLibraries()
	s.state.SetGlobal("doc", s.toLua(nodes[0]))
	s.state.SetGlobal("task", s.freeze(s.toLua(nodes[1]), "task"))
	s.state.SetGlobal("files", s.viewFiles())
	s.state.SetGlobal("workbook", s.workbookModule())
	s.state.SetGlobal("merge", s.module(functions{"text": mergeText, "copy": s.mergeCopy}))
	s.openDevice()
	if len(s.Branches) > 0 {
		s.openBranches(nodes[2:])
	}
	s.state.SetContext(s.dog.ctx)
}

func outcomeOf(value lua.LValue) (string, error) {
	text, isText := value.(lua.LString)
	switch {
	case value == lua.LNil:
		return "", nil
	case !isText:
		return "", fmt.Errorf("the script returned a %s; return an outcome's name in quotes, or nothing", value.Type())
	case len(text) > maxName || !utf8.ValidString(string(text)):
		return "", errors.New("the script returned text that is too long, or not valid UTF-8, for an outcome's name")
	}
	return string(text), nil
}

// explain turns what ended the script into a line and a message, without a traceback.
func (s *script) explain(err error) *Error {
	var thrown *lua.ApiError
	if !errors.As(err, &thrown) {
		return &Error{Message: err.Error()}
	}
	if thrown.Type == lua.ApiErrorPanic {
		line, _ := s.position(thrown.StackTrace[max(strings.Index(thrown.StackTrace, s.Name+":"), 0):])
		return &Error{Line: line, Message: "the Lua interpreter could not carry this out"}
	}
	text, ok := thrown.Object.(lua.LString)
	if !ok {
		return &Error{Line: s.raised, Message: s.describe(thrown.Object)}
	}
	line, message := s.position(string(text))
	if line == 0 {
		return &Error{Line: s.raised, Message: message}
	}
	// An error that was caught and raised again has two positions. The inner one is the cause.
	if inner, rest := s.position(message); inner > 0 {
		line, message = inner, rest
	}
	switch message {
	case "stack overflow":
		message = fmt.Sprintf("stack overflow: calls are nested deeper than the limit of %d", maxCalls)
	case "registry overflow":
		message = "stack overflow: a call has more values than the limit of about a million"
	}
	return &Error{Line: line, Message: message}
}

// position splits "script:line: message". The line is 0 if text does not begin that way.
func (s *script) position(text string) (line int, message string) {
	rest, named := strings.CutPrefix(text, s.Name+":")
	digits, message, _ := strings.Cut(rest, ":")
	if line, err := strconv.Atoi(digits); named && err == nil {
		return line, strings.TrimSpace(message)
	}
	return 0, strings.TrimSpace(text)
}

// describe words an error value that is not text.
func (s *script) describe(value lua.LValue) string {
	switch v := value.(type) {
	case lua.LNumber:
		return toText(s.state, v)
	case *lua.LTable:
		method := s.state.GetMetaField(v, "__tostring")
		if method != lua.LNil && s.state.CallByParam(lua.P{Fn: method, NRet: 1, Protect: true}, v) == nil {
			return s.state.Get(-1).String()
		}
		if message, ok := v.RawGetString("message").(lua.LString); ok {
			return string(message)
		}
		w := &docWriter{script: s}
		if _, err := w.write(v, nil, "error"); err == nil {
			return "error raised with " + w.out.String()
		}
	case lua.LBool, *lua.LNilType:
		return "error raised with " + v.String()
	}
	return "error raised with a " + value.Type().String()
}
