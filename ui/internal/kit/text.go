package kit

import (
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// Style is how text looks.
type Style struct {
	Size       float32
	Bold, Mono bool
	Ink        fyne.ThemeColorName
	Align      fyne.TextAlign
}

// The app's styles of text, from the largest down.
var (
	Title   = Style{Size: 21, Bold: true, Ink: look.Ink}
	Heading = Style{Size: 14.5, Bold: true, Ink: look.Ink}
	Strong  = Style{Size: 13.5, Bold: true, Ink: look.Ink}
	Body    = Style{Size: 13.5, Ink: look.Ink}
	Muted   = Style{Size: 13.5, Ink: look.Muted}
	Code    = Style{Size: 13.1, Mono: true, Ink: look.Ink} // From 12 to 13, Fyne cuts off every underscore.
	Digits  = Style{Size: 12.5, Mono: true, Ink: look.Ink}
	Tag     = Style{Size: 12.5, Bold: true, Ink: look.Ink}
	Small   = Style{Size: 12, Ink: look.Muted}
)

// In returns the style in another colour.
func (s Style) In(ink fyne.ThemeColorName) Style { s.Ink = ink; return s }

// Centred returns the style with its lines centred.
func (s Style) Centred() Style { s.Align = fyne.TextAlignCenter; return s }

func (s Style) font() fyne.TextStyle { return fyne.TextStyle{Bold: s.Bold, Monospace: s.Mono} }

func (s Style) measure(text string) float32 {
	return float32(math.Ceil(float64(fyne.MeasureText(drawable(text, false), s.Size, s.font()).Width)))
}

func (s Style) lineHeight() float32 { return whole(s.Size * 1.45) }

type fit int

const (
	natural fit = iota
	cut
	dropped
	wrapped
)

// Text shows plain text, and never interprets it. Without any it takes no room.
type Text struct {
	widget.BaseWidget
	text  string
	style Style
	fit   fit
	// most limits the lines of text that wraps, unless it is 0.
	most int
	// broken holds its lines at the widths last asked for.
	broken map[float32][]string
}

// Label is one line that asks for its own width.
func Label(text string, style Style) *Text { return newText(text, style, natural) }

// Line is one line that ends in an ellipsis where it does not fit.
func Line(text string, style Style) *Text { return newText(text, style, cut) }

// Hint is one line that is left out where it does not fit.
func Hint(text string, style Style) *Text { return newText(text, style, dropped) }

// Para is text that wraps.
func Para(text string, style Style) *Text { return newText(text, style, wrapped) }

// Excerpt is text that wraps, and ends in an ellipsis after so many lines.
func Excerpt(text string, style Style, lines int) *Text {
	t := Para(text, style)
	t.most = lines
	return t
}

func newText(text string, style Style, fit fit) *Text {
	t := &Text{text: text, style: style, fit: fit}
	t.ExtendBaseWidget(t)
	return t
}

// String returns the whole text.
func (t *Text) String() string { return t.text }

// Set changes the text.
func (t *Text) Set(text string) { t.Restyle(text, t.style) }

// Restyle changes the text and its style.
func (t *Text) Restyle(text string, style Style) {
	if text != t.text || style != t.style {
		t.text, t.style, t.broken = text, style, nil
		t.Refresh()
	}
}

func (t *Text) lines(width float32) []string {
	if lines, ok := t.broken[width]; ok || t.text == "" {
		return lines
	}
	var lines []string
	if t.fit == wrapped {
		for paragraph := range strings.Lines(t.text) {
			lines = append(lines, t.style.wrap(printable(strings.TrimRight(paragraph, "\r\n")), max(width, 40))...)
		}
		if last := t.most - 1; last >= 0 && len(lines) > t.most {
			lines = append(lines[:last], t.style.shorten(strings.TrimRight(lines[last], " ")+" …", width))
		}
	} else if t.fit != dropped || t.style.measure(t.text) <= width {
		lines = []string{t.style.shorten(printable(t.text), width)}
	}
	if t.broken == nil || len(t.broken) > 8 {
		t.broken = map[float32][]string{}
	}
	t.broken[width] = lines
	return lines
}

// printable turns control characters into spaces, and drops those that would make text read in a false order.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r) || r == '\u2028' || r == '\u2029':
			return ' '
		case r == '\u202d' || r == '\u202e':
			return -1
		}
		return r
	}, text)
}

