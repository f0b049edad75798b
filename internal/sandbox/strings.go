package sandbox

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/pm"
)

var directive = regexp.MustCompile(`%[-+ #0]*\d{0,2}(\.\d{0,2})?(?s:.?)`)

// format replaces gopher-lua's, which hands its pattern to Go and so writes "%!d(MISSING)" where Lua fails.
func format(l *lua.LState) int {
	argument := 1
	return results(l, lua.LString(directive.ReplaceAllStringFunc(checkText(l, 1), func(found string) string {
		if found == "%%" {
			return "%"
		}
		if argument++; argument > l.GetTop() {
			l.ArgError(argument, "no value for "+found)
		}
		return formatOne(l, argument, found[:len(found)-1], found[len(found)-1:])
	})))
}

func formatOne(l *lua.LState, argument int, flags, verb string) string {
	switch verb {
	case "s":
		return fmt.Sprintf(flags+verb, toText(l, l.Get(argument)))
	case "q":
		escapes := strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)
		return `"` + escapes.Replace(checkText(l, argument)) + `"`
	case "c":
		return string([]byte{byte(l.CheckInt(argument))})
	case "d", "i", "u", "o", "x", "X":
		f := checkNumber(l, argument)
		if math.IsNaN(f) || math.Abs(f) >= 1<<63 {
			l.ArgError(argument, "number has no integer representation")
		}
		if strings.ContainsAny(verb, "diu") {
			return fmt.Sprintf(flags+"d", int64(f))
		}
		return fmt.Sprintf(flags+verb, uint64(int64(f)))
	case "e", "E", "f", "g", "G":
		f := checkNumber(l, argument)
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return numberText(f, shownDigits)
		}
		if !strings.Contains(flags, ".") {
			flags += ".6"
		}
		return fmt.Sprintf(flags+verb, f)
	}
	raise(l, fmt.Sprintf("invalid option '%s%s' to 'format'", flags, verb))
	return ""
}

func checkNumber(l *lua.LState, argument int) float64 {
	if text, ok := l.Get(argument).(lua.LString); ok {
		if f, ok := parseNumber(string(text), 10); ok {
			return f
		}
	}
	return float64(l.CheckNumber(argument))
}

// reserve stops the script before it makes a string that could never fit. One allocation of any size gets past
// RLIMIT_DATA, since Go maps it over space that it has reserved, and may be filled before the watchdog looks.
func (s *script) reserve(l *lua.LState, bytes float64) {
	if bytes > float64(s.Limits.Memory) {
		_, line := caller(l, 1)
		s.parent.fail(line, s.Limits.overMemory())
	}
}

// join is the operator "..", over all its arguments but the last.
func (s *script) join(l *lua.LState) int {
	right := l.Get(l.GetTop() - 1)
	for i := l.GetTop() - 2; i >= 1; {
		if !lua.LVCanConvToString(l.Get(i)) || !lua.LVCanConvToString(right) {
			right = joinByMetamethod(l, l.Get(i), right)
			i--
			continue
		}
		pieces := []string{toText(l, right)}
		total := float64(len(pieces[0]))
		for ; i >= 1 && lua.LVCanConvToString(l.Get(i)); i-- {
			piece := toText(l, l.Get(i))
			pieces, total = append(pieces, piece), total+float64(len(piece))
		}
		s.reserve(l, total)
		slices.Reverse(pieces)
		right = lua.LString(strings.Join(pieces, ""))
	}
	return results(l, right)
}

func joinByMetamethod(l *lua.LState, left, right lua.LValue) lua.LValue {
	for _, operand := range []lua.LValue{left, right} {
		if method := l.GetMetaField(operand, "__concat"); method != lua.LNil {
			results(l, method, left, right)
			l.Call(2, 1)
			joined := l.Get(-1)
			l.Pop(1)
			return joined
		}
	}
	if lua.LVCanConvToString(left) {
		left = right
	}
	raise(l, fmt.Sprintf("attempt to concatenate a %s value", left.Type()))
	return lua.LNil
}

func (s *script) rep(l *lua.LState) int {
	text, count := checkText(l, 1), math.Floor(checkNumber(l, 2))
	if text == "" || count < 1 || math.IsNaN(count) {
		return results(l, lua.LString(""))
	}
	s.reserve(l, float64(len(text))*count)
	return results(l, lua.LString(strings.Repeat(text, int(count))))
}

// changeCase keeps the bytes that are not UTF-8, which gopher-lua would replace.
func changeCase(change func(string) string) lua.LGFunction {
	return func(l *lua.LState) int {
		text := checkText(l, 1)
		if utf8.ValidString(text) {
			return results(l, lua.LString(change(text)))
		}
		out := []byte(text)
		for i, c := range out {
			if c < utf8.RuneSelf {
				out[i] = change(text[i : i+1])[0]
			}
		}
		return results(l, lua.LString(out))
	}
}

// gsub replaces gopher-lua's, which copies the whole text for every match.
func gsub(l *lua.LState) int {
	text, pattern, limit := checkText(l, 1), checkText(l, 2), l.OptInt(4, math.MaxInt32)
	l.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	if limit <= 0 {
		return results(l, lua.LString(text), lua.LNumber(0))
	}
	matches, err := pm.Find(pattern, []byte(text), 0, limit)
	if err != nil {
		raise(l, err.Error())
	}
	var out strings.Builder
	at := 0
	for _, m := range matches {
		out.WriteString(text[at:m.Capture(0)])
		at = m.Capture(1)
		out.WriteString(replacement(l, text[m.Capture(0):at], captures(text, m)))
	}
	return results(l, lua.LString(out.String()+text[at:]), lua.LNumber(len(matches)))
}

// captures returns a match's captures, or the whole match if the pattern has none.
func captures(text string, m *pm.MatchData) []lua.LValue {
	var values []lua.LValue
	for i := min(2, m.CaptureLength()-2); i < m.CaptureLength(); i += 2 {
		if m.IsPosCapture(i) {
			values = append(values, lua.LNumber(m.Capture(i)))
		} else {
			values = append(values, lua.LString(text[m.Capture(i):m.Capture(i+1)]))
		}
	}
	return values
}

func replacement(l *lua.LState, whole string, captured []lua.LValue) string {
	var value lua.LValue
	switch with := l.Get(3).(type) {
	case *lua.LTable:
		value = l.GetTable(with, captured[0])
	case *lua.LFunction:
		l.Push(with)
		l.Call(results(l, captured...), 1)
		value = l.Get(-1)
		l.Pop(1)
	default:
		return expand(l, toText(l, with), whole, captured)
	}
	if lua.LVIsFalse(value) {
		return whole
	}
	if !lua.LVCanConvToString(value) {
		raise(l, fmt.Sprintf("invalid replacement value (a %s)", value.Type()))
	}
	return toText(l, value)
}

func expand(l *lua.LState, template, whole string, captured []lua.LValue) string {
	var out strings.Builder
	for i := 0; i < len(template); i++ {
		if template[i] != '%' || i == len(template)-1 {
			out.WriteByte(template[i])
			continue
		}
		i++
		switch c := template[i]; {
		case c == '0':
			out.WriteString(whole)
		case c < '0' || c > '9':
			out.WriteByte(c)
		case int(c-'0') > len(captured):
			raise(l, "invalid capture index in the replacement")
		default:
			out.WriteString(toText(l, captured[c-'1']))
		}
	}
	return out.String()
}
