package core_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

var (
	operationCount = flag.Int("operations", 5000, "how many random operations to compare with the model")
	seed           = flag.Uint64("seed", 1, "the seed of the random operations")
)

// TestRandomOperations mixes every kind of write and read with splits, lag, undo, checkpoints, reopening and restores. Each result
// and its consumed capacity must equal the model's, and the database must pass an audit after each operation.
func TestRandomOperations(t *testing.T) {
	const operationsPerDatabase = 1000
	count := *operationCount
	if testing.Short() {
		count = operationsPerDatabase
	}
	for round := range (count + operationsPerDatabase - 1) / operationsPerDatabase {
		t.Run(fmt.Sprint("seed ", *seed, " round ", round), func(t *testing.T) {
			h := &harness{t: t, Rand: rand.New(rand.NewPCG(*seed, uint64(round))), leader: modelItems{}, replica: modelItems{}, baseline: modelState{items: modelItems{}}}
			h.settings = fmt.Sprintf("{lagMs: %d, limits: {partitionBytes: %d}}", h.IntN(2)*lagMs, 2000+h.IntN(20_000))
			h.db = enginetest.Open(t)
			h.db.MustConfigure(h.settings)
			h.db.CreateTable(modelTable)
			h.db.MustSend("UpdateContinuousBackups", enableRecovery("Model"))
			if _, err := h.db.FinishRestore(core.RestoreRequest{}); err != nil {
				t.Fatal(err)
			}
			steps := []func(){h.stepWrite, h.stepWrite, h.stepWrite, h.stepWrite, h.stepBatchWrite, h.stepTransaction, h.stepGetItem, h.stepQuery, h.stepQuery, h.stepScan, h.stepSearch, h.stepClock, h.stepHistory, h.stepSave, h.stepRestore, h.stepCheckpoint}
			for range operationsPerDatabase {
				pickOne(h, steps...)()
				h.db.MustAudit()
			}
		})
	}
}

const lagMs = 100

// harness applies each operation to both the engine and the model.
type harness struct {
	*rand.Rand
	t        *testing.T
	db       enginetest.DB
	settings string
	stored   memoryStore

	leader, replica modelItems
	pending         []pendingWrite
	now             int
	// baseline, undo and redo are the model's states at the starts of undo steps. edited is set if the current step has
	// changed anything.
	baseline   modelState
	undo, redo []modelState
	edited     bool

	// checkpoint is nil until one is saved, and after reopening.
	checkpoint *modelCheckpoint

	recovery modelRecovery
	// openedAt is the value of now when db was opened, with its clock at enginetest.StartTime.
	openedAt int
}

// modelState is what an undo restores.
type modelState struct {
	items    modelItems
	recovery modelRecovery
}

func (h *harness) captureState() modelState { return modelState{maps.Clone(h.leader), h.recovery} }

type pendingWrite struct {
	due   int
	key   modelKey
	after *modelItem
}

func pickOne[T any](h *harness, choices ...T) T { return choices[h.IntN(len(choices))] }

func (h *harness) randomKey() modelKey {
	return modelKey{pickOne(h, "a", "ab", "a\x00", "東京", "z"), h.IntN(9) - 3}
}

func (h *harness) randomItem(k modelKey) *modelItem {
	return &modelItem{
		pk: k.pk, sk: k.sk, team: pickOne(h, "", "red", "blue"), note: pickOne(h, "", "", "n", "m"),
		rank: h.IntN(5) - 1, pad: pickOne(h, 0, 0, 10, 1000, 2500), x: h.IntN(7) - 3,
	}
}

func encodeKey(k modelKey) object { return modelItem{pk: k.pk, sk: k.sk}.toItem() }

