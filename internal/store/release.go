package store

// Release lets go of prepared content to which no row is going to refer, so that the next sweep deletes it.
func (tx *Tx) Release(c Content) {
	if c.file != "" {
		tx.exec("INSERT OR IGNORE INTO released VALUES (?)", c.Sum)
	}
}
