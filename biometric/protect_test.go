package biometric

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"strings"
	"testing"

	"codeberg.org/go-pdf/fpdf"
)

const (
	marker         = "the salary is 52,000"
	goldenPassword = "E5IO7I3OC7PGUGV3OVWS4RM2RJZWTDVF"
)

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func samplePDF() []byte {
	pdf := fpdf.New("P", "mm", "A4", "")
	pdf.SetCompression(false)
	pdf.AddPage()
	pdf.SetFont("Helvetica", "", 12)
	pdf.Text(20, 20, marker)
	var file bytes.Buffer
	if err := pdf.Output(&file); err != nil {
		panic(err)
	}
	return file.Bytes()
}

var archived = map[string]string{"pay/": "", "pay/März.txt": strings.Repeat(marker, 500), "stored.txt": marker, "empty": ""}

func sampleZIP() []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for name, text := range archived {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if name == "stored.txt" {
			header.Method = zip.Store
		}
		must(io.WriteString(must(w.CreateHeader(header)), text))
	}
	_ = w.Close()
	return file.Bytes()
}

func protected(t testing.TB, name string, file []byte) (Protection, []byte) {
	p := Protection{Kind: KindOf(name, section(file)), Password: goldenPassword, Name: name, Lock: bytes.Repeat([]byte("lock\xff"), 4000)}
	var out bytes.Buffer
	if err := p.Protect(t.Context(), &out, section(file)); err != nil {
		t.Fatal(err)
	}
	return p, out.Bytes()
}

func unprotected(t testing.TB, p Protection, file []byte) ([]byte, error) {
	var out bytes.Buffer
	err := p.Unprotect(t.Context(), &out, section(file))
	return out.Bytes(), err
}

func filesOf(file []byte) map[string]string {
	files := map[string]string{}
	for _, f := range must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		files[f.Name] = string(must(io.ReadAll(must(f.Open()))))
	}
	return files
}

func TestAProtectedFileComesBackWithItsPasswordOnly(t *testing.T) {
	signed := append(samplePDF(), "% /ByteRange [0 1 2 3]\n"...)
	for _, c := range []struct {
		name string
		file []byte
		kind Kind
	}{
		{"pay.PDF", samplePDF(), PDF}, {"pay.zip", sampleZIP(), Archive}, {"pay.docx", sampleZIP(), Wrapped},
		{"signed.pdf", signed, Wrapped}, {"not really.pdf", []byte(marker), Wrapped}, {"empty.zip", nil, Wrapped},
	} {
		p, locked := protected(t, c.name, c.file)
		if p.Kind != c.kind || bytes.Contains(locked, []byte(marker)) || !bytes.Equal(must(ReadLock(section(locked))), p.Lock) {
			t.Errorf("%s is protected as %s; or it shows its text, or has lost its lock", c.name, p.Kind)
		}
		back, err := unprotected(t, p, locked)
		switch {
		case err != nil:
			t.Errorf("%s: %v", c.name, err)
		case c.kind == PDF && !bytes.Contains(back, []byte(marker)), c.kind == Wrapped && !bytes.Equal(back, c.file),
			c.kind == Archive && !maps.Equal(filesOf(back), archived):
			t.Errorf("%s has changed", c.name)
		}
		// One wrong password in 65,536 gets past a ZIP's quick check, and fails at the end.
		p.Password = "another"
		if _, err := unprotected(t, p, locked); err == nil || c.kind == PDF && !errors.Is(err, ErrPassword) {
			t.Errorf("%s with another password: %v", c.name, err)
		}
	}
}

func TestAChangedOrForeignFileIsRefused(t *testing.T) {
	p, locked := protected(t, "pay.txt", []byte(strings.Repeat(marker, 20)))
	locked[200] ^= 1
	if _, err := unprotected(t, p, locked); err == nil || !strings.Contains(err.Error(), "was changed") {
		t.Errorf("one bit changed: %v", err)
	}
	if _, err := ReadLock(section(samplePDF())); !errors.Is(err, ErrNoLock) {
		t.Errorf("an ordinary PDF: %v", err)
	}
	broken := Protection{Kind: PDF, Password: "x"}
	if err := broken.Protect(t.Context(), io.Discard, section(samplePDF()[:200])); err == nil || !strings.Contains(err.Error(), "inside a ZIP") {
		t.Errorf("half a PDF: %v", err)
	}
}

func TestProtectedFilesOfVersionOneStillOpen(t *testing.T) {
	for name, kind := range map[string]Kind{"pay.pdf": PDF, "pay.txt.zip": Wrapped} {
		file := must(os.ReadFile("testdata/v1/" + name))
		back, err := unprotected(t, Protection{Kind: kind, Password: goldenPassword}, file)
		if err != nil || !bytes.Contains(back, []byte(marker)) || string(must(ReadLock(section(file)))) != "lock" {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzUnprotectZIP(f *testing.F) {
	f.Add(must(os.ReadFile("testdata/v1/pay.txt.zip")))
	f.Fuzz(func(t *testing.T, file []byte) {
		_, _ = ReadLock(section(file))
		_, _ = unprotected(t, Protection{Kind: Archive, Password: goldenPassword}, file)
		back, err := unprotected(t, Protection{Kind: Wrapped, Password: goldenPassword}, file)
		if err == nil && string(back) != marker && len(back) > 0 {
			t.Errorf("a changed file opens as %q", back)
		}
	})
}
