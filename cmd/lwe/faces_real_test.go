//go:build realmail

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"codeberg.org/go-pdf/fpdf"

	"example.org/lwe/internal/realmail"
)

// TestRealMailCarriesAProtectedDocumentToTheRightFaceOnly goes through Postfix and Dovecot, with ffmpeg as the camera.
func TestRealMailCarriesAProtectedDocumentToTheRightFaceOnly(t *testing.T) {
	if here, _ := haveSamples("samples"); !here {
		t.Skip("../shared/samples is not beside this checkout")
	}
	servers, dir, camera := realmail.Start(t), t.TempDir(), ""
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	sits := func(person, photo int) {
		var err error
		camera, err = filepath.Abs(fmt.Sprintf("%s/s%02d/%d.png", sampleFaces, person, photo))
		check(err)
	}
	try := func(program string, args ...string) (string, error) {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env = dir, append(os.Environ(), "LWE_KEYRING=off", "LWE_PASSWORD="+realmail.Password, "LWE_CAMERA="+camera)
		out, err := command.Output()
		if exit, failed := errors.AsType[*exec.ExitError](err); failed {
			err = fmt.Errorf("%s %q: %s%s", program, args, out, exit.Stderr)
		}
		return string(out), err
	}
	lwe := func(who string, args ...string) string {
		t.Helper()
		out, err := try("lwe", append([]string{"--home", who}, args...)...)
		check(err)
		return out
	}
	refused := func(text, program string, args ...string) {
		t.Helper()
		if _, err := try(program, args...); err == nil || !strings.Contains(err.Error(), text) {
			t.Fatalf("got %v, want a refusal with %q", err, text)
		}
	}
	type page struct{ Task, Thread, State, Folder string }
	readyTask := func(who string) page {
		for end := time.Now().Add(time.Minute); time.Now().Before(end); check(servers.Drain()) {
			var todo []page
			if check(json.Unmarshal([]byte(lwe(who, "todo", "--json")), &todo)); len(todo) == 1 && todo[0].State == "ready" {
				return todo[0]
			}
			lwe("ann", "sync")
			lwe("bob", "sync")
		}
		t.Fatalf("%s never had a task:\n%s", who, lwe(who, "todo"))
		return page{}
	}

	pdf, payslip := fpdf.New("P", "mm", "A4", ""), bytes.Buffer{}
	pdf.AddPage()
	pdf.SetFont("Helvetica", "", 12)
	pdf.Text(20, 20, "The salary is 52,000")
	check(errors.Join(pdf.Output(&payslip), os.WriteFile(filepath.Join(dir, "pay.pdf"), payslip.Bytes(), 0o600)))
	check(errors.Join(os.Mkdir(filepath.Join(dir, "payslip"), 0o700), os.WriteFile(filepath.Join(dir, "payslip", "path.yaml"), []byte(`
name: Payslip
roles: {clerk: starter, worker: {}}
activities:
  prepare: {by: clerk, edit: [files], next: read}
  read: {by: worker, protect: true, next: end}`), 0o600)))
	for _, who := range []string{"ann", "bob"} {
		lwe(who, "login", who+"@example.org", "--imap", servers.Server("imaps").String(), "--smtp", servers.Server("smtp").String(), "--ca", servers.CAFile)
	}
	sits(2, 1)
	lwe("bob", "face", "enroll", "bob.face", "--camera")
	lwe("bob", "face", "add", "bob.face")
	lwe("bob", "face", "share", "ann@example.org")
	lwe("ann", "new", "payslip", "--role", "worker=bob@example.org", "--attach", "pay.pdf")
	lwe("ann", "done", readyTask("ann").Task)

	task := readyTask("bob")
	refused("is protected", "lwe", "--home", "bob", "save", task.Thread, "pay.pdf", "copy.pdf")
	sits(3, 7)
	refused("not the face", "lwe", "--home", "bob", "start", task.Task)
	sits(2, 7)
	check(json.Unmarshal([]byte(lwe("bob", "start", task.Task, "--json")), &task))
	if got, _ := os.ReadFile(filepath.Join(task.Folder, "pay.pdf")); !bytes.Equal(got, payslip.Bytes()) {
		t.Error("the payslip has changed on its way")
	}

	for _, c := range []struct {
		file  string
		flags []string
		open  func(password string) []string
		wrong string
	}{
		{"pay.protected.pdf", nil, func(p string) []string { return []string{"qpdf", "--check", "--password=" + p} }, "invalid password"},
		{"pay.pdf.protected.zip", []string{"--zip"}, func(p string) []string { return []string{"7z", "t", "-p" + p} }, "Wrong password"},
	} {
		lwe("ann", append([]string{"protect", "pay.pdf", "bob@example.org"}, c.flags...)...)
		sits(3, 7)
		refused("not the face", "lwe", "--home", "bob", "unprotect", c.file, "--show-password")
		sits(2, 7)
		with, without := c.open(strings.TrimSpace(lwe("bob", "unprotect", c.file, "--show-password"))), c.open("guess")
		_, err := try(with[0], append(with[1:], c.file)...)
		check(err)
		refused(c.wrong, without[0], append(without[1:], c.file)...)
	}
}
