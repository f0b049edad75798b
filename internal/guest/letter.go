package guest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/money"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// marker is in the text of every letter that asks for a task. A guest's own LWE knows the letter by it.
const marker = "If you use LWE, this task also comes to your to-do list."

// Request is what a letter asks of a guest.
type Request struct {
	Ticket store.Ticket
	Task   patterns.Task
	// Title is the thread's, and From whoever passed the document on.
	Title, From string
	Due         time.Time
	Entries     []patterns.Entry
	Roles       []patterns.Role
	Comments    []Comment
	Files       []File
	// MayAdd holds the patterns of the files that the guest may add.
	MayAdd []string
}

// Comment is what someone wrote on the document's way.
type Comment struct{ By, Text string }

// File is a file of the guest's view.
type File struct {
	Name    string
	Content []byte
	// Editable says that the guest may replace it, and Clash that they have to. TooLarge says that it is left out.
	Editable, Clash, TooLarge bool
}

// block is one paragraph of a letter: a sentence, and under it someone's words, rows or buttons.
type block struct {
	text, quote string
	rows        [][2]string
	buttons     bool
	small       bool
}

// Letter words the request.
func (r Request) Letter() docpkg.Letter {
	letter := docpkg.Letter{Subject: r.Subject(), Token: r.Ticket.Token}
	if r.Ticket.Again == store.AgainReminder {
		letter.Subject, letter.Automatic = "Reminder: "+letter.Subject, true
	}
	blocks := slices.Concat(r.asking(), r.document(), r.answering())
	letter.Text, letter.HTML = r.plain(blocks), r.page(blocks)
	for _, file := range r.Files {
		if !file.TooLarge {
			letter.Files = append(letter.Files, docpkg.Attachment{Name: file.Name, Content: file.Content})
		}
	}
	return letter
}

// Subject is that of the first letter, without its token.
func (r Request) Subject() string { return r.Task.Title + ": " + r.Title }

func (r Request) asking() []block {
	blocks := []block{{text: "Hello,"}}
	if r.Ticket.Note != "" {
		blocks = append(blocks, block{text: r.Ticket.Note})
	}
	ask := fmt.Sprintf("%s has sent you “%s”. Your part: %s.", r.From, r.Title, r.Task.Title)
	switch {
	case r.Ticket.Again == store.AgainReminder:
		ask = fmt.Sprintf("This is a reminder that “%s” waits for you. Your part: %s.", r.Title, r.Task.Title)
	case r.From == r.Ticket.Witness:
		ask = fmt.Sprintf("I am sending you “%s”. Your part: %s.", r.Title, r.Task.Title)
	}
	if !r.Due.IsZero() {
		ask += " Please answer by " + r.Due.Format("Monday 2 January 2006, 15:04 (-07:00)") + "."
	}
	if r.Task.Pool {
		ask += " Several people have been asked, and the first answer counts."
	}
	return append(blocks, block{text: ask}, block{text: strings.TrimSpace(r.Task.Instructions)})
}

func (r Request) document() []block {
	var details block
	for _, entry := range r.Entries {
		value := inWords(entry.Field, entry.Value)
		for i, rival := range entry.Rivals {
			if i == 0 {
				value = "please choose between"
			}
			value += fmt.Sprintf(" “%s” (%s)", inWords(entry.Field, rival.Value), rival.By)
		}
		if value != "" {
			details.rows = append(details.rows, [2]string{labelOf(entry), value})
		}
	}
	blocks := []block{details}
	for _, comment := range r.Comments {
		blocks = append(blocks, block{text: "A comment from " + comment.By, quote: comment.Text})
	}
	var attached, missing, clashing []string
	for _, file := range r.Files {
		switch {
		case file.TooLarge:
			missing = append(missing, file.Name)
		case file.Clash:
			clashing = append(clashing, file.Name)
		default:
			attached = append(attached, file.Name)
		}
	}
	return append(blocks, listing("Attached: %s.", attached),
		listing("Several people changed the same file. Please send back the version to keep: %s.", clashing),
		listing("Too large for this mail, so please ask me for: %s.", missing))
}

func listing(format string, items []string) block {
	if len(items) == 0 {
		return block{}
	}
	return block{text: fmt.Sprintf(format, strings.Join(items, ", "))}
}

