package core

// SaveCheckpoint keeps the current tables, items, streams and backups in memory, in place of the previous
// checkpoint. It takes constant time in the number of items.
func (db *DB) SaveCheckpoint() (Status, error) {
	if err := db.data.SaveCheckpoint(); err != nil {
		return Status{}, err
	}
	return db.Status()
}

// RestoreCheckpoint returns to the checkpoint, which can be restored again. It reverts the advances of the clock since then,
// clears the faults and the undo history, and keeps the settings and documents. If there is no checkpoint, it changes nothing
// and fails with CheckpointNotFoundException.
func (db *DB) RestoreCheckpoint() (Status, error) {
	if err := db.data.RestoreCheckpoint(); err != nil {
		return Status{}, err
	}
	db.clock.fractionMs = 0
	// A restore separates two tests, whose requests no batch could combine.
	db.recordings.endRuns()
	return db.ClearFaults()
}
