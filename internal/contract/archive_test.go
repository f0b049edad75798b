package contract

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"example.org/lwe/docpkg"
)

func TestVersion1OfAJobIsReadAndWrittenAsItsSample(t *testing.T) {
	sample, _ := os.ReadFile("testdata/job-1.json")
	job, err := decode[Job](jobFile, sample)
	if err != nil {
		t.Fatal(err)
	}
	a, err := PackJob(t.TempDir(), job, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	archive, _ := zip.NewReader(a, a.Size)
	if written, _ := fs.ReadFile(archive, jobFile); !bytes.Equal(written, sample) {
		t.Fatalf("job.json has changed, which needs a new version:\n%s", written)
	}
}

// zipped makes a result with the given files. One whose name ends in .big only claims to be large.
func zipped(result string, names ...string) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	entry, _ := w.Create(result)
	_, _ = io.WriteString(entry, "\ufeff"+`{"version": 1, "outcome": "fine"}`)
	for _, name := range names {
		header := &zip.FileHeader{Name: name}
		if strings.HasSuffix(name, ".big") {
			header.UncompressedSize64 = 600 << 20
		} else if strings.HasSuffix(name, ".link") {
			header.SetMode(fs.ModeSymlink)
		}
		_, _ = w.CreateRaw(header)
	}
	_ = w.Close()
	return archive.Bytes()
}

func readResult(data []byte) (Result, Files, error) {
	return unpack[Result](bytes.NewReader(data), int64(len(data)), resultFile)
}

func TestAResultThatWasZippedByHandIsRead(t *testing.T) {
	result, files, err := readResult(zipped("work/result.json", "work/job.json", `work\files\Zoe`+"\u0308.txt", "__MACOSX/work/x", "work/.DS_Store"))
	if err != nil || result.Outcome != "fine" || len(files) != 1 || files["Zoë.txt"] == nil {
		t.Fatal(result, files, err)
	}
}

func TestAnUnsafeResultIsRefused(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a whole ZIP":          zipped(resultFile)[:40],
		"has no result.json":       zipped("answer.json"),
		"outside the folder files": zipped(resultFile, "list.txt"),
		"leads outside":            zipped(resultFile, "files/../../x"),
		"twice":                    zipped(resultFile, "files/a", `files\a`),
		"is a link":                zipped(resultFile, "files/a.link"),
		"200 times its size":       zipped(resultFile, "files/a.big"),
		"more than 10000 files":    zipped(resultFile, make([]string, maxEntries)...),
	} {
		if _, _, err := readResult(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzResult(f *testing.F) {
	f.Add(zipped(resultFile, "files/a.txt"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, files, err := readResult(data)
		for name := range files {
			if err == nil && docpkg.CheckFileName(name) != nil {
				t.Fatalf("%q was let through", name)
			}
		}
	})
}
