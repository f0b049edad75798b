//go:build realmail

package biometric

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func onDisk(t *testing.T, name string, content []byte) string {
	name = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(name, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

// run reports what a program wrote, and whether it succeeded.
func run(t *testing.T, program string, arguments ...string) (string, bool) {
	out, err := exec.Command(program, arguments...).CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return string(out), err == nil
}

func TestRealQpdfAndPopplerOpenAPDFWithThePasswordOnly(t *testing.T) {
	p, locked := protected(t, "pay.pdf", samplePDF())
	file := onDisk(t, "pay.pdf", locked)
	if out, ok := run(t, "qpdf", "--password="+p.Password, "--check", file); !ok || !strings.Contains(out, "AESv3") {
		t.Errorf("qpdf, with the password: %s", out)
	}
	if out, ok := run(t, "pdftotext", "-upw", p.Password, file, "-"); !ok || !strings.Contains(out, marker) {
		t.Errorf("pdftotext, with the password: %s", out)
	}
	for _, wrong := range []string{"", "another"} {
		if out, ok := run(t, "qpdf", "--password="+wrong, "--check", file); ok || !strings.Contains(out, "invalid password") {
			t.Errorf("qpdf, with %q: %s", wrong, out)
		}
	}
	if out, ok := run(t, "qpdf", "--check", onDisk(t, "back.pdf", must(unprotected(t, p, locked)))); !ok || !strings.Contains(out, "not encrypted") {
		t.Errorf("qpdf, after Unprotect: %s", out)
	}
}

func TestReal7zOpensAZIPWithThePasswordOnly(t *testing.T) {
	for name, content := range map[string][]byte{"pay.zip": sampleZIP(), "pay.txt": []byte(strings.Repeat(marker, 500))} {
		p, locked := protected(t, name, content)
		file := onDisk(t, "locked.zip", locked)
		if out, ok := run(t, "7z", "x", "-so", "-p"+p.Password, file); !ok || !strings.Contains(out, strings.Repeat(marker, 500)) {
			t.Errorf("%s, with the password: %.300s", name, out)
		}
		if out, _ := run(t, "7z", "l", "-slt", file); !strings.Contains(out, "AES-256") || strings.Contains(out, "WARNING") {
			t.Errorf("%s is listed as: %s", name, out)
		}
		for _, wrong := range []string{"-p", "-panother"} {
			if out, ok := run(t, "7z", "x", "-so", wrong, file); ok || strings.Contains(out, marker) {
				t.Errorf("%s opens with %s", name, wrong)
			}
		}
	}
}

func TestRealFFmpegServesAsTheCamera(t *testing.T) {
	look := func(source string) (Face, error) {
		camera := must(OpenCamera(source))
		defer camera.Close()
		for range 3 { // a still is shown over and over
			if _, err := camera.Frame(t.Context()); err != nil {
				return Face{}, err
			}
		}
		return Capture(t.Context(), camera, nil)
	}
	for person, want := range map[int]bool{2: true, 3: false} {
		if seen, err := look(photoFile(t, person, 7)); err != nil || enrolled(t).Verify(seen).Same != want {
			t.Errorf("person %d: %v, %+v", person, err, enrolled(t).Verify(seen))
		}
	}
	absent := filepath.Join(t.TempDir(), "video9")
	if _, err := look(absent); !errors.Is(err, ErrCamera) || !strings.Contains(err.Error(), "No such file") {
		t.Errorf("a camera that is not there: %v", err)
	}
}
