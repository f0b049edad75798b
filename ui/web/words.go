package web

import (
	"cmp"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"example.org/lwe/lwe"
	"example.org/lwe/patterns"
)

const day = 24 * time.Hour

// words are the functions of the pages.
var words = template.FuncMap{
	"sentence": sentence, "advice": advice, "spoken": spoken, "joined": joined, "titled": titled, "moment": moment,
	"size": size, "list": func(items []string) string { return strings.Join(items, ", ") },
	"outcome": outcomeName, "due": dueChip, "taskChip": taskChip, "threadChip": threadChip, "fileChip": fileChip,
	"componentChip": componentChip, "deliveryChip": deliveryChip, "protectionChip": protectionChip,
	"dkimChip": dkimChip, "allowed": allowed, "fileKey": fileKey, "placeKey": placeKey, "difference": difference, "ending": ending, "next": func(i int) int { return i + 1 },
}

func capital(text string) string {
	letters := []rune(text)
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

// sentence gives the engine's words a capital, unless they begin with an address or a file's name.
func sentence(text string) string {
	if first, _, _ := strings.Cut(text, " "); strings.ContainsAny(strings.TrimRight(first, ".:"), "@./_") {
		return text
	}
	return capital(text)
}

// command matches the commands that a page here can stand in for. The others are for the computer, and stay.
var command = regexp.MustCompile(`\blwe (start|done|claim|release|ask|show|take-back|todo|threads|status|sync|notices)\b` +
	`(?: (?:--[a-z]+|"[^"]*"|[0-9A-Z]{4,}\b))*|, as in --role \S+`)

// advice is the engine's words as a sentence, with the commands that they recommend turned into places.
func advice(text string) string {
	return sentence(command.ReplaceAllStringFunc(text, func(found string) string {
		switch command.FindStringSubmatch(found)[1] {
		case "":
			return ""
		case "todo":
			return "the To do page"
		case "threads", "status":
			return "the Threads page"
		case "notices":
			return "the Notices page"
		case "sync":
			return "“Sync now”"
		}
		return "the task's page"
	}))
}

// spoken turns a name in a path, such as send_back, into words.
func spoken(name string) string {
	return capital(strings.NewReplacer("_", " ", "-", " ").Replace(name))
}

func outcomeName(outcome string) string { return cmp.Or(spoken(outcome), "Finish") }

func joined(pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(s string) bool { return s == "" }), " · ")
}

func titled(title, item string) string {
	if item != "" {
		return title + " (" + item + ")"
	}
	return title
}

func moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Local().Format("2\u00a0Jan\u00a02006,\u00a015:04")
}

func span(d time.Duration) string {
	switch {
	case d >= 2*day:
		return fmt.Sprintf("%d days", d.Round(day)/day)
	case d >= 2*time.Hour:
		return fmt.Sprintf("%d hours", d.Round(time.Hour)/time.Hour)
	}
	return fmt.Sprintf("%d min", max(d/time.Minute, 1))
}

func size(bytes int64) string {
	switch {
	case bytes >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	case bytes >= 1e3:
		return fmt.Sprintf("%.0f kB", float64(bytes)/1e3)
	}
	if bytes == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// chip is a state in a word or two, or a line of a difference. Its tone is a class of the style sheet.
type chip struct{ Text, Tone string }

func dueChip(due, now time.Time) chip {
	switch left := due.Sub(now); {
	case due.IsZero():
		return chip{}
	case left < 0:
		return chip{span(-left) + " overdue", "bad"}
	case left < day:
		return chip{"Due in " + span(left), "warn"}
	}
	return chip{Text: "Due " + due.Local().Format("2 Jan 2006")}
}

func taskChip(t lwe.Task) chip {
	switch {
	case t.Paused:
		return chip{"Paused", "warn"}
	case t.State == lwe.Waiting:
		return chip{fmt.Sprintf("%d of %d components", t.Have, t.Need), "warn"}
	case t.State == lwe.Ready:
		return chip{"Ready", "good"}
	case t.State == lwe.Started:
		return chip{"Started", "accent"}
	case t.Job != "":
		return chip{Text: "For a contractor"}
	}
	return chip{Text: "Blocked"}
}

func threadChip(t lwe.Thread) chip {
	tones := map[patterns.State]string{patterns.Running: "accent", patterns.Finished: "good", patterns.Failed: "bad", patterns.Paused: "warn"}
	return chip{strings.TrimSuffix(spoken(string(t.State))+": "+t.Result, ": "), tones[t.State]}
}

func fileChip(f lwe.File) chip {
	switch {
	case len(f.Clash) > 0:
		return chip{"Clash", "warn"}
	case f.Change == "removed":
		return chip{"Removed", "bad"}
	case f.Change != "":
		return chip{capital(f.Change), "accent"}
	case !f.Editable:
		return chip{Text: "Read only"}
	}
	return chip{}
}

func componentChip(c lwe.Component) chip {
	switch {
	case c.Here:
		return chip{"Arrived", "good"}
	case !c.At.IsZero():
		return chip{"On its way", "accent"}
	}
	return chip{"Still owed", "warn"}
}

func deliveryChip(state lwe.DeliveryState) chip {
	return chip{capital(string(state)), map[lwe.DeliveryState]string{lwe.Queued: "warn", lwe.Bounced: "bad"}[state]}
}

// protectionChip takes whatever it does not know to be safe for ordinary mail.
func protectionChip(p lwe.Protection) chip {
	switch p {
	case lwe.Encrypted:
		return chip{"Encrypted", "good"}
	case lwe.AfterInvitation:
		return chip{"Invitation first", "accent"}
	case lwe.ByLetter:
		return chip{"Ordinary letter", "warn"}
	case lwe.NoMail:
		return chip{Text: "No mail needed"}
	}
	return chip{"Not encrypted", "warn"}
}

// ending says what becomes of the thread, unless it simply goes on.
func ending(h lwe.Handover) string {
	switch {
	case h.State == patterns.Finished:
		return "The thread is then finished."
	case h.State == patterns.Failed:
		return "The thread then fails, and waits for its owner."
	case h.Stays:
		return "The document stays with you, off your to-do list, until a signal or a time decides its way."
	case !slices.ContainsFunc(h.Recipients, func(r lwe.Recipient) bool { return len(r.Tasks) > 0 }):
		return "Nobody gets a new task from you."
	}
	return ""
}

// difference colours the lines of a unified diff, and leaves anything else as it is.
func difference(text string) (lines []chip) {
	if !strings.Contains("\n"+text, "\n@@") {
		return []chip{{Text: text}}
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "@@") {
			line = "…\n"
		}
		lines = append(lines, chip{line, map[byte]string{'+': "good", '-': "bad"}[line[0]]})
	}
	return lines
}

// allowed returns the names under which files may be added, or "" if any will do.
func allowed(globs []string) string {
	if slices.Contains(globs, "files") {
		return ""
	}
	return strings.TrimSpace(strings.ReplaceAll(" "+strings.Join(globs, ", "), " files/", " "))
}
