package docpkg

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

const someToken = "0123456789abcdef0123"

func typedPart(kind, body string) string {
	return "Content-Type: " + kind + "; charset=utf-8\n\n" + body
}

func filePart(header string, content []byte) string {
	return header + "\nContent-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString(content)
}

func ofParts(parts ...string) string {
	return "Content-Type: multipart/mixed; boundary=B\n\n--B\n" + strings.Join(parts, "\n--B\n") + "\n--B--\n"
}

func TestSampleReplies(t *testing.T) {
	folder := filepath.Join("..", "..", "shared", "samples", "mail", "replies")
	files := must(filepath.Glob(filepath.Join(folder, "*.*")))
	if len(files) == 0 {
		t.Skip("../shared/samples is not beside this checkout")
	}
	for _, file := range files {
		name, raw := filepath.Base(file), string(must(os.ReadFile(file)))
		want, exact := "Hello", true
		switch {
		case strings.HasSuffix(name, ".html"):
			raw, want, exact = typedPart("text/html", raw), "Hi. I am fine. Thanks, Alex", false
		case strings.HasPrefix(name, "discourse-"):
			raw, want = typedPart("text/plain", raw), string(must(os.ReadFile(filepath.Join(folder, "expected", name))))
		case strings.HasPrefix(name, "crisp-"):
			want, _, _ = strings.Cut(strings.ReplaceAll(raw, "\r", ""), "\n\n")
			raw = typedPart("text/plain", raw)
		case name == "deltachat-allinkl-quote.eml":
			want = "It's 1.0."
		case name == "deltachat-gmx-quote.eml":
			want = "YIPPEEEEEE\n\nMulti-line"
		}
		reply := must(ReadReply([]byte(raw)))
		if !exact {
			reply.Text = strings.Join(strings.Fields(reply.Text), " ")
		}
		if reply.Text != strings.TrimSpace(want) || reply.Automatic || reply.Files != nil {
			t.Errorf("%s: the new text is %q, want %q; automatic %v, %d files", name, reply.Text, want, reply.Automatic, len(reply.Files))
		}
	}
}

func TestSampleAutomaticRepliesAndBouncesAreNobodysWord(t *testing.T) {
	for _, folder := range []string{"autoreplies", "bounces"} {
		eachSample(t, folder, func(t *testing.T, _ string, raw []byte, _ *Mail) {
			if !must(ReadReply(raw)).Automatic {
				t.Error("it was taken for a person's")
			}
		})
	}
}

