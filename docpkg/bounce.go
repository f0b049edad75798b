package docpkg

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/docpkg/internal/rfc822"
)

// BounceKind is what a mail server reports.
type BounceKind int

// The kinds of Bounce, worst first.
const (
	// Failed means that the server has given up.
	Failed BounceKind = iota
	// Delayed means that it is still trying.
	Delayed
	// Relayed means that it has delivered the mail, or passed it on.
	Relayed
)

// Bounce is a mail server's report on a mail. Anyone can forge one.
type Bounce struct {
	// Kind is the worst that is reported, and Recipients are those of whom it is, in lower case.
	Kind       BounceKind
	Recipients []string
	// Status is a code such as "5.1.1" (RFC 3463), if there is one. Said is the server's own words, on one line.
	Status, Said string
	// IDs are those of the letters that the report quotes, and Tag is the one in a quoted subject.
	IDs []string
	Tag string
}

const (
	maxSaid   = 500
	maxQuoted = 100
	maxReport = 64 << 10
)

var (
	daemonSender = regexp.MustCompile(`(?i)\bmail(er)?[-_. ]?daemon\b|^"?mail delivery (sub)?(system|service)`)
	postmaster   = regexp.MustCompile(`(?i)\bpostmaster@|microsoftexchange[0-9a-f]{32}@|^<>$`)
	// bounceSubject allows for a gateway's "[External]".
	bounceSubject = regexp.MustCompile(`(?i)^(\[[^]]*\] *)*(undeliver|returned mail|failure notice|non[- ]?deliver|` +
		`(mail |message )?(delivery (status|fail|has failed|delayed|report|notification|error)|not delivered)|` +
		`warning: (message|could not send)|unzustellbar|non remis|non recapitabile|no se puede entregar|onbestelbaar)`)
	delayWords = regexp.MustCompile(`(?i)\(delay\)|(been|is|delivery) delayed|warning (message )?only|only a warning|` +
		`will be retried|will (retry|keep trying|continue)|not yet been delivered`)
	failureWords = regexp.MustCompile(`(?i)permanent(ly| error| fail)|given up|giving up`)
	successWords = regexp.MustCompile(`(?i)successfully (delivered|relayed)|\((success|relay)\)`)
	// copyStart finds where a report in plain text begins to quote the mail.
	copyStart = regexp.MustCompile(`(?im)^\W*(-{2,}.*(cop(y|ie)|original|header|unsent|returned).*|` +
		`original message.*|(received|return-path|message-id|dkim-signature):.*)$`)
	statusCode    = regexp.MustCompile(`(?:^|[^\d.])([245]\.\d{1,3}\.\d{1,3})(?:$|[^\d.]|\.(?:$|\D))`)
	replyCode     = regexp.MustCompile(`(?:^|[\s'"(])([45])[0-7]\d[ :-]`)
	lineAddress   = regexp.MustCompile(`(?m)^[ \t*<]*[^\s<>@:]+@[^\s<>:;]+`)
	quotedSubject = regexp.MustCompile(`(?im)^[> \t]*subject:(.*(?:\n[ \t].*)*)`)
	reportField   = regexp.MustCompile(`(?im)^(original-recipient|final-recipient|action):`)
	htmlBreak     = regexp.MustCompile(`(?i)<(br|/p|/div|/tr)[^>]*>`)
	htmlTag       = regexp.MustCompile(`(?is)<style.*?</style>|<[^>]*>`)
)

type bounceSign int

const (
	noBounce bounceSign = iota
	maybeBounce
	surelyBounce
)

// bounceSigns judges by the header alone. A subject is not enough, as people write "Undeliverable" too; nor is a
// postmaster, who may be a person or a gateway that wraps mail.
func bounceSigns(h rfc822.Header) bounceSign {
	report := strings.ToLower(h.Param("content-type", "report-type"))
	isReport := h.Word("content-type") == "multipart/report"
	bySubject, byPostmaster := bounceSubject.MatchString(h.Text("subject")), postmaster.MatchString(h["from"])
	switch {
	case isReport && strings.HasSuffix(report, "delivery-status"):
		return surelyBounce
	case h.Has("x-lwe") || isReport && report != "":
		return noBounce
	case h.Has("x-failed-recipients") || daemonSender.MatchString(h["from"]),
		bySubject && (byPostmaster || hasNoReturnPath(h) || h.Word("auto-submitted") == "auto-replied"):
		return surelyBounce
	case isReport || byPostmaster || bySubject:
		return maybeBounce
	}
	return noBounce
}

