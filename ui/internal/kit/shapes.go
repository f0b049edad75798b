package kit

import (
	"hash/crc32"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// painted renders one object, which paint brings up to date with the theme.
type painted struct {
	fyne.WidgetRenderer
	paint func()
}

func newPainted(o Object, paint func()) fyne.WidgetRenderer {
	paint()
	return painted{widget.NewSimpleRenderer(o), paint}
}

func (p painted) Refresh() {
	p.paint()
	p.WidgetRenderer.Refresh()
}

// Panel is a rectangle in the theme's colours.
type Panel struct {
	widget.BaseWidget
	fill, edge        fyne.ThemeColorName
	radius, thickness float32
	least             fyne.Size
}

// NewPanel returns a panel with round corners and an edge, which may be [look.Clear].
func NewPanel(fill, edge fyne.ThemeColorName, radius float32) *Panel {
	p := &Panel{fill: fill, edge: edge, radius: radius, thickness: 1}
	p.ExtendBaseWidget(p)
	return p
}

// Fill returns a plain background.
func Fill(fill fyne.ThemeColorName) *Panel { return NewPanel(fill, look.Clear, 0) }

// Block returns a panel of at least a size, with fully rounded ends.
func Block(fill fyne.ThemeColorName, width, height float32) *Panel {
	p := NewPanel(fill, look.Clear, height/2)
	p.least = fyne.NewSize(width, height)
	return p
}

// Rule returns a hairline, across a column or down a row.
func Rule() *Panel {
	p := Fill(look.Rule)
	p.least = fyne.NewSquareSize(1)
	return p
}

func (p *Panel) outline(edge fyne.ThemeColorName, thickness float32) {
	if edge != p.edge || thickness != p.thickness {
		p.edge, p.thickness = edge, thickness
		p.Refresh()
	}
}

// MinSize is the size that the panel was given.
func (p *Panel) MinSize() fyne.Size { return p.least }

// CreateRenderer is for Fyne.
func (p *Panel) CreateRenderer() fyne.WidgetRenderer {
	r := &canvas.Rectangle{}
	return newPainted(r, func() {
		r.FillColor, r.CornerRadius, r.StrokeWidth = theme.Color(p.fill), p.radius, 0
		if r.StrokeColor = r.FillColor; p.edge != look.Clear {
			r.StrokeColor, r.StrokeWidth = theme.Color(p.edge), p.thickness
		}
	})
}

// Icon is a glyph in one of the theme's colours.
type Icon struct {
	widget.BaseWidget
	glyph look.Glyph
	ink   fyne.ThemeColorName
	side  float32
}

// NewIcon returns a square icon.
func NewIcon(glyph look.Glyph, ink fyne.ThemeColorName, side float32) *Icon {
	i := &Icon{glyph: glyph, ink: ink, side: side}
	i.ExtendBaseWidget(i)
	return i
}

// MinSize is the icon's size.
func (i *Icon) MinSize() fyne.Size { return fyne.NewSquareSize(i.side) }

// CreateRenderer is for Fyne.
func (i *Icon) CreateRenderer() fyne.WidgetRenderer {
	image := &canvas.Image{FillMode: canvas.ImageFillContain}
	return newPainted(image, func() { image.Resource = i.glyph.In(theme.Color(i.ink)) })
}

// Badge is an icon on a disc.
func Badge(glyph look.Glyph, tone look.Tone, side float32) Object {
	icon := whole(side*0.28) * 2
	return Wide(side, Block(tone.Wash(), side, side), Middle(icon, NewIcon(glyph, tone.Ink(), icon)))
}

// Avatar is a person's initials on a disc, whose colour follows from their address.
func Avatar(address string, side float32) Object {
	tones := []look.Tone{look.Accent, look.Teal, look.Plum, look.Sky, look.Good, look.Warn}
	tone := tones[crc32.ChecksumIEEE([]byte(address))%uint32(len(tones))]
	style := Style{Size: whole(side * 0.38), Bold: true, Ink: tone.Ink()}.Centred()
	return Wide(side, Block(tone.Wash(), side, side), Middle(side, Line(initials(address), style)))
}

func initials(address string) string {
	local, _, _ := strings.Cut(strings.TrimPrefix(address, "@"), "@")
	words := strings.FieldsFunc(local, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	if len(words) == 0 {
		return "?"
	}
	letters := []rune(words[0])
	if len(words) > 1 {
		letters = []rune{letters[0], []rune(words[len(words)-1])[0]}
	}
	return strings.ToUpper(string(letters[:min(2, len(letters))]))
}

// Status is a word or two on a state.
type Status struct {
	Text string
	Tone look.Tone
}

// Chip shows a state. It is nil without text.
func Chip(s Status) Object {
	if s.Text == "" {
		return nil
	}
	style := Style{Size: 11, Bold: true, Ink: s.Tone.Ink()}
	return Pad(2, 8, NewPanel(s.Tone.Wash(), s.Tone.Edge(), 10), Label(s.Text, style))
}

// Chips returns a chip for each state.
func Chips(states ...Status) []Object {
	var chips []Object
	for _, s := range states {
		chips = append(chips, Chip(s))
	}
	return chips
}

// Meter shows how many of something there are, as a bar in pieces.
func Meter(have, need int) Object {
	const mostPieces = 20
	if need > mostPieces {
		have, need = have*mostPieces/need, mostPieces
	}
	var pieces []Object
	for i := range need {
		fill := look.Rule
		if i < have {
			fill = theme.ColorNamePrimary
		}
		pieces = append(pieces, Grow(Block(fill, 1, 6)))
	}
	return Row(4, pieces...)
}
