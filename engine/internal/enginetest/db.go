// Package enginetest provides the engine's test helpers: a database that is audited when the test ends, and a compact
// notation for requests, responses and table definitions.
package enginetest

import (
	"encoding/json"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/core"
)

// StartTime is the initial time of every test's clock, 2027-01-01T00:00:00Z, in epoch milliseconds.
const StartTime = 1798761600000

// T is the subset of testing.T that rapid.T also implements.
type T interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

// DB is a database under test.
type DB struct {
	*core.DB
	t T
}

// Open creates a database with undo enabled, and audits its indexes and counters when the test ends.
func Open(t T) DB {
	db := DB{new(core.Engine).Open(core.Options{StartTime: StartTime, UndoBytes: 64 << 20}), t}
	t.Cleanup(db.MustAudit)
	return db
}

// MustAudit fails the test if the database's indexes or counters are inconsistent with its items.
func (db DB) MustAudit() {
	db.t.Helper()
	if err := db.Audit(); err != nil {
		db.t.Fatalf("audit: %v", err)
	}
}

// MustCall executes a request in DynamoDB's JSON and returns the response body. It fails the test if the request fails.
func (db DB) MustCall(operation string, request []byte) []byte {
	db.t.Helper()
	response := db.Call(operation, request, false)
	if response.Status != 200 {
		db.t.Fatalf("%s: %s", operation, response.Body)
	}
	return response.Body
}

// MustSend is MustCall for a request in the notation of ExpandNotation.
func (db DB) MustSend(operation, notation string) []byte {
	db.t.Helper()
	return db.MustCall(operation, ExpandNotation(notation))
}

// CreateTable creates a table from line, in the notation of ExpandDefinition.
func (db DB) CreateTable(line string) {
	db.t.Helper()
	db.MustCall("CreateTable", ExpandDefinition(line))
}

// MustConfigure applies settings written in the notation of ExpandNotation.
func (db DB) MustConfigure(notation string) {
	db.t.Helper()
	if _, err := db.Configure(ParseArgument[core.Settings](notation)); err != nil {
		db.t.Fatalf("%v", err)
	}
}

// AdvanceClock moves the clock forward by ms milliseconds.
func (db DB) AdvanceClock(ms float64) {
	db.t.Helper()
	if _, err := db.Advance(core.Duration{Ms: &ms}); err != nil {
		db.t.Fatalf("%v", err)
	}
}

// ParseArgument parses a method's argument from the notation of ExpandNotation.
func ParseArgument[Type any](notation string) (argument Type) {
	if err := json.Unmarshal(ExpandNotation(notation), &argument); err != nil {
		panic(err)
	}
	return argument
}

// FormatResponse formats the members of a successful response. For an error, it formats the exception's name and
// message, then any other members.
func FormatResponse(response core.Response) string {
	if response.Status == 200 {
		return FormatNotation(response.Body)
	}
	body := decodeJSON(response.Body).(map[string]any)
	_, line, _ := strings.Cut(body["__type"].(string), "#")
	for _, key := range []string{"message", "Message"} {
		if message, found := body[key].(string); found {
			line += ": " + abbreviateRuns(message)
		}
		delete(body, key)
	}
	delete(body, "__type")
	if len(body) == 0 {
		return line + "\n"
	}
	rest, _ := json.Marshal(body)
	return line + "\n" + FormatNotation(rest)
}
