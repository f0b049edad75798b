package model

import "path"

// LinesPerFile is more than any path.yaml has. The Line of a Pos counts through the files of Origins.Folders as if
// each were this long.
const LinesPerFile = 1 << 21

// Origins says where a loaded path was written. Names are relative to the path's own folder.
type Origins struct {
	// Folders holds that folder, and those of the paths that it extends and has as subflows.
	Folders []string
	// Services holds the file of each service.
	Services map[string]string
	// Starting lists where the starting files come from. The first to have a name wins.
	Starting []Starting
}

// Starting is a folder whose files/ gives starting files.
type Starting struct {
	Folder string
	// Takes reports whether the thread starts with a file of that folder, named as files/NAME.
	Takes func(part string) bool
}

// Finding returns a finding at the Line of a Pos.
func (o *Origins) Finding(line int, warning bool, message string) Finding {
	f := Finding{File: PathFile, Line: line % LinesPerFile, Warning: warning, Message: message}
	if at := line / LinesPerFile; at < len(o.Folders) {
		f.File = path.Join(o.Folders[at], PathFile)
	}
	return f
}
