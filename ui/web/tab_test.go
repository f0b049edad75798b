package web

import (
	"bytes"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// tab is a browser without scripts. It finds inputs by their labels, so a missing label fails the test.
type tab struct {
	t      *testing.T
	client *http.Client
	// header is added to every request.
	header   http.Header
	at       *url.URL
	response *http.Response
	body     string
	page     *html.Node
	typed    map[*html.Node]string
	chosen   map[*html.Node][]string
}

func newTab(t *testing.T) *tab {
	return &tab{t: t, client: &http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{}}, at: &url.URL{}}
}

func (c colleague) opensTab() *tab {
	c.serves(Options{})
	b := newTab(c.office.t)
	b.opens(must(Pair(c.Engine)).URL)
	b.presses("Sign in on this device")
	return b
}

func (b *tab) request(method, address, kind string, body io.Reader) {
	b.t.Helper()
	request := must(http.NewRequest(method, must(b.at.Parse(address)).String(), body))
	request.Header.Set("Content-Type", kind)
	maps.Copy(request.Header, b.header)
	request.Host = b.header.Get("Host")
	response, err := b.client.Do(request)
	ok(b.t, err)
	defer response.Body.Close()
	b.response, b.body = response, string(must(io.ReadAll(response.Body)))
	if response.Header.Get("Content-Disposition") == "" {
		b.at, b.page = response.Request.URL, must(html.Parse(strings.NewReader(b.body)))
		b.typed, b.chosen = map[*html.Node]string{}, map[*html.Node][]string{}
	}
}

func (b *tab) opens(address string) { b.t.Helper(); b.request(http.MethodGet, address, "", nil) }

func attribute(n *html.Node, key string) (string, bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}

func attr(n *html.Node, key string) string {
	value, _ := attribute(n, key)
	return value
}

func has(n *html.Node, key string) bool {
	_, found := attribute(n, key)
	return found
}

func rawText(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return text.String()
}

func textOf(n *html.Node) string { return strings.Join(strings.Fields(rawText(n)), " ") }

// find returns the last element of a kind whose name begins so.
func (b *tab) find(tags, name string) (found *html.Node) {
	b.t.Helper()
	for n := range b.page.Descendants() {
		if n.Type == html.ElementNode && slices.Contains(strings.Fields(tags), n.Data) &&
			(strings.HasPrefix(textOf(n), name) || strings.HasPrefix(attr(n, "aria-label"), name)) {
			found = n
		}
	}
	if found == nil {
		b.t.Fatalf("no %s %q on: %s", tags, name, textOf(b.page))
	}
	return found
}

func (b *tab) input(label string) *html.Node {
	b.t.Helper()
	named := b.find("label input", label)
	for n := range b.page.Descendants() {
		if named.Data == "label" && attr(n, "id") == attr(named, "for") {
			return n
		}
	}
	return named
}

// types fills in inputs, given as labels and texts in turn. Of a list's rows it takes the last.
func (b *tab) types(pairs ...string) {
	b.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		input := b.input(pair[0])
		b.typed[input] = pair[1]
		for option := range input.ChildNodes() {
			if option.Data == "option" && textOf(option) == pair[1] {
				b.typed[input] = attr(option, "value")
			}
		}
	}
}

// chooses picks files, given as names and contents in turn.
func (b *tab) chooses(label string, files ...string) { b.t.Helper(); b.chosen[b.input(label)] = files }

func (b *tab) follows(name string) { b.t.Helper(); b.opens(attr(b.find("a", name), "href")) }

func (b *tab) valueOf(n *html.Node) string {
	if text, typed := b.typed[n]; typed {
		return text
	}
	for option := range n.ChildNodes() {
		if has(option, "selected") {
			return attr(option, "value")
		}
	}
	if n.Data == "textarea" {
		return rawText(n)
	}
	return attr(n, "value")
}

func (b *tab) presses(name string) {
	b.t.Helper()
	button := b.find("button", name)
	if has(button, "disabled") {
		b.t.Fatalf("%q is disabled", name)
	}
	form := button
	for form.Data != "form" {
		form = form.Parent
	}
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for n := range form.Descendants() {
		switch name := attr(n, "name"); {
		case name == "" || n.Data == "button" && n != button || attr(n, "type") == "checkbox" && !has(n, "checked"):
		case len(b.chosen[n]) > 0:
			for pair := range slices.Chunk(b.chosen[n], 2) {
				must(io.WriteString(must(parts.CreateFormFile(name, pair[0])), pair[1]))
			}
		default:
			ok(b.t, parts.WriteField(name, strings.ReplaceAll(b.valueOf(n), "\n", "\r\n")))
		}
	}
	ok(b.t, parts.Close())
	action := attr(form, "action")
	if has(button, "formaction") {
		action = attr(button, "formaction")
	}
	b.request(http.MethodPost, action, parts.FormDataContentType(), &body)
	for b.response.Header.Get("Refresh") != "" { // the page of a slow service
		b.opens(b.at.String())
	}
}

func (b *tab) sees(texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		if !strings.Contains(textOf(b.page), text) {
			b.t.Fatalf("%q is not on: %s", text, textOf(b.page))
		}
	}
}

func (b *tab) gets(status int) {
	b.t.Helper()
	if b.response.StatusCode != status {
		b.t.Fatalf("got %s, want %d: %s", b.response.Status, status, textOf(b.page))
	}
}

func (b *tab) downloads(name, want string) {
	b.t.Helper()
	b.follows(name)
	if disposition := b.response.Header.Get("Content-Disposition"); b.body != want || !strings.HasPrefix(disposition, "attachment") {
		b.t.Fatalf("%s comes as %q with %q, want %q", name, disposition, b.body, want)
	}
}
