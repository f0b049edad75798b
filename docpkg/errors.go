// Package docpkg is LWE's format: keys, sealed bytes, packages, file names and the mail that carries a package.
// It has no network, database or clock, and does not interpret what it seals. docs/format.md describes the format.
package docpkg

import (
	"errors"
	"fmt"
	"io"

	"example.org/lwe/docpkg/internal/fault"
)

// Errors for errors.Is. Their texts can be shown to a person.
var (
	// ErrNotPackage means that the input is something else, such as an ordinary OpenPGP message.
	ErrNotPackage = fault.ErrNotPackage
	// ErrAltered means a bad or missing signature, damage, missing or added bytes, or content that breaks the format.
	ErrAltered = fault.ErrAltered
	// ErrNoKey means that the package is encrypted to someone else.
	ErrNoKey = fault.ErrNoKey
	// ErrNewer means a well-signed package in a format above Format.
	ErrNewer = fault.ErrNewer
	// ErrLimit means that the input is beyond one of the limits in docs/format.md.
	ErrLimit = fault.ErrLimit
	// ErrPassphrase means that a key's passphrase is missing or wrong.
	ErrPassphrase = fault.ErrPassphrase
)

// refusal turns whatever went wrong in reading a package into one of the exported errors.
func refusal(err error) error {
	for _, known := range []error{ErrNotPackage, ErrAltered, ErrNoKey, ErrNewer, ErrLimit} {
		if errors.Is(err, known) {
			return err
		}
	}
	cause := err.Error()
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		cause = "its end is missing"
	}
	return fmt.Errorf("%w (%s)", ErrAltered, cause)
}

func overLimit(what string, most int64, unit string) error {
	return fmt.Errorf("%w (%s may have %d %s)", ErrLimit, what, most, unit)
}
