package diagram

import (
	"bytes"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/segmenter"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
)

// Fonts sets text in a regular and a bold face, and in the system's fonts where those lack a character. Goroutines
// may share it.
type Fonts struct {
	mu     sync.Mutex
	faces  [2]fallback
	shaper shaping.HarfbuzzShaper
	splits shaping.Segmenter
	lines  map[lineKey]*line
	shapes map[glyphKey][]font.Segment
}

// setting is the weight of a paragraph, and whether it is read from the right.
type setting struct{ bold, right bool }

type lineKey struct {
	text string
	setting
}

type glyphKey struct {
	face *font.Face
	id   font.GID
}

// NewFonts reads two TrueType or OpenType fonts. The Go font stands in for one that cannot be read.
func NewFonts(regular, bold []byte) *Fonts {
	parse := func(given, builtIn []byte) *font.Face {
		face, err := font.ParseTTF(bytes.NewReader(given))
		if err != nil {
			face, _ = font.ParseTTF(bytes.NewReader(builtIn))
		}
		return face
	}
	return &Fonts{
		faces: [2]fallback{
			{own: parse(regular, goregular.TTF), weight: font.WeightNormal}, {own: parse(bold, gobold.TTF), weight: font.WeightBold},
		},
		lines: map[lineKey]*line{}, shapes: map[glyphKey][]font.Segment{},
	}
}

var goFonts = sync.OnceValue(func() *Fonts { return NewFonts(nil, nil) })

// fallback looks at the system's fonts only once its own lacks a character.
type fallback struct {
	own    *font.Face
	weight font.Weight
	system *fontscan.FontMap
}

// ResolveFace is for the shaper.
func (f *fallback) ResolveFace(r rune) *font.Face {
	if _, has := f.own.NominalGlyph(r); has {
		return f.own
	}
	if f.system == nil {
		cache, err := os.UserCacheDir()
		if err != nil {
			cache = os.TempDir()
		}
		f.system = fontscan.NewFontMap(log.New(io.Discard, "", 0))
		_ = f.system.UseSystemFonts(cache) // without them, the character is reported as missing
		f.system.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}, Aspect: font.Aspect{Weight: f.weight}})
	}
	if face := f.system.ResolveFace(r); face != nil {
		if _, has := face.NominalGlyph(r); has {
			return face
		}
	}
	return f.own
}

// line is a shaped line of text, measured in ems from the left end of its baseline.
type line struct {
	text string
	setting
	width  float64
	glyphs []glyph
	// missing holds the characters that no font has.
	missing []rune
}

// glyph is an outline in its font's units, of which scale makes ems.
type glyph struct {
	x, y, scale float64
	segments    []font.Segment
}

// shape must be called with the lock held.
func (f *Fonts) shape(text string, set setting) *line {
	const em, mostCached = 1000, 20_000
	if l := f.lines[lineKey{text, set}]; l != nil {
		return l
	}
	l, runes, faces := &line{text: text, setting: set}, []rune(text), &f.faces[0]
	if set.bold {
		faces = &f.faces[1]
	}
	input := shaping.Input{Text: runes, RunEnd: len(runes), Size: fixed.I(em), Face: faces.own}
	if l.right {
		input.Direction = di.DirectionRTL
	}
	ems := func(length fixed.Int26_6) float64 { return float64(length) / 64 / em }
	for _, run := range visual(f.splits.Split(input, faces), input.Direction) {
		if run.Face == nil {
			run.Face = faces.own
		}
		for _, g := range f.shaper.Shape(run).Glyphs {
			segments, drawn := f.outline(run.Face, g.GlyphID)
			l.glyphs = append(l.glyphs, glyph{l.width + ems(g.XOffset), -ems(g.YOffset), 1 / float64(run.Face.Upem()), segments})
			if l.width += ems(g.XAdvance); g.GlyphID == 0 || !drawn {
				// Whoever views an SVG may have a font for it, and then it may be a whole em wide.
				l.missing, l.width = append(l.missing, runes[g.ClusterIndex]), l.width+max(0, 1-ems(g.XAdvance))
			}
		}
	}
	if len(f.lines) >= mostCached {
		clear(f.lines)
	}
	f.lines[lineKey{text, set}] = l
	return l
}

