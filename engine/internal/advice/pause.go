package advice

import (
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// The approximate work of each step, in units of visiting one index entry.
const (
	unitsPerPause   = 4096
	unitsPerRequest = unitsPerPause
	unitsPerPut     = 32
)

// countWork adds units to the work done, and pauses once that reaches unitsPerPause.
func (a *Advisor) countWork(units int) {
	a.workUnits += units
	if a.workUnits >= unitsPerPause && a.pause != nil {
		a.workUnits = 0
		a.pause()
	}
}

// walkIndex is like ix.Walk, and counts each entry as work.
func (a *Advisor) walkIndex(ix *store.Index, keyRange key.Range, visit func(*store.Entry) bool) {
	ix.Walk(keyRange, func(entry *store.Entry) bool {
		a.countWork(1)
		return visit(entry)
	})
}
