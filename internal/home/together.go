package home

import (
	"cmp"
	"time"
)

// Together makes one transaction of all those that work runs on the home that it is given, so that either all of them
// happen or none. One that fails is not undone by itself: work must then fail too. It must take no [Home.Lock], whose
// holder may be waiting for the transaction, nor use that home from another goroutine.
func (h *Home) Together(work func(*Home) error) error {
	return h.Update(func(tx *Tx) error { return work(&Home{Dir: h.Dir, Now: h.Now, db: h.db, within: tx}) })
}

// join runs work as a part of this transaction, and settles what it touched.
func (tx *Tx) join(work func(*Tx) error) error {
	if err := tx.Err(); err != nil {
		return err
	}
	tx.Now = tx.Home.Now().Truncate(time.Microsecond)
	err := work(tx)
	if err == nil {
		tx.Settle()
	}
	return cmp.Or(tx.Err(), err)
}
