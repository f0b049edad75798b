package biometric

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"os"
	"strings"
	"testing"

	"golang.org/x/image/draw"

	"example.org/lwe/internal/exif"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// photoFile returns the name of a photo from the ORL Database of Faces.
func photoFile(t testing.TB, person, n int) string {
	name := fmt.Sprintf("../../shared/samples/faces/s%02d/%d.png", person, n)
	if _, err := os.Stat(name); err != nil {
		t.Skip("../shared/samples is not beside this checkout")
	}
	return name
}

func photo(t testing.TB, person, n int) image.Image {
	return must(png.Decode(bytes.NewReader(must(os.ReadFile(photoFile(t, person, n))))))
}

var sampleFaces = map[[2]int]Face{}

func face(t testing.TB, person, n int) Face {
	if _, known := sampleFaces[[2]int{person, n}]; !known {
		sampleFaces[[2]int{person, n}] = must(FindFace(photo(t, person, n)))
	}
	return sampleFaces[[2]int{person, n}]
}

// enrolled returns the facial data of person 2.
func enrolled(t testing.TB) *Data {
	return must(Enrol(face(t, 2, 1), face(t, 2, 2), face(t, 2, 3)))
}

// scene puts photos on a plain wall.
func scene(w, h int, photos map[image.Rectangle]image.Image) *image.RGBA {
	wall := image.NewRGBA(image.Rect(0, 0, w, h))
	draw.Draw(wall, wall.Bounds(), image.NewUniform(color.RGBA{90, 100, 110, 255}), image.Point{}, draw.Src)
	for place, img := range photos {
		draw.ApproxBiLinear.Scale(wall, place, img, img.Bounds(), draw.Src, nil)
	}
	return wall
}

// phoneJPEG stores an upright picture as a phone does that is held in some way: turned, and with a tag that says so.
func phoneJPEG(upright image.Image, orientation int, order binary.AppendByteOrder) []byte {
	w, h := upright.Bounds().Dx(), upright.Bounds().Dy()
	stored := image.NewRGBA(image.Rect(0, 0, w, h))
	if orientation >= 5 {
		stored = image.NewRGBA(image.Rect(0, 0, h, w))
	}
	for row := range stored.Rect.Dy() {
		for column := range stored.Rect.Dx() {
			// The standard says which side of the picture the first row is, and which the first column.
			at := [...]image.Point{
				1: {column, row}, 2: {w - 1 - column, row}, 3: {w - 1 - column, h - 1 - row}, 4: {column, h - 1 - row},
				5: {row, column}, 6: {w - 1 - row, column}, 7: {w - 1 - row, h - 1 - column}, 8: {row, h - 1 - column},
			}[orientation]
			stored.Set(column, row, upright.At(at.X, at.Y))
		}
	}
	var plain bytes.Buffer
	_ = jpeg.Encode(&plain, stored, &jpeg.Options{Quality: 90})
	exif := []byte("Exif\x00\x00MM")
	if order == binary.LittleEndian {
		exif = []byte("Exif\x00\x00II")
	}
	exif = order.AppendUint32(order.AppendUint16(exif, 42), 8)
	exif = order.AppendUint32(order.AppendUint16(order.AppendUint16(order.AppendUint16(exif, 1), 274), 3), 1)
	exif = append(order.AppendUint16(exif, uint16(orientation)), 0, 0, 0, 0, 0, 0)
	head := binary.BigEndian.AppendUint16([]byte("\xff\xd8\xff\xe0\x00\x04..\xff\xe1"), uint16(len(exif)+2))
	return append(append(head, exif...), plain.Bytes()[2:]...)
}

func TestAPersonIsRecognisedAndOthersAreNot(t *testing.T) {
	data := must(ParseData(enrolled(t).Bytes()))
	if match := data.Verify(face(t, 2, 7)); !match.Same {
		t.Errorf("another photo of the person is refused, at %.2f", match.Distance)
	}
	for _, other := range []int{3, 4} {
		if match := data.Verify(face(t, other, 1)); match.Same {
			t.Errorf("person %d is accepted, at %.2f", other, match.Distance)
		}
	}
}

func TestAPhonesPhotoIsTurnedUpright(t *testing.T) {
	upright := scene(150, 200, map[image.Rectangle]image.Image{image.Rect(10, 20, 130, 166): photo(t, 2, 5)})
	for orientation := 1; orientation <= 8; orientation++ {
		order := []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian}[orientation%2]
		found, err := ReadFace(bytes.NewReader(phoneJPEG(upright, orientation, order)))
		if err != nil || !enrolled(t).Verify(found).Same {
			t.Errorf("orientation %d: %v, %+v", orientation, err, enrolled(t).Verify(found))
		}
	}
}

