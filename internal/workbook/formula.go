package workbook

import (
	"strings"
	"unicode"
)

const brokenReference = "#REF!"

type tokenKind int

const (
	// other is an operator, a constant or a function's name.
	other tokenKind = iota
	// reference is to an area, and named to a defined name or a table. Either may have a sheet.
	reference
	named
	// foreign reaches into another file, or across several sheets.
	foreign
)

// token is a piece of a formula.
type token struct {
	kind  tokenKind
	text  string
	sheet string
	area  area
}

func (t token) String() string {
	text := t.text
	if t.kind == reference {
		text = t.area.String()
	}
	if t.sheet == "" {
		return text
	}
	return quoteSheet(t.sheet) + "!" + text
}

func quoteSheet(name string) string {
	_, likeCell := parseArea(name)
	likeR1C1 := strings.Trim(name, "RCrc0123456789") == ""
	if likeCell || likeR1C1 || !unicode.IsLetter([]rune(name)[0]) ||
		strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return "'" + strings.ReplaceAll(name, "'", "''") + "'"
	}
	return name
}

// rewrite returns the formula with each token replaced.
func rewrite(formula string, replace func(token) token) string {
	var out strings.Builder
	for formula != "" {
		t, n := nextToken(formula)
		out.WriteString(replace(t).String())
		formula = formula[n:]
	}
	return out.String()
}

func nextToken(text string) (t token, length int) {
	switch text[0] {
	case '"':
		length = quotedLength(text)
	case '#':
		length = 1 + wordLength(text[1:])
		for _, end := range []string{"/A", "/0!", "!", "?"} {
			if length > 1 && strings.HasPrefix(text[length:], end) {
				length += len(end)
			}
		}
	default:
		return operand(text)
	}
	return token{text: text[:length]}, length
}

func operand(text string) (t token, length int) {
	sheet, start := sheetPrefix(text)
	body := text[start:]
	n := wordLength(body)
	if rest, two := strings.CutPrefix(body[n:], ":"); two {
		if m := n + 1 + wordLength(rest); !strings.HasPrefix(body[m:], "(") && !strings.HasPrefix(body[m:], "!") {
			if _, ok := parseArea(body[:m]); ok {
				n = m
			}
		}
	}
	t = token{kind: named, sheet: sheet, text: body[:n]}
	a, isArea := parseArea(t.text)
	switch upper := strings.ToUpper(t.text); {
	case strings.HasPrefix(body[n:], "["):
		n += bracketLength(body[n:])
		t.text = body[:n]
	case start == 0 && n == 0:
		return token{text: text[:1]}, 1
	case start == 0 && strings.HasPrefix(body[n:], "("):
		t.kind = other
	case isArea:
		t.kind, t.area = reference, a
	case start == 0 && (upper == "TRUE" || upper == "FALSE" || upper[0] <= '9' && upper[0] != '$' || strings.HasPrefix(upper, "_XLPM.")):
		t.kind = other
	}
	if length = start + n; strings.ContainsAny(sheet, "[:") || start > 0 && sheet == "" {
		return token{kind: foreign, text: text[:length]}, length
	}
	return t, length
}

// sheetPrefix reads what comes before an exclamation mark, if anything does.
func sheetPrefix(text string) (sheet string, length int) {
	if text[0] == '\'' {
		if length = quotedLength(text); length > 1 && strings.HasPrefix(text[length:], "!") {
			return strings.ReplaceAll(text[1:length-1], "''", "'"), length + 1
		}
		return "", 0
	}
	if text[0] == '[' {
		length = bracketLength(text)
	}
	length += wordLength(text[length:])
	if _, isCell := parseArea(text[:length]); !isCell && length > 0 && strings.HasPrefix(text[length:], ":") {
		length += 1 + wordLength(text[length+1:])
	}
	if length > 0 && strings.HasPrefix(text[length:], "!") {
		return text[:length], length + 1
	}
	return "", 0
}

func wordLength(text string) int {
	for i := range len(text) {
		if c := text[i]; c < 0x80 && (c|0x20 < 'a' || c|0x20 > 'z') && (c < '0' || c > '9') && !strings.ContainsRune(`_.$\`, rune(c)) {
			return i
		}
	}
	return len(text)
}

func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			if i++; i == len(text) || text[i] != text[0] {
				return i
			}
		}
	}
	return len(text)
}

func bracketLength(text string) int {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '\'':
			i++
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// copied returns a formula as it reads when it is copied so many rows and columns on.
func copied(formula string, by spot) string {
	return rewrite(formula, func(t token) token {
		if t.kind != reference {
			return t
		}
		for _, c := range []*corner{&t.area.from, &t.area.to} {
			for axis := range 2 {
				if c.spot[axis] > 0 && !c.fixed[axis] {
					if c.spot[axis] += by[axis]; c.spot[axis] < 1 || c.spot[axis] > limit[axis] {
						return token{text: brokenReference}
					}
				}
			}
		}
		return t
	})
}

var respelling = strings.NewReplacer("TRUE()", "TRUE", "FALSE()", "FALSE", "_XLFN.", "")

// essence returns a formula without what spreadsheets spell in different ways.
func essence(formula string) string {
	return respelling.Replace(rewrite(formula, func(t token) token {
		if !strings.HasPrefix(t.text, `"`) {
			t.text, t.sheet = strings.ToUpper(strings.TrimSpace(t.text)), strings.ToUpper(t.sheet)
		}
		return t
	}))
}

// shape returns what is left of a formula wherever it and its cells are moved.
func shape(formula string) string {
	return essence(rewrite(formula, func(t token) token {
		if t.kind == reference || t.text == brokenReference {
			return token{text: "@"}
		}
		return t
	}))
}
