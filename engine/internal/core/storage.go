package core

import "github.com/dynascope/dynascope/engine/internal/store"

// Restore reads the next chunk of a store. Chunks may be split at any byte. Nothing takes effect until FinishRestore.
func (db *DB) Restore(chunk []byte) error { return db.ensureRestorer().Read(chunk) }

// ensureRestorer returns the restorer in progress, creating it on first use.
func (db *DB) ensureRestorer() *store.Restorer {
	if db.restorer == nil {
		db.restorer = store.NewRestorer(db.data)
	}
	return db.restorer
}

// RestoreRequest is what a store knows about its bytes, apart from their contents.
type RestoreRequest struct {
	// CommittedBytes is the length up to which the store is known to consist of complete commits.
	CommittedBytes int `js:"committedBytes" ts:",optional"`
	// IsSeed is set if the bytes are only the initial contents. The database then has no store, and saves a checkpoint.
	IsSeed bool `js:"isSeed" ts:",optional"`
}

// RestoreResult describes the state of the store that was read.
type RestoreResult struct {
	// ValidBytes is the offset at which the last complete commit ends.
	ValidBytes int `json:"validBytes"`
	// HasTornTail is set if the remains of an interrupted write follow. They must be removed before the next append.
	HasTornTail bool `json:"hasTornTail"`
}

// FinishRestore replaces the database's contents with the restored data, and starts recording changes for the store. If
// no bytes were read, the store is new and the contents are kept.
func (db *DB) FinishRestore(request RestoreRequest) (RestoreResult, error) {
	validBytes, hasTornTail, err := db.ensureRestorer().Finish(db.data, request.CommittedBytes)
	db.restorer = nil
	if err == nil && request.IsSeed {
		db.data.DetachStore()
		err = db.data.SaveCheckpoint()
	}
	return RestoreResult{validBytes, hasTornTail}, err
}

// EstimateMemoryBytes returns the approximate heap that the database uses between requests, without its undo history
// and its checkpoint.
func (db *DB) EstimateMemoryBytes() (int, error) {
	return db.data.EstimateMemoryBytes() + db.recordings.estimateMemoryBytes(), nil
}

// HasUnsavedChanges reports whether the database has changes that are not in the store.
func (db *DB) HasUnsavedChanges() bool { return db.data.HasUnsavedChanges() }

// SaveRequest is the options of a save.
type SaveRequest struct {
	// Snapshot forces a snapshot. Otherwise the engine writes one only when the log is larger than the data.
	Snapshot bool `js:"snapshot" ts:",optional"`
}

// SaveKind tells the caller how to store the bytes of a save.
type SaveKind string

// The kinds of save.
const (
	SaveNothing SaveKind = store.SaveNothing
	// SaveLog is appended to the store.
	SaveLog SaveKind = store.SaveLog
	// SaveSnapshot replaces the store's contents.
	SaveSnapshot SaveKind = store.SaveSnapshot
)

// SaveInfo describes a save that has been started.
type SaveInfo struct {
	Kind SaveKind `json:"kind"`
	// HasEdits is false if the save holds only side effects of reading, such as the deletion of expired items.
	HasEdits bool `json:"hasEdits"`
}

// StartSave prepares the bytes for the store, to be read with NextChunk.
func (db *DB) StartSave(request SaveRequest) (SaveInfo, error) {
	return SaveInfo{SaveKind(db.data.StartSave(request.Snapshot)), db.data.HasUnsavedEdits()}, nil
}

// RetrySave restarts a save that the store has rejected as the other kind, or returns SaveNothing if that is impossible.
func (db *DB) RetrySave() (SaveInfo, error) {
	return SaveInfo{SaveKind(db.data.RetrySave()), db.data.HasUnsavedEdits()}, nil
}

// NextChunk returns the next chunk of the save, at most 1 MB. It returns an empty slice after the last chunk.
func (db *DB) NextChunk() []byte { return db.data.NextChunk() }

// SaveResult reports whether a save was written to the store.
type SaveResult struct {
	Stored bool `js:"stored"`
}

// FinishSave ends a save. If it was not stored, the database rolls back to the last saved state.
func (db *DB) FinishSave(result SaveResult) { db.data.FinishSave(result.Stored) }

// EncodeClosingHeader returns the bytes with which to overwrite the start of the store before closing it, so that a later
// truncation is reported. The result is empty if there is nothing to write.
func (db *DB) EncodeClosingHeader() ([]int, error) {
	var header []int
	for _, value := range db.data.EncodeClosingHeader() {
		header = append(header, int(value))
	}
	return header, nil
}
