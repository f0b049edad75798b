package recordpdf

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"
)

type colour struct{ r, g, b int }

var (
	ink, grey, blue   = colour{28, 32, 38}, colour{98, 106, 118}, colour{31, 66, 117}
	amber, green, red = colour{166, 77, 0}, colour{22, 101, 52}, colour{164, 26, 26}
	rule, band        = colour{214, 219, 226}, colour{240, 243, 247}
	paleGreen         = colour{232, 246, 236}
	paleRed           = colour{252, 235, 235}
)

// look is a font, its size in points, and its colour.
type look struct {
	font string
	size float64
	colour
}

var looks = map[Style]look{
	Plain: {"regular", 9, ink}, Strong: {"bold", 9, ink}, Quiet: {"regular", 8.5, grey}, Code: {"mono", 7.5, ink},
	Alert: {"bold", 8.5, amber}, kicker: {"bold", 9, blue}, title: {"bold", 20, ink}, heading: {"bold", 12, blue},
	good: {"bold", 10, green}, bad: {"bold", 10, red},
}

// loadFonts embeds the Go fonts, which have one repertoire: Latin, Greek and Cyrillic.
func (p *printer) loadFonts() (err error) {
	for name, font := range map[string][]byte{"regular": goregular.TTF, "bold": gobold.TTF, "mono": gomono.TTF} {
		p.AddUTF8FontFromBytes(name, "", append([]byte{}, font...)) // fpdf writes to the bytes that it is given
	}
	p.glyphs, err = sfnt.Parse(goregular.TTF)
	return err
}

func (p *printer) use(style Style) {
	l := looks[style]
	p.SetFont(l.font, "", l.size)
	p.SetTextColor(l.r, l.g, l.b)
}

// printable puts [U+4E2D] for each character that the fonts lack or that cannot be seen, so that none is lost.
func (p *printer) printable(text string) string {
	var out strings.Builder
	var buffer sfnt.Buffer
	for _, r := range norm.NFC.String(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text)) {
		switch glyph, _ := p.glyphs.GlyphIndex(&buffer, r); {
		case r == '\n' || r == '\r':
			out.WriteByte('\n')
		case unicode.Is(unicode.Zs, r):
			out.WriteByte(' ')
		case glyph == 0 || !unicode.IsGraphic(r) || r > 0xFFFF:
			fmt.Fprintf(&out, "[U+%04X]", r)
			p.standIns = true
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// wrap breaks a paragraph into lines: at spaces, before a stand-in, and inside a word that is wider than a line.
func (p *printer) wrap(text Text, width float64) []Text {
	if text.Text == "" {
		return nil
	}
	p.use(text.Style)
	var lines []Text
	for paragraph := range strings.SplitSeq(p.printable(strings.TrimRight(text.Text, "\r\n")), "\n") {
		runes := []rune(paragraph)
		for first := true; first || len(runes) > 0; first = false {
			end := p.lineEnd(runes, width)
			lines = append(lines, Text{text.Style, string(runes[:end])})
			runes = runes[end:]
		}
	}
	return lines
}

func (p *printer) lineEnd(runes []rune, width float64) int {
	lastBreak := 0
	for i, r := range runes {
		if i > 0 && (runes[i-1] == ' ' || r == '[' || r == '@') {
			lastBreak = i
		}
		if width -= p.GetStringWidth(string(r)); width >= 0 || i == 0 {
			continue
		}
		if r == ' ' {
			return i + 1
		}
		if lastBreak > 0 {
			return lastBreak
		}
		return i
	}
	return len(runes)
}
