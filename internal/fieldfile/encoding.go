package fieldfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\ufeff"

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']{1,40})["']`)

// decode returns a file's text, without a byte order mark.
func decode(data []byte) (string, error) {
	from, err := encodingOf(data)
	if err == nil && from != nil {
		data, err = from.NewDecoder().Bytes(data)
	}
	return strings.TrimLeft(string(data), byteOrderMark), err
}

// encodingOf returns nil for UTF-8. The bytes count for more than a declaration, which an editor leaves as it was
// when it saves in another encoding.
func encodingOf(data []byte) (encoding.Encoding, error) {
	if wide := wideEncoding(data); wide != nil {
		return wide, nil
	}
	if utf8.Valid(data) {
		return nil, nil
	}
	match := declaredEncoding.FindSubmatch(data)
	if match != nil && !bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf")) {
		if named, err := htmlindex.Get(string(match[1])); err == nil {
			return named, nil
		}
		if named, _ := ianaindex.IANA.Encoding(string(match[1])); named != nil {
			return named, nil
		}
		return nil, fmt.Errorf("its encoding, %q, is not one that LWE knows; save it again as UTF-8", match[1])
	}
	if !looksWestern(data) {
		return nil, errors.New("it is not UTF-8, and does not say which encoding it has; save it again as UTF-8")
	}
	return charmap.Windows1252, nil
}

// wideEncoding tells UTF-16 and UTF-32 by their mark, or by the zeros of the first character, which is ASCII.
func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case len(data) < 4:
	case data[0] == 0 && data[1] == 0:
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case data[2] == 0 && data[3] == 0:
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case data[0] == 0 || data[0] == 0xFE && data[1] == 0xFF:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case data[1] == 0 || data[0] == 0xFF && data[1] == 0xFE:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}

// looksWestern reports whether bytes beyond ASCII come a few at a time, as accents do, and none is part of UTF-8.
// In Greek, Cyrillic and Asian encodings they make up whole words.
func looksWestern(data []byte) bool {
	run := 0
	for i, b := range data {
		if run++; b < utf8.RuneSelf {
			run = 0
			continue
		}
		_, size := utf8.DecodeRune(data[i:])
		if run > 3 || size > 2 || size == 2 && b <= 0xC3 || charmap.Windows1252.DecodeByte(b) == utf8.RuneError {
			return false
		}
	}
	return true
}

// Decode returns the text of any file that a person has saved, in whichever encoding can be told from its bytes.
func Decode(data []byte) (string, error) { return decode(data) }
