package exchange

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"example.org/lwe/docpkg"
	"example.org/lwe/internal/keys"
	"example.org/lwe/internal/library"
	"example.org/lwe/internal/store"
	"example.org/lwe/patterns"
)

// Parcel is a package in which every signature and every whole part has been checked. Whose keys those are, and what
// the steps mean, is decided when it is taken into a home.
type Parcel struct {
	*docpkg.Package
	// Flaw says why the package must be set aside whole, though its sender did sign it.
	Flaw      error
	keys      map[store.Signer]*docpkg.PublicKey
	handovers []store.Handover
	steps     map[string][]store.Step
	pieces    map[string][]piece
	paths     []publication
	// writers names a step of the package for each version that its steps write.
	writers map[written]string
}

type written struct{ by, part, hash string }

type piece struct {
	docpkg.Piece
	content store.Content
}

type publication struct {
	sealed docpkg.Sealed
	library.Publication
	path *patterns.Path
}

// errStorage marks a failure of this device, which is no reason to set a package aside.
var errStorage = errors.New("the package could not be stored")

// Check verifies a package's signatures, and leaves its parts to the caller.
func Check(r io.ReadSeeker, own []*docpkg.PrivateKey) (*Parcel, error) {
	pkg, err := docpkg.Unpack(r, own)
	if err != nil {
		return nil, err
	}
	p := &Parcel{
		Package: pkg, keys: map[store.Signer]*docpkg.PublicKey{}, handovers: keys.ReadHandovers(pkg.Handovers),
		steps: map[string][]store.Step{}, pieces: map[string][]piece{}, writers: map[written]string{},
	}
	if from, err := patterns.Address(pkg.From); err != nil || from != pkg.From {
		return nil, docpkg.ErrAltered
	}
	p.Flaw = p.verify()
	return p, nil
}

// open checks a package and takes in its content.
func (reader Reader) open(r io.ReadSeeker) (*Parcel, error) {
	p, err := Check(r, reader.own)
	if err != nil || p.Flaw != nil {
		return p, err
	}
	if !slices.Contains(reader.addresses, p.To) {
		return p, nil // someone else's parts are not stored, even for a while
	}
	err = p.Pieces(func(thread string, described docpkg.Piece, r io.Reader) error {
		content, err := reader.home.Prepare(r)
		if err != nil && !errors.Is(err, docpkg.ErrAltered) {
			return fmt.Errorf("%w: %w", errStorage, err)
		}
		if err == nil && described.Length == described.Size && p.Flaw == nil && !matches(described, content) {
			p.Flaw = fmt.Errorf("%.100s in it is not what %s wrote", described.Part, described.By)
		}
		p.pieces[thread] = append(p.pieces[thread], piece{described, content})
		return err
	})
	return p, err
}

// matches reports whether content is the whole part that a piece describes.
func matches(described docpkg.Piece, content store.Content) bool {
	r, err := content.Open()
	if err != nil {
		return false
	}
	defer r.Close()
	hash, err := docpkg.HashPart(described.Salt, described.By, described.Part, r)
	return err == nil && hash == described.Hash
}

func (p *Parcel) verify() error {
	for _, claimed := range p.Keys {
		if public, err := docpkg.ParsePublicKey(claimed.Key); err == nil {
			p.keys[store.Signer{Address: claimed.Address, Fingerprint: public.Fingerprint()}] = public
		}
	}
	signed := func(sealed docpkg.Sealed, by, fingerprint string) bool {
		address, err := patterns.Address(by)
		key := p.keys[store.Signer{Address: by, Fingerprint: fingerprint}]
		return err == nil && address == by && key != nil && sealed.Verify(key) == nil
	}
	for _, section := range p.Threads {
		for _, sealed := range section.Steps {
			step, err := patterns.ParseStep(sealed.Body)
			if err != nil && !errors.Is(err, patterns.ErrNewer) {
				return fmt.Errorf("a step in it cannot be read: %w", err)
			}
			if !signed(sealed, step.By, step.Key) {
				return fmt.Errorf(
					"a step in the name of %.100s was changed after it was signed, or was never signed by them",
					step.By,
				)
			}
			// Whatever someone signed elsewhere must not be held against them here, nor pass for their taking part.
			id := sealed.ID()
			if id != section.Thread && step.Thread != section.Thread {
				return errors.New("a step in it belongs to another path or other services than those with which the thread started")
			}
			p.steps[section.Thread] = append(p.steps[section.Thread],
				store.Step{Sealed: sealed, Thread: section.Thread, ID: id, Author: step.By, Key: step.Key})
			for part, hash := range step.Writes {
				p.writers[written{step.By, part, hash}] = id
			}
		}
	}
	for _, sealed := range p.Paths {
		published, path, err := library.Parse(sealed.Body)
		if err != nil {
			return fmt.Errorf("a path in it cannot be used: %w", err)
		}
		if !signed(sealed, published.By, published.Key) {
			return fmt.Errorf("a path in it was changed after %.100s published it", published.By)
		}
		p.paths = append(p.paths, publication{sealed, published, path})
	}
	return nil
}
