package sandbox

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

type functions map[string]lua.LGFunction

// openLibraries keeps only the listed parts of gopher-lua's libraries, and adds our own versions of the functions
// in which it departs from Lua 5.1.
func (s *script) openLibraries() {
	l, globals := s.state, s.state.G.Global
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenString, lua.OpenTable, lua.OpenMath, lua.OpenOs} {
		l.Push(l.NewFunction(open))
		l.Call(0, 0)
	}
	library := func(name string) *lua.LTable { return globals.RawGetString(name).(*lua.LTable) }
	keepOnly(globals, `_G _VERSION string table math os getmetatable setmetatable ipairs pairs next
		rawequal rawget rawset select type unpack`)
	keepOnly(library("string"), "__index byte char find gmatch len lower match reverse sub upper")
	keepOnly(library("table"), "getn insert maxn")
	keepOnly(library("os"), "difftime time")

	l.SetFuncs(globals, functions{
		"assert": s.assert, "error": s.raiseValue, "pcall": s.pcall, "xpcall": s.xpcall, "print": s.print,
		"tostring": tostring, "tonumber": tonumber, joinFunction: s.join,
	})
	l.SetFuncs(library("string"), functions{
		"format": format, "gsub": gsub, "rep": s.rep,
		"upper": changeCase(strings.ToUpper), "lower": changeCase(strings.ToLower),
	})
	l.SetFuncs(library("table"), functions{"concat": concat, "remove": remove, "sort": sortList})
	l.SetFuncs(library("os"), functions{"date": date, "clock": s.clock})
	l.SetFuncs(library("math"), randomFunctions())
	library("math").RawSetString("huge", lua.LNumber(math.Inf(1)))

	wrap(globals, "ipairs pairs next rawget unpack", s.reading)
	wrap(library("table"), "concat getn maxn", s.reading)
	wrap(globals, "rawset", s.writing)
	wrap(library("table"), "insert remove sort", s.writing)
	library("table").RawSetString("unpack", globals.RawGetString("unpack"))
}

func keepOnly(library *lua.LTable, names string) {
	kept := strings.Fields(names)
	library.ForEach(func(name, _ lua.LValue) {
		if !slices.Contains(kept, name.String()) {
			library.RawSet(name, lua.LNil)
		}
	})
}

// wrap runs before ahead of each named function.
func wrap(library *lua.LTable, names string, before func(*lua.LState)) {
	for name := range strings.FieldsSeq(names) {
		function := library.RawGetString(name).(*lua.LFunction)
		inner := function.GFunction
		function.GFunction = func(l *lua.LState) int {
			before(l)
			return inner(l)
		}
	}
}

func (s *script) module(members functions) *lua.LTable {
	return s.state.SetFuncs(s.state.NewTable(), members)
}

func results(l *lua.LState, values ...lua.LValue) int {
	for _, value := range values {
		l.Push(value)
	}
	return len(values)
}

func (s *script) print(l *lua.LState) int {
	// One byte beyond the limit tells the parent that there was more.
	line := capped{room: s.Limits.Output + 1 - s.printed}
	for i := range l.GetTop() {
		if i > 0 {
			line.add("\t")
		}
		line.add(toText(l, l.Get(i+1)))
	}
	if line.add("\n"); len(line.text) > 0 {
		s.printed += len(line.text)
		s.parent.send(frame{kindPrint, [][]byte{line.text}})
	}
	return 0
}
