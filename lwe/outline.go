package lwe

import (
	"example.org/lwe/internal/home"
	"example.org/lwe/patterns"
)

// Outline returns the path's shape, for a diagram.
func (p *Path) Outline() *patterns.Outline { return p.source.path.Outline() }

// Outline returns the shape of a thread's path with what is done, where the document is, and what is late, as far
// as this client knows.
func (e *Engine) Outline(thread string) (*patterns.Outline, error) {
	return home.Read(e.home, func(tx *home.Tx) (*patterns.Outline, error) {
		id, err := tx.FindThread(thread)
		if err != nil {
			return nil, err
		}
		t, values := tx.Thread(id), tx.Values(id)
		o := t.Outline(values, tx.Now)
		o.Title = t.Overview(values, tx.Addresses()...).Title()
		for i, node := range o.Nodes {
			o.Nodes[i].Steps = each(node.Steps, home.Short)
		}
		return o, nil
	})
}