// outline reports false for a glyph that is only a picture, as a colour emoji is.
func (f *Fonts) outline(face *font.Face, id font.GID) (segments []font.Segment, drawn bool) {
	if segments, drawn = f.shapes[glyphKey{face, id}]; drawn {
		return segments, true
	}
	switch data := face.GlyphData(id).(type) {
	case font.GlyphOutline:
		segments = data.Segments
	case font.GlyphSVG:
		segments = data.Outline.Segments
	case font.GlyphBitmap:
		if data.Outline == nil {
			return nil, false
		}
		segments = data.Outline.Segments
	}
	f.shapes[glyphKey{face, id}] = segments
	return segments, true
}

// rightToLeft goes by the first letter that has a direction (UAX #9, P2).
func rightToLeft(text string) bool {
	for _, r := range text {
		if properties, _ := bidi.LookupRune(r); properties.Class() == bidi.L {
			break
		} else if properties.Class() == bidi.R || properties.Class() == bidi.AL {
			return true
		}
	}
	return false
}

// visual puts runs in order from left to right.
func visual(runs []shaping.Input, base di.Direction) []shaping.Input {
	for start := 0; start < len(runs); start++ {
		end := start
		for end < len(runs) && (runs[end].Direction != base || end > start && base == di.DirectionLTR && isNumber(runs[end])) {
			end++
		}
		slices.Reverse(runs[start:end])
		start = end
	}
	if base == di.DirectionRTL {
		slices.Reverse(runs)
	}
	return runs
}

// isNumber reports whether a run belongs with the text from the right that it follows, though it reads from the left.
func isNumber(run shaping.Input) bool {
	text := run.Text[run.RunStart:run.RunEnd]
	return len(text) > 0 && unicode.IsDigit(text[0]) && !slices.ContainsFunc(text, unicode.IsLetter)
}

// oneLine returns text without line breaks, and without the characters that XML forbids.
func oneLine(text string) string {
	return norm.NFC.String(strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return r == ' ' || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) || r == 0xFFFE || r == 0xFFFF
	}), " "))
}

// wrap breaks text into at most so many lines of a width in ems. An ellipsis stands for what does not fit.
func (f *Fonts) wrap(text string, bold bool, width float64, most int) []*line {
	f.mu.Lock()
	defer f.mu.Unlock()
	var lines []*line
	set := setting{bold, rightToLeft(text)}
	for rest := []rune(oneLine(text)); len(rest) > 0 && len(lines) < most; {
		end, suffix := f.fitting(rest, "", set, width), ""
		if end < len(rest) && len(lines) == most-1 {
			end, suffix = f.fitting(rest, "…", set, width), "…"
		}
		lines, rest = append(lines, f.shape(strings.TrimSpace(string(rest[:end]))+suffix, set)), rest[end:]
	}
	return lines
}

// fitting returns how much of a text fits before a suffix: whole words, unless it is cut off or not even one fits.
func (f *Fonts) fitting(text []rune, suffix string, set setting, width float64) (end int) {
	const longest = 200 // runes; no line holds more
	fits := func(end int) bool { return f.shape(strings.TrimSpace(string(text[:end]))+suffix, set).width <= width }
	if len(text) <= longest && fits(len(text)) {
		return len(text)
	}
	var breaks segmenter.Segmenter
	breaks.Init(text[:min(len(text), longest)])
	for words := breaks.LineIterator(); words.Next() && fits(words.Line().Offset+len(words.Line().Text)); {
		end = words.Line().Offset + len(words.Line().Text)
	}
	if end > 0 && suffix == "" {
		return end
	}
	for letters := breaks.GraphemeIterator(); letters.Next(); {
		next := letters.Grapheme().Offset + len(letters.Grapheme().Text)
		if next > end && end > 0 && !fits(next) {
			break
		}
		end = max(end, next)
	}
	return end
}
