// Package examples holds the paths that come with LWE. Each is a folder here, to be run as it is or copied.
package examples

import (
	"embed"
	"io/fs"
)

//go:embed budget dissertation-archive graduate-admission house-purchase purchase-request
var folders embed.FS

// All returns the folder of each example, with path.yaml at its root.
func All() []fs.FS {
	var all []fs.FS
	entries, _ := folders.ReadDir(".") // The root of an embedded tree is always there,
	for _, entry := range entries {
		folder, _ := fs.Sub(folders, entry.Name()) // and its names are valid.
		all = append(all, folder)
	}
	return all
}
