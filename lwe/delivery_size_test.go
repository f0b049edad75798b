package lwe_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/internal/dial"
	"example.org/lwe/internal/localmail"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func TestALargeFileTravelsInPiecesInAnyOrder(t *testing.T) {
	o := office.New(t, localmail.SizeLimit(300_000))
	ann, bob := o.Person("ann"), o.Person("bob")
	film := seededBytes("film", 900_000)
	thread := sendMemo(o, ann, bob.Address, film)
	pieces := bob.TakeMail()
	same(t, len(pieces), 5)
	for _, i := range []int{4, 1, 0, 1, 3} {
		bob.PutMail(pieces[i])
		bob.Sync()
	}
	same(t, bob.Task("read").State, lwe.Waiting)
	bob.PutMail(pieces[2])
	o.Settle()
	readsMemo(t, bob, film)
	deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
}

func TestOnlyTheLostPieceIsAskedFor(t *testing.T) {
	for lost := 1; lost < 5; lost += 3 {
		t.Run(fmt.Sprint("piece ", lost), func(t *testing.T) {
			o := office.New(t, localmail.SizeLimit(300_000))
			ann, bob := o.Person("ann"), o.Person("bob")
			film := seededBytes("film", 900_000)
			thread := sendMemo(o, ann, bob.Address, film)
			bob.PutMail(slices.Delete(bob.TakeMail(), lost, lost+1)...)
			bob.Sync()
			same(t, bob.Task("read").State, lwe.Waiting)
			bob.TakeMail() // the task's own mail, which stays in the inbox
			o.Shift(11 * time.Minute)
			bob.Sync()
			ann.Sync()
			again := bob.TakeMail()
			if size := len(slices.Concat(again...)); size > 330_000 {
				t.Fatalf("%d bytes were sent for one piece", size)
			}
			bob.PutMail(again...)
			o.Settle()
			readsMemo(t, bob, film)
			deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
		})
	}
}

func TestAServerThatHidesItsLimitGetsSmallerPieces(t *testing.T) {
	o := office.New(t, localmail.SizeLimit(300_000), localmail.HideSize())
	ann, bob := o.Person("ann"), o.Person("bob")
	tooLarge := 0
	meddle(o, ann, func(_ string, raw []byte) error {
		if len(raw) > 300_000 {
			tooLarge++
		}
		return nil
	})
	film := seededBytes("film", 900_000)
	sendMemo(o, ann, bob.Address, film)
	o.Settle()
	readsMemo(t, bob, film)
	same(t, tooLarge, 2)
	sendMemo(o, ann, bob.Address, seededBytes("sequel", 900_000))
	same(t, tooLarge, 2) // the limit has been learnt
	o.Settle()
	o.Shift(8 * 24 * time.Hour)
	sendMemo(o, ann, bob.Address, seededBytes("remake", 400_000))
	same(t, tooLarge > 2, true) // and is not kept for good
}

func TestAServerThatHangsUpOnLargeMailGetsSmallerPieces(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	meddle(o, ann, func(_ string, raw []byte) error {
		if len(raw) > 400_000 {
			return &dial.Error{Kind: dial.Offline, Err: errors.New("hung up")}
		}
		return nil
	})
	film := seededBytes("film", 450_000)
	recordMemo(o, ann, bob.Address, film)
	for range 3 {
		_, err := ann.Engine.Sync(t.Context())
		same(t, errors.Is(err, lwe.ErrOffline), true)
	}
	o.Settle()
	readsMemo(t, bob, film)
}

func TestAMailThatComesBackAsTooLargeGoesAgainInPieces(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	film := seededBytes("film", 450_000)
	thread := sendMemo(o, ann, bob.Address, film)
	ann.PutMail(reportOn(bob.TakeMail()[0], bob.Address, "failed", "5.3.4"))
	same(t, ann.Sync().Sent > 1, true)
	o.Settle()
	readsMemo(t, bob, film)
	deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
}

func TestALimitTooSmallForAnyPieceIsExplained(t *testing.T) {
	o := office.New(t, localmail.SizeLimit(50_000))
	ann, bob := o.Person("ann"), o.Person("bob")
	thread := sendMemo(o, ann, bob.Address, seededBytes("film", 150_000))
	ann.Sync()
	ann.IsTold("raise the limit on size")
	deliveryIs(t, ann, thread, bob.Address, lwe.Bounced)
}

func TestAFileGoesToOnePersonOnce(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	bytesSent := 0
	for _, person := range []*office.Person{ann, bob} {
		meddle(o, person, func(_ string, raw []byte) error { bytesSent += len(raw); return nil })
	}
	film := seededBytes("film", 500_000)
	sendMemo(o, ann, bob.Address, film)
	for range 2 {
		o.Settle()
		bob.Done("read", "back", nil)
		o.Settle()
		ann.Done("write", "", nil)
	}
	o.Settle()
	readsMemo(t, bob, film)
	if bytesSent < len(film) || bytesSent > 2*len(film) {
		t.Fatalf("a file of %d bytes cost %d bytes of mail", len(film), bytesSent)
	}
}

func TestAFileWhoseFilingIsCutOffBetweenItsPiecesIsFiledWhole(t *testing.T) {
	o := office.New(t, localmail.SizeLimit(300_000), localmail.HideSize())
	ann, bob := o.Person("ann"), o.Person("bob")
	sendMemo(o, ann, bob.Address, seededBytes("film", 400_000)) // teaches Ann's LWE the limit
	o.Settle()
	sequel := seededBytes("sequel", 900_000)
	thread := recordMemo(o, ann, bob.Address, sequel)
	stop := o.Server.CutAfter(450_000)
	_, err := ann.Engine.Sync(t.Context())
	same(t, stop() && err != nil, true)
	ann.Sync()

	laptop := secondDevice(o, ann)
	o.Must(laptop.Engine.Fetch(t.Context()))
	var filed strings.Builder
	o.Must(laptop.Engine.SaveFile(thread, "memo.bin", &filed))
	same(t, filed.String() == sequel, true)
}
