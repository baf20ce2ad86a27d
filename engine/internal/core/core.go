// Package core is an in-memory implementation of DynamoDB that traces each request. It is deterministic: it has no
// goroutines, timers or randomness of its own.
//
// A DB holds tables. A table holds items in indexes: its primary index, its LSIs and its GSIs, each a B-tree in
// DynamoDB's order. A partition is a key range of such a tree, with counters and token buckets. An LSI shares the
// table's partitions, and a GSI has its own.
//
// Every DynamoDB operation goes through DB.Call as JSON, and can return a trace: the partitions it accessed and the
// breakdown of its consumed capacity. The other methods inspect and analyze tables, advance the clock, and copy, undo
// and save the database.
//
// Caveats: a DB and all its copies must be used from one goroutine at a time. The byte slices that Call and NextChunk
// return belong to the engine and are valid until its next use. The clock advances only when Tick or Advance is called.
package core

import (
	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/generate"
	"github.com/dynascope/dynascope/engine/internal/recording"
	"github.com/dynascope/dynascope/engine/internal/simulate"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// Options are the options that cannot change after a database is opened.
type Options struct {
	// StartTime is the initial time of the clock, in epoch milliseconds. In JavaScript the default is the current time.
	StartTime int64 `js:"startTime" ts:",optional"`
	Seed      int64 `js:"seed" ts:",optional"`
	// UndoBytes is the maximum size of the replaced data that the undo history retains. The default, 0, disables undo.
	UndoBytes int `js:"undoBytes" ts:",optional"`
}

// OpenRequest is the options and the initial settings of a new database.
type OpenRequest struct {
	Options
	Settings
}

// Engine opens databases, which share its buffers. The zero Engine is ready to use.
type Engine struct {
	// IsMemoryFull is an optional callback that is polled as data grows. While it returns true, writes that add data
	// are rejected.
	IsMemoryFull func() bool
	// IsHeapExhausted is an optional callback for a heap of a fixed size. It is polled as a write, a backfill or a restore
	// allocates. If it returns true, that request is rolled back and fails with MemoryLimitExceededException.
	IsHeapExhausted func() bool

	server      api.Server
	marshaler   wire.Marshaler
	traceBuffer []byte
	event       recording.Event
}

// DB is one database.
type DB struct {
	// PauseAnalysis is an optional callback that Advise and Review call after every few milliseconds of work. Until it
	// returns, any database of the engine may be used.
	PauseAnalysis func()

	engine          *Engine
	data            *store.Database
	clock           clock
	faults          fault.Queue
	recordings      recordings
	restorer        *store.Restorer
	simulation      *simulate.Run
	patternChecks   patternChecks
	entityGenerator *generate.EntityGenerator
}

// Open creates an empty database.
func (e *Engine) Open(options Options) *DB {
	data := store.New(options.StartTime)
	data.Seed = options.Seed
	data.IsMemoryFull = e.IsMemoryFull
	data.IsHeapExhausted = e.IsHeapExhausted
	data.ResetHistory(options.UndoBytes)
	return &DB{engine: e, data: data}
}

// SetResponseBuffer makes Call write each response that fits to buffer, instead of to a buffer that grows. The request may
// be in buffer too, after its first byte.
func (e *Engine) SetResponseBuffer(buffer []byte) { e.server.ResponseBuffer = buffer }

// Copy returns an independent database with the same contents, clock, settings and checkpoint, and no store, faults or undo
// history. It takes constant time in the number of items.
func (db *DB) Copy() *DB { return &DB{engine: db.engine, data: db.data.Copy(), clock: db.clock} }

// Response is the result of an operation.
type Response struct {
	// Status and Body are those of DynamoDB's HTTP response.
	Status int
	Body   []byte
	// Trace is the trace as JSON, or nil if none was requested.
	Trace []byte
}

// Call executes a DynamoDB operation with the JSON body request, and records a trace if withTrace is set. If the
// operation fails, the tables are unchanged.
func (db *DB) Call(operation string, request []byte, withTrace bool) Response {
	return db.CallWithOptions(operation, request, CallOptions{WithTrace: withTrace})
}

// CallOptions holds the optional parts of a call.
type CallOptions struct {
	// Region is the one that the request was signed for. The ARN of a table that it creates has that Region.
	Region    string
	WithTrace bool
	// PacksItems selects the packed form of a page of items, which wire.ResponseWriter describes.
	PacksItems bool
	// Recorder receives the request, unless it is nil. Several databases may share one.
	Recorder *recording.Recorder
}

// CallWithOptions is the general form of Call.
func (db *DB) CallWithOptions(operation string, request []byte, options CallOptions) Response {
	call := api.Request{Operation: operation, Body: request, Region: options.Region, PacksItems: options.PacksItems, Faults: &db.faults}
	if options.WithTrace {
		call.Trace = &trace.Trace{}
	}
	if (options.Recorder != nil || len(db.recordings.started) > 0) && !db.data.InBulk() {
		call.Event = &db.engine.event
	}
	result := db.engine.server.Call(db.data, call)
	if call.Event != nil {
		db.recordings.addEvent(call.Event, options.Recorder)
		call.Event.Reset()
	}
	response := Response{Status: result.Status, Body: result.Body}
	if options.WithTrace {
		db.engine.traceBuffer = db.engine.marshaler.Marshal(db.engine.traceBuffer[:0], call.Trace)
		response.Trace = db.engine.traceBuffer
	}
	return response
}

// runRequest runs fn as one store request, for the methods that do not go through Call. If fn fails or panics, its
// changes are rolled back.
func (db *DB) runRequest(fn func(*store.Request) error) error {
	var r store.Request
	return r.Do(db.data, nil, func() error { return fn(&r) })
}

// Error is the error of every method. Its Name is that of an exception, such as ValidationException.
type Error = apierror.Error

// AppendJSON appends value, the result of any method, to dst as the JSON that jsbridge/contract describes.
func AppendJSON(dst []byte, value any) []byte { return wire.Marshal(dst, value) }

// DecodeJSON reads the argument of a method from JSON text into the value that target points to.
func DecodeJSON(text []byte, target any) error { return wire.Unmarshal(text, target) }

// NewPanicError converts panicValue, as returned by recover, to an Error.
func NewPanicError(panicValue any) *Error { return apierror.FromPanic(panicValue) }
