package lwe_test

import (
	"archive/zip"
	"flag"
	"os"
	"testing"

	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

const goldenHome = "testdata/v1/home.zip"

var writeGoldenHome = flag.Bool("write-golden-home", false, "make "+goldenHome+" anew; never once that version is released")

func TestAHomeOfVersionOneOpensWholeAndCarriesOn(t *testing.T) {
	if *writeGoldenHome {
		makeGoldenHome(t)
	}
	o := office.New(t)
	archive, err := zip.OpenReader(goldenHome)
	o.Must(err)
	defer archive.Close()
	dir := t.TempDir()
	o.Must(os.CopyFS(dir, archive))
	bob, err := lwe.Open(dir, lwe.WithoutKeyring())
	o.Must(err)
	defer bob.Close()

	tasks, err := bob.Todo(lwe.ByArrival)
	o.Must(err)
	page, err := bob.Task(tasks[0].ID)
	o.Must(err)
	same(t, page.State, lwe.Started)
	same(t, page.Draft.Comment+readFile(t, page.Folder, "offer.txt"), "Fine by meterms, edited")
	sameJSON(t, page.Fields, `{"amount":9000}`)
	contacts, err := bob.Contacts()
	o.Must(err)
	same(t, contacts[1].Address+" "+contacts[1].Confirmed, "ann@example.org mail")
	handover, err := bob.Done(t.Context(), page.ID, lwe.Input{})
	o.Must(err)
	same(t, handover.State, "finished")
	same(t, handover.Recipients[0].Protection, lwe.Encrypted)
}

func makeGoldenHome(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	ann.New(o.Path(`
name: Offer
roles: {author: starter, reader: {}}
fields: {amount: money}
activities:
  write: {by: author, next: read}
  read: {by: reader, edit: [files], next: end}`, "files/offer.txt", "terms"), office.Roles{"reader": {bob}})
	ann.Done("write", "", office.Fields{"amount": "9000"})
	o.Settle()
	bob.Writes("read", "offer.txt", "terms, edited")
	_, err := bob.Engine.Save(bob.Task("read").ID, lwe.Input{Comment: "Fine by me"})
	o.Must(err)
	o.Must(bob.Engine.Close())
	file, err := os.Create(goldenHome)
	o.Must(err)
	archive := zip.NewWriter(file)
	o.Must(archive.AddFS(os.DirFS(bob.Engine.Home())))
	o.Must(archive.Close())
	o.Must(file.Close())
}
