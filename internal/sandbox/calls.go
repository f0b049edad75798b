package sandbox

import (
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

// openDevice sets the globals through which a script asks the parent for what lies outside its view.
func (s *script) openDevice() {
	for name, members := range map[string]functions{
		"tools":   {"has": s.hasTool, "open": s.openFile, "convert": s.convert},
		"http":    {"get": s.get, "post": s.post, "request": s.anyRequest, "escape": escape},
		"sql":     {"query": s.statement(false), "exec": s.statement(true)},
		"person":  {"say": s.say, "ask": s.ask, "choose": s.choose, "confirm": s.confirm, "progress": s.progress},
		"letters": {"send": s.sendLetter},
		"json":    {"encode": s.encode, "decode": s.decode},
	} {
		s.state.SetGlobal(name, s.module(members))
	}
}

// call asks the parent's Device. Where that is unavailable, it returns nil and the reason; otherwise what then returns.
func call[Arguments any](
	s *script, l *lua.LState, name string, arguments Arguments, content string, then func(*node, []byte) lua.LValue,
) int {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		raise(l, err.Error())
	}
	if len(encoded)+len(content) > s.Limits.FileSize { // the parent would take so large a frame for a broken child
		raise(l, "this is larger than the limit of "+size(s.Limits.FileSize)+" for one call")
	}
	resume := s.dog.pause()
	answer := s.parent.ask(newFrame(kindCall, name, string(encoded), content))
	resume()
	switch answer.kind {
	case kindRefused:
		raise(l, string(answer.parts[0]))
	case kindMissing:
		return results(l, lua.LNil, lua.LString(answer.parts[0]))
	}
	value, err := s.parseValue(answer.parts[0])
	if err != nil {
		raise(l, err.Error())
	}
	return results(l, then(value, answer.parts[1]))
}

func (s *script) asValue(value *node, _ []byte) lua.LValue { return s.toLua(value) }

func (s *script) hasTool(l *lua.LState) int {
	n := call(s, l, callHas, checkText(l, 1), "", s.asValue)
	if n == 2 {
		l.Replace(-2, lua.LFalse)
	}
	return n
}

func (s *script) openFile(l *lua.LState) int {
	return call(s, l, callOpen, Opening{checkName(l), l.OptString(2, "")}, "", s.asValue)
}

func (s *script) convert(l *lua.LState) int {
	conversion := Conversion{checkName(l), checkText(l, 2), s.namedTexts(l, l.Get(3), "the converter's values")}
	return call(s, l, callConvert, conversion, "", func(_ *node, content []byte) lua.LValue { return lua.LString(content) })
}

// namedTexts reads a table such as {Accept = "text/csv"}, or nil.
func (s *script) namedTexts(l *lua.LState, value lua.LValue, what string) map[string]string {
	texts := map[string]string{}
	table, ok := value.(*lua.LTable)
	if ok {
		s.thawed(table).ForEach(func(key, member lua.LValue) {
			ok = ok && key.Type() == lua.LTString && lua.LVCanConvToString(member)
			texts[key.String()] = toText(l, member)
		})
	}
	if !ok && value != lua.LNil {
		raise(l, what+" must be a table of names with text")
	}
	return texts
}

func (s *script) get(l *lua.LState) int {
	return s.fetch(l, "GET", checkText(l, 1), lua.LNil, l.Get(2))
}

func (s *script) post(l *lua.LState) int {
	return s.fetch(l, "POST", checkText(l, 1), l.CheckAny(2), l.Get(3))
}

func (s *script) anyRequest(l *lua.LState) int {
	t := s.thawed(l.CheckTable(1))
	method, address := lua.LVAsString(t.RawGetString("method")), lua.LVAsString(t.RawGetString("url"))
	return s.fetch(l, method, address, t.RawGetString("body"), t.RawGetString("headers"))
}

// fetch sends a body that is a table as JSON.
func (s *script) fetch(l *lua.LState, method, address string, body, headers lua.LValue) int {
	request, content := Request{Method: method, URL: address, Headers: map[string]string{}}, ""
	if _, isTable := body.(*lua.LTable); isTable {
		request.Headers["content-type"], content = "application/json", s.asJSON(l, body, "the body")
	} else if body != lua.LNil {
		content = toText(l, body)
	}
	for name, value := range s.namedTexts(l, headers, "the headers") {
		request.Headers[strings.ToLower(name)] = value
	}
	return call(s, l, callRequest, request, content, func(value *node, body []byte) lua.LValue {
		response := s.toLua(value).(*lua.LTable)
		response.RawSetString("body", lua.LString(body))
		return response
	})
}

