package rfc822

import (
	"bytes"
	"encoding/hex"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// rtfDictionary is what the window of compressed RTF starts with ([MS-OXRTFCP] section 2.1.2.1).
const rtfDictionary = `{\rtf1\ansi\mac\deff0\deftab720{\fonttbl;}{\f0\fnil \froman \fswiss \fmodern \fscript ` +
	`\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\colortbl\red0\green0\blue0` + "\r\n" +
	`\par \pard\plain\f0\fs20\b\i\u\tab\tx`

// expandRTF returns the start of the RTF that Outlook keeps compressed in a winmail.dat.
func expandRTF(data []byte) []byte {
	const windowSize = 4096
	c := cursor(data)
	c.take(8) // two sizes
	compressed := string(c.take(4)) == "LZFu"
	c.take(4) // a checksum
	if !compressed {
		return c.take(maxText)
	}
	var window [windowSize]byte
	at := copy(window[:], rtfDictionary)
	var out []byte
	put := func(b byte) { out, window[at], at = append(out, b), b, (at+1)%windowSize }
	for len(c) > 0 && len(out) < maxText {
		flags := c.take(1)[0]
		for bit := 0; bit < 8 && len(c) > 0; bit++ {
			if flags>>bit&1 == 0 {
				put(c.take(1)[0])
				continue
			}
			pair := c.take(2)
			if len(pair) < 2 {
				return out
			}
			from := int(pair[0])<<4 | int(pair[1])>>4
			if from == at {
				return out
			}
			for i := range int(pair[1]&15) + 2 {
				put(window[(from+i)%windowSize])
			}
		}
	}
	return out
}

var (
	rtfToken = regexp.MustCompile(`(?s)\\([a-z]+)(-?\d+)? ?|\\'([0-9a-fA-F]{2})|\\.|[{}]|[^\\{}]+`)
	// rtfAsides begin groups that hold no text of the message. Struck text is not meant.
	rtfAsides = strings.Fields("fonttbl colortbl stylesheet info pict object header footer strike")
	rtfMarks  = map[string]string{"par": "\n", "line": "\n", "row": "\n", "tab": "\t", "cell": " ", "emdash": "—", "endash": "–",
		"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"}
)

// rtfText returns the words of a document in RTF.
func rtfText(rtf []byte) string {
	var text []uint16
	var pending []byte
	charset, depth, hiddenAt, standIn := "", 0, 0, false
	write := func(units ...uint16) {
		text, pending = append(append(text, utf16.Encode([]rune(ToUTF8(pending, charset)))...), units...), nil
	}
	for _, m := range rtfToken.FindAllSubmatch(rtf, -1) {
		token, word, number := m[0], string(m[1]), string(m[2])
		var plain []byte
		switch {
		case token[0] == '{':
			depth++
		case token[0] == '}':
			if depth--; depth < hiddenAt {
				hiddenAt = 0
			}
		case hiddenAt > 0:
		case string(token) == `\*`, slices.Contains(rtfAsides, word) && number != "0":
			hiddenAt = depth
		case word == "ansicpg":
			charset = "windows-" + number
		case word == "u":
			unit, _ := strconv.Atoi(number) // what is no number gives 0, which is no text
			write(uint16(unit))
			standIn = true
		case word != "":
			write(utf16.Encode([]rune(rtfMarks[word]))...)
		case m[3] != nil:
			plain, _ = hex.AppendDecode(nil, m[3]) // the pattern lets only hex through
		case string(token) == `\~`:
			plain = []byte(" ")
		case token[0] == '\\':
			plain = bytes.Trim(token[1:], "-_|:\r\n")
		default:
			plain = []byte(unfold.Replace(string(token)))
		}
		if standIn && len(plain) > 0 { // a Unicode character is followed by one for older readers
			plain, standIn = plain[1:], false
		}
		pending = append(pending, plain...)
	}
	write()
	return strings.ReplaceAll(string(utf16.Decode(text)), "\x00", "")
}
