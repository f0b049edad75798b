package keys_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/keys"
)

// signedHandover returns a handover between two new keys, as a package carries it.
func signedHandover(t testing.TB) []docpkg.Sealed {
	now := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	var pair [2]*docpkg.PrivateKey
	for i := range pair {
		var err error
		if pair[i], err = docpkg.GenerateKey("ann@example.org", now); err != nil {
			t.Fatal(err)
		}
	}
	body, err := json.Marshal(struct {
		Kind    string `json:"kind"`
		Address string `json:"address"`
		Old     []byte `json:"old"`
		New     []byte `json:"new"`
	}{"handover", "ann@example.org", pair[0].Public().Bytes(), pair[1].Public().Bytes()})
	if err != nil {
		t.Fatal(err)
	}
	sealed := make([]docpkg.Sealed, len(pair))
	for i, key := range pair {
		if sealed[i], err = docpkg.Seal(key, body, now); err != nil {
			t.Fatal(err)
		}
	}
	return sealed
}

func TestAHandoverNeedsBothSignatures(t *testing.T) {
	h := signedHandover(t)
	for name, c := range map[string]struct {
		sealed []docpkg.Sealed
		want   int
	}{
		"both":          {h, 1},
		"one":           {h[:1], 0},
		"the old twice": {[]docpkg.Sealed{h[0], h[0]}, 0},
		"the new twice": {[]docpkg.Sealed{h[1], h[1]}, 0},
		"a flood":       {slices.Repeat(h, 1000), 64},
	} {
		if got := len(keys.ReadHandovers(c.sealed)); got != c.want {
			t.Errorf("%s: read %d handovers, want %d", name, got, c.want)
		}
	}
}

func FuzzReadHandovers(f *testing.F) {
	h := signedHandover(f)
	f.Add(h[0].Body, h[0].Signature, h[1].Signature)
	f.Add([]byte(`{"kind":"handover","old":"","new":null}`), []byte{}, []byte{0xc2})
	f.Fuzz(func(t *testing.T, body, byOld, byNew []byte) {
		for _, read := range keys.ReadHandovers([]docpkg.Sealed{{Body: body, Signature: byOld}, {Signature: byNew}}) {
			altered := append(bytes.Clone(body), ' ')
			if read.Old == read.New ||
				len(keys.ReadHandovers([]docpkg.Sealed{{Body: altered, Signature: byOld}, {Signature: byNew}})) > 0 {
				t.Fatalf("the signatures do not bind %q", body)
			}
		}
	})
}
