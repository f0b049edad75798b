package check

import (
	"path"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

// The limits on what a whole path does with office files.
const (
	maxOfficeEntries = 500
	maxOfficeItems   = 32
)

// officeFiles checks split, gather, concatenate and keys.
func (c *checker) officeFiles() {
	var shares []model.Share
	entries := 0
	for _, a := range c.path.Activities {
		shares = append(shares, a.Split...)
		if entries += len(a.Split) + len(a.Gather) + len(a.Concatenate) + len(a.Keys); entries > maxOfficeEntries {
			c.errorf(a.Line, "the path has more than %d entries under split, gather, concatenate and keys; use fewer", maxOfficeEntries)
			return
		}
	}
	before := c.errors
	for node := range c.path.Activities {
		c.split(&c.path.Activities[node])
		c.fileLists(&c.path.Activities[node])
	}
	if c.errors > before {
		return
	}
	for node := range c.path.Activities {
		c.gather(&c.path.Activities[node], shares)
		c.shareHolder(&c.path.Activities[node], shares)
	}
}

// oneFile reports whether a name is that of a single file with one of the endings, or of a folder if there are none.
func (c *checker) oneFile(line int, name string, endings ...string) bool {
	switch {
	case !strings.HasPrefix(name, model.FilePrefix) || strings.ContainsAny(name, `*?[]\:<>|"`):
		c.errorf(line, "%s is not the name of one file or folder; write it like files/budget.xlsx", quote(name))
	case !c.pattern(line, name):
	case endings != nil && !slices.Contains(endings, strings.ToLower(path.Ext(name))):
		c.errorf(line, "%s must end in %s", quote(name), strings.Join(endings, " or "))
	default:
		return true
	}
	return false
}

func (c *checker) fewLines(line int, items []string) bool {
	ok := len(items) <= maxOfficeItems && !slices.ContainsFunc(items, func(item string) bool { return item == "" || !isLine(item, maxLine) })
	if !ok {
		c.errorf(line, "this list may have %d entries, each one line of at most %d characters; shorten it", maxOfficeItems, maxLine)
	}
	return ok
}

// likely returns a file of a share.
func likely(share model.Share) string { return strings.Replace(share.Pattern(), "*", "x", 1) }

func (c *checker) mustEdit(a *model.Activity, line int, does, file, pattern string) {
	if !c.views.Edits(a, file) {
		c.errorf(line, `%s %s %s, but may not edit it; list it under "edit"`, quote(a.Name), does, quote(pattern))
	}
}

func (c *checker) split(a *model.Activity) {
	for i, share := range a.Split {
		endings := []string{".xlsx"}
		if len(share.Places) == 0 {
			endings = nil
		}
		switch {
		case !c.oneFile(share.Line, share.Of, ".xlsx", ".xlsm") || !c.oneFile(share.Line, share.File, endings...) || !c.fewLines(share.Line, share.Places):
		case endings == nil && strings.EqualFold(path.Ext(share.File), ".xlsx"):
			c.errorf(share.Line, "say what goes into %s, like {%s: Sales}, or name a folder to get a file for each sheet", quote(share.File), share.File)
		case share.Has(share.Of) || slices.ContainsFunc(a.Split[:i], func(other model.Share) bool { return other.Has(likely(share)) || share.Has(likely(other)) }):
			c.errorf(share.Line, "%s would take the place of the workbook or of another share; give it a name of its own", quote(share.File))
		case !c.views.Reads(a, share.Of):
			c.errorf(share.Line, `%s splits %s, but may not read it; list it under "read"`, quote(a.Name), quote(share.Of))
		default:
			c.mustEdit(a, share.Line, "makes", likely(share), share.Pattern())
		}
	}
}

func (c *checker) fileLists(a *model.Activity) {
	for _, list := range slices.Concat(a.Concatenate, a.Keys) {
		if len(list.Items) == 0 {
			c.errorf(list.Line, "%s has an empty list; fill it in", quote(list.File))
		}
	}
	for _, list := range a.Concatenate {
		if !c.oneFile(list.Line, list.File) || !c.fewLines(list.Line, list.Items) {
			continue
		}
		if slices.Contains([]string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".doc", ".xls"}, strings.ToLower(path.Ext(list.File))) {
			c.errorf(list.Line, "%s cannot be made by concatenation, which is for text and PDF files", quote(list.File))
		}
		c.mustEdit(a, list.Line, "makes", list.File, list.File)
		for _, pattern := range list.Items {
			if c.filePattern(list.Line, pattern) && !c.readsSome(a, pattern) {
				c.errorf(list.Line, `%s concatenates %s, but may not read it; list it under "read"`, quote(a.Name), quote(pattern))
			}
		}
	}
	for _, list := range a.Keys {
		if c.filePattern(list.Line, list.File) && c.fewLines(list.Line, list.Items) && a.Join == 0 {
			c.errorf(list.Line, `"keys" is for merging, but %s has no "join"; move it to the merger`, quote(a.Name))
		}
	}
}

func (c *checker) filePattern(line int, pattern string) bool {
	if !isFiles(pattern) {
		c.errorf(line, "%s is not a file; write it like files/report.pdf or files/*.csv", quote(pattern))
		return false
	}
	return c.pattern(line, pattern)
}

func (c *checker) readsSome(a *model.Activity, pattern string) bool {
	return slices.ContainsFunc(slices.Concat([]string{pattern}, a.Read, a.Edit), func(allowed string) bool {
		file := sharedFile(pattern, allowed)
		return isFiles(allowed) && file != "" && c.views.Reads(a, file)
	})
}

func (c *checker) gather(a *model.Activity, shares []model.Share) {
	for _, workbook := range a.Gather {
		line, found := a.LineOf("gather:"+workbook, "gather"), false
		for _, share := range shares {
			if strings.EqualFold(share.Of, workbook) {
				found = true
				c.mustEdit(a, line, "gathers", likely(share), share.Pattern())
			}
		}
		if !found {
			c.errorf(line, `no activity splits %s; write its name as under "split"`, quote(workbook))
			continue
		}
		c.mustEdit(a, line, "gathers", workbook, workbook)
	}
}

// shareHolder warns of an activity that works on a share, and would be sent the rest all the same.
func (c *checker) shareHolder(a *model.Activity, shares []model.Share) {
	if len(a.Split)+len(a.Gather) > 0 {
		return
	}
	for _, share := range shares {
		if !c.views.Edits(a, likely(share)) || c.views.Edits(a, share.Of) {
			continue
		}
		if c.views.Reads(a, share.Of) {
			c.warnf(a.Line, `%s edits the share %s, but also gets the whole of %s; give it a "read" without that`,
				quote(a.Name), quote(share.Pattern()), quote(share.Of))
			return
		}
	}
}
