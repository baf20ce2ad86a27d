// Package workload defines and validates an application's traffic, as a set of requests with rates and key
// distributions, and measures the capacity that each request consumes. It is the input of packages simulate and cost.
package workload

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/schema"
)

// Workload is the loads that are simulated or priced together.
type Workload struct {
	Loads []Load `js:"loads"`
	// Seconds is the duration of the run, a whole number. The default is a minute, and the maximum a day.
	Seconds     float64     `js:"seconds" ts:",optional"`
	AutoScaling AutoScaling `js:"autoScaling" ts:",optional"`
	Shards      []Shards    `js:"shards" ts:",optional"`
	// ProductionItemCounts has, by table name, the item counts to which Scans and storage are scaled.
	ProductionItemCounts map[string]float64 `js:"productionItemCounts" ts:",optional"`
}

// Load is one kind of request, or the steps of a pattern, sent repeatedly.
type Load struct {
	Name      string `js:"name"`
	Operation string `js:"operation"`
	// Request is the request as JSON text.
	Request string `js:"request"`
	// Parameters, Shards, NextSteps, Setup and ProductionItems are those of a Pattern. A load that has them runs as the pattern does.
	Parameters      map[string]string `js:"parameters" ts:",optional"`
	Shards          int               `js:"shards" ts:",optional"`
	NextSteps       []LoadStep        `js:"nextSteps" ts:",optional"`
	Setup           []LoadStep        `js:"setup" ts:",optional"`
	ProductionItems float64           `js:"productionItems" ts:",optional"`
	PerSecond       float64           `js:"perSecond"`
	Surge           Surge             `js:"surge" ts:",optional"`
	// Keys is the distribution of keys. The default is uniform.
	Keys KeySampling `js:"keys" ts:",optional"`
	// IndexKeys has the distribution of a write's keys in each GSI. A GSI that is not named follows Keys.
	IndexKeys map[string]KeySampling `js:"indexKeys" ts:",optional"`
}

// LoadStep is a later step of a pattern or a request of its setup, with its request as JSON text.
type LoadStep struct {
	Operation string `js:"operation"`
	Request   string `js:"request"`
	ForEach   int    `js:"forEach" ts:",optional"`
	Shards    int    `js:"shards" ts:",optional"`
}

// SurgeShape is how a surge changes the rate.
type SurgeShape string

// The shapes of a surge. A Surge with the empty shape has no effect.
const (
	// Ramp changes the rate linearly, and then stays at the surge's rate.
	Ramp SurgeShape = "ramp"
	// Spike jumps to the surge's rate, and then returns to the load's.
	Spike SurgeShape = "spike"
)

// Surge is a change of rate between the seconds From and Until of the run.
type Surge struct {
	Shape     SurgeShape `js:"shape"`
	PerSecond float64    `js:"perSecond"`
	From      float64    `js:"from"`
	Until     float64    `js:"until"`
}

// KeySampling specifies how the requests of a load choose their keys. The first key is the request's own, and the names
// of the others are derived from it. A member that is zero has its default.
type KeySampling struct {
	Kind PartitionKeyDistribution `js:"kind"`
	// Count is the number of keys. The default is 100,000.
	Count float64 `js:"count" ts:",optional"`
	// Skew is Zipf's exponent. The default is 1.
	Skew float64 `js:"skew" ts:",optional"`
	// Share is the hot key's fraction of the requests: above 0 and at most 1, which is the default.
	Share float64 `js:"share" ts:",optional"`
	// Seconds is how long an increasing key is used. With 0, the default, every request has a new key.
	Seconds float64 `js:"seconds" ts:",optional"`
	// Items is how many served requests a sorted key is used for. The default is 4,000.
	Items float64 `js:"items" ts:",optional"`
	// Sort is how sort keys are chosen. The default is "scattered".
	Sort SortKeyDistribution `js:"sort" ts:",optional"`
}

