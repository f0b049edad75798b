package record

import (
	"bytes"
	"io"
	"strconv"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/store"
)

// A history may be longer than one manifest can list. The rest of it then goes into volumes: records of the same
// thread, each enclosed in the main one as a part whose name no document can have.
const (
	volumePrefix = "record volume "
	// manifestRoom is what one manifest may spend on steps and parts, of docpkg's 32 MiB. At entryCost for each,
	// it also keeps within the limits on lists and values.
	manifestRoom = 24 << 20
	entryCost    = 600
	// escapeCost is the most that JSON makes of one byte.
	escapeCost = 6
	// smallPart is the size up to which a part may go into a volume, since a volume is held in memory.
	smallPart = 64 << 10
	maxVolume = 64 << 20
)

// share is what one manifest lists.
type share struct {
	steps   []docpkg.Sealed
	parts   []store.Part
	notes   []string
	volumes []volume
	spent   int
}

type volume struct {
	docpkg.Piece
	content []byte
}

func (v volume) open() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(v.content)), nil }

// divide gives the main record the large parts and as much else as it has room for.
func divide(steps []docpkg.Sealed, parts []store.Part, room int) (main share, volumes []share) {
	shares := make([]share, 1)
	fitting := func(cost, content int) *share {
		if last := shares[len(shares)-1]; last.spent > 0 && last.spent+cost > room {
			shares = append(shares, share{})
		}
		last := &shares[len(shares)-1]
		if last.spent += cost; len(shares) > 1 {
			last.spent += content
		}
		return last
	}
	cost := func(part store.Part) int { return entryCost + escapeCost*(len(part.Name)+len(part.Author)) }
	for _, part := range parts {
		if part.Content.Size > smallPart {
			shares[0].parts, shares[0].spent = append(shares[0].parts, part), shares[0].spent+cost(part)
		}
	}
	for _, step := range steps {
		s := fitting(entryCost+(len(step.Body)+len(step.Signature))*4/3, 0)
		s.steps = append(s.steps, step)
	}
	for _, part := range parts {
		if part.Content.Size <= smallPart {
			s := fitting(cost(part), int(part.Content.Size)+entryCost)
			s.parts = append(s.parts, part)
		}
	}
	return shares[0], shares[1:]
}

func (s *share) enclose(d *Draft, inner share, number int) error {
	var packed bytes.Buffer
	if err := d.pack(&packed, inner); err != nil {
		return err
	}
	size := int64(packed.Len())
	piece := docpkg.Piece{
		Part: volumePrefix + strconv.Itoa(number), By: d.head.From, Salt: docpkg.NewSalt(), Size: size, Length: size,
	}
	var err error
	piece.Hash, err = docpkg.HashPart(piece.Salt, piece.By, piece.Part, bytes.NewReader(packed.Bytes()))
	s.volumes = append(s.volumes, volume{piece, packed.Bytes()})
	return err
}
