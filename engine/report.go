package engine

import (
	"encoding/json"
	"fmt"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/recording"
)

// RecordRequests calls work, and reports every request that db ran meanwhile, from any goroutine or through a server.
// Calls may nest and overlap. The memory that it uses grows with the shapes of the requests, not with their number.
func (db *DB) RecordRequests(work func()) (report *Report, err error) {
	started, err := db.startRecording()
	if err != nil {
		return nil, convertError(err)
	}
	// The recording also ends if work panics or calls runtime.Goexit, as testing.T.Fatal does.
	defer func() { report, err = db.stopRecording(started) }()
	work()
	return nil, nil
}

func (db *DB) startRecording() (core.Recording, error) {
	database := db.lock()
	defer db.unlock()
	return database.StartRecording()
}

func (db *DB) stopRecording(started core.Recording) (*Report, error) {
	database := db.lock()
	defer db.unlock()
	source, err := database.StopRecording(core.ReportRequest{ID: started.ID})
	if err != nil {
		return nil, convertError(err)
	}
	report := &Report{source: source}
	if err := json.Unmarshal(source.EncodeJSON(), report); err != nil {
		return nil, fmt.Errorf("decode the report: %w", err)
	}
	return report, nil
}

// Report summarizes the requests of a recording. It contains no attribute value.
type Report struct {
	// ReportVersion is the version of the format that [Report.JSON] writes.
	ReportVersion int `json:"reportVersion"`
	Totals
	// Groups has one element for each shape of request.
	Groups []Group `json:"groups"`
	// Findings are the patterns of use that cost more than they need to.
	Findings []Finding `json:"findings"`

	source recording.Report
}

// JSON returns the report as it was recorded, in the format that `dynascope check --baseline` compares.
func (r *Report) JSON() []byte { return r.source.EncodeJSON() }

// Markdown returns the report as it was recorded, as a document for a pull request.
func (r *Report) Markdown() []byte { return r.source.EncodeMarkdown() }

// Totals is the sum over a set of requests.
type Totals struct {
	// RequestCount includes failed requests. Each page and each retry is one request.
	RequestCount int     `json:"requestCount"`
	ErrorCount   int     `json:"errorCount"`
	ReadUnits    float64 `json:"readUnits"`
	WriteUnits   float64 `json:"writeUnits"`
	// VectorBytes is what vector indexes metered, in place of units.
	VectorBytes int `json:"vectorBytes,omitzero"`
	// ItemsRead counts the items that were evaluated, before any filter.
	ItemsRead     int `json:"itemsRead"`
	ItemsReturned int `json:"itemsReturned"`
}

// Shape is a request without its values.
type Shape struct {
	Operation string `json:"operation"`
	// Table is "" if the request names none. Several tables are separated by ", ".
	Table string `json:"table"`
	// Index is "" for the table itself.
	Index string `json:"index"`
	// Expressions has the form "KEY pk = ? FILTER total > ?".
	Expressions string `json:"expressions"`
}

// Group is the requests that have one shape.
type Group struct {
	Shape
	Totals
	// ScanCount is the number of requests that ran as a Scan, as a PartiQL SELECT can.
	ScanCount int `json:"scanCount,omitzero"`
	// ChargedCount is the number of requests that consumed capacity or vector bytes.
	ChargedCount int `json:"chargedCount"`
	// MaxUnits and MaxVectorBytes are the most that one request consumed.
	MaxUnits       float64 `json:"maxUnits"`
	MaxVectorBytes int     `json:"maxVectorBytes,omitzero"`
	// BatchItemCount is the number of items that batches were charged for, and MaxItemUnits the most that one consumed.
	BatchItemCount int     `json:"batchItemCount,omitzero"`
	MaxItemUnits   float64 `json:"maxItemUnits,omitzero"`
	// Errors counts the failed requests by exception name.
	Errors map[string]int `json:"errors,omitzero"`
}

// Finding is a pattern of use that costs more than it needs to.
type Finding struct {
	// Kind is "scan", "wasteful-filter", "request-run", "hot-key", "lsi-fetch" or "unfollowed-page".
	Kind string `json:"kind"`
	// Shape is that of the requests. A hot key has only a table and an index.
	Shape
	// RequestCount is the number of requests that show the pattern.
	RequestCount int `json:"requestCount"`
	// ItemCount is the number of items that the Scans read, the filter discarded or the LSI reads fetched.
	ItemCount int `json:"itemCount,omitzero"`
	// Units is the capacity that the Scans, the hot key or the LSI fetches consumed.
	Units float64 `json:"units,omitzero"`
	// Percent is the share of the items read that the filter discarded, or the hot key's share of the units.
	Percent int `json:"percent,omitzero"`
	// Replacement is the operation that can replace a run of requests.
	Replacement string `json:"replacement,omitzero"`
	// Message says what happened and what to do.
	Message string `json:"message"`
}
