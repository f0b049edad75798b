// Package officefile picks, by a file's name, the merger that knows its format: workbook, Word document or CSV.
package officefile

import (
	"errors"
	"path"
	"slices"
	"strings"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/ooxml"
	"example.org/lwe/internal/wordfile"
	"example.org/lwe/internal/workbook"
)

// MaxSize is the size of the largest file that is merged or split.
const MaxSize = ooxml.MaxFile

// ErrByLine says that a file is better merged line by line.
var ErrByLine = errors.New("it is merged line by line")

func endsIn(name string, endings ...string) bool {
	return slices.Contains(endings, strings.ToLower(path.Ext(name)))
}

func isWorkbook(name string) bool { return endsIn(name, ".xlsx", ".xlsm") }

func isWord(name string) bool { return endsIn(name, ".docx") }

// Knows reports whether there is a merger for files of this name.
func Knows(name string) bool { return isWorkbook(name) || isWord(name) || merge.IsTable(name) }

// Merge joins the changes that each version made to base. Only versions of a workbook may have places, and only a CSV
// file a key. It returns the clashes for which there is no choice.
func Merge(name string, base []byte, versions []workbook.Version, key []string, choices merge.Choices) ([]byte, []merge.Clash, error) {
	var whole []merge.Version
	for _, v := range versions {
		whole = append(whole, v.Version)
	}
	referee := &merge.Referee{Choices: choices}
	var merged []byte
	var err error
	switch {
	case isWorkbook(name):
		merged, err = workbook.Merge(base, versions, referee)
	case isWord(name):
		merged, err = wordfile.Merge(base, whole, referee)
	default:
		if merged, err = merge.Table(base, whole, key, referee); err != nil && key == nil {
			err = ErrByLine
		}
	}
	return merged, referee.Open, err
}

// HasMarkers reports whether a file still shows a clash that a merger marked in it.
func HasMarkers(name string, content []byte) bool {
	marked := func(text string) bool { return strings.Contains(text, merge.Mark) }
	switch {
	case isWorkbook(name):
		source, err := workbook.Open(content)
		return err == nil && source.Says(merge.Mark)
	case isWord(name):
		paragraphs, _ := wordfile.Paragraphs(content) // What cannot be read shows no marker.
		return slices.ContainsFunc(paragraphs, marked)
	}
	return merge.HasMarkers(content)
}
