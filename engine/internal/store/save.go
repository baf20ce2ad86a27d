package store

import (
	"slices"

	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/storageformat"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// The record kinds of the storage format, with the content of each. Indexes and counters are not stored, but rebuilt
// from the items.
const (
	recordDropTable   = 'X' // the name of the table to drop
	recordTableLayout = 'T' // a packed tableLayout, which creates or redefines the table
	recordSelectTable = 'U' // the name of the table to which the following items and keys belong
	recordPutItem     = 'P' // an encoded item
	recordDeleteItem  = 'D' // an encoded key
	recordSequence    = 'S' // the packed Database.sequence
)

// tableLayout is everything that is stored for a table except its items.
type tableLayout struct {
	Definition schema.Table `store:"Definition"`
	// Bounds is parallel to Definition.Indexes. The element for an LSI is empty.
	Bounds [][]partition.Bound `store:"Bounds"`
	Splits []trace.Split       `store:"Splits"`
}

func (t *Table) layout() tableLayout {
	layout := tableLayout{Definition: *t.Definition, Bounds: make([][]partition.Bound, len(t.Indexes)), Splits: t.Splits}
	for i, ix := range t.Indexes {
		if ix.Kind != schema.Local {
			layout.Bounds[i] = ix.PartitionMap.Bounds()
		}
	}
	return layout
}

// The results of StartSave. The caller appends a log commit to the store, and replaces the store with a snapshot.
const (
	SaveNothing  = "nothing"
	SaveLog      = "log"
	SaveSnapshot = "snapshot"
)

// saver tracks how the database differs from its store. A log commit holds that difference, and a snapshot holds the
// difference from an empty database.
type saver struct {
	// stored is the state that the store holds.
	stored state
	// dirtyKeys maps a table name to the keys whose items may differ from those in latestState. It may hold duplicates.
	dirtyKeys map[string][]key.Key
	// header is the store's header, or the zero value if the store is empty.
	header storageformat.Header
	size   storeSize
	// active is the save in progress, or nil.
	active *saveJob
}

// saveJob serializes one commit incrementally, so that the whole commit is never in memory at once.
type saveJob struct {
	state state
	// dirtyKeys holds the keys whose items may differ between state and the store.
	dirtyKeys  map[string][]key.Key
	isSnapshot bool
	writer     storageformat.Writer
	tasks      []saveTask
	// writtenBytes is the total size of the chunks returned so far.
	writtenBytes int
}

// saveTask writes records until it has finished or the frame is full. If it returns false, it is called again for the
// next frame.
type saveTask func() (done bool)

// latestState returns the state that the store will hold once the save in progress, if any, has succeeded.
func (s *saver) latestState() *state {
	if s.active != nil {
		return &s.active.state
	}
	return &s.stored
}

// isSameTable reports whether a and b are versions of one table. A table that is dropped and recreated has a new ID.
func isSameTable(a, b *Table) bool { return a != nil && b != nil && a.Definition.ID == b.Definition.ID }

// markDirty records that the item of t with key k must be written by the next save. It does nothing if s is nil.
func (s *saver) markDirty(t *Table, k key.Key) {
	// A table that is not in the store is written in full, so its keys need no tracking.
	if s != nil && isSameTable(s.latestState().findTable(t.Name()), t) {
		s.dirtyKeys[t.Name()] = append(s.dirtyKeys[t.Name()], k)
	}
}

// markDifferencesDirty calls markDirty for each item that differs between the store and target, a state that is about to
// become current. It does nothing if s is nil.
func (s *saver) markDifferencesDirty(target *state) {
	if s == nil {
		return
	}
	for _, t := range target.tables {
		stored := s.latestState().findTable(t.Name())
		if isSameTable(stored, t) && stored.itemsRevision != t.itemsRevision {
			s.markChangedItemsDirty(stored, t)
		}
	}
}

// markChangedItemsDirty merges the entries of two versions of a table in key order, and calls markDirty for each entry that
// they do not share. Entries are immutable, so it compares pointers.
func (s *saver) markChangedItemsDirty(stored, t *Table) {
	var storedEntries []*Entry
	stored.Primary().Walk(key.All, func(entry *Entry) bool {
		storedEntries = append(storedEntries, entry)
		return true
	})
	t.Primary().Walk(key.All, func(entry *Entry) bool {
		for len(storedEntries) > 0 && storedEntries[0] != entry && storedEntries[0].Key <= entry.Key {
			s.markDirty(t, storedEntries[0].Key)
			storedEntries = storedEntries[1:]
		}
		if len(storedEntries) > 0 && storedEntries[0] == entry {
			storedEntries = storedEntries[1:]
		} else {
			s.markDirty(t, entry.Key)
		}
		return true
	})
	for _, entry := range storedEntries {
		s.markDirty(t, entry.Key)
	}
}

// DetachStore stops tracking changes for a store.
func (db *Database) DetachStore() { db.saver = nil }

// HasUnsavedChanges reports whether the database has a store and has changed since the last save. It returns false during
// a bulk change.
func (db *Database) HasUnsavedChanges() bool {
	return db.saver != nil && !db.InBulk() && db.state.revision != db.saver.stored.revision
}

// HasUnsavedEdits reports whether an unsaved change is one that the user requested. The other changes, such as expiries and
// splits, are side effects that any request can cause, and that a later request repeats if they are rolled back.
func (db *Database) HasUnsavedEdits() bool {
	return db.saver != nil && db.state.editRevision != db.saver.stored.editRevision
}

// StartSave begins a commit of the current state and returns SaveLog or SaveSnapshot. The caller then writes the result of
// NextChunk to the store until it is empty, and calls FinishSave. StartSave returns SaveNothing if there is no store, a
// bulk change is in progress, or nothing has changed and forceSnapshot is false.
func (db *Database) StartSave(forceSnapshot bool) string {
	s := db.saver
	if s == nil || db.InBulk() || !forceSnapshot && !db.HasUnsavedChanges() {
		return SaveNothing
	}
	isSnapshot := forceSnapshot || s.size.needsSnapshot(&s.stored, &db.state)
	job := &saveJob{state: db.state.fork(), dirtyKeys: s.dirtyKeys, isSnapshot: isSnapshot}
	s.dirtyKeys = map[string][]key.Key{}
	return db.startJob(job)
}

// RetrySave restarts the save in progress, which the store has rejected, as the other kind of commit, and returns that
// kind. A log commit may fit on a disk that has no space for a second copy of the data, and a snapshot may fit under a file
// size limit that the log has reached. RetrySave returns SaveNothing if the store is empty, which requires a snapshot.
func (db *Database) RetrySave() string {
	s := db.saver
	if s == nil || s.active == nil || s.size.totalBytes == 0 {
		return SaveNothing
	}
	failed := s.active
	if failed.isSnapshot {
		s.size.postponeSnapshot(&failed.state)
	}
	return db.startJob(&saveJob{state: failed.state, dirtyKeys: failed.dirtyKeys, isSnapshot: !failed.isSnapshot})
}

// startJob plans job, makes it the save in progress, and returns SaveLog or SaveSnapshot.
func (db *Database) startJob(job *saveJob) string {
	kind, base := SaveLog, &db.saver.stored
	if job.isSnapshot {
		kind, base = SaveSnapshot, &state{}
		job.writer.WriteHeader()
	}
	job.planTasks(base)
	job.addRecordTask(recordSequence, string(storageformat.Pack(db.sequence)))
	db.saver.active = job
	return kind
}

// planTasks schedules the records that transform base into job.state. A table that is not in base is written in full. For
// any other table, only the items in job.dirtyKeys are written.
func (job *saveJob) planTasks(base *state) {
	for i, t := range base.tables {
		if !job.state.sharesTable(i, t) && !isSameTable(job.state.findTable(t.Name()), t) {
			job.writer.WriteRecord(recordDropTable, t.Name())
		}
	}
	for i, t := range job.state.tables {
		if base.sharesTable(i, t) {
			continue
		}
		stored := base.findTable(t.Name())
		isNew := !isSameTable(stored, t)
		if (isNew || stored.layoutRevision != t.layoutRevision) && t.Definition != metadataDefinition {
			job.addRecordTask(recordTableLayout, string(storageformat.Pack(t.layout())))
		}
		if isNew {
			job.addRecordTask(recordSelectTable, t.Name())
			job.addAllItemsTask(t)
		} else if keys := job.dirtyKeys[t.Name()]; keys != nil {
			slices.Sort(keys)
			job.addRecordTask(recordSelectTable, t.Name())
			job.addDirtyItemsTask(t, slices.Compact(keys))
		}
	}
}

// sharesTable reports whether s.tables[index] is t itself, which proves without a search that t is unchanged in s.
func (s *state) sharesTable(index int, t *Table) bool {
	return index < len(s.tables) && s.tables[index] == t
}

// addRecordTask schedules a single record.
//
//go:noinline
func (job *saveJob) addRecordTask(kind byte, content string) {
	job.tasks = append(job.tasks, func() bool {
		job.writer.WriteRecord(kind, content)
		return true
	})
}

// addAllItemsTask schedules a put record for every item of t.
func (job *saveJob) addAllItemsTask(t *Table) {
	remaining := key.All
	job.tasks = append(job.tasks, func() bool {
		t.Primary().Walk(remaining, func(entry *Entry) bool {
			job.writer.WriteRecord(recordPutItem, string(entry.Item))
			if job.writer.IsFrameFull() {
				remaining.From = entry.Key.Next()
				return false
			}
			return true
		})
		return !job.writer.IsFrameFull()
	})
}

// addDirtyItemsTask schedules one record for each of keys: a put if t has an item with that key, and otherwise a delete.
func (job *saveJob) addDirtyItemsTask(t *Table, keys []key.Key) {
	job.tasks = append(job.tasks, func() bool {
		for len(keys) > 0 && !job.writer.IsFrameFull() {
			if item := t.PeekItem(keys[0]); item != "" {
				job.writer.WriteRecord(recordPutItem, string(item))
			} else {
				job.writer.WriteRecord(recordDeleteItem, string(keys[0]))
			}
			keys = keys[1:]
		}
		return len(keys) == 0
	})
}

// writeFrame runs tasks until the frame is full or no task remains, and then closes the frame.
func (job *saveJob) writeFrame() {
	for len(job.tasks) > 0 && !job.writer.IsFrameFull() {
		if done := job.tasks[0](); !done {
			break
		}
		job.tasks = job.tasks[1:]
	}
	job.writer.CloseFrame(len(job.tasks) == 0)
}

// NextChunk returns the next bytes of the save in progress, which are valid until the next call. The result is empty once
// the commit is complete, or if no save is in progress.
func (db *Database) NextChunk() []byte {
	if db.saver == nil || db.saver.active == nil {
		return nil
	}
	job := db.saver.active
	chunk := job.writer.TakeChunk()
	if len(chunk) == 0 && len(job.tasks) > 0 {
		job.writeFrame()
		chunk = job.writer.TakeChunk()
	}
	job.writtenBytes += len(chunk)
	return chunk
}

// FinishSave ends the save in progress. succeeded states whether the store accepted every chunk. If it is false, the
// store must be unchanged. The database then reverts to the last stored state, and its undo history is cleared.
func (db *Database) FinishSave(succeeded bool) {
	s := db.saver
	if s == nil || s.active == nil {
		return
	}
	job := s.active
	s.active = nil
	if !succeeded {
		db.state = s.stored.fork()
		s.dirtyKeys = map[string][]key.Key{}
		db.resumeFromStoredState()
		return
	}
	if job.isSnapshot {
		s.header = storageformat.Header{Version: storageformat.Version}
		s.size = storeSize{}
	}
	s.stored = job.state
	s.size.recordCommit(s.size.totalBytes+job.writtenBytes, &job.state)
}

// EncodeClosingHeader returns the header with which to overwrite that of the store before closing it. It records the
// store's length, so that a later truncation is not mistaken for an interrupted write. The result is nil if the stored
// header is up to date, or has a format version without that field.
func (db *Database) EncodeClosingHeader() []byte {
	s := db.saver
	if s == nil || s.header.Version != storageformat.Version || s.header.CommittedBytes == s.size.totalBytes {
		return nil
	}
	return storageformat.EncodeHeader(s.size.totalBytes)
}