func (r Request) answering() []block {
	var quoted, editable []string
	for _, outcome := range Verdicts(r.Task) {
		quoted = append(quoted, "“"+Spoken(outcome)+"”")
	}
	how := "To answer, reply to this mail with " + quoted[0] + " alone on the first line."
	if last := len(quoted) - 1; last > 0 {
		how = "To answer, reply to this mail with " + strings.Join(quoted[:last], ", ") + " or " + quoted[last] +
			" alone on the first line."
	}
	blocks := []block{{text: how + " Any comment goes below it, after an empty line.", buttons: true}}
	if rows := r.blanks(); len(rows) > 0 {
		blocks = append(blocks, block{text: "Directly under the first line you can fill these in, one to a line.", rows: rows})
	}
	for _, file := range r.Files {
		if file.Editable && !file.Clash {
			editable = append(editable, file.Name)
		}
	}
	blocks = append(blocks, listing("If you change %s, attach your version to the reply.", editable))
	switch {
	case len(editable) > 0:
	case slices.Contains(r.MayAdd, "files"):
		blocks = append(blocks, block{text: "You can attach files to the reply."})
	default:
		kinds := strings.ReplaceAll(strings.Join(r.MayAdd, "\n"), patterns.FilePrefix, "")
		blocks = append(blocks, listing("You can attach a file for: %s.", strings.FieldsFunc(kinds, func(r rune) bool { return r == '\n' })))
	}
	return append(blocks, block{text: "Thank you,\n" + r.Ticket.Witness}, block{small: true, text: marker +
		"\nPlease keep this reference in your reply: " + docpkg.TokenMark(r.Ticket.Token)})
}

// blanks returns what the guest may fill in, each with a word on how.
func (r Request) blanks() (rows [][2]string) {
	for _, entry := range r.Entries {
		if !entry.Editable {
			continue
		}
		hint := map[string]string{
			"text": "text", "number": "a number", "money": "an amount", "date": "a date, such as 2026-03-31", "bool": "yes or no",
			"file": "the name of a file that you attach", "choice": "one of " + strings.Join(entry.Field.Choices, ", "),
			"list": "a list, with commas",
		}[string(entry.Field.Type)]
		if entry.Field.Required && entry.Value.IsEmpty() {
			hint += "; required"
		}
		rows = append(rows, [2]string{labelOf(entry), strings.TrimSpace("(" + hint + ") " + entry.Field.Help)})
	}
	for _, role := range r.Roles {
		rows = append(rows, [2]string{role.Label, "(a mail address)"})
	}
	return rows
}

func labelOf(entry patterns.Entry) string {
	return strings.TrimSpace(strings.ReplaceAll(entry.Group+" "+entry.Label, ":", ""))
}

func inWords(field *patterns.Field, v patterns.Value) string {
	var pieces []string
	switch {
	case v.IsEmpty():
		return ""
	case field.Type == "bool" && v.Truth():
		return "yes"
	case field.Type == "bool":
		return "no"
	case field.Type == "money":
		return money.Spell(v.String())
	case field.Type == "list":
		for _, item := range v.Items() {
			pieces = append(pieces, inWords(field.Item, item))
		}
		return strings.Join(pieces, "\n")
	case field.Type == "group":
		for i := range field.Fields {
			if member := &field.Fields[i]; !v.Get(member.Name).IsEmpty() {
				pieces = append(pieces, patterns.Label(member)+" "+inWords(member, v.Get(member.Name)))
			}
		}
		return strings.Join(pieces, ", ")
	}
	return v.String()
}

// Spoken returns an outcome as a person would write it.
func Spoken(outcome string) string {
	runes := []rune(strings.ReplaceAll(outcome, "_", " "))
	return strings.ToUpper(string(runes[:1])) + string(runes[1:])
}

// harmless changes each line that would pass for a verdict if it came back in a quote without marks.
func (r Request) harmless(text string) string {
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(text, "\r", "")), "\n")
	for i, line := range lines {
		if exactly(line, Verdicts(r.Task)) != "" {
			lines[i] += " [as written]"
		}
	}
	return strings.Join(lines, "\n")
}

func (r Request) plain(blocks []block) string {
	var paragraphs []string
	indented := func(text string) string { return strings.ReplaceAll(r.harmless(text), "\n", "\n    ") }
	for _, b := range blocks {
		lines := []string{r.harmless(b.text)}
		if b.quote != "" {
			lines = append(lines, "    "+indented(b.quote))
		}
		for _, row := range b.rows {
			lines = append(lines, "  "+indented(row[0]+": "+row[1]))
		}
		if text := strings.Trim(strings.Join(lines, "\n"), "\n"); text != "" {
			paragraphs = append(paragraphs, text)
		}
	}
	return strings.Join(paragraphs, "\n\n") + "\n"
}

// page keeps to inline styles and tables, which is all that every mail program shows.
func (r Request) page(blocks []block) string {
	var b strings.Builder
	text := func(s string) string { return strings.ReplaceAll(html.EscapeString(r.harmless(s)), "\n", "<br>") }
	b.WriteString(`<!DOCTYPE html><html lang="en"><body><div style="font-family:Arial,sans-serif;font-size:15px;` +
		`line-height:1.45;max-width:640px">` + "\n")
	for _, block := range blocks {
		if block.small {
			fmt.Fprintf(&b, `<p style="font-size:12px;color:#667085">%s</p>`+"\n", text(block.text))
		} else if block.text != "" {
			fmt.Fprintf(&b, "<p>%s</p>\n", text(block.text))
		}
		if block.quote != "" {
			fmt.Fprintf(&b, `<p style="border-left:3px solid #d0d5dd;padding-left:12px">%s</p>`+"\n", text(block.quote))
		}
		var rows string
		for _, row := range block.rows {
			rows += fmt.Sprintf(`<tr><td style="padding:2px 16px 2px 0;color:#667085;vertical-align:top">%s:</td>`+
				`<td style="padding:2px 0">%s</td></tr>`+"\n", text(row[0]), text(row[1]))
		}
		if rows != "" {
			b.WriteString(`<table style="border-collapse:collapse;font-size:15px">` + rows + "</table>\n")
		}
		if block.buttons {
			b.WriteString("<p>" + r.buttons() + "</p>\n")
		}
	}
	return b.String() + "</div></body></html>\n"
}

