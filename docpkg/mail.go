package docpkg

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"example.org/lwe/docpkg/internal/pgp"
	"example.org/lwe/docpkg/internal/rfc822"
)

// Mail is what LWE needs of a received mail. Only the content of a package is proof of anything.
type Mail struct {
	// From and To are bare addresses in lower case.
	From    string
	To      []string
	Subject string
	// Tag is the thread id in the subject, or in that of a wrapped mail.
	Tag string
	// Tagged says that this mail, or one that it wraps, has LWE's tag or header. Replies keep the tag.
	Tagged bool
	// Automatic says that no person wrote the mail.
	Automatic bool
	// Date is zero if it is missing or unreadable.
	Date time.Time
	// Packages are for Unpack: each one once, without armour. A bounce has none.
	Packages [][]byte
	// Attachments are the other files. An attached mail is one file; a winmail.dat gives the files inside it.
	Attachments []Attachment
	Bounce      *Bounce
}

// Attachment is a file in a mail. Its Name is as the sender gave it: pass it through CleanFileName.
type Attachment struct {
	Name, Type string
	Content    []byte
}

// maxMessages bounds the OpenPGP messages in a mail, since a look into a compressed one takes milliseconds.
const maxMessages = 200

var (
	tagPattern = regexp.MustCompile(`(?i)\[LWE(?: ([0-9A-Z_-]+))?\]`)
	idPattern  = regexp.MustCompile(`(?i)(?:\blwe\.([0-9a-f]+)@|\bX-LWE: *([0-9a-f]+)\b)`)
)

// ReadMail reads any mail, however malformed. The only error is ErrLimit. The result may share memory with raw.
func ReadMail(raw []byte) (*Mail, error) {
	root, err := rfc822.Parse(raw)
	if err != nil {
		return nil, err
	}
	h := root.Header
	m := &Mail{To: h.Addresses("to"), Subject: h.Text("subject"), Date: h.Date()}
	if from := h.Addresses("from"); len(from) > 0 {
		m.From = from[0]
	}
	s := search{mail: m}
	s.message(root, true)
	if s.messages > maxMessages {
		return nil, overLimit("a mail", maxMessages, "OpenPGP messages")
	}
	if len(m.Packages) > 0 {
		m.Bounce = nil // one that was attached beside a package
	}
	m.Automatic = isAutomatic(h) || m.Bounce != nil
	return m, nil
}

// search goes through a mail and the mails inside it.
type search struct {
	mail *Mail
	// sign says that something so far speaks of a package: a tag, a name, a media type or the marker.
	sign     bool
	messages int
}

func (s *search) message(message *rfc822.Part, outermost bool) {
	if tag, found := findTag(message.Header.Text("subject")); found || message.Header.Has("x-lwe") {
		s.mail.Tagged, s.sign = true, true
		if s.mail.Tag == "" {
			s.mail.Tag = tag
		}
	}
	leaves := message.Leaves()
	if bounce := readBounce(message.Header, leaves); bounce != nil {
		if s.mail.Bounce == nil {
			s.mail.Bounce = bounce
		}
		return
	}
	s.sign = s.sign || slices.ContainsFunc(leaves, speaksOfPackage)
	for i, leaf := range leaves {
		// PGP/MIME puts its message after a version part (RFC 3156), an order that outlasts a provider's reshaping.
		isPGPMIME := i > 0 && isVersionPart(leaves[i-1]) && !isLabelled(leaf)
		if leaf.Message != nil {
			s.message(leaf.Message, false)
		} else if !isPGPMIME && s.takePackages(leaf) {
			continue
		}
		if outermost && !leaf.IsText() {
			s.mail.Attachments = append(s.mail.Attachments, Attachment{leaf.Name, leaf.Type, leaf.Content})
		}
	}
}

// takePackages adds the packages that a part holds, and reports whether it has any.
func (s *search) takePackages(part *rfc822.Part) bool {
	if s.isPackage(part.Content, part, false) {
		s.add(part.Content)
		return true
	}
	found := false
	for _, block := range pgp.Dearmour(pgp.MessageArmour, part.Content) {
		if s.isPackage(block, part, true) {
			s.add(block)
			found = true
		}
	}
	// A package that is damaged at its very start must be reported, unlike a scanner's notice under its name.
	if !found && isLabelled(part) && !utf8.Valid(part.Content) {
		s.add(part.Content)
		return true
	}
	return found
}

func (s *search) add(data []byte) {
	known := func(other []byte) bool { return bytes.Equal(other, data) }
	if !slices.ContainsFunc(s.mail.Packages, known) {
		s.mail.Packages = append(s.mail.Packages, data)
	}
}

// isPackage looks inside a message that is only signed. An encrypted one may be anything, and counts unless it is
// presented as ordinary OpenPGP in a mail that shows no sign of LWE.
func (s *search) isPackage(data []byte, part *rfc822.Part, armoured bool) bool {
	if !pgp.MayBeMessage(data) {
		return false
	}
	if s.messages++; s.messages > maxMessages {
		return false
	}
	encrypted, name, start := pgp.Sniff(data)
	if !encrypted {
		return isArchive(name, start)
	}
	file := strings.ToLower(part.Name)
	ordinary := armoured || strings.HasSuffix(file, ".gpg") || strings.HasSuffix(file, ".pgp")
	return s.sign || !ordinary
}

func isVersionPart(part *rfc822.Part) bool {
	return part.Type == "application/pgp-encrypted" && len(part.Content) < 100
}

// isLabelled also finds the name that a gateway extended, as in "order.lwe.bin".
func isLabelled(part *rfc822.Part) bool {
	return part.Type == mediaType || strings.Contains(strings.ToLower(part.Name)+".", extension+".")
}

func speaksOfPackage(part *rfc822.Part) bool {
	return isLabelled(part) || part.IsText() && strings.Contains(rfc822.OneLine(part.Text()), marker)
}

// findTag returns the last tag, since a subject may quote another.
func findTag(subject string) (tag string, found bool) {
	matches := tagPattern.FindAllStringSubmatch(subject, -1)
	if matches == nil {
		return "", false
	}
	return matches[len(matches)-1][1], true
}

// isAutomatic knows RFC 3834, and the headers that Exchange, iCloud and others send instead.
func isAutomatic(h rfc822.Header) bool {
	submitted := h.Word("auto-submitted")
	suppress := h.Word("x-auto-response-suppress")
	return submitted != "" && submitted != "no" || suppress != "" && suppress != "none" || hasNoReturnPath(h) ||
		h.Word("content-type") == "multipart/report" ||
		slices.Contains([]string{"bulk", "junk", "auto_reply"}, h.Word("precedence")) ||
		slices.ContainsFunc([]string{
			"x-ms-exchange-inbox-rules-loop", "x-apple-action", "x-autoreply", "x-autorespond",
		}, h.Has)
}

func hasNoReturnPath(h rfc822.Header) bool {
	return h.Has("return-path") && strings.Trim(h["return-path"], "<> ") == ""
}
