//go:build realmail

package main

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually polls, since a real window has no other way to be asked. look returns what it sees, and whether that
// will do.
func eventually(t *testing.T, what string, look func() (string, bool)) {
	t.Helper()
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	for limit := time.Now().Add(time.Minute); ; <-tick.C {
		seen, good := look()
		if good {
			return
		}
		if time.Now().After(limit) {
			t.Fatalf("never saw %s; last saw: %s", what, seen)
		}
	}
}

// launch runs a program until the test ends, and shows its output if the test fails.
func launch(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	ok(t, cmd.Start())
	t.Cleanup(func() {
		stubborn := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
		defer stubborn.Stop()
		_ = cmd.Process.Signal(syscall.SIGTERM)
		if err := cmd.Wait(); err != nil {
			t.Errorf("%s did not end well: %v", cmd.Path, err)
		}
		if t.Failed() {
			t.Logf("%s wrote:\n%s", cmd.Path, &output)
		}
	})
}

// desktop is an X server of the test's own.
type desktop struct {
	t                *testing.T
	display, program string
	// env adds to the environment of the app.
	env []string
}

func newDesktop(t *testing.T) *desktop {
	program, err := os.Executable()
	ok(t, err)
	d := &desktop{t: t, program: program}
	read, write, err := os.Pipe()
	ok(t, err)
	defer read.Close()
	server := exec.Command("Xvfb", "-displayfd", "3", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset")
	server.ExtraFiles = []*os.File{write}
	launch(t, server)
	write.Close()
	number, err := bufio.NewReader(read).ReadString('\n')
	ok(t, err)
	d.display = "DISPLAY=:" + strings.TrimSpace(number)
	return d
}

func (d *desktop) xdotool(args ...string) (string, error) {
	cmd := exec.Command("xdotool", args...)
	cmd.Env = []string{d.display, "LC_ALL=C.UTF-8"}
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

// window is one person's running app.
type window struct {
	*desktop
	id string
}

func (d *desktop) command(args ...string) *exec.Cmd {
	cmd := exec.Command(d.program, args...)
	// With nothing else in its environment it finds no keyring, and no settings of whoever runs the test.
	cmd.Env = append([]string{asApp + "=1", d.display, "HOME=" + d.t.TempDir(), "LANG=en_GB.UTF-8"}, d.env...)
	return cmd
}

func (d *desktop) open(home string) *window {
	d.t.Helper()
	cmd := d.command("--home", home)
	launch(d.t, cmd)
	w := &window{desktop: d}
	eventually(d.t, "a window", func() (string, bool) {
		out, err := d.xdotool("search", "--all", "--onlyvisible", "--pid", strconv.Itoa(cmd.Process.Pid), "--name",
			"LWE")
		w.id = out
		return out, err == nil
	})
	return w
}

// shows waits for the title, which names the page, the task and its state, or the dialog in front.
func (w *window) shows(title string) {
	w.t.Helper()
	eventually(w.t, strconv.Quote(title), func() (string, bool) {
		seen, _ := w.xdotool("getwindowname", w.id)
		return seen, strings.HasPrefix(seen, title)
	})
}

func (w *window) send(args ...string) {
	w.t.Helper()
	if out, err := w.xdotool(append([]string{"windowfocus", "--sync", w.id}, args...)...); err != nil {
		w.t.Fatalf("xdotool %v: %v\n%s", args, err, out)
	}
}

func (w *window) presses(keys ...string) { w.t.Helper(); w.send(append([]string{"key"}, keys...)...) }

// types types text, and then presses keys.
func (w *window) types(text string, then ...string) {
	w.t.Helper()
	if w.send("type", "--", text); len(then) > 0 {
		w.presses(then...)
	}
}
