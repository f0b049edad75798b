package store

import (
	"bytes"
	"io"
	"os"
)

// WithSection gives work random access to prepared or loaded content.
func (c Content) WithSection(work func(*io.SectionReader) error) error {
	if c.file == "" {
		return work(io.NewSectionReader(bytes.NewReader(c.data), 0, c.Size))
	}
	file, err := os.Open(c.file)
	if err != nil {
		return err
	}
	defer file.Close()
	return work(io.NewSectionReader(file, 0, c.Size))
}
