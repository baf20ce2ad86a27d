package wire

import (
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/attr"
)

// ResponseWriter serializes the members of a response body incrementally, so that a page of items is not held in memory
// twice.
type ResponseWriter struct {
	// PacksItems lets the body start with the member Items or Item in a packed form: its mark, the items of an attr.Packer,
	// and a length of 0. The JSON of the other members follows.
	PacksItems bool

	body      []byte
	marshaler Marshaler
	packer    attr.Packer
	// isPacking is set while that member is being written.
	isPacking bool
}

// The marks of the members that can be packed.
const (
	packedItemsMark = '['
	packedItemMark  = '('
)

// Begin starts a new body, reusing the buffer of the previous one unless that is very large.
func (r *ResponseWriter) Begin() {
	const maxRetainedBytes = 4 << 20
	if cap(r.body) > maxRetainedBytes {
		r.body = nil
	}
	r.BeginIn(r.body)
}

// BeginIn is like Begin, but writes the body to buffer for as long as it fits there.
func (r *ResponseWriter) BeginIn(buffer []byte) {
	r.packer.Reset()
	r.isPacking = false
	r.body = buffer[:0]
	r.body = append(r.body, '{')
}

// End closes the body and returns it. The result is valid until the next call to Begin.
func (r *ResponseWriter) End() []byte {
	if len(r.body) > 0 {
		r.body = append(r.body, '}')
	}
	return r.body
}

// ClearBody makes the body zero bytes long, rather than an empty JSON object.
func (r *ResponseWriter) ClearBody() { r.body = r.body[:0] }

// WriteMember writes the member key, serializing value with Marshal.
func (r *ResponseWriter) WriteMember(key string, value any) {
	r.body = r.marshaler.Marshal(appendKey(r.body, key), value)
}

// WriteMembers writes each member of value, a struct or a map that has at least one.
func (r *ResponseWriter) WriteMembers(value any) {
	object := r.marshaler.Marshal(nil, value)
	r.body = append(appendSeparator(r.body), object[1:len(object)-1]...)
}

// WriteInt writes the member key with an integer value.
func (r *ResponseWriter) WriteInt(key string, value int) {
	r.body = strconv.AppendInt(appendKey(r.body, key), int64(value), 10)
}

// WriteItem writes item as the member key. It writes nothing if item is missing.
func (r *ResponseWriter) WriteItem(key string, item attr.Item) {
	switch {
	case item == "":
	case key == "Item" && r.beginPacking(packedItemMark):
		r.AddItem(item)
		r.EndItems()
	default:
		r.body = item.AppendJSON(appendKey(r.body, key))
	}
}

// beginPacking starts the packed member with the given mark. It returns false if the next member must be JSON.
func (r *ResponseWriter) beginPacking(mark byte) bool {
	r.isPacking = r.PacksItems && len(r.body) == len("{")
	if r.isPacking {
		r.body[0] = mark
	}
	return r.isPacking
}

// BeginItems starts the list member key. The caller appends to it with AddItem and closes it with EndItems.
func (r *ResponseWriter) BeginItems(key string) {
	if key != "Items" || !r.beginPacking(packedItemsMark) {
		r.body = append(appendKey(r.body, key), '[')
	}
}

// AddItem appends item to the list that BeginItems started.
func (r *ResponseWriter) AddItem(item attr.Item) {
	if r.isPacking {
		r.body = r.packer.AppendItem(r.body, item)
	} else {
		r.body = item.AppendJSON(appendSeparator(r.body))
	}
}

// EndItems closes the list that BeginItems started.
func (r *ResponseWriter) EndItems() {
	if r.isPacking {
		r.body = append(r.body, 0, 0, 0, 0, '{')
		r.isPacking = false
	} else {
		r.body = append(r.body, ']')
	}
}

// BeginObject starts the object member key. Later members are written to it, until EndObject.
func (r *ResponseWriter) BeginObject(key string) { r.body = append(appendKey(r.body, key), '{') }

// EndObject closes the object that BeginObject started.
func (r *ResponseWriter) EndObject() { r.body = append(r.body, '}') }

// Len returns the number of bytes written so far.
func (r *ResponseWriter) Len() int { return len(r.body) }

// WriteError replaces the body with the error response for apiErr, and returns the HTTP status code.
func (r *ResponseWriter) WriteError(apiErr *apierror.Error) int {
	namespace := "com.amazonaws.dynamodb.v20120810"
	messageKey := "message"
	status := 400
	switch apiErr.Name {
	case apierror.ValidationName:
		namespace = "com.amazon.coral.validate"
	case apierror.SerializationName:
		namespace = "com.amazon.coral.service"
		messageKey = "Message"
	case "UnknownOperationException":
		namespace = "com.amazon.coral.service"
	case apierror.ThrottlingName:
		namespace = "com.amazon.coral.availability"
	case "TransactionCanceledException", "IdempotentParameterMismatchException":
		messageKey = "Message"
	case apierror.InternalName:
		status = 500
	}
	r.Begin()
	r.WriteMember("__type", namespace+"#"+apiErr.Name)
	if apiErr.Message != "" {
		r.WriteMember(messageKey, apiErr.Message)
	}
	if apiErr.Members != nil {
		r.WriteMembers(apiErr.Members)
	}
	return status
}
