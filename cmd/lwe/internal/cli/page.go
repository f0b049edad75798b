package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"example.org/lwe/cmd/lwe/internal/screen"
	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

// titleWidth is the most columns that a title takes in a list.
const titleWidth = 40

// clock is the time against which others are worded. A practice moves it.
var clock = time.Now

func when(t time.Time) string { return screen.When(t, clock()) }

func due(t time.Time) string { return screen.Due(t, clock()) }

// titled adds a detail to a title, in brackets, if there is one.
func titled(title, detail string) string { return title + screen.If(detail != "", " ("+detail+")") }

// printPage writes the activity page.
func (a *app) printPage(page lwe.TaskPage) {
	a.out.Titled(titled(page.Title, page.Item), facts(
		"Task", page.ID,
		"Thread", titled(page.ThreadTitle, page.Thread),
		"Path", page.Origin.Text,
		"From", screen.Join(", ", page.From, when(page.Arrived)),
		"Asked by", page.AskedBy,
		"Due", due(page.Due),
		"State", screen.Join(": ", stateText(page.Task), page.Note),
		"Folder", page.Folder,
	))
	a.out.Section("Warnings", page.Warnings)
	if page.Instructions != "" {
		a.out.Heading("Instructions")
		a.out.Text("  ", page.Instructions)
	}
	if len(page.Components) > 1 || page.State == lwe.Waiting {
		a.out.Titled("Components", componentTable(page.Components))
	}
	a.out.Titled("Fields", fieldTable(page.Entries, true))
	a.out.Titled("Files", fileTable(page.Files))
	a.printClashes(page.Files)
	a.out.Section("Files that you may add", addable(page.MayAdd))
	a.out.Titled("Changed by others since", changeTable(page.Changes))
	a.out.Titled("Comments", commentTable(page.Comments))
	a.out.Section("Timers", page.Timers)
	a.printServices(page)
	next := append(serviceCommands(page), nextCommands(page)...)
	if page.MayAsk {
		next = append(next, "lwe ask "+page.ID+" ADDRESS")
	}
	if page.Pool || page.Claimed {
		next = append(next, "lwe "+cmp.Or(screen.If(page.Pool, "claim "), "release ")+page.ID)
	}
	a.out.Section("Next", next)
}

func componentTable(components []lwe.Component) *screen.Table {
	var table screen.Table
	for _, component := range components {
		state := "owed"
		if component.Here {
			state = "here"
		}
		table.Row(state, component.What, component.From, component.Outcome, when(component.At))
	}
	return &table
}

func fileTable(files []lwe.File) *screen.Table {
	var table screen.Table
	for _, file := range files {
		state := screen.Join(", ", screen.If(file.Editable, "editable"), file.Change)
		table.Row(file.Name, cmp.Or(screen.If(file.Missing, "not here yet"), screen.Size(file.Size)), state)
		table.Below(screen.Clean(file.Problem))
		table.Below(screen.If(file.Unmerged != "", screen.Clean("It could not be merged: "+file.Unmerged)))
		for _, version := range file.Clash {
			table.Below(screen.Clean(fmt.Sprintf("Clash: the version of %s is %s", version.By,
				cmp.Or(version.Path, "to remove it"))))
		}
	}
	return &table
}

func addable(parts []string) []string {
	var names []string
	for _, part := range parts {
		pattern, some := strings.CutPrefix(part, patterns.FilePrefix)
		if !some {
			return []string{"any"}
		}
		names = append(names, pattern)
	}
	return names
}

func changeTable(changes []lwe.Change) *screen.Table {
	var table screen.Table
	for _, change := range changes {
		table.Row(change.Part, "by "+change.By)
		table.Below(change.Difference)
	}
	return &table
}

func commentTable(comments []lwe.Comment) *screen.Table {
	var table screen.Table
	for _, comment := range comments {
		table.Row(comment.By, when(comment.At))
		table.Below(comment.Text)
	}
	return &table
}

// nextCommands says what to type next.
func nextCommands(page lwe.TaskPage) []string {
	if commands := externalCommands(page); commands != nil {
		return commands
	}
	if page.State == lwe.Waiting || page.State == lwe.Blocked {
		return nil
	}
	var commands []string
	if page.State == lwe.Ready && len(page.Files)+len(page.MayAdd) > 0 {
		commands = append(commands, "lwe start "+page.ID)
	}
	for _, file := range page.Files {
		if len(file.Clashes) > 0 && page.State == lwe.Started {
			commands = append(commands, "lwe start "+page.ID+" --keep 'NAME#PLACE=ADDRESS'   (or NAME=ADDRESS, for all of that person's)")
			break
		}
		if len(file.Clash) > 0 && page.State == lwe.Started {
			commands = append(commands, "lwe start "+page.ID+" --keep NAME=ADDRESS   (or settle the clash in the file)")
			break
		}
	}
	outcome := screen.If(len(page.Outcomes) > 0, "--outcome "+strings.Join(page.Outcomes, "|"))
	done := []string{"lwe done", page.ID, outcome}
	for _, entry := range page.Entries {
		if entry.Editable && (len(entry.Rivals) > 0 || entry.Field.Required && entry.Value.IsEmpty()) {
			done = append(done, "--set "+entry.Name+"=...")
		}
	}
	for _, role := range page.Roles {
		done = append(done, screen.If(len(role.People) == 0 && role.Staff == "", "--role "+role.Name+"=ADDRESS"))
	}
	commands = append(commands, screen.Join(" ", done...))
	for _, role := range page.Roles {
		if len(role.People) == 0 && role.Staff != "" {
			commands = append(commands, fmt.Sprintf("%s is filled from your staff list, with %s, unless you add --role %s=ADDRESS.",
				role.Label, role.Staff, role.Name))
		}
	}
	if page.Suggested != "" {
		who := cmp.Or(screen.If(page.Intermediary != "", "contractor"), "service")
		commands = append(commands, "The "+who+" suggests the outcome "+page.Suggested+".")
	}
	return commands
}