// sendRequest returns the response, or nil if the request failed with expectedError. It checks that the trace's units
// equal the consumed capacity.
func (h *harness) sendRequest(operation string, request object, expectedError string) (response object) {
	h.t.Helper()
	request["ReturnConsumedCapacity"] = "TOTAL"
	body, _ := json.Marshal(request)
	result := h.db.Call(operation, body, true)
	if err := json.Unmarshal(result.Body, &response); err != nil {
		h.t.Fatal(err)
	}
	if name, _ := response["__type"].(string); expectedError == "" && name != "" || !strings.HasSuffix(name, expectedError) {
		h.t.Fatalf("%s %.600s: expected %q, got %.300s", operation, body, expectedError, result.Body)
	}
	if expectedError != "" {
		return nil
	}
	var trace struct {
		ReadUnits, WriteUnits float64
		Partitions, Charges   []struct{ Units float64 }
	}
	if err := json.Unmarshal(result.Trace, &trace); err != nil {
		h.t.Fatal(err)
	}
	for _, parts := range [][]struct{ Units float64 }{trace.Partitions, trace.Charges, {{trace.ReadUnits}, {trace.WriteUnits}}} {
		sum := 0.0
		for _, part := range parts {
			sum += part.Units
		}
		h.assertEqual("the trace's units", sum, getConsumedUnits(response))
	}
	return response
}

func getConsumedUnits(response object) float64 {
	capacity := response["ConsumedCapacity"]
	if list, isList := capacity.([]any); isList {
		capacity = list[0]
	}
	// A search reports no units.
	units, _ := capacity.(object)["CapacityUnits"].(float64)
	return units
}

func (h *harness) assertEqual(label string, actual, expected any) {
	h.t.Helper()
	if !reflect.DeepEqual(actual, expected) {
		h.t.Fatalf("%s:\n got %.900s\nexpected %.900s", label, fmt.Sprint(actual), fmt.Sprint(expected))
	}
}

// commitToModel applies a change to the model, and returns its write units.
func (h *harness) commitToModel(k modelKey, after *modelItem, factor float64) float64 {
	before := h.leader.get(k)
	h.edited = h.edited || !reflect.DeepEqual(before, after)
	h.leader.set(k, after)
	h.recovery.writes = append(slices.Clip(h.recovery.writes), timedWrite{h.now, k, after})
	due := h.now
	if !strings.HasPrefix(h.settings, "{lagMs: 0") {
		due += lagMs
	}
	h.pending = append(h.pending, pendingWrite{due, k, after})
	h.deliverDueWrites()
	return computeWriteUnits(before, after, factor)
}

func (h *harness) deliverDueWrites() {
	for ; len(h.pending) > 0 && h.pending[0].due <= h.now; h.pending = h.pending[1:] {
		h.replica.set(h.pending[0].key, h.pending[0].after)
	}
}

func (h *harness) advanceClock(ms int) {
	h.db.AdvanceClock(float64(ms))
	h.now += ms
	h.deliverDueWrites()
}

func (h *harness) stepClock() { h.advanceClock(pickOne(h, 1, lagMs/2, lagMs)) }

// randomWrite generates a write to k. It returns the request, the resulting item, and whether the condition matches.
func (h *harness) randomWrite(k modelKey) (verb string, request object, after *modelItem, conditionMatches bool) {
	before := h.leader.get(k)
	request, conditionMatches = object{"TableName": "Model", "Key": encodeKey(k)}, true
	if h.IntN(4) == 0 {
		request["ConditionExpression"], conditionMatches = "attribute_exists(team)", before != nil && before.team != ""
	}
	verb = pickOne(h, "Put", "Put", "Update", "Delete")
	switch verb {
	case "Put":
		after = h.randomItem(k)
		delete(request, "Key")
		request["Item"] = after.toItem()
	case "Update":
		after = h.leader.get(k)
		if after == nil {
			after = &modelItem{pk: k.pk, sk: k.sk}
		}
		after.team, after.note = pickOne(h, "red", "green"), ""
		request["UpdateExpression"], request["ExpressionAttributeValues"] = "SET team = :t REMOVE note", object{":t": object{"S": after.team}}
	}
	return verb, request, after, conditionMatches
}

func (h *harness) stepWrite() {
	k := h.randomKey()
	verb, request, after, conditionMatches := h.randomWrite(k)
	switch before := h.leader.get(k); {
	case !conditionMatches:
		h.sendRequest(verb+"Item", request, "ConditionalCheckFailedException")
	case verb == "Update" && before != nil && h.IntN(2) == 0:
		statement := object{
			"Statement":  "UPDATE Model SET team = ? REMOVE note WHERE pk = ? AND sk = " + strconv.Itoa(k.sk),
			"Parameters": []any{object{"S": after.team}, object{"S": k.pk}},
		}
		h.assertEqual("UPDATE's cost", getConsumedUnits(h.sendRequest("ExecuteStatement", statement, "")), h.commitToModel(k, after, 1))
	default:
		h.assertEqual(verb+"'s cost", getConsumedUnits(h.sendRequest(verb+"Item", request, "")), h.commitToModel(k, after, 1))
	}
}

