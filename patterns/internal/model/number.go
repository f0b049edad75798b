package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/currency"

	"example.org/lwe/patterns/internal/value"
)

// maxDigits is how many significant digits a number keeps exactly.
const maxDigits = 15

var (
	// dressedNumber is a sign, a currency, a sign, the figures, the ",-" of a round price, and a currency.
	dressedNumber = regexp.MustCompile(`^([-+]?) ?([\pL\p{Sc}]*|\pL+\.) ?([-+]?) ?` +
		`([.,]?\d(?:[\d.,' ]*\d)?)([eE][-+]?\d{1,3})?(\.|[.,]--?)? ?([\pL\p{Sc}]*|\pL+\.)$`)
	currencySign = regexp.MustCompile(`^(?i:[a-z]{0,3}\p{Sc}|kr|fr|sfr|zł|kč|ft|lei|rs|rp|rm|r|руб|грн|円|元|원|euros?|` +
		`dollars?|pounds?|francs?|yen)\.?$`)
	// groupedDigits allows thousands, and the lakhs and crores of India.
	groupedDigits = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d\d)+_\d{3})$`)
	mayBeGrouped  = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// plainFigures replaces the spaces, dashes, apostrophes and digits of other keyboards with those of ASCII.
func plainFigures(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case r >= '！' && r <= '～':
			return r - '！' + '!'
		case r >= '٠' && r <= '٩':
			return r - '٠' + '0'
		case r >= '۰' && r <= '۹':
			return r - '۰' + '0'
		case r == '−' || unicode.Is(unicode.Pd, r):
			return '-'
		case r == '’':
			return '\''
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text)), " ")
}

func parseNumber(text string, money bool) (value.Value, error) {
	sign, figures, exponent, ok := undressNumber(plainFigures(text), money)
	if ok && exponent == "" && mayBeGrouped.MatchString(figures) && (money || strings.Contains(figures, ",")) {
		return value.Value{}, ambiguousNumber(text, sign, figures, money)
	}
	whole, fraction, valid := splitFigures(figures)
	number, err := strconv.ParseFloat(sign+"0"+whole+"."+fraction+exponent, 64)
	digits := len(strings.Trim(whole+fraction, "0"))
	ok = ok && valid && err == nil && (number != 0 || digits == 0)
	switch {
	case !ok && money:
		return value.Value{}, fmt.Errorf("%s is not an amount of money; write it like 1234.50", Quote(text))
	case !ok:
		return value.Value{}, fmt.Errorf("%s is not a number; write it like 1234.5", Quote(text))
	case digits > maxDigits:
		return value.Value{}, fmt.Errorf(
			"%s has more than %d significant digits, so it cannot be kept exactly; round it",
			Quote(text), maxDigits)
	}
	return value.Number(number), nil
}

// undressNumber takes apart what stands around the figures.
func undressNumber(text string, money bool) (sign, figures, exponent string, ok bool) {
	if inner, bracketed := strings.CutPrefix(text, "("); bracketed && money && strings.HasSuffix(inner, ")") {
		text = "-" + strings.TrimSuffix(inner, ")") // as accountants write a debit
	}
	match := dressedNumber.FindStringSubmatch(text)
	if match == nil {
		return "", "", "", false
	}
	sign = match[1] + match[3]
	for _, word := range []string{match[2], match[7]} {
		if word != "" && (!money || !isCurrency(word)) {
			return "", "", "", false
		}
	}
	return sign, match[4], match[5], len(sign) < 2
}

// isCurrency is strict, because the "k" of 5k or the "¢" of 50¢ changes the amount.
func isCurrency(word string) bool {
	_, err := currency.ParseISO(word)
	return err == nil || currencySign.MatchString(word) && !strings.ContainsAny(word, "¢￠")
}

// splitFigures finds the decimal mark: the last dot or comma, unless there are several of its sort.
func splitFigures(figures string) (whole, fraction string, ok bool) {
	whole = figures
	if at := strings.LastIndexAny(figures, ".,"); at >= 0 && strings.Count(figures, figures[at:at+1]) == 1 {
		whole, fraction = figures[:at], figures[at+1:]
	}
	if at := strings.IndexAny(whole, ".,' "); at >= 0 {
		whole = strings.ReplaceAll(whole, whole[at:at+1], "_")
	}
	return strings.ReplaceAll(whole, "_", ""), fraction, groupedDigits.MatchString(whole)
}

func ambiguousNumber(text, sign, figures string, money bool) error {
	whole, rest := sign+figures[:len(figures)-4], figures[len(figures)-3:]
	decimal := strings.TrimRight(strings.TrimRight(whole+"."+rest, "0"), ".")
	if money && rest[2] != '0' {
		decimal += "0"
	}
	return fmt.Errorf("%s is ambiguous; write %s if %q separates thousands, or %s if it starts the decimals",
		Quote(text), whole+rest, figures[len(figures)-4:len(figures)-3], decimal)
}
