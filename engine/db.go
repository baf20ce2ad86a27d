package engine

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/locked"
)

// DB is a database. Use [Open] to create one.
type DB locked.DB

// Options are the initial state of a database. The zero value is an empty database on the wall clock.
type Options struct {
	// Snapshot, if not nil, is read to its end for the initial tables and items. It is the output of [DB.WriteSnapshot] or
	// of snapshot() in JavaScript, or the file dynascope.data of a data directory, from this or any earlier release.
	// Its contents become the checkpoint.
	Snapshot io.Reader
	// StartTime is the initial time of the clock. If it is zero, the clock starts at the current time.
	StartTime time.Time
	// ManualClock stops the clock, so that only [DB.Advance] moves it.
	ManualClock bool
	// Seed determines the values that DynamoDB would choose at random, such as table IDs.
	Seed int64
	// Settings are the initial settings. [DB.Configure] replaces them.
	Settings Settings
}

// Open creates a database. It fails if a setting is out of range, or if options.Snapshot cannot be read.
func Open(options Options) (*DB, error) {
	if options.StartTime.IsZero() {
		options.StartTime = time.Now()
	}
	if options.StartTime.Unix() < 0 || options.StartTime.Year() > 9999 {
		return nil, fmt.Errorf("StartTime must be in the years 1970 to 9999, not %v", options.StartTime)
	}
	db := (*DB)(locked.New(new(core.Engine).Open(core.Options{StartTime: options.StartTime.UnixMilli(), Seed: options.Seed})))
	database := db.lock()
	defer db.unlock()
	if options.Snapshot != nil {
		if err := locked.ReadSnapshot(database, options.Snapshot); err != nil {
			return nil, fmt.Errorf("read the snapshot: %w", convertError(err))
		}
	}
	settings := options.Settings.toCore()
	if options.ManualClock {
		settings.Clock = new(core.ManualClock)
	}
	if _, err := database.Configure(settings); err != nil {
		return nil, convertError(err)
	}
	return db, nil
}

func (db *DB) lock() *core.DB { return (*locked.DB)(db).Lock() }
func (db *DB) unlock()        { (*locked.DB)(db).Unlock() }

// update runs method while db is locked.
func (db *DB) update(method func(*core.DB) (core.Status, error)) error {
	database := db.lock()
	defer db.unlock()
	_, err := method(database)
	return convertError(err)
}

// Call runs a DynamoDB or DynamoDB Streams operation, such as "PutItem". request and response are the JSON bodies of
// DynamoDB's HTTP API. If DynamoDB would respond with an error, err is an [*Error].
func (db *DB) Call(operation string, request []byte) (response []byte, err error) {
	return splitResponse(db.call(operation, request, false))
}

// CallWithTrace is like [DB.Call], and also returns the request's trace. A request that fails has a trace too, because it
// may have consumed capacity or been throttled.
func (db *DB) CallWithTrace(operation string, request []byte) (response []byte, trace *Trace, err error) {
	result := db.call(operation, request, true)
	if err := json.Unmarshal(result.Trace, &trace); err != nil {
		return nil, nil, fmt.Errorf("decode the trace of %s: %w", operation, err)
	}
	response, err = splitResponse(result)
	return response, trace, err
}

// call runs an operation, and copies its result out of the engine's buffers.
func (db *DB) call(operation string, request []byte, withTrace bool) core.Response {
	database := db.lock()
	defer db.unlock()
	result := database.Call(operation, request, withTrace)
	return core.Response{Status: result.Status, Body: bytes.Clone(result.Body), Trace: bytes.Clone(result.Trace)}
}

// splitResponse returns the body of a successful response, or the error of any other.
func splitResponse(response core.Response) ([]byte, error) {
	if response.Status != http.StatusOK {
		return nil, parseErrorResponse(response.Body)
	}
	return response.Body, nil
}

// Copy returns an independent database with the same tables, items, clock, settings and checkpoint, in a time that does not
// depend on the number of items. Faults and recordings are not copied. A database and its copies share one lock.
func (db *DB) Copy() *DB { return (*DB)((*locked.DB)(db).Copy()) }

// SaveCheckpoint keeps the current tables and items in memory, in place of the previous checkpoint. Its time does not depend
// on the number of items.
func (db *DB) SaveCheckpoint() error { return db.update((*core.DB).SaveCheckpoint) }

// RestoreCheckpoint returns to the checkpoint, which can be restored again. It also clears the faults and reverts each
// [DB.Advance] since the checkpoint. If there is none, it changes nothing and fails with a "CheckpointNotFoundException".
func (db *DB) RestoreCheckpoint() error { return db.update((*core.DB).RestoreCheckpoint) }

// WriteSnapshot writes the tables and items to w, for [Options.Snapshot]. It writes them as they were when it was called,
// and does not block requests while w does.
func (db *DB) WriteSnapshot(w io.Writer) error {
	return convertError((*locked.DB)(db).WriteSnapshot(w))
}
