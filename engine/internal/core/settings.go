package core

import (
	"cmp"
	"math"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// Limits are the sizes at which partitions split and writes are rejected.
type Limits = store.Limits

// ClockMode selects what advances the database's clock.
type ClockMode string

// The clock modes.
const (
	// RealClock follows the wall clock.
	RealClock ClockMode = "real"
	// ManualClock moves only through `advance`.
	ManualClock ClockMode = "manual"
)

// LimitSettings changes limits. A member that is omitted keeps its value, and 0 restores its default.
type LimitSettings struct {
	// PartitionBytes is the size above which a partition splits. It is 10 GB in DynamoDB.
	PartitionBytes *float64 `js:"partitionBytes"`
	// ItemCollectionBytes is the maximum size of one partition key's items in a table with an LSI. It is 10 GB in DynamoDB.
	ItemCollectionBytes *float64 `js:"itemCollectionBytes"`
	// InitialPartitions is the partition count of a new table or GSI, instead of the count for its billing mode.
	InitialPartitions *float64 `js:"initialPartitions"`
	// StoredBytes is the maximum size of the stored data. A write that would exceed it is rejected.
	StoredBytes *float64 `js:"storedBytes"`
	Tables      *float64 `js:"tables"`
}

// Settings changes the settings that it specifies, and leaves the others as they are.
type Settings struct {
	Clock    *ClockMode `js:"clock"`
	Throttle *bool      `js:"throttle"`
	// LagMs is how long GSIs and eventually consistent reads trail a write.
	LagMs *float64 `js:"lagMs"`
	// Hold keeps writes pending, regardless of the clock, until it is switched off again.
	Hold *bool `js:"hold"`
	// TableChangeMs is how long a table stays CREATING or UPDATING, and rejects a conflicting change.
	TableChangeMs *float64 `js:"tableChangeMs"`
	// TTLDelayMs is how long an expired item stays in its table, counted from the latest of its expiry, its last write and
	// the activation of time to live. The default is 48 hours, and 0 deletes the item at once.
	TTLDelayMs *float64 `js:"ttlDelayMs"`
	// TTLClock selects the time that counts toward `ttlDelayMs`. With "manual", only `advance` does, so real time makes
	// items expire but never deletes them.
	TTLClock *ClockMode    `js:"ttlClock"`
	Limits   LimitSettings `js:"limits" ts:",optional"`
}

// Status is the settings, and the state of the database as a whole.
type Status struct {
	Throttle      bool      `json:"throttle"`
	LagMs         int64     `json:"lagMs"`
	Hold          bool      `json:"hold"`
	Limits        Limits    `json:"limits" ts:"Required<Limits>"`
	Clock         ClockMode `json:"clock"`
	Now           int64     `json:"now"`
	TTLDelayMs    int64     `json:"ttlDelayMs"`
	TTLClock      ClockMode `json:"ttlClock"`
	TableChangeMs int64     `json:"tableChangeMs"`
	// Scaled is set if a size limit or the partition count differs from DynamoDB's.
	Scaled       bool `json:"scaled"`
	StoredBytes  int  `json:"storedBytes"`
	PendingCount int  `json:"pendingCount"`
	// BackupCount is the number of on-demand backups and system backups. It is omitted if there are none.
	BackupCount int  `json:"backupCount,omitzero"`
	CanUndo     bool `json:"canUndo"`
	CanRedo     bool `json:"canRedo"`
	// UndoName and RedoName are the names that the next steps to undo and redo were given when they ended.
	UndoName string `json:"undoName,omitzero"`
	RedoName string `json:"redoName,omitzero"`
	// Revision changes whenever a table, an item or a document does.
	Revision int64 `json:"revision"`
	// DataRevision changes whenever a table or an item does.
	DataRevision int64 `json:"dataRevision"`
	// DataVersion identifies the tables and their items. Unlike DataRevision, it differs between any two states, even
	// across a deleted table or an undo.
	DataVersion int64 `json:"dataVersion"`
	// Faults lists the injected faults that have not run out, oldest first. It is omitted if there are none.
	Faults []fault.Fault `json:"faults,omitzero"`
	// HasCheckpoint is omitted until a checkpoint is saved.
	HasCheckpoint bool `json:"hasCheckpoint,omitzero"`
}

// maxDurationMs is the maximum of every duration setting, and of a clock advance. At 100 years, sums of times cannot overflow.
const maxDurationMs = 100 * 365 * 24 * 60 * 60 * 1000

// Configure applies the specified settings atomically: if one is invalid, none changes.
func (db *DB) Configure(change Settings) (Status, error) {
	next, defaults := db.data.Settings, store.DefaultLimits
	lag, tableChange, ttlDelay := int(next.LagMs), int(next.TableChangeMs), int(next.TTLDelayMs)
	for _, field := range []struct {
		name                   string
		requested              *float64
		setting                *int
		defaultValue, maxValue int
	}{
		{"lagMs", change.LagMs, &lag, 0, maxDurationMs},
		{"tableChangeMs", change.TableChangeMs, &tableChange, 0, maxDurationMs},
		{"ttlDelayMs", change.TTLDelayMs, &ttlDelay, 0, maxDurationMs},
		{"limits.partitionBytes", change.Limits.PartitionBytes, &next.Limits.PartitionBytes, defaults.PartitionBytes, 1 << 50},
		{"limits.itemCollectionBytes", change.Limits.ItemCollectionBytes, &next.Limits.ItemCollectionBytes, defaults.ItemCollectionBytes, 1 << 50},
		{"limits.initialPartitions", change.Limits.InitialPartitions, &next.Limits.InitialPartitions, 0, partition.MaxPartitions},
		{"limits.storedBytes", change.Limits.StoredBytes, &next.Limits.StoredBytes, 0, 1 << 50},
		{"limits.tables", change.Limits.Tables, &next.Limits.Tables, defaults.Tables, defaults.Tables},
	} {
		if field.requested == nil {
			continue
		}
		if err := checkRange(field.name, *field.requested, field.maxValue); err != nil {
			return Status{}, err
		}
		*field.setting = cmp.Or(int(math.Ceil(*field.requested)), field.defaultValue)
	}
	if err := db.data.CheckInitialPartitions(next.Limits.InitialPartitions); err != nil {
		return Status{}, err
	}
	isClockManual := db.clock.manual
	if err := applyClockMode("clock", change.Clock, &isClockManual); err != nil {
		return Status{}, err
	}
	if err := applyClockMode("ttlClock", change.TTLClock, &next.TTLIgnoresRealTime); err != nil {
		return Status{}, err
	}
	db.clock.manual = isClockManual
	next.LagMs = int64(lag)
	next.TableChangeMs = int64(tableChange)
	next.TTLDelayMs = int64(ttlDelay)
	next.Throttle = *cmp.Or(change.Throttle, &next.Throttle)
	next.Hold = *cmp.Or(change.Hold, &next.Hold)
	db.data.Settings = next
	return db.runAndGetStatus(func(r *store.Request) error {
		r.SplitOversized()
		return nil
	})
}

// applyClockMode sets *isManual from requested, unless that is nil. It returns a validation error that names the setting
// name if requested is not a clock mode.
func applyClockMode(name string, requested *ClockMode, isManual *bool) error {
	if requested == nil {
		return nil
	}
	if *requested != RealClock && *requested != ManualClock {
		return apierror.Validation(name + ` must be "real" or "manual"`)
	}
	*isManual = *requested == ManualClock
	return nil
}

func toClockMode(isManual bool) ClockMode {
	if isManual {
		return ManualClock
	}
	return RealClock
}

// checkRange returns a validation error that names the parameter name unless value is from 0 to maxValue.
func checkRange(name string, value float64, maxValue int) error {
	if value >= 0 && value <= float64(maxValue) {
		return nil
	}
	return apierror.Validation(name + " must be a number from 0 to " + strconv.Itoa(maxValue))
}

// Status returns the current settings and state of the database.
func (db *DB) Status() (Status, error) {
	return db.runAndGetStatus(func(*store.Request) error { return nil })
}

// runAndGetStatus runs fn as one store request, and returns the resulting status.
func (db *DB) runAndGetStatus(fn func(*store.Request) error) (status Status, err error) {
	err = db.runRequest(func(r *store.Request) error {
		if err := fn(r); err != nil {
			return err
		}
		for _, t := range r.OpenTables() {
			status.PendingCount += t.PendingCount()
		}
		// These two limits bound memory use, so they do not count as scaling.
		limits := r.Settings.Limits
		limits.StoredBytes, limits.Tables = store.DefaultLimits.StoredBytes, store.DefaultLimits.Tables
		status.Scaled = limits != store.DefaultLimits
		status.Throttle = r.Settings.Throttle
		status.LagMs = r.Settings.LagMs
		status.Hold = r.Settings.Hold
		status.TableChangeMs = r.Settings.TableChangeMs
		status.Limits = r.Settings.Limits
		status.Now = r.Now
		status.StoredBytes = r.StoredBytes()
		status.BackupCount = r.CountBackups()
		status.CanUndo, status.CanRedo = r.CanUndo(), r.CanRedo()
		status.UndoName, status.RedoName = r.StepNames()
		status.Revision, status.DataRevision = r.Revision(), r.DataRevision()
		status.DataVersion = r.DataVersion()
		status.Faults = db.faults.List()
		status.HasCheckpoint = r.HasCheckpoint()
		status.Clock = toClockMode(db.clock.manual)
		status.TTLDelayMs = r.Settings.TTLDelayMs
		status.TTLClock = toClockMode(r.Settings.TTLIgnoresRealTime)
		return nil
	})
	return status, err
}
