// Package kit holds the widgets and layouts of which the screens are made. Unlike Fyne's own, they work out their
// height from their width, so long text wraps or is cut short and never stretches the window.
// Everything here is for Fyne's main goroutine.
package kit

import (
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Object is anything that can be shown. The layouts pass over nil.
type Object = fyne.CanvasObject

// arrangement is a layout whose height depends on its width.
type arrangement interface {
	fyne.Layout
	heightFor(objects []Object, width float32) float32
}

type wrapping interface{ heightFor(width float32) float32 }

func heightFor(o Object, width float32) float32 {
	switch o := o.(type) {
	case wrapping:
		return o.heightFor(width)
	case *fyne.Container:
		if a, ok := o.Layout.(arrangement); ok {
			return a.heightFor(o.Objects, width)
		}
	}
	return o.MinSize().Height
}

// takesRoom reports whether an object is visible and has something in it.
func takesRoom(o Object) bool {
	switch o := o.(type) {
	case *Text:
		return !o.Hidden && o.text != ""
	case *fyne.Container:
		return !o.Hidden && (grows(o) || slices.ContainsFunc(o.Objects, takesRoom))
	}
	return o.Visible()
}

func present(objects []Object) []Object {
	return slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return !takesRoom(o) })
}

func grows(o Object) bool {
	c, ok := o.(*fyne.Container)
	if !ok {
		return false
	}
	f, ok := c.Layout.(*frame)
	return ok && f.grow
}

func whole(v float32) float32 { return float32(math.Round(float64(v))) }

// place puts an object on whole pixels, and lays out what is inside it even if its size is unchanged.
func place(o Object, x, y, width, height float32) {
	size := fyne.NewSize(max(width, 0), max(height, 0))
	unchanged := o.Size() == size
	o.Move(fyne.NewPos(whole(x), whole(y)))
	o.Resize(size)
	switch o := o.(type) {
	case *fyne.Container:
		if unchanged && o.Layout != nil {
			o.Layout.Layout(o.Objects, size)
		}
	case *container.Scroll:
		tall := max(heightFor(o.Content, size.Width), size.Height)
		o.Offset.Y = min(o.Offset.Y, tall-size.Height)
		place(o.Content, 0, -o.Offset.Y, size.Width, tall)
		o.Base.Refresh()
	}
}

// Settle lays out the whole canvas after something on it has changed size. Fyne does so by itself only for the last
// such change that it finds in a container.
func Settle(c fyne.Canvas) {
	if c == nil {
		return
	}
	for _, root := range roots(c) {
		place(root, root.Position().X, root.Position().Y, root.Size().Width, root.Size().Height)
	}
}

func roots(c fyne.Canvas) []Object {
	all := []Object{c.Content()}
	for _, overlay := range c.Overlays().List() {
		if d, ok := overlay.(*Dialog); ok {
			all = append(all, d.root)
		}
	}
	return all
}

func arranged(layout fyne.Layout, objects []Object) *fyne.Container {
	objects = slices.DeleteFunc(slices.Clone(objects), func(o Object) bool { return o == nil })
	return &fyne.Container{Layout: layout, Objects: objects}
}

// Column stacks objects at its full width. Those inside [Grow] share any height that is left.
func Column(gap float32, objects ...Object) *fyne.Container {
	return arranged(&column{gap: gap}, objects)
}

type column struct{ gap, width float32 }

func (c *column) heightFor(objects []Object, width float32) float32 {
	total := -c.gap
	for _, o := range present(objects) {
		total += heightFor(o, width) + c.gap
	}
	return max(total, 0)
}

func (c *column) MinSize(objects []Object) fyne.Size {
	var widest float32
	for _, o := range present(objects) {
		widest = max(widest, o.MinSize().Width)
	}
	return fyne.NewSize(widest, c.heightFor(objects, max(c.width, widest)))
}

func (c *column) Layout(objects []Object, size fyne.Size) {
	c.width, objects = size.Width, present(objects)
	heights := make([]float32, len(objects))
	spare, growing := size.Height+c.gap, float32(0)
	for i, o := range objects {
		if grows(o) {
			growing++
		} else {
			heights[i] = heightFor(o, size.Width)
		}
		spare -= heights[i] + c.gap
	}
	var y float32
	for i, o := range objects {
		if grows(o) {
			heights[i] = spare / growing
		}
		place(o, 0, y, size.Width, heights[i])
		y += heights[i] + c.gap
	}
}

// Row puts objects side by side, centred on one line. Text that can wrap or be cut short, and objects inside [Grow],
// share the width that is left.
func Row(gap float32, objects ...Object) *fyne.Container { return arranged(&row{gap: gap}, objects) }

// TopRow is a [Row] whose objects hang from its top.
func TopRow(gap float32, objects ...Object) *fyne.Container {
	return arranged(&row{gap: gap, top: true}, objects)
}

// Panes is a [Row] whose objects all get its full height.
func Panes(gap float32, objects ...Object) *fyne.Container {
	return arranged(&row{gap: gap, top: true, stretch: true}, objects)
}

type row struct {
	gap, width   float32
	top, stretch bool
}

func widens(o Object) bool {
	t, ok := o.(*Text)
	return ok && t.fit != natural || grows(o)
}

func (r *row) widths(objects []Object, width float32) []float32 {
	widths := make([]float32, len(objects))
	spare, growing := width+r.gap, float32(0)
	for i, o := range objects {
		if widens(o) {
			growing++
		} else {
			widths[i] = o.MinSize().Width
		}
		spare -= widths[i] + r.gap
	}
	for i, o := range objects {
		if widens(o) {
			widths[i] = max(whole(spare/growing), 0)
		}
	}
	if spare < 0 && len(widths) > 0 {
		widths[slices.Index(widths, slices.Max(widths))] += spare
	}
	return widths
}

func (r *row) heightFor(objects []Object, width float32) (tallest float32) {
	objects = present(objects)
	for i, w := range r.widths(objects, width) {
		tallest = max(tallest, heightFor(objects[i], w))
	}
	return tallest
}

func (r *row) MinSize(objects []Object) fyne.Size {
	total := -r.gap
	for _, o := range present(objects) {
		if total += r.gap; !widens(o) {
			total += o.MinSize().Width
		}
	}
	return fyne.NewSize(max(total, 0), r.heightFor(objects, max(r.width, total)))
}

func (r *row) Layout(objects []Object, size fyne.Size) {
	r.width, objects = size.Width, present(objects)
	var x float32
	for i, w := range r.widths(objects, size.Width) {
		y, h := float32(0), size.Height
		if !r.stretch {
			h = heightFor(objects[i], w)
		}
		if !r.top {
			y = (size.Height - h) / 2
		}
		place(objects[i], x, y, w, h)
		x += w + r.gap
	}
}
