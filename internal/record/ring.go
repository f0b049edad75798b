package record

import (
	"slices"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/store"
)

// ring is a record's keys, the exporter's first, and the handovers that both their keys signed.
type ring struct {
	keys      []store.Key
	places    map[store.Signer]int
	handovers []store.Handover
}

func readRing(m docpkg.Manifest) ring {
	r := ring{places: map[store.Signer]int{}, handovers: keys.ReadHandovers(m.Handovers)}
	met := map[string]bool{}
	for _, claimed := range m.Keys {
		public, err := docpkg.ParsePublicKey(claimed.Key)
		if err != nil || r.find(claimed.Address, public.Fingerprint()) != nil {
			continue
		}
		key := store.Key{
			Address: claimed.Address, Fingerprint: public.Fingerprint(), Key: claimed.Key, State: store.KeyPinned,
		}
		if met[key.Address] {
			key.State = store.KeyEarlier
		}
		if slices.Contains([]string{keys.ByMail, keys.ByFingerprint, keys.Own}, claimed.Confirmed) {
			key.Confirmed = claimed.Confirmed
		}
		met[key.Address], r.places[signerOf(key)] = true, len(r.keys)
		r.keys = append(r.keys, key)
	}
	return r
}

func signerOf(key store.Key) store.Signer {
	return store.Signer{Address: key.Address, Fingerprint: key.Fingerprint}
}

func (r ring) find(address, fingerprint string) *store.Key {
	if i, found := r.places[store.Signer{Address: address, Fingerprint: fingerprint}]; found {
		return &r.keys[i]
	}
	return nil
}

// exporters reports whether the key is one of the exporter's, who may have several addresses.
func (r ring) exporters(key store.Key) bool {
	return key.Confirmed == keys.Own || signerOf(key) == signerOf(r.keys[0])
}

// line returns the fingerprints that handovers join to a key, its own included.
func (r ring) line(key store.Key) map[string]bool {
	line := map[string]bool{key.Fingerprint: true}
	for size := 0; size != len(line); {
		size = len(line)
		for _, h := range r.handovers {
			if h.Address == key.Address && (line[h.Old] || line[h.New]) {
				line[h.Old], line[h.New] = true, true
			}
		}
	}
	return line
}

// vouched reports whether the exporter has confirmed the key, or one that handovers join to it.
func (r ring) vouched(key store.Key) bool {
	for fingerprint := range r.line(key) {
		if joined := r.find(key.Address, fingerprint); joined != nil && joined.Confirmed != "" {
			return true
		}
	}
	return false
}
