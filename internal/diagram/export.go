package diagram

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The limits of a PNG, and the scales between which one is worth having.
const (
	mostPixels          = 40_000_000
	longestSide         = 32_000
	bestScale, badScale = 2, 0.7
)

// ErrTooLarge says that a picture would be illegible as a PNG.
var ErrTooLarge = errors.New("the diagram is too large for a legible PNG of at most 40 million pixels; save it as SVG")

// page returns the picture under its title, and the area that both take up with a margin.
func (p *Picture) page() (groups []group, area rect) {
	const margin = 16
	width := max(p.Size.W, 360)
	title := paragraph{style: heading, ink: black, lines: p.fonts.wrap(p.title, true, width/heading.size, 2)}
	above := title.extent().H + 10
	var head group
	head.add(title.in(rect{Y: -above, W: title.extent().W}, false)...)
	area = rect{Y: -above, W: max(p.Size.W, title.extent().W), H: p.Size.H + above}
	return slices.Concat([]group{head}, p.body, p.headers), area.Grown(margin)
}

// Missing returns the characters that no font on this computer has, and that a PNG therefore lacks.
func (p *Picture) Missing() string {
	var missing []rune
	groups, _ := p.page()
	for _, g := range groups {
		for _, s := range g.shapes {
			if c, isText := s.(caption); isText {
				missing = append(missing, c.missing...)
			}
		}
	}
	slices.Sort(missing)
	return string(slices.Compact(missing))
}

// WritePNG writes the picture with its title, at two pixels to the unit or as many as the limits allow.
func (p *Picture) WritePNG(to io.Writer, dark bool) error {
	groups, area := p.page()
	scale := min(bestScale, math.Sqrt(mostPixels/(area.W*area.H)), longestSide/max(area.W, area.H))
	if scale < badScale {
		return ErrTooLarge
	}
	b := &painter{
		View: View{Origin: xy(area.X, area.Y), Scale: scale, Dark: dark},
		to:   image.NewRGBA(image.Rect(0, 0, int(area.W*scale), int(area.H*scale))),
	}
	b.block(b.to.Rect, paper)
	b.groups(groups...)
	return png.Encode(to, b.to)
}

// WriteSVG writes the picture with its title. Its text stays text, set in the viewer's own fonts.
func (p *Picture) WriteSVG(to io.Writer, dark bool) error {
	groups, area := p.page()
	s := &svg{bufio.NewWriter(to), dark}
	fmt.Fprintf(s, xml.Header+`<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="%s %s %[1]s %[2]s" `+
		`font-family="Arial, Helvetica, 'Liberation Sans', sans-serif" stroke-linecap="round" stroke-linejoin="round">`+"\n",
		number(area.W), number(area.H), number(area.X), number(area.Y))
	s.title(p.title)
	panel{rect: area, fill: paper}.write(s)
	for _, g := range groups {
		fmt.Fprint(s, "<g>")
		s.title(g.about)
		for _, shape := range g.shapes {
			shape.write(s)
		}
		fmt.Fprintln(s, "</g>")
	}
	fmt.Fprintln(s, "</svg>")
	return s.Flush()
}

// svg keeps the first error for Flush to return.
type svg struct {
	*bufio.Writer
	dark bool
}

func number(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100, 'f', -1, 64) }

func escaped(text string) string {
	var safe strings.Builder
	_ = xml.EscapeText(&safe, []byte(oneLine(text))) // a builder cannot fail
	return safe.String()
}

func (s *svg) title(text string) {
	if text != "" {
		fmt.Fprintf(s, "<title>%s</title>", escaped(text))
	}
}

func (s *svg) colour(i ink) string {
	if i == (ink{}) {
		return "none"
	}
	c := i.in(s.dark)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}

func (s *svg) paint(fill, edge ink, thickness float64) string {
	if edge == (ink{}) {
		return fmt.Sprintf(`fill="%s"`, s.colour(fill))
	}
	return fmt.Sprintf(`fill="%s" stroke="%s" stroke-width="%s"`, s.colour(fill), s.colour(edge), number(thickness))
}

func (p panel) write(s *svg) {
	r := p.Grown(-p.thickness / 2)
	fmt.Fprintf(s, `<rect x="%s" y="%s" width="%s" height="%s" rx="%s" %s/>`,
		number(r.X), number(r.Y), number(r.W), number(r.H), number(min(p.radius, r.H/2)), s.paint(p.fill, p.edge, p.thickness))
}

func (l stroke) write(s *svg) {
	element, dashes := "polyline", ""
	if l.fill != (ink{}) {
		element = "polygon"
	}
	if l.dashed {
		dashes = fmt.Sprintf(` stroke-dasharray="%s %s"`, number(dash-l.thickness), number(space+l.thickness))
	}
	var points []string
	for _, p := range l.points {
		points = append(points, number(p.X)+","+number(p.Y))
	}
	fmt.Fprintf(s, `<%s points="%s" %s%s/>`, element, strings.Join(points, " "), s.paint(l.fill, l.edge, l.thickness), dashes)
}

// write gives the line its length, which holds it inside its box in a font that is wider.
func (c caption) write(s *svg) {
	more, x := "", c.at.X
	if c.bold {
		more = ` font-weight="bold"`
	}
	if c.right {
		more, x = more+` direction="rtl"`, x+c.width*c.size
	}
	fmt.Fprintf(s, `<text x="%s" y="%s" font-size="%s" fill="%s" textLength="%s" lengthAdjust="spacingAndGlyphs"%s>%s</text>`,
		number(x), number(c.at.Y), number(c.size), s.colour(c.ink), number(c.width*c.size), more, escaped(c.text))
}
