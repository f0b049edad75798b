package ooxml

import (
	"archive/zip"
	"bytes"
	"strconv"
	"strings"
	"testing"
)

// claiming returns an archive whose parts claim to unpack to so many bytes each.
func claiming(t *testing.T, parts int, size uint64) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i := range parts {
		w, err := archive.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i), UncompressedSize64: size, CompressedSize64: 4})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = w.Write([]byte("more"))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestAFileIsRefusedBeforeItIsUnpacked(t *testing.T) {
	for want, data := range map[string][]byte{
		"limit of 128 MB":      claiming(t, 1, 1<<40),
		"limit of 768 MB":      claiming(t, 10, 100<<20),
		"limit of 10000 parts": claiming(t, maxParts+1, 4),
		"damaged":              claiming(t, 1, 1), // It has more than it claims.
	} {
		if _, err := Open(data, new(Budget)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestEntitiesAreNotExpanded(t *testing.T) {
	if n, err := Parse([]byte(`<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>`), false, new(Budget), nil); err == nil {
		t.Errorf("got %v", n)
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`<x:a xmlns:x="n" b="&quot;&#10;"><x:c> &lt;&#13; </x:c><y:d/></x:a>`))
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := Parse(data, false, new(Budget), nil)
		if err != nil {
			return
		}
		if again, err := Parse([]byte(n.String()), false, new(Budget), nil); err != nil || again.String() != n.String() {
			t.Errorf("%s was read back as %s, %v", n, again, err)
		}
	})
}
