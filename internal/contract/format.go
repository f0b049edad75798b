// Package contract is what a holder and an unknown contractor share: the files of a job and of its result, and their
// places at an intermediary. It needs no home.
package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.org/lwe/internal/fieldfile"
	"example.org/lwe/patterns"
)

// Version is that of job.json and result.json.
const Version = 1

// The names inside an archive.
const (
	jobFile     = "job.json"
	resultFile  = "result.json"
	filesFolder = "files/"
)

// Job is job.json: what is asked of a contractor.
type Job struct {
	Version      int       `json:"version"`
	Name         string    `json:"job"`
	Title        string    `json:"title"`
	Instructions string    `json:"instructions,omitempty"`
	Due          time.Time `json:"due,omitzero"`
	Outcomes     []string  `json:"outcomes"`
	Fields       []Field   `json:"fields"`
	Files        []File    `json:"files"`
	// MayAdd holds the patterns of the files that may be added.
	MayAdd []string `json:"may_add"`
}

// Field is one field that the contractor sees.
type Field struct {
	Name       string         `json:"name"`
	Label      string         `json:"label"`
	Value      patterns.Value `json:"value"`
	Editable   bool           `json:"editable"`
	Definition patterns.Field `json:"definition"`
}

// File is one file of a job, under files/.
type File struct {
	Name     string `json:"name"`
	SHA256   string `json:"sha256"`
	Editable bool   `json:"editable"`
}

// Result is result.json. What it does not mention stays as it was.
type Result struct {
	Version int                       `json:"version"`
	Outcome string                    `json:"outcome,omitempty"`
	Fields  map[string]patterns.Value `json:"fields,omitempty"`
	Comment string                    `json:"comment,omitempty"`
	Removed []string                  `json:"removed,omitempty"`
}

func (j Job) mayWrite(name string) bool {
	if i := slices.IndexFunc(j.Files, func(f File) bool { return f.Name == name }); i >= 0 {
		return j.Files[i].Editable
	}
	return slices.ContainsFunc(j.MayAdd, func(pattern string) bool { return patterns.MatchesFile(pattern, name) })
}

// decode reads job.json or result.json. A result is strict, so that a misspelt key is not lost without a word.
func decode[T Job | Result](name string, data []byte) (value T, err error) {
	text, err := fieldfile.Decode(data)
	var head struct{ Version int }
	if err == nil {
		err = json.Unmarshal([]byte(text), &head)
	}
	switch {
	case err != nil:
	case head.Version > Version:
		err = errors.New("it is of a newer version; update LWE")
	case head.Version < 1:
		err = fmt.Errorf(`it has no version; add "version": %d`, Version)
	default:
		decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
		if name == resultFile {
			decoder.DisallowUnknownFields()
		}
		err = decoder.Decode(&value)
	}
	if err != nil {
		return value, fmt.Errorf("%s cannot be read: %w", name, err)
	}
	return value, nil
}
