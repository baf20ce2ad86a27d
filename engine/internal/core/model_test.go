package core_test

import (
	"bytes"
	"cmp"
	"crypto/md5"
	"maps"
	"slices"
	"strconv"
)

// This file is the reference model: one table as a map, with every result computed from scratch by DynamoDB's rules. It
// shares no code with the engine.

const modelTable = "Model pk sk:N lsi=ByRank,rank:N,KEYS_ONLY gsi=ByTeam,team,rank:N,note gsi=ByNote,note vector=Near,embedding,2,EUCLIDEAN,team,rank:N,KEYS_ONLY"

// modelItem is an item. An attribute that is "" or 0 is missing, except sk. Numbers stay within -99 to 99.
type modelItem struct {
	pk, team, note string
	sk, rank, pad  int
	// x is the first element of the vector embedding, whose second is 1.
	x int
}

type modelKey struct {
	pk string
	sk int
}

func (r modelItem) toItem() map[string]any {
	item := map[string]any{"sk": map[string]any{"N": strconv.Itoa(r.sk)}}
	for name, text := range map[string]string{"pk": r.pk, "team": r.team, "note": r.note, "pad": string(bytes.Repeat([]byte("x"), r.pad))} {
		if text != "" {
			item[name] = map[string]any{"S": text}
		}
	}
	if r.rank != 0 {
		item["rank"] = map[string]any{"N": strconv.Itoa(r.rank)}
	}
	if r.x != 0 {
		item["embedding"] = map[string]any{"L": []any{map[string]any{"N": strconv.Itoa(r.x)}, map[string]any{"N": "1"}}}
	}
	return item
}

// encodeNumber returns DynamoDB's encoding of n, which has at most two digits.
func encodeNumber(n int) []byte {
	switch {
	case n > 0:
		return []byte{193, byte(n + 1)}
	case n < 0:
		return []byte{62, byte(101 + n), 102}
	}
	return []byte{128}
}

// measureIn returns the size of r in ix. The table counts a vector as 32-bit floats, and a GSI as a list of numbers.
func (r modelItem) measureIn(ix modelIndex) int {
	size := len("pk") + len(r.pk) + len("sk") + len(encodeNumber(r.sk))
	for name, length := range map[string]int{"team": len(r.team), "note": len(r.note), "pad": r.pad} {
		if length > 0 {
			size += len(name) + length
		}
	}
	if r.rank != 0 {
		size += len("rank") + len(encodeNumber(r.rank))
	}
	switch {
	case r.x != 0 && ix.name == "":
		size += len("embedding") + 2*4
	case r.x != 0:
		size += len("embedding") + 3 + 2 + len(encodeNumber(r.x)) + len(encodeNumber(1))
	}
	return size
}

func hashKey(parts ...[]byte) []byte {
	sum := md5.Sum(append([]byte("Outliers"), bytes.Join(parts, nil)...))
	return sum[:]
}

// modelIndex defines the projection and the order of an index.
type modelIndex struct {
	name, partitionKey, sortKey string
	global                      bool
	// project returns the item's index entry, or false if the item has none.
	project     func(modelItem) (modelItem, bool)
	extractKeys func(modelItem) (partition string, sort int, tieBreaker []byte)
}

var modelIndexes = []modelIndex{
	{
		"", "pk", "sk", false,
		func(r modelItem) (modelItem, bool) { return r, true },
		func(r modelItem) (string, int, []byte) { return r.pk, r.sk, nil },
	},
	{
		"ByRank", "pk", "rank", false,
		func(r modelItem) (modelItem, bool) { return modelItem{pk: r.pk, sk: r.sk, rank: r.rank}, r.rank != 0 },
		func(r modelItem) (string, int, []byte) { return r.pk, r.rank, hashKey(encodeNumber(r.sk)) },
	},
	{
		"ByTeam", "team", "rank", true,
		func(r modelItem) (modelItem, bool) { r.pad, r.x = 0, 0; return r, r.team != "" && r.rank != 0 },
		func(r modelItem) (string, int, []byte) {
			return r.team, r.rank, hashKey([]byte(r.pk), encodeNumber(r.sk))
		},
	},
	{
		"ByNote", "note", "", true,
		func(r modelItem) (modelItem, bool) { return r, r.note != "" },
		func(r modelItem) (string, int, []byte) { return r.note, 0, hashKey([]byte(r.pk), encodeNumber(r.sk)) },
	},
}

type modelItems map[modelKey]modelItem

// readIndex returns the entries of ix in DynamoDB's order.
func (items modelItems) readIndex(ix modelIndex) (entries []modelItem) {
	for r := range maps.Values(items) {
		if entry, isIndexed := ix.project(r); isIndexed {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b modelItem) int {
		partitionA, sortA, tieA := ix.extractKeys(a)
		partitionB, sortB, tieB := ix.extractKeys(b)
		return cmp.Or(bytes.Compare(hashKey([]byte(partitionA)), hashKey([]byte(partitionB))), sortA-sortB, bytes.Compare(tieA, tieB))
	})
	return entries
}

func (items modelItems) get(k modelKey) *modelItem {
	if r, found := items[k]; found {
		return &r
	}
	return nil
}

func (items modelItems) set(k modelKey, after *modelItem) {
	delete(items, k)
	if after != nil {
		items[k] = *after
	}
}

func countBlocks(size, blockBytes int) float64 {
	return float64(max(1, (size+blockBytes-1)/blockBytes))
}

// computeWriteUnits returns the write units of changing an item from before to after, either of which may be nil.
// tableFactor multiplies the table's share, and is 2 in a transaction.
func computeWriteUnits(before, after *modelItem, tableFactor float64) (units float64) {
	for _, ix := range modelIndexes {
		var entries []modelItem
		largest := 0
		for _, r := range []*modelItem{before, after} {
			if r == nil {
				continue
			}
			if entry, isIndexed := ix.project(*r); isIndexed {
				entries, largest = append(entries, entry), max(largest, entry.measureIn(ix))
			}
		}
		switch {
		case ix.name == "":
			units += tableFactor * countBlocks(largest, 1024)
		case len(entries) == 0 || len(entries) == 2 && entries[0] == entries[1]:
		case len(entries) == 2 && !hasSameIndexKey(ix, entries[0], entries[1]):
			units += countBlocks(entries[0].measureIn(ix), 1024) + countBlocks(entries[1].measureIn(ix), 1024)
		default:
			units += countBlocks(largest, 1024)
		}
	}
	return units
}

func hasSameIndexKey(ix modelIndex, a, b modelItem) bool {
	partitionA, sortA, _ := ix.extractKeys(a)
	partitionB, sortB, _ := ix.extractKeys(b)
	return partitionA == partitionB && sortA == sortB
}
