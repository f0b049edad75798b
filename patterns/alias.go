package patterns

import (
	"fmt"
	"strings"

	"example.org/lwe/patterns/internal/value"
)

// aliasesOf returns the parts that a service's own names for fields stand for.
func (p *Path) aliasesOf(service string) map[string]string {
	aliases := map[string]string{}
	for _, alias := range p.model.Aliases {
		if alias.Service == service {
			aliases[alias.Name] = alias.Part
		}
	}
	return aliases
}

// ForService returns fields under the names that a service uses: one from a subflow keeps that path's own.
func (p *Path) ForService(service string, doc Value) Value {
	aliases := p.aliasesOf(service)
	if len(aliases) == 0 {
		return doc
	}
	flat := map[string]Value{}
	for own, part := range aliases {
		v := doc
		for name := range strings.SplitSeq(part, ".") {
			v = v.Get(name)
		}
		if v.Kind() != value.KindNil {
			flat[own] = v
		}
	}
	return nested(flat)
}

// FromService undoes [Path.ForService]. It refuses a field that the service's own path does not have.
func (p *Path) FromService(service string, doc Value) (Value, error) {
	aliases := p.aliasesOf(service)
	if len(aliases) == 0 {
		return doc, nil
	}
	flat := map[string]Value{}
	var take func(prefix string, group Value) error
	take = func(prefix string, group Value) error {
		for _, key := range group.Keys() {
			own, v := prefix+key, group.Get(key)
			if part, isField := aliases[own]; isField {
				flat[part] = v
			} else if v.Kind() != value.KindMap && !v.IsEmpty() {
				return fmt.Errorf("doc.%s is not a field of the subflow; add it to that path's fields", own)
			} else if err := take(own+".", v); err != nil {
				return err
			}
		}
		return nil
	}
	err := take("", doc)
	return nested(flat), err
}
