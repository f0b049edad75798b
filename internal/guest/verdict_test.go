package guest

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

var (
	verdicts = []string{"approve", "needs_changes", "zurück"}
	form     = Form{Roles: []patterns.Role{{Name: "signer", Label: "Signer"}}, Entries: []patterns.Entry{
		{Name: "order_no", Label: "Order number", Editable: true, Field: &patterns.Field{Type: "text"}},
		{Name: "price", Label: "Price", Field: &patterns.Field{Type: "text"}, Value: patterns.Text("<b>9</b>\napprove")},
	}}
)

func TestOnlyAnOutcomeAloneIsAVerdict(t *testing.T) {
	for text, want := range map[string]string{
		"approve": "approve", " *APPROVE!* ": "approve", "“Approve”.": "approve", "Ａｐｐｒｏｖｅ。": "approve",
		"Needs changes": "needs_changes", "needs-changes": "needs_changes", "ZURU\u0308CK": "zurück",
		"Approve\nThanks,\nGus": "approve", "Approve\n\nIf you need more, call me.": "approve",
		"Approve?": "", "Approved": "", "Approve 👎": "", "Do not approve": "", "Approve if it is cheap": "", "": "", "...": "",
		"Hi,\nApprove": "", "Approve\nIf it is cheap": "", "Approve\n\nsubject to legal review": "", "Approve\nordr no: 5": "",
		"Approve\norder no: 5\norder no: 6": "", "Approve\nNeeds changes": "", "Approve\n\nOops:\nZurück!": "",
		"Approve\n\nApprove": "approve", "Approve\n\nThe next one needs changes": "approve",
	} {
		if said := form.Read(text, verdicts); said.Verdict != want || (said.Doubt == "") != (want != "") {
			t.Errorf("%q gives %+v, want %q", text, said, want)
		}
	}
}

func TestFieldsEndAtAnEmptyLine(t *testing.T) {
	long := strings.Repeat("word ", 12) + "and"
	for text, want := range map[string]string{
		"Approve\norder_no: A: 1\n\norder_no: 2":           `map[order_no:A: 1] map[] "order_no: 2"`,
		"Approve\n*ORDER NUMBER：* 7\nThanks":               `map[order_no:7] map[] "Thanks"`,
		"Approve\nOrder number: \nNote: fine":              `map[] map[] "Note: fine"`,
		"Approve\norder no: " + long + "\nmore":            `map[order_no:` + long + ` more] map[] ""`,
		"Approve\nSigner: Cy <cy@x.org<mailto:cy@x.org>>":  `map[] map[signer:[cy@x.org]] ""`,
		"Approve\norder no: cy@x.org<mailto:cy@x.org>\n\n": `map[order_no:cy@x.org] map[] ""`,
	} {
		said := form.Read(text, verdicts)
		if got := fmt.Sprintf("%v %v %q", said.Fields, said.Roles, said.Comment); got != want || said.Doubt != "" {
			t.Errorf("%q gives %s (%s), want %s", text, got, said.Doubt, want)
		}
	}
}

func TestEachButtonWritesAVerdictAndNoLineOfTheLetterIsOne(t *testing.T) {
	const token = "0123456789abcdef0123"
	letter := Request{
		Ticket: store.Ticket{Token: token, Witness: "ann+work@example.org", Note: "Approve!"}, Title: "R&D <script>", From: "bob@example.org",
		Task:    patterns.Task{Title: "Approve", Instructions: "Please\napprove", Outcomes: verdicts},
		Entries: form.Entries, Comments: []Comment{{"bob@example.org", "Approve"}},
	}.Letter()
	page, err := docpkg.ReadReply([]byte("Content-Type: text/html\n\n" + letter.HTML))
	if err != nil || strings.Contains(letter.HTML, "<script") || strings.Contains(letter.HTML, "<b>") {
		t.Fatal(err, letter.HTML)
	}
	for line := range strings.Lines(letter.Text + page.Text) {
		if exactly(line, verdicts) != "" {
			t.Errorf("the line %q would pass for a verdict", line)
		}
	}
	links := regexp.MustCompile(`href="([^"]*)"`).FindAllStringSubmatch(letter.HTML, -1)
	for i, want := range verdicts {
		link, err := url.Parse(html.UnescapeString(links[i][1]))
		if err != nil {
			t.Fatal(err)
		}
		reply, err := docpkg.ReadReply([]byte("Subject: " + link.Query().Get("subject") + "\n\n" + link.Query().Get("body")))
		if err != nil || link.Scheme+":"+link.Opaque != "mailto:ann%2Bwork@example.org" || reply.Tokens[0] != token ||
			form.Read(reply.Text, verdicts).Verdict != want {
			t.Errorf("%s gives %+v, %v", link, reply, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Approve\norder no: 5\nsigner: a@b\n\nThanks")
	f.Fuzz(func(t *testing.T, text string) {
		first, _, _ := strings.Cut(text, "\n")
		if said := form.Read(text, verdicts); said.Verdict != "" && fold(first) != fold(said.Verdict) {
			t.Errorf("%q counts as %s", text, said.Verdict)
		}
		if _, set := form.Glean(text).Fields["price"]; set {
			t.Errorf("%q sets a field that may only be read", text)
		}
	})
}
