package docpkg

import (
	"strings"

	"example.org/lwe/docpkg/internal/rfc822"
)

// Hint says whether a mail is worth fetching.
type Hint int

// The results of Glance.
const (
	// Unrelated mail is the person's own, and is left alone.
	Unrelated Hint = iota
	// Unsure asks for a second Glance, at the first 64 KB.
	Unsure
	// Related mail is fetched whole, for ReadMail.
	Related
)

// Glance judges a mail by its header or, if peeked, by its first 64 KB. In that case it is never Unsure.
//
// It reads the fields From, Subject, References, In-Reply-To, Message-ID, X-LWE, Return-Path, Auto-Submitted,
// X-Failed-Recipients, Content-Type and Content-Disposition.
func Glance(head []byte, peeked bool) Hint {
	h, _ := rfc822.SplitHeader(rfc822.SkipPreface(head))
	switch {
	case headerIsRelated(h), peeked && startIsRelated(head):
		return Related
	case !peeked && mayHaveAttachment(h):
		return Unsure
	}
	return Unrelated
}

func headerIsRelated(h rfc822.Header) bool {
	return h.Has("x-lwe") || tagPattern.MatchString(h.Text("subject")) ||
		idPattern.MatchString(h["references"]+" "+h["in-reply-to"]+" "+h["message-id"]) ||
		bounceSigns(h) != noBounce
}

// mayHaveAttachment includes multipart/alternative, where Apple Mail puts files, and a header that came back empty.
func mayHaveAttachment(h rfc822.Header) bool {
	kind := h.Word("content-type")
	isText := kind == "" || strings.HasPrefix(kind, "text/")
	return len(h) == 0 || !isText || h.FileName() != "" || h.Word("content-disposition") == "attachment"
}

func startIsRelated(head []byte) bool {
	root, err := rfc822.Parse(head)
	if err != nil {
		return false
	}
	s := search{mail: &Mail{}}
	s.message(root, true)
	if b := s.mail.Bounce; b != nil && (b.IDs != nil || b.Tag != "") {
		return true
	}
	return s.sign || len(s.mail.Packages) > 0
}
