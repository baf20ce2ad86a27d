package core_test

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// stepSearch compares a search of the vector index Near with the model. Its HASH element is team, its inline filter is
// rank, and every vector is [x, 1].
func (h *harness) stepSearch() {
	team, x, topK, excludedRank := pickOne(h, "red", "green"), h.IntN(9)-4, pickOne(h, 1, 3, 100), h.IntN(4)
	computeScore := func(r modelItem) float64 { return float64(float32(math.Hypot(float64(r.x-x), 1))) }
	var candidates []modelItem
	for _, r := range h.replica {
		if r.x != 0 && r.team == team && (r.rank != excludedRank || r.rank == 0) {
			candidates = append(candidates, modelItem{pk: r.pk, sk: r.sk, team: r.team, rank: r.rank, x: r.x})
		}
	}
	slices.SortFunc(candidates, func(a, b modelItem) int {
		return cmp.Or(cmp.Compare(computeScore(a), computeScore(b)),
			slices.Compare(hashKey([]byte(a.pk), encodeNumber(a.sk)), hashKey([]byte(b.pk), encodeNumber(b.sk))))
	})
	expected := []any{}
	for _, r := range candidates[:min(topK, len(candidates))] {
		item := r.toItem()
		delete(item, "embedding")
		expected = append(expected, object{"Item": item, "Score": computeScore(r)})
	}
	response := h.sendRequest("SearchVectors", object{
		"TableName": "Model", "IndexName": "Near", "TopK": topK, "SearchVector": []object{{"N": strconv.Itoa(x)}, {"N": "0"}},
		"SearchConditionExpression": "team = :t AND #r <> :r", "ExpressionAttributeNames": object{"#r": "rank"},
		"ExpressionAttributeValues": object{":t": object{"S": team}, ":r": object{"N": strconv.Itoa(excludedRank)}},
	}, "")
	h.assertEqual("SearchVectors", response["SearchResults"], expected)
}
