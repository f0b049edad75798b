package web

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"example.org/lwe/docpkg"
)

// The limits of one request.
const (
	maxUpload = 1 << 30
	maxFiles  = 200
	maxText   = 32 << 20
	maxInputs = 200_000
)

// uploadLife is how long a file that was chosen for a field waits for its task to be completed.
const uploadLife = 90 * day

var (
	errToken    = errors.New("that form is not from this browser's own pages, so nothing was done; open the page again")
	errTooLarge = errors.New("nothing was saved, because more than 1 GB was sent at once; upload fewer files at a time, " +
		"or add a larger one on the computer")
)

// posted is a form as it was sent. Its files lie in the home, each in a folder of its own under its own name.
type posted struct {
	text  map[string]string
	order []string
	files map[string][]string
	// kept holds the files that a draft names, which outlive the request.
	kept map[string]bool
}

// read takes nothing from a form that does not begin with the token.
func (p *posted) read(w http.ResponseWriter, r *http.Request, token string, f folder) error {
	if r.ContentLength > maxUpload {
		return errTooLarge
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxUpload)
	parts, err := r.MultipartReader()
	if err != nil {
		return errToken
	}
	first, err := parts.NextRawPart()
	if err != nil {
		return errToken
	}
	if given, _ := io.ReadAll(io.LimitReader(first, 100)); subtle.ConstantTimeCompare(given, []byte(token)) != 1 {
		return errToken
	}
	switch err := p.readParts(parts, f); {
	case errors.As(err, new(*http.MaxBytesError)):
		return errTooLarge
	case err != nil:
		return fmt.Errorf("nothing was saved, because the form could not be taken in: %w", err)
	}
	return nil
}

func (p *posted) readParts(parts *multipart.Reader, f folder) error {
	p.text, p.files, p.kept = map[string]string{}, map[string][]string{}, map[string]bool{}
	room, files := maxText, 0
	for range maxInputs {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // a form that is cut short gives an error that wraps io.EOF
			return nil
		} else if err != nil {
			return err
		}
		name := part.FormName()
		if part.FileName() != "" {
			if files++; files > maxFiles {
				return fmt.Errorf("it has more than %d files; upload fewer at a time", maxFiles)
			}
			file := filepath.Join(uploads, rand.Text(), docpkg.CleanFileName(strings.ReplaceAll(part.FileName(), `\`, "_")))
			p.files[name] = append(p.files[name], f.path(file))
			if err := f.put(file, part); err != nil {
				return err
			}
			continue
		}
		text, err := io.ReadAll(io.LimitReader(part, int64(room)+1))
		if room -= len(name) + len(text); err != nil {
			return err
		} else if room < 0 {
			return fmt.Errorf("it has more than %d MB of text; attach the text as a file", maxText>>20)
		}
		p.text[name], p.order = unixLines(string(text)), append(p.order, name)
	}
	return fmt.Errorf("it has more than %d inputs; attach long lists as a file", maxInputs)
}

// unixLines undoes what browsers do to line breaks.
func unixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// discard removes the uploads that no draft names. What it leaves is swept later.
func (p *posted) discard() {
	for _, files := range p.files {
		for _, file := range files {
			if !p.kept[file] {
				_ = os.RemoveAll(filepath.Dir(file))
			}
		}
	}
}

// pressed returns what the button that was pressed says: a verb, and the rest.
func (p *posted) pressed() (verb, rest string) {
	verb, rest, _ = strings.Cut(p.text["do"], " ")
	return verb, rest
}

// typing returns what was typed, to give it back when it cannot be saved.
func (p *posted) typing() (lines []string) {
	for _, name := range p.order {
		label, isField := strings.CutPrefix(name, fieldPrefix)
		if text := p.text[name]; text != "" && (isField || name == "comment") && !strings.HasSuffix(name, countSuffix) {
			lines = append(lines, label+": "+text)
		}
	}
	return lines
}
