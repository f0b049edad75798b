package lwe_test

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"example.org/lwe/biometric"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const (
	payslipText = "The salary is 52,000 crowns"
	payslipPath = `
name: Payslip
roles: {clerk: starter, worker: {}}
fields: {size: number}
activities:
  prepare: {by: clerk, edit: [files], next: read}
  read: {by: worker, protect: true, service: measure, edit: [size], next: end}`
	// The people of the ORL Database of Faces who stand in for Bob and for someone at his desk.
	bobsFace, intrudersFace = 2, 3
)

func samplePhoto(t *testing.T, person, n int) string {
	name := fmt.Sprintf("../../shared/samples/faces/s%02d/%d.png", person, n)
	if _, err := os.Stat(name); err != nil {
		t.Skip("../shared/samples is not beside this checkout")
	}
	return name
}

var enrolledFaces sync.Map

func facialData(t *testing.T, person int) *biometric.Data {
	file, known := enrolledFaces.Load(person)
	if !known {
		var faces []biometric.Face
		for n := 1; n <= 3; n++ {
			faces = append(faces, sure(lwe.ReadFace(samplePhoto(t, person, n))))
		}
		file = sure(biometric.Enrol(faces...)).Bytes()
		enrolledFaces.Store(person, file)
	}
	return sure(biometric.ParseData(file.([]byte)))
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// cameraOwner is a person with a camera, in front of which anyone can sit.
type cameraOwner struct {
	*office.Person
	t       *testing.T
	picture image.Image
	looks   int
}

func withCamera(t *testing.T, p *office.Person, now func() time.Time) *cameraOwner {
	s := &cameraOwner{Person: p, t: t}
	folder := p.Engine.Home()
	if err := p.Engine.Close(); err != nil {
		t.Fatal(err)
	}
	p.Engine = sure(lwe.Open(folder, lwe.WithClock(now), lwe.WithoutKeyring(), lwe.WithCamera(func() (biometric.Camera, error) {
		if s.looks++; s.picture == nil {
			return nil, biometric.ErrCamera
		}
		return s, nil
	})))
	return s
}

func (s *cameraOwner) Frame(context.Context) (image.Image, error) { return s.picture, nil }
func (s *cameraOwner) Close() error                               { return nil }

func (s *cameraOwner) sits(person int) {
	s.picture = sure(png.Decode(bytes.NewReader(sure(os.ReadFile(samplePhoto(s.t, person, 7))))))
}

func (s *cameraOwner) check() error {
	return s.Engine.CheckFace(s.t.Context(), s.Task("read").ID, nil)
}

// registered returns a clerk, and a worker whose facial data the clerk has.
func registered(t *testing.T) (*office.Office, *office.Person, *cameraOwner) {
	data, o := facialData(t, bobsFace), office.New(t)
	ann, bob := o.Person("ann"), withCamera(t, o.Person("bob"), o.Now)
	sure(bob.Engine.AddFace(data))
	o.Must(bob.Engine.ShareFace(ann.Address))
	o.Settle(bob.Person, ann)
	return o, ann, bob
}

func sendsPayslip(o *office.Office, ann, to *office.Person, text string) string {
	path := o.Path(payslipPath, "services/measure.lua", `doc.size = #files.read("pay.txt")`)
	thread := ann.New(path, office.Roles{"worker": {to}})
	ann.Writes("prepare", "pay.txt", text)
	ann.Done("prepare", "", nil)
	o.Settle(ann, to)
	return thread
}

func refusedWith(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Fatalf("got %v, want a refusal with %q", err, text)
		}
	}
}

// onDisk reports whether any file under a folder holds the text.
func onDisk(folder, text string) (found bool) {
	_ = filepath.WalkDir(folder, func(name string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(name)
		found = found || bytes.Contains(content, []byte(text))
		return nil
	})
	return found
}

