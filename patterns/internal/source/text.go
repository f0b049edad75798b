package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"example.org/lwe/internal/charset"
	"example.org/lwe/patterns/internal/model"
)

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// readText returns a file as UTF-8 with line feeds, however its editor saved it.
func readText(fsys fs.FS, name string) (string, error) {
	data, err := readBounded(fsys, name)
	if err != nil {
		return "", fmt.Errorf("the file cannot be read: %w", err)
	}
	if len(data) > model.MaxText {
		return "", errors.New("the file is larger than 1 MB; move long text and data into files/")
	}
	data, err = charset.Of(data).NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(data, 0) {
		return "", errors.New("the file is not plain text; save it again as text, in UTF-8")
	}
	text := strings.TrimSuffix(strings.TrimLeft(string(data), "\uFEFF"), "\x1a") // DOS tools end a file with Ctrl-Z
	return lineEnds.Replace(text), nil
}

func readBounded(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, model.MaxText+1))
}
