package engine

import (
	"cmp"
	"fmt"
	"time"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// Settings select the production behavior that a database simulates. With the zero value, no request is throttled and
// every read sees the latest write. Durations are rounded up to milliseconds.
type Settings struct {
	// Throttle rejects requests that exceed the capacity of a table, an index or a partition.
	Throttle bool
	// Lag is how long a write takes to reach GSIs and eventually consistent reads.
	Lag time.Duration
	// TableChangeDelay is how long a table stays CREATING or UPDATING.
	TableChangeDelay time.Duration
	// TTLDelay is how long an expired item stays readable. If it is zero, the delay is 48 hours. If it is negative, an item
	// is deleted as soon as it expires.
	TTLDelay time.Duration
	// PartitionBytes is the size above which a partition splits. If it is zero, the size is DynamoDB's 10 GB.
	PartitionBytes int
	// ItemCollectionBytes is the maximum size of one partition key's items in a table with an LSI. If it is zero, the
	// maximum is DynamoDB's 10 GB.
	ItemCollectionBytes int
	// MaxStoredBytes, if not zero, is the size of the stored data above which writes are rejected.
	MaxStoredBytes int
}

func (s Settings) toCore() core.Settings {
	ttlDelay := max(cmp.Or(s.TTLDelay, store.DefaultTTLDelayMs*time.Millisecond), 0)
	return core.Settings{
		Throttle:      &s.Throttle,
		LagMs:         toMilliseconds(s.Lag),
		TableChangeMs: toMilliseconds(s.TableChangeDelay),
		TTLDelayMs:    toMilliseconds(ttlDelay),
		Limits: core.LimitSettings{
			PartitionBytes:      new(float64(s.PartitionBytes)),
			ItemCollectionBytes: new(float64(s.ItemCollectionBytes)),
			StoredBytes:         new(float64(s.MaxStoredBytes)),
		},
	}
}

func toMilliseconds(duration time.Duration) *float64 {
	// The whole milliseconds are converted separately, because a float64 cannot hold 105 days of nanoseconds exactly.
	return new(float64(duration/time.Millisecond) + float64(duration%time.Millisecond)/float64(time.Millisecond))
}

// Configure replaces all the settings. If one is out of range, it returns an error and changes none.
func (db *DB) Configure(settings Settings) error {
	return db.update(func(database *core.DB) (core.Status, error) { return database.Configure(settings.toCore()) })
}

// Now returns the time of the database's clock, in UTC.
func (db *DB) Now() time.Time {
	database := db.lock()
	defer db.unlock()
	return time.UnixMilli(database.Now()).UTC()
}

// Advance moves the clock forward, whether it is manual or follows the wall clock. It fails if duration is negative or
// longer than 100 years.
func (db *DB) Advance(duration time.Duration) error {
	request := core.Duration{Ms: toMilliseconds(duration)}
	if err := db.update(func(database *core.DB) (core.Status, error) { return database.Advance(request) }); err != nil {
		return fmt.Errorf("advance the clock by %v: %w", duration, err)
	}
	return nil
}
