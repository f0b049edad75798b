// Package library keeps the paths that a person recognises, each signed by its publisher.
package library

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/home"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

const (
	publicationKind = "path"
	// MaxBytes bounds a path with its starting files, so that it always fits one mail.
	MaxBytes = 4 << 20
	// acceptedPrefix begins the shared setting that says whether a publication is in the library.
	acceptedPrefix = "library "
)

// Publication is what a publisher signs.
type Publication struct {
	Kind   string            `json:"kind"`
	Format int               `json:"format"`
	By     string            `json:"by"`
	Key    string            `json:"key"`
	At     time.Time         `json:"at"`
	Path   json.RawMessage   `json:"path"`
	Files  map[string][]byte `json:"files,omitempty"`
}

// Fingerprint names a path by its roles, fields, activities and services. Starting files are part of the document,
// which holders may change, and so no part of it.
func Fingerprint(path *patterns.Path) string {
	sum := sha256.Sum256(path.Compiled())
	return hex.EncodeToString(sum[:])
}

// Publish signs a path as the work of an own address, and adds it to the library.
func Publish(tx *home.Tx, by string, path *patterns.Path, files map[string][]byte) (store.Publication, error) {
	key, err := tx.SigningKey(by)
	if err != nil {
		return store.Publication{}, err
	}
	published := Publication{publicationKind, 1, by, key.Public().Fingerprint(), tx.Now, path.Compiled(), files}
	body, err := json.Marshal(published)
	if err != nil {
		return store.Publication{}, err
	}
	sealed, err := docpkg.Seal(key, body, tx.Now)
	if err != nil {
		return store.Publication{}, err
	}
	row := published.row(path)
	tx.SavePublication(row, sealed)
	Accept(tx, row)
	Share(tx, row, by, by)
	return row, nil
}

func (p Publication) row(path *patterns.Path) store.Publication {
	return store.Publication{ID: Fingerprint(path), Publisher: p.By, Name: path.Name(), Key: p.Key, Published: p.At}
}

// Parse reads a publication, without checking its signature.
func Parse(body []byte) (Publication, *patterns.Path, error) {
	var p Publication
	if err := json.Unmarshal(body, &p); err != nil || p.Kind != publicationKind {
		return p, nil, errors.New("it is malformed")
	}
	if p.Format != 1 {
		return p, nil, patterns.ErrNewer
	}
	size := len(p.Path)
	for _, content := range p.Files {
		size += len(content)
	}
	if size > MaxBytes {
		return p, nil, fmt.Errorf("with its files it is larger than the limit of %d MB", MaxBytes>>20)
	}
	if err := docpkg.CheckFileNames(slices.Sorted(maps.Keys(p.Files))); err != nil {
		return p, nil, err
	}
	path, err := patterns.ParsePath(p.Path)
	return p, path, err
}

// Key names a publication in a note or a setting.
func Key(p store.Publication) string { return p.ID + " " + p.Publisher }

// Share queues a publication for someone.
func Share(tx *home.Tx, p store.Publication, from, to string) {
	tx.Tell(store.Note{Sender: from, Peer: to, Kind: store.NotePath, Item: Key(p)})
}

// Receive stores a publication whose signature is good. It is only offered, unless one of the person's devices has
// accepted it.
func Receive(tx *home.Tx, sender string, sealed docpkg.Sealed, p Publication, path *patterns.Path) {
	row := p.row(path)
	choice := tx.Setting(acceptedPrefix + Key(row))
	if row.Offered = choice != "yes"; choice == "no" && tx.Mine(sender) {
		return
	}
	// A key that is no longer in use may have been stolen, so it cannot swap the starting files of a path that is here.
	if key, _ := tx.Key(p.By, p.Key); key.State != store.KeyPinned && tx.SealedPublication(row).Body != nil {
		return
	}
	if tx.SavePublication(row, sealed) && row.Offered {
		tx.Notify(store.Notice{Once: offerOccasion(row), Contact: sender, Text: fmt.Sprintf(
			"%s offers you the path %q, published by %s. To recognise its threads and start your own: lwe library accept %s",
			sender, row.Name, row.Publisher, home.Short(row.ID))})
	}
}

func offerOccasion(p store.Publication) string { return "offer " + Key(p) }

// Accept takes a publication into the library, on all the person's devices.
func Accept(tx *home.Tx, p store.Publication) {
	tx.Share(acceptedPrefix+Key(p), "yes")
	Follow(tx)
}

// Remove takes a publication out of the library, on all the person's devices.
func Remove(tx *home.Tx, p store.Publication) {
	tx.Share(acceptedPrefix+Key(p), "no")
	tx.RemovePublication(p)
	tx.DismissOccasion(offerOccasion(p))
}

// Follow applies what the person has chosen on any device.
func Follow(tx *home.Tx) {
	for _, p := range tx.Publications() {
		switch choice := tx.Setting(acceptedPrefix + Key(p)); {
		case choice == "yes" && p.Offered:
			tx.AcceptPublication(p)
			tx.DismissOccasion(offerOccasion(p))
		case choice == "no" && !p.Offered:
			tx.RemovePublication(p)
		}
	}
}

// Find returns the publications of the path that an id or a name stands for, those in the library first. Of several
// versions of one name from one publisher it takes the newest; prefer says whether offered ones come before the others.
func Find(tx *home.Tx, typed string, preferOffered bool) (store.Publication, error) {
	var byID, byName []store.Publication
	id := home.NormalID(typed)
	for _, p := range tx.Publications() {
		if len(id) >= 4 && strings.HasPrefix(home.Short(p.ID), id) {
			byID = append(byID, p)
		}
		if strings.EqualFold(p.Name, strings.TrimSpace(typed)) {
			byName = append(byName, p)
		}
	}
	found := byName
	// A whole id comes first, since anyone can offer a path whose name is another's id.
	if len(found) == 0 || len(byID) > 0 && home.Short(byID[0].ID) == id {
		found = byID
	}
	if slices.ContainsFunc(found, func(p store.Publication) bool { return p.Offered == preferOffered }) {
		found = slices.DeleteFunc(found, func(p store.Publication) bool { return p.Offered != preferOffered })
	}
	if len(found) == 0 {
		return store.Publication{}, fmt.Errorf("your library has no path %q; list it with: lwe library", typed)
	}
	for _, other := range found {
		if other.ID != found[0].ID && (other.Publisher != found[0].Publisher || other.Name != found[0].Name) {
			return store.Publication{}, fmt.Errorf("%q could be %s from %s or %s from %s; give its id",
				typed, home.Short(found[0].ID), found[0].Publisher, home.Short(other.ID), other.Publisher)
		}
	}
	return found[0], nil
}

// Recognise returns the publication in the library of exactly this path, and says in words what the path is.
func Recognise(tx *home.Tx, path *patterns.Path) (known store.Publication, text string) {
	id := Fingerprint(path)
	text = "unknown path: it is not in your library"
	for _, p := range tx.Publications() {
		switch {
		case p.Offered:
		case p.ID == id:
			text = fmt.Sprintf("the %s published by %s, unchanged", p.Name, p.Publisher)
			if key, _ := tx.Key(p.Publisher, p.Key); key.Confirmed == "" {
				text += " (unconfirmed key)"
			}
			return p, text
		case strings.EqualFold(p.Name, path.Name()):
			text = fmt.Sprintf("unknown path: it differs from the %s in your library, published by %s", p.Name, p.Publisher)
		}
	}
	return store.Publication{}, text
}
