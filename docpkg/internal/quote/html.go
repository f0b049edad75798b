package quote

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	blocks = words("p,div,tr,li,ul,ol,table,h1,h2,h3,h4,h5,h6,pre,blockquote,section,article,hr,dt,dd")
	// unmeant are the elements whose text is not shown, or is struck out.
	unmeant = words("head,style,script,title,template,s,strike,del")
	hidden  = regexp.MustCompile(`(?i)display\s*:\s*none|line-through`)
	// quoteName is the class, id or name of an element that holds a quote or a signature; restName, of one after which
	// nothing is new.
	quoteName = regexp.MustCompile(`(?i)\b(gmail_quote|gmail_signature|yahoo_quoted|protonmail_quote|moz-cite-prefix|` +
		`moz-signature|ms-outlook-mobile-signature|quote|signature)\b`)
	restName = regexp.MustCompile(`(?i)divRplyFwdMsg|appendonsend|mail-editor-reference-message-container|OLK_SRC_BODY_SECTION|\bzwchr\b`)
	spaces   = regexp.MustCompile(`[ \t\r\n\f]+`)
)

// page is HTML on its way to text.
type page struct {
	lines []string
	line  string
	// quoted says that the line lies in a quote, and done that all the rest does.
	quoted, done bool
	pictures     []Picture
}

// Picture is an image that a page shows from among the mail's own parts.
type Picture struct {
	ID string
	// New says that it lies in what the sender wrote.
	New bool
}

// FromHTML returns a page as text, with ">" before each line of a quote, and its pictures.
func FromHTML(source string) (string, []Picture) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil { // nested too deeply to be anything that a person wrote
		return "", nil
	}
	p := &page{}
	p.walk(root, false, false)
	p.endLine(false)
	end := len(p.lines)
	for i := range p.lines {
		if original.MatchString(p.lines[i]) || startsHeader(p.lines[i:]) {
			end = i
			break
		}
	}
	// A picture leaves a mark in its line, which shows whether it lies above a quote that only its header gives away.
	above := strings.Count(strings.Join(p.lines[:end], ""), pictureMark)
	for i := range p.pictures {
		p.pictures[i].New = p.pictures[i].New && i < above
	}
	return strings.ReplaceAll(strings.Join(p.lines, "\n"), pictureMark, ""), p.pictures
}

const pictureMark = "\ufffc"

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}

func (p *page) endLine(evenEmpty bool) {
	if line := strings.Trim(p.line, " "); line != "" || evenEmpty {
		if line = strings.TrimSpace(line); p.quoted {
			line = "> " + line
		}
		p.lines = append(p.lines, line)
	}
	p.line, p.quoted = "", false
}

func (p *page) write(text string, quoted bool) {
	if strings.TrimSpace(text) != "" && strings.TrimSpace(p.line) == "" {
		p.quoted = quoted || p.done
	}
	if strings.HasSuffix(p.line, " ") {
		text = strings.TrimPrefix(text, " ")
	}
	if len(p.line) < 4000 || text == pictureMark {
		p.line += text
	}
}

func (p *page) walk(n *html.Node, quoted, verbatim bool) {
	if n.Type == html.TextNode {
		text := strings.ReplaceAll(n.Data, pictureMark, "")
		if !verbatim {
			text = spaces.ReplaceAllString(text, " ")
		}
		for i, line := range strings.Split(text, "\n") {
			if i > 0 {
				p.endLine(true)
			}
			p.write(line, quoted)
		}
		return
	}
	if len(p.lines)+len(p.pictures) > maxLines || n.Type == html.CommentNode || slices.Contains(unmeant, n.Data) || hidden.MatchString(attribute(n, "style")) {
		return
	}
	names := attribute(n, "class") + " " + attribute(n, "id") + " " + attribute(n, "name")
	block := slices.Contains(blocks, n.Data)
	if block {
		p.endLine(false)
	}
	p.done = p.done || restName.MatchString(names)
	quoted = quoted || n.Data == "blockquote" || block && quoteName.MatchString(names)
	switch id, own := strings.CutPrefix(attribute(n, "src"), "cid:"); {
	case n.Data == "br":
		p.endLine(true)
	case n.Data == "td":
		p.write(" ", quoted)
	case n.Data == "img" && own:
		p.pictures = append(p.pictures, Picture{ID: id, New: !quoted && !p.done})
		p.write(pictureMark, quoted)
	}
	for child := range n.ChildNodes() {
		p.walk(child, quoted, verbatim || n.Data == "pre")
	}
	if block {
		p.endLine(false)
	}
}
