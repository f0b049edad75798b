package cli

import (
	"bufio"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func TestALineIsSplitAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string][]string{
		"  done\t--outcome  approve \r":       {"done", "--outcome", "approve"},
		`--set name="Ann Okafor" ''`:          {"--set", "name=Ann Okafor", ""},
		`--set 'lines=[{"a": 1}]' # the bill`: {"--set", `lines=[{"a": 1}]`},
		`--set name=O'Neill --set no=#7`:      {"--set", "name=O'Neill", "--set", "no=#7"},
		`--attach C:\scans\a.pdf “Two words”`: {"--attach", `C:\scans\a.pdf`, "Two words"},
		"# only a remark":                     nil,
	} {
		if got, err := splitWords(typed); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %q (%v), want %q", typed, got, err, want)
		}
	}
	for typed, want := range map[string]string{`done "open`: "not closed", "M\xfcller": "UTF-8"} {
		if _, err := splitWords(typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", typed, err)
		}
	}
}

func TestAScriptMayHaveAnyLineEnds(t *testing.T) {
	lines := bufio.NewScanner(iotest.OneByteReader(strings.NewReader("a\r\nb\rc\n\nd\r")))
	lines.Split(anyLineEnd)
	var got []string
	for lines.Scan() {
		got = append(got, lines.Text())
	}
	if want := []string{"a", "b", "c", "", "d"}; !slices.Equal(got, want) {
		t.Errorf("the lines are %q", got)
	}
}

func FuzzAQuotedWordComesBack(f *testing.F) {
	f.Add(`it's #1, “really” \ so`)
	f.Fuzz(func(t *testing.T, word string) {
		_, _ = splitWords(word)
		if got, err := splitWords(`"` + word + `"`); utf8.ValidString(word) && !strings.Contains(word, `"`) &&
			(err != nil || !slices.Equal(got, []string{word})) {
			t.Errorf("%q gives %q (%v)", word, got, err)
		}
	})
}
