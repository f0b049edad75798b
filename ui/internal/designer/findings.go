package designer

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"fyne.io/fyne/v2/lang"

	"example.org/lwe/internal/design"
	"example.org/lwe/ui/internal/look"
)

// Problem is a finding in the words of the forms.
type Problem struct {
	// About names the activity, role, field or file.
	About, Text string
	Tone        look.Tone
}

// rewording is for a finding whose remedy speaks of YAML. It gets the names that the finding quotes, in their order.
type rewording struct{ finding, text string }

func rewordings() []rewording {
	return []rewording{
		{"no route from the start leads to", lang.L("Nothing leads to %[1]s. Choose it under “What happens next” in another activity, or delete it.")},
		{"the thread can never end; give this loop", lang.L("Once it reaches %[1]s, the thread goes round for ever. Add an outcome that leads to the end.")},
		{"does not say who does it", lang.L("Nobody does %[1]s. Choose a role under “Who does it”.")},
		{"has nothing to choose from", lang.L("%[1]s has nothing to choose from. Type its choices, one on each line.")},
		{"is a group without fields", lang.L("%[1]s has no fields yet. Add one to it.")},
		{"only one way leads to", lang.L("Only one way leads to %[1]s, so it has nothing to wait for. Lead the parallel ways to it, or let it open a task for each that arrives.")},
		{"can be open several times at once", lang.L("%[1]s can be open several times at once, and each task may edit %[2]s. Under “When parallel ways meet here”, let it wait for all of them.")},
		{"at the same time, and no merger", lang.L("%[1]s and %[2]s may edit %[3]s at the same time. Lead both to an activity that waits for all of them, and that sees it.")},
		{"each: true needs several people", lang.L("%[1]s is one person, so there cannot be a task for each. Under Roles, tick “Several people”.")},
		{"if no guard of this", lang.L("If none of these conditions holds, the task cannot be finished. Add an otherwise.")},
		{"so this rule never runs", lang.L("%[1]s has no deadline, so this rule never runs. Give it one.")},
		{"this guard tests", lang.L("This condition tests %[1]s, which %[2]s does not see. Change that under “What they see and edit”.")},
		{"this letter has no text", lang.L("This letter has no text yet. Type some.")},
		{"before anyone has named", lang.L("%[1]s can be reached before anyone has named %[2]s. Let an activity that always comes first name that role, under “More settings”.")},
		{"the path has no name", lang.L("The path has no name. Type one.")},
		{"a failure needs a name", lang.L("This failure has no name yet. Type one.")},
		{"names no activity", lang.L("Nothing is chosen to be cancelled. Tick an activity.")},
		{"is not a length of time", lang.L("This is no length of time. Type a whole number.")},
		{"is not an event; write it like due", lang.L("This is no length of time. Type a whole number.")},
		{`"join" is all, any`, lang.L("Type how many ways must arrive, as a whole number.")},
		{"nothing can raise the signal", lang.L("Nothing raises the signal %[1]s. Let an activity raise it, or add it under General so that people can.")},
		{"nothing listens for the signal", lang.L("Nothing waits for the signal %[1]s. Let an activity or a route wait for it, or remove it.")},
		{`"" cannot be the name of a signal`, lang.L("This signal has no name yet. Type one.")},
		{`"" is not a`, lang.L("Something here is not chosen yet. Choose it.")},
		{"is not a mail address", lang.L("%[1]s is not a mail address. Type it in full, like dana@example.org.")},
		{"no activity gives the serial number", lang.L("No activity gives the serial number %[1]s. Let one edit it, under “What they see and edit”.")},
		{"is required, but no activity may edit it", lang.L("%[1]s must be filled in, but nobody may edit it. Let an activity do so, under “What they see and edit”.")},
		{"has one entry for each task of an", lang.L("%[1]s is filled in once for each of several tasks, so %[3]s cannot edit it too. Use another field.")},
		{"can never be open beside", lang.L("%[1]s is never open at the same time as %[2]s, so there is nothing to cancel. Untick it, or lead to both with “Several ways at once”.")},
		{"would claim it", lang.L("%[1]s is automatic, so none of %[2]s would take it. Give it to one person, or make a task for each.")},
		{"a guest gets their view in an ordinary letter", lang.L("The path is confidential, but %[1]s would get plain mail. Allow that in the role's form, or let them use LWE.")},
		{"a format is one line", lang.L("A format needs one {n}, and may have {year}, like INV-{year}-{n:5}.")},
		{"needs a column and a value", lang.L("Type what the column of the staff list must have.")},
		{"is automatic, but nothing picks", lang.L("%[1]s is automatic, so nobody picks an outcome. Remove its outcomes, or let a person do it.")},
	}
}

