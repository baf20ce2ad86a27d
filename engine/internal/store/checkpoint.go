package store

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
)

// checkpoint is what SaveCheckpoint keeps. Its data is never modified, so copies of a database share it.
type checkpoint struct {
	state      state
	steps      []clockStep
	advancedMs int64
}

func newBulkInProgressError() error {
	return apierror.Validation("A checkpoint cannot be saved or restored while an all-or-nothing change is in progress.")
}

// SaveCheckpoint replaces the checkpoint with the current state. Its cost does not depend on the number of items.
func (db *Database) SaveCheckpoint() error {
	if db.InBulk() {
		return newBulkInProgressError()
	}
	db.checkpoint = &checkpoint{db.state.fork(), db.steps, db.advancedMs}
	return nil
}

// HasCheckpoint reports whether a checkpoint has been saved.
func (db *Database) HasCheckpoint() bool { return db.checkpoint != nil }

// RestoreCheckpoint returns to the state of the checkpoint, and subtracts from the clock what Advance has added since. It
// keeps the current documents, and clears the undo history, whose states could be ahead of the clock. Unless the database has
// a store, its cost does not depend on the number of items.
func (db *Database) RestoreCheckpoint() error {
	if db.InBulk() {
		return newBulkInProgressError()
	}
	saved := db.checkpoint
	if saved == nil {
		return apierror.New("CheckpointNotFoundException", "The database has no checkpoint to restore, and is unchanged. "+
			"Save one first. A checkpoint is kept in memory, and is lost when the database closes.")
	}
	previous := Request{Database: db.Copy()}
	db.replaceState(saved.state.fork())
	db.Now -= db.advancedMs - saved.advancedMs
	db.advancedMs = saved.advancedMs
	db.steps = saved.steps
	restored := Request{Database: db}
	restored.copyDocuments(&previous)
	db.ResetHistory(db.history.maxBytes)
	return nil
}

// copyDocuments stores each document of source that differs from that of r.
func (r *Request) copyDocuments(source *Request) {
	source.WalkMetadata(documentNamespace, "", func(name string, content attr.Value) bool {
		if r.LookupMetadata(documentNamespace, name) != content {
			r.SetMetadata(documentNamespace, name, content, 0)
		}
		return true
	})
}
