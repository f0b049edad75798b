package recordpdf

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestLongTextRunsOverPagesAndLosesNothing(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("pdftotext is not installed")
	}
	words := []string{"Łukasz", "Ζωή", "Ковальчук", `{nb}(\`}
	for i := range 2000 {
		words = append(words, fmt.Sprintf("w%dx", i))
	}
	d := Document{Title: "中 a\u202eb 😀", Sections: []Section{{
		Heading: "Long", Columns: []Column{{"Said", 0.5}},
		Rows: []Row{{{{Plain, strings.Join(words, " ")}}}, {{{Code, strings.Repeat("Q", 500)}}}},
	}}}
	var file bytes.Buffer
	if err := d.Write(&file); err != nil {
		t.Fatal(err)
	}
	read := exec.Command("pdftotext", "-layout", "-", "-")
	read.Stdin = &file
	out, err := read.Output()
	if err != nil {
		t.Fatal(err)
	}
	text := string(out)
	pages := strings.Count(text, "\f")
	words = append(words, "[U+4E2D] a[U+202E]b [U+1F600]", "Unicode", fmt.Sprintf("Page %d of %[1]d", pages))
	for _, want := range words {
		if !strings.Contains(text, want) {
			t.Errorf("the PDF lacks %q", want)
		}
	}
	if heads := strings.Count(text, "Said"); pages < 3 || heads < pages-1 || strings.Count(text, "Q") != 500 {
		t.Errorf("%d pages have %d heads and %d of 500 letters", pages, heads, strings.Count(text, "Q"))
	}
}
