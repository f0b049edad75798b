// Package check finds the mistakes in a compiled path. It trusts nothing in it, since paths also arrive by mail.
package check

import (
	"fmt"
	"math/big"

	"example.org/lwe/patterns/internal/guard"
	"example.org/lwe/patterns/internal/model"
)

// maxFindings is how many errors, and how many warnings, are named before the rest are left for the next run.
const maxFindings = 100

// Path returns the path's errors and warnings, by line. A path without errors is safe to replay.
func Path(p *model.Path) []model.Finding {
	if p == nil {
		return []model.Finding{{File: model.PathFile, Message: "there is no path"}}
	}
	c := &checker{
		path: p, needs: map[string]*big.Int{}, isActivity: map[string]bool{}, scopes: map[int]*guard.Type{},
		raised: signalUses{}, heard: signalUses{},
	}
	if !c.withinLimits() {
		return c.findings
	}
	c.views = model.NewViews(p)
	c.noteViews()
	c.heading()
	c.calendar()
	c.roles()
	c.deputy()
	c.fields()
	c.checkActivities()
	c.signals()
	c.staffing()
	c.serials()
	c.externals()
	c.protection()
	c.uses()
	c.officeFiles()
	c.aliases()
	// What follows from the routes means nothing while one of them is wrong.
	if !c.brokenRoutes {
		c.graph = model.NewGraph(p)
		c.noteChoices()
		c.flow()
		c.comebacks()
		c.mergers()
		c.naming()
		c.parallelEdits()
		c.cancels()
	}
	return model.SortFindings(c.findings)
}

type checker struct {
	path  *model.Path
	views *model.Views
	graph *model.Graph

	// The names of the activities, and the dotted names of the fields and groups.
	activities, parts []string
	isActivity        map[string]bool
	raised, heard     signalUses
	// reads and edits hold, for each activity, a bit for each leaf. needs holds the leaves under a dotted name.
	reads, edits []big.Int
	needs        map[string]*big.Int
	// owners has a bit for each leaf that the owner reads, once that has been asked.
	owners *big.Int
	// choices holds, for each activity, the routes of which a step takes one.
	choices [][]*model.Route
	// scopes holds the results of scope.
	scopes map[int]*guard.Type
	// document is the type of the fields as an activity without "each" sees them.
	document     *guard.Type
	brokenRoutes bool
	// backwards lists the reachable activities in postorder, in which most facts about routes settle in one pass.
	backwards []int

	findings         []model.Finding
	errors, warnings int
}

var quote = model.Quote

func (c *checker) errorf(line int, format string, args ...any) {
	c.errors++
	c.add(c.errors, c.path.Origins.Finding(line, false, fmt.Sprintf(format, args...)))
}

func (c *checker) warnf(line int, format string, args ...any) {
	c.warnings++
	c.add(c.warnings, c.path.Origins.Finding(line, true, fmt.Sprintf(format, args...)))
}

func (c *checker) add(number int, f model.Finding) {
	if number == maxFindings+1 {
		f.Message = "there are more findings; mend these and check again"
	}
	if number <= maxFindings+1 {
		c.findings = append(c.findings, f)
	}
}

// hint is model.Hint, without the search once nobody would see its result.
func (c *checker) hint(word string, known []string) string {
	if c.errors > maxFindings {
		return ""
	}
	if len(known) == 0 {
		return "; add it to the path, or remove it here"
	}
	return model.Hint(word, known)
}

func (c *checker) heading() {
	p := c.path
	if p.Name == "" {
		c.errorf(p.LineOf("name"), "the path has no name; add a line such as name: Purchase request")
	} else if !isLine(p.Name, maxLine) {
		c.errorf(p.LineOf("name"), "the path's name must be one line of at most %d characters; shorten it", maxLine)
	}
	if p.Title != "" && !isLine(p.Title, maxLine) {
		c.errorf(p.LineOf("title"), "the title must be one line of at most %d characters; shorten it", maxLine)
	} else {
		c.placeholders()
	}
	if p.Retain != "" {
		if _, err := model.ParseSpan(p.Retain); err != nil {
			c.errorf(p.LineOf("retain"), "%v", err)
		}
	}
}
