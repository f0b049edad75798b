package docpkg

import (
	"cmp"
	"net/mail"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg/internal/quote"
	"example.org/lwe/docpkg/internal/rfc822"
)

// TokenLength is the number of hex digits in a guest's token.
const TokenLength = 20

const (
	maxTokens = 20
	// maxLogo is the size up to which a picture in the text is taken for part of a signature.
	maxLogo = 50 << 10
)

var (
	// tokenPattern also finds the token at the start of a letter's id, and one that a quote has wrapped.
	tokenPattern = regexp.MustCompile(`(?i)\blwe(?:[\s>\x{a0}.]{1,12}g-([0-9a-f]{20})\b|\.([0-9a-f]{20})[0-9a-f]{8}@)`)
	messageID    = regexp.MustCompile(`<[!-;=?-~]{3,200}>`)
	awaySubject  = regexp.MustCompile(`(?i)^(\[[^]]*\] *)*(auto(matic|mated)?[- ]?(reply|response)|out of (the )?office|` +
		`automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica|` +
		`resposta automática|automatisch antwoord|autosvar|read|gelesen|lu)( autoreply)? ?:`)
	// trimming is a part that a mail program adds by itself.
	trimming = regexp.MustCompile(`(?i)^(application/((x-)?pkcs7-signature|pgp-signature|pgp-keys|applefile)|text/(x-)?vcard|` +
		`text/(watch-html|x-amp-html|vnd\.google\.email-reaction\+json)) | ATT\d{5}\.(txt|htm)$`)
)

// TokenMark returns a token as it stands in a letter's subject, and should stand in its text.
func TokenMark(token string) string { return "LWE G-" + token }

// Reply is an ordinary mail, read as a person's answer. Nothing in it is proof of anything.
type Reply struct {
	// From is empty unless the mail names exactly one author. Sender is whoever else it says has sent it for them.
	From, Sender string
	// To lists the addresses to which it was written, copied or delivered.
	To      []string
	Subject string
	// ID is its Message-ID.
	ID string
	// Arrived is when the last server got it or, failing that, its Date.
	Arrived time.Time
	// Tokens are those of the guests' letters that it mentions, the likeliest first.
	Tokens []string
	// Automatic says that no person wrote it. Bulk says that it comes from a mailing list, or is marked as spam.
	Automatic, Bulk bool
	// Bounce says that it is a mail server's report. Tagged says that it is, or answers, a mail from LWE.
	Bounce, Tagged bool
	// Text is what is new in it: no quote, no signature that is marked as one, and no gateway's banner.
	Text string
	// Files leaves out what a mail program adds by itself, and the pictures of quotes and signatures.
	Files []Attachment
}

// ReadReply reads any mail, or the start of one. The only error is ErrLimit. The result may share memory with raw.
func ReadReply(raw []byte) (*Reply, error) {
	root, err := rfc822.Parse(raw)
	if err != nil {
		return nil, err
	}
	h, leaves := root.Header, root.Leaves()
	r := &Reply{
		To:      slices.Concat(h.Addresses("to"), h.Addresses("cc"), h.Addresses("delivered-to"), h.Addresses("x-original-to")),
		Subject: h.Text("subject"), ID: messageID.FindString(h["message-id"]), Arrived: arrival(h),
		Bounce: readBounce(h, leaves) != nil,
		Bulk:   h.Has("list-id") || h.Has("list-unsubscribe") || h.Word("precedence") == "list" || h.Word("x-spam-flag") == "yes",
	}
	if from := h.Addresses("from"); len(from) == 1 {
		r.From = from[0]
	}
	if sender := h.Addresses("sender"); len(sender) > 0 && sender[0] != r.From {
		r.Sender = sender[0]
	}
	threading := h["in-reply-to"] + " " + h["references"]
	r.Tagged = h.Has("x-lwe") || tagPattern.MatchString(r.Subject) || idPattern.MatchString(threading)
	r.Automatic = r.Bounce || isAutomatic(h) || awaySubject.MatchString(r.Subject) || h.Has("x-lwe") ||
		slices.ContainsFunc(leaves, func(p *rfc822.Part) bool { return strings.Contains(p.Type, "email-reaction") })
	r.findTokens(r.Subject + " " + threading)
	r.readBody(leaves)
	return r, nil
}

