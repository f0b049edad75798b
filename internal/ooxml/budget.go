// Package ooxml reads and writes the container of .xlsx and .docx files (ECMA-376 part 2), and the XML in it.
// The files come by mail, so everything that is unpacked or parsed is paid for from a [Budget].
package ooxml

import "fmt"

// The limits.
const (
	// MaxFile is the size of the largest file that is opened.
	MaxFile = 64 << 20
	// maxPart is the most that one part may unpack to, and maxMemory what all the files of one job may take.
	maxPart   = 128 << 20
	maxMemory = 768 << 20
	maxParts  = 10_000
	maxDepth  = 200
	// maxSigns bounds the equals signs between two tags, and so the attributes that the decoder gathers at once.
	maxSigns = 100_000
)

// ErrTooLarge says that a budget is used up.
var ErrTooLarge = fmt.Errorf("it unpacks to more than the limit of %d MB, counting all its versions", maxMemory>>20)

// Budget counts the memory that one job has taken, in bytes. The zero value has all of it left.
type Budget struct{ spent int64 }

// Spend returns ErrTooLarge once the budget is used up.
func (b *Budget) Spend(bytes int) error {
	if b.spent += int64(bytes); b.spent > maxMemory {
		return ErrTooLarge
	}
	return nil
}
