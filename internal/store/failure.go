package store

// Err returns the failure that has doomed the transaction, if any.
func (tx *Tx) Err() error { return tx.err }