func arrival(h rfc822.Header) time.Time {
	received := h["received"]
	if at, err := mail.ParseDate(strings.TrimSpace(received[strings.LastIndex(received, ";")+1:])); err == nil {
		return at
	}
	return h.Date()
}

func (r *Reply) findTokens(text string) {
	for _, match := range tokenPattern.FindAllStringSubmatch(text, maxTokens) {
		if len(r.Tokens) < maxTokens {
			r.Tokens = appendNew(r.Tokens, strings.ToLower(match[1]+match[2]))
		}
	}
}

// readBody prefers the plain text. Apple Mail cuts either kind into pieces, around each attachment.
func (r *Reply) readBody(leaves []*rfc822.Part) {
	var plain, page string
	for _, leaf := range leaves {
		switch {
		case !leaf.IsText() || len(plain)+len(page) > 1<<20:
		case leaf.Type == "text/html":
			page += leaf.Text()
		case slices.Equal(strings.Fields(leaf.Text()), strings.Fields(plain)): // a winmail.dat repeats the text
		case strings.EqualFold(leaf.Header.Param("content-type", "format"), "flowed"):
			plain += quote.Unflow(leaf.Text(), strings.EqualFold(leaf.Header.Param("content-type", "delsp"), "yes"))
		default:
			plain += leaf.Text() + "\n"
		}
	}
	shown, pictures := quote.FromHTML(page)
	r.findTokens(plain + "\n" + shown)
	// Classic Outlook's plain text has an empty line after every line.
	r.Text = quote.New(plain)
	if text := quote.New(shown); strings.TrimSpace(plain) == "" ||
		strings.Contains(page, "MsoNormal") && slices.Equal(strings.Fields(text), strings.Fields(r.Text)) {
		r.Text = text
	}
	for _, leaf := range leaves {
		if leaf.IsText() || trimming.MatchString(leaf.Type+" "+leaf.Name) || isDecoration(leaf, pictures) {
			continue
		}
		r.Files = append(r.Files, Attachment{cmp.Or(leaf.Name, nameForType(leaf.Type)), leaf.Type, leaf.Content})
	}
}

func isDecoration(part *rfc822.Part, pictures []quote.Picture) bool {
	id := strings.Trim(part.Header["content-id"], "<> ")
	i := slices.IndexFunc(pictures, func(p quote.Picture) bool { return p.ID == id })
	if i < 0 {
		// Outlook's plain text keeps the pictures of a signature, under names of its own.
		return id != "" && len(part.Content) <= maxLogo && strings.HasPrefix(part.Name, "image0")
	}
	return !pictures[i].New || len(part.Content) <= maxLogo
}

// fileTypes is fixed, unlike the system's list, so that a letter is the same wherever it is written.
var fileTypes = [][2]string{
	{".pdf", "application/pdf"}, {".txt", "text/plain"}, {".csv", "text/csv"}, {".png", "image/png"}, {".jpg", "image/jpeg"},
	{".jpeg", "image/jpeg"}, {".gif", "image/gif"}, {".zip", "application/zip"}, {".doc", "application/msword"},
	{".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
	{".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"},
	{".pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"},
	{".odt", "application/vnd.oasis.opendocument.text"}, {".ods", "application/vnd.oasis.opendocument.spreadsheet"},
}

func typeOfFile(name string) string {
	for _, known := range fileTypes {
		if strings.EqualFold(path.Ext(name), known[0]) {
			return known[1]
		}
	}
	return "application/octet-stream"
}

func nameForType(kind string) string {
	for _, known := range append(slices.Clip(fileTypes), [2]string{".eml", "message/rfc822"}) {
		if kind == known[1] {
			return "attachment" + known[0]
		}
	}
	return "attachment"
}