// replyShapes are written after what these programs send. In each, the new text is "Approve\namount: 5".
func replyShapes() map[string]string {
	const (
		subject = "Decide: Offer [LWE G-" + someToken + "]"
		letter  = "Hello,\n\nReturn\namount: 9\n"
		said    = "Approve\namount: 5\n"
		page    = `<div dir="ltr">Approve<div>amount:&nbsp;5</div></div>`
	)
	text := func(body string) string { return typedPart("text/plain", body) }
	html := func(body string) string { return typedPart("text/html", body) }
	header := func(from, sent, to, about string) string {
		return text(said + "\n" + from + " Ann <ann@example.org>\n" + sent + " 2 March 2026 09:00\n" + to + " Gus\n" +
			about + " " + subject + "\n\n" + letter)
	}
	const outlookHeader = `<b>From:</b> ann@example.org &lt;ann@example.org&gt;<br><b>Sent:</b> Monday, March 2, 2026 9:00 AM<br>` +
		`<b>To:</b> Gus<br><b>Subject:</b> ` + subject
	return map[string]string{
		"Gmail": text(said + "\nOn Mon, Mar 2, 2026 at 9:00\u202fAM Ann Example <\nann@example.org> wrote:\n\n> Return\n"),
		"Gmail, HTML only": html(page + `<br><div class="gmail_quote gmail_quote_container"><div dir="ltr" class="gmail_attr">` +
			`On Mon, Mar 2, 2026 at 9:00 AM &lt;ann@example.org&gt; wrote:<br></div><blockquote class="gmail_quote">Return</blockquote></div>`),
		"Gmail with a signature": html(page + `<span class="gmail_signature_prefix">-- </span><br><div class="gmail_signature">Gus</div>`),
		"Gmail in German":        text(said + "\nAm Mo., 2. März 2026 um 09:00 Uhr schrieb Ann Example <\nann@example.org>:\n\n> Return\n"),
		"Gmail in Japanese":      text(said + "\n2026年3月2日(月) 9:00 <ann@example.org>:\n\n> Return\n"),
		"new Outlook": text(said + "\nGet Outlook for iOS<https://aka.ms/o0ukef>\n________________________________\n" +
			"From: ann@example.org <ann@example.org>\nSent: Monday, March 2, 2026 9:00 AM\nTo: Gus\nSubject: " + subject + "\n\n" + letter),
		"new Outlook, HTML only": html(`<style>P {margin-top:0}</style><div class="elementToProof">Approve</div><div class="elementToProof">` +
			`amount: 5</div><div id="Signature"><p>Gus</p></div><div id="appendonsend"></div><hr><div id="divRplyFwdMsg">` +
			outlookHeader + `</div><div>Return</div>`),
		"classic Outlook, HTML only": html(`<p class=MsoNormal>Approve<o:p></o:p></p><p class=MsoNormal>amount: 5</p><p><o:p>&nbsp;</o:p></p>` +
			`<div style="border:none;border-top:solid #E1E1E1 1.0pt"><p>` + outlookHeader + `</p></div><p>Return</p>`),
		"classic Outlook":      ofParts(text("Approve\n\namount: 5\n\n"), html(`<p class=MsoNormal>Approve</p><p class=MsoNormal>amount: 5</p>`)),
		"Outlook in French":    header("De\u00a0:", "Envoyé\u00a0:", "À\u00a0:", "Objet\u00a0:"),
		"Outlook in German":    header("Von:", "Gesendet:", "An:", "Betreff:"),
		"Outlook in Chinese":   header("发件人：", "发送时间：", "收件人：", "主题："),
		"Outlook in bold":      header("*Van:*", "*Verzonden:*", "*Aan:*", "*Onderwerp:*"),
		"Outlook in Hungarian": header("Feladó:", "Elküldve:", "Címzett:", "Tárgy:"),
		"Outlook in Welsh":     header("Oddi wrth:", "Anfonwyd:", "At:", "Pwnc:"),
		"below the quote":      text("On 2 Mar 2026, at 09:00, ann@example.org wrote:\n> Return\n\n" + said),
		"an unmarked quote":    text(said + "\nOn 2 Mar 2026, at 09:00, ann@example.org wrote:\n\n" + letter),
		"flowed":               "Content-Type: text/plain; format=flowed\n\nApprove\namount: \n5\n",
		"struck out":           html(`<div><s>Return</s> Approve</div><div>amount: 5</div>`),
		"behind a gateway": text("[You don't often get email from gus@example.org. Learn why this is important at https://aka.ms/x ]\n\n" +
			"CAUTION: This email originated from outside of the organization. Do not\nclick links or open attachments unless " +
			"you recognize the sender.\n" + said),
		"winmail.dat, text":           filePart("Content-Type: application/ms-tnef", winmailSaying(0x1000001e, []byte(said+"\x00"))),
		"winmail.dat beside the text": ofParts(text(said), filePart("Content-Type: application/ms-tnef", winmailSaying(0x1000001e, []byte(said)))),
		"winmail.dat, HTML":           filePart("Content-Type: application/ms-tnef", winmailSaying(0x10130102, []byte(page))),
		"winmail.dat, RTF": filePart("Content-Type: application/ms-tnef", winmailSaying(0x10090102, []byte("\x00\x00\x00\x00\x00\x00\x00\x00MELA"+
			"\x00\x00\x00\x00"+`{\rtf1\ansi{\fonttbl{\f0 Calibri;}}{\*\generator Word;}\pard Appr\'6fv\u101?\par amount: 5\par}`))),
	}
}

// winmailSaying is a winmail.dat whose message has one property.
func winmailSaying(tag uint32, value []byte) []byte {
	var properties []byte
	for _, n := range []uint32{1, tag, 1, uint32(len(value))} {
		properties = binary.LittleEndian.AppendUint32(properties, n)
	}
	return append([]byte("\x78\x9f\x3e\x22\x01\x00"), tnefAttribute(0x69003, append(properties, value...))...)
}

func TestTheNewTextIsFoundInWhatMailProgramsSend(t *testing.T) {
	for name, raw := range replyShapes() {
		if reply := must(ReadReply([]byte(raw))); reply.Text != "Approve\namount: 5" || reply.Files != nil {
			t.Errorf("%s: the new text is %q, with %d files", name, reply.Text, len(reply.Files))
		}
	}
}

