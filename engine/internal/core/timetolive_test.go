package core_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

const (
	hourMs = 60 * 60 * 1000
	weekMs = 7 * 24 * hourMs
)

// sessionsDB is a database with a store and the table Sessions, whose time to live attribute is "until".
type sessionsDB struct {
	enginetest.DB
	t      *testing.T
	stored memoryStore
	wallMs int64
}

// restoreSessions opens stored with the clock at elapsedMs after enginetest.StartTime.
func restoreSessions(t *testing.T, stored memoryStore, elapsedMs int64, settings string) *sessionsDB {
	db := &sessionsDB{DB: enginetest.Open(t), t: t, stored: stored, wallMs: enginetest.StartTime}
	db.MustConfigure(settings)
	db.Tick(db.wallMs)
	db.passRealTime(elapsedMs)
	if _, err := stored.open(db.DB.DB, 1000); err != nil {
		t.Fatal(err)
	}
	return db
}

func createSessions(t *testing.T, settings string) *sessionsDB {
	db := restoreSessions(t, nil, 0, settings)
	db.CreateTable("Sessions pk gsi=ByUser,user")
	db.setTimeToLive(true)
	return db
}

// reopen saves db, and opens its store at the same wall-clock time.
func (db *sessionsDB) reopen(settings string) *sessionsDB {
	db.stored.save(db.DB.DB)
	return restoreSessions(db.t, db.stored, db.wallMs-enginetest.StartTime, settings)
}

func (db *sessionsDB) passRealTime(ms int64) {
	db.wallMs += ms
	db.Tick(db.wallMs)
}

func (db *sessionsDB) setTimeToLive(enabled bool) {
	db.MustSend("UpdateTimeToLive", fmt.Sprintf(`{TableName: "Sessions", TimeToLiveSpecification: {Enabled: %t, AttributeName: "until"}}`, enabled))
}

// formatSession returns an item whose expiry time is expiryHours after enginetest.StartTime.
func formatSession(pk string, expiryHours int64) string {
	return fmt.Sprintf(`{pk: %q, user: "u", until: %d}`, pk, (enginetest.StartTime+expiryHours*hourMs)/1000-1)
}

func (db *sessionsDB) putSession(pk string, expiryHours int64) {
	db.MustSend("PutItem", `{TableName: "Sessions", Item: `+formatSession(pk, expiryHours)+`}`)
}

func (db *sessionsDB) readStoredBytes() int {
	status, _ := db.Status()
	return status.StoredBytes
}

// expectKeys fails the test unless both the table and its GSI hold exactly the space-separated keys in expected.
func (db *sessionsDB) expectKeys(expected string) {
	db.t.Helper()
	for _, request := range []string{`{TableName: "Sessions"}`, `{TableName: "Sessions", IndexName: "ByUser"}`} {
		var response struct {
			Items []struct{ PK struct{ S string } }
		}
		if err := json.Unmarshal(db.MustSend("Scan", request), &response); err != nil {
			db.t.Fatal(err)
		}
		var keys []string
		for _, item := range response.Items {
			keys = append(keys, item.PK.S)
		}
		slices.Sort(keys)
		if actual := strings.Join(keys, " "); actual != expected {
			db.t.Fatalf("Scan %s returned the keys %q, expected %q", request, actual, expected)
		}
	}
}

func TestTTLDelayStartsAtLaterOfExpiryAndWrite(t *testing.T) {
	for _, reopens := range []bool{false, true} {
		db := createSessions(t, "{}")
		db.putSession("expiring", 10)
		db.putSession("rewritten", -100)
		db.putSession("renewed", -100)
		db.passRealTime(5 * hourMs)
		db.putSession("late", -100)
		db.putSession("renewed", -100)
		db.passRealTime(15 * hourMs)
		db.putSession("rewritten", -100)
		db.putSession("renewed", 30)
		for _, check := range []struct {
			elapsedMs int64
			expected  string
		}{
			{53*hourMs - 1, "expiring late renewed rewritten"},
			{53 * hourMs, "expiring renewed rewritten"},
			{58*hourMs - 1, "expiring renewed rewritten"},
			{58 * hourMs, "renewed rewritten"},
			{68*hourMs - 1, "renewed rewritten"},
			{68 * hourMs, "renewed"},
			{78*hourMs - 1, "renewed"},
			{78 * hourMs, ""},
		} {
			db.passRealTime(enginetest.StartTime + check.elapsedMs - db.wallMs)
			if reopens {
				db = db.reopen("{}")
			}
			db.expectKeys(check.expected)
		}
		if storedBytes := db.readStoredBytes(); storedBytes != 0 {
			t.Errorf("%d bytes remain after every item was deleted", storedBytes)
		}
	}
}