func TestAFaceIsFoundAtAnySize(t *testing.T) {
	for name, picture := range map[string]image.Image{
		"far from a webcam": scene(640, 480, map[image.Rectangle]image.Image{image.Rect(400, 100, 492, 212): photo(t, 2, 5)}),
		"filling the frame": scene(1472, 1792, map[image.Rectangle]image.Image{image.Rect(0, 0, 1472, 1792): photo(t, 2, 5)}),
		"before a passer-by": scene(640, 480, map[image.Rectangle]image.Image{
			image.Rect(20, 20, 388, 468): photo(t, 2, 5), image.Rect(500, 40, 592, 152): photo(t, 3, 1),
		}),
	} {
		if found, err := FindFace(picture); err != nil || !enrolled(t).Verify(found).Same {
			t.Errorf("%s: %v, %+v", name, err, enrolled(t).Verify(found))
		}
	}
}

func TestAPhotoOfTwoPeopleIsRefused(t *testing.T) {
	pair := scene(184, 112, map[image.Rectangle]image.Image{image.Rect(0, 0, 92, 112): photo(t, 2, 1), image.Rect(92, 0, 184, 112): photo(t, 3, 1)})
	if _, err := FindFace(pair); !errors.Is(err, ErrSeveralFaces) {
		t.Errorf("got %v", err)
	}
}

func TestSomeoneElsesPhotoIsNamedWhereverItStands(t *testing.T) {
	for want, faces := range [][]Face{
		{face(t, 3, 1), face(t, 2, 1), face(t, 2, 2)},
		{face(t, 2, 1), face(t, 3, 1), face(t, 2, 2)},
		{face(t, 2, 1), face(t, 2, 2), face(t, 3, 1), face(t, 3, 2), face(t, 2, 3)},
	} {
		var stranger *StrangerError
		if _, err := Enrol(faces...); !errors.As(err, &stranger) || stranger.Index != want {
			t.Errorf("got %v %+v, want photo %d named", err, stranger, want)
		}
	}
}

func TestWhatIsNoPhotoOfAFaceIsRefusedWithTheReason(t *testing.T) {
	encoded := func(w, h int) string {
		var file bytes.Buffer
		_ = png.Encode(&file, scene(w, h, nil))
		return file.String()
	}
	for file, want := range map[string]string{
		encoded(200, 100):                        "no face",
		encoded(1, 1):                            "no face",
		encoded(5000, 2):                         "no face",
		encoded(200, 100)[:60]:                   "damaged",
		"":                                       "not a photo",
		"%PDF-1.7":                               "not a photo",
		"\x00\x00\x00\x18ftypheic":               "HEIC",
		"GIF89a\xff\xff\xff\xff\x00\x00\x00\x3b": "megapixels",
	} {
		if _, err := ReadFace(strings.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", file, err, want)
		}
	}
}

// film is a camera that shows some pictures, and then the last for ever.
type film []image.Image

func (f *film) Frame(context.Context) (image.Image, error) {
	frame := (*f)[0]
	if len(*f) > 1 {
		*f = (*f)[1:]
	}
	return frame, nil
}

func (f *film) Close() error { return nil }

func TestTheCameraWaitsForAFaceButNotForEver(t *testing.T) {
	empty, shown := scene(40, 40, nil), 0
	found, err := Capture(t.Context(), &film{empty, empty, photo(t, 2, 7)}, func(image.Image) { shown++ })
	if err != nil || !enrolled(t).Verify(found).Same || shown < 3 {
		t.Errorf("got %v after %d pictures", err, shown)
	}
	if _, err := Capture(t.Context(), &film{empty}, nil); !errors.Is(err, ErrNoFace) {
		t.Errorf("an empty room: %v", err)
	}
}

func TestWindowsCamerasAreFoundByName(t *testing.T) {
	listing := "[dshow @ 01] \"Microphone\" (audio)\r\n[dshow @ 01] \"HD Webcam\" (video)\r\n"
	arguments := strings.Join(ffmpegArguments("windows", firstVideoDevice(listing)), "|")
	if !strings.Contains(arguments, "|-f|dshow|-i|video=HD Webcam|") {
		t.Errorf("got %s", arguments)
	}
}

func TestWithoutFFmpegTheRemedyIsGiven(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := OpenCamera(""); !errors.Is(err, ErrCamera) || !strings.Contains(err.Error(), "install it") {
		t.Errorf("got %v", err)
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add(phoneJPEG(scene(2, 2, nil), 6, binary.BigEndian)[:60])
	f.Add(phoneJPEG(scene(2, 2, nil), 8, binary.LittleEndian)[:60])
	f.Fuzz(func(t *testing.T, file []byte) {
		if got := exif.Orientation(file); got < 1 || got > 8 {
			t.Errorf("got %d", got)
		}
	})
}
