// Package atomicfile writes files so that a crash or a full disk leaves either the old content or the new.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// TempPrefix begins the name of a file that is being written. One survives only if its writer was killed, so code
// that lists a folder should pass over such names.
const TempPrefix = ".lwe-tmp-"

// Write replaces the file name with content, durably and with exactly the permissions perm. The folder must exist.
// If content cannot be read or stored, the old file is intact and nothing is left behind.
func Write(name string, content io.Reader, perm fs.FileMode) error {
	dir := filepath.Dir(name)
	temp, err := os.CreateTemp(dir, TempPrefix+"*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, err)
	}
	err = errors.Join(fill(temp, content, perm), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, errors.Join(err, os.Remove(temp.Name())))
	}
	return SyncDir(dir)
}

func fill(f *os.File, content io.Reader, perm fs.FileMode) error {
	if _, err := io.Copy(f, content); err != nil {
		return err
	}
	if err := f.Chmod(perm); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return f.Sync()
}

// SyncDir makes the creations, renames and removals in a folder durable, where the system has a way to.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" { // Windows refuses to flush a folder.
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return fmt.Errorf("cannot save the folder %s: %w", dir, err)
	}
	defer f.Close()
	// Some network file systems answer EINVAL or ENOTSUP.
	if err := f.Sync(); err != nil && !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return fmt.Errorf("cannot save the folder %s: %w", dir, err)
	}
	return nil
}
