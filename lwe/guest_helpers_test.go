package lwe_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/lwe"
	"example.org/lwe/lwe/internal/office"
)

// visitor is someone with a mailbox and no LWE.
type visitor struct {
	*office.Person
	o     *office.Office
	mails int
}

func newVisitor(o *office.Office, name string) *visitor {
	return &visitor{Person: &office.Person{Address: name + "@example.org"}, o: o}
}

// gets empties the inbox, which must hold so many mails and no package.
func (v *visitor) gets(count int) (letters []*docpkg.Reply) {
	v.o.T.Helper()
	for _, raw := range v.o.Server.Take(v.Address) {
		letter, err := docpkg.ReadReply(raw)
		v.o.Must(err)
		if slices.ContainsFunc(letter.Files, func(f docpkg.Attachment) bool { return strings.HasSuffix(f.Name, ".lwe") }) {
			v.o.T.Fatalf("%s has got a package: %s", v.Address, letter.Subject)
		}
		letters = append(letters, letter)
	}
	if len(letters) != count {
		v.o.T.Fatalf("%s has %d mails, want %d: %+v", v.Address, len(letters), count, letters)
	}
	return letters
}

// reads takes the only mail, whose subject or text must hold each of the given.
func (v *visitor) reads(texts ...string) *docpkg.Reply {
	v.o.T.Helper()
	letter := v.gets(1)[0]
	for _, text := range texts {
		if !strings.Contains(letter.Subject+"\n"+letter.Text, text) {
			v.o.T.Fatalf("the letter lacks %q:\n%s\n%s", text, letter.Subject, letter.Text)
		}
	}
	return letter
}

// mail is one from the visitor. Files are given as name, content, name, content.
func (v *visitor) mail(to, header, text string, files ...string) []byte {
	v.mails++
	raw := fmt.Sprintf("From: %s\nTo: %s\nMessage-ID: <%d.%[1]s>\nDate: %[4]s\n%s\nContent-Type: multipart/mixed; boundary=B\n\n"+
		"--B\nContent-Type: text/plain; charset=utf-8\n\n%s\n", v.Address, to, v.mails, v.o.Now().Format(time.RFC1123Z), header, text)
	for file := range slices.Chunk(files, 2) {
		raw += fmt.Sprintf("--B\nContent-Disposition: attachment; filename=%q\nContent-Transfer-Encoding: base64\n\n%s\n",
			file[0], base64.StdEncoding.EncodeToString([]byte(file[1])))
	}
	return []byte(strings.ReplaceAll(raw+"--B--\n", "\n", "\r\n"))
}

// reply answers a letter above its quote.
func (v *visitor) reply(letter *docpkg.Reply, text string, files ...string) []byte {
	return v.mail(letter.From, "Subject: Re: "+letter.Subject+"\nIn-Reply-To: "+letter.ID, text+"\n\nOn 2 Mar 2026, at 09:00, "+
		letter.From+" wrote:\n> "+strings.ReplaceAll(letter.Text, "\n", "\n> "), files...)
}

// answers replies, and lets the mail settle.
func (v *visitor) answers(letter *docpkg.Reply, text string, files ...string) {
	v.o.T.Helper()
	v.o.Server.Deliver(letter.From, "", v.reply(letter, text, files...))
	v.o.Settle()
}

// doubts returns the witness's only waiting reply, of which they must have been told for that reason.
func doubts(o *office.Office, witness *office.Person, why string) lwe.Reply {
	o.T.Helper()
	replies, err := witness.Engine.Replies()
	if o.Must(err); len(replies) != 1 || !strings.Contains(replies[0].Doubt, why) {
		o.T.Fatalf("%s should doubt one reply, because %s, and has %+v", witness.Address, why, replies)
	}
	witness.IsTold("needs your word")
	return replies[0]
}

func savedFile(o *office.Office, p *office.Person, thread, name string) string {
	o.T.Helper()
	var content strings.Builder
	o.Must(p.Engine.SaveFile(thread, name, &content))
	return content.String()
}