// readBounce returns nil unless the mail with this header and these parts is a bounce.
func readBounce(h rfc822.Header, leaves []*rfc822.Part) *Bounce {
	report := slices.IndexFunc(leaves, func(p *rfc822.Part) bool {
		return strings.HasSuffix(p.Type, "delivery-status")
	})
	sign := bounceSigns(h)
	if sign == noBounce && report < 0 {
		return nil
	}
	words := ownWords(leaves)
	namesError := postmaster.MatchString(h["from"]) && replyCode.MatchString(words) && statusCode.MatchString(words)
	if sign != surelyBounce && report < 0 && !namesError {
		return nil
	}
	fields := words // Amazon WorkMail puts the fields of a report in its text
	if report >= 0 {
		fields = reportText(leaves[report])
	}
	b := readReport(fields)
	if b == nil {
		b = &Bounce{Kind: kindInWords(h.Text("subject") + "\n" + words)}
	}
	if len(b.Recipients) == 0 {
		b.Recipients = recipientsInWords(h, words)
	}
	b.Said = cutBytes(rfc822.OneLine(cmp.Or(b.Said, diagnosis(words))), maxSaid)
	b.Status = cmp.Or(b.Status, findStatus(b.Said), findStatus(words))
	b.quote(h, leaves)
	return b
}

func reportText(part *rfc822.Part) string {
	return strings.ReplaceAll(cutBytes(part.Text(), maxReport), "\r", "")
}

// ownWords returns the first text of a bounce, without the mail that it quotes.
func ownWords(leaves []*rfc822.Part) string {
	for _, leaf := range leaves {
		if !leaf.IsText() {
			continue
		}
		text := reportText(leaf)
		if leaf.Type == "text/html" {
			text = html.UnescapeString(htmlTag.ReplaceAllString(htmlBreak.ReplaceAllString(text, "\n"), ""))
		}
		if at := copyStart.FindStringIndex(text); at != nil {
			text = text[:at[0]]
		}
		if strings.TrimSpace(text) != "" {
			return text
		}
	}
	return ""
}

// readReport reads the fields for each recipient (RFC 3464 section 2.3), and returns nil if there are none.
func readReport(text string) *Bounce {
	var b *Bounce
	for block := range strings.SplitSeq(text, "\n\n") {
		if !reportField.MatchString(block) {
			continue
		}
		fields, _ := rfc822.SplitHeader([]byte(strings.TrimSpace(block)))
		kind, known := actionKind(fields.Word("action"))
		if !known || b != nil && kind > b.Kind {
			continue
		}
		if b == nil || kind < b.Kind {
			said := fields["diagnostic-code"]
			if _, after, typed := strings.Cut(said, ";"); typed {
				said = after
			}
			b = &Bounce{Kind: kind, Status: findStatus(fields["status"]), Said: said}
		}
		// The address that we wrote to matters more than the one that it was forwarded to.
		if found := rfc822.FindAddresses(fields["original-recipient"] + " " + fields["final-recipient"]); found != nil {
			b.Recipients = appendNew(b.Recipients, found[0])
		}
	}
	return b
}

func actionKind(action string) (kind BounceKind, known bool) {
	switch action {
	case "failed", "failure":
		return Failed, true
	case "delayed":
		return Delayed, true
	case "delivered", "relayed", "expanded":
		return Relayed, true
	}
	return Failed, false
}

func kindInWords(words string) BounceKind {
	switch {
	case failureWords.MatchString(words):
	case delayWords.MatchString(words):
		return Delayed
	case successWords.MatchString(words) && !replyCode.MatchString(words):
		return Relayed
	}
	return Failed
}

// recipientsInWords prefers addresses that start a line, which is how Exim, qmail and Gmail list them.
func recipientsInWords(h rfc822.Header, words string) []string {
	if listed := h.Addresses("x-failed-recipients"); listed != nil {
		return listed
	}
	others := append(h.Addresses("to"), h.Addresses("from")...)
	for _, text := range []string{strings.Join(lineAddress.FindAllString(words, maxQuoted), " "), words} {
		var found []string
		for _, address := range rfc822.FindAddresses(text) {
			if !slices.Contains(others, address) && !postmaster.MatchString(address) {
				found = appendNew(found, address)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// diagnosis returns the rest of the paragraph from the first SMTP reply code, or else all the words.
func diagnosis(words string) string {
	if at := replyCode.FindStringSubmatchIndex(words); at != nil {
		words, _, _ = strings.Cut(words[at[2]:], "\n\n")
	}
	return words
}

func findStatus(text string) string {
	if match := statusCode.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	if match := replyCode.FindStringSubmatch(text); match != nil {
		return match[1] + ".0.0"
	}
	return ""
}

// quote finds the ids and the tag of the letter that bounced, wherever the server repeats them.
func (b *Bounce) quote(h rfc822.Header, leaves []*rfc822.Part) {
	b.Tag, _ = findTag(h.Text("subject"))
	text := h["references"] + " " + h["in-reply-to"]
	for _, leaf := range leaves {
		if len(text) < 4*maxReport && (leaf.Message != nil || !strings.HasPrefix(leaf.Type, "image/")) {
			text += "\n" + reportText(leaf)
		}
	}
	for _, match := range idPattern.FindAllStringSubmatch(text, maxQuoted) {
		b.IDs = appendNew(b.IDs, strings.ToLower(match[1]+match[2]))
	}
	for _, match := range quotedSubject.FindAllStringSubmatch(text, maxQuoted) {
		if b.Tag == "" {
			b.Tag, _ = findTag(rfc822.Header{"subject": match[1]}.Text("subject"))
		}
	}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
