package concat

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/pdfcpu/pdfcpu/pkg/api"
)

func chapters(t *testing.T, names ...string) (files []File) {
	for _, name := range names {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, File{name, data})
	}
	return files
}

func TestPDFsAreJoined(t *testing.T) {
	joined, err := Join(t.Context(), "all.PDF", chapters(t, "one.pdf", "two.pdf", "one.pdf"))
	if err != nil {
		t.Fatal(err)
	}
	if pages, err := api.PageCount(t.Context(), bytes.NewReader(joined), settings()); pages != 3 {
		t.Errorf("it has %d pages: %v", pages, err)
	}
}

func TestTheFileThatDoesNotFitIsNamed(t *testing.T) {
	one := chapters(t, "one.pdf")[0]
	for want, c := range map[string]struct {
		name  string
		other File
	}{
		"notes.txt is not a PDF": {"all.pdf", File{"notes.txt", []byte("Notes")}},
		"half.pdf is damaged":    {"all.pdf", File{"half.pdf", one.Content[:200]}},
		"one.pdf is not text":    {"all.md", File{"notes.txt", []byte("Notes")}},
	} {
		if _, err := Join(t.Context(), c.name, []File{one, c.other}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestTextsGetOneEncodingAndTablesOneHeader(t *testing.T) {
	files := []File{{"a", []byte("Name\r\nZoë")}, {"b", []byte("Name\nRen\xe9\n")}}
	for name, want := range map[string]string{"all.txt": "Name\r\nZoë\r\nName\r\nRené\r\n", "all.csv": "\uFEFFName\r\nZoë\r\nRené\r\n"} {
		if got, err := Join(t.Context(), name, files); string(got) != want {
			t.Errorf("%s is %q, %v", name, got, err)
		}
	}
}
