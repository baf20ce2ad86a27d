package core

import (
	"cmp"
	"math"

	"github.com/dynascope/dynascope/engine/internal/store"
)

// clock converts wall-clock readings and calls of Advance into database time. If manual is set, it ignores the wall
// clock.
type clock struct {
	manual bool
	// lastWallMs is the latest time passed to Tick, or 0 before the first call.
	lastWallMs int64
	// fractionMs is the sub-millisecond remainder of earlier calls of Advance.
	fractionMs float64
}

// Tick advances the database's clock by the wall time elapsed since the previous call, unless the clock is manual.
// wallMs is in epoch milliseconds.
func (db *DB) Tick(wallMs int64) {
	if c := &db.clock; !c.manual && c.lastWallMs != 0 {
		db.data.Now += max(wallMs-c.lastWallMs, 0)
	}
	// If the wall clock moved backwards, keep the later reading so that the interval is not counted twice.
	db.clock.lastWallMs = max(wallMs, db.clock.lastWallMs)
}

// Now returns the time of the database's clock, in epoch milliseconds.
func (db *DB) Now() int64 { return db.data.Now }

// Duration is a length of time.
type Duration struct {
	Ms *float64 `js:"ms" ts:",required"`
}

// Advance moves the database's clock forward by `ms` milliseconds.
func (db *DB) Advance(duration Duration) (Status, error) {
	missing := math.NaN()
	ms := *cmp.Or(duration.Ms, &missing)
	if err := checkRange("ms", ms, maxDurationMs); err != nil {
		return Status{}, err
	}
	// Opening the tables starts the TTL delay of any that was restored without a start time, before the clock moves.
	if _, err := db.Status(); err != nil {
		return Status{}, err
	}
	wholeMs, fraction := math.Modf(ms + db.clock.fractionMs)
	db.data.Advance(int64(wholeMs))
	db.clock.fractionMs = fraction
	return db.Status()
}

// FlushRequest selects the oldest pending writes.
type FlushRequest struct {
	// Count is the number of writes. The default, 0, selects all of them.
	Count int `js:"count" ts:",optional"`
}

// FlushPendingWrites delivers the oldest pending writes immediately, even if they are not due or propagation is held.
func (db *DB) FlushPendingWrites(request FlushRequest) (Status, error) {
	return db.runAndGetStatus(func(r *store.Request) error {
		r.FlushPendingWrites(cmp.Or(request.Count, math.MaxInt))
		return nil
	})
}
