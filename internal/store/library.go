package store

import (
	"time"

	"example.org/lwe/docpkg"
)

// Publication is a path in the library, or offered for it.
type Publication struct {
	ID, Publisher, Name, Key string
	Published                time.Time
	Offered                  bool
}

// Publications lists the library by name, the newest first.
func (tx *Tx) Publications() []Publication {
	return list(tx, func(p *Publication) []any {
		return []any{&p.ID, &p.Publisher, &p.Name, &p.Key, micros{&p.Published}, &p.Offered}
	}, "SELECT id, publisher, name, key, published, offered FROM library ORDER BY name, published DESC, publisher")
}

// SealedPublication returns what the publisher signed.
func (tx *Tx) SealedPublication(p Publication) docpkg.Sealed {
	sealed, _ := first(list(tx, func(s *docpkg.Sealed) []any { return []any{&s.Body, &s.Signature} },
		"SELECT body, signature FROM library WHERE id = ? AND publisher = ?", p.ID, p.Publisher))
	return sealed
}

// SavePublication stores a path unless a later publication of it by the same person is there, and reports whether it
// did. A path that was accepted stays so.
func (tx *Tx) SavePublication(p Publication, sealed docpkg.Sealed) bool {
	return tx.exec(`INSERT INTO library VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO UPDATE
		SET key = ?4, published = ?5, offered = offered AND ?6, signature = ?7, body = ?8 WHERE published < ?5`,
		p.ID, p.Publisher, p.Name, p.Key, at(p.Published), p.Offered, sealed.Signature, sealed.Body)
}

// AcceptPublication takes an offered path into the library.
func (tx *Tx) AcceptPublication(p Publication) {
	tx.exec("UPDATE library SET offered = 0 WHERE id = ? AND publisher = ?", p.ID, p.Publisher)
}

// RemovePublication takes a path out of the library.
func (tx *Tx) RemovePublication(p Publication) {
	tx.exec("DELETE FROM library WHERE id = ? AND publisher = ?", p.ID, p.Publisher)
}
