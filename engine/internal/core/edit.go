package core

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// DocumentName names a document.
type DocumentName struct {
	Name string `js:"name"`
}

// Document is a text that is stored, copied and undone with the database.
type Document struct {
	Name string `js:"name"`
	Text string `js:"text"`
}

// LookupDocument returns the text stored under a name, such as "design" for the design document, or "" if there is
// none.
func (db *DB) LookupDocument(request DocumentName) (text string, err error) {
	err = db.runRequest(func(r *store.Request) error {
		text = r.LookupDocument(request.Name)
		return nil
	})
	return text, err
}

// SetDocument stores a text under a name.
func (db *DB) SetDocument(document Document) (Status, error) {
	if document.Name == "" || len(document.Name) > 255 || len(document.Text) > 16<<20 {
		return Status{}, apierror.Validation("A document's name must be 1 to 255 bytes long, and its text at most 16 MB.")
	}
	return db.runAndGetStatus(func(r *store.Request) error { return r.SetDocument(document.Name, document.Text) })
}

// UndoStep describes the undo step that `mark` ends.
type UndoStep struct {
	// Name is any text. Status returns it while the step is the next one to undo or redo.
	Name string `js:"name" ts:",optional"`
	// Extend adds the changes to the latest step, if that has the same name and there is no step to redo.
	Extend bool `js:"extend" ts:",optional"`
}

// EndUndoStep ends the current undo step. All changes between two calls are undone together. A step
// with no changes is not recorded.
func (db *DB) EndUndoStep(step UndoStep) (Status, error) {
	if step.Extend {
		db.data.ExtendUndoStep(step.Name)
	} else {
		db.data.EndUndoStep(step.Name)
	}
	return db.Status()
}

// Undo reverts the last undo step, if there is one.
func (db *DB) Undo() (Status, error) {
	db.data.Undo()
	return db.Status()
}

// Redo reapplies the last undone step, unless the database has changed since.
func (db *DB) Redo() (Status, error) {
	db.data.Redo()
	return db.Status()
}

// CanUndoReplacement reports whether the undo history has room for the deletion or the rebuilding of a table.
func (db *DB) CanUndoReplacement(request TableName) (canUndo bool, err error) {
	err = db.withTable(request.Table, func(r *store.Request, t *store.Table) error {
		canUndo = r.CanUndoReplacement(t)
		return nil
	})
	return canUndo, err
}

// Begin starts a bulk change, which is atomic. Until Commit or Rollback, requests are not throttled, lagged or written
// to streams, and Call also accepts the operations Load and Rebuild.
func (db *DB) Begin() error {
	if !db.data.BeginBulk() {
		return apierror.Validation("Another all-or-nothing change is in progress.")
	}
	return nil
}

// Commit ends the bulk change and keeps its effects.
func (db *DB) Commit() { db.endBulk(true) }

// Rollback ends the bulk change and discards its effects.
func (db *DB) Rollback() { db.endBulk(false) }

func (db *DB) endBulk(commit bool) {
	db.entityGenerator = nil
	db.data.EndBulk(commit)
}
