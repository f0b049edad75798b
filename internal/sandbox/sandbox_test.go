package sandbox

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	Serve()
	os.Exit(m.Run())
}

// folder is a view in which secret.txt may not be touched.
type folder map[string]string

var errOutside = errors.New("secret.txt is 100% outside this task's view")

func (f folder) List() ([]string, error) { return slices.Collect(maps.Keys(f)), nil }

func (f folder) Read(name string) ([]byte, error) {
	if name == "secret.txt" {
		return nil, errOutside
	}
	if content, ok := f[name]; ok {
		return []byte(content), nil
	}
	return nil, fs.ErrNotExist
}

func (f folder) Write(name string, content []byte) error {
	if name == "secret.txt" {
		return errOutside
	}
	f[name] = string(content)
	return nil
}

func (f folder) Remove(name string) error {
	delete(f, name)
	return nil
}

func price(source string) Job {
	return Job{
		Name: "services/price.lua", Source: source, Doc: json.RawMessage(`{"count":6}`), Files: folder{},
		Task: json.RawMessage(`{"activity":"price","tags":["a","b"]}`),
	}
}

func succeeds(t *testing.T, job Job) Result {
	t.Helper()
	result, err := Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// fails checks that the job fails with a message that holds want.
func fails(t *testing.T, job Job, want string) {
	t.Helper()
	result, err := Run(t.Context(), job)
	var failure *Error
	if !errors.As(err, &failure) || !strings.Contains(err.Error(), want) || result.Doc != nil {
		t.Errorf("%.60q: got %v, want %q", job.Source, err, want)
		return
	}
	for _, trace := range []string{"goroutine", ".go:", "runtime", "traceback"} {
		if strings.Contains(err.Error(), trace) {
			t.Errorf("%.60q: a trace shows in %v", job.Source, err)
		}
	}
}

func TestAServicePricesADocument(t *testing.T) {
	job := price("\xef\xbb\xbf-- caf\xe9\r\n" + `
		doc.total = doc.count * 7
		files.write("copy.bin", files.read("raw.bin"))
		files.remove("old.txt")
		print(task.activity, table.concat(files.list(), " "), files.read("none.txt"))
		return "priced"`)
	files := folder{"raw.bin": "\x00\xff\r\n", "old.txt": ""}
	job.Files = files
	result := succeeds(t, job)
	if string(result.Doc) != `{"count":6,"total":42}` || result.Outcome != "priced" ||
		result.Output != "price\tcopy.bin raw.bin\tnil\tnone.txt: no such file\n" ||
		files["copy.bin"] != files["raw.bin"] {
		t.Errorf("got %s, %q, %q and files %q", result.Doc, result.Outcome, result.Output, files)
	}
}

func TestUnchangedValuesComeBackExactly(t *testing.T) {
	const fields = `"big":9007199254740993,"gaps":[null,1,null],"list":[],"map":{},"money":12.50,"none":null,` +
		`"rows":[{"z":1.0, "a":[]}],"text":"<\u00e9\r\n\ud800>","vast":1e999`
	for source, want := range map[string]string{
		``:                       `{ ` + fields + `}`,
		`doc.money = 25/2`:       `{ ` + fields + `}`,
		`doc.z = doc.big`:        `{` + fields + `,"z":9007199254740993}`,
		`doc.z = {doc.map, {}}`:  `{` + fields + `,"z":[{},[]]}`,
		`doc.z = {19.99*3, 1e6}`: `{` + fields + `,"z":[59.97,1000000]}`,
		`doc = {map = {}}`:       `{"map":{},"none":null}`,
	} {
		job := price(source)
		job.Doc = json.RawMessage(`{ ` + fields + `}`)
		if got := succeeds(t, job).Doc; string(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestMistakesNameScriptAndLine(t *testing.T) {
	for source, want := range map[string]string{
		"\n\nx = = 1":                          "services/price.lua:3: syntax error near '='",
		"if x then\nprint(1)\n":                "price.lua:2: syntax error at the end of the script",
		"\nbreak":                              "price.lua:2: no loop to break",
		"\xff\xfex\x00":                        "price.lua:1: the script is saved as UTF-16",
		"\r\n\r\nx = doc.a.b":                  "services/price.lua:3: attempt to index",
		"\nx = 'a' .. doc.none":                "price.lua:2: attempt to concatenate a nil value",
		"\nerror('100% wrong\\27')":            "price.lua:2: 100% wrong?",
		"\nerror('bare', 0)":                   "price.lua:2: bare",
		"function f() error('up', 2) end\nf()": "price.lua:2: up",
		"\nerror({code = 7})":                  `price.lua:2: error raised with {"code":7}`,
		"\nerror({message = 'no stock'})":      "price.lua:2: no stock",
		"\nerror()":                            "price.lua:2: error raised with nil",
		"\nerror(1.5)":                         "price.lua:2: 1.5",
		"\nerror(print)":                       "price.lua:2: error raised with a function",
		"\nassert(files.read('a.txt'))":        "price.lua:2: a.txt: no such file",
		"\nfiles.read('secret.txt')":           "price.lua:2: " + errOutside.Error(),
		"\nfiles.write('secret.txt', '')":      "price.lua:2: " + errOutside.Error(),
		"\nfiles.write('a.txt', nil)":          "price.lua:2: bad argument #2",
		"\nx = ('%d'):format('many')":          "price.lua:2: bad argument #2",
		"\nx = ('%d %d'):format(1)":            "price.lua:2: bad argument #3",
		"\nx = math.random(0)":                 "price.lua:2: bad argument #1",
		"\ntask.activity = 'x'":                "price.lua:2: task is read-only",
		"\ntable.insert(task.tags, 'x')":       "price.lua:2: task is read-only",
		"doc.a = {{f = print}}":                "price.lua: doc.a[1].f is a function",
		"doc.a = {doc}":                        "doc.a[1] contains itself",
		"doc.a = 0/0":                          "doc.a is not a number",
		"doc.a = 1/0":                          "doc.a is infinite",
		"doc.a = '\\255'":                      "doc.a is not valid UTF-8",
		"doc['\\255'] = 1":                     "a name in doc is not valid UTF-8",
		"doc.a = {1, x = 2}":                   "doc.a mixes list items",
		"doc.a = {[5] = 1}":                    "doc.a is a list with gaps",
		"doc.a = {[true] = 1}":                 "doc.a has a boolean key",
		"doc = nil":                            "doc must stay a table",
		"return true":                          "the script returned a boolean",
		"return '\\255'":                       "not valid UTF-8",

		"\nerror(setmetatable({}, {__tostring = function() return 'mine' end}))": "price.lua:2: mine",
	} {
		fails(t, price(source), want)
	}
}

func TestLuaBehavesAsItsAuthorsExpect(t *testing.T) {
	var source, want []string
	for expression, text := range map[string]string{
		`1000000 .. " " .. 0.1 .. " " .. 1234567.5`:               "1000000 0.1 1234567.5",
		`0.1 + 0.2 .. "", tostring(1/3), 10/2, 1e100`:             "0.3\t0.33333333333333\t5\t1e+100",
		`("%d %.2f %5s|%g"):format(3.0, 2.5, 1.5, 1/3)`:           "3 2.50   1.5|0.333333",
		`("%05d %x %s %s 9%%"):format("42", 255, nil, 7)`:         "00042 ff nil 7 9%",
		`tonumber("1e3"), tonumber("12\r"), 010`:                  "1000\t12\t10",
		`tonumber("nan"), tonumber("1,5"), tonumber("")`:          "nil\tnil\tnil",
		`tonumber("0x1F"), tonumber("z", 36), math.huge`:          "31\t35\tinf",
		`table.concat({1234567.5, "a"}, ";")`:                     "1234567.5;a",
		`("{count} {x}"):gsub("{(%w+)}", doc)`:                    "6 {x}\t2",
		`("ab cd"):gsub("(%w)(%w)", "%2%1%%", 1)`:                 "ba% cd\t1",
		`("abc"):gsub("", "-")`:                                   "-a-b-c-\t4",
		`("abc"):gsub("%w", string.upper)`:                        "ABC\t3",
		`("\233a"):upper():byte(1, 2)`:                            "233\t65",
		`os.date("!%a %Y-%m-%d %j", 86400 * 40)`:                  "Tue 1970-02-10 041",
		`os.date("*t", os.time{year=2024, month=2, day=29}).yday`: "60",
		`#task.tags, table.concat(task.tags), unpack(task.tags)`:  "2\tab\ta\tb",
		`pcall(error, "x", 0)`:                                    "false\tx",
		`xpcall(function() error({}) end, type)`:                  "false\ttable",
		`pcall(pcall, math.max, 1, 2)`:                            "true\ttrue\t2",
	} {
		source, want = append(source, "print("+expression+")"), append(want, text)
	}
	for i, got := range strings.Split(succeeds(t, price(strings.Join(source, "\n"))).Output, "\n")[:len(want)] {
		if got != want[i] {
			t.Errorf("%s: got %q, want %q", source[i], got, want[i])
		}
	}
}

func TestStatementsBehaveAsInLua(t *testing.T) {
	for source, want := range map[string]string{
		`local t = {1, 3, 2}; table.sort(t, function(a, b) return a > b end); print(unpack(t))`:    "3 2 1",
		`t = setmetatable({}, {__concat = function(a) return type(a) end}); print("a" .. 1 .. t)`:  "anumber",
		`print((1 .. 2) .. ("xy"):byte(1, 2))`:                                                     "12120",
		`local a, b = 1, 2; a, b = b, a; print(a, b)`:                                              "2 1",
		`local i, t = 1, {}; i, t[i] = i + 1, 20; print(i, t[1])`:                                  "2 20",
		`local a, b, c; a, b, c = ("xy"):byte(1, 2); print(a, b, c)`:                               "120 121 nil",
		`local a = 1; a = a + 1, a; a = {a}; print(a[1])`:                                          "2",
		`local a, b = 5, false; a = b or a; a = a > 1 and a or 0; print(a)`:                        "5",
		`local n = 0; local function up() n = n + 1 end; pcall(error); up(); print(n)`:             "1",
		`pcall(function() local x = 7; f = function() return x end; error() end); print(pcall(f))`: "true 7",
		`local t = {}; for i = 1, 1e5 do t[i] = "x" end; print(#table.concat(t, ","))`:             "199999",
		`local t = {3, 1, 2}; t[3] = nil; table.sort(t); print(table.remove(t), #t)`:               "3 1",
		`for line in ("a,b\r\nc"):gmatch("[^\r\n]+") do x = line:match("^(%a)") end; print(x)`:     "c",
	} {
		if got := strings.Join(strings.Fields(succeeds(t, price(source)).Output), " "); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestAScriptSeesOnlyTheSafeLibraries(t *testing.T) {
	got := succeeds(t, price(`
		for _, library in ipairs{_G, os} do
			local names = {}
			for name in pairs(library) do names[#names+1] = name end
			table.sort(names)
			print(table.concat(names, " "))
		end`)).Output
	want := "(join) _G _VERSION assert doc error files getmetatable http ipairs json letters math merge next os pairs " +
		"pcall person print rawequal rawget rawset select setmetatable sql string table task tonumber tools tostring " +
		"type unpack workbook xpcall\n" +
		"clock date difftime time\n"
	if got != want {
		t.Errorf("got %s", got)
	}
}

func TestAMergeServiceJoinsBranches(t *testing.T) {
	job := price(`
		doc.items = merge.copy(base.doc.items)
		for _, branch in ipairs(branches) do table.insert(doc.items, branch.by .. "/" .. branch.activity) end
		doc.kept = branches[1].doc.kept
		local text, clean = merge.text(base.files.read("a"), branches[1].files.read("a"), branches[2].files.read("a"))
		files.write("a", text)
		assert(branches[2].files.write == nil and branches[2].files.list()[1] == "a")
		return clean and "clean" or "clash"`)
	job.Merge = &MergeInput{
		Base: Branch{Doc: json.RawMessage(`{"items":[]}`), Files: folder{"a": "1\n2\n"}},
		Branches: []Branch{
			{"ann", "legal", json.RawMessage(`{"kept":{"n":1.50}}`), folder{"a": "one\n2\n"}},
			{"bob", "sales", nil, folder{"a": "1\ntwo\n"}},
		},
	}
	result := succeeds(t, job)
	if string(result.Doc) != `{"count":6,"items":["ann/legal","bob/sales"],"kept":{"n":1.50}}` ||
		result.Outcome != "clean" || job.Files.(folder)["a"] != "one\ntwo\n" {
		t.Errorf("got %s, %q and files %q", result.Doc, result.Outcome, job.Files)
	}
	job.Source = "branches[1].doc.kept.n = 2"
	fails(t, job, "price.lua:1: branches is read-only")
}

func TestRunRefusesInAProgramThatForgotServe(t *testing.T) {
	served.Store(false)
	defer served.Store(true)
	if _, err := Run(t.Context(), price("")); err == nil || !strings.Contains(err.Error(), "sandbox.Serve") {
		t.Errorf("got %v", err)
	}
}
