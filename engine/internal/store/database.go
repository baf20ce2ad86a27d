package store

import "github.com/dynascope/dynascope/engine/internal/schema"

// Limits holds the sizes at which partitions split and requests are rejected.
type Limits struct {
	PartitionBytes      int `json:"partitionBytes"`
	ItemCollectionBytes int `json:"itemCollectionBytes"`
	// InitialPartitions is the partition count of a new table or GSI, or 0 to derive the count from its throughput.
	InitialPartitions int `json:"initialPartitions"`
	// StoredBytes is the maximum of Database.StoredBytes, or 0 for no limit.
	StoredBytes int `json:"storedBytes"`
	Tables      int `json:"tables"`
}

// DefaultLimits are DynamoDB's limits.
var DefaultLimits = Limits{PartitionBytes: 10 << 30, ItemCollectionBytes: 10 << 30, Tables: 2500}

// Settings selects the production behaviors that the database simulates.
type Settings struct {
	// Throttle rejects requests that exceed the available capacity.
	Throttle bool
	// LagMs is the delay before a write reaches the replicas and GSIs.
	LagMs int64
	// Hold keeps writes from reaching the replicas and GSIs until FlushPendingWrites is called.
	Hold bool
	// TableChangeMs is how long the creation or a change of a table stays in progress.
	TableChangeMs int64
	// TTLDelayMs is how long an expired item is kept after the latest of its expiry, its last write and the activation of
	// time to live.
	TTLDelayMs int64
	// TTLIgnoresRealTime counts only the time that Advance adds toward TTLDelayMs.
	TTLIgnoresRealTime bool
	Limits             Limits
}

// DisableThrottlingAndLag prepares s for a copy on which requests are checked or measured. It keeps the time to live
// settings, so that the copy has the same expired items.
func (s *Settings) DisableThrottlingAndLag() { s.Throttle, s.LagMs, s.Hold = false, 0, false }

// Database is a set of tables with a clock and settings.
type Database struct {
	Settings Settings
	// Now is the current time in epoch milliseconds. The caller advances it, and only RestoreCheckpoint may decrease it.
	Now int64
	// Seed is an input to the IDs of new tables.
	Seed int64
	// IsMemoryFull, if not nil, is called periodically as the data grows. While it returns true, writes that add data fail.
	IsMemoryFull func() bool
	// IsHeapExhausted, if not nil, is called periodically as a request allocates. If it returns true, the request fails.
	IsHeapExhausted func() bool
	// Recording, if not nil, collects the capacity that requests consume.
	Recording *Recording

	state state
	// steps holds the most recent intervals that Advance skipped, oldest first. Its elements are never modified.
	steps []clockStep
	// advancedMs is the part of Now that Advance has added.
	advancedMs int64
	// sequence is the last number assigned to a revision or stream record. Undo does not restore it, so no number is reused.
	sequence int64
	// bytesSinceMemoryCheck is the number of bytes added since IsMemoryFull last returned false.
	bytesSinceMemoryCheck int
	// bytesSinceHeapCheck is the estimated allocation since IsHeapExhausted was last called.
	bytesSinceHeapCheck int
	// beforeBulk is the rollback point of the bulk change in progress, or nil if there is none.
	beforeBulk *historyEntry
	history    history
	// checkpoint is nil until SaveCheckpoint is called.
	checkpoint *checkpoint
	// saver is nil unless the database has a store.
	saver *saver
}

// New returns an empty database whose clock is set to now.
func New(now int64) *Database {
	db := &Database{Now: now, Settings: Settings{TTLDelayMs: DefaultTTLDelayMs, Limits: DefaultLimits}, state: state{owner: new(ownerToken)}}
	db.addTable(metadataDefinition)
	return db
}

// Copy returns an independent database with the same contents, clock, settings and checkpoint, but no store and no undo history.
func (db *Database) Copy() *Database {
	return &Database{
		Settings: db.Settings, Now: db.Now, Seed: db.Seed, IsMemoryFull: db.IsMemoryFull, IsHeapExhausted: db.IsHeapExhausted,
		state: db.state.fork(), steps: db.steps, advancedMs: db.advancedMs, sequence: db.sequence, checkpoint: db.checkpoint,
	}
}

// Definitions returns the definition of every table that is not hidden, sorted by name.
//
//go:noinline
func (db *Database) Definitions() []*schema.Table {
	definitions := make([]*schema.Table, 0, len(db.state.tables))
	for _, t := range db.state.listUserTables() {
		definitions = append(definitions, t.Definition)
	}
	return definitions
}

// Revision returns a number that changes whenever a table, an item or metadata changes.
func (db *Database) Revision() int64 { return db.state.revision }

// DataRevision is like Revision, but ignores changes to metadata.
func (db *Database) DataRevision() (sum int64) {
	for _, t := range db.state.listUserTables() {
		sum += t.itemsRevision + t.layoutRevision
	}
	return sum
}

// DataVersion identifies the state of the tables and their items. It is a hash of the tables' revisions, whose sum can
// be the same for different data after a table is dropped or a step is undone. It fits in a float64 exactly.
func (db *Database) DataVersion() int64 {
	const fnvPrime = 0x100000001b3
	var hash int64
	for _, t := range db.state.listUserTables() {
		hash = (hash ^ t.layoutRevision) * fnvPrime
		hash = (hash ^ t.itemsRevision) * fnvPrime
	}
	return hash & (1<<53 - 1)
}

// StoredBytes returns the size of all items and metadata, plus the 100 bytes that DynamoDB bills for each item and
// index entry.
func (db *Database) StoredBytes() int { return db.state.storedBytes }

// advanceRevision assigns the next sequence number to the current state and returns it.
func (db *Database) advanceRevision() int64 {
	db.sequence++
	db.state.revision = db.sequence
	return db.sequence
}

// BeginBulk starts a bulk change: an atomic series of requests that are not throttled, delayed or written to streams.
// It returns false, and does nothing, if a bulk change is already in progress.
func (db *Database) BeginBulk() bool {
	if db.beforeBulk != nil {
		return false
	}
	db.beforeBulk = &historyEntry{state: db.state.fork(), replacedBytes: db.history.replacedBytes}
	return true
}

// InBulk reports whether a bulk change is in progress.
func (db *Database) InBulk() bool { return db.beforeBulk != nil }

// EndBulk ends the bulk change, if there is one. Unless commit is true, it discards all changes since BeginBulk.
func (db *Database) EndBulk(commit bool) {
	if db.beforeBulk != nil && !commit {
		db.state = db.beforeBulk.state
		db.history.replacedBytes = db.beforeBulk.replacedBytes
	}
	db.beforeBulk = nil
}
