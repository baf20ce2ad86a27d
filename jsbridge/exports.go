//go:build js && wasm

package jsbridge

import (
	"errors"
	"strings"
	"unsafe"

	"github.com/dynascope/dynascope/engine/jsapi"
)

// maxRetainedInputBytes is the size above which inputBuffer is reallocated instead of reused.
const maxRetainedInputBytes = 1 << 20

// Only JavaScript calls the wasm exports, so this reference keeps the linter from reporting them as unused.
var _ = []any{reserveInput, callOperation, handleHTTP, restoreChunk, readNextChunk, hasUnsavedChanges}

var (
	// inputBuffer receives the bytes that JavaScript writes before it calls an export.
	inputBuffer []byte
	// bodyBuffer is nil unless the heap has a fixed size. It then holds each request, from its second byte, and is
	// overwritten by the response. A fragmented heap could not allocate a body of many megabytes.
	bodyBuffer []byte
	// outputDescriptor is read by JavaScript after a call. It holds the address and length of each output: the body,
	// the trace, and the head of an HTTP response.
	outputDescriptor [6]uint32
	// retainedOutput keeps the slices that outputDescriptor points to from being garbage-collected.
	retainedOutput [3][]byte
)

func getAddress(bytes []byte) uint32 { return uint32(uintptr(unsafe.Pointer(unsafe.SliceData(bytes)))) }

func getOutputDescriptorAddress() uint32 { return uint32(uintptr(unsafe.Pointer(&outputDescriptor))) }

// setOutput publishes outputs to JavaScript. They stay valid until the next call.
func setOutput(outputs ...[]byte) {
	retainedOutput = [3][]byte{}
	copy(retainedOutput[:], outputs)
	for i, output := range retainedOutput {
		outputDescriptor[2*i] = getAddress(output)
		outputDescriptor[2*i+1] = uint32(len(output))
	}
}

// readInputText returns the first size bytes of inputBuffer as a string, which is valid until the export returns.
func readInputText(size int32) string {
	text := unsafe.String(unsafe.SliceData(inputBuffer), size)
	if bodyBuffer != nil {
		// The response overwrites the input.
		return strings.Clone(text)
	}
	return text
}

// writeResponse runs handler, publishes its result as JSON and returns 200. An error or a panic goes to writeError.
func writeResponse(handler func() (any, error)) (status int32) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			status = writeError(jsapi.NewPanicError(panicValue))
		}
	}()
	value, err := handler()
	if err != nil {
		return writeError(err)
	}
	setOutput(jsapi.AppendJSON(nil, value))
	paceCollector(bytesPerYield)
	return 200
}

// writeError publishes err as an error body in DynamoDB's format, and returns 400.
func writeError(err error) int32 {
	engineErr, ok := errors.AsType[*jsapi.Error](err)
	if !ok {
		engineErr = jsapi.NewPanicError(err)
	}
	setOutput(jsapi.AppendJSON(nil, map[string]string{"__type": engineErr.Name, "message": engineErr.Message}))
	return 400
}

// reserveInput makes inputBuffer at least size bytes long. It returns the buffer's address, which is valid until the
// next call.
//
//go:wasmexport reserve
func reserveInput(size int32) uint32 {
	if int(size) < len(bodyBuffer) {
		inputBuffer = bodyBuffer[1:]
	} else if int(size) > len(inputBuffer) || len(inputBuffer) > maxRetainedInputBytes {
		inputBuffer = make([]byte, size)
	}
	return getAddress(inputBuffer)
}

// callOperation executes the request in inputBuffer: a Region of regionBytes, an operation name of nameBytes, then a
// body of bodyBytes. It returns the HTTP status code.
//
//go:wasmexport call
func callOperation(handle, regionBytes, nameBytes, bodyBytes int32, withTrace, isPacked bool, wallTime float64) int32 {
	db, err := resolveHandle(handle, wallTime)
	if err != nil {
		return writeError(err)
	}
	names := readInputText(regionBytes + nameBytes)
	options := jsapi.CallOptions{Region: names[:regionBytes], WithTrace: withTrace, PacksItems: isPacked}
	response := db.CallWithOptions(names[regionBytes:], inputBuffer[len(names):][:bodyBytes], options)
	setOutput(response.Body, response.Trace)
	paceCollector(int(bodyBytes) + len(response.Body))
	return int32(response.Status)
}

// restoreChunk passes the first size bytes of inputBuffer to DB.Restore.
//
//go:wasmexport restore
func restoreChunk(handle, size int32, wallTime float64) int32 {
	return writeResponse(func() (any, error) {
		db, err := resolveHandle(handle, wallTime)
		if err != nil {
			return nil, err
		}
		return nil, db.Restore(inputBuffer[:size])
	})
}

// readNextChunk publishes the next chunk of the save in progress. The chunk is empty if the database is closed.
//
//go:wasmexport nextChunk
func readNextChunk(handle int32) {
	setOutput()
	if databases[handle] != nil {
		setOutput(databases[handle].NextChunk())
	}
}

//go:wasmexport unsaved
func hasUnsavedChanges(handle int32) bool {
	return databases[handle] != nil && databases[handle].HasUnsavedChanges()
}
