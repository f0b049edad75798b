package preview

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"strings"
	"testing"
)

func read(name string, data []byte) (Content, error) {
	return Read(name, 40, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func TestTextReadsAlikeHoweverItWasSaved(t *testing.T) {
	for how, saved := range map[string]string{
		"UTF-8": "Café\n5 €", "with a mark": "\ufeffCafé\r\n5 €", "on Windows": "Caf\xe9\r\n5 \x80", "on an old Mac": "Café\r5 €",
		"UTF-16": "\xff\xfeC\x00a\x00f\x00\xe9\x00\n\x005\x00 \x00\xac\x20",
	} {
		if got, err := read("Note.TXT", []byte(saved)); err != nil || got.Text != "Café\n5 €" || got.Cut {
			t.Errorf("%s: got %+v, %v", how, got, err)
		}
	}
}

func TestAnEndlessTextIsCutBetweenCharacters(t *testing.T) {
	got, err := Read("long.log", 0, func(w io.Writer) (err error) {
		for err == nil {
			_, err = io.WriteString(w, strings.Repeat("語", 1000))
		}
		return err
	})
	if err != nil || !got.Cut || got.Text != strings.Repeat("語", mostText/3) {
		t.Errorf("got %d bytes, cut %v, %v", len(got.Text), got.Cut, err)
	}
}

// corner is a wide picture whose top left quarter is black.
func corner() image.Image {
	picture := image.NewGray(image.Rect(0, 0, 160, 80))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, 80, 40), image.Black, image.Point{}, draw.Src)
	return picture
}

func TestAPhonesPhotoIsReducedAndTurnedUpright(t *testing.T) {
	var photo bytes.Buffer
	if err := jpeg.Encode(&photo, corner(), nil); err != nil {
		t.Fatal(err)
	}
	for orientation, black := range map[byte]image.Point{1: {5, 5}, 3: {35, 15}, 6: {15, 5}, 8: {5, 35}} {
		tag := "\xff\xd8\xff\xe1\x00\x1eExif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" +
			string(orientation) + "\x00\x00"
		got, err := read("receipt.jpg", append([]byte(tag), photo.Bytes()[2:]...))
		if err != nil {
			t.Fatal(err)
		}
		want := image.Pt(160, 80)
		if orientation > 4 {
			want = image.Pt(80, 160)
		}
		grey := color.GrayModel.Convert(got.Picture.At(black.X, black.Y)).(color.Gray)
		if got.Size != want || got.Picture.Bounds().Size() != want.Div(4) || grey.Y > 30 {
			t.Errorf("orientation %d: %v reduced to %v, and %v at %v", orientation, got.Size, got.Picture.Bounds(), grey, black)
		}
	}
}

func drawing(t testing.TB) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, corner()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestWhatCannotBeShownSaysWhy(t *testing.T) {
	vast := drawing(t)
	binary.BigEndian.PutUint64(vast[16:], 30000<<32|30000)
	binary.BigEndian.PutUint32(vast[29:], crc32.ChecksumIEEE(vast[12:29]))
	for _, c := range []struct {
		name string
		data []byte
		want string
	}{
		{"vast.png", vast, "50 million pixels"}, {"heavy.png", make([]byte, mostPicture+1), "30 MB"},
		{"half.png", drawing(t)[:60], "damaged"}, {"words.jpg", []byte("hello"), "damaged"},
		{"picture.txt", drawing(t), "not text"}, {"russian.txt", []byte("\xcf\xf0\xe8\xe2\xe5\xf2"), "save it as UTF-8"},
	} {
		if _, err := read(c.name, c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
	locked := errors.New("locked")
	if _, err := Read("a.txt", 0, func(io.Writer) error { return locked }); !errors.Is(err, locked) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(drawing(f))
	f.Add([]byte("\xff\xfea\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, _ := read("a.txt", data); strings.ContainsAny(got.Text, "\x00\r") {
			t.Errorf("got %q", got.Text)
		}
		if got, err := read("a.png", data); err == nil && !got.Picture.Bounds().In(image.Rect(0, 0, 40, 40)) {
			t.Errorf("got %v", got.Picture.Bounds())
		}
	})
}
