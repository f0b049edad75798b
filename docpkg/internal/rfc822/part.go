package rfc822

import (
	"bytes"
	"fmt"
	"strings"

	"example.org/lwe/docpkg/internal/fault"
)

const (
	maxMail  = 128 << 20
	maxDepth = 32
	maxParts = 2000
	// maxDecoded bounds all decoded content, as a multiple of the mail's size: each layer of encoding is a copy.
	maxDecoded = 6
	maxText    = 256 << 10
)

// Part is a mail, or one of its parts (RFC 2045, RFC 2046).
type Part struct {
	Header Header
	// Type is the media type in lower case, and Name the file name, if there is one.
	Type, Name string
	// Content has the transfer encoding undone, and nothing else. It is nil in a container.
	Content []byte
	// Parts are those of a container: a multipart, or a winmail.dat.
	Parts []*Part
	// Message is set if Content is a mail.
	Message *Part

	container bool
}

// Parse reads a mail, or the start of one. The result may share memory with raw. The only error is fault.ErrLimit.
func Parse(raw []byte) (*Part, error) {
	if len(raw) > maxMail {
		return nil, fmt.Errorf("%w (a mail may have %d MiB)", fault.ErrLimit, maxMail>>20)
	}
	p := parser{room: maxDecoded*len(raw) + 1<<20}
	root := p.part(SkipPreface(raw), "text/plain", 0)
	if p.err != nil {
		return nil, p.err
	}
	return root, nil
}

// SkipPreface drops what a saved mail may have before its header: a byte order mark, empty lines, an mbox line.
func SkipPreface(raw []byte) []byte {
	raw = bytes.TrimLeft(bytes.TrimPrefix(raw, []byte("\ufeff")), "\r\n")
	if bytes.HasPrefix(bytes.TrimPrefix(raw, []byte(">")), []byte("From ")) && fieldName(raw) == "" {
		_, raw, _ = bytes.Cut(raw, []byte("\n"))
	}
	return raw
}

type parser struct {
	parts int
	room  int
	err   error
}

// admit counts a part against the limits.
func (p *parser) admit(depth int) bool {
	switch p.parts++; {
	case p.err != nil:
	case depth > maxDepth || p.room < 0:
		p.err = fmt.Errorf("%w (a mail may have %d levels of parts, and %d layers of encoding)",
			fault.ErrLimit, maxDepth, maxDecoded)
	case p.parts > maxParts:
		p.err = fmt.Errorf("%w (a mail may have %d parts)", fault.ErrLimit, maxParts)
	}
	return p.err == nil
}

func (p *parser) part(raw []byte, defaultType string, depth int) *Part {
	if !p.admit(depth) {
		return nil
	}
	header, body := SplitHeader(raw)
	part := &Part{Header: header, Type: header.Word("content-type"), Name: header.FileName(), Content: body}
	if !strings.Contains(part.Type, "/") {
		part.Type = defaultType
	}
	isMultipart := strings.HasPrefix(part.Type, "multipart/")
	// A multipart has no encoding of its own, whatever it claims; but some gateways do encode one.
	if isMultipart && p.split(part, depth) {
		return part
	}
	switch header.Word("content-transfer-encoding") {
	case "base64":
		part.Content = decodeBase64(body)
		p.room -= len(part.Content)
	case "quoted-printable":
		part.Content = decodeQuotedPrintable(body)
		p.room -= len(part.Content)
	}
	if isMultipart {
		if p.split(part, depth) {
			return part
		}
		part.Type = "text/plain"
	}
	p.open(part, depth)
	return part
}

// open looks inside a part that is a mail or a winmail.dat.
func (p *parser) open(part *Part, depth int) {
	switch {
	case bytes.HasPrefix(part.Content, []byte(tnefSignature)):
		for file := range tnefFiles(part.Content) {
			if !p.admit(depth + 1) {
				return
			}
			p.open(file, depth+1)
			part.Parts = append(part.Parts, file)
		}
		part.Content, part.container = nil, true
	case part.Type == "message/rfc822" || part.Type == "message/global" ||
		strings.HasSuffix(strings.ToLower(part.Name), ".eml") || !part.IsText() && looksLikeMail(part.Content):
		part.Message = p.part(SkipPreface(part.Content), "text/plain", depth+1)
	}
}

func looksLikeMail(content []byte) bool {
	header, _ := SplitHeader(SkipPreface(content[:min(len(content), 64<<10)]))
	return header.Has("from") && header.Has("content-type")
}

// split finds the parts of a multipart, and reports whether it has any. The closing boundary may be missing.
func (p *parser) split(part *Part, depth int) bool {
	delimiter := []byte("--" + part.Header.Param("content-type", "boundary"))
	if len(delimiter) == 2 {
		delimiter = guessDelimiter(part.Content)
	}
	_, rest, more := cutDelimiter(part.Content, delimiter)
	if !more {
		return false
	}
	defaultType := "text/plain"
	if part.Type == "multipart/digest" {
		defaultType = "message/rfc822"
	}
	for more && p.err == nil {
		var raw []byte
		raw, rest, more = cutDelimiter(rest, delimiter)
		part.Parts = append(part.Parts, p.part(raw, defaultType, depth+1))
	}
	part.Content, part.container = nil, true
	return true
}

func guessDelimiter(body []byte) []byte {
	for line := range bytes.Lines(body) {
		if line = bytes.TrimSpace(line); len(line) > 2 && bytes.HasPrefix(line, []byte("--")) {
			return line
		}
	}
	return []byte("--")
}

// cutDelimiter cuts at the next delimiter line (RFC 2046 section 5.1.1), and reports whether a part follows it.
func cutDelimiter(body, delimiter []byte) (before, after []byte, more bool) {
	at := 0
	for line := range bytes.Lines(body) {
		if tail, ok := bytes.CutPrefix(line, delimiter); ok {
			if tail = bytes.TrimSpace(tail); len(tail) == 0 || string(tail) == "--" {
				before = bytes.TrimSuffix(bytes.TrimSuffix(body[:at], []byte("\n")), []byte("\r"))
				return before, body[at+len(line):], len(tail) == 0
			}
		}
		at += len(line)
	}
	return body, nil, false
}

// IsText reports whether the part is something that the sender wrote, rather than attached.
func (p *Part) IsText() bool {
	return (p.Type == "text/plain" || p.Type == "text/html") && p.Name == "" &&
		p.Header.Word("content-disposition") != "attachment"
}

// Text returns the start of the content as text.
func (p *Part) Text() string {
	return ToUTF8(p.Content[:min(len(p.Content), maxText)], p.Header.Param("content-type", "charset"))
}

// Leaves returns the parts that are no containers, in order. An attached mail is one leaf.
func (p *Part) Leaves() []*Part {
	if !p.container {
		return []*Part{p}
	}
	var leaves []*Part
	for _, child := range p.Parts {
		leaves = append(leaves, child.Leaves()...)
	}
	return leaves
}
