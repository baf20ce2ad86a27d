package cost_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/cost"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
	"github.com/dynascope/dynascope/engine/internal/workload"
)

const (
	// monthlyMillions is the millions of requests in a month at one request per second.
	monthlyMillions = 730 * 3600 / 1e6
	orderPut        = `{TableName: "Tab", Item: {pk: "a", sk: "1", day: "monday", filler: "x*1500"}}`
	orderGet        = `{TableName: "Tab", Key: {pk: "a", sk: "1"}}`
)

func newLoad(operation, notation string, perSecond float64) workload.Load {
	return workload.Load{Name: operation, Operation: operation, Request: string(enginetest.ExpandNotation(notation)), PerSecond: perSecond}
}

func openWithTable(t *testing.T, definition string) enginetest.DB {
	db := enginetest.Open(t)
	db.CreateTable(definition)
	return db
}

func estimateCost(t *testing.T, db enginetest.DB, w core.Workload, pricing core.PricingOptions, loads ...workload.Load) *core.Bill {
	t.Helper()
	w.Loads = loads
	bill, err := db.EstimateCost(w, pricing)
	if err != nil {
		t.Fatal(err)
	}
	return bill
}

func assertNear(t *testing.T, label string, actual, expected float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= 1e-9*math.Max(1, expected)) {
		t.Errorf("%s: %v, expected %v", label, actual, expected)
	}
}

func TestBillMatchesWorkedExample(t *testing.T) {
	db := openWithTable(t, "Tab pk sk lsi=Local,day,KEYS_ONLY gsi=Global,day")
	db.MustSend("PutItem", orderPut)
	w := core.Workload{ProductionItemCounts: map[string]float64{"Tab": 1e7}}
	bill := estimateCost(t, db, w, core.PricingOptions{}, newLoad("PutItem", orderPut, 10), newLoad("GetItem", orderGet, 100))

	// The item is stored already, and is priced as a new one: 2 units for the table, 1 for the LSI and 2 for the GSI.
	assertNear(t, "a write", bill.Requests[0].Monthly, 10*5*monthlyMillions*0.625)
	assertNear(t, "a read", bill.Requests[1].Each, 0.5*0.125/1e6)
	assertNear(t, "the LSI on demand", bill.Lines[1].Throughput.OnDemand, 10*monthlyMillions*0.625)
	assertNear(t, "the table and its LSI, fixed", bill.Lines[0].Throughput.Fixed, (50*0.00013+30*0.00065)*730)
	assertNear(t, "the GSI, auto-scaled", bill.Lines[2].Throughput.AutoScaled, (1*0.00013+29*0.00065)*730)
	assertNear(t, "storage", bill.Storage, 1e7*(1621+115+1621)/(1<<30)*0.25)
	assertNear(t, "on demand", bill.Total.OnDemand, bill.Requests[0].Monthly+bill.Requests[1].Monthly+bill.Storage)
	assertNear(t, "as configured", bill.Total.Configured, bill.Total.OnDemand)

	free := estimateCost(t, db, w, core.PricingOptions{FreeTier: true}, newLoad("PutItem", orderPut, 10), newLoad("GetItem", orderGet, 100))
	assertNear(t, "the free tier on demand", bill.Total.OnDemand-free.Total.OnDemand, 25*0.25)
	assertNear(t, "the free tier, fixed", bill.Total.Fixed-free.Total.Fixed, 25*0.25+25*(0.00013+0.00065)*730)
}

func TestFreeTierCoversOnlyStandardClass(t *testing.T) {
	db := openWithTable(t, "Tab pk sk provisioned=5/5")
	db.MustSend("PutItem", orderPut)
	assertNear(t, "standard", estimateCost(t, db, core.Workload{}, core.PricingOptions{FreeTier: true}).Total.Configured, 0)

	db.MustCall("CreateTable", []byte(strings.Replace(string(enginetest.ExpandDefinition("Cold pk provisioned=5/5")), "{", `{"TableClass":"STANDARD_INFREQUENT_ACCESS",`, 1)))
	cold := estimateCost(t, db, core.Workload{}, core.PricingOptions{FreeTier: true, Tables: []string{"Cold"}})
	assertNear(t, "infrequent access", cold.Total.Configured, 5*(0.00016+0.00081)*730)
	assertNear(t, "lines", float64(len(cold.Lines)), 1)
}

