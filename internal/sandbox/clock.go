package sandbox

import (
	"strings"
	"time"

	"github.com/ncruces/go-strftime"
	lua "github.com/yuin/gopher-lua"
)

func (s *script) clock(l *lua.LState) int {
	return results(l, lua.LNumber((cpuTime() - s.dog.cpu).Seconds()))
}

// date replaces gopher-lua's, which gets %a, %x and yday wrong.
func date(l *lua.LState) int {
	when := time.Unix(l.OptInt64(2, time.Now().Unix()), 0)
	layout, utc := strings.CutPrefix(l.OptString(1, "%c"), "!")
	if utc {
		when = when.UTC()
	}
	if layout != "*t" {
		return results(l, lua.LString(strftime.Format(layout, when)))
	}
	parts := l.NewTable()
	for name, value := range map[string]int{
		"year": when.Year(), "month": int(when.Month()), "day": when.Day(), "hour": when.Hour(), "min": when.Minute(),
		"sec": when.Second(), "wday": int(when.Weekday()) + 1, "yday": when.YearDay(),
	} {
		parts.RawSetString(name, lua.LNumber(value))
	}
	parts.RawSetString("isdst", lua.LBool(when.IsDST()))
	return results(l, parts)
}
