package advice

import (
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/entity"
	"github.com/dynascope/dynascope/engine/internal/generate"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/partition"
	"github.com/dynascope/dynascope/engine/internal/schema"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// Review lists the problems in the keys and indexes of table. calls must be all the requests that the application
// makes.
func (a *Advisor) Review(table string, calls []Call) (findings []*Advice) {
	a.table = newRequest(a.db).OpenTable(table)
	if a.table == nil {
		return nil
	}
	used := a.listUsedIndexes(calls)
	for _, ix := range a.table.Indexes {
		if ix.Kind == schema.Vector {
			// The advice is about keys and capacity units, which do not determine how a vector index performs.
			continue
		}
		found := []*Advice{a.checkKeyDistribution(ix), a.findSortKeyInversion(ix, key.All)}
		if used != nil && ix.Kind != schema.Primary && !slices.Contains(used, ix.Name) {
			// Problems in the keys of an index that should be removed are not worth reporting.
			found = []*Advice{a.suggestRemoval(ix)}
		}
		for _, advice := range found {
			if advice != nil {
				findings = append(findings, advice)
			}
		}
	}
	return findings
}

// listUsedIndexes returns the names of the indexes that calls read. It returns nil if no call reads the table, since
// usage is then unknown.
func (a *Advisor) listUsedIndexes(calls []Call) (names []string) {
	db, isTableRead := a.db.Copy(), false
	for _, call := range calls {
		var requestTrace trace.Trace
		failed := a.sendRequest(db, call, &requestTrace).Err != nil
		for _, charge := range requestTrace.Charges {
			if charge.Kind == "read" && charge.Table == a.table.Name() {
				names = append(names, string(charge.Index))
				isTableRead = true
			}
		}
		for _, ix := range a.table.Indexes {
			// A failed request that mentions the index may be intended to use it.
			if failed && strings.Contains(call.Request, ix.Name) {
				names = append(names, ix.Name)
			}
		}
	}
	if !isTableRead {
		return nil
	}
	return names
}

// suggestRemoval returns the advice to delete the unused index ix, or nil if the change fails on a scratch table.
func (a *Advisor) suggestRemoval(ix *store.Index) *Advice {
	advice := newAdvice(ix, KindUnusedIndex)
	if ix.Kind == schema.Local {
		definition, position := a.table.Definition.Clone(), slices.Index(a.table.Indexes, ix)
		definition.Indexes = append(definition.Indexes[:position], definition.Indexes[position+1:]...)
		advice.Change = newRebuildChange(definition)
	} else {
		advice.Change = newGSIChange(a.table, "Delete", wire.Object{"IndexName": ix.Name})
	}
	advice.Maintenance = a.measureMaintenanceCost(advice.Change)
	if advice.Maintenance == nil {
		return nil
	}
	advice.Maintenance.ExtraBytes = -computeBilledBytes(ix)
	return advice
}

// KeyDistribution describes how the items of a table or a GSI are distributed over its partition keys.
type KeyDistribution struct {
	// Keys is the number of distinct partition keys. Counting stops at 1,000.
	Keys     int      `json:"keys"`
	Items    int      `json:"items"`
	TopKey   []string `json:"topKey"`
	TopItems int      `json:"topItems"`
	// WriteCeiling is the total write units per second at which the top key alone saturates a partition, if writes are
	// distributed like the items.
	WriteCeiling int `json:"writeCeiling"`
}

// checkKeyDistribution returns advice if ix has at most 10 partition keys, or if one key has at least 1/20 of the items
// and 5 times the mean. It skips LSIs and indexes with fewer than 100 items.
func (a *Advisor) checkKeyDistribution(ix *store.Index) *Advice {
	const minItems, maxFewKeys, skewDivisor, skewFactor = 100, 10, 20, 5
	s := &KeyDistribution{Items: ix.Count().ItemCount}
	if ix.Kind == schema.Local || s.Items < minItems {
		return nil
	}
	s.countKeys(ix)
	a.findTopKey(s, ix)
	advice := newAdvice(ix, KindFewKeys)
	s.WriteCeiling = int(partition.MaxUnitsPerSecond[schema.Write]) * s.Items / max(s.TopItems, 1)
	advice.Distribution = s
	if s.Keys <= maxFewKeys {
		return advice
	}
	if s.TopItems*skewDivisor >= s.Items && s.TopItems*s.Keys >= skewFactor*s.Items {
		advice.Kind = KindSkewedKey
		return advice
	}
	return nil
}

// countKeys sets Keys, with one seek for each item collection of ix.
func (s *KeyDistribution) countKeys(ix *store.Index) {
	const maxCountedKeys = 1000
	for from := key.Start; from != key.End && s.Keys < maxCountedKeys; {
		remaining := key.Range{From: from, To: key.End}
		from = key.End
		ix.Walk(remaining, func(entry *store.Entry) bool {
			s.Keys++
			from = ix.TruncateToCollection(entry.Key).PrefixEnd()
			return false
		})
	}
}

// findTopKey sets s.TopKey and s.TopItems. It scans only the segments of the hash space that have at least 1/20 of the
// items, and more than the largest collection found so far.
func (a *Advisor) findTopKey(s *KeyDistribution, ix *store.Index) {
	const minShareDivisor = 20
	var collection key.Key
	itemCount := 0
	for segment, density := range &ix.PartitionMap.Density {
		if density <= s.TopItems || density*minShareDivisor < s.Items {
			continue
		}
		var topItem attr.Item
		a.walkIndex(ix, key.NewSegmentRange(segment, len(ix.PartitionMap.Density)), func(entry *store.Entry) bool {
			if collection == "" || !strings.HasPrefix(string(entry.Key), string(collection)) {
				collection, itemCount = ix.TruncateToCollection(entry.Key), 0
			}
			itemCount++
			if itemCount > s.TopItems {
				s.TopItems, topItem = itemCount, entry.Item
			}
			return true
		})
		if topItem != "" {
			s.TopKey = schema.FormatKeyValues(topItem, ix.PartitionKey)
		}
	}
}

// SortKeyInversion is two adjacent string sort keys whose embedded numbers are not in numeric order.
type SortKeyInversion struct {
	Attribute string `json:"attribute"`
	// Stored is the two keys as they are stored, in the wrong order.
	Stored []string `json:"stored"`
	// Padded is the same two keys with padded numbers, in the right order.
	Padded []string `json:"padded"`
}

// findSortKeyInversion returns advice about the first inversion in the first 2,000 entries of ix in keyRange, or nil.
// It ignores the ordinals of generated strings.
func (a *Advisor) findSortKeyInversion(ix *store.Index, keyRange key.Range) (advice *Advice) {
	const maxCheckedEntries = 2000
	if len(ix.SortKey) == 0 || ix.SortKey[0].Type != attr.S {
		return nil
	}
	// A design that cannot be read gives a model without entities.
	model, _ := entity.ReadModel(newRequest(a.db))
	var collection key.Key
	name, previous, checkedCount := ix.SortKey[0].Name, "", 0
	a.walkIndex(ix, keyRange, func(entry *store.Entry) bool {
		text := entry.Item.Get(name).Bytes()
		prefix, padded := padToPrecede(text, previous)
		if padded != "" && ix.TruncateToCollection(entry.Key) == collection && !isGeneratedOrdinal(model.Classify(a.table.Name(), entry.Item), prefix) {
			advice = newAdvice(ix, KindUnpadded)
			advice.Inversion = &SortKeyInversion{name, []string{previous, text}, []string{padded, previous}}
		}
		collection, previous = ix.TruncateToCollection(entry.Key), text
		checkedCount++
		return advice == nil && checkedCount < maxCheckedEntries
	})
	return advice
}

// isGeneratedOrdinal reports whether the number after prefix is part of a generated string of e, which may be nil.
func isGeneratedOrdinal(e *entity.Resolved, prefix string) bool {
	return e != nil && generate.EndsWithGeneratedStem(e, prefix)
}

// padToPrecede zero-pads the number at which later first differs from earlier, if it has fewer digits than earlier's:
// "v2" after "v19" becomes "v02". It returns "" otherwise, or if the digits are part of a fraction, a hash or a word.
// prefix is the text before the number.
func padToPrecede(later, earlier string) (prefix, paddedText string) {
	commonLength := 0
	for commonLength < min(len(later), len(earlier)) && later[commonLength] == earlier[commonLength] {
		commonLength++
	}
	prefix = strings.TrimRight(later[:commonLength], digits)
	laterDigits, earlierDigits := countLeadingDigits(later[len(prefix):]), countLeadingDigits(earlier[len(prefix):])
	if laterDigits == 0 || laterDigits >= earlierDigits || strings.HasSuffix(prefix, ".") {
		return prefix, ""
	}
	padded := []byte(prefix)
	for range earlierDigits - laterDigits {
		padded = append(padded, '0')
	}
	return prefix, string(padded) + later[len(prefix):]
}

const digits = "0123456789"

// countLeadingDigits returns the number of digits at the start of text, or 0 if they start with a zero or are followed
// by a letter.
func countLeadingDigits(text string) int {
	rest := strings.TrimLeft(text, digits)
	if strings.HasPrefix(text, "0") || rest != "" && 'a' <= rest[0]|0x20 && rest[0]|0x20 <= 'z' {
		return 0
	}
	return len(text) - len(rest)
}
