package ooxml

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	typesPart = "[Content_Types].xml"
	// Header begins every part that is XML.
	Header = `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>` + "\n"
)

// Package is an office file, unpacked. Parts are named without a leading slash, and case does not matter.
//
// The first error in reading a part is kept for [Package.Err], and the part is then taken to be missing.
type Package struct {
	Budget *Budget
	parts  map[string]*part
	links  map[string]*links
	err    error
}

type part struct {
	name, contentType string
	data              []byte
	// tree is there once the part has been parsed, and is then what is written.
	tree *Node
}

// Empty returns a package without parts.
func Empty(budget *Budget) *Package {
	return &Package{Budget: budget, parts: map[string]*part{}, links: map[string]*links{}}
}

// Open unpacks a file. It refuses one that is too large before unpacking any of it.
func Open(data []byte, budget *Budget) (*Package, error) {
	switch {
	case len(data) > MaxFile:
		return nil, fmt.Errorf("it is larger than the limit of %d MB", MaxFile>>20)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("it has a password, or is in the format of Office 97 to 2003")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("it is damaged, or is not what its name says")
	}
	if len(archive.File) > maxParts {
		return nil, fmt.Errorf("it has more than the limit of %d parts", maxParts)
	}
	for _, file := range archive.File { // archive/zip never reads more than a file declares
		if file.UncompressedSize64 > maxPart {
			return nil, fmt.Errorf("a part of it unpacks to more than the limit of %d MB", maxPart>>20)
		}
		if err := budget.Spend(int(file.UncompressedSize64)); err != nil {
			return nil, err
		}
	}
	p := Empty(budget)
	for _, file := range archive.File {
		if err := p.unpack(file); err != nil {
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
	}
	p.readTypes()
	return p, p.err
}

func (p *Package) unpack(file *zip.File) error {
	name := strings.TrimPrefix(strings.ReplaceAll(file.Name, `\`, "/"), "/")
	if strings.HasSuffix(name, "/") {
		return nil
	}
	if p.Has(name) {
		return fmt.Errorf("it has %.80q twice", name)
	}
	r, err := file.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	data := bytes.NewBuffer(make([]byte, 0, file.UncompressedSize64+bytes.MinRead))
	_, err = io.Copy(data, r)
	p.parts[strings.ToLower(name)] = &part{name: name, data: data.Bytes()}
	return err
}

func (p *Package) readTypes() {
	types := map[string]string{}
	for _, n := range p.Tree(typesPart).Children() {
		types[strings.ToLower(cmp.Or(n.Get("PartName"), "."+n.Get("Extension")))] = n.Get("ContentType")
	}
	for key, part := range p.parts {
		part.contentType = cmp.Or(types["/"+key], types[path.Ext(key)], "application/octet-stream")
	}
}

// Err returns the first error in reading a part.
func (p *Package) Err() error { return p.err }

// Fail keeps an error for Err, unless it is nil or there is one already.
func (p *Package) Fail(err error) { p.err = cmp.Or(p.err, err) }

// Has reports whether there is such a part.
func (p *Package) Has(name string) bool { return p.parts[strings.ToLower(name)] != nil }

// Bytes returns a part as it was unpacked or put.
func (p *Package) Bytes(name string) []byte {
	if part := p.parts[strings.ToLower(name)]; part != nil {
		return part.data
	}
	return nil
}

// SetBytes replaces a part that exists.
func (p *Package) SetBytes(name string, data []byte) {
	if part := p.parts[strings.ToLower(name)]; part != nil {
		part.data, part.tree = data, nil
	}
}

// Tree returns a part's XML, or nil. Changes to it are written.
func (p *Package) Tree(name string) *Node { return p.Stream(name, nil) }

// Stream is Tree for a part that has not been read yet, and whose bulk is taken as it is parsed.
func (p *Package) Stream(name string, take Taker) *Node {
	part := p.parts[strings.ToLower(name)]
	if part == nil {
		return nil
	}
	if part.tree == nil && p.err == nil {
		plain := strings.Contains(part.contentType, "spreadsheetml") || strings.Contains(part.contentType, "ms-excel")
		tree, err := Parse(part.data, plain, p.Budget, take)
		if errors.Is(err, ErrTooLarge) {
			p.Fail(ErrTooLarge)
		} else if err != nil {
			p.Fail(fmt.Errorf("it is damaged in %.80q: %w", name, err))
		}
		part.tree = tree
	}
	return part.tree
}

// Put adds or replaces an XML part.
func (p *Package) Put(name, contentType string, tree *Node) {
	p.parts[strings.ToLower(name)] = &part{name: name, contentType: contentType, tree: tree}
}

// Free returns name, or the nearest to it that no part has.
func (p *Package) Free(name string) string {
	ending := path.Ext(name)
	stem := strings.TrimRight(strings.TrimSuffix(name, ending), "0123456789")
	for n := len(p.parts); p.Has(name); n++ {
		name = fmt.Sprint(stem, n, ending)
	}
	return name
}

// Application names the program that saved the file, without its version.
func (p *Package) Application() string {
	name, _, _ := strings.Cut(p.Tree(p.Linked("", "extended-properties")).TextOf("Application"), "/")
	return name
}

// Pack returns the file. It leaves out every part to which no relationship leads, and the same parts give the same bytes.
func (p *Package) Pack() ([]byte, error) {
	reached := map[string]*part{}
	p.reach("", reached)
	types := New("Types", "xmlns", "http://schemas.openxmlformats.org/package/2006/content-types").Add(
		New("Default", "Extension", "rels", "ContentType", linksType), New("Default", "Extension", "xml", "ContentType", "application/xml"))
	parts := []*part{{name: typesPart, tree: types}}
	for _, key := range slices.Sorted(maps.Keys(reached)) {
		if parts = append(parts, reached[key]); !strings.HasSuffix(key, ".rels") {
			types.Add(New("Override", "PartName", "/"+reached[key].name, "ContentType", reached[key].contentType))
		}
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, part := range parts {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: part.name, Method: zip.Deflate, Modified: time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil && part.tree != nil {
			_, err = io.WriteString(w, Header+part.tree.String())
		} else if err == nil {
			_, err = w.Write(part.data)
		}
		p.Fail(err)
	}
	p.Fail(archive.Close())
	return out.Bytes(), p.err
}

func (p *Package) reach(from string, reached map[string]*part) {
	if name := strings.ToLower(linksPart(from)); p.Has(name) {
		reached[name] = p.parts[name]
	}
	for _, link := range p.Links(from) {
		if key := strings.ToLower(link.Target); !link.External && reached[key] == nil && p.Has(key) && key != strings.ToLower(typesPart) {
			reached[key] = p.parts[key]
			p.reach(link.Target, reached)
		}
	}
}
