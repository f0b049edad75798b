package drawing

import (
	"image"
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/internal/diagram"
	"example.org/lwe/internal/layout"
	"example.org/lwe/ui/internal/look"
)

// The zooms. A picture is not shrunk below legible unless the person asks, or squeezed would show all that is open.
const (
	zoomStep = 1.25
	legible  = 0.72
	squeezed = 0.64
	largest  = 3
)

// margin is kept around what is scrolled into sight.
const margin = 32

// Sheet is the part of a view that shows the picture. It paints only what is in sight.
type Sheet struct {
	widget.BaseWidget
	pictures Pictures
	picked   func(diagram.Box)
	// down says which picture is shown. turned and zoomed say that the person has chosen, and the sheet no longer does.
	down, turned, zoomed bool
	zoom                 float64
	// origin is the point of the picture at the top left corner. moved says that the person has scrolled it.
	origin layout.Point
	moved  bool
	// cursor tells apart the several boxes of a selected subflow.
	selected string
	cursor   int
	marks    map[string]Mark
	focused  bool
	// grip turns the pointer's movement into the picture's, while it drags.
	grip *layout.Point
	// page and highest are set by View.InPage.
	page    func(*fyne.ScrollEvent)
	highest float32
}

func newSheet(picked func(diagram.Box)) *Sheet {
	s := &Sheet{picked: picked, zoom: 1, down: true}
	s.ExtendBaseWidget(s)
	return s
}

// Picture returns what is shown, or nil.
func (s *Sheet) Picture() *diagram.Picture {
	if s.down {
		return s.pictures.down
	}
	return s.pictures.across
}

// Place returns where on the sheet an area of the picture is.
func (s *Sheet) Place(r layout.Rect) (fyne.Position, fyne.Size) {
	return fyne.NewPos(float32((r.X-s.origin.X)*s.zoom), float32((r.Y-s.origin.Y)*s.zoom)),
		fyne.NewSize(float32(r.W*s.zoom), float32(r.H*s.zoom))
}

func (s *Sheet) room() layout.Size {
	return layout.Size{W: float64(s.Size().Width), H: float64(s.Size().Height)}
}

// current returns the selected box, or the zero Box.
func (s *Sheet) current() (box diagram.Box) {
	if p := s.Picture(); p != nil {
		for i, b := range p.Boxes {
			if b.Activity == s.selected && (box.Activity == "" || i == s.cursor) {
				box = b
			}
		}
	}
	return box
}

func (s *Sheet) show(p Pictures) {
	unseen := s.current().Activity == ""
	s.pictures = p
	if s.adapt(); unseen { // it may have been selected before it was drawn
		s.reveal()
	}
}

// adapt suits the picture to the room, as far as the person has not.
func (s *Sheet) adapt() {
	room := s.room()
	if s.Picture() == nil || room.W <= 0 || room.H <= 0 {
		return
	}
	if s.highest > 0 {
		room.H = float64(s.highest)
	}
	const reluctance = 1.2 // so that a small edit does not turn the picture
	down, across := min(s.pictures.down.Fit(room), 1), min(s.pictures.across.Fit(room), 1)
	if !s.turned && !s.zoomed && (s.down && across > down*reluctance || !s.down && down > across*reluctance) {
		s.down, s.moved = !s.down, false
	}
	if !s.zoomed {
		s.zoom = max(legible, min(s.Picture().Fit(room), 1))
		if all := room.W / openWidth(s.Picture()); all >= squeezed && s.zoom == legible {
			s.zoom = min(all, legible)
		}
	}
	if !s.moved {
		s.origin = layout.Point{}
		if boxes := s.Picture().Boxes; len(boxes) > 0 {
			s.bringIn(boxes[0].Rect)
		}
		for _, box := range sights(s.Picture(), s.current()) {
			s.bringIn(box.Rect)
		}
	}
	s.scrollBy(0, 0)
}

// openWidth is the width that it takes to see every place where the document is.
func openWidth(p *diagram.Picture) float64 {
	left, right := p.Size.W, 0.0
	for _, box := range sights(p, diagram.Box{}) {
		left, right = min(left, box.X), max(right, box.X+box.W)
	}
	return max(right-left, 0) + 2*margin + p.Header.W
}

func (s *Sheet) reveal() {
	if box := s.current(); box.Activity != "" && s.room().W > 0 {
		s.bringIn(box.Rect)
	}
	s.scrollBy(0, 0)
}

// bringIn scrolls as little as it takes to have an area in sight with a margin, and clear of the names of the lanes.
func (s *Sheet) bringIn(r layout.Rect) {
	along := func(origin *float64, at, length, room, covered float64) {
		*origin = min(max(*origin, at+length+margin-room/s.zoom), at-margin-covered)
	}
	covered := s.Picture().Header
	along(&s.origin.X, r.X, r.W, s.room().W, covered.W)
	along(&s.origin.Y, r.Y, r.H, s.room().H, covered.H)
}

