package officefile

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.org/lwe/internal/merge"
	"example.org/lwe/internal/workbook"
)

var results = flag.String("results", "", "write the merged files into this `folder`, to open them in other programs")

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// sample reads a file that LibreOffice saved; testdata/make.py says what was done in each.
func sample(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	check(tb, err)
	return data
}

func version(label string, content []byte, places ...string) workbook.Version {
	return workbook.Version{Version: merge.Version{Label: label, Content: content}, Places: places}
}

// saved returns the versions of a sample that these people saved.
func saved(tb testing.TB, name string, people ...string) (versions []workbook.Version) {
	for _, person := range people {
		versions = append(versions, version(person, sample(tb, strings.Replace(name, ".", "-"+person+".", 1))))
	}
	return versions
}

func keep(tb testing.TB, name string, data []byte) {
	if *results != "" {
		check(tb, os.WriteFile(filepath.Join(*results, strings.ReplaceAll(tb.Name(), "/", "-")+"-"+name), data, 0o600))
	}
}

// merged merges versions of a sample, and checks that the clashes are at just these places.
func merged(t *testing.T, name string, versions []workbook.Version, choices merge.Choices, places ...string) ([]byte, []merge.Clash) {
	t.Helper()
	data, clashes, err := Merge(name, sample(t, name), versions, nil, choices)
	check(t, err)
	var got []string
	for _, clash := range clashes {
		got = append(got, clash.Place)
	}
	if fmt.Sprint(got) != fmt.Sprint(places) {
		t.Fatalf("the clashes are %v; want them at %q", clashes, places)
	}
	keep(t, name, data)
	return data, clashes
}

// unzip returns a file's parts by name.
func unzip(tb testing.TB, data []byte) map[string]string {
	tb.Helper()
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(tb, err)
	parts := map[string]string{}
	for _, file := range archive.File {
		r, err := file.Open()
		check(tb, err)
		text, err := io.ReadAll(r)
		check(tb, err)
		parts[file.Name] = string(text)
	}
	return parts
}

func zipped(tb testing.TB, parts map[string]string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, text := range parts {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		check(tb, err)
		_, err = io.WriteString(w, text)
		check(tb, err)
	}
	check(tb, archive.Close())
	return out.Bytes()
}

// patched replaces text in one part of a file.
func patched(tb testing.TB, data []byte, part, old, now string) []byte {
	tb.Helper()
	parts := unzip(tb, data)
	if !strings.Contains(parts[part], old) {
		tb.Fatalf("%s lacks %s", part, old)
	}
	parts[part] = strings.Replace(parts[part], old, now, 1)
	return zipped(tb, parts)
}

// contains checks that some part whose name has the given piece has each of the texts.
func contains(t *testing.T, data []byte, piece string, texts ...string) {
	t.Helper()
	all := ""
	for name, text := range unzip(t, data) {
		if strings.Contains(name, piece) {
			all += text
		}
	}
	for _, text := range texts {
		if !strings.Contains(all, text) {
			t.Errorf("%s lacks %s:\n%.3000s", piece, text, all)
		}
	}
}

// grid returns a sheet as text, a line for each row.
func grid(tb testing.TB, data []byte, sheet string) string {
	tb.Helper()
	source, err := workbook.Open(data)
	check(tb, err)
	values, err := source.Values(sheet)
	check(tb, err)
	text, row, column := "", 1, 1
	for _, v := range values {
		for ; row < v.Row; row++ {
			text, column = text+"\n", 1
		}
		text, column = text+strings.Repeat("|", v.Column-column)+v.Text, v.Column
	}
	return text
}

func hasGrid(t *testing.T, data []byte, sheet string, rows ...string) {
	t.Helper()
	if got, want := grid(t, data, sheet), strings.Join(rows, "\n"); got != want {
		t.Errorf("%s is\n%s\nwant\n%s", sheet, got, want)
	}
}

func hasSales(t *testing.T, data []byte, rows ...string) {
	t.Helper()
	if got := grid(t, data, "Sales"); !strings.Contains(got, strings.Join(rows, "\n")) {
		t.Errorf("Sales is\n%s\nwant in it %q", got, rows)
	}
}
