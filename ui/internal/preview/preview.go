// Package preview reads the start of a text file, or a picture, within fixed bounds. It runs nothing that is in them.
package preview

import (
	"bytes"
	"errors"
	"image"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/fieldfile"
)

// The most that is read of a text and of a picture, and the most pixels that are decoded.
const (
	mostText    = 256 << 10
	mostPicture = 30 << 20
	mostPixels  = 50_000_000
)

// Content is a picture, or else text.
type Content struct {
	// Picture is upright and reduced. Size is that of the whole, in pixels.
	Picture image.Image
	Size    image.Point
	Text    string
	// Cut says that the file has more text.
	Cut bool
}

func endsIn(name, endings string) bool {
	return slices.Contains(strings.Fields(endings), strings.ToLower(path.Ext(name)))
}

func isPicture(name string) bool { return endsIn(name, ".png .jpg .jpeg .gif .bmp .webp .tif .tiff") }

// Offered reports whether a file's name promises text or a picture.
func Offered(name string) bool {
	return isPicture(name) ||
		endsIn(name, ".txt .text .md .csv .tsv .log .json .yaml .yml .xml .ini .toml .ics .vcf .eml .tex .lua .sql")
}

// Read has write give it a file, and stops it when it has enough. A picture is reduced to a longest side.
func Read(name string, side int, write func(io.Writer) error) (Content, error) {
	file := &bounded{most: mostText}
	if isPicture(name) {
		file.most = mostPicture
	}
	switch err := write(file); {
	case err != nil && !file.full:
		return Content{}, err
	case !isPicture(name):
		return readText(file.data, file.full)
	case file.full:
		return Content{}, errors.New(lang.L("This picture is larger than 30 MB, which is too much for a preview. Open it in its own program."))
	}
	return readPicture(file.data, side)
}

// bounded takes bytes until it is full.
type bounded struct {
	data []byte
	most int
	full bool
}

func (b *bounded) Write(p []byte) (int, error) {
	n := min(len(p), b.most-len(b.data))
	if b.data = append(b.data, p[:n]...); n < len(p) {
		b.full = true
		return n, io.ErrShortWrite
	}
	return n, nil
}

func readText(data []byte, cut bool) (Content, error) {
	// The cut may have gone through a character of UTF-8. Other encodings are left whole.
	for drop := 1; cut && drop < utf8.UTFMax && !utf8.Valid(data); drop++ {
		if whole := data[:len(data)-drop]; utf8.Valid(whole) && bytes.IndexByte(whole, 0) < 0 {
			data = whole
		}
	}
	text, err := fieldfile.Decode(data)
	if err != nil || strings.ContainsRune(text, 0) {
		return Content{}, errors.New(lang.L("This file is not text in an encoding that LWE can tell. Open it in its own program, or save it as UTF-8."))
	}
	return Content{Text: strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", "    ").Replace(text), Cut: cut}, nil
}
