package lwe

import (
	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/workspace"
)

// Clash is a place in a workbook, a Word document or a CSV file that people changed in different ways.
type Clash struct {
	// Place names it, as in Sales!B2 or Paragraph 4, and is what [Engine.KeepAt] takes.
	Place string `json:"place"`
	// Was is what the place held before.
	Was     string        `json:"was,omitempty"`
	Options []ClashOption `json:"options"`
	// Marked says that the file shows the clash, so that it can be settled there too.
	Marked bool `json:"marked,omitempty"`
}

// ClashOption is what some people made of a place.
type ClashOption struct {
	By   []string `json:"by"`
	Text string   `json:"text"`
}

// KeepAt settles one clash in a file with what the given person made of that place. The holder's own edits of the file stay.
func (e *Engine) KeepAt(task, name, place, by string) error {
	return e.client.Desk.KeepAt(task, name, place, by)
}

func (file *File) describeClashes(f workspace.File) {
	if file.Unmerged = f.Unmerged; f.Merging == nil {
		return
	}
	file.MoreClashes = f.Merging.More
	file.Clashes = each(f.Merging.Open, func(c merge.Clash) Clash {
		return Clash{c.Place, c.Was, each(c.Options, func(o merge.Option) ClashOption { return ClashOption(o) }), c.Marked}
	})
}
