package lwe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"example.org/lwe/biometric"
	"example.org/lwe/internal/atomicfile"
	"example.org/lwe/internal/client"
	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// FaceConsent is what a person must have agreed to before their face is registered.
const FaceConsent = faces.Consent

// FaceList is the facial data that a home keeps.
type FaceList struct {
	// Mine is nil unless the person's face is registered on this device.
	Mine *Face `json:"mine"`
	// SharedWith holds those who are known to have it.
	SharedWith []string `json:"shared_with"`
	Others     []Face   `json:"others"`
	// Log says what has happened at protected tasks and files on this device, newest first.
	Log []FaceCheck `json:"log"`
}

// Face describes one person's facial data.
type Face struct {
	Address string    `json:"address"`
	Photos  int       `json:"photos"`
	Since   time.Time `json:"since"`
	// SignedBy is the registration point that vouches for it, if its key is known.
	SignedBy string `json:"signed_by,omitempty"`
}

// FaceCheck is one line of the log.
type FaceCheck struct {
	At   time.Time `json:"at"`
	What string    `json:"what"`
	// Result is "passed", "failed", "waived", "password typed" or "opened by its sender".
	Result string `json:"result"`
}

// WithCamera gives the engine another camera than [OpenCamera]'s.
func WithCamera(open func() (biometric.Camera, error)) Option {
	return func(c *client.Config) { c.Camera = open }
}

// OpenCamera switches on the camera that LWE_CAMERA names, or else the first.
func OpenCamera() (biometric.Camera, error) { return biometric.OpenCamera(os.Getenv("LWE_CAMERA")) }

func (e *Engine) eye(show func(image.Image)) faces.Eye {
	if e.client.Camera != nil {
		return faces.Eye{Open: e.client.Camera, Show: show}
	}
	return faces.Eye{Open: OpenCamera, Show: show}
}

// Camera switches the engine's camera on, for an enrolment. The caller closes it.
func (e *Engine) Camera() (biometric.Camera, error) { return e.eye(nil).Open() }

// ReadFace finds the one face in a photo's file.
func ReadFace(photo string) (biometric.Face, error) {
	file, err := openToRead(photo)
	if err != nil {
		return biometric.Face{}, err
	}
	defer file.Close()
	face, err := biometric.ReadFace(file)
	if err != nil {
		return face, fmt.Errorf("%s cannot be used: %w", photo, err)
	}
	return face, nil
}

// ReadFaceFile reads a facial data file.
func ReadFaceFile(name string) (*biometric.Data, error) {
	file, err := openToRead(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, biometric.MaxDataBytes+1))
	if err != nil {
		return nil, err
	}
	data, err := biometric.ParseData(text)
	if errors.Is(err, biometric.ErrNotData) {
		return nil, fmt.Errorf("%s cannot be used: %w; make one with: lwe face enroll FACEFILE PHOTO", name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w", name, err)
	}
	return data, nil
}

// WriteFaceFile writes a facial data file that is private to its user. It replaces only an empty file or one of that kind.
func WriteFaceFile(name string, data *biometric.Data) error {
	if info, err := os.Stat(name); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		if _, err := ReadFaceFile(name); !info.Mode().IsRegular() || errors.Is(err, biometric.ErrNotData) {
			return fmt.Errorf("%s is not a facial data file, and was left as it is; give a name for the new file first, such as me.face", name)
		}
	}
	err := atomicfile.Write(name, bytes.NewReader(data.Bytes()), 0o600)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("cannot write %s; check that its folder exists and that you may write to it", name)
	}
	return err
}

// SignFace has this person, as a registration point, sign that facial data is someone's, and that they have agreed to
// [FaceConsent].
func (e *Engine) SignFace(data *biometric.Data, person string) error {
	address, err := patterns.Address(person)
	if err != nil {
		return err
	}
	return e.home.View(func(tx *home.Tx) error { return faces.Sign(tx, data, address) })
}

// AddFace keeps facial data in place of any that its person had. Data that names nobody is taken for this person's
// own, and whoever had their earlier data is sent the new. Someone else's must be signed.
func (e *Engine) AddFace(data *biometric.Data) (Face, error) {
	return home.Change(e.home, func(tx *home.Tx) (Face, error) {
		address, err := faces.Add(tx, data)
		return describeFace(tx, address, tx.Now, data), err
	})
}

func describeFace(tx *home.Tx, address string, since time.Time, data *biometric.Data) Face {
	return Face{Address: address, Photos: data.Photos(), Since: since, SignedBy: faces.Voucher(tx, data)}
}

// ShareFace queues the person's facial data, encrypted, for people who are to protect files for them.
func (e *Engine) ShareFace(addresses ...string) error {
	return e.home.Update(func(tx *home.Tx) error {
		for _, typed := range addresses {
			address, err := patterns.Address(typed)
			if err == nil {
				err = faces.Share(tx, address)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// DeleteFace deletes someone's facial data, or the person's own for "". Whoever is known to have their own is then told
// to delete it too.
func (e *Engine) DeleteFace(address string) error {
	err := e.home.Update(func(tx *home.Tx) (err error) {
		if address == "" {
			address, err = tx.OwnAddress("")
		} else {
			address, err = patterns.Address(address)
		}
		if err != nil {
			return err
		}
		return faces.Delete(tx, address)
	})
	if err != nil {
		return err
	}
	return e.home.Sweep(true)
}

// Faces returns the facial data that the home keeps.
func (e *Engine) Faces() (FaceList, error) {
	return read(e, func(tx *home.Tx) (FaceList, error) {
		list := FaceList{
			Others:     []Face{},
			SharedWith: slices.Compact(each(tx.FaceHolders(), func(p store.Pair) string { return p.Peer })),
			Log:        each(tx.FaceChecks(), func(c store.FaceCheck) FaceCheck { return FaceCheck{At: c.At, What: c.Title, Result: c.Result} }),
		}
		for _, kept := range tx.Faces() {
			data, err := biometric.ParseData(kept.Data)
			if err != nil {
				return list, err
			}
			if face := describeFace(tx, kept.Address, kept.At, data); face.Address == "" {
				face.Address, list.Mine = tx.Addresses()[0], &face
			} else {
				list.Others = append(list.Others, face)
			}
		}
		return list, nil
	})
}

// CheckFace takes a photo, and lets a protected task start if it shows the right face. It does nothing for a task that
// has no check to come. It gives the camera's pictures to show, which may be nil.
//
// The camera is this computer's, so only a front end whose user sits at it may call this.
func (e *Engine) CheckFace(ctx context.Context, task string, show func(image.Image)) error {
	return e.client.Desk.CheckFace(ctx, task, e.eye(show))
}

// UnlockFiles is [Engine.CheckFace] for the files under Status.Locked, where the person has no task to open them with.
func (e *Engine) UnlockFiles(ctx context.Context, thread string, show func(image.Image)) error {
	id, err := read(e, func(tx *home.Tx) (string, error) { return tx.FindThread(thread) })
	if err != nil {
		return err
	}
	return faces.CheckThread(ctx, e.home, e.eye(show), id)
}
