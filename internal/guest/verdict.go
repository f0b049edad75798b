package guest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/lwe/patterns"
)

// done is the verdict of a task with one route.
const done = "done"

var (
	fieldLine = regexp.MustCompile(`^\s*\*{0,2}([\pL\pN][^:：=]{0,79}?)\s*\*{0,2}[:：]\*{0,2}(.*)$`)
	// remarks are labels that people put before a comment.
	remarks = []string{"comment", "comments", "reason", "note", "ps", "p s", "remark", "http", "https"}
	// proviso is a comment that takes back some of the verdict above it.
	proviso = regexp.MustCompile(`^\W*((?i:but|only|provided|providing|unless|subject to|on (the )?condition|as long as|` +
		`assuming|except|pending|aber|nur wenn|sofern|mais|à condition|pero)|if|once|when|after|not|wenn|falls|si)\b`)
	condition = regexp.MustCompile(`(?i)^\W*(if|once|when|after|not)\b`)
)

// Verdicts returns the words that complete a task.
func Verdicts(task patterns.Task) []string {
	if len(task.Outcomes) == 0 {
		return []string{done}
	}
	return task.Outcomes
}

// fold forgives case and punctuation. A question mark is not forgiven, nor is an emoji.
func fold(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(norm.NFKC.String(text)), func(r rune) bool {
		return unicode.IsSpace(r) || (unicode.IsPunct(r) || r == '`') && !strings.ContainsRune("?¿؟", r)
	}), " ")
}

func exactly(line string, verdicts []string) string {
	if i := slices.Index(verdicts, strings.TrimSpace(line)); i >= 0 {
		return verdicts[i]
	}
	found := slices.DeleteFunc(slices.Clone(verdicts), func(verdict string) bool { return fold(verdict) != fold(line) })
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// Form is what a reply can fill in.
type Form struct {
	Entries []patterns.Entry
	Roles   []patterns.Role
}

// Statement is what the new text of a reply says.
type Statement struct {
	// Verdict is empty unless it is beyond doubt. Guess is the only one that the text mentions, if any.
	Verdict, Guess string
	// Fields maps entries' names to what was typed, and Roles holds the people that it names.
	Fields  map[string]string
	Roles   map[string][]string
	Comment string
	// Doubt says why it is no clear answer.
	Doubt string
}

// Read takes a text at its word: the verdict alone, then "field: value" lines up to an empty one, then a comment.
func (f Form) Read(text string, verdicts []string) Statement {
	lines := strings.Split(text, "\n")
	s := Statement{Guess: guess(text, verdicts), Fields: map[string]string{}, Roles: map[string][]string{}}
	verdict := exactly(lines[0], verdicts)
	if verdict == "" {
		if s.Doubt = "its first line is not just one of the outcomes"; text == "" {
			s.Doubt = "it has no text of its own"
		}
		return s
	}
	s.Guess = verdict
	var comment []string
	rest := lines[1:]
	for len(rest) > 0 && strings.TrimSpace(rest[0]) != "" {
		taken, doubt := f.take(&s, rest)
		if doubt != "" {
			s.Doubt = doubt
		}
		if taken == 0 {
			comment, taken = append(comment, rest[0]), 1
		}
		rest = rest[taken:]
	}
	s.Comment = strings.TrimSpace(strings.Join(append(comment, rest...), "\n"))
	if proviso.MatchString(s.Comment) || len(comment) > 0 && condition.MatchString(comment[0]) {
		s.Doubt = "its comment seems to set a condition"
	}
	for line := range strings.Lines(s.Comment) {
		if other := exactly(line, verdicts); other != "" && other != verdict {
			s.Doubt, s.Guess = "it gives more than one outcome", ""
		}
	}
	if s.Doubt == "" {
		s.Verdict = verdict
	}
	return s
}

// Glean takes the "field: value" lines from anywhere in a text, and leaves all of it as the comment.
func (f Form) Glean(text string) Statement {
	s := Statement{Fields: map[string]string{}, Roles: map[string][]string{}, Comment: text}
	for rest := strings.Split(text, "\n"); len(rest) > 0; {
		taken, _ := f.take(&s, rest)
		rest = rest[max(taken, 1):]
	}
	return s
}

// take reads one field from the first lines, and returns how many it took. An empty value changes nothing.
func (f Form) take(s *Statement, lines []string) (taken int, doubt string) {
	const wrapped = 60
	m := fieldLine.FindStringSubmatch(lines[0])
	if m == nil {
		return 0, ""
	}
	key, value := fold(m[1]), strings.TrimSpace(m[2])
	for taken = 1; taken < len(lines) && len(lines[taken-1]) > wrapped && lines[taken] != "" && !fieldLine.MatchString(lines[taken]); taken++ {
		value += " " + strings.TrimSpace(lines[taken])
	}
	if i := slices.IndexFunc(f.Roles, func(r patterns.Role) bool { return fold(r.Name) == key || fold(r.Label) == key }); i >= 0 {
		if people := address.FindAllString(value, -1); people != nil {
			s.Roles[f.Roles[i].Name] = slices.Compact(people)
		}
		return taken, ""
	}
	entries := slices.DeleteFunc(slices.Clone(f.Entries), func(e patterns.Entry) bool { return fold(e.Name) != key })
	if len(entries) == 0 {
		entries = slices.DeleteFunc(slices.Clone(f.Entries), func(e patterns.Entry) bool { return fold(labelOf(e)) != key })
	}
	switch {
	case len(entries) == 0 && (slices.Contains(remarks, key) || strings.Count(key, " ") > 2):
		return 0, ""
	case len(entries) != 1 || !entries[0].Editable:
		return 0, fmt.Sprintf("%q is not a field that this guest can fill in", m[1])
	case value == "":
	case s.Fields[entries[0].Name] != "" && s.Fields[entries[0].Name] != value:
		return taken, fmt.Sprintf("it gives %s two values", m[1])
	default:
		s.Fields[entries[0].Name] = strings.TrimSpace(linkTarget.ReplaceAllString(value, ""))
	}
	return taken, ""
}

var (
	address = regexp.MustCompile(`[^\s<>,;:"]+@[^\s<>,;"]+`)
	// linkTarget is what Outlook writes after each address in plain text.
	linkTarget = regexp.MustCompile(`<(mailto|tel|https?):[^>]*>`)
)

// guess returns the only verdict with which a word of the text begins, as "approve" in "Approved, thanks".
func guess(text string, verdicts []string) string {
	folded := " " + fold(text)
	found := slices.DeleteFunc(slices.Clone(verdicts), func(v string) bool { return !strings.Contains(folded, " "+fold(v)) })
	if len(found) != 1 {
		return ""
	}
	return found[0]
}
