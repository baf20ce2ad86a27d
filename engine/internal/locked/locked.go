// Package locked adapts a core.DB to a native program, which has goroutines and a wall clock. It lets packages engine
// and server share a database without exporting its buffers. The wasm binary does not link it.
package locked

import (
	"sync"
	"time"

	"github.com/dynascope/dynascope/engine/internal/core"
)

// DB is a core.DB and the mutex that guards it. Copies share the mutex, because they share their core.Engine's buffers
// and the copy-on-write parts of their tables.
type DB struct {
	mutex *sync.Mutex
	core  *core.DB
}

// New returns a DB that owns database, whose clock starts to run at the first Lock. No other DB may have the same
// core.Engine.
func New(database *core.DB) *DB { return &DB{new(sync.Mutex), database} }

// Lock locks db and brings its clock up to date. The result, and any buffer that it returns, is valid until Unlock.
func (db *DB) Lock() *core.DB {
	db.mutex.Lock()
	db.core.Tick(time.Now().UnixMilli())
	return db.core
}

// Unlock unlocks db.
func (db *DB) Unlock() { db.mutex.Unlock() }

// Copy returns a DB for a copy of the database.
func (db *DB) Copy() *DB {
	database := db.Lock()
	defer db.Unlock()
	return &DB{db.mutex, database.Copy()}
}
