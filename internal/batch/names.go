package batch

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.org/lwe/patterns"
)

// The targets that every path has. A field or role of such a name takes the heading.
const (
	attachTarget  = "--attach"
	outcomeTarget = "--outcome"
	commentTarget = "--comment"
	rolePrefix    = "role:"
)

// Target is something that a column can fill.
type Target struct {
	// Name is a field's, "role:" and a role's, or one of "--attach", "--outcome" and "--comment".
	Name, Label string

	field *patterns.Field
	role  string
	// several says that it takes more than one column.
	several bool
}

// names knows the headings that stand for a path's fields and roles.
type names struct {
	targets []Target
	// byHeading maps a folded heading to the targets that it may stand for, the likeliest first. A nil entry is
	// something of the path's that the starter cannot fill in.
	byHeading map[string][]int
}

func namesOf(path *patterns.Path) *names {
	n := &names{byHeading: map[string][]int{}}
	var later []func()
	add := func(target Target, name string, others ...string) {
		at := len(n.targets)
		n.targets = append(n.targets, target)
		n.know(at, name)
		later = append(later, func() { n.know(at, others...) })
	}
	sheet := path.Begin("")
	for _, e := range sheet.Entries() {
		if e.Editable && e.Field.Value == "" {
			label := strings.TrimPrefix(e.Group+": "+e.Label, ": ")
			add(Target{Name: e.Name, Label: label, field: e.Field, several: e.Field.Type == listType && itemOf(e.Field).Fields == nil},
				e.Name, label, e.Label, e.Field.Name)
		}
	}
	for _, role := range slices.Concat(path.OpenRoles(), sheet.Roles()) {
		others := []string{role.Label, rolePrefix + role.Name}
		for _, ending := range []string{"role", "mail", "email", "address", "emailaddress"} {
			others = append(others, role.Name+ending, ending+role.Name)
		}
		add(Target{Name: rolePrefix + role.Name, Label: role.Label, role: role.Name, several: role.Many}, role.Name, others...)
	}
	for _, know := range later {
		know()
	}
	n.knowRest(path.Fields(), "")
	for _, general := range []Target{
		{Name: attachTarget, Label: "Attachments", several: true}, {Name: outcomeTarget, Label: "Outcome"}, {Name: commentTarget, Label: "Comment"},
	} {
		n.know(len(n.targets), map[string][]string{
			attachTarget: {"attach", "attachment", "attachments", "file", "files"}, outcomeTarget: {"outcome"}, commentTarget: {"comment", "comments"},
		}[general.Name]...)
		n.targets = append(n.targets, general)
	}
	return n
}

func (n *names) know(target int, headings ...string) {
	for _, heading := range headings {
		word := fold(heading)
		if known, found := n.byHeading[word]; word != "" && !slices.Contains(known, target) && (!found || known != nil) {
			n.byHeading[word] = append(known, target)
		}
	}
}

// knowRest adds the fields that are computed, or filled in later.
func (n *names) knowRest(fields []patterns.Field, prefix string) {
	for i, field := range fields {
		for _, heading := range []string{prefix + field.Name, prefix + patterns.Label(&fields[i])} {
			if _, found := n.byHeading[fold(heading)]; !found && field.Fields == nil && fold(heading) != "" {
				n.byHeading[fold(heading)] = nil
			}
		}
		n.knowRest(field.Fields, prefix+field.Name+".")
	}
}

// aside matches what a heading says besides its name, as in "Amount (EUR)".
var aside = regexp.MustCompile(`\s*[(\[][^()\[\]]*[)\]][\s*:]*$`)

// find returns the targets for which a heading may stand, and whether it is anything of the path's.
func (n *names) find(heading string) (targets []int, known bool) {
	for _, word := range []string{fold(heading), fold(aside.ReplaceAllString(heading, ""))} {
		if targets, known = n.byHeading[word]; known {
			return targets, true
		}
	}
	stem := strings.TrimRight(fold(heading), "0123456789") // "Reviewer 2" is one of the reviewers
	for _, word := range []string{stem, stem + "s"} {
		if targets = n.byHeading[word]; len(targets) > 0 && n.targets[targets[0]].several && stem != "" {
			return targets[:1], true
		}
	}
	return nil, false
}

// fold keeps a heading's letters and digits, without their case and the accents of Latin, Greek and Cyrillic.
func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.In(r, unicode.L, unicode.N, unicode.M) || r >= '\u0300' && r <= '\u036f' {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(heading))
}

// The types of fields.
const (
	textType   = "text"
	numberType = "number"
	moneyType  = "money"
	dateType   = "date"
	boolType   = "bool"
	fileType   = "file"
	listType   = "list"
)

// itemOf returns what one value of a field is: for a list, its item.
func itemOf(field *patterns.Field) *patterns.Field {
	switch {
	case field.Type != listType:
		return field
	case field.Item == nil:
		return &patterns.Field{Type: textType}
	}
	return field.Item
}