func TestAProtectedTaskOpensForTheRightFaceAndInNoOtherWay(t *testing.T) {
	o, ann, bob := registered(t)
	thread := sendsPayslip(o, ann, bob.Person, payslipText)
	task, ctx := bob.Task("read"), t.Context()
	if task.State != lwe.Ready || !strings.Contains(task.Note, "after a face check") {
		t.Fatalf("the task is %+v", task)
	}

	_, started := bob.Engine.Start(ctx, task.ID)
	_, done := bob.Engine.Done(ctx, task.ID, lwe.Input{})
	for way, err := range map[string]error{
		"start": started, "done": done, "save": bob.Engine.SaveFile(thread, "pay.txt", io.Discard), "unlock": bob.Engine.UnlockFiles(ctx, thread, nil),
	} {
		if !errors.Is(err, lwe.ErrLocked) {
			t.Errorf("%s: %v", way, err)
		}
	}
	exports := t.TempDir()
	o.Must(bob.Engine.Export(thread, filepath.Join(exports, "record.lwe")))
	sure(bob.Engine.Preview(task.ID, lwe.Input{}))
	if onDisk(bob.Engine.Home(), payslipText) || onDisk(exports, payslipText) || bob.looks > 0 {
		t.Fatal("the file is to be had, or the camera was used, before anyone asked for a check")
	}
	locked, shown := bob.Status(thread).Locked, sure(bob.Engine.Task(task.ID)).Files
	if !slices.Equal(locked, []string{"pay.txt"}) || shown[0].Missing || shown[0].Size != int64(len(payslipText)) {
		t.Errorf("the status has %q locked, and the page shows %+v", locked, shown)
	}

	// Registering another face at Bob's desk changes nothing: the file brought its own.
	_, mixedUp := bob.Engine.AddFace(facialData(t, intrudersFace))
	refusedWith(t, mixedUp, "shows someone else than you have registered")
	sure(bob.Engine.AddFace(sure(biometric.Enrol(sure(lwe.ReadFace(samplePhoto(t, bobsFace, 5)))))))
	o.Must(bob.Engine.DeleteFace(""))
	sure(bob.Engine.AddFace(facialData(t, intrudersFace)))
	o.Must(bob.Engine.ShareFace(ann.Address))
	bob.sits(intrudersFace)
	refusedWith(t, bob.check(), "not the face", "4 of 5 attempts left")
	bob.picture = image.NewGray(image.Rect(0, 0, 20, 20))
	refusedWith(t, bob.check(), "no face was found")
	if left := sure(bob.Engine.Task(task.ID)).Guard.AttemptsLeft; left != 4 || onDisk(bob.Engine.Home(), payslipText) {
		t.Fatalf("%d attempts are left, or the file is out", left)
	}
	o.Settle(bob.Person, ann)
	ann.IsTold("bob@example.org has sent new facial data")

	bob.sits(bobsFace)
	o.Must(bob.check())
	if got := bob.Reads("read", "pay.txt"); got != payslipText || !onDisk(bob.Engine.Home(), payslipText) {
		t.Fatalf("the file holds %q", got)
	}
	bob.Done("read", "", nil)
	o.Settle(bob.Person, ann)
	ann.Knows(thread, "finished", "prepare", "read")
	if got := ann.Status(thread).Fields.String(); got != fmt.Sprintf(`{"size":%d}`, len(payslipText)) {
		t.Errorf("the service made %s of it", got)
	}
}

func TestAfterFiveFailuresOnlyTheOwnersWaiverOpensTheTask(t *testing.T) {
	o, ann, bob := registered(t)
	thread := sendsPayslip(o, ann, bob.Person, payslipText)
	task := bob.Task("read").ID
	bob.sits(intrudersFace)
	for range 4 {
		refusedWith(t, bob.check(), "attempts left")
	}
	refusedWith(t, bob.check(), "failed 5 times", "lwe face ask "+task)
	bob.sits(bobsFace)
	o.Shift(24 * time.Hour)
	if refusedWith(t, bob.check(), "failed 5 times"); bob.looks != 5 {
		t.Errorf("the camera was used %d times", bob.looks)
	}

	refusedWith(t, ann.Engine.Waive(thread, bob.Address, ""), "waits for no waiver")
	refusedWith(t, bob.Engine.AskWaiver(task, " "), "needs a reason")
	o.Must(bob.Engine.AskWaiver(task, "I have a bandage"))
	refusedWith(t, bob.Engine.Waive(thread, bob.Address, ""), "only the thread's owner")
	bob.IsRefused("read", lwe.Input{}, "stays locked")
	o.Settle(bob.Person, ann)
	ann.IsTold(`"I have a bandage"`)
	o.Must(ann.Engine.Waive(thread, bob.Address, "Confirmed by phone"))
	o.Settle(ann, bob.Person)

	bob.IsTold("has waived the face check")
	if got := bob.Reads("read", "pay.txt"); got != payslipText {
		t.Fatalf("the file holds %q", got)
	}
	bob.Done("read", "", nil)
	o.Settle(bob.Person, ann)
	record := filepath.Join(t.TempDir(), "record.lwe")
	o.Must(ann.Engine.Export(thread, record))
	found := sure(lwe.Verify(record))
	if !found.Sound || !slices.ContainsFunc(found.Status.Steps, func(s lwe.Step) bool {
		return s.By == ann.Address && s.Comment == "Confirmed by phone" && slices.Contains(s.Marks, "no face check")
	}) {
		t.Errorf("the record shows %+v", found.Status.Steps)
	}
	if log := sure(bob.Engine.Faces()).Log; len(log) != 6 || log[0].Result != "waived" || log[1].Result != "failed" {
		t.Errorf("the log is %+v", log)
	}
}

