package search

import (
	"io"
	"path"
	"slices"
	"strings"

	"example.org/lwe/internal/fieldfile"
	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/ooxml"
)

const (
	// maxText is how much of a file's text is searched, in bytes.
	maxText = 1 << 20
	// maxOffice is the size of the largest document or workbook that is opened for its text.
	maxOffice = 8 << 20
)

// FileText returns the start of the text of a text file, a Word document or a workbook, and "" for any other file.
func FileText(name string, r io.Reader) (string, error) {
	if slices.Contains([]string{".docx", ".xlsx"}, strings.ToLower(path.Ext(name))) {
		data, err := io.ReadAll(io.LimitReader(r, maxOffice))
		return officeText(data), err
	}
	data, err := io.ReadAll(io.LimitReader(r, maxText))
	if err != nil || !merge.IsText(data) {
		return "", err
	}
	if text, err := fieldfile.Decode(data); err == nil {
		return text, nil
	}
	return string(data), nil // cut within a character, or in a character set of which at least the ASCII can be found
}

// officeText returns the paragraphs of a document, or the texts in the cells of a workbook.
func officeText(data []byte) string {
	file, err := ooxml.Open(data, new(ooxml.Budget))
	if err != nil {
		return "" // damaged, protected or too large, and still found by its name
	}
	part := file.Linked("", "officeDocument")
	if texts := file.Linked(part, "sharedStrings"); texts != "" {
		part = texts
	}
	var text strings.Builder
	for node := range file.Tree(part).All() {
		switch ooxml.Local(node.Name) {
		case "t":
			text.WriteString(node.Text)
		case "p", "si", "tab", "br":
			text.WriteByte('\n')
		}
		if text.Len() >= maxText {
			break
		}
	}
	return text.String()
}
