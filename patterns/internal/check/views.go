package check

import (
	"math/big"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.org/lwe/patterns/internal/model"
)

func (c *checker) noteViews() {
	c.reads, c.edits = make([]big.Int, len(c.path.Activities)), make([]big.Int, len(c.path.Activities))
	for node := range c.path.Activities {
		a := &c.path.Activities[node]
		for bit, leaf := range c.views.Leaves {
			if c.views.Reads(a, leaf.Part) {
				c.reads[node].SetBit(&c.reads[node], bit, 1)
			}
			if c.views.Edits(a, leaf.Part) {
				c.edits[node].SetBit(&c.edits[node], bit, 1)
			}
		}
	}
	c.document = c.documentType(wholeLeaf)
	for _, f := range members("", c.path.Fields) {
		c.parts = append(c.parts, f.part)
	}
}

func (c *checker) view(node int) {
	a := &c.path.Activities[node]
	for _, name := range a.Read {
		c.part(a.LineOf("read:"+name, "read"), name)
	}
	for _, name := range a.Hide {
		if line := a.LineOf("hide:"+name, "hide"); c.part(line, name) && c.stillSeen(node, name) {
			c.warnf(line, `%s still sees %s, since it may edit it or its field is not hidden; narrow its "edit", or `+
				"hide the field", quote(a.Name), quote(name))
		}
	}
	for _, name := range a.Edit {
		line := a.LineOf("edit:"+name, "edit")
		if leaf := c.views.Leaf(name); leaf != nil && leaf.Value != "" {
			c.errorf(line, `%s is computed, so nobody can edit it; take it out of "edit"`, quote(name))
		} else if name == model.Comments {
			c.errorf(line, `anyone may add a comment and nobody may change one; take comments out of "edit"`)
		} else {
			c.part(line, name)
		}
	}
}

// stillSeen reports whether something that "hide" names outright is readable all the same. Hiding a group, or all
// files, and editing one thing inside is taken as meant.
func (c *checker) stillSeen(node int, name string) bool {
	a := &c.path.Activities[node]
	if !isFiles(name) {
		return c.views.Leaf(name) != nil && name != a.Each && c.views.Reads(a, name)
	}
	file := sharedFile(name, name)
	return a.Edit != nil && !model.Matches(a.Each, file) && c.views.Reads(a, file)
}

func isFiles(name string) bool {
	return name == model.Files || strings.HasPrefix(name, model.FilePrefix)
}

// part reports whether the name is that of a part, and says what is wrong if not.
func (c *checker) part(line int, name string) bool {
	switch {
	case isFiles(name):
		return c.pattern(line, name)
	case name == model.Comments || slices.Contains(c.parts, name):
		return true
	}
	known := append(slices.Clip(c.parts), model.Files, model.Comments)
	if leaves := c.views.Under(name); len(leaves) == 1 && leaves[0].Type == model.List {
		c.errorf(line, "%s is inside a list, which is read and edited whole; write %s", quote(name),
			quote(leaves[0].Part))
	} else if c.errors <= maxFindings && looksLikeFile.MatchString(name) && model.Suggest(name, known) == "" {
		c.errorf(line, "%s is not a part; a file is written like files/report.pdf", quote(name))
	} else {
		c.errorf(line, "%s is not a part%s", quote(name), c.hint(name, known))
	}
	return false
}

var looksLikeFile = regexp.MustCompile(`[*/\\]|\.(?i:pdf|docx?|xlsx?|pptx?|od[tsp]|txt|md|csv|png|jpe?g|zip)$`)

func (c *checker) pattern(line int, pattern string) bool {
	globs := segments(pattern)
	bad := !isLine(pattern, maxLine) || len(globs) > maxNesting || slices.ContainsFunc(globs, func(glob string) bool {
		_, err := path.Match(glob, "")
		return err != nil || glob == "" || glob == "." || glob == ".."
	})
	if bad {
		c.errorf(line, "%s is not a pattern of files; write it like files/report.pdf, files/*.csv or files/scans",
			quote(pattern))
	}
	return !bad
}

func (c *checker) placeholders() {
	for _, match := range model.Placeholder.FindAllStringSubmatch(c.path.Title, -1) {
		if name := match[1]; c.under(name).Sign() == 0 {
			c.warnf(c.path.LineOf("title"), "%s in the title is not a field%s", quote(name), c.hint(name, c.parts))
		}
	}
}