func TestFilesWaitUntilTheirReaderHasSharedTheirFace(t *testing.T) {
	data, o := facialData(t, bobsFace), office.New(t)
	ann, bob := o.Person("ann"), withCamera(t, o.Person("bob"), o.Now)
	large := strings.Repeat(payslipText, 50_000)
	thread := sendsPayslip(o, ann, bob.Person, large)
	task := bob.Task("read")
	if task.State != lwe.Waiting || !strings.Contains(task.Note, "lwe face share ann@example.org") || onDisk(bob.Engine.Home(), payslipText) {
		t.Fatalf("the task is %+v", task)
	}
	if files := sure(bob.Engine.Task(task.ID)).Files; len(files) != 1 || !files[0].Missing {
		t.Errorf("the page shows %+v", files)
	}
	ann.IsTold("The protected files for bob@example.org have not left yet")
	refusedWith(t, bob.Engine.ShareFace(ann.Address), "not registered")

	sure(bob.Engine.AddFace(data))
	o.Must(bob.Engine.ShareFace(ann.Address))
	bob.Sync()
	ann.Sync()
	bob.TakeMail() // The locked file is lost on its way, and is too large to be sent again unasked.
	o.Shift(3 * time.Hour)
	o.Settle(ann, bob.Person)
	bob.sits(bobsFace)
	o.Must(bob.check())
	if bob.Reads("read", "pay.txt") != large || len(ann.Status(thread).Warnings) > 0 {
		t.Errorf("the file has changed, or Ann is still warned: %q", ann.Status(thread).Warnings)
	}
}

func TestALockedFileThatIsNotWhatItsAuthorSignedIsSetAsideAndAskedForAgain(t *testing.T) {
	o, ann, bob := registered(t)
	large := strings.Repeat(payslipText, 5_000)
	ann.New(o.Path(payslipPath, "services/measure.lua", "doc.size = 1"), office.Roles{"worker": {bob.Person}})
	ann.Writes("prepare", "pay.txt", large)
	ann.Records("prepare", lwe.Input{})
	stored := filepath.Join(ann.Engine.Home(), "content", fmt.Sprintf("%x", sha256.Sum256([]byte(large))))
	o.Must(errors.Join(os.Chmod(stored, 0o600), os.WriteFile(stored, []byte(strings.ToUpper(large)), 0o600)))
	ann.Sync()
	o.Must(os.WriteFile(stored, []byte(large), 0o600))
	bob.Sync()

	bob.sits(bobsFace)
	o.Must(bob.check())
	bob.IsRefused("read", lwe.Input{}, "was set aside")
	bob.IsTold("it is not what ann@example.org wrote")
	o.Shift(3 * time.Hour)
	o.Settle(bob.Person, ann)
	if bob.Reads("read", "pay.txt") != large {
		t.Error("the file has changed")
	}
}

func TestSomeoneWhoWillNotRegisterGetsTheFilesByWaiver(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := cy.New(o.Path(`
name: Payslip
roles: {boss: starter, clerk: {}, worker: {}}
activities:
  order: {by: boss, hide: [files], next: prepare}
  prepare: {by: clerk, edit: [files], next: read}
  read: {by: worker, protect: true, next: end}`), office.Roles{"clerk": {ann}, "worker": {bob}})
	cy.Done("order", "", nil)
	o.Settle(cy, ann)
	ann.Writes("prepare", "pay.txt", payslipText)
	ann.Done("prepare", "", nil)
	o.Settle(ann, bob, cy)
	o.Must(bob.Engine.AskWaiver(bob.Task("read").ID, "I do not consent"))
	o.Settle(ann, bob, cy)
	if onDisk(bob.Engine.Home(), payslipText) {
		t.Fatal("the file came before the waiver")
	}
	o.Must(cy.Engine.Waive(thread, bob.Address, ""))
	o.Settle(cy, ann, bob)
	if got := bob.Reads("read", "pay.txt"); got != payslipText {
		t.Errorf("the file holds %q", got)
	}
}