func TestTTLDelayRestartsAtActivation(t *testing.T) {
	db := createSessions(t, "{}")
	db.putSession("a", 1)
	db.passRealTime(hourMs)
	db.setTimeToLive(false)
	db.passRealTime(weekMs)
	db.setTimeToLive(true)
	db.passRealTime(48*hourMs - 1)
	db.MustSend("UpdateTable", `{TableName: "Sessions", DeletionProtectionEnabled: true}`)
	db = db.reopen("{}")
	db.expectKeys("a")
	db.passRealTime(1)
	db.expectKeys("")
}

func TestTTLEnabledAtTimeZero(t *testing.T) {
	db := &sessionsDB{DB: enginetest.Open(t), t: t}
	db.DB.DB = new(core.Engine).Open(core.Options{})
	db.CreateTable("Sessions pk gsi=ByUser,user")
	db.setTimeToLive(true)
	db.MustSend("PutItem", `{TableName: "Sessions", Item: {pk: "a", user: "u", until: 60}}`)
	db.AdvanceClock(49 * hourMs)
	db.expectKeys("")
}

func TestZeroTTLDelayDeletesAtOnce(t *testing.T) {
	db := createSessions(t, "{ttlDelayMs: 0}")
	db.putSession("expiring", 1)
	db.passRealTime(hourMs - 1)
	db.putSession("late", -1)
	db.expectKeys("expiring")
	db.passRealTime(1)
	db.expectKeys("")
}

func TestExpiryOlderThanFiveYearsAtWriteIsIgnored(t *testing.T) {
	const yearHours = 365 * 24
	db := createSessions(t, "{}")
	db.passRealTime(2 * yearHours * hourMs)
	db.putSession("ignored", -4*yearHours)
	db.putSession("late", -2*yearHours)
	db.passRealTime(10 * yearHours * hourMs)
	db.reopen("{}").expectKeys("ignored")
}

func TestManualTTLClockCountsOnlyAdvances(t *testing.T) {
	const settings = `{ttlClock: "manual"}`
	db := createSessions(t, settings)
	db.putSession("a", 1)
	db.passRealTime(weekMs)
	db = db.reopen(settings)
	db.AdvanceClock(1000)
	db.expectKeys("a")
	db.passRealTime(weekMs)
	db.putSession("b", 1)
	db.AdvanceClock(48*hourMs - 1001)
	db.passRealTime(weekMs)
	db.expectKeys("a b")
	db.AdvanceClock(1)
	db.expectKeys("b")
	db.passRealTime(weekMs)
	db.DB.DB = db.Copy()
	db.expectKeys("b")
	db.AdvanceClock(1000)
	db.expectKeys("")
}

func TestFutureStartTimesAreResetOnReopening(t *testing.T) {
	db := createSessions(t, "{}")
	db.AdvanceClock(hourMs)
	db.setTimeToLive(false)
	db.AdvanceClock(weekMs)
	db.setTimeToLive(true)
	db.AdvanceClock(weekMs)
	db.putSession("a", -1)
	db = db.reopen("{}")
	db.expectKeys("a")
	db.passRealTime(48 * hourMs)
	db = db.reopen("{}")
	db.expectKeys("")
	db.setTimeToLive(false)
}

func TestRevertedWriteKeepsEarlierDeletionTime(t *testing.T) {
	for name, writeAndRevert := range map[string]func(*sessionsDB){
		"undo": func(db *sessionsDB) {
			_, _ = db.EndUndoStep(core.UndoStep{})
			db.putSession("a", -2)
			_, _ = db.Undo()
		},
		"failed transaction": func(db *sessionsDB) {
			db.MustConfigure("{limits: {storedBytes: 5000}}")
			request := `{TransactItems: [{Put: {TableName: "Sessions", Item: ` + formatSession("a", -2) +
				`}}, {Put: {TableName: "Sessions", Item: {pk: "large", v: "x*9000"}}}]}`
			if response := db.Call("TransactWriteItems", enginetest.ExpandNotation(request), false); response.Status == 200 {
				db.t.Fatal("the transaction succeeded")
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			db := createSessions(t, "{}")
			db.passRealTime(hourMs)
			db.putSession("a", -1)
			db.passRealTime(24 * hourMs)
			writeAndRevert(db)
			db.passRealTime(24*hourMs - 1)
			db.expectKeys("a")
			db.passRealTime(1)
			db.expectKeys("")
		})
	}
}

// importExpiredSession loads an expired item in a bulk change that takes one hour.
func (db *sessionsDB) importExpiredSession(pk string) {
	if err := db.Begin(); err != nil {
		db.t.Fatal(err)
	}
	db.passRealTime(hourMs)
	db.MustSend("Load", `{TableName: "Sessions", Items: [`+formatSession(pk, -100)+`]}`)
	db.Commit()
}

