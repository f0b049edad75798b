package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// frame lays objects over one another. A Panel fills it; the rest keep to its margins.
type frame struct {
	top, right, bottom, left float32
	// fixed is the width that it asks for, and limit the most that it gives its content, which is then centred.
	fixed, limit float32
	// middle centres the content vertically. loose asks for no width at all.
	grow, middle, loose bool
	width               float32
}

// Pad puts margins round objects that lie over one another; a [Panel] among them ignores the margins.
func Pad(vertical, horizontal float32, objects ...Object) *fyne.Container {
	return Inset(vertical, horizontal, vertical, horizontal, objects...)
}

// Inset is [Pad] with four margins.
func Inset(top, right, bottom, left float32, objects ...Object) *fyne.Container {
	return arranged(&frame{top: top, right: right, bottom: bottom, left: left}, objects)
}

// Grow takes the room that is left in a row or column. Without objects it is a spring.
func Grow(objects ...Object) *fyne.Container { return arranged(&frame{grow: true}, objects) }

// Wide gives objects a fixed width in a row.
func Wide(width float32, objects ...Object) *fyne.Container {
	return arranged(&frame{fixed: width}, objects)
}

// Narrow keeps an object to a width at most, in the middle of what it is given.
func Narrow(limit float32, o Object) *fyne.Container {
	return arranged(&frame{limit: limit}, []Object{o})
}

// Middle is [Narrow], and centres the object vertically too.
func Middle(limit float32, o Object) *fyne.Container {
	return arranged(&frame{limit: limit, middle: true}, []Object{o})
}

// Scroll lets an object scroll vertically.
func Scroll(o Object) *container.Scroll {
	return container.NewVScroll(arranged(&frame{loose: true}, []Object{o}))
}

func (f *frame) inner(width float32) float32 {
	width -= f.left + f.right
	if f.limit > 0 {
		return min(width, f.limit)
	}
	return width
}

func (f *frame) heightFor(objects []Object, width float32) (tallest float32) {
	for _, o := range present(objects) {
		tallest = max(tallest, heightFor(o, f.inner(width)))
	}
	return tallest + f.top + f.bottom
}

func (f *frame) MinSize(objects []Object) fyne.Size {
	wanted := f.fixed
	if wanted == 0 && !f.loose && !f.grow {
		for _, o := range present(objects) {
			wanted = max(wanted, o.MinSize().Width+f.left+f.right)
		}
	}
	return fyne.NewSize(wanted, f.heightFor(objects, max(f.width, wanted)))
}

func (f *frame) Layout(objects []Object, size fyne.Size) {
	f.width = size.Width
	width, room := f.inner(size.Width), size.Height-f.top-f.bottom
	x := f.left + (size.Width-f.left-f.right-width)/2
	for _, o := range present(objects) {
		if _, backdrop := o.(*Panel); backdrop {
			place(o, 0, 0, size.Width, size.Height)
			continue
		}
		height := room
		if f.middle {
			height = min(room, heightFor(o, width))
		}
		place(o, x, f.top+(room-height)/2, width, height)
	}
}

// Screen fills a window with objects over one another, and lets the window shrink to a size whatever they hold.
func Screen(least fyne.Size, objects ...Object) *fyne.Container {
	return arranged(screen(least), objects)
}

type screen fyne.Size

func (s screen) MinSize([]Object) fyne.Size { return fyne.Size(s) }

func (screen) Layout(objects []Object, size fyne.Size) {
	for _, o := range objects {
		place(o, 0, 0, size.Width, size.Height)
	}
}

// Flow puts objects side by side, and starts a new line where the next does not fit.
func Flow(gap float32, objects ...Object) *fyne.Container { return arranged(&flow{gap: gap}, objects) }

// EndFlow is a [Flow] whose lines end at its right edge.
func EndFlow(gap float32, objects ...Object) *fyne.Container {
	return arranged(&flow{gap: gap, end: true}, objects)
}

type flow struct {
	gap, width float32
	end        bool
}

// lines calls visit for each line, and returns the height of them all.
func (f *flow) lines(objects []Object, width float32, visit func(line []Object, y float32, size fyne.Size)) float32 {
	var y float32
	for objects = present(objects); len(objects) > 0; {
		n, size := 0, fyne.NewSize(-f.gap, 0)
		for ; n < len(objects); n++ {
			next := objects[n].MinSize()
			if n > 0 && size.Width+f.gap+next.Width > width {
				break
			}
			size = fyne.NewSize(min(size.Width+f.gap+next.Width, width), max(size.Height, next.Height))
		}
		visit(objects[:n], y, size)
		objects, y = objects[n:], y+size.Height+f.gap
	}
	return max(y-f.gap, 0)
}

func (f *flow) heightFor(objects []Object, width float32) float32 {
	return f.lines(objects, width, func([]Object, float32, fyne.Size) {})
}

func (f *flow) MinSize(objects []Object) fyne.Size {
	return fyne.NewSize(0, f.heightFor(objects, f.width))
}

func (f *flow) Layout(objects []Object, size fyne.Size) {
	f.width = size.Width
	f.lines(objects, size.Width, func(line []Object, y float32, used fyne.Size) {
		var x float32
		if f.end {
			x = size.Width - used.Width
		}
		for _, o := range line {
			wanted := o.MinSize()
			place(o, x, y+(used.Height-wanted.Height)/2, min(wanted.Width, size.Width), wanted.Height)
			x += wanted.Width + f.gap
		}
	})
}

// Grid puts objects in equal columns: as many as fit, each at least of the given width.
func Grid(least, gap float32, objects ...Object) *fyne.Container {
	return arranged(&grid{least: least, gap: gap}, objects)
}

type grid struct{ least, gap, width float32 }

func (g *grid) cells(objects []Object, width float32, visit func(o Object, x, y, w, h float32)) float32 {
	objects = present(objects)
	columns := max(1, min(len(objects), int((width+g.gap)/(g.least+g.gap))))
	cell := whole((width+g.gap)/float32(columns) - g.gap)
	var y float32
	for len(objects) > 0 {
		line := objects[:min(columns, len(objects))]
		var tallest float32
		for _, o := range line {
			tallest = max(tallest, heightFor(o, cell))
		}
		for i, o := range line {
			visit(o, float32(i)*(cell+g.gap), y, cell, tallest)
		}
		objects, y = objects[len(line):], y+tallest+g.gap
	}
	return max(y-g.gap, 0)
}

func (g *grid) heightFor(objects []Object, width float32) float32 {
	return g.cells(objects, width, func(Object, float32, float32, float32, float32) {})
}

func (g *grid) MinSize(objects []Object) fyne.Size {
	return fyne.NewSize(0, g.heightFor(objects, max(g.width, g.least)))
}

func (g *grid) Layout(objects []Object, size fyne.Size) {
	g.width = size.Width
	g.cells(objects, size.Width, place)
}
