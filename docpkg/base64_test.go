package docpkg

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestAStreamedLetterDoesNotDependOnHowItsPackageIsCut(t *testing.T) {
	for _, size := range []int{1, lineBytes, runBytes - 1, runBytes, runBytes + 1, 3*runBytes + 5} {
		content := bytes.Repeat([]byte("0123456789abc"), size)[:size]
		letter := Letter{From: "ann@example.org", To: "bob@example.org", ID: "ab", Package: content}
		want := letter.Bytes()
		if !strings.Contains(strings.ReplaceAll(string(want), "\r\n", ""), base64.StdEncoding.EncodeToString(content)+"--") {
			t.Fatalf("a package of %d bytes is not in its letter", size)
		}
		for _, cut := range []int{1, 4096, runBytes} {
			var got bytes.Buffer
			err := letter.Stream(&got, func(w io.Writer) (err error) {
				for piece := range slices.Chunk(content, cut) {
					_, err = w.Write(piece)
				}
				return err
			})
			if err != nil || !bytes.Equal(got.Bytes(), want) {
				t.Errorf("%d bytes in writes of %d make another letter (%v)", size, cut, err)
			}
		}
	}
}
