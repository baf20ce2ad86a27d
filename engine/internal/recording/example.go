package recording

import (
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// maxExampleBytes limits the JSON of one example with its setup, and maxTotalExampleBytes that of all of them.
const (
	maxExampleBytes      = 64 << 10
	maxTotalExampleBytes = 2 << 20
)

// keepExample makes the successful request of event the example of g, if it fits and g has none as good.
func (r *Recorder) keepExample(g *groupState, event *Event) {
	if g.hasFinalExample || g.ChargedCount == 0 || g.Shape == overflowShape || event.StartCursor != "" {
		return
	}
	activity := &event.Activity
	isFinal := activity.ItemsAccepted > 0
	bytes := event.BodyBytes
	for _, change := range activity.Changes {
		isFinal = isFinal || change.Before != "" || change.After != ""
		bytes += len(change.Before)
	}
	if g.Example != nil && !isFinal || bytes > min(maxExampleBytes, maxTotalExampleBytes-r.exampleBytes) {
		return
	}
	r.exampleBytes -= len(g.Example)
	g.Example = event.Input.AppendJSON(nil)
	g.ExampleSetup = encodeSetup(activity.Changes)
	g.hasFinalExample = isFinal
	r.exampleBytes += len(g.Example) + len(g.ExampleSetup)
}

// encodeSetup returns the list of calls that revert changes, or nil if none is needed.
func encodeSetup(changes []*store.Change) wire.Raw {
	var calls []wire.Object
	for _, change := range changes {
		operation, request := "PutItem", wire.Object{"TableName": change.Table.Name()}
		switch {
		case change.Before != "":
			request["Item"] = change.Before
		case change.After != "":
			operation = "DeleteItem"
			request["Key"] = change.After.Pick(change.Table.Primary().KeyNames)
		default:
			continue
		}
		calls = append(calls, wire.Object{"operation": operation, "request": request})
	}
	if calls == nil {
		return nil
	}
	return wire.Marshal(nil, calls)
}
