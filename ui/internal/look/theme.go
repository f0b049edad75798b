// Package look holds the app's colours, sizes and icons.
package look

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// The colours that the app has besides Fyne's.
const (
	Page    = theme.ColorNameBackground
	Ink     = theme.ColorNameForeground
	Rule    = theme.ColorNameSeparator
	Outline = theme.ColorNameInputBorder

	Surface fyne.ThemeColorName = "surface"
	Sidebar fyne.ThemeColorName = "sidebar"
	Muted   fyne.ThemeColorName = "muted"
	Scrim   fyne.ThemeColorName = "scrim"
	Clear   fyne.ThemeColorName = "clear"
	// Pressed is the accent under the pointer.
	Pressed fyne.ThemeColorName = "accentPressed"
)

// Tone is a meaning that has a strong colour for text and a pale one to put behind it.
type Tone string

// The tones. The last three only tell people's avatars apart.
const (
	Neutral Tone = "neutral"
	Accent  Tone = "accent"
	Good    Tone = "good"
	Warn    Tone = "warn"
	Bad     Tone = "bad"
	Teal    Tone = "teal"
	Plum    Tone = "plum"
	Sky     Tone = "sky"
)

// Ink is the tone's colour for text and icons.
func (t Tone) Ink() fyne.ThemeColorName { return fyne.ThemeColorName(t + "Ink") }

// Wash is the tone's colour for backgrounds.
func (t Tone) Wash() fyne.ThemeColorName { return fyne.ThemeColorName(t + "Wash") }

// Edge is the tone's colour for a faint outline.
func (t Tone) Edge() fyne.ThemeColorName { return t.Ink() + faint }

const faint = "Faint"

// palette holds each colour as RRGGBBAA, in light and in dark.
var palette = map[fyne.ThemeColorName][2]uint32{
	Page:    {0xf6f7f9ff, 0x14161bff},
	Surface: {0xffffffff, 0x1d2027ff},
	Sidebar: {0xeef0f4ff, 0x0f1115ff},
	Ink:     {0x1b2130ff, 0xe7e9eeff},
	Muted:   {0x5f6878ff, 0x9ba3b2ff},
	Rule:    {0xe1e4eaff, 0x2c303aff},
	Outline: {0xc8cdd7ff, 0x424856ff},
	Scrim:   {0x12162270, 0x000000a0},
	Clear:   {0, 0},
	Pressed: {0x2f47b5ff, 0x5a70e6ff},

	"neutralInk": {0x505969ff, 0xb3bac7ff}, "neutralWash": {0xebedf1ff, 0x2b2f39ff},
	"accentInk": {0x344ec4ff, 0xa3b3ffff}, "accentWash": {0xe3e8fcff, 0x262e52ff},
	"goodInk": {0x17703fff, 0x74d69cff}, "goodWash": {0xdff3e6ff, 0x183527ff},
	"warnInk": {0x875300ff, 0xf0c068ff}, "warnWash": {0xfdf0d3ff, 0x3a2e15ff},
	"badInk": {0xb4282dff, 0xff9a9aff}, "badWash": {0xfde6e6ff, 0x432124ff},
	"tealInk": {0x0d6b6bff, 0x70d4d0ff}, "tealWash": {0xd9f2f0ff, 0x153638ff},
	"plumInk": {0x7b3aa6ff, 0xd6a8f5ff}, "plumWash": {0xf1e5faff, 0x372549ff},
	"skyInk": {0x11628fff, 0x86cbf5ff}, "skyWash": {0xdceffbff, 0x173246ff},

	theme.ColorNamePrimary:             {0x3b57d6ff, 0x4c63dcff},
	theme.ColorNameForegroundOnPrimary: {0xffffffff, 0xffffffff},
	theme.ColorNameHyperlink:           {0x344ec4ff, 0xa3b3ffff},
	theme.ColorNameFocus:               {0x3b57d630, 0x7c90f540},
	theme.ColorNameSelection:           {0x3b57d622, 0x7c90f530},
	theme.ColorNameHover:               {0x1b21300d, 0xffffff10},
	theme.ColorNameButton:              {0xebedf1ff, 0x2b2f39ff},
	theme.ColorNameDisabled:            {0x8f97a6ff, 0x6d7585ff},
	theme.ColorNameDisabledButton:      {0xebedf1ff, 0x272b34ff},
	theme.ColorNamePlaceHolder:         {0x7d8696ff, 0x7d8696ff},
	theme.ColorNameInputBackground:     {0xffffffff, 0x16181eff},
	theme.ColorNameMenuBackground:      {0xffffffff, 0x252932ff},
	theme.ColorNameOverlayBackground:   {0xffffffff, 0x252932ff},
	theme.ColorNameHeaderBackground:    {0xeef0f4ff, 0x0f1115ff},
	theme.ColorNameScrollBar:           {0x1b213040, 0xffffff40},
	theme.ColorNameScrollBarBackground: {0, 0},
	theme.ColorNameShadow:              {0x1b213020, 0x00000050},
	theme.ColorNameError:               {0xc4343aff, 0xd9484eff},
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            13.5,
	theme.SizeNameInlineIcon:      18,
	theme.SizeNameInputRadius:     7,
	theme.SizeNameSelectionRadius: 8,
	theme.SizeNameScrollBar:       10,
}

// Theme returns the app's theme: always "light", always "dark", or for any other mode as the system has it.
func Theme(mode string) fyne.Theme { return calm{theme.DefaultTheme(), mode} }

type calm struct {
	fyne.Theme
	mode string
}

func (c calm) Color(name fyne.ThemeColorName, system fyne.ThemeVariant) color.Color {
	variant, column := theme.VariantLight, 0
	if c.mode == "dark" || c.mode != "light" && system == theme.VariantDark {
		variant, column = theme.VariantDark, 1
	}
	base, faded := strings.CutSuffix(string(name), faint)
	pair, ok := palette[fyne.ThemeColorName(base)]
	if !ok {
		return c.Theme.Color(name, variant)
	}
	v := pair[column]
	if faded {
		v = v&^0xff | 0x38
	}
	return color.NRGBA{R: uint8(v >> 24), G: uint8(v >> 16), B: uint8(v >> 8), A: uint8(v)}
}

func (c calm) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return c.Theme.Size(name)
}
