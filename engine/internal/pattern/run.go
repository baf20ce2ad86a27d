package pattern

import (
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/api"
	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/paging"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// MaxPages is the number of pages, of 1 MB each, after which a run stops and the pattern fails as unfinished. The last
// page of a request counts in proportion to its size.
const MaxPages = 50

// Run sends the requests of a pattern to a database, which the pattern's writes change. Call ReadPage each time that
// Next returns true.
type Run struct {
	// Failure is the reason why the run ended early, or nil.
	Failure *Failure

	server  *api.Server
	db      *store.Database
	model   *entity.Model
	pattern *Pattern
	steps   []Step
	filler  filler
	// discardsAnswer drops the items of the last step, which no other step needs.
	discardsAnswer bool

	// rows has the result of each step that has started. The last element belongs to the current step.
	rows [][]row
	// pending are the requests of the current step that have not been sent.
	pending []requestScope
	// current is the request that is being read, or nil between requests.
	current *activeRequest
	// shardItems collects the items of a request and of its other shards.
	shardItems itemCollector

	requestCount, pageCount int
	// fullPages is the work so far, in the unit of MaxPages.
	fullPages float64
}

// requestScope identifies one request of a step.
type requestScope struct {
	// source is the item that the request is sent for. It is nil if the step has no ForEach.
	source     *row
	shardIndex int
}

// activeRequest is a request whose pages are being read.
type activeRequest struct {
	requestScope
	reader  *paging.Reader
	options readOptions
	// accesses is nil after the first page.
	accesses   []api.Access
	hasStarted bool
	// skipsPages ends the request after its current page.
	skipsPages bool
}

// readOptions has the request members that determine a request's answer.
type readOptions struct {
	Limit  int    `json:"Limit"`
	Select string `json:"Select"`
}

// Page is one page of a run.
type Page struct {
	*paging.Page
	// StepNumber counts from 1.
	StepNumber int
	Operation  string
	// IsFirst is set for the first page of each request, which is also the only one that has Accesses.
	IsFirst  bool
	Accesses []api.Access
}

// NewRun prepares a run of p on db. model has the entities of db.
func NewRun(server *api.Server, db *store.Database, p *Pattern, model *entity.Model) *Run {
	r := &Run{server: server, db: db, model: model, pattern: p, steps: p.listSteps()}
	for i := range r.steps {
		if err := r.steps[i].validate(i + 1); err != nil {
			r.fail(i+1, newErrorFailure(err))
			return r
		}
	}
	if err := r.sendSetup(); err != nil {
		r.fail(1, newErrorFailure(err))
	}
	return r
}

// sendSetup sends the pattern's Setup, up to the first request that fails.
func (r *Run) sendSetup() *apierror.Error {
	if len(r.pattern.Setup) > MaxSetupRequests {
		return apierror.Validation("setup may have at most " + strconv.Itoa(MaxSetupRequests) + " requests")
	}
	for _, call := range r.pattern.Setup {
		if call.Operation != "PutItem" && call.Operation != "DeleteItem" {
			return apierror.Validation("setup may have only PutItem and DeleteItem requests, not " + call.Operation)
		}
		if err := r.server.Call(r.db, api.Request{Operation: call.Operation, Body: call.Request}).Err; err != nil {
			return apierror.New(err.Name, "The "+call.Operation+" request in setup failed: "+err.Message)
		}
	}
	return nil
}

// Next prepares the next page, and reports whether there is one.
func (r *Run) Next() bool {
	if r.Failure == nil && r.current != nil && (r.current.skipsPages || !r.current.reader.HasNext()) {
		r.finishRequest()
	}
	for r.Failure == nil && r.current == nil {
		switch {
		case len(r.pending) > 0:
			r.startRequest()
		case len(r.rows) < len(r.steps):
			r.startStep()
		default:
			return false
		}
	}
	if r.Failure == nil && r.fullPages >= MaxPages {
		r.fail(len(r.rows), Failure{Code: CodeUnfinished, Pages: r.pageCount})
	}
	return r.Failure == nil
}

// ReadPage sends the request for the page that Next prepared.
func (r *Run) ReadPage() *Page {
	request, stepNumber := r.current, len(r.rows)
	page := &Page{request.reader.ReadPage(), stepNumber, r.steps[stepNumber-1].Operation, !request.hasStarted, request.accesses}
	request.hasStarted = true
	request.accesses = nil
	// A request with a Limit, such as "the latest ten", asks for one page.
	request.skipsPages = request.options.Limit > 0 && page.Operation != "BatchGetItem"
	r.pageCount++
	r.fullPages += measurePage(page, request.reader.HasNext() && !request.skipsPages)
	switch {
	case page.Err != nil:
		r.fail(stepNumber, newErrorFailure(page.Err))
	case page.StatementErr != nil:
		r.fail(stepNumber, newErrorFailure(page.StatementErr))
	case !r.discardsAnswer || stepNumber < len(r.steps):
		r.shardItems.addPage(page)
	}
	return page
}

// SkipPages ends the current request without reading its other pages.
func (r *Run) SkipPages() { r.current.skipsPages = true }

// measurePage returns how much page counts toward MaxPages.
func measurePage(page *Page, hasNextPage bool) float64 {
	if hasNextPage {
		return 1
	}
	bytes := len(page.Request)
	for _, visit := range page.Trace.Partitions {
		bytes += visit.Bytes
	}
	return float64(bytes) / store.MaxPageBytes
}

// startStep lists the requests of the next step.
func (r *Run) startStep() {
	step := &r.steps[len(r.rows)]
	r.rows = append(r.rows, nil)
	stepNumber := len(r.rows)
	for _, source := range step.listSources() {
		if len(r.rows[source-1]) == 0 {
			r.fail(source, Failure{Code: CodeEmpty, NeededBy: stepNumber})
			return
		}
	}
	sourceCount, shardCount := 1, max(step.Shards, 1)
	if step.ForEach > 0 {
		sourceCount = len(r.rows[step.ForEach-1])
	}
	r.requestCount += sourceCount * shardCount
	if r.requestCount > MaxRequests {
		r.fail(stepNumber, Failure{Code: CodeFanOut, RequestCount: r.requestCount, MaxRequests: MaxRequests})
		return
	}
	for sourceIndex := range sourceCount {
		for shardIndex := range shardCount {
			r.pending = append(r.pending, requestScope{r.findSourceRow(step, sourceIndex), shardIndex})
		}
	}
}

// startRequest fills the first pending request, and makes it the current one.
func (r *Run) startRequest() {
	scope, stepNumber := r.pending[0], len(r.rows)
	step := &r.steps[stepNumber-1]
	r.pending = r.pending[1:]
	r.filler.resolve, r.filler.values = r.newResolver(step, scope), map[string]string{}
	body, err := r.filler.fillRequest(r.pattern.Name, step.Request)
	switch {
	case err != nil:
		r.fail(stepNumber, newErrorFailure(apierror.From(err)))
	case r.filler.unresolvedReference != "":
		r.fail(stepNumber, Failure{Code: CodeReference, Placeholder: r.filler.unresolvedReference})
	default:
		r.current = &activeRequest{requestScope: scope, reader: paging.NewReader(r.server, r.db, step.Operation, body)}
		r.current.accesses = api.ParseAccesses(&store.Request{Database: r.db}, step.Operation, body)
		// If the request is malformed, the engine rejects its first page.
		_ = wire.Unmarshal(body, &r.current.options)
	}
}

// finishRequest ends the current request and, after its last shard, adds the items to the result of the step.
func (r *Run) finishRequest() {
	request, stepNumber := r.current, len(r.rows)
	shardCount := r.steps[stepNumber-1].Shards
	r.current = nil
	if request.shardIndex < shardCount-1 {
		return
	}
	items, err := r.shardItems.buildItems(request.options, shardCount > 1)
	if err != nil {
		r.fail(stepNumber, newErrorFailure(err))
	}
	for _, item := range items {
		r.rows[stepNumber-1] = append(r.rows[stepNumber-1], row{item, r.shardItems.tables, stepNumber, request.source})
	}
	r.shardItems = itemCollector{}
}

// fail ends the run.
func (r *Run) fail(stepNumber int, failure Failure) {
	r.Failure = new(r.pattern.locateFailure(stepNumber, failure))
}
