package source

import (
	"cmp"
	"regexp"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

var subjectLine = regexp.MustCompile(`^\s*(?i:subject) *:(.*)\n?`)

// areLetter reports whether there are keys, and all belong to a letter.
func (k keys) areLetter() bool {
	for key := range k {
		if !letterKeys.has(key) {
			return false
		}
	}
	return len(k) > 0
}

func (r *reader) letter(n *node, k keys) model.Route {
	before := r.errors
	route := model.Route{Pos: k.pos(n.line), Kind: model.Notify, Name: r.word(k["notify"]),
		Subject: r.text(k["subject"]), Message: r.text(k["message"])}
	switch template := k["template"]; {
	case k["notify"].absent():
		r.errorf(n.line, "this letter does not say who gets it; add notify: and a role")
	case template != nil && k["message"] != nil:
		r.errorf(template.keyLine, `a letter has either "message" or "template"; remove one`)
	case template != nil:
		name := strings.TrimSuffix(strings.TrimPrefix(r.word(template), "letters/"), ".txt")
		text, _ := r.inline(letters, name, template.keyLine)
		if match := subjectLine.FindStringSubmatch(text); match != nil {
			route.Subject, text = cmp.Or(route.Subject, strings.TrimSpace(match[1])), text[len(match[0]):]
		}
		route.Message = strings.TrimSpace(text)
	}
	if r.errors > before {
		return unread(n.line)
	}
	return route
}
