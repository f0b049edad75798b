package diagram

import "image/color"

// ink is a colour as RRGGBB, in light and in dark. The zero ink draws nothing.
type ink struct{ light, dark uint32 }

func (i ink) in(dark bool) color.RGBA {
	v := i.light
	if dark {
		v = i.dark
	}
	return color.RGBA{R: uint8(v >> 16), G: uint8(v >> 8), B: uint8(v), A: 0xff}
}

// over returns the colour laid thinly over another.
func (i ink) over(ground ink, percent uint32) ink {
	mix := func(a, b uint32) (mixed uint32) {
		for shift := 0; shift < 24; shift += 8 {
			mixed |= ((a>>shift&0xff)*percent + (b>>shift&0xff)*(100-percent)) / 100 << shift
		}
		return mixed
	}
	return ink{mix(i.light, ground.light), mix(i.dark, ground.dark)}
}

var (
	paper = ink{0xffffff, 0x1d2027}
	black = ink{0x1b2130, 0xe7e9ee}
	grey  = ink{0x565f6f, 0xa6aebc}
	faint = ink{0xaab1be, 0x5a6272}
	rule  = ink{0xe1e4ea, 0x2c303a}
	blue  = ink{0x344ec4, 0xa3b3ff}
	green = ink{0x17703f, 0x74d69c}
	amber = ink{0x875300, 0xf0c068}
	red   = ink{0xb4282d, 0xff9a9a}
)

// roleInks have neither red nor green, which say late and done.
var roleInks = []ink{
	blue, {0x0d6b6b, 0x70d4d0}, {0x7b3aa6, 0xd6a8f5}, {0x8a5a14, 0xe3bd7d}, {0x11628f, 0x86cbf5}, {0x9c2f78, 0xf3a3d8},
	{0x5c6416, 0xc5cf78},
}

func roleInk(lane int) ink { return roleInks[lane%len(roleInks)] }

// wash is the pale form of a colour, on which text can be read.
func wash(i ink) ink {
	if i == amber { // which is so dark that, thinned, it would be beige
		return ink{0xfdf0d3, 0x3a2e15}
	}
	return i.over(paper, 12)
}

// tint is the ground of a lane.
func tint(lane int) ink { return roleInk(lane).over(paper, 3) }

// band is the ground of a lane's name.
func band(lane int) ink { return roleInk(lane).over(paper, 15) }
