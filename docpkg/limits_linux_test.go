//go:build !race

package docpkg

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const memoryCap = 256 << 20

// compressed wraps data in a compressed packet.
func compressed(data []byte) []byte {
	b := bytes.NewBufferString("\xa3\x01")
	w := must(flate.NewWriter(b, flate.BestSpeed))
	must(w.Write(data))
	return must(b, w.Close()).Bytes()
}

func excessiveInputs() map[string][]byte {
	eve := newKey("eve")
	withManifest := func(text string) []byte { return compressed(signed(eve, tarOf(file{manifestName, []byte(text)}))) }
	onion := newParcel(eve).pack()
	for range 50 {
		onion = compressed(onion)
	}
	wide := `{"pieces":[` + strings.Repeat("{},", maxList-2) + `{}]},`
	var deepMail strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&deepMail, "Content-Type: multipart/mixed; boundary=%d\n\n--%d\n", i, i)
	}
	return map[string][]byte{
		"deep.lwe":       withManifest(`{"x":` + strings.Repeat("[", 5_000_000)),
		"long list.lwe":  withManifest(`{"threads":[` + strings.Repeat("{},", 5_000_000) + `{}]}`),
		"many lists.lwe": withManifest(`{"threads":[` + strings.Repeat(wide, 100) + `{}]}`),
		"manifest.lwe":   withManifest(strings.Repeat(" ", maxManifest+1)),
		"zeros.lwe":      compressed(newParcel(eve, make([]byte, 48<<20)).pack()),
		"onion.lwe":      onion,
		"recipients.lwe": bytes.Repeat([]byte("\xc1\x01\x03"), 1_000_000),
		"deep.eml":       []byte(deepMail.String()),
		"wrapped.eml":    bytes.Repeat([]byte("Content-Type: message/rfc822\n\n"), 200_000),
		"parts.eml":      []byte("Content-Type: multipart/mixed; boundary=b\n\n" + strings.Repeat("--b\n", 3_000_000)),
		"copies.eml": append(bytes.Repeat([]byte("Content-Type: message/rfc822\n"+
			"Content-Transfer-Encoding: quoted-printable\n\n"), 30), bytes.Repeat([]byte("some text\n"), 1_000_000)...),
		"armour.eml": bytes.Repeat([]byte("-----BEGIN PGP MESSAGE-----\nowEA\n"), 200_000),
		"winmail.eml": append([]byte("Content-Type: application/ms-tnef\n\n\x78\x9f\x3e\x22\x00\x00"),
			bytes.Repeat(tnefAttribute(0x69002, nil), 1_000_000)...),
	}
}

// TestExcessIsRefusedUnderAMemoryCap runs itself again as a child, which caps its own memory.
func TestExcessIsRefusedUnderAMemoryCap(t *testing.T) {
	if dir := os.Getenv("DOCPKG_EXCESS"); dir != "" {
		refuseAll(t, dir)
		return
	}
	dir := t.TempDir()
	for name, data := range excessiveInputs() {
		must(0, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	child := exec.Command(must(os.Executable()), "-test.run=^"+t.Name()+"$", "-test.v")
	child.Env = append(os.Environ(), "DOCPKG_EXCESS="+dir, "GOMAXPROCS=2")
	out, err := child.CombinedOutput()
	if err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name()+"/zeros.lwe")) {
		t.Errorf("the child ended with %v", err)
	}
	t.Logf("%.4000s", out)
}

func refuseAll(t *testing.T, dir string) {
	must(0, syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: memoryCap, Max: memoryCap}))
	for _, entry := range must(os.ReadDir(dir)) {
		t.Run(entry.Name(), func(t *testing.T) {
			data := must(os.ReadFile(filepath.Join(dir, entry.Name())))
			if filepath.Ext(entry.Name()) == ".eml" {
				wantError(t, errorOf(ReadMail(data)), ErrLimit)
			} else {
				wantError(t, errorOf(unpack(data)), ErrLimit)
			}
		})
	}
	t.Run("lengths that lie", func(t *testing.T) {
		wantError(t, errorOf(unpack(binary.BigEndian.AppendUint32([]byte("\xc1\xff"), 1<<32-1))), ErrAltered)
		wantSaid(t, errorOf(ParsePublicKey(binary.BigEndian.AppendUint32([]byte("\xc6\xff"), 1<<32-1))), "damaged")
	})
	t.Run("the largest shape that is decoded", func(t *testing.T) {
		wide := `{"pieces":[` + strings.Repeat("0,", maxList-10) + `0]},`
		manifest := `{"threads":[` + strings.Repeat(wide, maxValues/maxList) + `{}]}`
		wantError(t, errorOf(unpack(signed(newKey("eve"), tarOf(file{manifestName, []byte(manifest)})))), ErrAltered)
	})
}