func (h *harness) randomDistinctKeys() (keys []modelKey) {
	for range 1 + h.IntN(6) {
		if k := h.randomKey(); !slices.Contains(keys, k) {
			keys = append(keys, k)
		}
	}
	return keys
}

func (h *harness) stepBatchWrite() {
	var writes []any
	units := 0.0
	for _, k := range h.randomDistinctKeys() {
		if after := h.randomItem(k); h.IntN(3) > 0 {
			writes = append(writes, object{"PutRequest": object{"Item": after.toItem()}})
			units += h.commitToModel(k, after, 1)
		} else {
			writes = append(writes, object{"DeleteRequest": object{"Key": encodeKey(k)}})
			units += h.commitToModel(k, nil, 1)
		}
	}
	h.assertEqual("a batch's cost", getConsumedUnits(h.sendRequest("BatchWriteItem", object{"RequestItems": object{"Model": writes}}, "")), units)
}

func (h *harness) stepTransaction() {
	keys, newItems, expectedError := h.randomDistinctKeys(), []*modelItem{}, ""
	var actions []any
	for _, k := range keys {
		verb, request, after, conditionMatches := h.randomWrite(k)
		actions = append(actions, object{verb: request})
		newItems = append(newItems, after)
		if !conditionMatches {
			expectedError = "TransactionCanceledException"
		}
	}
	if response := h.sendRequest("TransactWriteItems", object{"TransactItems": actions}, expectedError); response != nil {
		units := 0.0
		for i, k := range keys {
			units += h.commitToModel(k, newItems[i], 2)
		}
		h.assertEqual("a transaction's cost", getConsumedUnits(response), units)
	}
}

// pickConsistency sets the index and a random consistency that it allows in request. It returns the items visible to
// that read, and its units per block.
func (h *harness) pickConsistency(ix modelIndex, request object) (modelItems, float64) {
	if ix.name != "" {
		request["IndexName"] = ix.name
	}
	if !ix.global && h.IntN(2) == 0 {
		request["ConsistentRead"] = true
		return h.leader, 1
	}
	return h.replica, 0.5
}

func (h *harness) stepGetItem() {
	k := h.randomKey()
	request := object{"TableName": "Model", "Key": encodeKey(k)}
	visible, factor := h.pickConsistency(modelIndexes[0], request)
	response := h.sendRequest("GetItem", request, "")
	var expected any
	if r := visible.get(k); r != nil {
		expected = r.toItem()
	}
	h.assertEqual("GetItem", response["Item"], expected)
	h.assertEqual("GetItem's cost", getConsumedUnits(response), factor*countBlocks(visible[k].measureIn(modelIndexes[0]), 4096))
}

// readAllPages follows LastEvaluatedKey to the end, and returns all items and the last page's read units.
func (h *harness) readAllPages(operation string, request object) (items []any, units float64) {
	for {
		response := h.sendRequest(operation, request, "")
		items = append(items, response["Items"].([]any)...)
		request["ExclusiveStartKey"] = response["LastEvaluatedKey"]
		if response["LastEvaluatedKey"] == nil {
			return items, getConsumedUnits(response)
		}
	}
}

func encodeItems(ix modelIndex, entries []modelItem) (items []any, size int) {
	for _, entry := range entries {
		items = append(items, entry.toItem())
		size += entry.measureIn(ix)
	}
	return items, size
}

