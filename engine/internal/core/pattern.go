package core

import (
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/pattern"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// PatternReport is the outcome of a pattern check.
type PatternReport = pattern.Report

// FillPatternsRequest lists the patterns to fill.
type FillPatternsRequest struct {
	Patterns []pattern.Pattern `json:"patterns"`
}

// FilledPattern is the first request of a pattern with its parameters substituted, and the pattern's name and rate.
type FilledPattern struct {
	Name      string   `json:"name"`
	Operation string   `json:"operation"`
	Request   wire.Raw `json:"request"`
	PerSecond float64  `json:"perSecond"`
}

// FillPatterns substitutes the parameters of each pattern into its first request.
func (*DB) FillPatterns(request FillPatternsRequest) ([]FilledPattern, error) {
	filledPatterns := make([]FilledPattern, len(request.Patterns))
	for i, p := range request.Patterns {
		filledRequest, err := p.FillRequest()
		if err != nil {
			return nil, err
		}
		filledPatterns[i] = FilledPattern{p.Name, p.Operation, filledRequest, p.PerSecond}
	}
	return filledPatterns, nil
}

// PatternCheckRequest lists the patterns to check.
type PatternCheckRequest struct {
	Patterns []pattern.Pattern `json:"patterns"`
	// MaxAnswerItems is the length of the longest answer that a report includes. With 0 it includes none.
	MaxAnswerItems int `json:"maxAnswerItems"`
}

// patternChecks is the checks in progress.
type patternChecks struct {
	// Patterns are those that have no report yet.
	PatternCheckRequest
	model *entity.Model
	// current is the check of the first of Patterns, or nil if it has not started.
	current *pattern.Check
}

// StartPatternCheck prepares a run of each pattern on its own copy of the database. It replaces any checks in progress.
func (db *DB) StartPatternCheck(request PatternCheckRequest) error {
	model, err := entity.ReadModel(&store.Request{Database: db.data.Copy()})
	if err != nil {
		return err
	}
	db.patternChecks = patternChecks{PatternCheckRequest: request, model: model}
	return nil
}

// StepPatternCheck reads one page of the first pattern that has no report yet. It returns that pattern's report after
// its last page, and nil before.
func (db *DB) StepPatternCheck() (*PatternReport, error) {
	checks := &db.patternChecks
	if len(checks.Patterns) == 0 {
		return nil, apierror.Validation("No pattern check is in progress: call startPatternCheck first.")
	}
	if checks.current == nil {
		checks.current = pattern.NewCheck(&db.engine.server, db.data, &checks.Patterns[0], checks.model, checks.MaxAnswerItems)
	}
	report := checks.current.Step()
	if report != nil {
		checks.current = nil
		checks.Patterns = checks.Patterns[1:]
	}
	return report, nil
}
