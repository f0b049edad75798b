package ui

import (
	"fmt"
	"io"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/diagram"
	"example.org/lwe/ui/internal/drawing"
	"example.org/lwe/ui/internal/kit"
)

// newDiagram returns a diagram that is laid out in the background, and that can be saved.
func (d *desk) newDiagram() *drawing.View {
	var v *drawing.View
	var latest int
	redraw := func() { // not a reloader, behind which drafts would wait for a very large path
		latest++
		this, draw := latest, v.Draw()
		fetch(d.ctx, d.app, func() (drawing.Pictures, error) { return draw(), nil }, func(p drawing.Pictures, _ error) {
			if this == latest {
				v.Show(p)
			}
		})
	}
	v = drawing.New(redraw, func(below kit.Object) {
		if v.Outline() != nil {
			kit.Menu(below,
				fyne.NewMenuItem(lang.L("Save as a picture (PNG)…"), func() { d.saveDiagram(v, ".png", d.writePNG) }),
				fyne.NewMenuItem(lang.L("Save as a drawing (SVG)…"), func() { d.saveDiagram(v, ".svg", (*diagram.Picture).WriteSVG) }))
		}
	})
	return v
}

// saveDiagram saves in light colours, since the file is for documents and paper.
func (d *desk) saveDiagram(v *drawing.View, ending string, write func(p *diagram.Picture, to io.Writer, dark bool) error) {
	draw := v.Export()
	d.app.saveAs(v.Outline().Title+ending, func(to io.Writer) error { return write(draw(), to, false) })
}

func (d *desk) writePNG(p *diagram.Picture, to io.Writer, dark bool) error {
	if missing := p.Missing(); missing != "" {
		d.app.post(d.ctx, func() {
			d.app.fail(fmt.Errorf(lang.L("no font on this computer has the characters %s, so the picture lacks them; install one, or save it as SVG"), missing))
		})
	}
	return p.WritePNG(to, dark)
}
