package store

import (
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/number"
	"github.com/dynascope/dynascope/engine/internal/schema"
)

const (
	// StreamRetentionSeconds is how long a stream retains a record, even if the stream is disabled or its table deleted.
	StreamRetentionSeconds = 24 * 60 * 60
	// StreamNamespace is the metadata namespace that holds the description of each stream under its ARN.
	StreamNamespace = "streams"
)

// StreamRecord describes one change to an item. Old and New are missing unless the stream's view type includes them.
type StreamRecord struct {
	// Sequence is the sequence number. It has a fixed number of digits, so string order is the order of the changes.
	Sequence       string
	Event          string
	At             int64
	Keys, Old, New attr.Item
	// Expired is true if time to live deleted the item.
	Expired bool
}

// FormatStreamARN returns the ARN of the table's latest stream.
func FormatStreamARN(definition *schema.Table) string {
	return definition.FormatARN("") + "/stream/" + definition.Stream.Label
}

// NextSequence returns an inclusive lower bound for the sequence number of the next stream record.
func (db *Database) NextSequence() string {
	digits := strconv.FormatInt(db.sequence+1, 10)
	return "1" + strings.Repeat("0", 20-len(digits)) + digits
}

// appendStreamRecord adds a record of c to the table's stream, unless the stream is disabled or a bulk change is in
// progress. The record is a metadata item whose namespace is the stream's ARN and whose name is the sequence number.
// Its field names are part of the storage format. The metadata table has no stream, but its expiries move trim points.
func (r *Request) appendStreamRecord(c *Change, expired bool) {
	if expired && c.Table.Definition == metadataDefinition {
		r.updateTrimPointAfterExpiry(c.Table, c.Before)
		return
	}
	viewType := c.Table.Definition.Stream.ViewType
	if viewType == "" || r.InBulk() {
		return
	}
	event := "MODIFY"
	if c.Before == "" {
		event = "INSERT"
	} else if c.After == "" {
		event = "REMOVE"
	}
	fields := []attr.Field{
		{Name: "at", Value: attr.Number(number.FromInt(r.Now))},
		{Name: "event", Value: attr.String(event)},
		{Name: "expired", Value: attr.Bool(expired)},
		{Name: "keys", Value: attr.Value(max(c.Before, c.After).Pick(c.Table.Primary().KeyNames))},
	}
	if c.After != "" && strings.Contains(viewType, "NEW") {
		fields = append(fields, attr.Field{Name: "new", Value: attr.Value(c.After)})
	}
	if c.Before != "" && strings.Contains(viewType, "OLD") {
		fields = append(fields, attr.Field{Name: "old", Value: attr.Value(c.Before)})
	}
	arn := FormatStreamARN(c.Table.Definition)
	r.SetMetadata(arn, r.NextSequence(), attr.Value(attr.NewItem(fields...)), StreamRetentionSeconds)
	r.trimStreams()
}

// WalkStreamRecords calls visit for each record of the stream arn, in order from startSequence (inclusive), until visit
// returns false.
func (r *Request) WalkStreamRecords(arn, startSequence string, visit func(StreamRecord) bool) {
	r.WalkMetadata(arn, startSequence, func(sequence string, content attr.Value) bool {
		timestamp, _ := content.Field("at").Number().Int()
		return visit(StreamRecord{
			Sequence: sequence, Event: content.Field("event").Bytes(), At: timestamp, Expired: content.Field("expired") == attr.True,
			Keys: attr.Item(content.Field("keys")), Old: attr.Item(content.Field("old")), New: attr.Item(content.Field("new")),
		})
	})
}
