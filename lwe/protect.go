package lwe

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.org/lwe/biometric"
	"example.org/lwe/internal/faces"
	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// ProtectOptions are the choices of [Engine.Protect].
type ProtectOptions struct {
	// Out is the new file. By default it lies beside the old, as NAME.protected.pdf or NAME.protected.zip.
	Out string
	// Wrap puts a PDF or a ZIP into a ZIP like any other file, so that it comes back byte for byte.
	Wrap bool
}

// UnprotectOptions are the choices of [Engine.Unprotect].
type UnprotectOptions struct {
	// Out is the new file. By default it lies beside the protected one, under the name that it had.
	Out string
	// PasswordOnly writes no file.
	PasswordOnly bool
	// Password takes the place of the face check. The file's sender can tell it.
	Password string
	// Show gets the camera's pictures, and may be nil.
	Show func(image.Image)
}

// Unprotected is a protected file that has been opened.
type Unprotected struct {
	File string `json:"file,omitempty"`
	By   string `json:"by"`
	For  string `json:"for"`
	// Password opens the protected file in any program.
	Password string   `json:"password,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

func withFile(name string, work func(*io.SectionReader) error) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is a folder or a device; give the name of a file, such as a ZIP of that folder", name)
	}
	file, err := openToRead(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return work(io.NewSectionReader(file, 0, info.Size()))
}

// freeName returns the name that was chosen if no file has it, or else the nearest free one to the usual.
func freeName(chosen, usual string) (string, error) {
	taken := func(name string) bool {
		_, err := os.Lstat(name)
		return err == nil
	}
	if chosen == "" {
		chosen = usual
		for n, ending := 2, filepath.Ext(usual); taken(chosen); n++ {
			chosen = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(usual, ending), n, ending)
		}
	} else if taken(chosen) {
		return "", fmt.Errorf("%s already exists, and was left as it is; choose another name", chosen)
	}
	if info, err := os.Stat(filepath.Dir(chosen)); err != nil || !info.IsDir() {
		return "", fmt.Errorf("there is no folder %s; choose another place", filepath.Dir(chosen))
	}
	return chosen, nil
}

// Protect writes a copy of a file that opens for one person's key and face, and returns its name. A PDF stays a PDF
// and a ZIP a ZIP; anything else goes into a ZIP. No file is replaced.
func (e *Engine) Protect(ctx context.Context, file, reader string, options ProtectOptions) (out string, err error) {
	locker, err := read(e, func(tx *home.Tx) (*faces.Locker, error) {
		address, err := patterns.Address(reader)
		if err != nil {
			return nil, err
		}
		return faces.NewLocker(tx, tx.Addresses()[0], address)
	})
	if err != nil {
		return "", err
	}
	err = withFile(file, func(content *io.SectionReader) (err error) {
		kind, usual := biometric.Wrapped, file+".protected.zip"
		if !options.Wrap {
			kind = biometric.KindOf(file, content)
		}
		if ending := filepath.Ext(file); kind != biometric.Wrapped {
			usual = strings.TrimSuffix(file, ending) + ".protected" + ending
		}
		if out, err = freeName(options.Out, usual); err != nil {
			return err
		}
		err = writeWhole(out, func(w io.Writer) error { return locker.Protect(ctx, w, content, kind, filepath.Base(file), nil) })
		return blame(err, file+" was not protected")
	})
	return out, err
}

func blame(err error, what string) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("%s: %w", what, err)
}

// Unprotect takes a photo and, if it shows the face for which a file is protected, writes an unprotected copy and
// returns the password. The file's sender needs no photo. No file is replaced. See [Engine.CheckFace] on who may call it.
func (e *Engine) Unprotect(ctx context.Context, file string, options UnprotectOptions) (result Unprotected, err error) {
	err = withFile(file, func(content *io.SectionReader) error {
		locked, err := faces.OpenFile(e.home, content)
		if err != nil {
			return blame(err, file+" cannot be opened")
		}
		if result.By, result.For = locked.By, locked.For; !locked.Known {
			result.Warnings = []string{"The key that signed for " + locked.By + " is not the one known for them, if any, so the file may be from anyone."}
		}
		if !options.PasswordOnly {
			if result.File, err = freeName(options.Out, filepath.Join(filepath.Dir(file), locked.Name)); err != nil {
				return err
			}
		}
		protection, err := locked.Release(ctx, e.eye(options.Show), options.Password)
		if result.Password = protection.Password; err != nil || options.PasswordOnly {
			return err
		}
		return blame(writeWhole(result.File, func(w io.Writer) error { return protection.Unprotect(ctx, w, content) }), file+" cannot be opened")
	})
	if err != nil {
		return Unprotected{}, err
	}
	return result, nil
}
