package sandbox

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

const (
	// joinFunction is a global that no script can spell. It stands in for "..".
	joinFunction   = "(join)"
	maxSyntaxDepth = 1000
)

func compile(name, source string) (*lua.FunctionProto, error) {
	if strings.HasPrefix(source, "\xff\xfe") || strings.HasPrefix(source, "\xfe\xff") {
		return nil, &Error{Line: 1, Message: "the script is saved as UTF-16; save it as UTF-8"}
	}
	source = strings.TrimPrefix(source, "\xef\xbb\xbf")
	if strings.HasPrefix(source, "#!") {
		source = "--" + source
	}
	chunk, err := parse.Parse(strings.NewReader(source), name)
	if err != nil {
		return nil, syntaxError(err, source)
	}
	if err := mend(reflect.ValueOf(chunk), 0); err != nil {
		return nil, err
	}
	proto, err := lua.Compile(chunk, name)
	var failure *lua.CompileError
	if errors.As(err, &failure) {
		return nil, &Error{Line: failure.Line, Message: failure.Message}
	}
	return proto, err
}

func syntaxError(err error, source string) error {
	var failure *parse.Error
	if !errors.As(err, &failure) {
		return err
	}
	if failure.Pos.Line == parse.EOF {
		return &Error{
			Line:    strings.Count(strings.TrimRight(source, "\r\n"), "\n") + 1,
			Message: failure.Message + " at the end of the script; look for a missing end, bracket or quote",
		}
	}
	message := fmt.Sprintf("%s near '%s'", failure.Message, shorten(failure.Token, 40))
	return &Error{Line: failure.Pos.Line, Message: message}
}

// mend walks the syntax tree, for which gopher-lua has no visitor, and corrects its departures from Lua: ".." writes
// 1234567.5 as 1.2345675e+06, 010 is read as octal, and "a, b = b, a" does not swap local variables. It also bounds
// the depth that the compiler recurses to.
func mend(v reflect.Value, depth int) error {
	switch v.Kind() {
	case reflect.Interface:
		if node, ok := v.Interface().(ast.PositionHolder); ok {
			v.Set(reflect.ValueOf(mended(node)))
		}
		return mend(v.Elem(), depth)
	case reflect.Slice:
		for i := range v.Len() {
			if err := mend(v.Index(i), depth); err != nil {
				return err
			}
		}
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		if node, ok := v.Interface().(ast.PositionHolder); ok {
			if depth++; depth > maxSyntaxDepth {
				message := fmt.Sprintf("the script is nested deeper than the limit of %d levels", maxSyntaxDepth)
				return &Error{Line: node.Line(), Message: message}
			}
		}
		for _, field := range v.Elem().Fields() {
			if err := mend(field, depth); err != nil {
				return err
			}
		}
	}
	return nil
}

func mended(node ast.PositionHolder) ast.PositionHolder {
	switch n := node.(type) {
	case *ast.StringConcatOpExpr:
		return asJoin(n)
	case *ast.AssignStmt:
		if len(n.Lhs)+len(n.Rhs) > 2 {
			return oneByOne(n)
		}
	case *ast.NumberExpr:
		for len(n.Value) > 1 && n.Value[0] == '0' && n.Value[1] >= '0' && n.Value[1] <= '9' {
			n.Value = n.Value[1:]
		}
	}
	return node
}

// asJoin rewrites a chain of ".." as one call. A nil follows the operands, so that the last gives one value only.
func asJoin(chain *ast.StringConcatOpExpr) ast.Expr {
	call := at(chain, &ast.FuncCallExpr{Func: at(chain, &ast.IdentExpr{Value: joinFunction}), AdjustRet: true})
	var last ast.Expr
	for link := chain; link != nil; link, _ = last.(*ast.StringConcatOpExpr) {
		call.Args, last = append(call.Args, link.Lhs), link.Rhs
	}
	call.Args = append(call.Args, last, at(chain, &ast.NilExpr{}))
	return call
}

// oneByOne rewrites a multiple assignment as a block that first puts every table, key and value in a local variable.
func oneByOne(assignment *ast.AssignStmt) ast.Stmt {
	locals := at(assignment, &ast.LocalAssignStmt{})
	declare := func(value ...ast.Expr) ast.Expr {
		name := fmt.Sprintf("(value %d)", len(locals.Names))
		locals.Names, locals.Exprs = append(locals.Names, name), append(locals.Exprs, value...)
		return at(assignment, &ast.IdentExpr{Value: name})
	}
	for _, target := range assignment.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			field.Object, field.Key = declare(field.Object), declare(field.Key)
		}
	}
	locals.Exprs = append(locals.Exprs, assignment.Rhs...)
	block := at(assignment, &ast.DoBlockStmt{Stmts: []ast.Stmt{locals}})
	for _, target := range assignment.Lhs {
		single := &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{declare()}}
		block.Stmts = append(block.Stmts, at(assignment, single))
	}
	return block
}

// at gives a new node the lines of the one that it stands for.
func at[T ast.PositionHolder](original ast.PositionHolder, made T) T {
	made.SetLine(original.Line())
	made.SetLastLine(original.LastLine())
	return made
}
