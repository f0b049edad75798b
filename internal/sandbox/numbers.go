package sandbox

import (
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const (
	shownDigits  = 14 // as Lua writes numbers
	storedDigits = 15 // as spreadsheets keep them, so that 19.99*3 is stored as 59.97
)

// numberText writes whole numbers in full as far as they are exact, and others to so many significant digits.
func numberText(f float64, digits int) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case f == math.Trunc(f) && math.Abs(f) <= 1<<53:
		return strconv.FormatInt(int64(f), 10)
	}
	return strconv.FormatFloat(f, 'g', digits, 64)
}

func toText(l *lua.LState, value lua.LValue) string {
	if n, ok := value.(lua.LNumber); ok {
		return numberText(float64(n), shownDigits)
	}
	return l.ToStringMeta(value).String()
}

// checkText is CheckString with Lua's spelling of numbers.
func checkText(l *lua.LState, argument int) string {
	if !lua.LVCanConvToString(l.Get(argument)) {
		l.TypeError(argument, lua.LTString)
	}
	return toText(l, l.Get(argument))
}

func tostring(l *lua.LState) int { return results(l, lua.LString(toText(l, l.CheckAny(1)))) }

// tonumber replaces gopher-lua's, which refuses "1e3", and "12\r" from a file with CRLF.
func tonumber(l *lua.LState) int {
	value, base := l.CheckAny(1), l.OptInt(2, 10)
	if value.Type() == lua.LTNumber && base == 10 {
		return results(l, value)
	}
	if lua.LVCanConvToString(value) {
		if f, ok := parseNumber(toText(l, value), base); ok {
			return results(l, lua.LNumber(f))
		}
	}
	return results(l, lua.LNil)
}

func parseNumber(text string, base int) (float64, bool) {
	text = strings.ToLower(strings.Trim(text, " \t\n\v\f\r"))
	if digits, hex := strings.CutPrefix(text, "0x"); hex && (base == 10 || base == 16) {
		text, base = digits, 16
	}
	if base != 10 {
		n, err := strconv.ParseInt(text, base, 64)
		return float64(n), err == nil && base != 0
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, (err == nil || errors.Is(err, strconv.ErrRange)) && strings.Trim(text, "0123456789+-.e") == "" &&
		!strings.Contains(text, "_")
}

// randomFunctions replaces gopher-lua's, whose seed has no effect and which panic on an empty interval.
func randomFunctions() functions {
	source := rand.NewPCG(rand.Uint64(), rand.Uint64())
	random := rand.New(source)
	return functions{
		"randomseed": func(l *lua.LState) int {
			source.Seed(math.Float64bits(float64(l.CheckNumber(1))), 0)
			return 0
		},
		"random": func(l *lua.LState) int {
			if l.GetTop() == 0 {
				return results(l, lua.LNumber(random.Float64()))
			}
			low, high := int64(1), l.CheckInt64(1)
			if l.GetTop() > 1 {
				low, high = high, l.CheckInt64(2)
			}
			if high < low || high-low+1 <= 0 {
				l.ArgError(l.GetTop(), "interval is empty")
			}
			return results(l, lua.LNumber(low+random.Int64N(high-low+1)))
		},
	}
}