// PartitionKeyDistribution is how partition keys are chosen.
type PartitionKeyDistribution string

// The distributions of partition keys.
const (
	// Uniform chooses evenly among `count` keys.
	Uniform PartitionKeyDistribution = "uniform"
	// Zipf chooses among `count` keys by Zipf's law.
	Zipf PartitionKeyDistribution = "zipf"
	// Hot sends `share` of the requests to one key, and spreads the rest.
	Hot PartitionKeyDistribution = "hot"
	// Increasing moves to a new key every `seconds`.
	Increasing PartitionKeyDistribution = "increasing"
	// Sorted moves to a new key once `items` requests have been served, as a loader of a sorted file does.
	Sorted PartitionKeyDistribution = "sorted"
)

// SortKeyDistribution is how sort keys are chosen.
type SortKeyDistribution string

// The distributions of sort keys.
const (
	// Same keeps the request's own sort key.
	Same      SortKeyDistribution = "same"
	Scattered SortKeyDistribution = "scattered"
	Ascending SortKeyDistribution = "ascending"
)

// AutoScaling is target tracking for provisioned tables and their GSIs. Its minimum is the capacity that each has now.
type AutoScaling struct {
	// Tables are the tables to scale. The default is every provisioned table.
	Tables []string `js:"tables" ts:",optional"`
	// Target is the utilisation, from 0.2 to 0.9. With 0 there is no auto scaling.
	Target float64 `js:"target"`
	// Maximum is the highest capacity. The default is 40,000.
	Maximum float64 `js:"maximum" ts:",optional"`
}

// AppliesTo reports whether the policy scales the table with the given name, and its GSIs.
func (a *AutoScaling) AppliesTo(table string) bool {
	return a.Target > 0 && (a.Tables == nil || slices.Contains(a.Tables, table))
}

// Auto scaling acts after this many consecutive minutes above its target, and below it.
const (
	ScaleUpMinutes   = 2
	ScaleDownMinutes = 15
)

// RoundUpCapacity rounds units up to a whole number that is at least 1. A tolerance keeps floating-point error from
// adding a unit.
func RoundUpCapacity(units float64) float64 { return max(math.Ceil(units-1e-6), 1) }

// Shards spreads each partition key of a table or a GSI over Count suffixes, from `#0` up. A write picks one shard,
// and a Query reads them all.
type Shards struct {
	Table string  `js:"table"`
	Index string  `js:"index" ts:"string | null"`
	Count float64 `js:"count"`
}

const (
	maxLoads     = 500
	maxSeconds   = 24 * 60 * 60
	maxPerSecond = 10_000_000
	maxShards    = 1000
	maxCount     = 1e13
)

// Validator checks a series of options, and keeps the first error in Err.
type Validator struct{ Err error }

// CheckRange records an error for the parameter name unless value is from minValue to maxValue. NaN is an error.
func (c *Validator) CheckRange(name string, value, minValue, maxValue float64) {
	if !(value >= minValue && value <= maxValue) {
		c.recordError(name + " must be a number from " + strconv.FormatFloat(minValue, 'f', -1, 64) + " to " + strconv.FormatFloat(maxValue, 'f', -1, 64))
	}
}

// checkCount records an error for the parameter name unless value is an integer from 1 to maxValue.
func (c *Validator) checkCount(name string, value, maxValue float64) {
	c.CheckRange(name, value, 1, maxValue)
	if value != math.Floor(value) {
		c.recordError(name + " must be a whole number, not " + strconv.FormatFloat(value, 'f', -1, 64))
	}
}

// CheckOneOf records an error in c unless value is among choices, or empty.
func CheckOneOf[Choice ~string](c *Validator, name string, value Choice, choices ...Choice) {
	if value == "" || slices.Contains(choices, value) {
		return
	}
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	c.recordError(name + " must be one of " + strings.Join(names, ", "))
}

