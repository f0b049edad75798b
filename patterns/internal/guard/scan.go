package guard

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.org/lwe/patterns/internal/value"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenName
	tokenLiteral
	tokenSymbol // operators, brackets and keywords
)

type token struct {
	kind    tokenKind
	text    string
	literal value.Value
	start   int
}

var (
	numberPattern  = regexp.MustCompile(`^(\d+(\.\d+)?|\.\d+)([eE][-+]?\d+)?`)
	groupedPattern = regexp.MustCompile(`^\d{1,3}(,\d{3})+\b(\.\d+)?`)
	datePattern    = regexp.MustCompile(`^\d{4}-\d\d-\d\d\b`)
	symbolPattern  = regexp.MustCompile(`^(==|~=|<=|>=|\.\.|[-+*/%^#<>()\[\],.])`)
)

// slips pairs what people write from habit with Lua's spelling. Longer ones come first.
var slips = [][2]string{
	{"===", "=="}, {"!==", "~="}, {"!=", "~="}, {"<>", "~="}, {"≠", "~="}, {"=>", ">="}, {"=<", "<="}, {"≥", ">="},
	{"≤", "<="}, {"&&", "and"}, {"||", "or"}, {"|", "or"}, {"!", "not"}, {"**", "^"}, {"×", "*"}, {"−", "-"},
}

func scan(src string) ([]token, error) {
	var tokens []token
	for rest := src; ; {
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		if rest == "" {
			return append(tokens, token{start: len(src)}), nil
		}
		next, err := scanToken(rest)
		if err != nil {
			return nil, err
		}
		next.start = len(src) - len(rest)
		tokens = append(tokens, next)
		rest = rest[len(next.text):]
	}
}

func scanToken(rest string) (token, error) {
	first, _ := utf8.DecodeRuneInString(rest)
	switch {
	case startsName(first):
		return scanWord(rest), nil
	case first == '"' || first == '\'':
		return scanText(rest)
	case numberPattern.MatchString(rest):
		return scanNumber(rest)
	case strings.HasPrefix(rest, "--"):
		return token{}, errors.New("-- starts a Lua comment, which cannot stand here; remove it, or write - -")
	}
	for _, slip := range slips {
		if strings.HasPrefix(rest, slip[0]) {
			return token{}, fmt.Errorf("write %s in place of %s", slip[1], slip[0])
		}
	}
	if symbol := symbolPattern.FindString(rest); symbol != "" {
		return token{kind: tokenSymbol, text: symbol}, nil
	}
	return token{}, strayCharacter(first)
}

func strayCharacter(r rune) error {
	switch {
	case r == '=':
		return errors.New("write == in place of = to compare two values")
	case r == '&':
		return errors.New(`& is not an operator; write "and" between conditions, or .. to join text`)
	case r == '{' || r == '}':
		return errors.New("a field is named without curly brackets here; remove them")
	case strings.ContainsRune("“”„‘’«»", r):
		return fmt.Errorf(`%c is a typographic quotation mark; write a straight one (") in its place`, r)
	case unicode.Is(unicode.Sc, r):
		return fmt.Errorf("write the amount without %c", r)
	}
	return fmt.Errorf("%q has no meaning here; remove it, or put text in quotation marks", string(r))
}

func leadingName(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, inName))]
}

func scanWord(rest string) token {
	switch word := leadingName(rest); {
	case word == "true" || word == "false":
		return token{kind: tokenLiteral, text: word, literal: value.Bool(word == "true")}
	case word == "nil":
		return token{kind: tokenLiteral, text: word}
	case IsKeyword(word):
		return token{kind: tokenSymbol, text: word}
	default:
		return token{kind: tokenName, text: word}
	}
}

func scanNumber(rest string) (token, error) {
	if grouped := groupedPattern.FindString(rest); grouped != "" {
		return token{}, fmt.Errorf("write %s as %s, or put a space after the comma if these are separate numbers",
			grouped, strings.ReplaceAll(grouped, ",", ""))
	}
	if date := datePattern.FindString(rest); date != "" {
		return token{}, fmt.Errorf("put the date in quotation marks: %q", date)
	}
	text := numberPattern.FindString(rest)
	if tail := leadingName(rest[len(text):]); tail != "" {
		return token{}, fmt.Errorf("%s is not a number; write digits only, or put text in quotation marks", text+tail)
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return token{}, fmt.Errorf("the number %s is too large", text)
	}
	return token{kind: tokenLiteral, text: text, literal: value.Number(number)}, nil
}

func scanText(rest string) (token, error) {
	var text strings.Builder
	for i := 1; i < len(rest); i++ {
		c := rest[i]
		if c == rest[0] {
			return token{kind: tokenLiteral, text: rest[:i+1], literal: value.Text(text.String())}, nil
		}
		if c == '\\' && i+1 < len(rest) {
			i++
			escape := strings.IndexByte(`ntr\"'`, rest[i])
			if escape < 0 {
				return token{}, errors.New(
					`in text, \ stands only before n, t, r or a quotation mark; write \\ for itself`)
			}
			c = "\n\t\r\\\"'"[escape]
		}
		text.WriteByte(c)
	}
	return token{}, fmt.Errorf("the text that opens with %c is not closed; add another at its end", rest[0])
}
