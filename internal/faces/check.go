package faces

import (
	"context"
	"errors"
	"fmt"
	"image"

	"example.org/lwe/biometric"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
)

// MaxAttempts is how many photos of another face one task, thread or file takes.
const MaxAttempts = 5

// The results in the log.
const (
	passed       = "passed"
	failed       = "failed"
	byWaiver     = "waived"
	byPassword   = "password typed"
	senderOpened = "opened by its sender"
)

// ErrLocked is behind every refusal for want of a face check.
var ErrLocked = errors.New("it needs a face check")

type lockedError struct{ error }

func (lockedError) Is(target error) bool { return target == ErrLocked }

func lockedf(format string, args ...any) error { return lockedError{fmt.Errorf(format, args...)} }

// Eye is how a photo is taken.
type Eye struct {
	Open func() (biometric.Camera, error)
	// Show gets the camera's pictures, and may be nil.
	Show func(image.Image)
}

// Look switches the camera on for as long as it takes to see one face.
func (e Eye) Look(ctx context.Context) (biometric.Face, error) {
	camera, err := e.Open()
	if err != nil {
		return biometric.Face{}, err
	}
	defer camera.Close()
	return biometric.Capture(ctx, camera, e.Show)
}

// subject is something that is protected.
type subject struct {
	id, title string
	// wayOut says what to do when the camera or the face fails.
	wayOut string
}

func (s subject) log(tx *home.Tx, result string) {
	tx.AddFaceCheck(store.FaceCheck{At: tx.Now, Subject: s.id, Title: s.title, Result: result})
}

func attemptsLeft(tx *home.Tx, id string) int {
	return max(0, MaxAttempts-tx.CountFaceChecks(id, failed))
}

func (s subject) exhausted(tx *home.Tx) error {
	if attemptsLeft(tx, s.id) > 0 {
		return nil
	}
	return lockedf("%s stays locked, because the face check has failed %d times. %s", s.title, MaxAttempts, s.wayOut)
}

// check takes one photo, and fails unless fits accepts its face. A photo without exactly one face costs no attempt.
// Nothing shows the verdict before it is logged, so that ending the program saves no attempt either.
func (s subject) check(ctx context.Context, h *home.Home, eye Eye, fits func(biometric.Face) bool) error {
	if err := h.View(s.exhausted); err != nil {
		return err
	}
	face, err := eye.Look(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return fmt.Errorf("%w. %s", err, s.wayOut)
	}
	same, left := fits(face), 0
	if err := h.Update(func(tx *home.Tx) error {
		if err := s.exhausted(tx); err != nil { // by another process meanwhile
			return err
		}
		if same {
			s.log(tx, passed)
		} else {
			s.log(tx, failed)
		}
		left = attemptsLeft(tx, s.id)
		tx.TouchTodo()
		return nil
	}); err != nil || same {
		return err
	}
	if left == 0 {
		return h.View(s.exhausted)
	}
	return lockedf("this is not the face for which %s is protected; %d of %d attempts left. "+
		"Face the camera in good light, and try again. %s", s.title, left, MaxAttempts, s.wayOut)
}
