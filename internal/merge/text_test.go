package merge

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func join(base, ann, bob string) (string, bool) {
	merged, clean := Text([]byte(base), Version{"ann", []byte(ann)}, Version{"bob", []byte(bob)})
	return string(merged), clean
}

func wide(text string) string { return string(encode(text, utf16LE)) }

func TestEditsJoinCleanlyInEitherOrder(t *testing.T) {
	const bom = "\xef\xbb\xbf"
	for name, c := range map[string]struct{ base, ann, bob, want string }{
		"neighbouring lines":   {"a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\n", "A\nB\nc\n"},
		"mixed line ends":      {"a\r\nb\nc\rd", "A\r\nb\nc\rd", "a\r\nb\nc\rD", "A\r\nb\nc\rD"},
		"Latin-1":              {"\xe9\nb\nc\n", "\xe9\n\xfc\nc\n", "\xe9\nb\nC\n", "\xe9\n\xfc\nC\n"},
		"a shared change":      {"a\nb\nc\n", "A\nB\nc\n", "a\nB\nC\n", "A\nB\nC\n"},
		"a shared insertion":   {"a\nb\n", "a\nnew\nB\n", "a\nnew\nb\n", "a\nnew\nB\n"},
		"overlapping removals": {"a\nb\nc\nd\ne\n", "a\nd\ne\n", "a\nb\ne\n", "a\ne\n"},
		"edit beside removal":  {"a\nb\nc\n", "a\nc\n", "a\nb\nC\n", "a\nC\n"},
		"repeated lines":       {"x\nx\nx\nx\nx\n", "A\nx\nB\nx\nx\n", "x\nC\nx\nD\nx\n", "A\nC\nB\nD\nx\n"},
		"an editor made CRLF":  {"a\nb\n", "a\r\nb\r\n", "a\nnew\nB\n", "a\r\nnew\r\nB\r\n"},
		"an editor made LF":    {"a\r\nb\r\n", "A\nb\n", "a\r\nB\r\n", "A\nB\n"},
		"an editor added BOM":  {"a\nb\n", bom + "a\nb\n", "A\nb\n", bom + "A\nb\n"},
		"a final newline":      {"a\r\nb", "a\r\nb\r\n", "a\r\nB", "a\r\nB\r\n"},
		"append to open file":  {"a\r\nb", "a\r\nb\r\nc", "a\r\nB", "a\r\nB\r\nc"},
		"UTF-16":               {"\xff\xfea\x00\n\x00b\x00", wide("é\nb"), wide("a\n😀"), wide("é\n😀")},
		"UTF-16, big-endian": {
			"\xfe\xff\x00a\x00\n\x00b", "\xfe\xff\x00A\x00\n\x00b",
			"\xfe\xff\x00a\x00\n\x00B", "\xfe\xff\x00A\x00\n\x00B",
		},
		"saved as UTF-16": {"a\nb\n", wide("a\nb\n"), "a\né\n", wide("a\né\n")},
		"saved as UTF-8":  {"\xe9\nb\n", bom + "é\nb\n", "\xe9\n\x80\n", bom + "é\n€\n"},
	} {
		for _, sides := range [][2]string{{c.ann, c.bob}, {c.bob, c.ann}} {
			if got, clean := join(c.base, sides[0], sides[1]); got != c.want || !clean {
				t.Errorf("%s: got %q, clean %v; want %q", name, got, clean, c.want)
			}
		}
	}
}

func TestRivalEditsClash(t *testing.T) {
	for name, c := range map[string][3]string{
		"the same line":          {"a\n", "b\n", "c\n"},
		"the same place":         {"a\nz\n", "a\nb\nz\n", "a\nc\nz\n"},
		"edit against removal":   {"a\nb\n", "a\n", "a\nB\n"},
		"into a removed passage": {"a\nb\nc\n", "c\n", "a\nnew\nb\nc\n"},
		"two new files":          {"", "a", "b"},
		"append after an edit":   {"paper,10\n", "paper,12\nink,3\n", "paper,10\npens,4\n"},
		"PDF":                    {"%PDF-1.4\na\nb\n", "%PDF-1.4\nA\nb\n", "%PDF-1.4\na\nB\n"},
	} {
		if got, clean := join(c[0], c[1], c[2]); clean || !HasMarkers([]byte(got)) {
			t.Errorf("%s: got %q, clean %v", name, got, clean)
		}
	}
}

func TestAClashNamesEveryoneAndKeepsTheRest(t *testing.T) {
	merged, clean := Text([]byte("top\r\n10\r\nend"),
		Version{"Ann,\nSales", []byte("TOP\r\n11\r\nend")}, Version{"bob", []byte("top\r\nend")},
		Version{"cy", []byte("top\r\n11\r\nEND")}, Version{"dee", []byte("top\r\n10\r\nend")})
	want := "TOP\r\n" +
		"<<<<<<< LWE: these lines were changed in different ways. The version from Ann Sales and cy\r\n11\r\n" +
		"======= LWE: the version from bob (who removed these lines)\r\n" +
		">>>>>>> LWE: keep what is right and delete the lines marked LWE\r\nEND"
	if clean || string(merged) != want {
		t.Errorf("got %q, clean %v", merged, clean)
	}
}

