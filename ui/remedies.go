package ui

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"fyne.io/fyne/v2/lang"
)

// command matches a command of lwe with its arguments: words of its own, options, addresses, ids and quoted names.
var command = regexp.MustCompile(`\blwe ([a-z-]+)(?: (?:accept|invite|share|waive|unlock|ask|delete|enroll|restore|import FILE|add \S+ URL|add FACEFILE|--reason TEXT|add|--allow-[a-z]+ [a-z]+|--tools on|--role \S*\w|--[a-z]+|` +
	`"[^"]*"|\S*@\S*\w|[0-9A-Z]{4,}\b))*`)

var option = regexp.MustCompile(`with: lwe status [0-9A-Z]{4,}\b|, as in --role \S+|--ca FILE|with --user\b|with --ca$`)

// zoned matches a time as the engine words it, in the zone of a path.
var zoned = regexp.MustCompile(`\b[A-Z][a-z]{2} \d\d? [A-Z][a-z]{2} \d{4}, \d\d:\d\d \([+-]\d\d:\d\d\)`)

// localTimes gives the engine's times by this computer's clock, like every other time in the app.
func localTimes(text string) string {
	return zoned.ReplaceAllStringFunc(text, func(found string) string {
		at, err := time.Parse("Mon 2 Jan 2006, 15:04 (-07:00)", found)
		if err != nil {
			return found
		}
		return moment(at)
	})
}

// advice is the engine's words as a sentence, with each command that they recommend turned into its place in the app.
func advice(text string) string {
	text = option.ReplaceAllStringFunc(localTimes(text), func(found string) string {
		switch found {
		case "--ca FILE":
			return lang.L("it, under “User name, aliases, CA file”")
		case "with --ca":
			return lang.L("under “CA file”")
		case "with --user":
			return lang.L("under “User name”")
		}
		if strings.HasPrefix(found, "with: lwe status") {
			return lang.L("on the thread's page")
		}
		return ""
	})
	return sentence(command.ReplaceAllStringFunc(text, func(found string) string {
		return cmp.Or(facePlace(found), placeOf(command.FindStringSubmatch(found)[1]), found)
	}))
}

func placeOf(verb string) string {
	switch verb {
	case "contacts", "trust":
		return lang.L("the Contacts page")
	case "face":
		return lang.L("Settings > Faces and protected files")
	case "library":
		return lang.L("the Paths page")
	case "notices":
		return lang.L("the Notices page")
	case "todo":
		return lang.L("the To do page")
	case "threads", "status":
		return lang.L("the Overview page")
	case "start", "done", "claim", "release", "ask", "allow", "deny", "show":
		return lang.L("the task's page")
	case "take-back":
		return lang.L("“Take back” on the task's page")
	case "signal":
		return lang.L("“Signals” on the thread's page")
	case "replies":
		return lang.L("the thread's page")
	case "save":
		return lang.L("“Save a copy” on the thread's page")
	case "resend":
		return lang.L("“Send again” on the thread's page")
	case "reassign":
		return lang.L("More > Reassign on the thread's page")
	case "conflicts":
		return lang.L("“Compare them” on the thread's page")
	case "hand-over":
		return lang.L("Settings > Hand over")
	case "resume":
		return lang.L("“Resume”")
	case "cancel":
		return lang.L("“Cancel the thread”")
	case "key", "login", "accounts", "agent", "staff", "intermediary", "device", "tool", "database", "permissions":
		return lang.L("the Settings page")
	case "sync":
		return lang.L("“Sync now”")
	case "open":
		return lang.L("File > Open")
	case "verify":
		return lang.L("File > Verify a record")
	}
	return ""
}
