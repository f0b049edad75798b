package sandbox

import (
	"context"
	"errors"
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

const maxProtected = 100 // pcall within pcall

// caller finds the script's name and line, level calls above the running Go function. The line is 0 if there is none.
func caller(l *lua.LState, level int) (source string, line int) {
	for ; level < maxCalls; level++ {
		call, ok := l.GetStack(level)
		if !ok {
			break
		}
		if _, err := l.GetInfo("Sl", call, lua.LNil); err == nil && call.CurrentLine > 0 {
			return call.Source, call.CurrentLine
		}
	}
	return "", 0
}

func located(l *lua.LState, level int, message string) lua.LString {
	if source, line := caller(l, level); line > 0 {
		return lua.LString(fmt.Sprintf("%s:%d: %s", source, line, message))
	}
	return lua.LString(message)
}

// raise throws a Lua error at the calling line, and does not return.
func raise(l *lua.LState, message string) { l.Error(located(l, 1, message), 0) }

// raiseValue is Lua's error. It notes the line, which a value that is not text cannot carry.
func (s *script) raiseValue(l *lua.LState) int {
	value := l.Get(1)
	_, s.raised = caller(l, 1)
	if text, ok := value.(lua.LString); ok && l.OptInt(2, 1) > 0 {
		value = located(l, l.OptInt(2, 1), string(text))
	}
	l.Error(value, 0)
	return 0
}

func (s *script) assert(l *lua.LState) int {
	if l.ToBool(1) {
		return l.GetTop()
	}
	value := l.Get(2)
	if value == lua.LNil {
		value = lua.LString("assertion failed!")
	}
	_, s.raised = caller(l, 1)
	l.Error(value, 0)
	return 0
}

func (s *script) pcall(l *lua.LState) int {
	l.CheckAny(1)
	return results(l, s.protected(l, 2)...)
}

func (s *script) xpcall(l *lua.LState) int {
	handler := l.CheckFunction(2)
	values := s.protected(l, 3)
	if values[0] == lua.LTrue {
		return results(l, values...)
	}
	results(l, lua.LFalse, handler, values[1])
	l.Call(1, 1)
	return 2
}

// protected calls l's first argument with those from firstArgument on, and returns what pcall does. The call runs on
// a thread of its own, because an error makes gopher-lua close every upvalue of its thread: after an ordinary pcall,
// functions would no longer share the caller's local variables.
func (s *script) protected(l *lua.LState, firstArgument int) []lua.LValue {
	if s.nesting == maxProtected {
		raise(l, fmt.Sprintf("stack overflow: pcall is nested deeper than the limit of %d", maxProtected))
	}
	if s.nesting == len(s.threads) {
		thread, _ := s.state.NewThread() // its context ends with the process
		s.threads = append(s.threads, thread)
	}
	thread := s.threads[s.nesting]
	thread.SetTop(0)
	thread.Push(l.Get(1))
	for i := firstArgument; i <= l.GetTop(); i++ {
		thread.Push(l.Get(i))
	}
	s.nesting++
	err := thread.PCall(thread.GetTop()-1, lua.MultRet, nil)
	s.nesting--

	var thrown *lua.ApiError
	if errors.As(err, &thrown) {
		if cause := context.Cause(s.dog.ctx); cause != nil { // a limit cannot be caught
			s.parent.fail(s.explain(err).Line, cause.Error())
		}
		if thrown.Type == lua.ApiErrorPanic {
			return []lua.LValue{lua.LFalse, lua.LString(s.explain(err).Message)}
		}
		return []lua.LValue{lua.LFalse, thrown.Object}
	}
	values := []lua.LValue{lua.LTrue}
	for i := range thread.GetTop() {
		values = append(values, thread.Get(i+1))
	}
	return values
}
