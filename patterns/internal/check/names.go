package check

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/model"
)

// isName reports whether text can name an activity, a role or a service. Dots stand between the names of subflows.
func isName(text string) bool {
	if strings.Count(text, ".") > model.MaxSubflowDepth {
		return false
	}
	for name := range strings.SplitSeq(text, ".") {
		if !isLine(name, maxName) || name[0] == '-' || !guard.IsName("_"+strings.ReplaceAll(name, "-", "_")) {
			return false
		}
	}
	return true
}

// isLine reports whether text is one trimmed line of at most so many characters.
func isLine(text string, most int) bool {
	return text != "" && text == strings.TrimSpace(text) && utf8.ValidString(text) &&
		utf8.RuneCountInString(text) <= most && !strings.ContainsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
	})
}

// name reports a name of an activity, role or service that is badly spelt.
func (c *checker) name(line int, what, name string) {
	if !isName(name) {
		c.errorf(line, "%s cannot be the name of %s; use up to %d letters, digits, _ and -, without spaces",
			quote(name), what, maxName)
	}
}

// distinct holds names that must differ by more than case, by their folded form.
type distinct map[string]string

// once notes a name, and reports whether it is new.
func (c *checker) once(seen distinct, line int, what, name string) bool {
	folded := model.Fold(name)
	earlier, twice := seen[folded]
	switch {
	case !twice:
		seen[folded] = name
	case earlier == name:
		c.errorf(line, "the %s %s is there twice; remove or rename one", what, quote(name))
	default:
		c.errorf(line, "the %s %s differs from %s only in case or spacing; rename one", what, quote(name),
			quote(earlier))
	}
	return !twice
}
