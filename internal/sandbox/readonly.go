package sandbox

import lua "github.com/yuin/gopher-lua"

// frozen is what stands behind a read-only table, which is itself empty.
type frozen struct {
	content *lua.LTable
	global  string
}

// freeze makes a value read-only at every depth. Errors name it by its global.
func (s *script) freeze(value lua.LValue, global string) lua.LValue {
	content, ok := value.(*lua.LTable)
	if !ok {
		return value
	}
	content.ForEach(func(key, member lua.LValue) { content.RawSet(key, s.freeze(member, global)) })
	meta := s.state.SetFuncs(s.state.CreateTable(0, 4), functions{
		"__newindex": func(l *lua.LState) int { s.writing(l); return 0 },
		"__len":      func(l *lua.LState) int { return results(l, lua.LNumber(content.Len())) },
	})
	meta.RawSetString("__index", content)
	meta.RawSetString("__metatable", lua.LString("read-only"))
	front := s.state.CreateTable(0, 0)
	front.Metatable = meta
	s.frozen[front] = frozen{content, global}
	return front
}

func (s *script) thawed(t *lua.LTable) *lua.LTable {
	if behind, ok := s.frozen[t]; ok {
		return behind.content
	}
	return t
}

// reading lets a library function see through a read-only first argument.
func (s *script) reading(l *lua.LState) {
	if t, ok := l.Get(1).(*lua.LTable); ok {
		l.Replace(1, s.thawed(t))
	}
}

// writing refuses a read-only first argument.
func (s *script) writing(l *lua.LState) {
	if behind, ok := s.frozen[l.CheckTable(1)]; ok {
		raise(l, behind.global+" is read-only; merge.copy(value) gives a copy that you can change")
	}
}

func (s *script) mergeCopy(l *lua.LState) int {
	return results(l, s.deepCopy(l.Get(1), map[*lua.LTable]*lua.LTable{}))
}

func (s *script) deepCopy(value lua.LValue, copies map[*lua.LTable]*lua.LTable) lua.LValue {
	t, ok := value.(*lua.LTable)
	if !ok {
		return value
	}
	t = s.thawed(t)
	if copies[t] == nil {
		twin := s.state.CreateTable(t.Len(), 1)
		copies[t], s.origins.tables[twin] = twin, s.origins.tables[t]
		for key, member := t.Next(lua.LNil); key != lua.LNil; key, member = t.Next(key) {
			twin.RawSet(key, s.deepCopy(member, copies))
		}
	}
	return copies[t]
}
