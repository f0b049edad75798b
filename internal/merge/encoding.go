package merge

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// MaxText is the size in bytes of the largest file that is merged line by line.
const MaxText = 16 << 20

// maxLines bounds the memory that a file of very short lines can claim.
const maxLines = 1 << 20

type encoding uint8

const (
	plain encoding = iota // UTF-8 or any 8-bit character set, taken as bytes
	utf8BOM
	utf16BE
	utf16LE
)

func (e encoding) bom() string { return [...]string{"", "\xef\xbb\xbf", "\xfe\xff", "\xff\xfe"}[e] }

func (e encoding) endianness() unicode.Endianness {
	if e == utf16BE {
		return unicode.BigEndian
	}
	return unicode.LittleEndian
}

// IsText reports whether content can be merged line by line: it is text in UTF-8, an 8-bit character set or UTF-16
// with a byte order mark, of at most MaxText bytes and about a million lines.
func IsText(content []byte) bool {
	if len(content) > MaxText {
		return false
	}
	text, _, exact := decode(content)
	if !exact || hasSignature(text) || strings.Contains(text, "\x00") {
		return false
	}
	if strings.Count(text, "\n")+strings.Count(text, "\r")-strings.Count(text, "\r\n") > maxLines {
		return false
	}
	controls := 0
	for i := range len(text) {
		if c := text[i]; c < ' ' && strings.IndexByte("\t\n\v\f\r\x1a\x1b", c) < 0 {
			controls++
		}
	}
	return controls*50 <= len(text)
}

// hasSignature recognises formats that a line merge would damage, even where they look like text.
func hasSignature(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return slices.ContainsFunc([]string{
		"%PDF-", "%!PS", `{\rtf`, "PK\x03\x04", "PK\x05\x06", "PK\x07\x08", "\xd0\xcf\x11\xe0", "\x89PNG",
		"\xff\xd8\xff", "GIF87a", "GIF89a", "\x1f\x8b", "7z\xbc\xaf", "Rar!\x1a", "\xfd7zXZ", "\x28\xb5\x2f\xfd",
		"\x7fELF", "!<arch>\n", "-----BEGIN PGP ",
	}, func(signature string) bool { return strings.HasPrefix(text, signature) })
}

// decode strips a byte order mark and turns UTF-16 into UTF-8. exact says that encode gives content back.
func decode(content []byte) (text string, enc encoding, exact bool) {
	for _, enc := range []encoding{utf8BOM, utf16BE, utf16LE} {
		rest, found := bytes.CutPrefix(content, []byte(enc.bom()))
		if !found {
			continue
		}
		if enc == utf8BOM {
			return string(rest), enc, true
		}
		decoded, err := unicode.UTF16(enc.endianness(), unicode.IgnoreBOM).NewDecoder().Bytes(rest)
		return string(decoded), enc, err == nil && bytes.Equal(encode(string(decoded), enc), content)
	}
	return string(content), plain, true
}

func encode(text string, enc encoding) []byte {
	if enc == plain || enc == utf8BOM {
		return []byte(enc.bom() + text)
	}
	wide, err := unicode.UTF16(enc.endianness(), unicode.IgnoreBOM).NewEncoder().String(text)
	if err != nil || !utf8.ValidString(text) {
		return []byte(text) // someone's 8-bit lines have no UTF-16 form, and must not be lost
	}
	return []byte(enc.bom() + wide)
}

// followRecoding turns every file into UTF-8 if someone's editor did that to a Windows-1252 base. Otherwise each
// line with an accent would count as changed, and the result would mix two character sets.
func followRecoding(base *file, sides []*file) {
	recoded := map[string]bool{}
	for _, line := range base.lines {
		if !utf8.ValidString(line) {
			recoded[fromWindows(line)] = true
		}
	}
	didRecode := func(f *file) bool {
		return f.isUTF8() && slices.ContainsFunc(f.lines, func(line string) bool { return recoded[line] })
	}
	if len(recoded) == 0 || !slices.ContainsFunc(sides, didRecode) {
		return
	}
	for _, f := range append([]*file{base}, sides...) {
		for i, line := range f.lines {
			if !utf8.ValidString(line) {
				f.lines[i] = fromWindows(line)
			}
		}
	}
}

func (f *file) isUTF8() bool {
	return !slices.ContainsFunc(f.lines, func(line string) bool { return !utf8.ValidString(line) })
}

func fromWindows(line string) string {
	var out strings.Builder
	for i := range len(line) {
		out.WriteRune(charmap.Windows1252.DecodeByte(line[i]))
	}
	return out.String()
}
