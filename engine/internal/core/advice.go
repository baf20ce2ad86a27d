package core

import (
	"github.com/dynascope/dynascope/engine/internal/advice"
	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/planner"
	"github.com/dynascope/dynascope/engine/internal/store"
)

// The argument and result types of Advise, Review, PlanQuery and ExtractQuerySpec.
type (
	CallText  = advice.Call
	Advice    = advice.Advice
	Plan      = planner.Plan
	QuerySpec = planner.QuerySpec
)

// Advise returns a cheaper equivalent of a read request, verified on a copy of the database. It has no result if it
// finds none. It changes no data and consumes no capacity.
func (db *DB) Advise(call CallText) (*Advice, error) {
	return advice.New(db.data, &db.engine.server, db.PauseAnalysis).AdviseRequest(call), nil
}

// ReviewRequest names the table to review.
type ReviewRequest struct {
	Table string `json:"table"`
	// Calls are all the requests that the application makes.
	Calls []CallText `json:"calls"`
}

// Review lists the problems in the design of a table's keys and indexes.
func (db *DB) Review(request ReviewRequest) ([]*Advice, error) {
	return advice.New(db.data, &db.engine.server, db.PauseAnalysis).Review(request.Table, request.Calls), nil
}

// PlanRequest holds a query specification (`Question`) as JSON text.
type PlanRequest struct {
	Question string `js:"question"`
}

// PlanQuery selects the cheapest GetItem, Query or Scan that returns the items of a query specification.
func (db *DB) PlanQuery(request PlanRequest) (plan Plan, err error) {
	err = db.runRequest(func(r *store.Request) error {
		selected, err := planner.PlanQuery(r, request.Question)
		if err == nil {
			plan = *selected
		}
		return err
	})
	return plan, err
}

// ExtractQuerySpec converts a read request to its query specification, as the inverse of planning. It has no result if
// the request is invalid or no specification can express it.
func (db *DB) ExtractQuerySpec(call CallText) (spec *QuerySpec, err error) {
	err = db.runRequest(func(r *store.Request) error {
		if read, _ := api.ParseRead(r, call.Operation, []byte(call.Request)); read != nil {
			spec = planner.ExtractQuerySpec(read)
		}
		return nil
	})
	return spec, err
}
