package docpkg

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limits on a manifest. Those on its shape are checked before it is decoded.
const (
	maxManifest = 32 << 20
	maxNesting  = 16
	maxList     = 50_000
	maxValues   = 500_000
	maxKey      = 64 << 10
	maxPart     = 4 << 30
	maxPartName = 2048
	maxAddress  = 320
	maxThreadID = 128
)

// checkShape bounds what decoding a JSON text can allocate, and allocates nothing itself.
func checkShape(text []byte) error {
	if len(text) > maxManifest {
		return overLimit("a manifest", maxManifest>>20, "MiB")
	}
	var commas [maxNesting + 1]int
	depth, values, inString := 0, 1, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '[' || c == '{':
			if depth++; depth > maxNesting {
				return overLimit("a manifest", maxNesting, "levels")
			}
			commas[depth] = 0
			values++
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		case c == ',':
			if commas[depth]++; commas[depth] >= maxList {
				return overLimit("a list in a manifest", maxList, "entries")
			}
			values++
		}
		if values > maxValues {
			return overLimit("a manifest", maxValues, "values")
		}
	}
	return nil
}

// senderKey returns the key that must have signed the package.
func senderKey(from string, keys []AddressKey) (*PublicKey, error) {
	if len(keys) == 0 || keys[0].Address != from {
		return nil, errors.New("the first key in the manifest is not the sender's")
	}
	if len(keys[0].Key) > maxKey {
		return nil, overLimit("a key", maxKey>>10, "KiB")
	}
	key, err := ParsePublicKey(keys[0].Key)
	if err != nil && !errors.Is(err, ErrLimit) {
		return nil, errors.New("the sender's key cannot be read")
	}
	return key, err
}

func checkManifest(m *Manifest) error {
	if m.Format != Format {
		return errors.New("the manifest names no known format")
	}
	if !isAddress(m.From) || m.To != "" && !isAddress(m.To) {
		return fmt.Errorf("the sender %.80q or the recipient %.80q is not a mail address", m.From, m.To)
	}
	for _, k := range m.Keys {
		if !isAddress(k.Address) {
			return fmt.Errorf("a key is for %.80q, which is not a mail address", k.Address)
		}
		if len(k.Key) > maxKey {
			return overLimit("a key", maxKey>>10, "KiB")
		}
	}
	for _, s := range m.Threads {
		if err := checkSection(s); err != nil {
			return err
		}
	}
	return nil
}

func checkSection(s Section) error {
	if s.Thread == "" || len(s.Thread) > maxThreadID || keepOnly(s.Thread, idLetters) != s.Thread {
		return fmt.Errorf("%.80q is not the id of a thread", s.Thread)
	}
	for _, hash := range s.Got {
		if err := checkHash(hash); err != nil {
			return err
		}
	}
	for _, w := range s.Wants {
		if err := checkHash(w.Hash); err != nil {
			return err
		}
		for _, span := range w.Have {
			if !within(span.Offset, span.Length, maxPart) {
				return errors.New("a request names bytes that no part can have")
			}
		}
	}
	for _, p := range s.Pieces {
		if err := checkPiece(p); err != nil {
			return err
		}
	}
	return nil
}

func checkPiece(p Piece) error {
	switch {
	case p.Part == "" || len(p.Part) > maxPartName || !utf8.ValidString(p.Part) ||
		strings.ContainsFunc(p.Part, unicode.IsControl):
		return fmt.Errorf("%.80q is not the name of a part", p.Part)
	case p.Size > maxPart:
		return overLimit(fmt.Sprintf("the part %.80q", p.Part), maxPart>>30, "GiB")
	case !within(p.Offset, p.Length, p.Size):
		return fmt.Errorf("a piece of %.80q lies outside that part", p.Part)
	case !isAddress(p.By):
		return fmt.Errorf("the author of %.80q is not a mail address", p.Part)
	case len(p.Salt) != saltSize:
		return fmt.Errorf("the salt of %.80q has the wrong length", p.Part)
	}
	return checkHash(p.Hash)
}

func within(offset, length, size int64) bool {
	return offset >= 0 && length >= 0 && offset <= size && length <= size-offset
}

func checkHash(hash string) error {
	if len(hash) != 64 || keepOnly(hash, hexDigits) != hash {
		return fmt.Errorf("%.80q is not a hash", hash)
	}
	return nil
}

func isAddress(s string) bool {
	at := strings.LastIndexByte(s, '@')
	return at > 0 && at < len(s)-1 && len(s) <= maxAddress && utf8.ValidString(s) &&
		!strings.ContainsFunc(s, func(r rune) bool {
			return unicode.IsControl(r) || unicode.IsSpace(r) ||
				unicode.Is(unicode.Bidi_Control, r) || r == '<' || r == '>'
		})
}

const (
	hexDigits = "0123456789abcdef"
	idLetters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-_"
)

func keepOnly(s, letters string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(letters, r) {
			return r
		}
		return -1
	}, s)
}
