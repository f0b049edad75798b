package web

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
)

func TestAWitnessSettlesAnUnclearReply(t *testing.T) {
	o := newOffice(t)
	ann, offer := o.person("ann"), filepath.Join(t.TempDir(), "offer.txt")
	ok(t, os.WriteFile(offer, []byte("Chairs: 100\n"), 0o600))
	must(ann.Send(t.Context(), lwe.QuickRoute{Files: []string{offer}, To: []string{"gus@example.org"}, Purpose: lwe.ToApprove}))
	replies := func(text string) string {
		o.settle()
		letter := must(docpkg.ReadReply(o.server.Take("gus@example.org")[0]))
		raw := fmt.Sprintf("From: gus@example.org\r\nTo: %s\r\nSubject: Re: %s\r\n\r\n%s\r\n", ann.address, letter.Subject, text)
		o.server.Deliver(ann.address, "", []byte(raw))
		o.settle()
		return raw
	}
	replies("Hm")
	b := ann.opensTab()
	b.follows("A reply from gus@example.org needs your word")
	b.types("Your words", "Is that a yes?")
	b.presses("Send the letter")
	b.sees("gus@example.org is asked again")

	raw := replies("Oh, all right")
	b.opens(b.at.String())
	b.sees("Oh, all right", "DKIM: not signed")
	b.presses("Record “Approve”")
	b.sees("Witnessed", "By plain reply, recorded by you", "With you since")
	if b.follows("Download the reply"); !strings.Contains(b.body, raw) {
		t.Errorf("the evidence is %q", b.body)
	}
}
