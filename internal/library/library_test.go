package library_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/library"
	"example.org/lwe/patterns"
)

func publication(t testing.TB, change func(*library.Publication)) []byte {
	path, findings := patterns.Load(fstest.MapFS{
		"path.yaml": {Data: []byte("name: Note\nroles: {me: starter}\nactivities: {write: {by: me, next: end}}")},
	})
	if path == nil {
		t.Fatal(findings)
	}
	p := library.Publication{
		Kind:   "path",
		Format: 1,
		Path:   path.Compiled(),
		Files:  map[string][]byte{"a.txt": []byte("a")},
	}
	change(&p)
	body, err := json.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestABadPublicationIsRefusedWithTheReason(t *testing.T) {
	for want, change := range map[string]func(*library.Publication){
		"malformed":     func(p *library.Publication) { p.Kind = "handover" },
		"update LWE":    func(p *library.Publication) { p.Format = 2 },
		"../up.txt":     func(p *library.Publication) { p.Files["../up.txt"] = nil },
		"limit of 4 MB": func(p *library.Publication) { p.Files["big"] = make([]byte, library.MaxBytes) },
	} {
		if _, _, err := library.Parse(publication(t, change)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(publication(f, func(*library.Publication) {}))
	f.Add([]byte(`{"kind":"path","format":1,"path":null}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		p, path, err := library.Parse(body)
		if err != nil {
			return
		}
		for name := range p.Files {
			if err := docpkg.CheckFileName(name); err != nil {
				t.Fatal(err)
			}
		}
		if again, err := patterns.ParsePath(
			path.Compiled(),
		); err != nil ||
			library.Fingerprint(again) != library.Fingerprint(path) {
			t.Fatalf("the path is another when it is read again: %v", err)
		}
	})
}
