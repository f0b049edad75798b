package docpkg

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"
)

const (
	// lineBytes make the 76 letters that a line of base64 may have (RFC 2045, 6.8).
	lineBytes = 57
	// runBytes is how much a lineEncoder gathers before it writes.
	runBytes = 1024 * lineBytes
)

func writeLines(b *bytes.Buffer, content []byte) {
	b.Grow(len(content)*138/100 + 80)
	for line := range slices.Chunk(content, lineBytes) {
		b.Write(append(base64.StdEncoding.AppendEncode(b.AvailableBuffer(), line), "\r\n"...))
	}
}

// lineEncoder is writeLines for a stream. Whoever ends it has to write lines, and then rest.
type lineEncoder struct {
	to    io.Writer
	lines *bytes.Buffer
	rest  []byte
}

func (e *lineEncoder) Write(p []byte) (int, error) {
	for done := 0; done < len(p); {
		n := min(len(p)-done, runBytes-len(e.rest))
		if e.rest, done = append(e.rest, p[done:done+n]...), done+n; len(e.rest) < runBytes {
			break
		}
		writeLines(e.lines, e.rest)
		e.rest = e.rest[:0]
		if _, err := e.lines.WriteTo(e.to); err != nil {
			return done, err
		}
	}
	return len(p), nil
}
