package rfc822

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
)

// decodeBase64 follows RFC 2045 section 6.8: it ignores foreign characters. It also takes data that is cut short or
// padded midway, and stops at a footer that a gateway added.
func decodeBase64(text []byte) []byte {
	if data, err := base64.StdEncoding.AppendDecode(nil, text); err == nil {
		return data
	}
	var data, letters []byte
	flush := func() {
		data, _ = base64.RawStdEncoding.AppendDecode(data, letters)
		letters = letters[:0]
	}
	for _, c := range withoutFooter(text) {
		if isBase64(rune(c)) {
			letters = append(letters, c)
		} else if c == '=' {
			flush()
		}
	}
	flush()
	return data
}

func isBase64(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '+' || r == '/'
}

// withoutFooter cuts at the first line of prose that follows an empty, short or padded line.
func withoutFooter(text []byte) []byte {
	at, width, mayEnd := 0, 0, false
	for line := range bytes.Lines(text) {
		trimmed := bytes.TrimSpace(line)
		letters := bytes.TrimRight(trimmed, "=")
		if mayEnd && bytes.ContainsFunc(letters, func(r rune) bool { return !isBase64(r) }) {
			return text[:at]
		}
		width = max(width, len(trimmed))
		mayEnd = len(letters) < width
		at += len(line)
	}
	return text
}

// decodeQuotedPrintable follows RFC 2045 section 6.7, and keeps whatever breaks its rules.
func decodeQuotedPrintable(text []byte) []byte {
	data := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		ending := line[len(bytes.TrimRight(line, "\r\n")):]
		content, soft := bytes.CutSuffix(bytes.TrimRight(line, " \t\r\n"), []byte("="))
		if data = unescape(data, content, '='); !soft {
			data = append(data, ending...)
		}
	}
	return data
}

// unescape appends text to data, with each mark and two hex digits turned into one byte.
func unescape(data, text []byte, mark byte) []byte {
	for i := 0; i < len(text); i++ {
		var c [1]byte
		if text[i] == mark && i+2 < len(text) {
			if _, err := hex.Decode(c[:], text[i+1:i+3]); err == nil {
				data = append(data, c[0])
				i += 2
				continue
			}
		}
		data = append(data, text[i])
	}
	return data
}
