// Package tools finds the person's programs, opens files in them and runs converters. No command goes through a shell.
package tools

import (
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"
)

// kind is a kind of tool.
type kind struct {
	name, noun, advice string
	// programs are looked for in this order: names on PATH, and the usual places on macOS and Windows.
	programs []string
	// endings maps the endings of the files that it opens to their MIME types. Those that can hold macros, such as
	// xlsm, are left to the person.
	endings map[string]string
}

const (
	openXML      = "application/vnd.openxmlformats-officedocument."
	openDocument = "application/vnd.oasis.opendocument."
)

func officePrograms(windows, mac string) []string {
	return []string{
		`C:\Program Files\Microsoft Office\root\Office16\` + windows,
		`C:\Program Files (x86)\Microsoft Office\root\Office16\` + windows, `C:\Program Files\LibreOffice\program\soffice.exe`,
		"/Applications/Microsoft " + mac + ".app", "/Applications/LibreOffice.app", "libreoffice", "soffice",
	}
}

var kinds = []kind{
	{"spreadsheet", "spreadsheet", "LibreOffice Calc or Microsoft Excel", append(officePrograms("EXCEL.EXE", "Excel"), "gnumeric"),
		map[string]string{"xlsx": openXML + "spreadsheetml.sheet", "ods": openDocument + "spreadsheet", "csv": "text/csv"}},
	{"wordprocessor", "word processor", "LibreOffice Writer or Microsoft Word", append(officePrograms("WINWORD.EXE", "Word"), "abiword"),
		map[string]string{"docx": openXML + "wordprocessingml.document", "odt": openDocument + "text", "rtf": "application/rtf"}},
	{"presentation", "presentation program", "LibreOffice Impress or Microsoft PowerPoint", officePrograms("POWERPNT.EXE", "PowerPoint"),
		map[string]string{"pptx": openXML + "presentationml.presentation", "odp": openDocument + "presentation"}},
	{"editor", "text editor", "any text editor",
		[]string{"notepad.exe", "/System/Applications/TextEdit.app", "gnome-text-editor", "gedit", "kate", "mousepad", "xed"},
		map[string]string{"txt": "text/plain", "md": "text/markdown", "csv": "text/csv", "json": "application/json", "xml": "application/xml"}},
	{"pdf", "PDF reader", "Adobe Acrobat Reader, Evince or Okular", []string{
		`C:\Program Files\Adobe\Acrobat DC\Acrobat\Acrobat.exe`, `C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`,
		"/System/Applications/Preview.app", "papers", "evince", "okular", "atril",
	}, map[string]string{"pdf": "application/pdf"}},
	{"image", "picture viewer", "any picture viewer",
		[]string{"mspaint.exe", "/System/Applications/Preview.app", "loupe", "eog", "gwenview", "ristretto"},
		map[string]string{"png": "image/png", "jpg": "image/jpeg", "jpeg": "image/jpeg", "gif": "image/gif", "tif": "image/tiff", "tiff": "image/tiff"}},
}

func kindNamed(name string) (kind, bool) {
	if i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == name }); i >= 0 {
		return kinds[i], true
	}
	return kind{}, false
}

// endingsOf returns the endings that LWE knows for a kind or a MIME type.
func endingsOf(declared string) []string {
	var endings []string
	for _, k := range kinds {
		for ending, mime := range k.endings {
			if k.name == declared || mime == declared {
				endings = append(endings, ending)
			}
		}
	}
	slices.Sort(endings)
	return slices.Compact(endings)
}

// Ending returns a file name's ending, in lower case and without the dot.
func Ending(name string) string { return strings.ToLower(strings.TrimPrefix(path.Ext(name), ".")) }

// Noun words a kind or a MIME type, as in "your spreadsheet".
func Noun(declared string) string {
	if k, ok := kindNamed(declared); ok {
		return k.noun
	}
	if endings := endingsOf(declared); endings != nil {
		return "program for ." + endings[0] + " files"
	}
	return "program for " + declared
}

// Advice says which tool to get.
func Advice(declared string) string {
	for _, k := range kinds {
		if k.name == declared || k.hasType(declared) {
			return "this device has no " + Noun(declared) + "; install " + k.advice + ", or name yours with: lwe tool add"
		}
	}
	return "this device has no " + Noun(declared) + "; name yours with: lwe tool add"
}

func (k kind) hasType(mime string) bool {
	for _, other := range k.endings {
		if other == mime {
			return true
		}
	}
	return false
}

// Find returns the usual program of each kind that is installed.
func Find() []Tool {
	var found []Tool
	for _, k := range kinds {
		for _, program := range k.programs {
			if command := locate(program); command != nil {
				found = append(found, Tool{Name: k.name, Endings: endingsOf(k.name), Command: command, Found: true})
				break
			}
		}
	}
	return found
}

func locate(program string) []string {
	switch {
	case strings.HasSuffix(program, ".app"):
		return application(program)
	case strings.HasSuffix(strings.ToLower(program), ".exe") != (runtime.GOOS == "windows"):
		return nil
	}
	if whole, err := exec.LookPath(program); err == nil {
		return []string{whole, filePlace}
	}
	return nil
}

// KnownEndings returns the endings of all kinds.
func KnownEndings() []string {
	var endings []string
	for _, k := range kinds {
		endings = append(endings, endingsOf(k.name)...)
	}
	return endings
}
