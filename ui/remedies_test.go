package ui

import "testing"

func TestAdviceNamesPlacesInTheAppRatherThanCommands(t *testing.T) {
	for given, want := range map[string]string{
		"ask for it with: lwe contacts invite b@x.org":     "Ask for it with: the Contacts page",
		"Then: lwe resend K3F9AB. If not, ask.":            "Then: “Send again” on the thread's page. If not, ask.",
		`go on: lwe start K3F9AB --restore "my offer.txt"`: "Go on: the task's page",
		"name someone, as in --role boss=ADDRESS":          "Name someone",
		"see: lwe intermediary add a URL --user NAME":      "See: the Settings page",
		"give the name with --user":                        "Give the name under “User name”",
		"See your choices with: lwe status K3F9AB":         "See your choices on the thread's page",
		"use: lwe reassign K3F9AB --role ROLE=ADDRESS.":    "Use: More > Reassign on the thread's page.",
		"for longer, use: lwe hand-over d@x.org":           "For longer, use: Settings > Hand over",
		"see: lwe conflicts K3F9AB":                        "See: “Compare them” on the thread's page",
		"b@x.org sent a .lwe file":                         "b@x.org sent a .lwe file",
	} {
		if got := advice(given); got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
}
