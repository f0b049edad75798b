package promise_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"example.org/lwe/internal/promise"
)

const (
	module = "example.org/lwe/"
	// opaque is what an lwe.Option changes. No outside program can name it, or is given one.
	opaque = module + "internal/client.Config"
)

func TestTheGoAPIIsAsPromised(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if and (ne .Name "main") .GoFiles}}{{.ImportPath}} {{.Dir}}{{end}}`, "./...")
	var public []string
	for _, line := range output(t, list) {
		path, dir, _ := strings.Cut(line, " ")
		// Reading the folder also tells go test that a cached result depends on it.
		if _, err := os.ReadDir(dir); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(path+"/", "/internal/") {
			public = append(public, path)
		}
	}
	compiled := map[string]string{}
	for _, line := range output(t, exec.CommandContext(t.Context(), "go", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...)) {
		path, file, _ := strings.Cut(line, " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	found := &api{seen: map[*types.Named]bool{}}
	for _, path := range public {
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				found.object(object)
			}
		}
	}
	promise.Keep(t, "go.txt", found.lines)
}

func output(t *testing.T, command *exec.Cmd) []string {
	t.Helper()
	command.Dir, command.Stderr = promise.Root(t), os.Stderr
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// api collects a line for everything that an outside program can reach, which includes the members of internal types
// that an alias or a signature leads to.
type api struct {
	lines []string
	seen  map[*types.Named]bool
}

func (a *api) add(format string, args ...any) {
	a.lines = append(a.lines, fmt.Sprintf(format, args...))
}

func short(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), module) }

func (a *api) object(object types.Object) {
	name := short(object.Pkg()) + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		a.add("%s const %s = %s", name, a.spell(object.Type()), object.Val().ExactString())
	case *types.TypeName:
		if spelt := a.spell(types.Unalias(object.Type())); object.IsAlias() {
			a.add("%s = %s", name, spelt)
		}
	case *types.Var:
		a.add("%s var %s", name, a.spell(object.Type()))
	default:
		a.add("%s %s", name, a.spell(object.Type()))
	}
}

// spell writes a type without the names of parameters, and lists the module's types in it.
func (a *api) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		a.named(t)
		for argument := range t.TypeArgs().Types() {
			a.spell(argument)
		}
	case *types.Pointer:
		return "*" + a.spell(t.Elem())
	case *types.Slice:
		return "[]" + a.spell(t.Elem())
	case *types.Map:
		return "map[" + a.spell(t.Key()) + "]" + a.spell(t.Elem())
	case *types.Chan:
		a.spell(t.Elem())
	case *types.Signature:
		parameters := a.tuple(t.Params())
		if t.Variadic() {
			parameters += "..."
		}
		if t.Results().Len() == 0 {
			return "func(" + parameters + ")"
		}
		return "func(" + parameters + ") (" + a.tuple(t.Results()) + ")"
	}
	return types.TypeString(types.Unalias(t), short)
}

func (a *api) tuple(t *types.Tuple) string {
	var spelt []string
	for v := range t.Variables() {
		spelt = append(spelt, a.spell(v.Type()))
	}
	return strings.Join(spelt, ", ")
}

func (a *api) named(t *types.Named) {
	if t.Obj().Pkg() == nil || !strings.HasPrefix(t.Obj().Pkg().Path(), module) || a.seen[t] || t.String() == opaque {
		return
	}
	a.seen[t] = true
	name := short(t.Obj().Pkg()) + "." + t.Obj().Name()
	switch under := t.Underlying().(type) {
	case *types.Struct:
		a.add("%s struct", name)
		for i := range under.NumFields() {
			if field := under.Field(i); field.Exported() || field.Embedded() {
				line := name + "." + field.Name() + " " + a.spell(field.Type())
				if key, _, _ := strings.Cut(reflect.StructTag(under.Tag(i)).Get("json"), ","); key != "" {
					line += " json:" + key
				}
				a.add("%s", line)
			}
		}
	case *types.Interface: // on one line, since a further method breaks those who implement it
		var methods []string
		for method := range under.Methods() {
			methods = append(methods, method.Name()+" "+a.spell(method.Type()))
		}
		a.add("%s interface { %s }", name, strings.Join(methods, "; "))
	default:
		a.add("%s %s", name, a.spell(under))
	}
	for method := range t.Methods() {
		if method.Exported() {
			a.add("%s.%s %s", name, method.Name(), a.spell(method.Type()))
		}
	}
}
