package simulate

import (
	"cmp"
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

// maxTrackedKeys is the number of keys in a syntheticKeySet that are hashed and counted individually. Each further key
// has negligible traffic, so those are mapped onto the same number of evenly spaced positions.
const maxTrackedKeys = 4096

// syntheticKeySet is the partition keys derived from one request's key: U001, U001-2, U001-3, or with shards U001#0,
// U001#1.
type syntheticKeySet struct {
	// baseKey is the encoded partition key of the measured request.
	baseKey key.Key
	// baseName is baseKey as text, and attributeCount is the number of attributes in it.
	baseName                   string
	attributeCount, shardCount int
	keys                       []trackedKey
}

// trackedKey is an encoded partition key with its request counts.
type trackedKey struct {
	collection          key.Key
	requests, throttled float64
}

// newSyntheticKeySet returns the key set of baseKey, an encoded partition key of ix.
func newSyntheticKeySet(ix *store.Index, baseKey key.Key, shardCount int) *syntheticKeySet {
	s := &syntheticKeySet{baseKey: baseKey, attributeCount: len(ix.PartitionKey), shardCount: shardCount}
	values := strings.Split(string(baseKey[key.HashBytes:]), "\x00\x01")
	for i, attribute := range ix.PartitionKey {
		values[i] = (attr.Value(rune(attribute.Type)) + attr.Value(strings.ReplaceAll(values[i], "\x00\xff", "\x00"))).Text()
	}
	s.baseName = strings.Join(values[:s.attributeCount], ", ")
	return s
}

// formatKey returns the text of the key at keyIndex.
func (s *syntheticKeySet) formatKey(keyIndex int) string {
	name := s.baseName
	if rank := keyIndex / s.shardCount; rank > 0 {
		name += "-" + strconv.Itoa(rank+1)
	}
	if s.shardCount > 1 {
		name += "#" + strconv.Itoa(keyIndex%s.shardCount)
	}
	return name
}

// ensureKey returns the tracked key at keyIndex, creating it on first use. The pointer is valid until the next call.
func (s *syntheticKeySet) ensureKey(keyIndex int) *trackedKey {
	for len(s.keys) <= keyIndex {
		collection := s.baseKey
		if len(s.keys) > 0 || s.shardCount > 1 {
			// In a multi-attribute key, the remaining attributes are empty.
			collection = key.Key(key.NewCollectionPrefix(attr.String(s.formatKey(len(s.keys))))) + key.Key(strings.Repeat("\x00\x01", s.attributeCount-1))
		}
		s.keys = append(s.keys, trackedKey{collection: collection})
	}
	return &s.keys[keyIndex]
}

// buildEvenlySpacedKeys returns maxTrackedKeys keys that are evenly spaced over the hash space.
func buildEvenlySpacedKeys() []key.Key {
	points := make([]key.Key, maxTrackedKeys)
	for i := range points {
		points[i] = key.ComputeSegmentStart(2*i+1, 2*maxTrackedKeys) + "\x00\x01"
	}
	return points
}

// weylSequence is a low-discrepancy sequence in [0, 1). Unlike random values it does not cluster, which matters because
// one sample represents many requests.
type weylSequence struct{ value, step float64 }

// The steps are unrelated irrational numbers, so the sequences are uncorrelated.
const (
	rankStep  = math.Phi - 1
	shardStep = math.Sqrt2 - 1
	indexStep = math.E - 2
)

func (s *weylSequence) next() float64 {
	s.value += s.step
	if s.value >= 1 {
		s.value--
	}
	return s.value
}

// keySampler samples keys by rank. Rank 0 is the key of the measured request.
type keySampler struct {
	workload.KeySampling
	// cumulative is the cumulative probability of each tracked rank.
	cumulative    []float64
	ranks, shards weylSequence
	// untrackedCount counts the samples beyond the tracked keys, and served counts the requests that were served.
	untrackedCount int
	served         float64

	// rank and shard are the current sample. shard is in [0, 1), and is multiplied by the shard count.
	rank  int
	shard float64
}

func newKeySampler(sampling workload.KeySampling, step float64, seed uint64) *keySampler {
	// Each sampler starts at a different offset, so two loads do not access the same keys at the same time.
	start := float64(seed>>40) / (1 << 24)
	s := &keySampler{KeySampling: sampling, ranks: weylSequence{start, step}, shards: weylSequence{start, shardStep}, untrackedCount: int(start * maxTrackedKeys)}
	switch count := cmp.Or(s.Count, 100_000); s.Kind {
	case workload.Hot:
		s.cumulative = []float64{cmp.Or(s.Share, 1)}
	case workload.Zipf:
		s.cumulative = buildZipfCDF(count, cmp.Or(s.Skew, 1))
	case workload.Uniform, "":
		s.cumulative = buildZipfCDF(count, 0)
	}
	return s
}

// buildZipfCDF returns the cumulative probabilities of the tracked ranks among count keys, where the probability of
// rank k is proportional to (k+1)^-skew.
func buildZipfCDF(count, skew float64) []float64 {
	cumulative := make([]float64, int(min(count, maxTrackedKeys)))
	var total float64
	for rank := range cumulative {
		total += math.Pow(float64(rank+1), -skew)
		cumulative[rank] = total
	}
	// An integral approximates the sum over the untracked keys. Its formula would divide by zero for a skew of exactly
	// 1.
	power := cmp.Or(1-skew, 1e-9)
	total += (math.Pow(count+0.5, power) - math.Pow(float64(len(cumulative))+0.5, power)) / power
	for rank := range cumulative {
		cumulative[rank] /= total
	}
	return cumulative
}

// sampleNext sets rank and shard for the next request, which is sent at the given second of the run.
func (s *keySampler) sampleNext(second float64) {
	s.shard = s.shards.next()
	s.rank = -1
	switch {
	case s.Kind == workload.Sorted:
		s.rank = int(s.served / cmp.Or(s.Items, 4000))
	case s.Kind == workload.Increasing && s.Seconds > 0:
		s.rank = int(min(second/s.Seconds, math.MaxInt32))
	case s.Kind != workload.Increasing:
		if probability := s.ranks.next(); probability < s.cumulative[len(s.cumulative)-1] {
			s.rank = findFirstAbove(s.cumulative, probability)
		}
	}
	if s.rank < 0 {
		s.untrackedCount++
		s.rank = maxTrackedKeys + s.untrackedCount
	}
}

// findFirstAbove returns the index of the first element of ascending that is greater than value.
func findFirstAbove(ascending []float64, value float64) int {
	low, high := 0, len(ascending)
	for low < high {
		if middle := (low + high) / 2; ascending[middle] > value {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// appendSortKey returns the key of an item in collection. Only the order of sort keys matters, so order is appended as
// a big-endian integer.
func appendSortKey(collection key.Key, order uint64) key.Key {
	var bytes [8]byte
	binary.BigEndian.PutUint64(bytes[:], order)
	return collection + key.Key(bytes[:])
}

// fibonacciHash is a bijection that spreads consecutive numbers evenly over the uint64 range.
func fibonacciHash(number uint64) uint64 { return number * 0x9e3779b97f4a7c15 }
