package ui

import (
	"cmp"
	"regexp"
	"time"

	"fyne.io/fyne/v2/lang"
)

// command matches a command of lwe with its arguments: words of its own, options, addresses, ids and quoted names.
var command = regexp.MustCompile(`\blwe ([a-z]+)(?: (?:accept|invite|restore|import FILE|--[a-z]+|"[^"]*"|\S*@\S*\w|` +
	`[0-9A-Z]{4,}\b))*`)

var option = regexp.MustCompile(`, as in --role \S+|--ca FILE`)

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
		if found == "--ca FILE" {
			return lang.L("it, under “User name, aliases, CA file”")
		}
		return ""
	})
	return sentence(command.ReplaceAllStringFunc(text, func(found string) string {
		return cmp.Or(placeOf(command.FindStringSubmatch(found)[1]), found)
	}))
}

func placeOf(verb string) string {
	switch verb {
	case "contacts", "trust":
		return lang.L("the Contacts page")
	case "library":
		return lang.L("the Paths page")
	case "notices":
		return lang.L("the Notices page")
	case "todo":
		return lang.L("the To do page")
	case "threads", "status":
		return lang.L("the My threads page")
	case "start", "done", "claim", "release", "ask":
		return lang.L("the task's page")
	case "signal":
		return lang.L("“Signals” on the thread's page")
	case "resend":
		return lang.L("“Send again” on the thread's page")
	case "resume":
		return lang.L("“Resume”")
	case "cancel":
		return lang.L("“Cancel the thread”")
	case "key", "login", "accounts", "agent", "staff":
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
