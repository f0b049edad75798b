package yamledit

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/goccy/go-yaml/token"
)

var errUnusual = errors.New("it has a sign that YAML does not allow there")

// locate finds the bytes of each token by walking along the text, since the lexer's own offsets drift after comments,
// escapes and text of several lines.
func (f *File) locate(tokens token.Tokens) (map[*token.Token]span, error) {
	if len(tokens) > maxTokens {
		return nil, errTooLarge
	}
	spans := make(map[*token.Token]span, len(tokens))
	at, brackets, dashes := 0, 0, 0
	for _, t := range tokens {
		s := span{start: f.skipSpace(at)}
		switch {
		case t.Type == token.CommentType && strings.HasPrefix(f.text[s.start:], "#"):
			s.end = f.endOfLine(s.start)
			f.comments = append(f.comments, s)
		case isQuoted(t):
			s.end = f.closingQuote(s.start)
		case strings.TrimSpace(t.Value) == "":
			s = span{at, at}
		default:
			s.end = f.endOf(t.Value, s.start)
		}
		if s.end < 0 {
			return nil, errUnusual
		}
		spans[t], at = s, s.end
		// The parser's time grows with the square of the nesting, so that is bounded before it runs.
		switch dashes++; t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets, dashes = brackets+1, 0
		case token.SequenceEndType, token.MappingEndType:
			brackets, dashes = brackets-1, 0
		case token.SequenceEntryType, token.MappingKeyType, token.TagType:
		default:
			dashes = 0
		}
		if brackets+dashes > maxDepth {
			return nil, errTooLarge
		}
	}
	if f.skipSpace(at) < len(f.text) {
		return nil, errUnusual
	}
	return spans, nil
}

func isQuoted(t *token.Token) bool {
	return t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
}

func (f *File) skipSpace(at int) int {
	return len(f.text) - len(strings.TrimLeftFunc(f.text[at:], unicode.IsSpace))
}

// endOf returns where a value ends that is written from start on, however it is spaced; or -1.
func (f *File) endOf(value string, start int) int {
	for _, r := range value {
		if unicode.IsSpace(r) {
			continue
		}
		start = f.skipSpace(start)
		found, width := utf8.DecodeRuneInString(f.text[start:])
		if found != r || width == 0 {
			return -1
		}
		start += width
	}
	return start
}

// closingQuote returns where the quoted text that opens at start ends, or -1.
func (f *File) closingQuote(start int) int {
	for i := start + 1; i < len(f.text); i++ {
		switch quote := f.text[start]; {
		case quote == '"' && f.text[i] == '\\', quote == '\'' && strings.HasPrefix(f.text[i:], "''"):
			i++
		case f.text[i] == quote:
			return i + 1
		}
	}
	return -1
}

// nextValue passes over space, commas, comments and the start of a document.
func (f *File) nextValue(at int) int {
	for {
		switch at = f.skipSpace(at); {
		case strings.HasPrefix(f.text[at:], ","):
			at++
		case strings.HasPrefix(f.text[at:], "#"), f.column(at) == 0 && strings.HasPrefix(f.text[at:], "%"):
			at = f.endOfLine(at)
		case f.column(at) == 0 && strings.HasPrefix(f.text[at:], "---"):
			at += len("---")
		default:
			return at
		}
	}
}

func (f *File) endOfLine(at int) int {
	if n := strings.IndexAny(f.text[at:], "\r\n"); n >= 0 {
		return at + n
	}
	return len(f.text)
}

func (f *File) startOfLine(at int) int { return strings.LastIndexAny(f.text[:at], "\r\n") + 1 }

func (f *File) column(at int) int { return utf8.RuneCountInString(f.text[f.startOfLine(at):at]) }

// commentsIn returns the comments that start in a stretch of the text.
func (f *File) commentsIn(start, end int) []string {
	var found []string
	for _, c := range f.comments {
		if c.start >= start && c.start < end {
			found = append(found, f.text[c.start:c.end])
		}
	}
	return found
}
