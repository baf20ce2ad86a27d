package core_test

import (
	"fmt"
	"maps"

	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

// modelRecovery is the history of the model's table, and its one backup.
type modelRecovery struct {
	writes []timedWrite
	// backupARN is "" until the first backup.
	backupARN   string
	backupItems modelItems
}

type timedWrite struct {
	at    int
	key   modelKey
	after *modelItem
}

// stepRestore replaces the backup, or compares a restore of it or of a past time with the model.
func (h *harness) stepRestore() {
	switch choice := h.IntN(4); {
	case choice == 0:
		h.replaceBackup()
	case choice == 1 && h.recovery.backupARN != "":
		h.checkRestore("RestoreTableFromBackup", fmt.Sprintf("BackupArn: %q", h.recovery.backupARN), h.recovery.backupItems)
	default:
		// A reopened database moves the writes that are ahead of its clock to the time of opening.
		elapsedMs := h.IntN(h.now - h.openedAt + 1)
		if len(h.recovery.writes) > 0 && h.IntN(2) == 0 {
			elapsedMs = max(0, pickOne(h, h.recovery.writes...).at-h.openedAt-h.IntN(2))
		}
		expected := modelItems{}
		for _, write := range h.recovery.writes {
			if write.at <= h.openedAt+elapsedMs {
				expected.set(write.key, write.after)
			}
		}
		source := fmt.Sprintf(`SourceTableName: "Model", RestoreDateTime: %.3f`, float64(enginetest.StartTime+elapsedMs)/1000)
		h.checkRestore("RestoreTableToPointInTime", source, expected)
	}
}

func (h *harness) replaceBackup() {
	if h.recovery.backupARN != "" {
		h.db.MustSend("DeleteBackup", fmt.Sprintf("{BackupArn: %q}", h.recovery.backupARN))
	}
	h.recovery.backupARN = createBackup(h.db, "Model")
	h.recovery.backupItems = maps.Clone(h.leader)
	h.edited = true
}

// checkRestore restores source in a copy of the database, and compares a random index of the new table with expected.
func (h *harness) checkRestore(operation, source string, expected modelItems) {
	original := h.db.DB
	h.db.DB = original.Copy()
	defer func() { h.db.DB = original }()
	h.db.MustSend(operation, `{TargetTableName: "Restored", `+source+"}")
	ix := pickOne(h, modelIndexes...)
	request := object{"TableName": "Restored"}
	h.pickConsistency(ix, request)
	actual, _ := h.readAllPages("Scan", request)
	expectedItems, _ := encodeItems(ix, expected.readIndex(ix))
	h.assertEqual(operation+" "+source, actual, expectedItems)
	h.db.MustAudit()
}