// scrollBy moves by a distance on the screen, as far as the picture reaches. One that is narrower than the
// sheet is centred across its flow.
func (s *Sheet) scrollBy(dx, dy float64) {
	if p := s.Picture(); p != nil {
		bound := func(origin, length, room float64, centred bool) float64 {
			spare := length - room/s.zoom
			if spare < 0 && centred {
				return spare / 2
			}
			return max(0, min(origin, spare))
		}
		s.origin.X = bound(s.origin.X+dx/s.zoom, p.Size.W, s.room().W, p.Down)
		s.origin.Y = bound(s.origin.Y+dy/s.zoom, p.Size.H, s.room().H, !p.Down)
		s.moved = s.moved || dx != 0 || dy != 0
	}
	s.Refresh()
}

func (s *Sheet) zoomBy(factor float64) {
	s.zoomAt(factor, fyne.NewPos(s.Size().Width/2, s.Size().Height/2))
}

// zoomAt keeps what is under a point of the sheet where it is.
func (s *Sheet) zoomAt(factor float64, at fyne.Position) {
	if p := s.Picture(); p != nil {
		fixed := s.under(at)
		s.zoom = max(min(p.Fit(s.room()), 0.5), min(s.zoom*factor, largest))
		s.origin = layout.Point{X: fixed.X - float64(at.X)/s.zoom, Y: fixed.Y - float64(at.Y)/s.zoom}
		s.zoomed, s.moved = true, true
		s.scrollBy(0, 0)
	}
}

func (s *Sheet) under(at fyne.Position) layout.Point {
	return layout.Point{X: s.origin.X + float64(at.X)/s.zoom, Y: s.origin.Y + float64(at.Y)/s.zoom}
}

// showWhole goes back to letting the sheet choose, if the whole is legible.
func (s *Sheet) showWhole() {
	if p := s.Picture(); p != nil {
		s.zoom = min(p.Fit(s.room()), 1)
		s.zoomed, s.moved = s.zoom < legible, false
		s.adapt()
	}
}

func (s *Sheet) turn(down bool) {
	s.down, s.turned, s.zoomed, s.moved = down, true, false, false
	s.adapt()
}

// MinSize is, in a page, as high as the picture at the zoom that the sheet would choose.
func (s *Sheet) MinSize() fyne.Size {
	least := fyne.NewSize(200, 120)
	if p := s.Picture(); p != nil && s.highest > 0 {
		zoom := max(legible, min(s.room().W/p.Size.W, 1))
		least.Height = max(least.Height, min(s.highest, float32(int(p.Size.H*zoom+1))))
	}
	return least
}

// CreateRenderer is for Fyne.
func (s *Sheet) CreateRenderer() fyne.WidgetRenderer {
	r := &renderer{sheet: s}
	r.raster, r.ring.CornerRadius = canvas.NewRaster(r.paint), 3
	return r
}

type renderer struct {
	sheet  *Sheet
	raster *canvas.Raster
	bars   [2]canvas.Rectangle
	ring   canvas.Rectangle
	pixels *image.RGBA
}

func (r *renderer) paint(width, height int) image.Image {
	s, area := r.sheet, image.Rect(0, 0, width, height)
	if s.Picture() == nil || s.room().W <= 0 {
		return image.NewRGBA(area)
	}
	if r.pixels == nil || r.pixels.Rect != area {
		r.pixels = image.NewRGBA(area)
	}
	ground, _ := color.GrayModel.Convert(theme.Color(look.Surface)).(color.Gray)
	s.Picture().Paint(r.pixels, diagram.View{
		Origin: s.origin, Scale: s.zoom * float64(width) / s.room().W, Dark: ground.Y < 0x80, Selected: s.selected, Marks: s.marks,
	})
	return r.pixels
}

func (r *renderer) Layout(size fyne.Size) {
	r.raster.Resize(size)
	r.ring.Resize(size)
	r.sheet.adapt()
}

func (r *renderer) Refresh() {
	const thickness, inset = 5, 2
	s, size := r.sheet, r.sheet.Size()
	r.ring.StrokeColor, r.ring.StrokeWidth, r.ring.Hidden = theme.Color(theme.ColorNamePrimary), 2, !s.focused
	for i := range r.bars {
		r.bars[i].FillColor, r.bars[i].CornerRadius, r.bars[i].Hidden = theme.Color(theme.ColorNameScrollBar), thickness/2, true
	}
	if p := s.Picture(); p != nil {
		at, all := s.Place(layout.Rect{W: p.Size.W, H: p.Size.H})
		r.bars[0].Hidden, r.bars[1].Hidden = all.Width <= size.Width+1, all.Height <= size.Height+1
		r.bars[0].Move(fyne.NewPos(-at.X*size.Width/all.Width, size.Height-thickness-inset))
		r.bars[0].Resize(fyne.NewSize(size.Width*size.Width/all.Width, thickness))
		r.bars[1].Move(fyne.NewPos(size.Width-thickness-inset, -at.Y*size.Height/all.Height))
		r.bars[1].Resize(fyne.NewSize(thickness, size.Height*size.Height/all.Height))
	}
	for _, o := range r.Objects() {
		o.Refresh()
	}
}

func (r *renderer) Objects() []fyne.CanvasObject {
	return []fyne.CanvasObject{r.raster, &r.bars[0], &r.bars[1], &r.ring}
}

func (r *renderer) MinSize() fyne.Size { return r.sheet.MinSize() }
func (r *renderer) Destroy()           {}
