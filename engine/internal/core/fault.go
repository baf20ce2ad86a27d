package core

import (
	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// InjectFault makes the next requests to Call that match spec fail. Status lists the active faults. They are not stored or
// copied, and do not apply during a bulk change.
func (db *DB) InjectFault(spec fault.Spec) (Status, error) {
	if err := api.AddFault(&db.faults, spec, db.data.Seed); err != nil {
		return Status{}, err
	}
	return db.Status()
}

// FaultRequest holds a fault to inject.
type FaultRequest struct {
	Fault wire.Raw `json:"fault" ts:"FaultSpec"`
}

// InjectFaultJSON makes the next requests that match `fault` fail. An unknown member of `fault` is an error.
func (db *DB) InjectFaultJSON(request FaultRequest) (Status, error) {
	spec, err := fault.ParseSpec(request.Fault)
	if err != nil {
		return Status{}, err
	}
	return db.InjectFault(spec)
}

// ClearFaults removes every injected fault.
func (db *DB) ClearFaults() (Status, error) {
	db.faults = fault.Queue{}
	return db.Status()
}

// ListFaultChoices returns each kind of fault with the operations that can have it.
func (*DB) ListFaultChoices() ([]fault.Choice, error) {
	return fault.ListChoices(api.ListOperationNames(false)), nil
}