func TestAStartersProgressNotesDoNotGetRoundTheirOwnProtectedTask(t *testing.T) {
	o, ann, bob := registered(t)
	thread := bob.New(o.Path(`
name: Certificate
roles: {worker: starter, clerk: {}}
activities:
  request: {by: worker, edit: [], next: write}
  write: {by: clerk, edit: [files], next: approve}
  approve: {by: clerk, outcomes: {send: read, drop: end}}
  read: {by: worker, protect: true, next: end}`), office.Roles{"clerk": {ann}})
	bob.Done("request", "", nil)
	o.Settle(bob.Person, ann)
	ann.Writes("write", "pay.txt", payslipText)
	ann.Done("write", "", nil)
	ann.Done("approve", "drop", nil)
	o.Settle(ann, bob.Person)
	refusedWith(t, bob.Engine.SaveFile(thread, "pay.txt", io.Discard), "lwe face unlock")
	bob.sits(intrudersFace)
	refusedWith(t, bob.Engine.UnlockFiles(t.Context(), thread, nil), "not the face")
	bob.sits(bobsFace)
	o.Must(bob.Engine.UnlockFiles(t.Context(), thread, nil))
	var saved strings.Builder
	if o.Must(bob.Engine.SaveFile(thread, "pay.txt", &saved)); saved.String() != payslipText {
		t.Errorf("the file holds %q", saved.String())
	}
}

func TestARegistrationPointSignsAndThePersonCanDelete(t *testing.T) {
	data, o := facialData(t, bobsFace), office.New(t)
	ann, hr, bob := o.Person("ann"), o.Person("hr"), withCamera(t, o.Person("bob"), o.Now)
	o.Must(hr.Engine.SignFace(data, "Bob@Example.org"))
	forged, unsigned := sure(biometric.ParseData(data.Bytes())), facialData(t, intrudersFace)
	forged.Person, unsigned.Person = "cy@example.org", bob.Address
	_, err := ann.Engine.AddFace(forged)
	refusedWith(t, err, "changed after it was signed")
	_, err = ann.Engine.AddFace(unsigned)
	refusedWith(t, err, "nobody has signed")
	if face := sure(ann.Engine.AddFace(data)); face.Address != bob.Address || face.SignedBy != hr.Address {
		t.Fatalf("Ann has %+v", face)
	}
	sure(bob.Engine.AddFace(data))

	sendsPayslip(o, ann, bob.Person, payslipText)
	bob.sits(bobsFace)
	o.Must(bob.check())
	bob.Done("read", "", nil)
	o.Shift(time.Minute)
	o.Must(bob.Engine.DeleteFace(""))
	o.Settle(bob.Person, ann)
	ann.IsTold("has deleted their facial data")
	if len(sure(ann.Engine.Faces()).Others) > 0 || sure(bob.Engine.Faces()).Mine != nil || onDisk(bob.Engine.Home(), "LWE facial data") {
		t.Error("the facial data is still there")
	}
}

func TestOldMailDoesNotBringDeletedFacialDataBack(t *testing.T) {
	o, ann, bob := registered(t)
	o.Shift(time.Minute)
	o.Must(ann.Engine.DeleteFace(bob.Address))
	o.Must(ann.Engine.Rescan())
	ann.Sync()
	_, err := ann.Engine.Protect(t.Context(), "faces_test.go", bob.Address, lwe.ProtectOptions{Out: filepath.Join(t.TempDir(), "x")})
	refusedWith(t, err, "you have no facial data of bob@example.org")
}