// longestLine is more characters than any window has room for on a line.
const longestLine = 400

// fitting returns how many of the characters fit into the width.
func (s Style) fitting(runes []rune, width float32) int {
	most := min(len(runes), longestLine, int(width/(s.Size/5))+1)
	if most <= 0 || s.measure(string(runes[:most])) <= width {
		return max(most, 0)
	}
	return sort.Search(most, func(n int) bool { return s.measure(string(runes[:n+1])) > width })
}

func (s Style) shorten(text string, width float32) string {
	runes := []rune(text)
	if len(runes) <= longestLine && s.measure(text) <= width {
		return text
	}
	return strings.TrimRight(string(runes[:wholeLetters(runes, s.fitting(runes, width-s.measure("…")))]), " ") + "…"
}

// Clipped returns text as one line of so many characters at most, for what the system shows and not the window.
func Clipped(text string, most int) string {
	runes := []rune(printable(text))
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:wholeLetters(runes, most-1)]) + "…"
}

func (s Style) wrap(paragraph string, width float32) []string {
	var lines []string
	for runes := []rune(paragraph); ; {
		n := max(s.fitting(runes, width), 1)
		if n >= len(runes) {
			return append(lines, string(runes))
		}
		end, next := n, n
		for i := n; i > 0; i-- {
			if runes[i] == ' ' {
				end, next = i, i+1
				break
			}
		}
		if slices.ContainsFunc(runes[:n+1], foreign) {
			next = lastBreak(runes, n)
			end = len([]rune(strings.TrimRight(string(runes[:next]), " ")))
		}
		if lines, runes = append(lines, string(runes[:end])), runes[next:]; len(runes) == 0 {
			return lines
		}
	}
}

func (t *Text) heightFor(width float32) float32 {
	if t.fit != wrapped || width <= 0 {
		return t.style.lineHeight()
	}
	return float32(len(t.lines(width))) * t.style.lineHeight()
}

// MinSize is as tall as the text is at its present width.
func (t *Text) MinSize() fyne.Size {
	size := fyne.NewSize(0, t.heightFor(t.Size().Width))
	if t.fit == natural {
		size.Width = t.style.measure(printable(t.text[:min(len(t.text), 4*longestLine)]))
	}
	return size
}

// CreateRenderer is for Fyne.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	r := &textRenderer{text: t}
	r.Layout(t.Size())
	return r
}

type textRenderer struct {
	text  *Text
	lines []Object
}

func (r *textRenderer) Layout(size fyne.Size) {
	var lines []string
	if size.Width > 0 {
		lines = r.text.lines(size.Width)
	}
	style := r.text.style
	ink, fromRight := theme.Color(style.Ink), readsBackward(r.text.text)
	for len(r.lines) < len(lines) {
		r.lines = append(r.lines, &canvas.Text{})
	}
	r.lines = r.lines[:len(lines)]
	for i, o := range r.lines {
		line := o.(*canvas.Text)
		line.Text, line.Color, line.TextSize, line.TextStyle = drawable(lines[i], fromRight), ink, style.Size, style.font()
		own := line.MinSize()
		at := fyne.NewPos(0, float32(i)*style.lineHeight()+whole((style.lineHeight()-own.Height)/2))
		if style.Align == fyne.TextAlignCenter {
			at.X = whole((size.Width - own.Width) / 2)
		} else if fromRight && len(lines) > 1 && readsBackward(lines[i]) {
			at.X = whole(size.Width - own.Width)
		}
		line.Move(at)
		line.Resize(own)
	}
}

func (r *textRenderer) Refresh() {
	r.Layout(r.text.Size())
	canvas.Refresh(r.text)
}

func (r *textRenderer) MinSize() fyne.Size { return r.text.MinSize() }
func (r *textRenderer) Objects() []Object  { return r.lines }
func (r *textRenderer) Destroy()           {}
