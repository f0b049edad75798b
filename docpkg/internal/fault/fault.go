// Package fault holds the errors that docpkg exports and its layers share. Their texts are for lay people.
package fault

import "errors"

// The causes for which input is refused; docpkg documents each.
var (
	ErrNotPackage = errors.New("this is not an LWE package")
	ErrAltered    = errors.New("the package was changed or damaged; ask its sender to send it again")
	ErrNoKey      = errors.New("the package is encrypted to a key that this device does not have")
	ErrNewer      = errors.New("the package was made by a newer version of LWE; update LWE to open it")
	ErrLimit      = errors.New("this is too large or too complex for LWE to open safely")
	ErrPassphrase = errors.New("the key needs its passphrase, and the passphrase is missing or wrong")
)
