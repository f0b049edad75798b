package ooxml

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Relationships is the namespace of the attributes that name a link, and the start of most links' types.
const Relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

const linksType = "application/vnd.openxmlformats-package.relationships+xml"

// Link is a relationship from a part, or from the package, which is named "".
type Link struct {
	ID, Type string
	// Target is a part's name or, if External, an address.
	Target   string
	External bool
}

// Kind returns the end of the link's type, such as "worksheet".
func (l Link) Kind() string { return path.Base(l.Type) }

type links struct {
	list []Link
	byID map[string]Link
}

func linksPart(from string) string {
	folder, name := path.Split(from)
	return folder + "_rels/" + name + ".rels"
}

func (p *Package) linksOf(from string) *links {
	key := strings.ToLower(from)
	if p.links[key] != nil {
		return p.links[key]
	}
	found := &links{byID: map[string]Link{}}
	for _, n := range p.Tree(linksPart(from)).Children() {
		link := Link{ID: n.Get("Id"), Type: n.Get("Type"), Target: n.Get("Target"), External: n.Get("TargetMode") == "External"}
		if !link.External {
			link.Target = p.resolve(from, link.Target)
		}
		found.list, found.byID[link.ID] = append(found.list, link), link
	}
	p.links[key] = found
	return found
}

func (p *Package) resolve(from, target string) string {
	if !strings.HasPrefix(target, "/") {
		target = path.Join("/", path.Dir(from), target)
	}
	if unescaped, err := url.PathUnescape(target); err == nil && !p.Has(target[1:]) {
		target = unescaped
	}
	return target[1:]
}

// Links returns the links from a part.
func (p *Package) Links(from string) []Link { return p.linksOf(from).list }

// Link returns the link of that id, or the zero Link.
func (p *Package) Link(from, id string) Link { return p.linksOf(from).byID[id] }

// Linked returns the first part of that kind to which a part links, or "".
func (p *Package) Linked(from, kind string) string {
	for _, link := range p.Links(from) {
		if link.Kind() == kind && !link.External && p.Has(link.Target) {
			return link.Target
		}
	}
	return ""
}

// AddLink adds a link, and returns the id that it gives it.
func (p *Package) AddLink(from string, link Link) string {
	known := p.linksOf(from)
	for n := len(known.list) + 1; link.ID == "" || known.byID[link.ID].ID != ""; n++ {
		link.ID = fmt.Sprint("rId", n)
	}
	known.list, known.byID[link.ID] = append(known.list, link), link
	n := New("Relationship", "Id", link.ID, "Type", link.Type, "Target", link.Target)
	if link.External {
		n.Set("TargetMode", "External")
	} else {
		n.Set("Target", relative(from, link.Target))
	}
	if p.Tree(linksPart(from)) == nil {
		p.Put(linksPart(from), linksType, New("Relationships", "xmlns", "http://schemas.openxmlformats.org/package/2006/relationships"))
	}
	p.Tree(linksPart(from)).Add(n)
	return link.ID
}

func relative(from, target string) string {
	up := ""
	for folder := path.Dir(from); folder != "." && folder != "/"; folder, up = path.Dir(folder), up+"../" {
		if rest, inside := strings.CutPrefix(target, folder+"/"); inside {
			return up + rest
		}
	}
	return up + target
}

// Attach adds an XML part under a free name, with a link of a standard kind to it.
func (p *Package) Attach(from, kind, name, contentType string, tree *Node) (part, id string) {
	part = p.Free(name)
	p.Put(part, contentType, tree)
	return part, p.AddLink(from, Link{Type: Relationships + "/" + kind, Target: part})
}

// Unlink removes the links that drop picks.
func (p *Package) Unlink(from string, drop func(Link) bool) {
	if tree := p.Tree(linksPart(from)); tree != nil {
		known := p.linksOf(from)
		tree.Kids = slices.DeleteFunc(tree.Kids, func(n *Node) bool { return drop(known.byID[n.Get("Id")]) })
		delete(p.links, strings.ToLower(from))
	}
}

// Import adds a link of another package, with copies of all that it leads to, and returns its id here. Parts that are
// in copied, by their names there, are not copied again.
func (p *Package) Import(from string, other *Package, link Link, copied map[string]string) string {
	if source := other.parts[strings.ToLower(link.Target)]; !link.External && source != nil {
		if copied[source.name] == "" {
			name := p.Free(source.name)
			copied[source.name] = name
			p.parts[strings.ToLower(name)] = &part{name: name, contentType: source.contentType, data: source.data, tree: source.tree}
			for _, inner := range other.Links(source.name) {
				p.Import(name, other, inner, copied)
			}
		}
		link.Target = copied[source.name]
	}
	return p.AddLink(from, link)
}
