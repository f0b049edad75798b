package sandbox

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
)

// A frame is one message on the pipe: its kind, the number of parts, then each part after its length. Numbers are
// 32 bits, big-endian. Parts are raw bytes, so names and contents cross unchanged.
type frame struct {
	kind  kind
	parts [][]byte
}

type kind byte

const (
	// From the parent.
	kindJob     kind = iota + 1 // header, source, doc, task, then the doc of the base and of each branch
	kindGranted                 // the parts that were asked for
	kindMissing                 // message
	kindRefused                 // message

	// From the child. A store is 0 for the view, 1 for the base, and 2 onwards for the branches.
	kindList   // store
	kindRead   // store, name
	kindWrite  // name, content
	kindRemove // name
	kindPrint  // text
	kindCall   // name, arguments as JSON, content
	kindDone   // doc, outcome
	kindFailed // line, message
)

// header is the part of a job that travels as JSON.
type header struct {
	Name     string
	Limits   Limits
	Branches []branchHeader // the base first; empty unless this is a merge service
}

type branchHeader struct{ By, Activity string }

var errBadFrame = errors.New("malformed message")

func newFrame(k kind, parts ...string) frame {
	f := frame{kind: k}
	for _, part := range parts {
		f.parts = append(f.parts, []byte(part))
	}
	return f
}

func (f frame) write(to io.Writer) error {
	// A bufio.Writer keeps its first error for Flush.
	w := bufio.NewWriter(to)
	_, _ = w.Write(binary.BigEndian.AppendUint32([]byte{byte(f.kind)}, uint32(len(f.parts))))
	for _, part := range f.parts {
		_, _ = w.Write(binary.BigEndian.AppendUint32(nil, uint32(len(part))))
		_, _ = w.Write(part)
	}
	return w.Flush()
}

// readFrame refuses more than maxParts parts, or more than maxBytes in all, before it allocates for them.
func readFrame(r io.Reader, maxParts, maxBytes int) (frame, error) {
	var head [5]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return frame{}, err
	}
	f, count := frame{kind: kind(head[0])}, binary.BigEndian.Uint32(head[1:])
	if f.kind < kindJob || f.kind > kindFailed || int64(count) > int64(maxParts) {
		return frame{}, errBadFrame
	}
	for range count {
		if _, err := io.ReadFull(r, head[:4]); err != nil {
			return frame{}, err
		}
		length := binary.BigEndian.Uint32(head[:4])
		if int64(length) > int64(maxBytes) {
			return frame{}, errBadFrame
		}
		maxBytes -= int(length)
		part := make([]byte, length)
		if _, err := io.ReadFull(r, part); err != nil {
			return frame{}, err
		}
		f.parts = append(f.parts, part)
	}
	return f, nil
}
