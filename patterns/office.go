package patterns

import (
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// Share is a file that is cut from a workbook. Files are named as under files/.
type Share struct {
	Of, Name string
	// Places are sheets, ranges and defined names. Without any, Name is a folder that gets a file for each sheet.
	Places []string
}

func describeShare(share model.Share) Share {
	return Share{strings.TrimPrefix(share.Of, FilePrefix), strings.TrimPrefix(share.File, FilePrefix), slices.Clone(share.Places)}
}

// office returns what the task does with office files. Errands and the start of a thread do nothing.
func (s *Sheet) office() model.Office {
	if s.task == nil || s.task.onErrand() || s.seat.readOnly {
		return model.Office{}
	}
	return s.seat.activity.Office
}

// Splits returns the shares to cut when the task is completed.
func (s *Sheet) Splits() []Share {
	var shares []Share
	for _, share := range s.office().Split {
		shares = append(shares, describeShare(share))
	}
	return shares
}

// Gathering is a workbook whose shares have come back.
type Gathering struct {
	Name string
	// Origin is the version from which the shares were cut.
	Origin Version
	Shares []ReturnedShare
}

// ReturnedShare is a file that was cut as a share.
type ReturnedShare struct {
	Name string
	// Places is empty if the file has the one sheet after which it is named.
	Places []string
	// Edits holds its versions but for the one that was cut.
	Edits []Version
}

// Gatherings returns the workbooks to put together when the task starts. Where shares were cut from several versions of
// one, only those of the latest count.
func (s *Sheet) Gatherings() []Gathering {
	var gatherings []Gathering
	for _, workbook := range s.office().Gather {
		if origin, shares := s.sharesOf(workbook); origin != nil {
			name, _ := origin.File()
			gatherings = append(gatherings, Gathering{name, origin.Version, shares})
		}
	}
	return gatherings
}

// origins returns the versions from which the shares that the task gathers were cut.
func (s *Sheet) origins() []*version {
	var origins []*version
	for _, workbook := range s.office().Gather {
		if origin, _ := s.sharesOf(workbook); origin != nil {
			origins = append(origins, origin)
		}
	}
	return origins
}

func (s *Sheet) sharesOf(workbook string) (latest *version, shares []ReturnedShare) {
	for _, part := range s.doc.parts() {
		name, isFile := strings.CutPrefix(part, FilePrefix)
		if !isFile || !s.MayWrite(name) {
			continue
		}
		cut, share := s.doc[part][0].cutFrom(workbook)
		if cut == nil {
			continue
		}
		origin := cut.node.doc.file(workbook)
		if origin == nil || !s.reads(origin.Part) || latest != nil && compareNodes(origin.node, latest.node) < 0 {
			continue
		}
		if origin != latest {
			latest, shares = origin, nil
		}
		returned := ReturnedShare{Name: name, Places: slices.Clone(share.Places)}
		for _, v := range s.doc[part] {
			if v != cut && v.Hash != "" {
				returned.Edits = append(returned.Edits, v.Version)
			}
		}
		shares = append(shares, returned)
	}
	return latest, shares
}

// cutFrom follows a file back to the version that a split of the workbook made, if one did.
func (v *version) cutFrom(workbook string) (*version, model.Share) {
	for ; v.Hash != ""; v = v.replaces[0] {
		if t := v.node.task; t != nil && v.node.step.Kind == KindComplete && !t.onErrand() {
			for _, share := range t.view.activity.Split {
				if strings.EqualFold(share.Of, workbook) && share.Has(v.Part) {
					return v, share
				}
			}
		}
		if len(v.replaces) == 0 {
			break
		}
	}
	return nil, model.Share{}
}

// file returns the one version of a file, in whatever case its name is written, or nil.
func (d document) file(part string) *version {
	for _, name := range d.parts() {
		if strings.EqualFold(name, part) && len(d[name]) == 1 {
			return d[name][0]
		}
	}
	return nil
}

// Concatenation is a file that is made of others.
type Concatenation struct {
	Name     string
	patterns []string
}

// Concatenations returns the files that the task makes of others.
func (s *Sheet) Concatenations() []Concatenation {
	var all []Concatenation
	for _, list := range s.office().Concatenate {
		all = append(all, Concatenation{strings.TrimPrefix(list.File, FilePrefix), list.Items})
	}
	return all
}

// Pick returns the files that go into it, once each: by pattern, and within a pattern in the order given.
func (c Concatenation) Pick(names []string) []string {
	var picked []string
	for _, pattern := range c.patterns {
		for _, name := range names {
			if model.Matches(pattern, FilePrefix+name) && !strings.EqualFold(name, c.Name) && !slices.Contains(picked, name) {
				picked = append(picked, name)
			}
		}
	}
	return picked
}

// Key returns the columns by which the rows of a CSV file are known, if the path names any.
func (s *Sheet) Key(name string) []string {
	for _, list := range s.office().Keys {
		if model.Matches(list.File, FilePrefix+name) {
			return slices.Clone(list.Items)
		}
	}
	return nil
}
