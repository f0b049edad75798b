package ui

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/atomicfile"
)

func ending(path string) string { return strings.ToLower(filepath.Ext(path)) }

func isPackage(path string) bool { return ending(path) == ".lwe" || ending(path) == ".eml" }

// isDocument lists what may be opened, rather than what may not: no list of the types that run is ever complete.
func isDocument(path string) bool {
	return slices.Contains(strings.Fields(`.txt .md .csv .tsv .log .json .yaml .yml .pdf .rtf .eml .ics .vcf
		.doc .docx .xls .xlsx .ppt .pptx .odt .ods .odp .odg .pages .numbers .key .zip
		.png .jpg .jpeg .gif .bmp .webp .tif .tiff .heic .mp3 .wav .m4a .ogg .mp4 .mov .webm`), ending(path))
}

// openFile opens a document in its usual program. For anything that might run, it shows the folder instead.
func (a *App) openFile(path string) {
	fetch(a.ctx, a, func() (opened bool, err error) {
		info, err := os.Lstat(path)
		if err != nil {
			return false, err
		}
		if isDocument(path) && info.Mode().IsRegular() && info.Mode()&0o111 == 0 {
			return true, a.fyne.OpenURL(fileURL(path))
		}
		return false, a.fyne.OpenURL(fileURL(plainFolder(filepath.Dir(path))))
	}, func(opened bool, err error) {
		if err != nil {
			a.fail(fmt.Errorf(lang.L("%s could not be opened: %w"), path, err))
		} else if !opened {
			a.toast.say(lang.L("A file of this kind might run a program, so here is its folder instead."))
		}
	})
}

var bundle = regexp.MustCompile(`\.[A-Za-z]+$`)

// plainFolder goes up from folders with an ending, because macOS runs one that is called, say, Invoice.app.
func plainFolder(folder string) string {
	for bundle.MatchString(folder) {
		folder = filepath.Dir(folder)
	}
	return folder
}

func (a *App) showFolder(folder string) { a.openURL(fileURL(plainFolder(folder))) }

func fileURL(path string) *url.URL {
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
}

func (a *App) openURL(target *url.URL) {
	fetch(a.ctx, a, func() (struct{}, error) { return struct{}{}, a.fyne.OpenURL(target) },
		func(_ struct{}, err error) {
			if err != nil {
				a.fail(fmt.Errorf(lang.L("%s could not be opened: %w"), target, err))
			}
		})
}

// openWeb opens a page in the browser. Addresses come from servers, so nothing but the web's schemes will do.
func (a *App) openWeb(address string) {
	target, err := url.Parse(address)
	if err != nil || target.Scheme != "https" && target.Scheme != "http" {
		a.fail(fmt.Errorf(lang.L("%q is not the address of a web page"), address))
		return
	}
	a.openURL(target)
}

// saveAs asks where a file goes, and has write fill it in the background.
func (a *App) saveAs(name string, write func(io.Writer) error) {
	chooser := &fileChooser{app: a, purpose: toSave, chosen: func(path string) { a.save(path, write) }}
	chooser.show(lang.L("Save a file"), lang.L("Save"), strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return -1
		}
		return r
	}, name))
}

// save replaces a file only once the new one is whole. Like an export, it is private to its user.
func (a *App) save(path string, write func(io.Writer) error) {
	name := filepath.Base(path)
	fetch(a.ctx, a, func() (struct{}, error) {
		defer a.progress(fmt.Sprintf(lang.L("Saving %s…"), name)).end()
		from, to := io.Pipe()
		defer from.Close()
		written := make(chan error, 1)
		a.jobs.Go(func() {
			err := write(to)
			written <- err
			to.CloseWithError(err)
		})
		err := atomicfile.Write(path, from, 0o600)
		select {
		case cause := <-written:
			err = cmp.Or(cause, err)
		default:
		}
		return struct{}{}, err
	}, func(_ struct{}, err error) {
		if err != nil {
			a.fail(err)
			return
		}
		a.toast.say(fmt.Sprintf(lang.L("Saved %s"), name))
	})
}

// readSmall reads a key or a certificate, and refuses what is far too large to be one.
func readSmall(path string) ([]byte, error) {
	const most = 4 << 20
	file, err := os.Open(strings.Trim(path, ` "`))
	if err != nil {
		return nil, fmt.Errorf(lang.L("%q cannot be read (%w); choose the file again"), path, errors.Unwrap(err))
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, most+1))
	if len(data) > most {
		return nil, fmt.Errorf(lang.L("%s is larger than 4 MB, so it is no key or certificate; choose another file"),
			path)
	}
	return data, err
}