func TestOnlyOurMarkersCount(t *testing.T) {
	for content, want := range map[string]bool{
		"<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n": false,
		"we saw <<<<<<< LWE: in a file\n":             false,
		"a\n" + closing:                               true,
		"a\r\n\"" + heading(1, "bob", false) + "\",,": true,
		wide(heading(0, "ann", false)):                true,
	} {
		if HasMarkers([]byte(content)) != want {
			t.Errorf("%q: want %v", content, want)
		}
	}
}

func TestTextIsToldFromOtherFormats(t *testing.T) {
	for _, text := range []string{"", "a", "caf\xe9\r\n", wide("hello"), "PK,name\n", "BMW\t3\f"} {
		if !IsText([]byte(text)) {
			t.Errorf("%q is text", text)
		}
	}
	for _, other := range []string{
		"%PDF-1.7\nplain", "PK\x03\x04" + strings.Repeat("a", 200), `{\rtf1 a}`, "a\x00b", "\x01\x02abc",
		"\xff\xfea", "\xff\xfe\x00\xd8a\x00", strings.Repeat("a", MaxText+1), strings.Repeat("\n", maxLines+1),
	} {
		if IsText([]byte(other)) {
			t.Errorf("%.20q is not text", other)
		}
	}
}

func TestThousandsOfScatteredEditsJoin(t *testing.T) {
	for name, row := range map[string]func(int) string{
		"distinct rows": func(i int) string { return fmt.Sprintf("row %d\n", i) },
		"equal rows":    func(int) string { return "0,0\n" },
	} {
		var base, ann, bob, want strings.Builder
		for i := range 30_000 {
			a, b, both := row(i), row(i), row(i)
			switch i % 20 {
			case 3:
				a = fmt.Sprintf("ann %d\n", i)
				both = a
			case 4:
				b = fmt.Sprintf("bob %d\n", i)
				both = b
			case 12:
				if row(0) != row(1) {
					a, both = "", ""
				}
			}
			base.WriteString(row(i))
			ann.WriteString(a)
			bob.WriteString(b)
			want.WriteString(both)
		}
		if got, clean := join(base.String(), ann.String(), bob.String()); !clean || got != want.String() {
			t.Errorf("%s: clean %v, %d bytes for %d", name, clean, len(got), want.Len())
		}
	}
}

func noise(seed uint64, lines, kinds int) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	var out []byte
	for range lines {
		out = fmt.Appendf(out, "%d\n", random.IntN(kinds))
	}
	return out
}

func TestUnrelatedTextsEndInAClash(t *testing.T) {
	merged, clean := Text(noise(1, 50_000, 3), Version{"ann", noise(2, 50_000, 3)}, Version{"bob", noise(3, 50_000, 3)})
	if clean || !HasMarkers(merged) {
		t.Error("unrelated texts were joined")
	}
}

func BenchmarkHostileInput(b *testing.B) {
	for _, kinds := range []int{2, 1000, maxLines} {
		base, ann, bob := noise(1, maxLines, kinds), noise(2, maxLines, kinds), noise(3, maxLines, kinds)
		b.Run(fmt.Sprint(kinds), func(b *testing.B) {
			for b.Loop() {
				Text(base, Version{"ann", ann}, Version{"bob", bob})
			}
		})
	}
}

func TestListsKeepWhatEveryoneAdded(t *testing.T) {
	for _, c := range []struct {
		base, ann, bob, want string
		clean                bool
	}{
		{"", "z", "a", "z a", true},
		{"1 2", "1 2 z", "1 2 a b", "1 2 z a b", true},
		{"1 2", "1 z 2", "1 a 2", "1 z a 2", true},
		{"1", "1 x x", "1 x y", "1 x x y", true},
		{"1 2 3", "1 3", "1 2 C 4", "1 C 4", true},
		{"1 2", "2", "1", "", true},
		{"1 2", "1 A", "1 B", "1 A B", false},
		{"1 2", "1", "1 B", "1 B", false},
	} {
		got, clean := Items(strings.Fields(c.base), strings.Fields(c.ann), strings.Fields(c.bob))
		if !slices.Equal(got, strings.Fields(c.want)) || clean != c.clean {
			t.Errorf("%+v: got %q, clean %v", c, got, clean)
		}
	}
}

func TestADifferenceIsShortAndReadable(t *testing.T) {
	for _, c := range [][3]string{
		{"a\n", "a\n", ""},
		{"1\n2\n3\n4\n5\n6\n7\n", "1\n2\n3\n\xe9\x1b\n5\n6\n7\n", "@@ -2,5 +2,5 @@\n 2\n 3\n-4\n+é\ufffd\n 5\n 6\n"},
		{"", wide("new"), "@@ -0,0 +1,1 @@\n+new\n"},
		{"a\n", "a\r\n", "Only the line ends or the encoding changed.\n"},
		{"\x00", "\x00\x01", "The file changed (1 bytes before, 2 now). It cannot be compared line by line.\n"},
	} {
		if got := Difference([]byte(c[0]), []byte(c[1])); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
	long := Difference(nil, bytes.Repeat([]byte(strings.Repeat("x", 1000)+"\n"), 1000))
	if len(long) > 42_000 || !strings.HasSuffix(long, "and 801 more removed or added lines\n") {
		t.Errorf("%d bytes, ending in %q", len(long), long[len(long)-60:])
	}
}