func TestCompressedRTFIsRead(t *testing.T) {
	// The first example of [MS-OXRTFCP] section 3.1.
	rtf := must(hex.DecodeString("2d0000002b0000004c5a4675f1c5c7a703000a007263706731323542320af32068656c0900206277" +
		"05b06c647d0a800fa0"))
	raw := filePart("Content-Type: application/ms-tnef", winmailSaying(0x10090102, rtf))
	if got := must(ReadReply([]byte(raw))).Text; got != "hello world" {
		t.Errorf("it says %q", got)
	}
}

func TestFieldsThatLookLikeAHeaderAreNoQuote(t *testing.T) {
	const said = "Approve\nfrom: Berlin\nto: Paris\ndate: 2026-03-09\n\nAs Bob wrote:\nit is fine"
	if got := must(ReadReply([]byte(typedPart("text/plain", said)))).Text; got != said {
		t.Errorf("the new text is %q", got)
	}
}

func TestOnlyFilesThatThePersonAddedCount(t *testing.T) {
	large := make([]byte, 2*maxLogo)
	picture := func(id string, content []byte) string {
		return filePart("Content-Type: image/png; name="+id+".png\nContent-ID: <"+id+">", content)
	}
	reply := must(ReadReply([]byte(ofParts(
		typedPart("text/html", `<p>Done<img src="cid:scan"><img src="cid:logo"></p><blockquote><img src="cid:old"></blockquote>`),
		picture("scan", large), picture("logo", []byte("x")), picture("old", large),
		filePart("Content-Type: application/pdf\nContent-Disposition: inline; filename=inline.pdf", []byte("%PDF")),
		filePart("Content-Type: application/pdf", []byte("%PDF")),
		filePart("Content-Type: application/pkcs7-signature; name=smime.p7s", []byte("x")),
		filePart("Content-Type: application/ms-tnef; name=winmail.dat", winmail("Angebot.docx", []byte("PK"))),
	))))
	var names []string
	for _, file := range reply.Files {
		names = append(names, file.Name)
	}
	if want := []string{"scan.png", "inline.pdf", "attachment.pdf", "Angebot.docx"}; !slices.Equal(names, want) {
		t.Errorf("the files are %q, want %q", names, want)
	}
}

func TestAGuestsLetterCarriesItsFilesAndItsTokenComesBack(t *testing.T) {
	content := []byte("caf\xe9\n")
	raw := Letter{
		From: "ann@example.org", To: "gus@example.org", Subject: "Decide\r\nBcc: eve@example.org", Text: "Please decide.",
		HTML: "<p>Please decide.</p>", Token: someToken, ID: someToken + "00000001", Date: time.Now(),
		Files: []Attachment{{Name: "terms/März.txt", Content: content}}, Answers: "<a@b>\r\nBcc: eve@example.org",
	}.Bytes()
	letter := must(ReadReply(raw))
	if letter.Text != "Please decide." || len(letter.Files) != 1 || letter.Files[0].Name != "terms_März.txt" ||
		!bytes.Equal(letter.Files[0].Content, content) || bytes.Contains(raw, []byte("\nBcc")) {
		t.Errorf("the letter reads as %+v", letter)
	}
	for _, answer := range []string{
		"Subject: AW: " + letter.Subject + "\n\nYes",
		"In-Reply-To: " + letter.ID + "\n\nYes",
		"References: <x@y>,<lwe.g-" + someToken + "@lwe.invalid>\n\nYes",
		"Subject: Offer\n\nYes\n> Reference: LWE\n> G-" + strings.ToUpper(someToken),
	} {
		if got := must(ReadReply([]byte(answer))).Tokens; !slices.Equal(got, []string{someToken}) {
			t.Errorf("the tokens of %q are %q", answer, got)
		}
	}
}

func FuzzReadReply(f *testing.F) {
	for _, raw := range replyShapes() {
		f.Add([]byte(raw))
	}
	f.Add(append([]byte("\n"), winmailSaying(0x10090102, []byte("\x00\x00\x00\x00\x00\x00\x00\x00LZFu\x00\x00\x00\x00\x03\x00\x0a\x00"))...))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if reply, err := ReadReply(raw); err == nil && len(reply.Tokens) > maxTokens {
			t.Errorf("it has %d tokens", len(reply.Tokens))
		}
	})
}
