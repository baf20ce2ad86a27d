package store

import "slices"

// maxClockSteps limits Database.steps. Discarding the oldest step can only postpone a deletion.
const maxClockSteps = 256

// clockStep is an interval of time that Advance skipped.
type clockStep struct{ from, to int64 }

// Advance moves the clock forward by ms. Unlike an assignment to Now, it counts toward Settings.TTLDelayMs even if
// Settings.TTLIgnoresRealTime is set.
func (db *Database) Advance(ms int64) {
	if ms == 0 {
		return
	}
	step := clockStep{db.Now, db.Now + ms}
	earlier := db.steps
	if last := len(earlier) - 1; last >= 0 && earlier[last].to == step.from {
		step.from = earlier[last].from
		earlier = earlier[:last]
	} else if len(earlier) == maxClockSteps {
		earlier = earlier[1:]
	}
	// Clipping forces a new array, because copies of the database share the old one.
	db.steps = append(slices.Clip(earlier), step)
	db.Now = step.to
	db.advancedMs += ms
}

// computeDeletionCutoff returns the latest time since which Settings.TTLDelayMs has elapsed. An item is due for deletion
// if it expired, was written and had time to live enabled no later than cutoff. ok is false if there is no such time.
//
// If Settings.TTLIgnoresRealTime is set, only db.steps count as elapsed time. A step of one second therefore deletes no
// more after a week of real time than it would have before.
func (db *Database) computeDeletionCutoff() (cutoff int64, ok bool) {
	remainingMs := db.Settings.TTLDelayMs
	if !db.Settings.TTLIgnoresRealTime {
		return db.Now - remainingMs, true
	}
	for _, step := range slices.Backward(db.steps) {
		if step.to-step.from >= remainingMs {
			return step.to - remainingMs, true
		}
		remainingMs -= step.to - step.from
	}
	return 0, false
}
