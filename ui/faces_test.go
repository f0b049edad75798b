package ui

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"example.org/lwe/biometric"
	"example.org/lwe/lwe"
)

func portrait(t *testing.T, person, n int) string {
	name := fmt.Sprintf("../../shared/samples/faces/s%02d/%d.png", person, n)
	if _, err := os.Stat(name); err != nil {
		t.Skip("../shared/samples is not beside this checkout")
	}
	return name
}

// webcam shows one photo.
type webcam struct{ photo atomic.Value }

func (w *webcam) Close() error { return nil }

func (w *webcam) Frame(context.Context) (image.Image, error) {
	return png.Decode(bytes.NewReader(must(os.ReadFile(w.photo.Load().(string)))))
}

func TestAFaceIsRegisteredAndOpensAProtectedTaskAndFile(t *testing.T) {
	camera, o := &webcam{}, newOffice(t)
	camera.photo.Store(portrait(t, 2, 1))
	ann, bob := o.person("ann"), o.person("bob", lwe.WithCamera(func() (biometric.Camera, error) { return camera, nil }))
	ann.begins(loadPath(t, `
name: Payslip
roles: {clerk: starter, worker: {}}
activities:
  prepare: {by: clerk, edit: [files], next: read}
  read: {by: worker, protect: true, next: end}`), "worker", bob.address)
	ann.does(lwe.Input{}, "pay.txt", "52,000")
	must(bob.Sync(t.Context()))

	s := bob.opensTask()
	s.sees("ann@example.org needs your facial data")
	s.presses("Register my face")
	s.sees("No photo is kept")
	s.presses("I agree")
	s.presses("Take the photo")
	s.sees("Taken with the camera")
	page := s.desk.pages[facesPage]
	page.drop([]string{portrait(t, 3, 1), writeFile(t, "notes.txt", "hello"), portrait(t, 2, 3)})
	s.sees("it is not a photo")
	s.presses("Register")
	s.sees("Photo 2 cannot be used: it shows someone else")
	page.drop([]string{portrait(t, 2, 2)})
	s.presses("Register")
	s.sees("Photos: 3")

	s.presses("To do")
	s.presses("Share my facial data")
	s.losesSightOf("needs your facial data.")
	must(bob.Sync(t.Context()))
	must(ann.Sync(t.Context()))
	must(bob.Sync(t.Context()))
	camera.photo.Store(portrait(t, 3, 2))
	s.presses("Start")
	s.sees("not the face", "4 of 5 attempts left", "Ask the owner to waive the check…")
	camera.photo.Store(portrait(t, 2, 7))
	s.presses("Try again")
	s.sees("Finish…")
	var task lwe.TaskPage
	s.until("the task's folder", func() bool {
		task = must(bob.Task(must(bob.Todo(""))[0].ID))
		return task.Folder != ""
	})
	if string(must(os.ReadFile(filepath.Join(task.Folder, "pay.txt")))) != "52,000" {
		t.Error("the file has changed")
	}

	locked := must(ann.Protect(t.Context(), writeFile(t, "bonus.txt", "4,000"), bob.address, lwe.ProtectOptions{}))
	s.presses("Settings")
	s.presses("Manage")
	s.presses("Open…")
	s.types("File", locked)
	s.presses("Open")
	s.sees("The file is open", "bonus (2).txt")
}

func TestTheOwnerWaivesAFaceCheckThatItsHolderAsksAbout(t *testing.T) {
	o := newOffice(t)
	ann, bob := o.person("ann"), o.person("bob")
	thread := ann.begins(loadPath(t, `
name: Payslip
roles: {clerk: starter, worker: {}}
activities:
  prepare: {by: clerk, edit: [files], next: read}
  read: {by: worker, protect: true, next: end}`), "worker", bob.address)
	ann.does(lwe.Input{}, "pay.txt", "52,000")
	must(bob.Sync(t.Context()))
	s := bob.opensTask()
	s.presses("Ask for a waiver…")
	s.types("Your reason, for everyone to see", "No camera")
	s.presses("Ask")
	s.sees("You have asked ann@example.org")
	must(bob.Sync(t.Context()))
	s.Close()

	must(ann.Sync(t.Context()))
	s = ann.opensWindow()
	s.sees("Overview")
	s.desk.showThread(thread)
	s.sees("without a face check", "No camera")
	s.presses("Waive…")
	s.presses("Waive")
	s.sees("waived the face check for bob@example.org")
}
