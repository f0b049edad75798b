package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// maxKeyFile is the most that a file of keys or certificates may hold.
const maxKeyFile = 16 << 20

// readKeyFile reads a file of keys or certificates.
func readKeyFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, fileError("read", name, err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxKeyFile+1))
	switch {
	case err != nil:
		return nil, fileError("read", name, err)
	case len(content) == 0:
		return nil, fmt.Errorf("%s is empty; check that it is the right file", name)
	case len(content) > maxKeyFile:
		return nil, fmt.Errorf("%s is over %d MB, too large for keys or certificates; check that it is the right file",
			name, maxKeyFile>>20)
	}
	return content, nil
}

// writeNew makes a file that only its user can read. It replaces no file, and leaves none behind if it fails.
func writeNew(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return fileError("write", name, err)
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

func fileError(verb, name string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and was left as it is; choose another name", name)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %s: %w; check the name", verb, name, err)
}
