package store

// maxUndoSteps limits the length of the undo stack, in addition to the limit in history.maxBytes.
const maxUndoSteps = 100

// history holds the undo and redo stacks.
type history struct {
	// maxBytes is the memory that the undo stack may retain. If it is 0, undo is disabled.
	maxBytes   int
	undo, redo []historyEntry
	// baseline is the state at the start of the current undo step, and replacedBytes the size of the data that edits
	// have replaced since then.
	baseline      state
	replacedBytes int
}

// historyEntry is a complete state to return to. It shares its data with the following state, except for replacedBytes.
type historyEntry struct {
	state         state
	replacedBytes int
	// stepName names the undo step between state and the following state. It is empty for an unnamed step.
	stepName string
}

// ResetHistory discards the undo and redo stacks and starts a new history at the current state. The history retains at
// most maxBytes of replaced data. If maxBytes is 0, undo is disabled.
//
//go:noinline
func (db *Database) ResetHistory(maxBytes int) {
	db.history = history{maxBytes: maxBytes}
	if maxBytes > 0 {
		db.history.baseline = db.state.fork()
	}
}

// recordEdit marks the latest change as one that the user can undo. replacedBytes is the size of the data that it replaced.
func (db *Database) recordEdit(replacedBytes int) {
	db.state.editRevision = db.state.revision
	db.history.replacedBytes += replacedBytes
}

// hasEditsInStep reports whether undo is enabled and the current undo step contains an edit.
func (db *Database) hasEditsInStep() bool {
	return db.history.maxBytes > 0 && db.state.editRevision != db.history.baseline.editRevision
}

// CanUndo reports whether Undo would change the state.
func (db *Database) CanUndo() bool {
	if db.hasEditsInStep() {
		return db.history.replacedBytes <= db.history.maxBytes
	}
	return len(db.history.undo) > 0
}

// CanRedo reports whether Redo would change the state.
func (db *Database) CanRedo() bool { return len(db.history.redo) > 0 && !db.hasEditsInStep() }

// StepNames returns the names of the steps that Undo would revert and Redo would reapply. A name is empty if there is no
// such step, or if the step is unnamed.
func (db *Database) StepNames() (undoName, redoName string) {
	if db.hasEditsInStep() {
		return "", ""
	}
	return getLastStepName(db.history.undo), getLastStepName(db.history.redo)
}

func getLastStepName(stack []historyEntry) string {
	if len(stack) == 0 {
		return ""
	}
	return stack[len(stack)-1].stepName
}

// CanUndoReplacement reports whether the history can retain a step that drops t and writes its items to a new table.
func (db *Database) CanUndoReplacement(t *Table) bool {
	replacedBytes := t.Primary().Count().ItemCount * entryOverheadBytes
	for _, ix := range t.Indexes {
		replacedBytes += ix.storedBytes()
	}
	return db.history.maxBytes > 0 && replacedBytes <= db.history.maxBytes
}

// EndUndoStep ends the current undo step and starts a new one. If the step contains an edit, it is pushed onto
// the undo stack as stepName, and the redo stack is cleared.
func (db *Database) EndUndoStep(stepName string) {
	h := &db.history
	if h.maxBytes == 0 {
		return
	}
	if db.hasEditsInStep() {
		h.undo = append(h.undo, historyEntry{h.baseline, h.replacedBytes, stepName})
		h.redo = nil
		h.trimUndoStack()
	}
	h.baseline = db.state.fork()
	h.replacedBytes = 0
}

// ExtendUndoStep is like EndUndoStep, but adds the edits to the latest step if that is also called stepName and
// there is no step to redo.
func (db *Database) ExtendUndoStep(stepName string) {
	h := &db.history
	last := len(h.undo) - 1
	if db.hasEditsInStep() && last >= 0 && h.undo[last].stepName == stepName && len(h.redo) == 0 {
		h.baseline = h.undo[last].state
		h.replacedBytes += h.undo[last].replacedBytes
		h.undo = h.undo[:last]
	}
	db.EndUndoStep(stepName)
}

// trimUndoStack discards the oldest entries until the rest are within maxUndoSteps and h.maxBytes.
func (h *history) trimUndoStack() {
	oldest, totalBytes := len(h.undo), 0
	for oldest > 0 && len(h.undo)-oldest < maxUndoSteps {
		totalBytes += h.undo[oldest-1].replacedBytes
		if totalBytes > h.maxBytes {
			break
		}
		oldest--
	}
	// Copying to a new array lets the discarded states be garbage collected.
	h.undo = append([]historyEntry(nil), h.undo[oldest:]...)
}

// Undo reverts the most recent undo step, if there is one.
func (db *Database) Undo() { db.restoreHistoryState(&db.history.undo, &db.history.redo) }

// Redo reapplies the step that Undo reverted most recently, unless there has been an edit since.
func (db *Database) Redo() { db.restoreHistoryState(&db.history.redo, &db.history.undo) }

// restoreHistoryState ends the current undo step. Unless the stack source is then empty, it pushes the current state
// onto destination and replaces it with a state popped from source.
func (db *Database) restoreHistoryState(source, destination *[]historyEntry) {
	db.EndUndoStep("")
	if len(*source) == 0 {
		return
	}
	last := len(*source) - 1
	target := (*source)[last]
	// Clearing the element keeps the underlying array from retaining the state.
	(*source)[last] = historyEntry{}
	*source = (*source)[:last]
	*destination = append(*destination, historyEntry{db.state, target.replacedBytes, target.stepName})
	db.replaceState(target.state)
	db.history.baseline = db.state.fork()
}

// replaceState makes target, an earlier or later state of db, the current one, which the next save stores.
func (db *Database) replaceState(target state) {
	db.saver.markDifferencesDirty(&target)
	db.state = target
	db.advanceRevision()
}
