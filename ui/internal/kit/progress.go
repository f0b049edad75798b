package kit

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"example.org/lwe/ui/internal/look"
)

// Progress is a thin bar that shows how far work has got. It is hidden until Set, and must be hidden again afterwards.
type Progress struct {
	widget.BaseWidget
	// The bar is filled between from and to, which go from 0 to 1.
	from, to   float32
	track, bar *Panel
	sweep      *fyne.Animation
}

// NewProgress returns a hidden bar.
func NewProgress() *Progress {
	p := &Progress{track: Block(look.Accent.Wash(), 0, 4), bar: Block(theme.ColorNamePrimary, 0, 4)}
	p.Hidden = true
	p.ExtendBaseWidget(p)
	return p
}

// Set shows how much is done, from 0 to 1. Below 0 that is not known, and the bar sweeps to and fro.
func (p *Progress) Set(done float64) {
	p.Show()
	if done >= 0 {
		p.halt()
		p.fill(0, float32(min(done, 1)))
	} else if p.sweep == nil {
		p.sweep = fyne.NewAnimation(1200*time.Millisecond, func(at float32) {
			// Each move repaints the whole window, so it makes fewer than the animation offers.
			at = whole(at*24) / 24
			p.fill(at*0.7, at*0.7+0.3)
		})
		p.sweep.AutoReverse, p.sweep.RepeatCount = true, fyne.AnimationRepeatForever
		p.sweep.Start()
	}
}

// Hide takes the bar away.
func (p *Progress) Hide() {
	p.halt()
	p.BaseWidget.Hide()
}

func (p *Progress) halt() {
	if p.sweep != nil {
		p.sweep.Stop()
		p.sweep = nil
	}
}

func (p *Progress) fill(from, to float32) {
	if from != p.from || to != p.to {
		p.from, p.to = from, to
		p.Refresh()
	}
}

// CreateRenderer is for Fyne.
func (p *Progress) CreateRenderer() fyne.WidgetRenderer { return progressRenderer{p} }

type progressRenderer struct{ p *Progress }

func (r progressRenderer) Layout(size fyne.Size) {
	place(r.p.track, 0, 0, size.Width, size.Height)
	place(r.p.bar, r.p.from*size.Width, 0, (r.p.to-r.p.from)*size.Width, size.Height)
}

func (r progressRenderer) Refresh() {
	r.Layout(r.p.Size())
	r.p.track.Refresh()
	r.p.bar.Refresh()
}

func (r progressRenderer) MinSize() fyne.Size { return r.p.track.MinSize() }
func (r progressRenderer) Objects() []Object  { return []Object{r.p.track, r.p.bar} }
func (r progressRenderer) Destroy()           { r.p.halt() }
