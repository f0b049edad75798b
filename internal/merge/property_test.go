package merge

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// copies builds a base, three people's versions and the expected result side by side.
type copies struct {
	base, want string
	sides      [3]string
}

// line adds a line of the base, which one person turned into edited.
func (c *copies) line(original string, person int, edited string) {
	c.base += original
	c.want += edited
	for i := range c.sides {
		if i == person {
			c.sides[i] += edited
		} else {
			c.sides[i] += original
		}
	}
}

func (c *copies) check(t *rapid.T) {
	var versions []Version
	for _, side := range rapid.Permutation(c.sides[:]).Draw(t, "order") {
		versions = append(versions, Version{"someone", []byte(side)})
	}
	if got, clean := Text([]byte(c.base), versions...); !clean || string(got) != c.want {
		t.Fatalf("base %q\nsides %q\n got %q\nwant %q", c.base, c.sides, got, c.want)
	}
}

func TestDisjointEditsGiveExactlyTheExpectedBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var c copies
		end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")
		for i := range rapid.IntRange(1, 30).Draw(t, "lines") {
			line := fmt.Sprintf("line %d\xe9%s", i, end)
			person := rapid.IntRange(0, 2).Draw(t, "person")
			fresh := strings.Repeat(string(rune('A'+i)), 3) + end
			c.line(line, person, rapid.SampledFrom([]string{line, "", fresh, fresh + "more " + fresh}).Draw(t, "edit"))
			if rapid.Bool().Draw(t, "fence") || !strings.HasSuffix(c.want, line) {
				fence := fmt.Sprintf("fence %d\n", i) + strings.Repeat(end, rapid.IntRange(0, 3).Draw(t, "blanks"))
				c.line(fence, -1, fence)
				c.line("", person, rapid.SampledFrom([]string{"", "new " + fresh}).Draw(t, "insertion"))
			}
		}
		c.check(t)
	})
}

// Lines are overwritten in runs of equal lines; a heading between runs keeps the edit unambiguous.
func TestChangesAmongRepeatedLinesStayInPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var c copies
		for run := range rapid.IntRange(1, 3).Draw(t, "runs") {
			line := rapid.SampledFrom([]string{"\n", "0,0\n"}).Draw(t, "line")
			for i := range rapid.IntRange(1, 25).Draw(t, "length") {
				edited := rapid.SampledFrom([]string{line, fmt.Sprintf("%d.%d\n", run, i)}).Draw(t, "edit")
				c.line(line, rapid.IntRange(0, 2).Draw(t, "person"), edited)
			}
			heading := fmt.Sprintf("heading %d\n", run)
			c.line(heading, -1, heading)
		}
		c.check(t)
	})
}

func messyText() *rapid.Generator[[]byte] {
	pieces := rapid.SampledFrom([]string{"a\n", "b\n", "c\r\n", "d", "e\n", "\n", "\n", "\r", "\xe9\n", "\xef\xbb\xbf"})
	return rapid.Map(rapid.SliceOfN(pieces, 0, 14), func(p []string) []byte { return []byte(strings.Join(p, "")) })
}

func TestAnyThreeTextsKeepThePromises(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkPromises(t, messyText().Draw(t, "base"), messyText().Draw(t, "ann"), messyText().Draw(t, "bob"))
	})
}

func FuzzText(f *testing.F) {
	f.Add([]byte("a\nb\nc"), []byte("a\r\nB\r\nc\r\n"), []byte("\xef\xbb\xbfa\nc\nd"))
	f.Add([]byte(wide("a\nb")), []byte(wide("b\n\n")), []byte("a\n\xe9"))
	f.Fuzz(func(t *testing.T, base, ann, bob []byte) { checkPromises(t, base, ann, bob) })
}

func checkPromises(t rapid.TB, base, ann, bob []byte) {
	if got, clean := Text(base, Version{"ann", ann}, Version{"bob", base}); !clean || !bytes.Equal(got, ann) {
		t.Fatalf("with an unchanged side, %q became %q", ann, got)
	}
	merged, clean := Text(base, Version{"ann", ann}, Version{"bob", bob})
	swapped, swappedClean := Text(base, Version{"bob", bob}, Version{"ann", ann})
	if clean != swappedClean || clean && !bytes.Equal(merged, swapped) {
		t.Fatalf("the order matters: %q against %q", merged, swapped)
	}
	if !clean && !HasMarkers(merged) {
		t.Fatalf("a clash without markers: %q", merged)
	}
	if !IsText(base) || !IsText(ann) || !IsText(bob) {
		return
	}
	if again := parse(ann).bytes(); !bytes.Equal(again, ann) {
		t.Fatalf("%q was read and written as %q", ann, again)
	}
	old, sides := parse(base), []*file{parse(ann), parse(bob)}
	followRecoding(old, sides)
	text, _, _ := decode(merged)
	for _, line := range slices.Concat(sides[0].lines, sides[1].lines) {
		kept := strings.Contains(text, line) || bytes.Contains(merged, []byte(line)) ||
			bytes.Equal(merged, ann) || bytes.Equal(merged, bob)
		if !slices.Contains(old.lines, line) && !kept {
			t.Fatalf("%q was lost from %q", line, merged)
		}
	}
	if items, clean := Items(old.lines, sides[0].lines, old.lines); !clean || !slices.Equal(items, sides[0].lines) {
		t.Fatalf("with an unchanged side, the list %q became %q", sides[0].lines, items)
	}
}

func TestNoLineThatAnyoneWroteIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n"}), 0, 12).Draw(t, "base")
		var versions []Version
		var written []string
		for person := range rapid.IntRange(2, 4).Draw(t, "people") {
			lines := slices.Clone(base)
			for n := range rapid.IntRange(1, 4).Draw(t, "edits") {
				at := rapid.IntRange(0, len(lines)).Draw(t, "at")
				until := rapid.IntRange(at, min(at+3, len(lines))).Draw(t, "until")
				lines = slices.Replace(lines, at, until, fmt.Sprintf("<%d.%d>\n", person, n))
			}
			versions = append(versions, Version{"someone", []byte(strings.Join(lines, ""))})
			written = append(written, lines...)
		}
		merged, _ := Text([]byte(strings.Join(base, "")), versions...)
		for _, line := range written {
			if line[0] == '<' && bytes.Count(merged, []byte(line)) != 1 {
				t.Fatalf("%q is not exactly once in %q", line, merged)
			}
		}
	})
}