func TestRegionalAndCustomPrices(t *testing.T) {
	db, put := openWithTable(t, "Tab pk sk"), newLoad("PutItem", orderPut, 1)
	assertNear(t, "Tokyo", estimateCost(t, db, core.Workload{}, core.PricingOptions{Region: "ap-northeast-1"}, put).Total.OnDemand, 2*monthlyMillions*0.715)
	customPrices := &cost.PriceList{Standard: cost.Prices{MillionWrites: 3}}
	assertNear(t, "edited", estimateCost(t, db, core.Workload{}, core.PricingOptions{Prices: customPrices}, put).Total.OnDemand, 2*monthlyMillions*3)
	customPrices.Standard.GigabyteMonth = -1
	for _, pricing := range []core.PricingOptions{{Region: "eu-west-1"}, {Prices: customPrices}, {PeakRatio: 0.5}} {
		if _, err := db.EstimateCost(core.Workload{}, pricing); err == nil {
			t.Errorf("%+v was accepted, expected an error", pricing)
		}
	}
}

func TestSpikeSetsFixedCapacityAndDelaysScaleDown(t *testing.T) {
	put := newLoad("PutItem", orderPut, 7)
	put.Surge = workload.Surge{Shape: "spike", PerSecond: 700, From: 600, Until: 900}
	line := estimateCost(t, openWithTable(t, "Tab pk sk"), core.Workload{Seconds: 3600}, core.PricingOptions{PeakRatio: 1.5}, put).Lines[0]
	assertNear(t, "mean units", line.WriteUnits, 2*(7*55+700*5)/60.0)
	assertNear(t, "fixed capacity", line.FixedCapacity[1], 2100)
	assertNear(t, "auto-scaled", line.Throughput.AutoScaled, (0.00013+(2000*20+20*40)/60.0*0.00065)*730)
}

func TestAutoScalingIsBilledOnlyForItsTables(t *testing.T) {
	db := openWithTable(t, "Other pk provisioned=5/5")
	db.CreateTable("Tab pk provisioned=5/5")
	w := core.Workload{AutoScaling: workload.AutoScaling{Target: 0.5, Tables: []string{"Tab"}}}
	bill := estimateCost(t, db, w, core.PricingOptions{}, newLoad("PutItem", `{TableName: "Tab", Item: {pk: "a"}}`, 70), newLoad("PutItem", `{TableName: "Other", Item: {pk: "a"}}`, 70))
	assertNear(t, "Other, as configured", bill.Lines[0].Throughput.Configured, (5*0.00013+5*0.00065)*730)
	assertNear(t, "Other, at the default target", bill.Lines[0].Throughput.AutoScaled, (1*0.00013+100*0.00065)*730)
	assertNear(t, "Tab, as configured", bill.Lines[1].Throughput.Configured, (5*0.00013+140*0.00065)*730)
}

func TestShardedQueryConsumesCapacityForEveryShard(t *testing.T) {
	db := openWithTable(t, "Tab pk sk")
	db.MustSend("PutItem", orderPut)
	w := core.Workload{Shards: []workload.Shards{{Table: "Tab", Count: 10}}}
	bill := estimateCost(t, db, w, core.PricingOptions{}, newLoad("Query", `{TableName: "Tab", KeyConditionExpression: "pk = :k", ExpressionAttributeValues: {:k: "a"}}`, 1), newLoad("GetItem", orderGet, 1))
	assertNear(t, "a Query", bill.Requests[0].ReadUnits, 5)
	assertNear(t, "a lookup", bill.Requests[1].ReadUnits, 0.5)
}

func TestPutsOfExistingItemsArePricedAsInserts(t *testing.T) {
	db := openWithTable(t, "Tab pk sk gsi=Global,day")
	batch := `{RequestItems: {Tab: [{PutRequest: {Item: {pk: "a", sk: "1", day: "monday"}}}, {PutRequest: {Item: {pk: "b", sk: "1", day: "monday"}}}]}}`
	conditionalPut := `{TableName: "Tab", Item: {pk: "a", sk: "1", day: "friday"}, ConditionExpression: "attribute_not_exists(pk)"}`
	update := `{TableName: "Tab", Key: {pk: "a", sk: "1"}, UpdateExpression: "SET #d = :d", ExpressionAttributeNames: {#d: "day"}, ExpressionAttributeValues: {:d: "monday"}}`
	db.MustSend("BatchWriteItem", batch)
	bill := estimateCost(t, db, core.Workload{}, core.PricingOptions{}, newLoad("BatchWriteItem", batch, 1), newLoad("PutItem", conditionalPut, 1), newLoad("UpdateItem", update, 1))
	for i, expected := range []float64{4, 2, 1} {
		if request := bill.Requests[i]; request.WriteUnits != expected || request.Failure != "" || request.Unchanged != (i == 2) {
			t.Errorf("%+v, expected %v units", request, expected)
		}
	}
}