// buttons only open a reply, since scanners follow every link.
func (r Request) buttons() (links string) {
	escape := func(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }
	blanks := ""
	for _, row := range r.blanks() {
		if len(blanks) < 400 { // Outlook refuses a long link
			blanks += row[0] + ": \r\n"
		}
	}
	for _, outcome := range Verdicts(r.Task) {
		link := fmt.Sprintf("mailto:%s?subject=%s&body=%s", strings.ReplaceAll(escape(r.Ticket.Witness), "%40", "@"),
			escape(fmt.Sprintf("Re: %.80s [%s]", r.Subject(), docpkg.TokenMark(r.Ticket.Token))),
			escape(Spoken(outcome)+"\r\n"+blanks+"\r\n"))
		links += fmt.Sprintf(`<a href="%s" style="display:inline-block;margin:0 6px 8px 0;background:#2457c5;color:#ffffff;`+
			`border:solid #2457c5;border-width:10px 18px;border-radius:6px;font-weight:bold;text-decoration:none">Reply “%s”</a> `,
			html.EscapeString(link), html.EscapeString(Spoken(outcome)))
	}
	return links
}

// The short letters are marked as automatic and have no token, so that nothing answers them and no answer is read.

func short(ticket store.Ticket, subject, text string) docpkg.Letter {
	return docpkg.Letter{
		Subject: subject + cmp.Or(ticket.Subject, ticket.Title), Automatic: true, Tag: home.Short(ticket.Thread),
		Text: "Hello,\n\n" + text + "\n\nThank you,\n" + ticket.Witness + "\n",
	}
}

// handedOver words what has happened if the task is still the guest's, and has another witness.
func handedOver(t *patterns.Thread, ticket store.Ticket) string {
	for _, task := range t.Tasks() {
		if isFor(ticket, task) && Answerable(task) && task.Witness != ticket.Witness {
			return fmt.Sprintf("%s now looks after “%s”. Please answer the letter that you get from them", task.Witness, ticket.Subject)
		}
	}
	return ""
}

func withdrawal(t *patterns.Thread, ticket store.Ticket) docpkg.Letter {
	if text := handedOver(t, ticket); text != "" {
		return short(ticket, "Handed over: ", text+", and not mine.")
	}
	return short(ticket, "No longer needed: ", fmt.Sprintf(
		"Your answer to “%s” is no longer needed. There is nothing more for you to do.", ticket.Subject))
}

// TooLate is the answer to a reply that changes nothing.
func TooLate(tx *home.Tx, t *patterns.Thread, ticket store.Ticket, reply *docpkg.Reply) docpkg.Letter {
	why := cmp.Or(handedOver(t, ticket), "Your answer was no longer needed when it came")
	if answered(tx, t, ticket) {
		why = "Your earlier answer has already been recorded"
	}
	remedy := "If something has to be put right, please write to me in a new mail"
	if newer, waits := Newer(tx, ticket); waits {
		why = "You have answered an earlier mail of mine"
		remedy = fmt.Sprintf("I still need your answer to “%s”: please reply to my newest mail about it", newer.Title)
	}
	letter := short(ticket, "Re: ", why+". This reply changes nothing. "+remedy+". This answer is automatic, and there will be no other.")
	letter.Answers = reply.ID
	return letter
}

// Address fills in what every letter to a guest has, and returns its row in the outbox, without content.
func Address(ticket store.Ticket, letter *docpkg.Letter, now time.Time) store.Letter {
	id := make([]byte, 16)
	_, _ = rand.Read(id) // never fails
	if letter.ID = hex.EncodeToString(id); letter.Token != "" {
		letter.ID = letter.Token + letter.ID[:8]
	}
	letter.From, letter.To, letter.Date = ticket.Witness, ticket.Guest, now
	return store.Letter{ID: letter.ID, Sender: ticket.Witness, Peer: ticket.Guest, Plain: true, Made: now}
}

// Post queues a short letter.
func Post(tx *home.Tx, ticket store.Ticket, letter docpkg.Letter) {
	row := Address(ticket, &letter, tx.Now)
	row.Content = tx.Prepare(bytes.NewReader(letter.Bytes()))
	tx.SaveLetter(row)
}
