// Package money writes amounts for people to read.
package money

import "strings"

// Spell gives a plain decimal number at least two decimals. It never rounds: a price may have four.
func Spell(number string) string {
	whole, decimals, _ := strings.Cut(number, ".")
	return whole + "." + decimals + "00"[min(len(decimals), 2):]
}