func (h *harness) stepQuery() {
	ix, bound := pickOne(h, modelIndexes...), h.IntN(7)-2
	partition, _, _ := ix.extractKeys(modelItem{pk: h.randomKey().pk, team: "red", note: "n"})
	request := object{"TableName": "Model", "KeyConditionExpression": ix.partitionKey + " = :p", "ExpressionAttributeValues": object{":p": object{"S": partition}}}
	statement := fmt.Sprintf(`SELECT * FROM %s WHERE "%s" = ?`, strings.TrimSuffix("Model."+ix.name, "."), ix.partitionKey)
	comparator := "any"
	if ix.sortKey != "" {
		comparator = pickOne(h, "any", "=", "<", "<=", ">", ">=")
	}
	if comparator != "any" {
		request["KeyConditionExpression"] = ix.partitionKey + " = :p AND #s " + comparator + " :s"
		request["ExpressionAttributeNames"] = object{"#s": ix.sortKey}
		request["ExpressionAttributeValues"].(object)[":s"] = object{"N": strconv.Itoa(bound)}
		statement += fmt.Sprintf(` AND "%s" %s %d`, ix.sortKey, comparator, bound)
	}
	visible, factor := h.pickConsistency(ix, request)
	expected, size := encodeItems(ix, slices.DeleteFunc(visible.readIndex(ix), func(r modelItem) bool {
		p, s, _ := ix.extractKeys(r)
		return p != partition || !map[string]bool{"any": true, "=": s == bound, "<": s < bound, "<=": s <= bound, ">": s > bound, ">=": s >= bound}[comparator]
	}))
	selected := h.sendRequest("ExecuteStatement", object{"Statement": statement, "Parameters": []any{object{"S": partition}}, "ConsistentRead": request["ConsistentRead"]}, "")
	h.assertEqual(statement, append([]any(nil), selected["Items"].([]any)...), expected)
	if h.IntN(2) == 0 {
		request["ScanIndexForward"] = false
		slices.Reverse(expected)
	}
	request["Limit"] = pickOne[any](h, nil, nil, 1, 3)
	actual, units := h.readAllPages("Query", request)
	h.assertEqual("Query", actual, expected)
	if request["Limit"] == nil {
		h.assertEqual("Query's cost", units, factor*countBlocks(size, 4096))
	}
}

func (h *harness) stepScan() {
	ix, total := pickOne(h, modelIndexes...), 1+h.IntN(3)
	request := object{"TableName": "Model", "TotalSegments": total, "Limit": pickOne[any](h, nil, 7), "FilterExpression": "sk <> :s", "ExpressionAttributeValues": object{":s": object{"N": "1"}}}
	visible, _ := h.pickConsistency(ix, request)
	var actual []any
	for segment := range total {
		request["Segment"] = segment
		items, _ := h.readAllPages("Scan", request)
		actual = append(actual, items...)
	}
	expected, _ := encodeItems(ix, slices.DeleteFunc(visible.readIndex(ix), func(r modelItem) bool { return r.sk == 1 }))
	h.assertEqual("Scan", actual, expected)
}

// stepHistory ends an undo step, undoes or redoes. After an undo or a redo, it lets every pending write propagate.
func (h *harness) stepHistory() {
	if h.edited {
		h.undo = append(h.undo[max(0, len(h.undo)-99):], h.baseline)
		h.redo, h.edited = nil, false
	}
	endStep := func() (core.Status, error) { return h.db.EndUndoStep(core.UndoStep{}) }
	historyMethod, from, to := endStep, &[]modelState{}, &h.redo
	switch h.IntN(4) {
	case 0:
		historyMethod, from = h.db.Undo, &h.undo
	case 1:
		historyMethod, from, to = h.db.Redo, &h.redo, &h.undo
	}
	if _, err := historyMethod(); err != nil {
		h.t.Fatal(err)
	}
	if last := len(*from) - 1; last >= 0 {
		h.advanceClock(lagMs)
		*to = append(*to, h.captureState())
		h.leader, h.recovery = (*from)[last].items, (*from)[last].recovery
		*from = (*from)[:last]
		h.replica = maps.Clone(h.leader)
	}
	h.baseline = h.captureState()
}

// stepSave saves the database, and sometimes continues with one reopened from the store.
func (h *harness) stepSave() {
	h.stored.save(h.db.DB)
	if h.IntN(8) > 0 {
		return
	}
	h.advanceClock(lagMs)
	before, _ := h.db.Layout(core.TableName{Table: "Model"})
	h.stored.save(h.db.DB)
	h.db = enginetest.Open(h.t)
	h.db.MustConfigure(h.settings)
	if _, err := h.stored.open(h.db.DB, 1+h.IntN(5000)); err != nil {
		h.t.Fatal(err)
	}
	after, _ := h.db.Layout(core.TableName{Table: "Model"})
	h.assertEqual("the reopened layout", string(core.AppendJSON(nil, after)), string(core.AppendJSON(nil, before)))
	h.resetHistory()
	h.checkpoint = nil
	h.openedAt = h.now
}

func (h *harness) resetHistory() {
	h.undo, h.redo = nil, nil
	h.edited = false
	h.baseline = h.captureState()
}
