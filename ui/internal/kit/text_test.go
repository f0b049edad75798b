package kit

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2/test"
)

func TestAnExcerptEndsOnItsOwnLastLine(t *testing.T) {
	test.NewTempApp(t)
	for text, want := range map[string][]string{"one\ntwo": {"one", "two"}, "one\ntwo\nthree": {"one", "two …"}} {
		if got := Excerpt(text, Body, 2).lines(400); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
