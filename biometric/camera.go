package biometric

import (
	"context"
	"errors"
	"image"
)

// maxFrames is how many pictures Capture looks at: about ten seconds of a camera's.
const maxFrames = 100

// Camera yields pictures. It is not safe for concurrent use.
type Camera interface {
	// Frame blocks until there is a picture that it has not returned before, and returns the latest.
	Frame(ctx context.Context) (image.Image, error)
	// Close switches the camera off.
	Close() error
}

// Capture watches a camera until a picture has exactly one face, and returns that face. It gives each picture to
// show, which may be nil, and keeps none.
func Capture(ctx context.Context, camera Camera, show func(image.Image)) (Face, error) {
	// Looking takes longer than showing, so only some pictures are looked at.
	const lookEvery = 4
	why := ErrNoFace
	for n := range maxFrames {
		frame, err := camera.Frame(ctx)
		if err != nil {
			return Face{}, err
		}
		if show != nil {
			show(frame)
		}
		if n%lookEvery != 0 {
			continue
		}
		face, err := FindFace(frame)
		if err == nil {
			return face, nil
		} else if errors.Is(err, ErrSeveralFaces) {
			why = err
		}
	}
	return Face{}, why
}