func TestFailedRequestIsBilledForConsumedCapacity(t *testing.T) {
	update := `{TableName: "Tab", Key: {pk: "a", sk: "1"}, ConditionExpression: "attribute_exists(pk)"}`
	bill := estimateCost(t, openWithTable(t, "Tab pk sk"), core.Workload{}, core.PricingOptions{}, newLoad("UpdateItem", update, 1), newLoad("Scan", `{TableName: "Other"}`, 1))
	for i, expected := range []string{"ConditionalCheckFailedException", "ResourceNotFoundException"} {
		if !strings.HasPrefix(bill.Requests[i].Failure, expected) {
			t.Errorf("failure %q, expected %s", bill.Requests[i].Failure, expected)
		}
	}
	assertNear(t, "total", bill.Total.OnDemand, monthlyMillions*0.625)
}

func openWithItems(t *testing.T, itemCount int) enginetest.DB {
	db := openWithTable(t, "Tab pk sk lsi=Local,day,KEYS_ONLY gsi=Sparse,flag")
	for i := range itemCount {
		flag := []string{`,"flag":{"S":"f` + fmt.Sprint(i%97) + `"}`, ""}[i%2]
		db.MustCall("PutItem", fmt.Appendf(nil, `{"TableName":"Tab","Item":{"pk":{"S":"%05d"},"sk":{"S":"1"},"day":{"S":"monday"},"filler":{"S":%q}%s}}`, i, strings.Repeat("x", 300+i%10*100), flag))
	}
	return db
}

// measureScan returns the total units of all of a Scan's pages, or of the first page if it has a Limit.
func measureScan(db enginetest.DB, notation string) (units float64) {
	var request map[string]any
	_ = json.Unmarshal(enginetest.ExpandNotation(notation), &request)
	request["ReturnConsumedCapacity"] = "TOTAL"
	for {
		var page struct {
			ConsumedCapacity struct{ CapacityUnits float64 }
			LastEvaluatedKey any
		}
		body, _ := json.Marshal(request)
		_ = json.Unmarshal(db.MustCall("Scan", body), &page)
		units += page.ConsumedCapacity.CapacityUnits
		if page.LastEvaluatedKey == nil || request["Limit"] != nil {
			return units
		}
		request["ExclusiveStartKey"] = page.LastEvaluatedKey
	}
}

func TestScanEstimateFromSampleMatchesFullTable(t *testing.T) {
	const items = 8000
	sample, production := openWithItems(t, 10), openWithItems(t, items)
	for _, options := range []string{"", `, ConsistentRead: true`, `, IndexName: "Sparse"`, `, Limit: 500`, `, IndexName: "Local", Select: "ALL_ATTRIBUTES"`, `, Segment: 1, TotalSegments: 2`, `, Segment: 5, TotalSegments: 16`} {
		scan := `{TableName: "Tab"` + options + "}"
		measured := measureScan(production, scan)
		scaled := estimateCost(t, sample, core.Workload{ProductionItemCounts: map[string]float64{"Tab": items}}, core.PricingOptions{}, newLoad("Scan", scan, 1)).Requests[0]
		unscaled := estimateCost(t, production, core.Workload{}, core.PricingOptions{}, newLoad("Scan", scan, 1)).Requests[0]
		if math.Abs(scaled.ReadUnits/measured-1) > 0.05 || math.Abs(unscaled.ReadUnits/measured-1) > 0.05 || !scaled.Estimated {
			t.Errorf("%s: estimated %v from the sample and %v from a page, and it takes %v", scan, scaled.ReadUnits, unscaled.ReadUnits, measured)
		}
	}
	var segments float64
	for segment := range 16 {
		scan := newLoad("Scan", fmt.Sprintf(`{TableName: "Tab", Segment: %d, TotalSegments: 16}`, segment), 1)
		segments += estimateCost(t, sample, core.Workload{ProductionItemCounts: map[string]float64{"Tab": items}}, core.PricingOptions{}, scan).Requests[0].ReadUnits
	}
	if measured := measureScan(production, `{TableName: "Tab"}`); math.Abs(segments/measured-1) > 0.05 {
		t.Errorf("16 segments, some of them empty in the sample, come to %v, and the table to %v", segments, measured)
	}
	exact := estimateCost(t, sample, core.Workload{}, core.PricingOptions{}, newLoad("Scan", `{TableName: "Tab"}`, 1)).Requests[0]
	if exact.Estimated || exact.ReadUnits != measureScan(sample, `{TableName: "Tab"}`) {
		t.Errorf("a Scan of one page is not exact: %+v", exact)
	}
}
