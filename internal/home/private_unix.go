//go:build !windows

package home

import "os"

// makePrivate closes the folder to other users.
func makePrivate(dir string) error {
	info, err := os.Stat(dir)
	if err != nil || info.Mode().Perm()&0o077 == 0 {
		return err
	}
	return os.Chmod(dir, 0o700)
}

// Private reports whether the home is closed to other users.
func (h *Home) Private() bool {
	info, err := os.Stat(h.Dir)
	return err == nil && info.Mode().Perm()&0o077 == 0
}