func TestImportStartsDelayOnlyForItsOwnItems(t *testing.T) {
	db := createSessions(t, "{}")
	db.importExpiredSession("a")
	reference := createSessions(t, "{}")
	reference.putSession("a", 100)
	if actual, expected := db.readStoredBytes(), reference.readStoredBytes(); actual != expected {
		t.Errorf("StoredBytes is %d, expected %d: the first import needs no write time for each item", actual, expected)
	}
	db.importExpiredSession("b")
	db.passRealTime(47*hourMs - 1)
	db.expectKeys("a b")
	db.passRealTime(1)
	db.expectKeys("b")
	db.passRealTime(hourMs)
	db.expectKeys("")
}

func TestRebuildRestartsTTLDelay(t *testing.T) {
	db := createSessions(t, "{}")
	db.putSession("a", -1)
	db.passRealTime(47 * hourMs)
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	definition := enginetest.ExpandDefinition("Sessions pk user gsi=ByUser,user")
	db.MustCall("Rebuild", fmt.Appendf(nil, `{"TableName": "Sessions", "Definition": %s}`, definition))
	db.Commit()
	db.passRealTime(48*hourMs - 1)
	db.expectKeys("a")
	db.passRealTime(1)
	db.expectKeys("")
}

func TestDroppingTableDeletesItsWriteTimes(t *testing.T) {
	db := createSessions(t, "{}")
	db.passRealTime(hourMs)
	db.putSession("a", -1)
	db.MustSend("DeleteTable", `{TableName: "Sessions"}`)
	if storedBytes := db.readStoredBytes(); storedBytes != 0 {
		t.Errorf("%d bytes remain", storedBytes)
	}
}

func TestTraceMarksExpiredItems(t *testing.T) {
	db := createSessions(t, "{}")
	for expiryHours, expected := range map[int64]bool{1: false, 0: true, -6 * 365 * 24: false} {
		db.putSession("a", expiryHours)
		for operation, request := range map[string]string{
			"GetItem": `{TableName: "Sessions", Key: {pk: "a"}, ProjectionExpression: "pk"}`,
			"Scan":    `{TableName: "Sessions", IndexName: "ByUser"}`,
		} {
			trace := db.Call(operation, enginetest.ExpandNotation(request), true).Trace
			if strings.Contains(string(trace), `"expired":true`) != expected {
				t.Errorf("%s of an item that expires in %d hours has the trace %s", operation, expiryHours, trace)
			}
		}
	}
}

func readStoreFixture(t *testing.T, filename string) memoryStore {
	stored, err := os.ReadFile("testdata/" + filename)
	if err != nil {
		t.Fatal(err)
	}
	return stored
}

// Commit 4a4233b wrote the fixture at enginetest.StartTime. Its items expire 1 and 2 hours later.
func TestStoreWithoutActivationTimeStartsDelayWhenFirstOpened(t *testing.T) {
	db := restoreSessions(t, readStoreFixture(t, "store-v1-expired.bin"), weekMs, "{}")
	db.expectKeys("a b")
	db.passRealTime(48*hourMs - 1)
	db = db.reopen("{}")
	db.expectKeys("a b")
	db.passRealTime(1)
	db.reopen("{}").expectKeys("")
}

// In the fixture, time to live was enabled and "a" was written at enginetest.StartTime, and "b" 1 hour later. Both had
// already expired.
func TestStoredActivationAndWriteTimesAreRead(t *testing.T) {
	stored := readStoreFixture(t, "store-v1-ttl.bin")
	restoreSessions(t, stored, 48*hourMs-1, "{}").expectKeys("a b")
	restoreSessions(t, stored, 48*hourMs, "{}").expectKeys("b")
	restoreSessions(t, stored, 49*hourMs, "{}").expectKeys("")
}

func TestInvalidTTLSettingChangesNothing(t *testing.T) {
	db := enginetest.Open(t)
	before, _ := db.Status()
	for settings, expected := range map[string]string{
		`{clock: "manual", ttlClock: "never"}`: `ttlClock must be "real" or "manual"`,
		`{clock: "manual", ttlDelayMs: -1}`:    "ttlDelayMs must be a number from 0",
	} {
		_, err := db.Configure(enginetest.ParseArgument[core.Settings](settings))
		if after, _ := db.Status(); err == nil || !strings.Contains(err.Error(), expected) || !reflect.DeepEqual(after, before) {
			t.Errorf("%s returned %v, and left the status %+v", settings, err, after)
		}
	}
}
