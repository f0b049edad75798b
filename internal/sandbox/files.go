package sandbox

import (
	"fmt"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"example.org/lwe/internal/merge"
)

// request asks the parent, and turns a refusal into an error at the calling line.
func (s *script) request(l *lua.LState, k kind, parts ...string) frame {
	answer := s.parent.ask(newFrame(k, parts...))
	if answer.kind == kindRefused {
		raise(l, string(answer.parts[0]))
	}
	return answer
}

func checkName(l *lua.LState) string {
	name := checkText(l, 1)
	if len(name) > maxName {
		raise(l, fmt.Sprintf("the file name %q is longer than the limit of %d bytes", shorten(name, 40), maxName))
	}
	return name
}

// readers returns list and read for one store.
func (s *script) readers(store int) functions {
	return functions{
		"list": func(l *lua.LState) int {
			names := l.NewTable()
			for _, name := range s.request(l, kindList, strconv.Itoa(store)).parts {
				names.Append(lua.LString(name))
			}
			return results(l, names)
		},
		"read": func(l *lua.LState) int {
			answer := s.request(l, kindRead, strconv.Itoa(store), checkName(l))
			if answer.kind == kindMissing {
				return results(l, lua.LNil, lua.LString(answer.parts[0]))
			}
			return results(l, lua.LString(answer.parts[0]))
		},
	}
}

func (s *script) viewFiles() *lua.LTable {
	members := s.readers(0)
	members["write"] = func(l *lua.LState) int {
		name, content := checkName(l), checkText(l, 2)
		if len(content) > s.Limits.FileSize { // the parent would take so large a frame for a broken child
			raise(l, s.Limits.overFileSize(name))
		}
		s.request(l, kindWrite, name, content)
		return results(l, lua.LTrue)
	}
	members["remove"] = func(l *lua.LState) int {
		s.request(l, kindRemove, checkName(l))
		return results(l, lua.LTrue)
	}
	return s.module(members)
}

// openBranches sets the globals base and branches. The base is the first of docs.
func (s *script) openBranches(docs []*node) {
	branches := s.state.NewTable()
	for i, b := range s.Branches {
		branch := s.state.NewTable()
		branch.RawSetString("by", lua.LString(b.By))
		branch.RawSetString("activity", lua.LString(b.Activity))
		branch.RawSetString("doc", s.toLua(docs[i]))
		branch.RawSetString("files", s.module(s.readers(i+1)))
		if i == 0 {
			s.state.SetGlobal("base", s.freeze(branch, "base"))
		} else {
			branches.Append(branch)
		}
	}
	s.state.SetGlobal("branches", s.freeze(branches, "branches"))
}

// mergeText is merge.text(base, a, b, ...). A nil base stands for a file that did not exist.
func mergeText(l *lua.LState) int {
	var versions []merge.Version
	for i := 2; i <= max(l.GetTop(), 2); i++ {
		label := "branch " + strconv.Itoa(i-1)
		versions = append(versions, merge.Version{Label: label, Content: []byte(checkText(l, i))})
	}
	merged, clean := merge.Text([]byte(l.OptString(1, "")), versions...)
	return results(l, lua.LString(merged), lua.LBool(clean))
}
