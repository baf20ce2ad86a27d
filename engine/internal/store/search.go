package store

import (
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/vector"
)

// SearchSpec describes a search of a vector index.
type SearchSpec struct {
	Index *Index
	Range key.Range
	// Vector is the packed search vector. It must have the index's dimensions.
	Vector attr.Value
	TopK   int
	// Filter reports whether the entry with the given attributes is a candidate.
	Filter func(attr.Item) bool
	// ReturnsVectors is true if the results include their vectors, which adds to the charge.
	ReturnsVectors bool
}

// Match is a result of a search.
type Match struct {
	*Entry
	Score float32
	// visit is the trace's record of the entry's partition, and ordinal the entry's index in visit.Outcomes.
	visit   *trace.Visit
	ordinal int
}

// Search scores every entry in spec.Range that passes spec.Filter, and returns the spec.TopK closest, closest first.
// Entries with equal scores are in key order. A search is eventually consistent, and is never throttled.
func (r *Request) Search(spec *SearchSpec) []Match {
	ix := spec.Index
	r.Trace.RecordMethod(trace.MethodSearch)
	scorer := vector.NewScorer(ix.Vector.DistanceFunction, spec.Vector)
	matches := make([]Match, 0, spec.TopK+1)
	first, last, _ := (&ReadSpec{Index: ix, Range: spec.Range}).partitionSpan()
	for i := first; i <= last; i++ {
		keyRange := spec.Range.Intersect(ix.PartitionMap.RangeAt(i))
		visit, ordinal := r.traceVisit(ix, keyRange.From), 0
		r.selectTree(ix, false).walk(keyRange, false, func(entry *Entry) bool {
			if spec.Filter(entry.Item) {
				match := Match{entry, scorer.ComputeScore(entry.Item.Get(ix.Vector.Attribute)), visit, ordinal}
				matches = insertMatch(matches, match, scorer, spec.TopK)
			}
			if visit != nil {
				r.Trace.RecordCandidate(visit, entry.Key, entry.Size)
			}
			ordinal++
			return true
		})
		r.Recording.countItems(ordinal, 0)
	}
	r.Recording.countItems(0, len(matches))
	r.traceMatches(ix.Table, matches)
	r.chargeVectorBytes(ix, spec.Range.From, trace.ChargeSearch, len(matches), spec.measureSearch(matches))
	return matches
}

// insertMatch inserts match into the ranked list matches, after any with the same score, and keeps the first maxCount.
func insertMatch(matches []Match, match Match, scorer *vector.Scorer, maxCount int) []Match {
	index := len(matches)
	for index > 0 && scorer.IsCloser(match.Score, matches[index-1].Score) {
		index--
	}
	matches = append(matches, match)
	copy(matches[index+1:], matches[index:])
	matches[index] = match
	return matches[:min(len(matches), maxCount)]
}

// traceMatches records matches, which are from a vector index of t, as the items returned.
func (r *Request) traceMatches(t *Table, matches []Match) {
	if r.Trace == nil {
		return
	}
	for _, match := range matches {
		// The index may not project the attribute that holds the expiry time.
		tableKey, _ := t.Primary().EncodeKey(match.Item)
		tableEntry := t.Primary().entries.get(tableKey)
		r.Trace.RecordMatch(match.visit, match.ordinal, match.Key, match.Size, tableEntry != nil && r.isExpired(t, tableEntry))
	}
}

// measureSearch returns the bytes that DynamoDB meters for a search that returns matches. The terms for each result were
// captured from DynamoDB. Its term for each dimension varies from 18 to 32 bytes, even between identical requests.
func (spec *SearchSpec) measureSearch(matches []Match) int {
	const bytesPerDimension, bytesPerResult = 28, 66
	definition := &spec.Index.Vector
	bytes := bytesPerDimension * definition.Dimensions
	for _, match := range matches {
		bytes += bytesPerResult
		for name, value := range match.Item.Fields() {
			if name != definition.Attribute {
				bytes += measureResultValue(value)
			} else if spec.ReturnsVectors {
				bytes += value.Size() + 1
			}
		}
	}
	return bytes
}

// measureResultValue returns the bytes that a search meters for one value of a result. An attribute's name is free.
func measureResultValue(value attr.Value) int {
	const minLongValueBytes = 200
	contentBytes := 0
	switch valueType := value.Type(); {
	case valueType == attr.NULL:
		return 1
	case valueType == attr.BOOL:
		return 2
	case valueType.IsSet():
		contentBytes = value.Size() + value.Len()
	case valueType == attr.L:
		for element := range value.Elements() {
			contentBytes += 1 + measureResultValue(element)
		}
	case valueType == attr.M:
		for name, field := range attr.Item(value).Fields() {
			contentBytes += len(name) + 1 + measureResultValue(field)
		}
	default:
		contentBytes = value.Size()
	}
	if contentBytes >= minLongValueBytes {
		return contentBytes + 3
	}
	return contentBytes + 2
}
