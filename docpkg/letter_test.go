package docpkg

import (
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"testing"
)

func newLetter(pkg []byte) Letter {
	return Letter{
		From: "ann@example.org", To: "bob@example.org", Subject: "Approve: new chairs", Text: "Please approve.",
		Tag: "K3F9", ID: "00c0ffee00c0ffee", Date: monday, Name: "Purchase request", Package: pkg,
	}
}

// wantStrict reads a mail with the standard library, after checking what the fussiest server would.
func wantStrict(t *testing.T, raw []byte, width int) *mail.Message {
	t.Helper()
	for line := range bytes.Lines(raw) {
		text, ok := bytes.CutSuffix(line, []byte("\r\n"))
		if !ok || len(text) > width ||
			bytes.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' && r != '\t' }) {
			t.Fatalf("a server may refuse the line %q", line)
		}
	}
	return must(mail.ReadMessage(bytes.NewReader(raw)))
}

func TestLetterIsStrictInAnyScript(t *testing.T) {
	for _, words := range []string{
		"plain", "Größe 見積書 موافقة 🙂", strings.Repeat("長い", 60), strings.Repeat("x", 300), "=?utf-8?q?not_encoded?=",
		strings.Repeat("many words ", 30) + "more",
	} {
		l := newLetter(noise(1000))
		l.Subject, l.Text, l.To = words, words+"\n.\nFrom here ", "bob@bücher.example"
		m := wantStrict(t, l.Bytes(), 78)
		if got := must(new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject"))); got != words+" [LWE K3F9]" {
			t.Errorf("the subject is %q", got)
		}
		_, params, _ := mime.ParseMediaType(m.Header.Get("Content-Type"))
		parts := multipart.NewReader(m.Body, params["boundary"])
		text := string(must(io.ReadAll(must(parts.NextPart()))))
		if !strings.HasPrefix(text, words+"\r\n.\r\nFrom here \r\n") {
			t.Errorf("the text is %q", text)
		}
		got := must(io.ReadAll(base64.NewDecoder(base64.StdEncoding, must(parts.NextPart()))))
		if !bytes.Equal(got, l.Package) {
			t.Error("the attachment changed")
		}
		if m.Header.Get("To") != "bob@xn--bcher-kva.example" || m.Header.Get("Autocrypt") != "" {
			t.Errorf("the header is %v", m.Header)
		}
	}
}

func TestAttachmentNames(t *testing.T) {
	for name, want := range map[string]string{
		"": "package.lwe", "Größe 見積書": "Größe 見積書.lwe", "a/\"b\"\r\n": "a__b___.lwe",
		strings.Repeat("x", 99): strings.Repeat("x", 56) + ".lwe",
	} {
		l := newLetter(noise(10))
		l.Name = name
		m := wantStrict(t, l.Bytes(), 78)
		parts := multipart.NewReader(m.Body, "=_lwe_"+l.ID)
		must(parts.NextPart())
		if got := must(parts.NextPart()).FileName(); got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

func TestNoValueAddsAHeader(t *testing.T) {
	const evil = "x@example.org\r\nBcc: eve@example.org\r\n\r\n"
	l := Letter{From: evil, To: evil, Subject: evil, Tag: evil, ID: evil, Name: evil, Date: monday, Package: noise(5)}
	m := wantStrict(t, l.Bytes(), 998)
	if m.Header.Get("Bcc") != "" || m.Header.Get("Content-Type") == "" || len(must(m.Header.AddressList("To"))) != 1 {
		t.Errorf("the header is %v", m.Header)
	}
}

func TestLetterComesBackAsWritten(t *testing.T) {
	l := newLetter(newParcel(newKey("ann")).pack())
	l.From, l.Subject = "Änn <Ann@example.org>", "Re: chairs [LWE OLD]"
	m := must(ReadMail(l.Bytes()))
	if m.From != "ann@example.org" || len(m.To) != 1 || m.To[0] != l.To || m.Tag != "K3F9" || !m.Tagged ||
		!m.Date.Equal(monday) || m.Automatic || m.Bounce != nil || m.Attachments != nil {
		t.Errorf("the mail is %+v", m)
	}
	l.Tag, l.Subject, l.Automatic, l.Package = "", "Undeliverable goods", true, nil
	m = must(ReadMail(l.Bytes()))
	if m.Subject != "Undeliverable goods [LWE]" || m.Tag != "" || !m.Tagged || !m.Automatic || m.Bounce != nil {
		t.Errorf("the note is %+v", m)
	}
}

func TestResendingChangesOnlyTheDate(t *testing.T) {
	l := newLetter(noise(100))
	l.Text = "Date: tomorrow"
	first := l.Bytes()
	l.Date = monday.AddDate(0, 0, 9)
	if got := Redate(first, l.Date); !bytes.Equal(got, l.Bytes()) || bytes.Equal(got, first) {
		t.Errorf("the mail became\n%s", got)
	}
}
