package sandbox

import (
	"fmt"
	"sort"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// concat replaces gopher-lua's, which overflows the stack on long lists.
func concat(l *lua.LState) int {
	list, separator := l.CheckTable(1), l.OptString(2, "")
	first, last := l.OptInt(3, 1), l.OptInt(4, list.Len())
	var out strings.Builder
	for i := first; i <= last; i++ {
		item := list.RawGetInt(i)
		if !lua.LVCanConvToString(item) {
			raise(l, fmt.Sprintf("invalid value (%s) at index %d in table for 'concat'", item.Type(), i))
		}
		if i > first {
			out.WriteString(separator)
		}
		out.WriteString(toText(l, item))
	}
	return results(l, lua.LString(out.String()))
}

// remove replaces gopher-lua's, which still counts last items that were set to nil.
func remove(l *lua.LState) int {
	list := l.CheckTable(1)
	position := l.OptInt(2, list.Len())
	if position < 1 || position > list.Len() {
		return results(l, lua.LNil)
	}
	return results(l, list.Remove(position))
}

// sortList replaces gopher-lua's sort, for the same reason.
func sortList(l *lua.LState) int {
	list, before := l.CheckTable(1), l.OptFunction(2, nil)
	items := make([]lua.LValue, list.Len())
	for i := range items {
		items[i] = list.RawGetInt(i + 1)
	}
	sort.Slice(items, func(i, j int) bool {
		if before == nil {
			return l.LessThan(items[i], items[j])
		}
		results(l, before, items[i], items[j])
		l.Call(2, 1)
		defer l.Pop(1)
		return l.ToBool(-1)
	})
	for i, item := range items {
		list.RawSetInt(i+1, item)
	}
	return 0
}
