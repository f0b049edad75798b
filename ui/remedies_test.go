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
		"b@x.org sent a .lwe file":                         "b@x.org sent a .lwe file",
	} {
		if got := advice(given); got != want {
			t.Errorf("%q gives %q, want %q", given, got, want)
		}
	}
}
