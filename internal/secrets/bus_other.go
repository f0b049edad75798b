//go:build darwin || windows

package secrets

// reachKeyring has nothing to check where the keyring is part of the system.
func reachKeyring() error { return nil }
