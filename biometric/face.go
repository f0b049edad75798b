// Package biometric verifies faces, and protects PDF and ZIP files with passwords that come from facial data and a
// secret. It is pure Go, and knows nothing of mail or keys. The networks' weights are part of the program, and are
// decoded when the first face is looked for. docs/faces.md has the formats and the measured accuracy.
package biometric

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the kinds of photo that ReadFace takes
	_ "image/jpeg"
	_ "image/png"
	"io"

	_ "golang.org/x/image/bmp" // likewise
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"example.org/lwe/biometric/internal/vision"
	"example.org/lwe/internal/exif"
)

const (
	maxPhotoBytes  = 100 << 20
	maxPhotoPixels = 120_000_000
	// minFaceWidth is in pixels. Below it, different people's faces start to look alike.
	minFaceWidth = 48
	// bystander is the share of the largest face's width below which another is part of the background.
	bystander = 1.0 / 3
)

// Why a photo is of no use, for errors.Is.
var (
	ErrNoFace       = errors.New("no face was found; face the camera, upright, from close by and in good light")
	ErrSeveralFaces = errors.New("there are several faces; only one person may be in the picture")
)

// Face describes one face in one photo. It holds no picture.
type Face struct{ vector vision.Vector }

// ReadFace finds the one face in a JPEG, PNG, WebP, BMP, GIF or TIFF photo. A JPEG is turned as its EXIF data says.
func ReadFace(photo io.Reader) (Face, error) {
	data, err := io.ReadAll(io.LimitReader(photo, maxPhotoBytes+1))
	if err != nil {
		return Face{}, err
	}
	img, err := decodePhoto(data)
	if err != nil {
		return Face{}, err
	}
	return findFace(vision.NewPicture(img, exif.Orientation(data)))
}

func decodePhoto(data []byte) (image.Image, error) {
	config, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case len(data) > maxPhotoBytes:
		return nil, fmt.Errorf("it is larger than %d MB; save a smaller copy", maxPhotoBytes>>20)
	case errors.Is(err, image.ErrFormat) && len(data) > 8 && string(data[4:8]) == "ftyp":
		return nil, errors.New("it is a HEIC or AVIF photo or a video, which LWE cannot read; export it as a JPEG")
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("it is not a photo that LWE can read; use a JPEG or a PNG")
	case err == nil && int64(config.Width)*int64(config.Height) > maxPhotoPixels:
		return nil, fmt.Errorf("it has more than %d megapixels; save a smaller copy", maxPhotoPixels/1_000_000)
	}
	var img image.Image
	if err == nil {
		img, _, err = image.Decode(bytes.NewReader(data))
	}
	if err != nil {
		return nil, fmt.Errorf("the photo is damaged or incomplete (%w); copy or save it again", err)
	}
	return img, nil
}

// FindFace finds the one face in an upright picture.
func FindFace(img image.Image) (Face, error) { return findFace(vision.NewPicture(img, 1)) }

func findFace(picture *vision.Picture) (Face, error) {
	faces := picture.Faces()
	switch {
	case len(faces) == 0 || faces[0].Width < minFaceWidth:
		return Face{}, ErrNoFace
	case len(faces) > 1 && faces[1].Width >= bystander*faces[0].Width:
		return Face{}, ErrSeveralFaces
	}
	return Face{picture.Describe(faces[0])}, nil
}

// Licences returns the origins and licences of the weights, for a program to show.
func Licences() string { return vision.Licences() }
