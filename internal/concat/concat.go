// Package concat makes one text or PDF file of several.
package concat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/pdfcpu/pdfcpu/pkg/api"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"

	"example.org/lwe/internal/merge"
)

// MaxSize is the most that the files may have together.
const MaxSize = 256 << 20

const (
	maxStream  = 64 << 20
	maxObjects = 1_000_000
	maxTime    = 2 * time.Minute
)

// File is one of the files.
type File struct {
	Name    string
	Content []byte
}

// Join returns the files one after another: as a PDF if name ends so, and otherwise as text.
func Join(ctx context.Context, name string, files []File) ([]byte, error) {
	if strings.EqualFold(path.Ext(name), ".pdf") {
		return joinPDF(ctx, files)
	}
	var texts [][]byte
	for _, file := range files {
		if !merge.IsText(file.Content) {
			return nil, fmt.Errorf("%s is not text, or is larger than %d MB", file.Name, merge.MaxText>>20)
		}
		texts = append(texts, file.Content)
	}
	return merge.Join(merge.IsTable(name), texts...), nil
}

func settings() *model.Configuration {
	settings := model.NewStatelessConfiguration() // Any other writes to the user's settings folder.
	settings.Limits.MaxDecodeBytes, settings.Limits.MaxObjectCount, settings.Limits.MaxXRefEntries = maxStream, maxObjects, maxObjects
	return settings
}

func joinPDF(ctx context.Context, files []File) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("it takes more than the limit of %v", maxTime))
	defer cancel()
	var readers []io.ReadSeeker
	for _, file := range files {
		if !bytes.Contains(file.Content[:min(len(file.Content), 1024)], []byte("%PDF-")) {
			return nil, fmt.Errorf("%s is not a PDF file", file.Name)
		}
		readers = append(readers, bytes.NewReader(file.Content))
	}
	var joined bytes.Buffer
	err := guarded(func() error { return api.MergeRaw(ctx, readers, &joined, false, settings()) })
	if err == nil || ctx.Err() != nil {
		return joined.Bytes(), context.Cause(ctx)
	}
	for _, file := range files {
		if err := guarded(func() error { return api.Validate(ctx, bytes.NewReader(file.Content), settings(), nil) }); err != nil {
			return nil, fmt.Errorf("%s is damaged, too large or has a password (%s)", file.Name, merge.Shorten(err.Error(), 200))
		}
	}
	return nil, errors.New(merge.Shorten(err.Error(), 200))
}

// guarded keeps a file that trips up the PDF library from ending the program.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return work()
}