func (c *Validator) recordError(message string) {
	if c.Err == nil {
		c.Err = apierror.Validation(message)
	}
}

// Validate applies the workload's defaults, and records its first invalid option in c.
func (w *Workload) Validate(c *Validator) {
	w.Seconds = cmp.Or(w.Seconds, 60)
	w.AutoScaling.Maximum = cmp.Or(w.AutoScaling.Maximum, schema.TableQuotaUnits)
	c.CheckRange("loads.length", float64(len(w.Loads)), 0, maxLoads)
	c.checkCount("seconds", w.Seconds, maxSeconds)
	c.checkCount("autoScaling.maximum", w.AutoScaling.Maximum, maxPerSecond)
	if w.AutoScaling.Target != 0 {
		c.CheckRange("autoScaling.target", w.AutoScaling.Target, 0.2, 0.9)
	}
	for _, shards := range w.Shards {
		c.checkCount("shards.count", shards.Count, maxShards)
	}
	for table, count := range w.ProductionItemCounts {
		c.CheckRange("productionItemCounts."+table, count, 0, maxCount)
	}
	for i := range w.Loads {
		w.Loads[i].validate(c)
	}
}

func (l *Load) validate(c *Validator) {
	prefix := l.Name + ": "
	isSearch := func(step LoadStep) bool { return step.Operation == "SearchVectors" }
	if isSearch(LoadStep{Operation: l.Operation}) || slices.ContainsFunc(l.NextSteps, isSearch) {
		c.recordError(prefix + "SearchVectors cannot be simulated or priced, because it is metered in bytes and not in capacity units")
	}
	c.CheckRange(prefix+"perSecond", l.PerSecond, 0, maxPerSecond)
	c.CheckRange(prefix+"productionItems", l.ProductionItems, 0, maxCount)
	CheckOneOf(c, prefix+"surge.shape", l.Surge.Shape, Ramp, Spike)
	c.CheckRange(prefix+"surge.perSecond", l.Surge.PerSecond, 0, maxPerSecond)
	c.CheckRange(prefix+"surge.from", l.Surge.From, 0, maxSeconds)
	c.CheckRange(prefix+"surge.until", l.Surge.Until, l.Surge.From, maxSeconds)
	l.Keys.validate(c, prefix+"keys.")
	for index, sampling := range l.IndexKeys {
		sampling.validate(c, prefix+"indexKeys."+index+".")
	}
}

func (d *KeySampling) validate(c *Validator, prefix string) {
	CheckOneOf(c, prefix+"kind", d.Kind, Uniform, Zipf, Hot, Increasing, Sorted)
	CheckOneOf(c, prefix+"sort", d.Sort, Same, Scattered, Ascending)
	c.checkCount(prefix+"count", cmp.Or(d.Count, 1), maxCount)
	c.CheckRange(prefix+"skew", d.Skew, 0, 10)
	c.CheckRange(prefix+"share", d.Share, 0, 1)
	c.CheckRange(prefix+"seconds", d.Seconds, 0, maxCount)
	c.CheckRange(prefix+"items", cmp.Or(d.Items, 1), 1, maxCount)
}

// RateAt returns the load's requests per second at the given second of the run.
func (l *Load) RateAt(second float64) float64 {
	switch s := &l.Surge; {
	case s.Shape == "" || second < s.From || second >= s.Until && s.Shape == Spike:
		return l.PerSecond
	case second < s.Until && s.Shape == Ramp:
		return l.PerSecond + (s.PerSecond-l.PerSecond)*(second-s.From)/(s.Until-s.From)
	default:
		return s.PerSecond
	}
}

// MeanRate returns the load's mean requests per second over the seconds [from, to).
func (l *Load) MeanRate(from, to int) float64 {
	if l.Surge.Shape == "" {
		return l.PerSecond
	}
	var sum float64
	for second := from; second < to; second++ {
		sum += l.RateAt(float64(second) + 0.5)
	}
	return sum / float64(to-from)
}
