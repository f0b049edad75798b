package lwe

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"example.org/lwe/internal/fieldfile"
	"example.org/lwe/patterns/bpmn"
)

// maxModel is the size of the largest BPMN file. Some tools embed their pictures.
const maxModel = 32 << 20

// ImportBPMN turns a BPMN file, in any encoding, into the text of a path.yaml that passes the checker. The notes list
// what was approximated or left out. It needs no home.
func ImportBPMN(file string) (yaml []byte, notes []bpmn.Note, err error) {
	text, err := readModel(file)
	if err == nil {
		yaml, notes, err = bpmn.Import(text, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	}
	if cause, ok := errors.AsType[*os.PathError](err); ok {
		err = fmt.Errorf("%w; give the .bpmn file that the modelling tool saved", cause.Err)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s cannot be imported: %w", file, err)
	}
	return yaml, notes, nil
}

func readModel(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxModel+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxModel:
		return "", fmt.Errorf("it is larger than %d MB; export one process at a time, without pictures", maxModel>>20)
	case strings.HasPrefix(string(data[:min(4, len(data))]), "PK\x03\x04"):
		return "", errors.New("it is a ZIP archive or a tool's own project file; export the model as BPMN 2.0 XML, or unpack it")
	}
	return fieldfile.Decode(data)
}

// ExportBPMN returns the path as BPMN 2.0 XML with a drawing. The notes list what was approximated or left out.
func (p *Path) ExportBPMN() (xml []byte, notes []bpmn.Note, err error) {
	xml, notes, err = bpmn.Export(p.source.path)
	for _, name := range p.Files {
		notes = append(notes, bpmn.Note{Element: fmt.Sprintf("starting file %q", name), LeftOut: true, Text: "a model holds no files"})
	}
	return xml, notes, err
}
