package ui

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/lang"
	"fyne.io/fyne/v2/storage"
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

func (a *App) showChooser(chooser *dialog.FileDialog) {
	chooser.SetView(dialog.ListView)
	chooser.Show()
	chooser.Resize(a.canvas().Size().Subtract(fyne.NewSize(160, 100)).Min(fyne.NewSize(900, 600)))
}

// chooseFile asks for a file, with one of the endings if any are given.
func (a *App) chooseFile(chosen func(path string), endings ...string) {
	chooser := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			a.fail(err)
		} else if file != nil {
			file.Close()
			chosen(filepath.FromSlash(file.URI().Path()))
		}
		a.settle()
	}, a.window)
	if len(endings) > 0 {
		chooser.SetFilter(storage.NewExtensionFileFilter(endings))
	}
	a.showChooser(chooser)
}

func (a *App) chooseFolder(chosen func(path string)) {
	a.showChooser(dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			a.fail(err)
		} else if folder != nil {
			chosen(filepath.FromSlash(folder.Path()))
		}
	}, a.window))
}

// saveAs asks where a file goes, and has write fill it in the background.
func (a *App) saveAs(name string, write func(io.Writer) error) {
	chooser := dialog.NewFileSave(func(file fyne.URIWriteCloser, err error) {
		if err != nil {
			a.fail(err)
		} else if file != nil {
			a.save(file, write)
		}
	}, a.window)
	chooser.SetFileName(strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return -1
		}
		return r
	}, name))
	a.showChooser(chooser)
}

func (a *App) save(file fyne.URIWriteCloser, write func(io.Writer) error) {
	fetch(a.ctx, a, func() (string, error) {
		defer a.progress(fmt.Sprintf(lang.L("Saving %s…"), file.URI().Name())).end()
		if err := errors.Join(write(file), file.Close()); err != nil {
			return "", errors.Join(err, storage.Delete(file.URI()))
		}
		return file.URI().Name(), nil
	}, func(name string, err error) {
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
