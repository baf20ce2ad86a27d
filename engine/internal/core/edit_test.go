package core_test

import (
	"fmt"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func TestStepNamesFollowTheHistory(t *testing.T) {
	db := enginetest.Open(t)
	putItem := func(id int) { db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Items", Item: {pk: %d}}`, id)) }
	endStep := func(name string) func() (core.Status, error) {
		return func() (core.Status, error) { return db.EndUndoStep(core.UndoStep{Name: name}) }
	}
	expectNames := func(method func() (core.Status, error), undoName, redoName string) {
		t.Helper()
		status, err := method()
		if err != nil || status.UndoName != undoName || status.RedoName != redoName {
			t.Errorf("got %q, %q, %v; expected %q, %q", status.UndoName, status.RedoName, err, undoName, redoName)
		}
	}

	db.CreateTable("Items pk:N")
	expectNames(endStep("create"), "create", "")
	putItem(1)
	expectNames(endStep("put"), "put", "")
	expectNames(endStep("no change"), "put", "")
	expectNames(db.Undo, "create", "put")
	expectNames(db.Redo, "put", "")
	// A write in no named step, such as another client's, does not take the name of the step before it.
	putItem(2)
	expectNames(db.Status, "", "")
	expectNames(db.Undo, "put", "")
}

func TestCanUndoReplacementPredictsUndo(t *testing.T) {
	for undoBytes, expected := range map[int]bool{0: false, 250_000: false, 350_000: true} {
		db := enginetest.Open(t)
		db.DB = new(core.Engine).Open(core.Options{UndoBytes: undoBytes})
		db.CreateTable("Large pk:N")
		db.MustSend("PutItem", `{TableName: "Large", Item: {pk: 1, v: "x*300000"}}`)
		predicted, err := db.CanUndoReplacement(core.TableName{Table: "Large"})
		db.MustSend("DeleteTable", `{TableName: "Large"}`)
		status, _ := db.Status()
		if err != nil || predicted != expected || status.CanUndo != expected {
			t.Errorf("UndoBytes %d: predicted %v, %v; CanUndo is %v", undoBytes, predicted, err, status.CanUndo)
		}
	}
}

func TestDataVersionChangesWhenATableIsDroppedAndAnotherChanges(t *testing.T) {
	for writeCount := range 20 {
		db := enginetest.Open(t)
		db.CreateTable("Dropped pk:N")
		db.CreateTable("Kept pk:N")
		before, _ := db.Status()
		db.MustSend("DeleteTable", `{TableName: "Dropped"}`)
		for id := range writeCount {
			db.MustSend("PutItem", fmt.Sprintf(`{TableName: "Kept", Item: {pk: %d}}`, id))
		}
		if after, _ := db.Status(); after.DataVersion == before.DataVersion {
			t.Errorf("DataVersion is still %d after %d writes", after.DataVersion, writeCount)
		}
	}
}
