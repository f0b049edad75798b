// Package people reads the addresses that a person types, for the desktop app and the browser alike.
package people

import (
	"net/mail"
	"slices"
	"strings"
)

// Addresses splits a list as people type or paste it. The engine judges each address.
func Addresses(text string) []string {
	var addresses []string
	if parsed, err := mail.ParseAddressList(strings.ReplaceAll(text, ";", ",")); err == nil {
		for _, one := range parsed {
			addresses = append(addresses, one.Address)
		}
		return addresses
	}
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",;\r\n", r) }) {
		words := strings.Fields(piece)
		if slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(word, "@") }) {
			words = []string{strings.TrimSpace(piece)}
		}
		addresses = append(addresses, words...)
	}
	return addresses
}
