package core

import (
	"slices"
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/recording"
)

// maxRecordings is the maximum number of recordings in progress on one database.
const maxRecordings = 256

// Recording identifies a recording in progress.
type Recording struct {
	ID int `json:"id"`
}

// ReportRequest selects the report of a recording.
type ReportRequest struct {
	ID int `json:"id"`
	// IncludeValues adds an example request to each group, and its value to each hot key. Both are item data.
	IncludeValues bool `json:"includeValues,omitzero"`
}

// recordings is the recorders that receive the requests of one database. Undo, checkpoints and copies do not include it.
type recordings struct {
	// started holds the recordings of StartRecording, oldest first.
	started []*startedRecording
	lastID  int
	// external feeds the last recorder that was passed to CallWithOptions.
	external recording.Feed
}

type startedRecording struct {
	id int
	recording.Feed
}

// StartRecording starts to record every request to the database, except those of an all-or-nothing change such as an
// import. Recordings may overlap. If 256 are in progress, the oldest is discarded: its client has most likely exited.
func (db *DB) StartRecording() (Recording, error) {
	r := &db.recordings
	if len(r.started) == maxRecordings {
		r.started = slices.Delete(r.started, 0, 1)
	}
	r.lastID++
	recorder := &recording.Recorder{IsMemoryFull: db.engine.IsMemoryFull}
	r.started = append(r.started, &startedRecording{r.lastID, recording.Feed{Recorder: recorder}})
	return Recording{r.lastID}, nil
}

// GetReport returns the report of a recording so far.
func (db *DB) GetReport(request ReportRequest) (recording.Report, error) {
	for _, started := range db.recordings.started {
		if started.id == request.ID {
			return started.Recorder.BuildReport(request.IncludeValues), nil
		}
	}
	return recording.Report{}, apierror.NotFound("Recording " + strconv.Itoa(request.ID) + " is not in progress. It was stopped, the database was reopened, or more than " +
		strconv.Itoa(maxRecordings) + " recordings were in progress at once.")
}

// StopRecording ends a recording, and returns its report.
func (db *DB) StopRecording(request ReportRequest) (recording.Report, error) {
	report, err := db.GetReport(request)
	db.recordings.started = slices.DeleteFunc(db.recordings.started, func(started *startedRecording) bool { return started.id == request.ID })
	return report, err
}

// addEvent passes event to the recordings in progress, and to external unless that is nil.
func (r *recordings) addEvent(event *recording.Event, external *recording.Recorder) {
	for _, started := range r.started {
		started.Add(event)
	}
	if external == nil {
		return
	}
	if r.external.Recorder != external {
		r.external = recording.Feed{Recorder: external}
	}
	r.external.Add(event)
}

// endRuns keeps later requests out of the runs of every recording.
func (r *recordings) endRuns() {
	for _, started := range r.started {
		started.EndRuns()
	}
	r.external.EndRuns()
}

// estimateMemoryBytes returns the approximate size of the recorders.
func (r *recordings) estimateMemoryBytes() (bytes int) {
	if r.external.Recorder != nil {
		bytes = r.external.Recorder.EstimateMemoryBytes()
	}
	for _, started := range r.started {
		bytes += started.Recorder.EstimateMemoryBytes()
	}
	return bytes
}

// ConsumptionCheck is a report and the limits on its totals.
type ConsumptionCheck struct {
	Report recording.Report    `json:"report"`
	Limits map[string]*float64 `json:"limits" ts:"{ readUnits?: number; writeUnits?: number; requestCount?: number }"`
}

// CheckConsumption passes if the report's totals are within the limits, of which there must be at least one.
func (*DB) CheckConsumption(check ConsumptionCheck) (recording.Verdict, error) {
	return check.Report.CheckConsumption(check.Limits)
}

// ScanCheck is the argument of CheckScans.
type ScanCheck struct {
	Report recording.Report `json:"report"`
}

// CheckScans passes if no request of the report ran as a Scan.
func (*DB) CheckScans(check ScanCheck) (recording.Verdict, error) { return check.Report.CheckScans() }

// BaselineCheck is the two files that CheckBaseline compares.
type BaselineCheck struct {
	Baseline recording.File `json:"baseline"`
	Current  recording.File `json:"current"`
	// TolerancePercent is how much more a shape may cost. The default is 0.
	TolerancePercent float64 `json:"tolerancePercent,omitzero"`
}

// CheckBaseline passes unless the current report has gained a Scan, or has a shape that costs more than in the baseline.
func (*DB) CheckBaseline(check BaselineCheck) (recording.Verdict, error) {
	return recording.Compare(check.Baseline, check.Current, check.TolerancePercent)
}

// ReportFormatRequest is a report and the format to write it in.
type ReportFormatRequest struct {
	Report recording.Report `json:"report"`
	Format string           `json:"format" ts:"'json' | 'markdown'"`
}

// FormatReport returns the text that `dynascope serve --report` writes for a report.
func (*DB) FormatReport(request ReportFormatRequest) (string, error) {
	if err := request.Report.Validate("The value"); err != nil {
		return "", err
	}
	switch request.Format {
	case "json":
		return string(request.Report.EncodeJSON()), nil
	case "markdown":
		return string(request.Report.EncodeMarkdown()), nil
	}
	return "", apierror.New("TypeError", `format must be "json" or "markdown", not "`+request.Format+`".`)
}
