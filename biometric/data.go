package biometric

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"
)

const (
	dataKind   = "LWE facial data"
	dataFormat = 1
	// MaxDataBytes bounds a facial data file.
	MaxDataBytes = 128 << 10
)

// ErrNotData says that a file is something else than facial data.
var ErrNotData = errors.New("it is not a facial data file")

// Data is a facial data file: 128 numbers for each enrolled photo, and no picture. It comes from [Enrol] or [ParseData].
type Data struct {
	Statement
	// Signature is the caller's to make and to check. It is over [Data.Signed].
	Signature []byte
	faces     []Face
}

// Statement is what the maker of facial data says about it. All of it is optional.
type Statement struct {
	// Person is whose face it is, and Consent what they agreed to.
	Person  string    `json:"person,omitempty"`
	Consent string    `json:"consent,omitempty"`
	Made    time.Time `json:"made,omitzero"`
	// By is who signs, and Key their public key.
	By  string `json:"by,omitempty"`
	Key []byte `json:"key,omitempty"`
}

type dataFile struct {
	Kind   string `json:"kind"`
	Format int    `json:"format"`
	Statement
	Faces     [][]byte `json:"faces"`
	Signature []byte   `json:"signature,omitempty"`
}

// Photos returns how many photos were enrolled.
func (d *Data) Photos() int { return len(d.faces) }

// Bytes returns the file.
func (d *Data) Bytes() []byte {
	file := dataFile{Kind: dataKind, Format: dataFormat, Statement: d.Statement, Faces: d.vectors(), Signature: d.Signature}
	file.Made = file.Made.UTC()
	text, _ := json.MarshalIndent(file, "", "  ") // only a year beyond 9999 fails
	return append(text, '\n')
}

// Signed returns the file as it is without a signature.
func (d *Data) Signed() []byte { return (&Data{Statement: d.Statement, faces: d.faces}).Bytes() }

func (d *Data) vectors() (vectors [][]byte) {
	for _, face := range d.faces {
		vector, _ := binary.Append(nil, binary.LittleEndian, face.vector) // its size is fixed
		vectors = append(vectors, vector)
	}
	return vectors
}

// ParseData reads a facial data file. It does not check the signature.
func ParseData(text []byte) (*Data, error) {
	if len(text) > MaxDataBytes || !bytes.Contains(text, []byte(dataKind)) {
		return nil, ErrNotData
	}
	damaged := errors.New("the facial data file is damaged; get it again, or enrol again")
	var file dataFile
	err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &file)
	switch {
	case file.Format > dataFormat:
		return nil, fmt.Errorf("the facial data file has format %d, from a newer LWE; update LWE", file.Format)
	case err != nil || file.Kind != dataKind || file.Format != dataFormat || len(file.Faces) == 0 || len(file.Faces) > MaxPhotos:
		return nil, damaged
	case file.Made.UTC().Year() < 0 || file.Made.UTC().Year() > 9999:
		return nil, damaged
	}
	d := &Data{Statement: file.Statement, Signature: file.Signature, faces: make([]Face, len(file.Faces))}
	for i, encoded := range file.Faces {
		vector := &d.faces[i].vector
		if n, err := binary.Decode(encoded, binary.LittleEndian, vector); err != nil || n != len(encoded) {
			return nil, damaged
		}
		if length := vector.Distance(Face{}.vector); math.IsNaN(length) || math.IsInf(length, 0) {
			return nil, damaged
		}
	}
	return d, nil
}
