package form

import (
	"slices"
	"strings"
	"testing"
)

func TestAddressesAreSplitAsPeoplePasteThem(t *testing.T) {
	want := []string{"a@x.org", "b@x.org"}
	for _, text := range []string{
		"a@x.org, b@x.org", "a@x.org;b@x.org;", " a@x.org  b@x.org ", "a@x.org\r\nb@x.org\r\n",
		`"Okafor, Ann" <a@x.org>; Bob <b@x.org>`,
	} {
		if got := Addresses(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
	if got := Addresses("Bob Smith"); !slices.Equal(got, []string{"Bob Smith"}) {
		t.Errorf("a name without an address gives %q, and should reach the engine whole", got)
	}
}

func FuzzAddresses(f *testing.F) {
	f.Add(`"Okafor, Ann" <a@x.org>; b@x.org c@`)
	f.Fuzz(func(t *testing.T, text string) {
		if slices.Contains(Addresses(text), "") {
			t.Errorf("%q gives an empty address", text)
		}
		suggest(text, true, []string{"a@x.org"})
	})
}

func TestContactsAreSuggestedByWhatIsBegun(t *testing.T) {
	contacts := []string{"ann@x.org", "bob@x.org", "bea@x.org"}
	for text, want := range map[string]string{
		"": "| ann@x.org bob@x.org bea@x.org", "B": "| bob@x.org bea@x.org",
		"bob@x.org, b": "bob@x.org| bea@x.org", "bob@x.org": "bob@x.org| ann@x.org bea@x.org",
	} {
		kept, suggested := suggest(text, true, contacts)
		if got := strings.Join(kept, " ") + "| " + strings.Join(suggested, " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAmountsKeepEveryDigit(t *testing.T) {
	for f, want := range map[float64]string{
		0: "0.00", -100: "-100.00", -1234.5: "-1 234.50", 1900000.125: "1 900 000.125",
	} {
		if got := strings.ReplaceAll(amount(f), "\u00a0", " "); got != want {
			t.Errorf("%v is shown as %s, want %s", f, got, want)
		}
	}
}
