package core_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func enableRecovery(table string) string {
	return fmt.Sprintf("{TableName: %q, PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}}", table)
}

// createBackup backs up table and returns the backup's ARN.
func createBackup(db enginetest.DB, table string) string {
	var response struct{ BackupDetails struct{ BackupArn string } }
	if err := json.Unmarshal(db.MustSend("CreateBackup", fmt.Sprintf(`{TableName: %q, BackupName: "nightly"}`, table)), &response); err != nil {
		panic(err)
	}
	return response.BackupDetails.BackupArn
}

// fillTable writes itemCount items of 1 KB to table.
func fillTable(db enginetest.DB, table string, itemCount int) {
	for i := range itemCount {
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: %q, Item: {pk: "%d", pad: "x*1000"}}`, table, i))
	}
}

func assertFailsWith(t *testing.T, db enginetest.DB, exception, operation, notation string) {
	t.Helper()
	if actual := enginetest.FormatResponse(db.Call(operation, enginetest.ExpandNotation(notation), false)); !strings.HasPrefix(actual, exception) {
		t.Fatalf("%s: expected %s, got %.200s", operation, exception, actual)
	}
}

func TestBackupsAndRestoresCountAgainstTheStorageLimit(t *testing.T) {
	db := enginetest.Open(t)
	db.MustConfigure("{limits: {storedBytes: 100000}}")
	db.CreateTable("Big pk")
	fillTable(db, "Big", 40)
	memoryBytes, _ := db.EstimateMemoryBytes()
	arn := createBackup(db, "Big")
	if actual, _ := db.EstimateMemoryBytes(); actual < memoryBytes+40_000 {
		t.Errorf("a backup of 40 KB raised the memory estimate from %d to %d", memoryBytes, actual)
	}
	before, _ := db.Status()
	restore := fmt.Sprintf(`{BackupArn: %q, TargetTableName: "Copy"}`, arn)
	assertFailsWith(t, db, "StorageLimitExceededException", "CreateBackup", `{TableName: "Big", BackupName: "second"}`)
	assertFailsWith(t, db, "StorageLimitExceededException", "RestoreTableFromBackup", restore)
	if after, _ := db.Status(); !reflect.DeepEqual(after, before) {
		t.Errorf("failed requests changed the status from %+v to %+v", before, after)
	}
	db.MustSend("DeleteTable", `{TableName: "Big"}`)
	db.MustSend("RestoreTableFromBackup", restore)
	db.MustSend("DeleteTable", `{TableName: "Copy"}`)
	db.MustSend("DeleteBackup", fmt.Sprintf("{BackupArn: %q}", arn))
	if status, _ := db.Status(); status.StoredBytes != 0 || status.BackupCount != 0 {
		t.Errorf("expected an empty database, got %+v", status)
	}
}

func TestSystemBackupsYieldTheirStorage(t *testing.T) {
	db := enginetest.Open(t)
	db.MustConfigure("{limits: {storedBytes: 100000}}")
	for range 40 {
		db.CreateTable("Gone pk")
		fillTable(db, "Gone", 10)
		db.MustSend("UpdateContinuousBackups", enableRecovery("Gone"))
		db.MustSend("DeleteTable", `{TableName: "Gone"}`)
	}
	if status, _ := db.Status(); status.BackupCount != 2 {
		t.Errorf("expected the 2 system backups that fit in a quarter of the limit, got %d", status.BackupCount)
	}
	db.CreateTable("Big pk")
	fillTable(db, "Big", 89)
	if status, _ := db.Status(); status.BackupCount != 0 {
		t.Errorf("expected the writes to displace the system backups, got %d", status.BackupCount)
	}
}

func TestTrimmedRecoveryLogReportsAnExactWindow(t *testing.T) {
	const writeCount, limitBytes = 200, 100_000
	db := enginetest.Open(t)
	db.CreateTable("Counter pk")
	db.MustSend("UpdateContinuousBackups", enableRecovery("Counter"))
	db.MustConfigure(fmt.Sprintf("{limits: {storedBytes: %d}}", limitBytes))
	if _, err := db.FinishRestore(core.RestoreRequest{}); err != nil {
		t.Fatal(err)
	}
	for second := 1; second <= writeCount; second++ {
		db.AdvanceClock(1000)
		db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Counter", Item: {pk: "a", n: %d, pad: "x*1000"}}`, second))
	}
	if status, _ := db.Status(); status.StoredBytes > limitBytes/4+2000 {
		t.Errorf("the recovery log has grown to %d bytes", status.StoredBytes)
	}
	var stored memoryStore
	stored.save(db.DB)
	reopened := enginetest.Open(t)
	reopened.AdvanceClock(writeCount * 1000)
	if _, err := stored.open(reopened.DB, 1<<20); err != nil {
		t.Fatal(err)
	}
	for _, db := range []enginetest.DB{db, reopened} {
		var response struct {
			ContinuousBackupsDescription struct {
				PointInTimeRecoveryDescription struct{ EarliestRestorableDateTime float64 }
			}
		}
		if err := json.Unmarshal(db.MustSend("DescribeContinuousBackups", `{TableName: "Counter"}`), &response); err != nil {
			t.Fatal(err)
		}
		earliest := response.ContinuousBackupsDescription.PointInTimeRecoveryDescription.EarliestRestorableDateTime
		second := int(earliest - enginetest.StartTime/1000)
		if second < writeCount-25 || second > writeCount-15 {
			t.Errorf("the window starts at write %d, expected it to hold about 20 writes", second)
		}
		const restore = `{SourceTableName: "Counter", TargetTableName: "Past", RestoreDateTime: %.3f}`
		assertFailsWith(t, db, "InvalidRestoreTimeException", "RestoreTableToPointInTime", fmt.Sprintf(restore, earliest-0.001))
		db.MustSend("RestoreTableToPointInTime", fmt.Sprintf(restore, earliest))
		actual := db.MustSend("Scan", `{TableName: "Past", ProjectionExpression: "n"}`)
		if expected := fmt.Sprintf(`[{"n":{"N":"%d"}}]`, second); !strings.Contains(string(actual), expected) {
			t.Errorf("expected the items %s, got %s", expected, actual)
		}
	}
}

func TestRebuildKeepsTableSettings(t *testing.T) {
	stored, err := os.ReadFile("testdata/store-v2-backups.bin")
	if err != nil {
		t.Fatal(err)
	}
	db := openStored(t, stored)
	before, _ := db.Tables()
	if err := db.Begin(); err != nil {
		t.Fatal(err)
	}
	db.MustCall("Rebuild", []byte(`{"TableName": "Kept", "Definition": `+string(core.AppendJSON(nil, before[0].Definition))+"}"))
	db.Commit()
	after, _ := db.Tables()
	if actual, expected := string(core.AppendJSON(nil, after)), string(core.AppendJSON(nil, before)); actual != expected {
		t.Errorf("the rebuilt table is\n%s\nexpected\n%s", actual, expected)
	}
	if status, _ := db.Status(); status.BackupCount != 2 {
		t.Errorf("expected the fixture's 2 backups, got %d", status.BackupCount)
	}
}
