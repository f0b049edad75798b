package lwe_test

import (
	"archive/tar"
	"bytes"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// stockGPG returns a way to run gpg on a home of its own, which gives its output and its status lines.
func stockGPG(t *testing.T) func(input []byte, args ...string) ([]byte, string) {
	if _, err := exec.LookPath("gpg"); err != nil {
		t.Skip("gpg is not installed")
	}
	home, err := os.MkdirTemp("", "gpg") // t.TempDir is too long for the agent's socket
	if err == nil {
		err = os.WriteFile(filepath.Join(home, "gpg-agent.conf"), []byte("s2k-count 65536\ndisable-scdaemon\n"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = exec.Command("gpgconf", "--homedir", home, "--kill", "gpg-agent").Run()
		_ = os.RemoveAll(home)
	})
	return func(input []byte, args ...string) ([]byte, string) {
		t.Helper()
		cmd := exec.Command("gpg", append([]string{
			"--homedir", home, "--batch", "--disable-dirmngr", "--status-fd=2", "--trust-model=always",
			"--pinentry-mode=loopback", "--passphrase=" + office.Passphrase,
		}, args...)...)
		var status bytes.Buffer
		cmd.Stdin, cmd.Stderr = bytes.NewReader(input), &status
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("gpg %v: %v\n%s", args, err, &status)
		}
		return out, status.String()
	}
}

// inTheClear returns all that can be read of a mailbox without a key: its mails, and their packages unwrapped.
func inTheClear(o *office.Office, p *office.Person) string {
	var text strings.Builder
	for _, raw := range append(o.Server.Mails(p.Address, "LWE"), o.Server.Mails(p.Address, "")...) {
		mail, err := docpkg.ReadMail(raw)
		o.Must(err)
		text.WriteString(mail.Subject + strings.ReplaceAll(string(raw), "=\r\n", ""))
		text.Write(bytes.Join(mail.Packages, nil))
	}
	return text.String()
}

func TestOnlyTheFirstPackageToSomeoneIsUnencrypted(t *testing.T) {
	o := office.New(t)
	ann, bob, _, thread := purchase(o)
	same(t, ann.Status(thread).Deliveries[0].Encrypted, false)
	o.Settle()
	bob.Records("approve", lwe.Input{Outcome: "return", Comment: "far too dear"})
	o.Settle()
	ann.Done("request", "", office.Fields{"amount": "4321.25"})
	o.Settle()
	same(t, ann.Status(thread).Deliveries[0].Encrypted, true)
	visible := inTheClear(o, ann) + inTheClear(o, bob)
	mentions(t, visible, `"part":"amount"`)
	mentions(t, visible, "Subject: Request: Microscope") // the title is never encrypted
	same(t, strings.Contains(visible, "4321.25") || strings.Contains(visible, "too dear"), false)
}

func TestStockGPGOpensWhatAnEngineSent(t *testing.T) {
	gpg := stockGPG(t)
	o := office.New(t)
	ann, bob, _, _ := relay(o)
	public, err := bob.Engine.PublicKey(ann.Address)
	o.Must(err)
	gpg([]byte(public), "--import")
	gpg(backupOf(o, bob), "--import")
	inbox := bob.TakeMail()
	mail, err := docpkg.ReadMail(inbox[len(inbox)-1])
	o.Must(err)
	archive, status := gpg(mail.Packages[0], "--decrypt")
	mentions(t, status, "DECRYPTION_OKAY")
	mentions(t, status, "VALIDSIG "+strings.ReplaceAll(fingerprintOf(o, ann), " ", ""))
	files := tar.NewReader(bytes.NewReader(archive))
	for _, want := range []string{`{"format":1,"from":"ann@example.org","to":"bob@example.org"`, "Once upon a time"} {
		_, err := files.Next()
		o.Must(err)
		content, err := io.ReadAll(files)
		o.Must(err)
		mentions(t, string(content), want)
	}
}

const grievancePath = `
name: Grievance
confidential: true
title: "About {accused}"
owner: head
roles: {worker: starter, clerk: {}, judge: {}, head: {}}
fields: {accused: text, story: text}
activities:
  complain: {by: worker, next: register}
  register: {by: clerk, instructions: Give it a number., hide: [story], next: adjudicate}
  adjudicate: {by: judge, outcomes: {upheld: end, dismissed: end}}`

func TestAConfidentialPathSendsNothingButAnInvitationUntilTheKeyIsThere(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	thread := ann.New(
		o.Path(grievancePath, "files/diary.txt", "Monday again"),
		office.Roles{"clerk": {bob}, "judge": {cy}, "head": {dee}},
	)
	for _, r := range ann.Done("complain", "", office.Fields{"accused": "Mr Gradgrind", "story": "He shouts"}).Recipients {
		same(t, r.Protection, lwe.AfterInvitation)
	}
	o.Shift(3 * time.Hour) // a resend is no reason to fall back
	ann.Sync()
	mentions(t, ann.Status(thread).Deliveries[0].Note, "once their LWE has answered the invitation")
	o.Settle(ann, bob)
	bob.Done("register", "", nil)
	o.Settle(ann, bob, cy) // Cy has to ask Ann for the story, and the owner is still away
	sameJSON(t, cy.Start("adjudicate").Fields, `{"accused":"Mr Gradgrind","story":"He shouts"}`)
	cy.Done("adjudicate", "upheld", nil)
	o.Settle()
	dee.Knows(thread, "finished", "complain", "register", "adjudicate")

	invitations := 0
	for _, person := range []*office.Person{ann, bob, cy, dee} {
		visible := strings.ToLower(inTheClear(o, person))
		for _, word := range []string{
			"grievance", "gradgrind", "shouts", "diary", "register", "adjudicate", "a number", "upheld", thread,
		} {
			if strings.Contains(visible, strings.ToLower(word)) {
				t.Errorf("%q can be read in the mailbox of %s", word, person.Address)
			}
		}
		for _, plain := range openMailbox(o, person.Address, nil) {
			same(t, plain.Invitation && len(plain.Threads) == 0 && len(plain.Keys) == 1, true)
			invitations++
		}
	}
	same(t, invitations >= 3, true)
}

func TestThePreviewIsWhatIsThenSent(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	acquaint(o, bob, cy)
	ann.New(o.Path(`
name: Hire
roles: {lead: starter, personnel: {}, payroll: {}, desk: {}}
fields: {Name: text, Salary: number}
activities:
  propose: {by: lead, read: [Salary], edit: [Name], next: offer}
  offer: {by: personnel, edit: [Salary, files], next: {all: [pay, badge]}}
  pay: {by: payroll, hide: [files/photo.*], next: end}
  badge: {by: desk, read: [Name, files/photo.*], next: end}`),
		office.Roles{"personnel": {bob}, "payroll": {cy}, "desk": {dee}})
	ann.Done("propose", "", office.Fields{"Name": "Eve"})
	o.Settle()
	bob.Writes("offer", "photo.js", "a face")
	bob.Writes("offer", "contract.txt", "terms")
	in := lwe.Input{Fields: office.Fields{"Salary": "50000"}, Comment: "Welcome"}
	before := o.Server.Sent()
	preview, err := bob.Engine.Preview(bob.Task("offer").ID, in)
	o.Must(err)
	o.Settle()
	same(t, o.Server.Sent(), before)
	ann.TakeMail()
	cy.TakeMail()
	bob.Records("offer", in)
	bob.Sync()

	var previewed, sent []string
	for _, r := range preview.Recipients {
		previewed = append(previewed, r.Address+" "+string(r.Protection)+" "+strings.Join(r.Parts, ","))
	}
	for _, person := range []*office.Person{cy, dee, ann} {
		mailbox := openMailbox(o, person.Address, privateKeysOf(o, person))
		last := mailbox[len(mailbox)-1]
		var parts []string
		for _, piece := range last.Threads[0].Pieces {
			parts = append(parts, strings.NewReplacer("files/", "", "comments", "Comment").Replace(piece.Part))
		}
		slices.Sort(parts)
		protection := map[bool]string{true: "encrypted", false: "signed"}[last.Encrypted]
		sent = append(sent, person.Address+" "+protection+" "+strings.Join(parts, ","))
	}
	same(t, strings.Join(previewed, "\n"), strings.Join(sent, "\n"))
	same(t, strings.Join(sent, "\n"), "cy@example.org encrypted Comment,Name,Salary,contract.txt\n"+
		"dee@example.org signed Name,photo.js\nann@example.org encrypted Salary")
	mentions(t, preview.Recipients[1].Warnings[0], "refuse files like photo.js")
}

func TestTheHomeIsClosedToOtherUsers(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has access lists instead of modes")
	}
	o := office.New(t)
	_, bob, _, _ := relay(o)
	bob.Writes("edit", "scans/large.bin", strings.Repeat("x", 100<<10))
	bob.Done("edit", "more", nil)
	bob.Start("proof")
	files := 0
	o.Must(filepath.WalkDir(bob.Engine.Home(), func(name string, entry fs.DirEntry, err error) error {
		o.Must(err)
		info, err := entry.Info()
		if files++; err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
		return err
	}))
	same(t, files > 10, true)
}

func TestAReportInAConfidentialThreadWaitsForTheOwnersKey(t *testing.T) {
	o := office.New(t)
	ann, bob, cy, dee := o.Person("ann"), o.Person("bob"), o.Person("cy"), o.Person("dee")
	thread := ann.New(o.Path(grievancePath), office.Roles{"clerk": {bob}, "judge": {cy}, "head": {dee}})
	ann.Done("complain", "", office.Fields{"accused": "Mr Gradgrind"})
	o.Settle()
	cheating := turnCheat(o, ann, thread)
	cheating.contents[cheating.parts[0].Hash] = []byte(`"Mr Bounderby"`)
	cheating.sends(bob)
	o.Settle()
	bob.IsTold("accused in it is not what ann@example.org wrote")
	dee.IsTold("bob@example.org reports")
	same(t, strings.Contains(inTheClear(o, dee), "accused"), false)
}
