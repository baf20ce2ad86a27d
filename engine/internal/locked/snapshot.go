package locked

import (
	"bytes"
	"io"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/storageformat"
)

// ReadSnapshot replaces the contents of database with the stored byte stream in snapshot, and saves a checkpoint.
func ReadSnapshot(database *core.DB, snapshot io.Reader) error {
	byteCount, err := io.Copy(restoreWriter{database}, snapshot)
	if err != nil {
		return err
	}
	if byteCount == 0 {
		return storageformat.NewCorruptionError("it has 0 bytes")
	}
	_, err = database.FinishRestore(core.RestoreRequest{IsSeed: true})
	return err
}

// restoreWriter passes the bytes written to it to core.DB.Restore.
type restoreWriter struct{ database *core.DB }

func (w restoreWriter) Write(chunk []byte) (int, error) {
	if err := w.database.Restore(chunk); err != nil {
		return 0, err
	}
	return len(chunk), nil
}

// WriteSnapshot writes the current contents of db to w. It does not hold the lock while it calls w.
func (db *DB) WriteSnapshot(w io.Writer) error {
	frozen := db.Copy()
	if err := frozen.startSnapshot(); err != nil {
		return err
	}
	for chunk := frozen.readChunk(); len(chunk) > 0; chunk = frozen.readChunk() {
		if _, err := w.Write(chunk); err != nil {
			return err
		}
	}
	return nil
}

// startSnapshot gives db an empty store, and starts the save of a snapshot to it.
func (db *DB) startSnapshot() error {
	database := db.Lock()
	defer db.Unlock()
	if _, err := database.FinishRestore(core.RestoreRequest{}); err != nil {
		return err
	}
	_, err := database.StartSave(core.SaveRequest{Snapshot: true})
	return err
}

func (db *DB) readChunk() []byte {
	database := db.Lock()
	defer db.Unlock()
	return bytes.Clone(database.NextChunk())
}
