package practice

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/emersion/go-message/mail"

	"example.org/lwe/docpkg"
)

// maxAttached is what a guest may attach to one reply: the usual limit of a mail.
const maxAttached = 25 << 20

// Mail is one that a player would find in their inbox.
type Mail struct {
	// Number counts the session's mail from 1.
	Number  int       `json:"number"`
	At      time.Time `json:"at"`
	From    string    `json:"from"`
	To      string    `json:"to"`
	Subject string    `json:"subject"`
	Text    string    `json:"text"`
	// Package says that it carries a document for the recipient's LWE. Files are its other attachments.
	Package bool                `json:"package"`
	Files   []docpkg.Attachment `json:"-"`
	// Answers holds what each button of a guest's letter puts into a reply. Its first line is the outcome.
	Answers []string `json:"answers,omitempty"`

	// housekeeping says that the recipient's LWE files it away unseen.
	housekeeping bool
}

var replyButton = regexp.MustCompile(`href="(mailto:[^"]*)"`)

// readMail reads a mail as a mail program would. It comes from one of the session's engines, or from [Session.Reply].
func readMail(raw []byte) (m Mail, err error) {
	reader, err := mail.CreateReader(bytes.NewReader(raw))
	if err != nil {
		return m, err
	}
	m.Subject, _ = reader.Header.Subject() // What cannot be decoded is given as it is.
	m.At, _ = reader.Header.Date()
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil {
			return m, err
		}
		if err := m.add(part); err != nil {
			return m, err
		}
	}
}

func (m *Mail) add(part *mail.Part) error {
	var name string
	if header, attached := part.Header.(*mail.AttachmentHeader); attached {
		name, _ = header.Filename() // A file without a name gets one below.
		if name = docpkg.CleanFileName(name); strings.HasSuffix(name, ".lwe") {
			m.Package, m.housekeeping = true, name == "note.lwe"
			return nil
		}
	}
	content, err := io.ReadAll(part.Body)
	switch {
	case name != "":
		m.Files = append(m.Files, docpkg.Attachment{Name: name, Content: content})
	case strings.HasPrefix(part.Header.Get("Content-Type"), "text/html"):
		for _, button := range replyButton.FindAllSubmatch(content, -1) {
			if link, err := url.Parse(html.UnescapeString(string(button[1]))); err == nil {
				m.Answers = append(m.Answers, plainLines(link.Query().Get("body")))
			}
		}
	default:
		m.Text = plainLines(string(content))
	}
	return err
}

func plainLines(text string) string {
	return strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}

// Reply answers a letter in its recipient's name, with some files of this computer attached.
func (s *Session) Reply(letter Mail, text string, files ...string) error {
	var header mail.Header
	header.SetDate(s.Now())
	header.Set("From", letter.To)
	header.Set("To", letter.From)
	header.SetSubject("Re: " + letter.Subject)
	if err := header.GenerateMessageIDWithHostname(domain[1:]); err != nil {
		return err
	}
	var raw bytes.Buffer
	w, err := mail.CreateWriter(&raw, header)
	if err != nil {
		return err
	}
	var plain mail.InlineHeader
	plain.SetContentType("text/plain", map[string]string{"charset": "utf-8"})
	body, err := w.CreateSingleInline(plain)
	if err == nil {
		err = fill(body, []byte(text+"\n"))
	}
	if err := errors.Join(err, attach(w, files), w.Close()); err != nil {
		return err
	}
	return s.hold(func() error { return s.post.deliver(letter.To, letter.From, raw.Bytes()) })
}

func attach(w *mail.Writer, files []string) error {
	room := int64(maxAttached)
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil || !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a file that can be attached; check its name", file)
		}
		if room -= info.Size(); room < 0 {
			return fmt.Errorf("a mail takes at most %d MB of files; attach smaller ones", maxAttached>>20)
		}
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		var header mail.AttachmentHeader
		header.SetContentType("application/octet-stream", nil)
		header.SetFilename(filepath.Base(file))
		part, err := w.CreateAttachment(header)
		if err == nil {
			err = fill(part, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func fill(part io.WriteCloser, content []byte) error {
	_, err := part.Write(content)
	return errors.Join(err, part.Close())
}
