package lwe_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

func markedExternal(raw []byte) []byte {
	boundary := regexp.MustCompile(`\r\n--=_lwe_\w+\r\n`).Find(raw)
	banner := slices.Concat(boundary, crlf("Content-Type: text/html\n\n<b>CAUTION: external sender</b>"), boundary)
	raw = bytes.Replace(raw, []byte("Subject:"), []byte("Subject: [External]"), 1)
	return append(bytes.Replace(raw, boundary, banner, 1), "Scanned by a gateway.\r\n"...)
}

func TestAThreadRunsThroughWhateverGatewaysDo(t *testing.T) {
	for name, mangle := range map[string]func([]byte) []byte{
		"one id for every mail": func(raw []byte) []byte {
			return append(crlf("Message-ID: <1@gateway.example>\n"), withoutHeaders(raw, "Message-ID")...)
		},
		"headers stripped": func(raw []byte) []byte {
			return withoutHeaders(raw, "Message-ID|References|X-LWE|Auto-Submitted|X-Auto-Response-Suppress|Subject")
		},
		"banners": markedExternal,
		"wrapped": func(raw []byte) []byte { return wrappedIn(raw, "gateway@example.org", "A scanned mail") },
		"attachment renamed": func(raw []byte) []byte {
			return []byte(strings.NewReplacer("application/x-lwe", "application/octet-stream", `.lwe"`,
				`.bin"`).Replace(string(raw)))
		},
		"bare line feeds": func(raw []byte) []byte { return bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")) },
	} {
		t.Run(name, func(t *testing.T) {
			o := office.New(t)
			ann, bob := o.Person("ann"), o.Person("bob")
			exchangeMail := func() {
				for _, person := range []*office.Person{bob, ann, bob, ann} {
					for _, raw := range person.TakeMail() {
						person.PutMail(mangle(raw))
					}
					person.Sync()
					person.TakeMail()
				}
			}
			memo := seededBytes("memo", 100_000)
			thread := sendMemo(o, ann, bob.Address, memo)
			exchangeMail()
			deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
			readsMemo(t, bob, memo)
			bob.Done("read", "fine", nil)
			exchangeMail()
			ann.Knows(thread, "finished", "write", "read")
			same(t, bob.Status(thread).Deliveries[0],
				lwe.Delivery{To: ann.Address, State: lwe.Delivered, Encrypted: true})
		})
	}
}

func placeholderFor(raw []byte) []byte {
	return append(withoutHeaders(headerOfMail(raw), "Content-Type"), crlf("\nThe attachment is being scanned.\n")...)
}

func TestAPlaceholderIsFollowedByTheRealMailUnderTheSameID(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	sendMemo(o, ann, bob.Address, "Dear Bob")
	mail := bob.TakeMail()[0]
	bob.PutMail(placeholderFor(mail))
	same(t, bob.Sync().Sent, 0)
	bob.Sees()
	bob.TakeMail()
	bob.PutMail(mail)
	bob.Sync()
	readsMemo(t, bob, "Dear Bob")
}

func TestAPlaceholderThatChangesInPlaceIsLookedAtAgain(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	sendMemo(o, ann, bob.Address, "Dear Bob")
	scanning := true
	seeThrough(o, bob, func(raw []byte) []byte {
		if scanning {
			return placeholderFor(raw)
		}
		return raw
	})
	for range 3 {
		bob.Sync()
		o.Shift(10 * time.Minute)
	}
	bob.Sees()
	scanning = false
	bob.Sync()
	readsMemo(t, bob, "Dear Bob")
}

func TestMailIsFoundWhereverItWasFiled(t *testing.T) {
	for folder, staysThere := range map[string]bool{"Junk": false, "Work/Ann": true, "Archive": true, "LWE": true} {
		for _, firstSync := range []bool{true, false} {
			t.Run(fmt.Sprint(folder, " at the first sync: ", firstSync), func(t *testing.T) {
				o := office.New(t)
				ann, bob := o.Person("ann"), o.Person("bob")
				if !firstSync {
					bob.Sync()
				}
				thread := sendMemo(o, ann, bob.Address, "")
				mail := bob.TakeMail()[0]
				o.Server.Deliver(bob.Address, folder, mail)
				o.Settle()
				deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
				bob.Done("read", "fine", nil)
				o.Settle()
				ann.Knows(thread, "finished", "write", "read")
				there := slices.ContainsFunc(o.Server.Mails(bob.Address, folder), func(raw []byte) bool {
					return bytes.Equal(raw, mail)
				})
				same(t, there, staysThere)
			})
		}
	}
}

func TestAResetUIDValidityRepeatsNothingAndMovesNoOtherMail(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	sendMemo(o, ann, bob.Address, "")
	o.Settle()
	private := crlf("Subject: Lunch?\n\nAt one.\n")
	bob.PutMail(append([][]byte{private}, bob.TakeMail()...)...)
	o.Server.Renumber(bob.Address, "") // the private mail now has the number that the task's had
	o.Server.Renumber(bob.Address, "LWE")
	same(t, bob.Sync().Sent, 0)
	bob.Sees("read ready")
	bob.Done("read", "fine", nil)
	o.Settle()
	inboxIs(t, o, bob, private)
}

func TestOneUnreadableMailIsToldOnceAndHoldsUpNothing(t *testing.T) {
	o := office.New(t)
	ann, bob := o.Person("ann"), o.Person("bob")
	nested := crlf("Subject: [LWE]\n\nHello\n")
	for range 200 {
		nested = append(crlf("Subject: [LWE]\nContent-Type: message/rfc822\n\n"), nested...)
	}
	noise := append(crlf("X-LWE: 00\nContent-Type: multipart/mixed\n\n"), seededBytes("noise", 3000)...)
	bob.PutMail(nested, noise)
	sendMemo(o, ann, bob.Address, "")
	bob.Sync()
	bob.IsTold("could not be read, and was left where it is")
	bob.Done("read", "fine", nil)
	o.Must(bob.Engine.Rescan())
	o.Settle()
	inboxIs(t, o, bob, nested, noise)
}

func TestASavedMailOrAttachmentWorksLikeAReceivedOne(t *testing.T) {
	for name, saved := range map[string]func(raw []byte, mail *docpkg.Mail) []byte{
		"Memo.eml": func(raw []byte, _ *docpkg.Mail) []byte { return raw },
		"From mbox.EML": func(raw []byte, _ *docpkg.Mail) []byte {
			return append([]byte("From ann Mon Mar  2\n"), raw...)
		},
		"memo (1).lwe": func(_ []byte, mail *docpkg.Mail) []byte { return mail.Packages[0] },
	} {
		t.Run(name, func(t *testing.T) {
			o := office.New(t)
			ann, bob := o.Person("ann"), o.Person("bob")
			thread := sendMemo(o, ann, bob.Address, "Dear Bob")
			raw := bob.TakeMail()[0]
			mail, err := docpkg.ReadMail(raw)
			o.Must(err)
			file := filepath.Join(t.TempDir(), name)
			o.Must(os.WriteFile(file, saved(raw, mail), 0o600))
			threads, err := bob.Engine.Receive(file)
			o.Must(err)
			same(t, strings.Join(threads, " "), thread)
			o.Settle()
			deliveryIs(t, ann, thread, bob.Address, lwe.Delivered)
			readsMemo(t, bob, "Dear Bob")
			bob.Done("read", "fine", nil)
			_, err = bob.Engine.Receive(file)
			o.Must(err)
			bob.PutMail(raw)
			o.Settle()
			bob.Sees()
			ann.Knows(thread, "finished", "write", "read")
		})
	}
}

func TestOpeningOtherFilesSaysWhatTheyAre(t *testing.T) {
	o := office.New(t)
	ann, bob, cy := o.Person("ann"), o.Person("bob"), o.Person("cy")
	thread := sendMemo(o, ann, bob.Address, "")
	mail, dir := bob.TakeMail()[0], t.TempDir()
	open := func(p *office.Person, content []byte) string {
		file := filepath.Join(dir, "saved.eml")
		o.Must(os.WriteFile(file, content, 0o600))
		return fmt.Sprint(p.Engine.Receive(file))
	}
	textHas(t, open(bob, nil), "holds no package for you")
	textHas(t, open(bob, placeholderFor(mail)), "holds no package for you")
	textHas(t, fmt.Sprint(bob.Engine.Receive(dir)), "is not a file")
	textHas(t, open(cy, mail), "meant for bob@example.org")
	cy.IsTold("set aside")
	cy.Sees()
	same(t, open(ann, reportOn(mail, bob.Address, "failed", "5.1.1")), "["+thread+"] <nil>")
	ann.IsTold("was not delivered")
}
