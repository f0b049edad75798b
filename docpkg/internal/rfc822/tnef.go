package rfc822

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"strings"
)

// Outlook's winmail.dat is TNEF; the numbers are from [MS-OXTNEF] and [MS-OXPROPS].
const (
	tnefSignature = "\x78\x9f\x3e\x22"

	attStart      = 0x9002
	attTitle      = 0x8010
	attData       = 0x800f
	attProperties = 0x9005
	attBody       = 0x800c
	attMessage    = 0x9003

	propBody     = 0x1000
	propRTF      = 0x1009
	propHTML     = 0x1013
	propData     = 0x3701
	propID       = 0x3712
	propLongName = 0x3707
	propType     = 0x370e
	propNamed    = 0x8000

	typeObject   = 0x000d
	typeString   = 0x001e
	typeUnicode  = 0x001f
	typeBinary   = 0x0102
	typeMultiple = 0x1000

	guidSize = 16
)

// cursor reads little-endian data. Past the end it yields what there is, and then zeros.
type cursor []byte

func (c *cursor) take(n uint32) []byte {
	size := min(uint64(n), uint64(len(*c)))
	taken := (*c)[:size]
	*c = (*c)[size:]
	return taken
}

func (c *cursor) number() uint32 {
	var b [4]byte
	copy(b[:], c.take(4))
	return binary.LittleEndian.Uint32(b[:])
}

// padded reads a length, that many bytes, and their padding to a multiple of four.
func (c *cursor) padded() []byte {
	n := c.number()
	value := c.take(n)
	c.take(-n % 4)
	return value
}

// tnefFiles yields the text and the attachments in a winmail.dat.
func tnefFiles(data []byte) iter.Seq[*Part] {
	return func(yield func(*Part) bool) {
		c := cursor(data)
		c.take(6) // the signature and a key
		var file *Part
		for len(c) > 0 {
			c.take(1) // the level
			id := c.number() & 0xffff
			value := c.take(c.number())
			c.take(2) // a checksum
			if id == attStart {
				if file != nil && !yield(file) {
					return
				}
				file = &Part{Type: "application/octet-stream", Content: []byte{}}
			} else if file != nil {
				setAttribute(file, id, value)
			} else if body := tnefBody(id, value); body != nil && !yield(body) {
				return
			}
		}
		if file != nil {
			yield(file)
		}
	}
}

func setAttribute(file *Part, id uint32, value []byte) {
	switch id {
	case attTitle:
		file.Name = cmp.Or(file.Name, tnefText(typeString, value))
	case attData:
		file.Content = value
	case attProperties:
		c := cursor(value)
		for n := c.number(); n > 0 && len(c) > 0; n-- {
			setProperty(file, &c)
		}
	}
}

// tnefBody returns the message's own text, if the attribute holds it.
func tnefBody(id uint32, value []byte) (body *Part) {
	text := func(kind, content string) *Part {
		return &Part{Type: kind, Content: []byte(content), Header: Header{"content-type": kind + "; charset=utf-8"}}
	}
	if id == attBody {
		return text("text/plain", tnefText(typeString, value))
	}
	c := cursor(value)
	for n := c.number(); id == attMessage && n > 0 && len(c) > 0; n-- {
		switch id, kind, value := property(&c); {
		case id == propBody:
			return text("text/plain", tnefText(kind, value))
		case id == propHTML:
			body = text("text/html", tnefText(kind, value))
		case id == propRTF && body == nil:
			body = text("text/plain", rtfText(expandRTF(value)))
		}
	}
	return body
}

func property(c *cursor) (id, kind uint32, value []byte) {
	tag := c.number()
	id, kind = tag>>16, tag&0xffff
	if id >= propNamed {
		c.take(guidSize)
		if byNumber := c.number() == 0; byNumber {
			c.number()
		} else {
			c.padded()
		}
	}
	return id, kind, propertyValue(c, kind)
}

func setProperty(file *Part, c *cursor) {
	switch id, kind, value := property(c); id {
	case propID:
		file.Header = Header{"content-id": tnefText(kind, value)}
	case propLongName:
		file.Name = cmp.Or(tnefText(kind, value), file.Name)
	case propType:
		file.Type = cmp.Or(strings.ToLower(tnefText(kind, value)), file.Type)
	case propData:
		if kind == typeObject { // an attached mail, itself TNEF, follows the id of an interface
			value = value[min(len(value), guidSize):]
		}
		if len(value) > 0 {
			file.Content = value
		}
	}
}

// propertyValue reads all values of a property, and returns the last.
func propertyValue(c *cursor, kind uint32) []byte {
	var size uint32
	switch kind &^ typeMultiple {
	case typeObject, typeString, typeUnicode, typeBinary:
	case 0x05, 0x06, 0x07, 0x14, 0x40: // doubles, currency, 64-bit integers and times
		size = 8
	case 0x48:
		size = guidSize
	default:
		size = 4
	}
	count := uint32(1)
	if size == 0 || kind&typeMultiple != 0 {
		count = c.number()
	}
	var value []byte
	for ; count > 0 && len(*c) > 0; count-- {
		if size == 0 {
			value = c.padded()
		} else {
			value = c.take(size)
		}
	}
	return value
}

func tnefText(kind uint32, value []byte) string {
	value = value[:min(len(value), maxField)]
	if kind == typeUnicode {
		return strings.TrimRight(ToUTF8(value, "utf-16le"), "\x00")
	}
	return ToUTF8(bytes.TrimRight(value, "\x00"), "")
}
