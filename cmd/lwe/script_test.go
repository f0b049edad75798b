package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
)

func TestMain(m *testing.M) {
	lwe.ServeServices()
	testscript.Main(m, map[string]func(){"lwe": main})
}

// TestScripts runs the stories in testdata, each on a mail server of its own. Besides testscript's commands they have:
//
//	people NAME...      log each in as NAME@example.org, on the home $WORK/NAME
//	as NAME             act as that person from now on
//	settle              sync all people until no more mail moves
//	task ACTIVITY       set $TASK and $THREAD to my one task of that activity, waiting for an agent to bring it
//	exits N ARG...      run lwe, and expect that exit status
//	json PATH REGEXP    match a value in the last standard output, which must be one JSON value
//	keep NAME PATH      set a variable to such a value
//	offline, online     take the mail server away, and bring it back
//	intercept NAME FILE move the newest mail in that person's inbox to a file
//	deliver NAME FILE   put a file into that person's inbox
//	replies NAME TEXT   have that guest answer their newest letter
//	webdav              start a WebDAV server at $DAV
//	private FILE        expect that only its owner can read it
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams("testdata")) }

func scriptParams(folder string) testscript.Params {
	return testscript.Params{
		Dir:   folder,
		Setup: setUp,
		// [samples] holds where the sample photos are.
		Condition: haveSamples,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"people": plain(people), "as": plain(as), "settle": plain(settle), "task": plain(task),
			"exits": plain(exits), "json": matchJSON, "keep": plain(keep), "private": plain(private),
			"offline":   plain(func(ts *testscript.TestScript, _ []string) { officeOf(ts).server.Offline() }),
			"online":    plain(func(ts *testscript.TestScript, _ []string) { ts.Check(officeOf(ts).server.Online()) }),
			"intercept": plain(intercept), "deliver": plain(deliver), "replies": plain(replies), "webdav": plain(serveDAV),
		},
	}
}

type office struct {
	server *localmail.Server
	people []string
}

type officeKey struct{}

func officeOf(ts *testscript.TestScript) *office { return ts.Value(officeKey{}).(*office) }

func setUp(env *testscript.Env) error {
	server, err := localmail.Start()
	if err != nil {
		return err
	}
	env.Defer(server.Close)
	env.Values[officeKey{}] = &office{server: server}
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		return err
	}
	account, ca := server.Account("ann@example.org"), filepath.Join(env.WorkDir, "ca.pem")
	env.Vars = append(env.Vars, "LWE_KEYRING=off", "LWE_PASSWORD="+localmail.Password, "EXAMPLES="+examples,
		"LWE_HOME="+filepath.Join(env.WorkDir, "home"),
		"IMAP="+account.Receive.String(), "SMTP="+account.Send.String(), "CA="+ca)
	return os.WriteFile(ca, []byte(account.CA), 0o600)
}

func plain(do func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		do(ts, args)
	}
}

func people(ts *testscript.TestScript, names []string) {
	for _, name := range names {
		ts.Check(ts.Exec("lwe", "--home", name, "login", name+"@example.org",
			"--imap", ts.Getenv("IMAP"), "--smtp", ts.Getenv("SMTP"), "--ca", ts.Getenv("CA")))
	}
	officeOf(ts).people = append(officeOf(ts).people, names...)
	as(ts, names[:1])
}

func as(ts *testscript.TestScript, args []string) { ts.Setenv("LWE_HOME", ts.MkAbs(args[0])) }

func settle(ts *testscript.TestScript, _ []string) {
	o := officeOf(ts)
	for range 15 {
		before := o.server.Sent()
		for _, name := range o.people {
			ts.Check(ts.Exec("lwe", "--home", name, "sync"))
		}
		if o.server.Sent() == before {
			return
		}
	}
	ts.Fatalf("mail was still moving after 15 rounds")
}

func task(ts *testscript.TestScript, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		todo := exec.Command("lwe", "todo", "--json") // ts.Exec would log every try.
		todo.Env = []string{"LWE_HOME=" + ts.Getenv("LWE_HOME"), "LWE_KEYRING=off"}
		out, err := todo.Output()
		ts.Check(err)
		var tasks []lwe.Task
		ts.Check(json.Unmarshal(out, &tasks))
		for _, task := range tasks {
			if task.Activity == args[0] {
				ts.Setenv("TASK", task.ID)
				ts.Setenv("THREAD", task.Thread)
				return
			}
		}
		if len(ts.BackgroundCmds()) == 0 {
			break
		}
	}
	ts.Fatalf("there is no task %q", args[0])
}

func exits(ts *testscript.TestScript, args []string) {
	status := 0
	err := ts.Exec("lwe", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("lwe exited with %d, not %s", status, args[0])
	}
}

// lookUp follows a path such as open.0.task through the last standard output. "." is the whole, "#" a list's length.
func lookUp(ts *testscript.TestScript, path string) string {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			if i, err := strconv.Atoi(key); err == nil && i < len(parent) {
				value = parent[i]
			} else if key == "#" {
				value = len(parent)
			} else {
				ts.Fatalf("%s: a list of %d has no item %s", path, len(parent), key)
			}
		default:
			ts.Fatalf("%s: %v has no %s", path, parent, key)
		}
	}
	if text, ok := value.(string); ok {
		return text
	}
	text, err := json.Marshal(value)
	ts.Check(err)
	return string(text)
}

func matchJSON(ts *testscript.TestScript, negated bool, args []string) {
	got := lookUp(ts, args[0])
	if regexp.MustCompile(fmt.Sprintf("(?s)^(%s)$", args[1])).MatchString(got) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

func keep(ts *testscript.TestScript, args []string) { ts.Setenv(args[0], lookUp(ts, args[1])) }

func intercept(ts *testscript.TestScript, args []string) {
	mails := officeOf(ts).server.Take(args[0] + "@example.org")
	if len(mails) == 0 {
		ts.Fatalf("%s has no mail", args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), mails[len(mails)-1], 0o600))
}

func deliver(ts *testscript.TestScript, args []string) {
	officeOf(ts).server.Deliver(args[0]+"@example.org", "", []byte(ts.ReadFile(args[1])))
}

func replies(ts *testscript.TestScript, args []string) {
	intercept(ts, []string{args[0], "letter.eml"})
	letter, err := docpkg.ReadReply([]byte(ts.ReadFile("letter.eml")))
	ts.Check(err)
	officeOf(ts).server.Deliver(letter.From, "", fmt.Appendf(nil, "From: %s\r\nSubject: Re: %s\r\n\r\n%s", letter.To[0], letter.Subject, args[1]))
}

func private(ts *testscript.TestScript, args []string) {
	info, err := os.Stat(ts.MkAbs(args[0]))
	ts.Check(err)
	if info.Mode().Perm() != 0o600 {
		ts.Fatalf("%s has the mode %v", args[0], info.Mode())
	}
}
