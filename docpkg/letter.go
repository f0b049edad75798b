package docpkg

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"mime/quotedprintable"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg/internal/rfc822"
)

const (
	mediaType = "application/x-lwe"
	extension = ".lwe"
	// marker is in the text of every mail with a package, and outlasts the loss of headers and names.
	marker = "Sent with LWE (Local Workflow Engine)."

	maxSubject        = 400
	maxTag            = 48
	maxLetterID       = 128
	maxAttachmentName = 56
)

// Letter is a mail to be sent. No value can add a header, or break out of its own.
type Letter struct {
	From, To, Subject, Text string
	// Tag is a short thread id of letters, digits, - and _, or empty. The subject ends with "[LWE Tag]".
	Tag string
	// ID is hex, and comes back in Bounce.IDs in lower case.
	ID   string
	Date time.Time
	// Automatic asks the recipient's mail system to send no out-of-office reply.
	Automatic bool
	// Name is that of the attachment, without ".lwe".
	Name string
	// Package is the attachment. Without one, the letter is plain text.
	Package []byte
	// HTML is the same as Text, for mail programs that prefer it. Files are ordinary attachments. Both are for a
	// letter without a package.
	HTML  string
	Files []Attachment
	// Token is a guest's, of TokenLength hex digits. It takes the place of Tag, and comes back in Reply.Tokens.
	Token string
	// Answers is the Reply.ID of the mail that this one answers.
	Answers string
}

// Bytes returns the mail (RFC 5322), the same bytes each time. It is 7-bit, unless an address has letters outside
// ASCII before its @ (RFC 6532).
func (l Letter) Bytes() []byte {
	var b bytes.Buffer
	b.Grow(len(l.Package)*138/100 + len(l.Text) + 2048)
	if len(l.Package) == 0 {
		id := l.id()
		l.writeHeader(&b, id)
		l.writeOrdinary(&b, "=_lwe_"+cutBytes(id, 32))
		return b.Bytes()
	}
	_ = l.Stream(&b, func(w io.Writer) error { // a buffer takes every write
		_, err := w.Write(l.Package)
		return err
	})
	return b.Bytes()
}

// Stream writes what Bytes would return if Package were what pack writes, and holds little of it in memory.
// The letter needs an ID.
func (l Letter) Stream(w io.Writer, pack func(io.Writer) error) error {
	var b bytes.Buffer
	id := l.id()
	l.writeHeader(&b, id)
	// Neither quoted-printable nor base64 can hold "=_".
	boundary := "=_lwe_" + cutBytes(id, 32)
	rfc822.WriteField(&b, "Content-Type", "multipart/mixed;", `boundary="`+boundary+`"`)
	b.WriteString("\r\n--" + boundary + "\r\n")
	writeText(&b, strings.TrimRight(l.Text, "\r\n")+"\n\n"+marker+"\n")
	b.WriteString("\r\n--" + boundary + "\r\n")
	writeFileHeader(&b, mediaType, l.attachmentName())
	encoder := &lineEncoder{to: w, lines: &b}
	if err := pack(encoder); err != nil {
		return err
	}
	writeLines(&b, encoder.rest)
	b.WriteString("--" + boundary + "--\r\n")
	_, err := b.WriteTo(w)
	return err
}

func (l Letter) id() string {
	if id := cutBytes(keepOnly(strings.ToLower(l.ID), hexDigits), maxLetterID); id != "" {
		return id
	}
	h := sha256.New()
	fmt.Fprintf(h, "%q %q %q %q %d ", l.From, l.To, l.Subject, l.Text, l.Date.UnixNano())
	h.Write(l.Package)
	return fmt.Sprintf("%x", h.Sum(nil)[:16])
}

