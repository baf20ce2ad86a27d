package core

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/simulate"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

// The argument and result types of a simulation.
type (
	Workload           = workload.Workload
	SimulationProgress = simulate.Progress
)

// StartSimulation prepares a run of the workload on a copy of the database, replacing any run in progress. The
// JavaScript function `simulate` drives it.
func (db *DB) StartSimulation(w Workload) (progress SimulationProgress, err error) {
	db.simulation, err = simulate.Start(&db.engine.server, db.data, &w)
	return SimulationProgress{Total: int(w.Seconds)}, err
}

// StepSimulation advances the run by a bounded amount of work. The last step returns the report and ends the run.
func (db *DB) StepSimulation() (SimulationProgress, error) {
	if db.simulation == nil {
		return SimulationProgress{}, apierror.Validation("No simulation is in progress.")
	}
	progress, err := db.simulation.Step()
	if err != nil || progress.Report != nil {
		db.simulation = nil
	}
	return progress, err
}
