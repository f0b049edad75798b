package store

import "example.org/lwe/internal/merge"

// Merging is the state of a file that was merged by cell, row or paragraph, with clashes for the holder to settle.
type Merging struct {
	// Base is what the file's rivals were made from, and Key the columns by which a CSV file's rows are known.
	Base Content  `json:"base"`
	Key  []string `json:"key,omitempty"`
	// Open holds the first of the clashes for which there is no choice yet, and More counts the rest.
	Open    []merge.Clash `json:"open,omitempty"`
	More    int           `json:"more,omitempty"`
	Choices merge.Choices `json:"choices,omitempty"`
}

// Clashes returns the open clashes. A file that is not being merged so has none.
func (m *Merging) Clashes() []merge.Clash {
	if m == nil {
		return nil
	}
	return m.Open
}
