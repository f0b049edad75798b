// Package examples holds the templates that come with LWE. Each is a path's folder here, to be run as it is or copied.
package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
)

//go:embed budget contract-review dissertation-archive expense-claim graduate-admission house-purchase
//go:embed leave-request purchase-request quotation
var folders embed.FS

// Template is a path that is built in.
type Template struct {
	// Name is that of its folder, such as "leave-request".
	Name string
	// Folder has path.yaml at its root.
	Folder fs.FS
}

// Templates returns them all, those first that most offices need.
func Templates() []Template {
	var all []Template
	for _, name := range []string{
		"leave-request", "expense-claim", "purchase-request", "contract-review", "budget", "quotation",
		"graduate-admission", "dissertation-archive", "house-purchase",
	} {
		folder, _ := fs.Sub(folders, name) // It fails only for a name that is not valid.
		all = append(all, Template{name, folder})
	}
	return all
}

// All returns the folder of each of the [Templates].
func All() []fs.FS {
	var all []fs.FS
	for _, template := range Templates() {
		all = append(all, template.Folder)
	}
	return all
}

// CopyTo writes the template into a folder, which must be new or empty.
func (t Template) CopyTo(folder string) error {
	if entries, _ := os.ReadDir(folder); len(entries) > 0 { // What cannot be read cannot be written either.
		return fmt.Errorf("the folder %s is not empty, and nothing in it was changed; name a new one", folder)
	}
	if err := os.CopyFS(folder, t.Folder); err != nil {
		return fmt.Errorf("cannot copy the template to %s: %w; name a new folder where you may write", folder, err)
	}
	return nil
}
