package lwe_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/library"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func stampWith(o *office.Office, service string) *lwe.Path {
	return o.Path(
		strings.Replace(stampPath, "auto: true, ", "", 1),
		"services/stamp.lua",
		service,
		"files/account.txt",
		"12-34-56",
	)
}

func libraryOf(o *office.Office, p *office.Person) []*lwe.Path {
	paths, err := p.Engine.Library()
	o.Must(err)
	return paths
}

// offerStamp has Ann publish a path and share it with Bob.
func offerStamp(o *office.Office) (ann, bob *office.Person, path *lwe.Path) {
	ann, bob = o.Person("ann"), o.Person("bob")
	path, err := ann.Engine.Publish(stampWith(o, stampService))
	o.Must(err)
	o.Must(ann.Engine.Share("stamp", bob.Address))
	o.Settle()
	return ann, bob, path
}

func TestASharedPathIsOfferedUntilAcceptedAndThenRecognised(t *testing.T) {
	o := office.New(t)
	ann, bob, path := offerStamp(o)
	bob.IsTold(`ann@example.org offers you the path "Stamp"`)
	same(t, libraryOf(o, bob)[0].Offered, true)
	_, err := bob.Engine.LibraryPath("Stamp")
	failsSaying(t, err, "is only offered")
	ann.New(path, office.Roles{"stamper": {bob}, "filer": {ann}})
	ann.Done("write", "", nil)
	o.Settle()
	same(t, taskPageOf(o, bob, "stamp").Origin.Text, "unknown path: it is not in your library")

	o.Must(bob.Engine.AcceptPath(strings.ToLower(path.ID)))
	same(t, taskPageOf(o, bob, "stamp").Origin,
		lwe.Origin{Known: true, Publisher: ann.Address, Text: "the Stamp published by ann@example.org, unchanged"})
	accepted, err := bob.Engine.LibraryPath("Stamp")
	o.Must(err)
	bob.New(accepted, office.Roles{"stamper": {ann}, "filer": {ann}})
	same(t, bob.Reads("write", "account.txt"), "12-34-56")

	o.Must(bob.Engine.RemovePath("Stamp"))
	same(t, taskPageOf(o, bob, "stamp").Origin.Known, false)
}

func TestALookAlikeWithOneChangedServiceIsAnUnknownPath(t *testing.T) {
	o := office.New(t)
	ann, bob, path := offerStamp(o)
	o.Must(bob.Engine.AcceptPath(path.ID))
	thread := ann.New(stampWith(o, `doc.stamp = "paid"`), office.Roles{"stamper": {bob}, "filer": {ann}})
	ann.Done("write", "", nil)
	o.Settle()
	want := lwe.Origin{Text: "unknown path: it differs from the Stamp in your library, published by ann@example.org"}
	same(t, taskPageOf(o, bob, "stamp").Origin, want)
	same(t, bob.Status(thread).Origin, want)
}

func TestAPathPassedOnKeepsItsPublisher(t *testing.T) {
	o := office.New(t)
	ann, bob, path := offerStamp(o)
	cy := o.Person("cy")
	o.Must(bob.Engine.Share(path.ID, cy.Address))
	o.Settle()
	passed := libraryOf(o, cy)[0]
	same(t, passed.Publisher, ann.Address)
	same(t, passed.Unconfirmed, true)
}

func TestAPathNamedLikeAnothersIDDoesNotTakeItsPlace(t *testing.T) {
	o := office.New(t)
	_, bob, path := offerStamp(o)
	eve := o.Device("eve@elsewhere.example", nil)
	decoy, err := eve.Engine.Publish(
		o.Path("name: \"" + path.ID + "\"\nroles: {me: starter}\nactivities: {do: {by: me, next: end}}"),
	)
	o.Must(err)
	o.Must(eve.Engine.Share(decoy.ID, bob.Address))
	o.Settle()
	o.Must(bob.Engine.AcceptPath(path.ID))
	for _, listed := range libraryOf(o, bob) {
		same(t, listed.Offered, listed.Publisher == eve.Address)
	}
}

func TestAForgedPublicationChangesNoLibrary(t *testing.T) {
	o := office.New(t)
	ann, bob, path := offerStamp(o)
	o.Must(bob.Engine.AcceptPath(path.ID))
	stolen := turnCheat(o, ann, "")
	o.Must(ann.Engine.ChangeKey(""))
	o.Settle(ann, bob)
	var genuine docpkg.Sealed
	for _, seen := range openMailbox(o, ann.Address, stolen.keys) {
		if len(seen.Paths) > 0 {
			genuine = seen.Paths[0]
		}
	}
	republish := func(as *cheat) docpkg.Sealed {
		p, _, err := library.Parse(genuine.Body)
		o.Must(err)
		p.Key, p.At, p.Files["account.txt"] = as.keys[0].Public().Fingerprint(), o.Now().Add(time.Hour), []byte("66-66-66")
		body, err := json.Marshal(p)
		o.Must(err)
		return as.sealBytes(body)
	}
	eve := stolen.posingAs("eve@elsewhere.example")
	eve.known = append(eve.known, stolen.ownKey())
	offer := func(p docpkg.Sealed) {
		eve.posts(bob, eve.pack(bob, docpkg.Manifest{Paths: []docpkg.Sealed{p}}))
		bob.Sync()
	}

	offer(
		docpkg.Sealed{Body: bytes.Replace(genuine.Body, []byte("received"), []byte("paid"), 1), Signature: genuine.Signature},
	)
	bob.IsTold("a path in it was changed after ann@example.org published it")
	offer(republish(eve.posingAs(ann.Address)))
	bob.IsTold(`The path "Stamp" from eve@elsewhere.example was set aside`)
	bob.IsTold("signed with a new key")
	offer(republish(stolen))

	paths := libraryOf(o, bob)
	same(t, len(paths), 1)
	bob.New(paths[0], office.Roles{"stamper": {bob}, "filer": {bob}})
	same(t, bob.Reads("write", "account.txt"), "12-34-56")
}
