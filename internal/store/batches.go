package store

// BatchRow says that a row of a table has started a thread. Row is a hash of its values, Content of its file's bytes
// and Place of where that file lay.
type BatchRow struct{ Row, Thread, Content, Place string }

// BatchRow returns the latest start of a row.
func (tx *Tx) BatchRow(row string) (BatchRow, bool) {
	return first(list(tx, func(r *BatchRow) []any { return []any{&r.Row, &r.Thread, &r.Content, &r.Place} },
		"SELECT row, thread, content, place FROM batch_rows WHERE row = ?", row))
}

// SaveBatchRow notes a start of a row.
func (tx *Tx) SaveBatchRow(r BatchRow) {
	tx.exec("INSERT OR REPLACE INTO batch_rows VALUES (?, ?, ?, ?)", r.Row, r.Thread, r.Content, r.Place)
}
