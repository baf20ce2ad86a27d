package workload

import (
	"math"

	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/pattern"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// Profile is the Measurement of a load, with the per-key details that a simulation needs to replay it.
type Profile struct {
	Measurement
	// Steps are those that consume capacity.
	Steps []*StepProfile
}

// StepProfile is the capacity that one step of a load consumes: that of its Samples, times ShardCount and RepeatCount.
type StepProfile struct {
	Method  trace.Method
	Samples []Sample
	// ShardCount is the number of shards over which the workload's Shards spread each key of a Query, or 1.
	ShardCount int
	// RepeatCount is a whole number: the pages of a Scan, times how many more items the step is sent for in production.
	RepeatCount float64
	// Estimated is set if the figures are scaled from the measured ones.
	Estimated bool
	// IsIndependent is set if the step is several reads, of which each can be throttled without the others.
	IsIndependent bool

	// itemScale is the ratio of the number of items that the step returns in production to the measured one.
	itemScale float64
}

// Sample is the capacity that a step consumes at one key, and the bytes that it adds to the index.
type Sample struct {
	store.CapacitySample
	AddedBytes float64
}

// NewPatternLoad returns the load that runs p at its rate.
func NewPatternLoad(p *pattern.Pattern) Load {
	load := Load{Name: p.Name, Operation: p.Operation, Request: string(p.Request), Parameters: p.Parameters, Shards: p.Shards, PerSecond: p.PerSecond}
	load.ProductionItems = p.ProductionItems
	load.NextSteps = toLoadSteps(p.NextSteps)
	load.Setup = toLoadSteps(p.Setup)
	return load
}

func toLoadSteps(steps []pattern.Step) (loadSteps []LoadStep) {
	for _, step := range steps {
		loadSteps = append(loadSteps, LoadStep{step.Operation, string(step.Request), step.ForEach, step.Shards})
	}
	return loadSteps
}

// toPattern is the inverse of NewPatternLoad.
func (l *Load) toPattern() *pattern.Pattern {
	p := &pattern.Pattern{Name: l.Name, Operation: l.Operation, Request: []byte(l.Request), Parameters: l.Parameters, Shards: l.Shards}
	p.NextSteps = toPatternSteps(l.NextSteps)
	p.Setup = toPatternSteps(l.Setup)
	return p
}

func toPatternSteps(loadSteps []LoadStep) (steps []pattern.Step) {
	for _, step := range loadSteps {
		steps = append(steps, pattern.Step{Operation: step.Operation, Request: []byte(step.Request), ForEach: step.ForEach, Shards: step.Shards})
	}
	return steps
}

// Measure executes each load once on its own copy of db, and returns their profiles.
func (w *Workload) Measure(server *api.Server, db *store.Database) ([]*Profile, error) {
	model, err := entity.ReadModel(&store.Request{Database: db.Copy()})
	if err != nil {
		return nil, err
	}
	profiles := make([]*Profile, len(w.Loads))
	for i := range w.Loads {
		load := &w.Loads[i]
		requestsByStep, failure := w.measureSteps(server, db, load, model)
		scaleQuery(requestsByStep[0], load)
		profiles[i] = buildProfile(load, requestsByStep)
		profiles[i].Failure = failure
	}
	return profiles, nil
}

// measureSteps runs load on a copy of db. It returns the profiles of the requests of each step, and the error that ended
// the run, if any.
func (w *Workload) measureSteps(server *api.Server, db *store.Database, load *Load, model *entity.Model) (requestsByStep [][]*requestProfile, failure string) {
	if load.Parameters == nil && load.NextSteps == nil && load.Setup == nil && load.Shards == 0 && load.ProductionItems == 0 {
		request := w.measureRequest(server, db, api.Request{Operation: load.Operation, Body: []byte(load.Request)})
		return [][]*requestProfile{{request}}, request.Failure
	}
	dryRun := CopyForDryRun(db)
	run := pattern.NewRun(server, dryRun, load.toPattern(), model)
	requestsByStep = make([][]*requestProfile, 1+len(load.NextSteps))
	for run.Next() {
		before := dryRun.Copy()
		page := run.ReadPage()
		isScan := page.Trace.Method == trace.MethodScan
		// The cost of a whole Scan is extrapolated from its first page. Its other pages are read only for later steps.
		if isScan && page.StepNumber == len(requestsByStep) {
			run.SkipPages()
		}
		if isScan && !page.IsFirst {
			continue
		}
		request := w.measureRequest(server, before, api.Request{Operation: page.Operation, Body: page.Request})
		requestsByStep[page.StepNumber-1] = append(requestsByStep[page.StepNumber-1], request)
		// An INSERT of an existing item fails in the run, but is measured as if the item were new.
		if page.Err != nil && request.Failure == "" && page.StepNumber == len(requestsByStep) {
			return requestsByStep, ""
		}
	}
	if run.Failure != nil {
		failure = run.Failure.Summarize()
	}
	return requestsByStep, failure
}

// buildProfile sums the requests of each step of load.
func buildProfile(load *Load, requestsByStep [][]*requestProfile) *Profile {
	profile := &Profile{Measurement: Measurement{Name: load.Name, Method: trace.MethodNone}}
	steps := make([]*StepProfile, len(requestsByStep))
	for i, requests := range requestsByStep {
		if requests == nil {
			break
		}
		scale := 1.0
		if i == 0 {
			profile.Method = requests[0].Method
		} else if source := load.NextSteps[i-1].ForEach; source > 0 {
			scale = steps[source-1].itemScale
		}
		steps[i] = profile.addStep(requests, scale)
	}
	return profile
}

// addStep adds a step to p and returns it. In production the step sends its requests scale times as often as measured.
func (p *Profile) addStep(requests []*requestProfile, scale float64) *StepProfile {
	first := requests[0]
	step := &StepProfile{Method: first.Method, ShardCount: 1, RepeatCount: math.Ceil(scale), Estimated: first.Estimated || scale != 1, itemScale: scale}
	step.itemScale *= first.itemScale
	if step.Method == trace.MethodScan {
		step.RepeatCount = math.Ceil(scale * first.Requests)
	} else {
		step.ShardCount = int(first.Requests)
		step.IsIndependent = step.Method != trace.MethodWrite && (step.ShardCount > 1 || len(requests) > 1)
	}
	for _, request := range requests {
		p.Requests += request.Requests * scale
		p.Unchanged = p.Unchanged || request.Unchanged
		// share compensates for the rounding of RepeatCount.
		share := request.Requests * scale / (step.RepeatCount * float64(step.ShardCount))
		for _, sample := range request.Touches {
			p.addUnits(sample, request.Requests*scale)
			addedBytes := request.computeAddedBytes(sample)
			sample.Units *= share
			step.Samples = append(step.Samples, Sample{sample, addedBytes * share})
		}
	}
	p.Estimated = p.Estimated || step.Estimated
	if step.Samples != nil {
		p.Steps = append(p.Steps, step)
	}
	return step
}