var (
	quotedName = regexp.MustCompile(`"(?:\\.|[^"\\])*"`)
	guardWord  = regexp.MustCompile(`\bguard\b`)
	// yamlish matches a remedy that shows how something is written in the file.
	yamlish = regexp.MustCompile(`[{\[]|\w: `)
)

// Plain returns a finding as someone who has never seen the file would say it.
func Plain(p *design.Path, f design.Finding) Problem {
	problem := Problem{About: about(p, f), Tone: look.Bad}
	if f.Warning {
		problem.Tone = look.Warn
	}
	if problem.Text = unfinishedExpression(p, f.At); problem.Text != "" {
		return problem
	}
	var names []any
	message := quotedName.ReplaceAllStringFunc(f.Message, func(quoted string) string {
		name, _ := strconv.Unquote(quoted) // the checker has quoted it
		names = append(names, "“"+labelOf(p, name)+"”")
		return "“" + labelOf(p, name) + "”"
	})
	for _, r := range rewordings() {
		if !strings.Contains(f.Message, r.finding) {
			continue
		}
		if problem.Text = r.text; strings.Contains(r.text, "%[") {
			problem.Text = fmt.Sprintf(r.text, names...)
		}
		if !strings.Contains(problem.Text, "%!") {
			return problem
		}
	}
	message = guardWord.ReplaceAllLiteralString(message, "condition")
	cause, remedy, _ := strings.Cut(message, "; ")
	if problem.Text = sentence(cause); remedy != "" && !yamlish.MatchString(remedy) {
		problem.Text += " " + sentence(remedy)
	}
	return problem
}

func sentence(text string) string {
	letters := []rune(text + " ")
	letters[0] = unicode.ToUpper(letters[0])
	if text = strings.TrimSpace(string(letters)); !strings.HasSuffix(text, "?") {
		text += "."
	}
	return text
}

// unfinishedExpression says what is missing from a condition or a formula that is being built, if that is the mistake.
func unfinishedExpression(p *design.Path, at place) string {
	if len(at) < 3 || !slices.Contains([]string{"if", "check", "value"}, at.Name()) || !p.Has(at) {
		return ""
	}
	if p.Text(at) == "" {
		return lang.L("This is not finished. Choose a field.")
	}
	operators := design.Operand.Comparisons
	if at.Name() == "value" {
		operators = design.Operand.Calculations
	}
	if c, simple := design.ReadCondition(p.Text(at), p.Operands(at), operators); simple && slices.ContainsFunc(c.Terms, unfinished) {
		return lang.L("This is not finished. Give it a value.")
	}
	return ""
}

// labelOf returns what the forms call an activity, a role, a field or a key.
func labelOf(p *design.Path, name string) string {
	for _, section := range []string{design.Activities, design.Roles} {
		if at := (place{section, name}); p.Has(at) {
			return p.Label(at)
		}
	}
	for _, leaf := range p.Leaves(place{design.Fields}) {
		if design.Part(leaf) == name {
			return p.FullLabel(leaf)
		}
	}
	if label, is := map[string]string{
		"read": lang.L("What they see and edit"), "edit": lang.L("What they see and edit"),
		"hide": lang.L("What they see and edit"), "due": lang.L("Deadline"), "names": lang.L("The holder names who is"),
		"join": lang.L("When parallel ways meet here"), "each": lang.L("How many tasks"), "owner": lang.L("Owner"),
		"not": lang.L("Must not be the same person as"), "every": lang.L("Repeat every (optional)"),
		"many": lang.L("Several people"), "not_before": lang.L("May start"), "auto": lang.L("Automatic"),
		"protect": lang.L("Its files open only after a face check"), "guest": lang.L("May answer by plain mail, without LWE"),
		"of": lang.L("For whoever is"), "all": lang.L("Several ways at once"), "count": lang.L("How many people"),
	}[name]; is {
		return label
	}
	return name
}

func about(p *design.Path, f design.Finding) string {
	switch {
	case len(f.At) > 1 && slices.Contains([]string{design.Activities, design.Roles, design.Fields}, f.At[0]):
		return p.Label(f.At[:2])
	case f.At == nil && f.File != "path.yaml" || len(f.At) == 1 && f.At[0] == design.Files:
		return f.File
	}
	return lang.L("General")
}