func TestASingleFileOpensForItsReadersKeyAndFace(t *testing.T) {
	o, ann, bob := registered(t)
	ctx, folder := t.Context(), t.TempDir()
	plain := filepath.Join(folder, "pay.txt")
	o.Must(os.WriteFile(plain, []byte(payslipText), 0o600))
	locked := sure(ann.Engine.Protect(ctx, plain, bob.Address, lwe.ProtectOptions{}))
	_, err := ann.Engine.Protect(ctx, plain, bob.Address, lwe.ProtectOptions{Out: plain})
	refusedWith(t, err, "already exists")
	content := sure(os.ReadFile(locked))
	if archive := sure(zip.NewReader(bytes.NewReader(content), int64(len(content)))); locked != plain+".protected.zip" ||
		archive.File[0].Name != "pay.txt" || bytes.Contains(content, []byte(payslipText)) {
		t.Fatalf("it is protected as %s", locked)
	}

	// Whoever intercepts it lacks the key, even with a photo of Bob.
	eve := withCamera(t, o.Person("eve"), o.Now)
	eve.sits(bobsFace)
	_, err = eve.Engine.Unprotect(ctx, locked, lwe.UnprotectOptions{})
	refusedWith(t, err, "for someone else")
	_, err = bob.Engine.Unprotect(ctx, locked, lwe.UnprotectOptions{})
	refusedWith(t, err, "camera cannot be used", "ask ann@example.org")
	bob.sits(intrudersFace)
	_, err = bob.Engine.Unprotect(ctx, locked, lwe.UnprotectOptions{})
	refusedWith(t, err, "not the face")
	_, err = bob.Engine.Unprotect(ctx, locked, lwe.UnprotectOptions{Password: "GUESS"})
	refusedWith(t, err, "password is wrong")
	bob.sits(bobsFace)
	opened := sure(bob.Engine.Unprotect(ctx, locked, lwe.UnprotectOptions{}))
	if opened.File != filepath.Join(folder, "pay (2).txt") || string(sure(os.ReadFile(opened.File))) != payslipText || opened.Warnings != nil {
		t.Fatalf("it opens as %+v", opened)
	}

	told := sure(ann.Engine.Unprotect(ctx, locked, lwe.UnprotectOptions{PasswordOnly: true})).Password
	bob.picture = nil
	sure(bob.Engine.Unprotect(ctx, locked, lwe.UnprotectOptions{Password: strings.ToLower(told[:4] + " " + told[4:])}))
	if sure(bob.Engine.Faces()).Log[0].Result != "password typed" || sure(ann.Engine.Faces()).Log[0].Result != "opened by its sender" {
		t.Error("the way out is not in both logs")
	}
}

func TestWhatCannotShowAFaceCannotBeProtected(t *testing.T) {
	for activity, want := range map[string]string{
		"{by: visitor, protect: true, next: end}":              "is done by a guest",
		"{by: me, protect: true, auto: true, next: end}":       "is automatic",
		"{by: me, protect: true, external: bureau, next: end}": "contractor",
		"{by: me, protect: fingerprint, next: end}":            "true or false",
	} {
		path, findings := lwe.LoadPath(fstest.MapFS{"path.yaml": {Data: []byte(
			"name: X\nroles: {me: starter, visitor: {guest: true}}\nactivities:\n  a: {by: me, next: b}\n  b: " + activity)}})
		if path != nil || !strings.Contains(fmt.Sprint(findings), want) {
			t.Errorf("%s: got %v, want %q", activity, findings, want)
		}
	}
}

func TestWhoeverIsGivenAProtectedTaskHasACheckOfTheirOwn(t *testing.T) {
	o, ann, bob := registered(t)
	cy := withCamera(t, o.Person("cy"), o.Now)
	sendsPayslip(o, ann, bob.Person, payslipText)
	bob.sits(bobsFace)
	o.Must(bob.check())
	o.Must(bob.Engine.Delegate(t.Context(), bob.Start("read").ID, cy.Address, ""))
	o.Settle()
	guard := sure(cy.Engine.Task(cy.Task("read").ID)).Guard
	if guard.Open || onDisk(cy.Engine.Home(), payslipText) {
		t.Fatalf("Bob's check has let Cy in: %+v", guard)
	}
	sure(cy.Engine.AddFace(facialData(t, intrudersFace)))
	o.Must(cy.Engine.ShareFace(guard.ShareWith...))
	o.Settle()
	cy.sits(bobsFace)
	refusedWith(t, cy.check(), "not the face")
	cy.sits(intrudersFace)
	if o.Must(cy.check()); cy.Reads("read", "pay.txt") != payslipText {
		t.Error("the file has changed")
	}
}
