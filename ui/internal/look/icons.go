package look

import (
	"fmt"
	"hash/crc32"
	"image/color"

	"fyne.io/fyne/v2"
)

// Glyph is a line drawing on a grid of 24 by 24, as the data of an SVG path.
type Glyph string

const ring = "M3 12 C3 7 7 3 12 3 C17 3 21 7 21 12 C21 17 17 21 12 21 C7 21 3 17 3 12 Z "

// The app's icons.
const (
	Tray     Glyph = "M3 13 L6 5 H18 L21 13 V19 H3 Z M3 13 H8 L9.5 16 H14.5 L16 13 H21"
	Threads  Glyph = "M4 6 H5 M9 6 H20 M4 12 H5 M9 12 H20 M4 18 H5 M9 18 H20"
	Route    Glyph = "M9 3 H15 V8 H9 Z M3 16 H9 V21 H3 Z M15 16 H21 V21 H15 Z M12 8 V12 M6 16 V12 H18 V16"
	Person   Glyph = "M8 8 C8 2.7 16 2.7 16 8 C16 13.3 8 13.3 8 8 Z M4.5 20.5 C5 13.5 19 13.5 19.5 20.5"
	Bell     Glyph = "M4 17 L6 14 V10 C6 1.5 18 1.5 18 10 V14 L20 17 Z M10 20.5 H14"
	Sliders  Glyph = "M4 7 H13 M17 7 H20 M13 4.5 H17 V9.5 H13 Z M4 17 H7 M11 17 H20 M7 14.5 H11 V19.5 H7 Z"
	Plus     Glyph = "M12 5 V19 M5 12 H19"
	Cross    Glyph = "M6 6 L18 18 M18 6 L6 18"
	Tick     Glyph = "M5 12.5 L10 17.5 L19 7"
	Done     Glyph = ring + "M8 12.3 L11 15.3 L16 9.3"
	Clock    Glyph = ring + "M12 7.5 V12 L15 14"
	Info     Glyph = ring + "M12 11.5 V16.5 M12 7.7 V8"
	Alert    Glyph = "M12 3.5 L21.5 20 H2.5 Z M12 10 V14 M12 17 V17.2"
	Lock     Glyph = "M5 11 H19 V21 H5 Z M8 11 V8 C8 2 16 2 16 8 V11"
	Shield   Glyph = "M12 3 L20 6 V12 C20 16.5 16 19.7 12 21 C8 19.7 4 16.5 4 12 V6 Z M8.7 12 L11.2 14.5 L15.5 9.5"
	File     Glyph = "M5.5 3 H14 L19 8 V21 H5.5 Z M14 3 V8 H19 M9 13 H15 M9 17 H15"
	Folder   Glyph = "M3 5 H9.5 L11.5 8 H21 V19 H3 Z"
	Play     Glyph = "M7 4.5 L19 12 L7 19.5 Z"
	Send     Glyph = "M21 3 L14.5 21 L10.5 13.5 L3 9.5 Z M10.5 13.5 L21 3"
	Save     Glyph = "M12 4 V15 M7.5 11 L12 15.5 L16.5 11 M4 17 V20 H20 V17"
	Bin      Glyph = "M4 7 H20 M9 7 V4 H15 V7 M6 7 L7 20 H17 L18 7"
	Undo     Glyph = "M8 4 L4 8.5 L8 13 M4 8.5 H14 C22 8.5 22 19.5 14 19.5 H9"
	Redo     Glyph = "M16 4 L20 8.5 L16 13 M20 8.5 H10 C2 8.5 2 19.5 10 19.5 H15"
	Pencil   Glyph = "M4 20 L5 15 L16 4 L20 8 L9 19 Z M13.5 6.5 L17.5 10.5"
	Sync     Glyph = "M4 10 C6 2.5 16.5 2 20 9 M20 4 V9 H15 M20 14 C18 21.5 7.5 22 4 15 M4 20 V15 H9"
	Up       Glyph = "M7 14 L12 9 L17 14"
	Down     Glyph = "M7 10 L12 15 L17 10"
	Back     Glyph = "M14.5 6 L8.5 12 L14.5 18"
	Calendar Glyph = "M4 6 H20 V20 H4 Z M4 11 H20 M8 3.5 V7 M16 3.5 V7"
	Flag     Glyph = "M6 21 V4 M6 4.5 H19 L16 9 L19 13.5 H6"
	People   Glyph = "M5.5 9 C5.5 4.3 12.5 4.3 12.5 9 C12.5 13.7 5.5 13.7 5.5 9 Z M2.5 20 C3 14 15 14 15.5 20 " +
		"M15.5 5.7 C19.5 6 19.5 12 15.5 12.3 M18 15.7 C20 16.3 21.3 17.8 21.5 20"
	Letter Glyph = "M3 5.5 H21 V18.5 H3 Z M3 6.5 L12 13 L21 6.5"
	Copy   Glyph = "M9 9 H20 V20 H9 Z M5 15 H4 V4 H15 V5"
)

// In returns the drawing in a colour.
func (g Glyph) In(ink color.Color) fyne.Resource {
	c, _ := color.NRGBAModel.Convert(ink).(color.NRGBA)
	hex := fmt.Sprintf("%02x%02x%02x", c.R, c.G, c.B)
	// Fyne caches drawings by name, so the name stands for both shape and colour.
	name := fmt.Sprintf("%08x-%s.svg", crc32.ChecksumIEEE([]byte(g)), hex)
	return fyne.NewStaticResource(name, fmt.Appendf(nil,
		`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="%s" fill="none" stroke="#%s" `+
			`stroke-width="1.6" stroke-linecap="round" stroke-linejoin="round"/></svg>`, g, hex))
}
