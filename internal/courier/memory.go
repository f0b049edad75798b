package courier

import (
	"runtime"

	"example.org/lwe/internal/store"
)

// largeMail is the size from which a mail is more than all else that a client has in memory.
const largeMail = 4 << 20

// collectAround frees what earlier mails took, if one of that size is about to be read or has just been dealt with.
// Left to itself, Go lets two or three of them lie.
func collectAround(size int64) {
	if size >= largeMail {
		runtime.GC()
	}
}

func load(letter store.Letter) ([]byte, error) {
	collectAround(letter.Content.Size)
	return letter.Content.Bytes()
}