func (l Letter) writeHeader(b *bytes.Buffer, id string) {
	from, domain := rfc822.FormatAddress(l.From)
	to, _ := rfc822.FormatAddress(l.To)
	tag := strings.TrimSpace("[LWE "+cutBytes(keepOnly(l.Tag, idLetters), maxTag)) + "]"
	references := []string{"<lwe." + id + "@lwe.invalid>"}
	if token := keepOnly(strings.ToLower(l.Token), hexDigits); len(token) == TokenLength {
		tag = "[" + TokenMark(token) + "]"
		references = append([]string{"<lwe.g-" + token + "@lwe.invalid>"}, references...)
	}
	b.WriteString(dateField(l.Date))
	rfc822.WriteField(b, "From", from...)
	rfc822.WriteField(b, "To", to...)
	rfc822.WriteField(b, "Subject", append(rfc822.FormatText(cutBytes(l.Subject, maxSubject)), tag)...)
	rfc822.WriteField(b, "Message-ID", "<lwe."+id+"@"+domain+">")
	if answered := messageID.FindString(l.Answers); answered != "" {
		rfc822.WriteField(b, "In-Reply-To", answered)
		references = append(references, answered)
	}
	rfc822.WriteField(b, "References", references...)
	rfc822.WriteField(b, "X-LWE", id)
	if l.Automatic {
		rfc822.WriteField(b, "Auto-Submitted", "auto-generated") // RFC 3834
		// Exchange would take "All" to mean bounces too.
		rfc822.WriteField(b, "X-Auto-Response-Suppress", "OOF, AutoReply, RN, NRN")
	}
	rfc822.WriteField(b, "MIME-Version", "1.0")
}

func dateField(t time.Time) string { return "Date: " + t.Format(time.RFC1123Z) + "\r\n" }

// writeOrdinary writes the body of a letter without a package.
func (l Letter) writeOrdinary(b *bytes.Buffer, boundary string) {
	if len(l.Files) > 0 {
		rfc822.WriteField(b, "Content-Type", "multipart/mixed;", `boundary="`+boundary+`"`)
		b.WriteString("\r\n--" + boundary + "\r\n")
	}
	if inner := "=_alt" + boundary; l.HTML == "" {
		writeText(b, l.Text)
	} else {
		rfc822.WriteField(b, "Content-Type", "multipart/alternative;", `boundary="`+inner+`"`)
		b.WriteString("\r\n--" + inner + "\r\n")
		writeText(b, l.Text)
		b.WriteString("\r\n--" + inner + "\r\n")
		writeTyped(b, "text/html", l.HTML)
		b.WriteString("\r\n--" + inner + "--\r\n")
	}
	for _, file := range l.Files {
		b.WriteString("\r\n--" + boundary + "\r\n")
		name := CleanFileName(strings.ReplaceAll(file.Name, "/", "_"))
		writeFileHeader(b, typeOfFile(name), name)
		writeLines(b, file.Content)
	}
	if len(l.Files) > 0 {
		b.WriteString("\r\n--" + boundary + "--\r\n")
	}
}

func writeText(b *bytes.Buffer, text string) { writeTyped(b, "text/plain", text) }

func writeTyped(b *bytes.Buffer, kind, text string) {
	b.WriteString("Content-Type: " + kind + "; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n")
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(text, "\ufffd"))
	w := quotedprintable.NewWriter(b)
	_, _ = w.Write([]byte(strings.TrimSuffix(text, "\n") + "\n")) // a buffer takes every write
	_ = w.Close()
}

func (l Letter) attachmentName() string {
	if l.Name == "" {
		return "package" + extension
	}
	return cutBytes(CleanFileName(strings.ReplaceAll(l.Name, "/", "_")), maxAttachmentName) + extension
}

func writeFileHeader(b *bytes.Buffer, kind, name string) {
	rfc822.WriteField(b, "Content-Type", kind+";", `name="`+rfc822.PlainName(name)+`"`)
	rfc822.WriteField(b, "Content-Disposition", append([]string{"attachment;"}, rfc822.FormatFileName(name)...)...)
	b.WriteString("Content-Transfer-Encoding: base64\r\n\r\n")
}

// Redate returns a mail from Letter.Bytes with a new Date, since some servers refuse a stale one.
// Every other byte stays as it is.
func Redate(raw []byte, now time.Time) []byte {
	at := 0
	for line := range bytes.Lines(raw) {
		if len(bytes.TrimSpace(line)) == 0 {
			break
		}
		if bytes.HasPrefix(line, []byte("Date:")) {
			return slices.Concat(raw[:at], []byte(dateField(now)), raw[at+len(line):])
		}
		at += len(line)
	}
	return slices.Concat([]byte(dateField(now)), raw)
}
