package model

import "strings"

// Office is what an activity does with office files besides editing them. Files are named as parts: files/NAME.
type Office struct {
	// Split lists the shares that are cut when a task is completed.
	Split []Share `json:"split,omitempty"`
	// Gather lists the workbooks whose shares are merged back when a task starts.
	Gather []string `json:"gather,omitempty"`
	// Concatenate gives each file the patterns of those that it is made of.
	Concatenate []FileList `json:"concatenate,omitempty"`
	// Keys gives each pattern of CSV files the columns by which their rows are known.
	Keys []FileList `json:"keys,omitempty"`
}

// Share is a file that is cut from a workbook. Without places, it is a folder that gets a file for each sheet.
type Share struct {
	Line   int      `json:"-"`
	Of     string   `json:"of"`
	File   string   `json:"file"`
	Places []string `json:"places,omitempty"`
}

// Pattern returns the pattern that names the share's files.
func (s Share) Pattern() string {
	if len(s.Places) == 0 {
		return s.File + "/*.xlsx"
	}
	return s.File
}

// Has reports whether a part is the share, or one of its files.
func (s Share) Has(part string) bool {
	if len(s.Places) > 0 {
		return strings.EqualFold(s.File, part)
	}
	return Matches(s.Pattern(), part)
}

// FileList is a file with a list of words about it.
type FileList struct {
	Line  int      `json:"-"`
	File  string   `json:"file"`
	Items []string `json:"items"`
}
