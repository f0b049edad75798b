package check

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/parse"

	"example.org/lwe/patterns/internal/model"
)

// maxLuaNesting is the limit of Lua 5.1 itself (LUAI_MAXCCALLS).
const maxLuaNesting = 200

// Services returns the first syntax error of each service. It is meant for paths read from a folder: a script that
// arrives by mail is parsed only in the sandbox.
func Services(p *model.Path) []model.Finding {
	if p == nil {
		return nil
	}
	var findings []model.Finding
	for _, name := range slices.Sorted(maps.Keys(p.Services)) {
		if line, message := luaMistake(p.Services[name]); message != "" {
			file := cmp.Or(p.Origins.Services[name], model.ServiceFile(name))
			findings = append(findings, model.Finding{File: file, Line: line, Message: message})
		}
	}
	return model.SortFindings(findings)
}

// aliases checks the names by which the services of subflows know fields.
func (c *checker) aliases() {
	for _, alias := range c.path.Aliases {
		_, known := c.path.Services[alias.Service]
		if !known || c.views.Leaf(alias.Part) == nil || strings.Count(alias.Name, ".") > maxNesting {
			c.errorf(0, "the service %s calls something %s that is not a field; load the path again from its folder",
				quote(alias.Service), quote(alias.Name))
		}
	}
}

func luaMistake(script string) (line int, message string) {
	if len(script) > model.MaxText {
		return 0, "the service is larger than 1 MB; move its data into files/"
	}
	if line := tooDeep(script); line > 0 {
		return line, fmt.Sprintf("the service is nested more than %d deep; look for brackets or blocks left open",
			maxLuaNesting)
	}
	_, err := parse.Parse(strings.NewReader(script), "")
	syntax, located := errors.AsType[*parse.Error](err)
	switch {
	case err == nil:
		return 0, ""
	case !located:
		return 0, "this is not Lua: " + err.Error()
	case syntax.Pos.Line == parse.EOF:
		return strings.Count(strings.TrimRight(script, "\n"), "\n") + 1,
			`the service ends too soon; look for a missing "end", bracket or quotation mark`
	case syntax.Token == "!":
		return syntax.Pos.Line, `Lua has no "!"; write ~= in place of !=, and not in place of !`
	}
	return syntax.Pos.Line, fmt.Sprintf("Lua cannot read this (%s near %s); look here and just before",
		strings.ToLower(syntax.Message), quote(syntax.Token))
}

// tooDeep returns the line on which brackets and blocks pass the limit, or 0. gopher-lua sets no limit of its own,
// and overflows its stack on a script nested deeply enough.
func tooDeep(script string) int {
	scanner, state := parse.NewScanner(strings.NewReader(script), ""), &parse.Lexer{}
	for depth := 0; ; {
		token, err := scanner.Scan(state)
		if err != nil || token.Type == parse.EOF {
			return 0 // the parser names the error
		}
		switch token.Type {
		case '(', '[', '{', parse.TFunction, parse.TDo, parse.TIf, parse.TRepeat:
			depth++
		case ')', ']', '}', parse.TEnd, parse.TUntil:
			depth--
		}
		if depth > maxLuaNesting {
			return token.Pos.Line
		}
	}
}
