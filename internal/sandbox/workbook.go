package sandbox

import (
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"example.org/lwe/internal/workbook"
)

// workbookModule reads .xlsx files. It does so in the child, within the script's own limits.
func (s *script) workbookModule() *lua.LTable {
	open := func(l *lua.LState) workbook.Source {
		source, err := workbook.Open([]byte(checkText(l, 1)))
		if err != nil {
			raise(l, "the workbook cannot be read: "+err.Error())
		}
		return source
	}
	return s.module(functions{
		"sheets": func(l *lua.LState) int {
			names := l.NewTable()
			for _, name := range open(l).Sheets() {
				names.Append(lua.LString(name))
			}
			return results(l, names)
		},
		"rows": func(l *lua.LState) int {
			values, err := open(l).Values(checkText(l, 2))
			if err != nil {
				return results(l, lua.LNil, lua.LString(err.Error()))
			}
			return results(l, rowsOf(l, values))
		},
	})
}

func rowsOf(l *lua.LState, values []workbook.Value) *lua.LTable {
	rows := l.NewTable()
	var row *lua.LTable
	for i, v := range values {
		if i == 0 || v.Row != values[i-1].Row {
			row = l.NewTable()
			row.RawSetString("number", lua.LNumber(v.Row))
			rows.Append(row)
		}
		row.RawSetInt(v.Column, lua.LString(v.Text))
		if number, err := strconv.ParseFloat(v.Text, 64); v.IsNumber && err == nil {
			row.RawSetInt(v.Column, lua.LNumber(number))
		}
	}
	return rows
}