func escape(l *lua.LState) int {
	return results(l, lua.LString(strings.ReplaceAll(url.QueryEscape(checkText(l, 1)), "+", "%20")))
}

func (s *script) statement(change bool) lua.LGFunction {
	return func(l *lua.LState) int {
		query := Query{Database: checkText(l, 1), Statement: checkText(l, 2), Change: change}
		for i := 3; i <= l.GetTop(); i++ {
			query.Parameters = append(query.Parameters, json.RawMessage(s.asJSON(l, l.Get(i), fmt.Sprint("$", i-2))))
		}
		return call(s, l, callQuery, query, "", func(value *node, _ []byte) lua.LValue {
			if change {
				return s.toLua(value.field("Changed"))
			}
			return s.toLua(value.field("Rows"))
		})
	}
}

func (s *script) say(l *lua.LState) int { return call(s, l, callSay, checkText(l, 1), "", s.asValue) }

func optionalText(l *lua.LState, argument int) *string {
	if l.Get(argument) == lua.LNil {
		return nil
	}
	return new(checkText(l, argument))
}

func (s *script) ask(l *lua.LState) int {
	return call(s, l, callAsk, Question{Text: checkText(l, 1), Default: optionalText(l, 2)}, "", s.asValue)
}

func (s *script) choose(l *lua.LState) int {
	question, list := Question{Text: checkText(l, 1), Default: optionalText(l, 3)}, s.thawed(l.CheckTable(2))
	for i := range list.Len() {
		question.Choices = append(question.Choices, toText(l, list.RawGetInt(i+1)))
	}
	if len(question.Choices) == 0 {
		l.ArgError(2, "there is nothing to choose from")
	}
	if question.Default != nil && !slices.Contains(question.Choices, *question.Default) {
		l.ArgError(3, "the default is not one of the choices")
	}
	return call(s, l, callAsk, question, "", s.asValue)
}

func (s *script) confirm(l *lua.LState) int {
	question := Question{Text: checkText(l, 1), Choices: []string{"yes", "no"}}
	if l.Get(2) != lua.LNil {
		if question.Default = new("no"); l.CheckBool(2) {
			question.Default = new("yes")
		}
	}
	return call(s, l, callAsk, question, "", func(answer *node, _ []byte) lua.LValue {
		return lua.LBool(answer.scalar == lua.LString("yes"))
	})
}

func (s *script) progress(l *lua.LState) int {
	done := float64(l.OptNumber(2, -1))
	if math.IsNaN(done) || math.IsInf(done, 0) { // 0 of 0
		done = -1
	}
	return call(s, l, callProgress, Progress{checkText(l, 1), done}, "", s.asValue)
}

func (s *script) sendLetter(l *lua.LState) int {
	return call(s, l, callSend, Letter{checkText(l, 1), checkText(l, 2), checkText(l, 3)}, "", s.asValue)
}

func (s *script) asJSON(l *lua.LState, value lua.LValue, place string) string {
	w := &docWriter{script: s}
	if _, err := w.write(value, nil, place); err != nil {
		raise(l, err.Error())
	}
	return w.out.String()
}

func (s *script) encode(l *lua.LState) int {
	return results(l, lua.LString(s.asJSON(l, l.CheckAny(1), "the value")))
}

func (s *script) decode(l *lua.LState) int {
	value, err := s.parseValue([]byte(strings.TrimPrefix(checkText(l, 1), "\xef\xbb\xbf")))
	if err != nil {
		return results(l, lua.LNil, lua.LString(err.Error()))
	}
	return results(l, s.toLua(value))
}

// parseValue reads any JSON value, of the size of a file.
func (s *script) parseValue(text []byte) (*node, error) {
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("%q is not in UTF-8, as JSON must be", shorten(string(text), 60))
	}
	if !json.Valid(text) {
		return nil, fmt.Errorf("%q is not JSON", shorten(string(text), 60))
	}
	limits := s.Limits
	limits.DocSize, limits.DocDepth = limits.FileSize, limits.DocDepth+1
	wrapped, err := parseObject(slices.Concat([]byte(`{"v":`), text, []byte("}")), limits)
	if err != nil {
		return nil, fmt.Errorf("the values cannot be read: %w", err)
	}
	return wrapped.field("v"), nil
}
