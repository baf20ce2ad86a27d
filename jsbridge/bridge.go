//go:build js && wasm

// Package jsbridge exposes the engine to JavaScript. client/local/wasm.ts is its counterpart.
//
// Requests, responses and stored bytes are copied once, through wasm exports and the instance's linear memory.
// Everything else is a named method (see declareMethod), whose argument is passed through vert or as JSON text.
package jsbridge

import (
	"syscall/js"

	"github.com/dynascope/dynascope/engine/jsapi"
)

// abiVersion is an input of contractHash. Increment it when the wasm exports, outputDescriptor or the parameters of
// dispatchMethod change, since the generated contract does not describe those.
const abiVersion = 3 //nolint:unused // The contract generator reads it.

var (
	sharedEngine = jsapi.Engine{IsMemoryFull: isMemoryFull}
	databases    = map[int32]*jsapi.DB{}
	// lastHandle only increases, so the handle of a closed database is never reused.
	lastHandle int32
)

// Install passes the bridge's entry points to the loader, by calling the global function dynascopeInstall that it
// defined.
func Install() {
	tuneCollector(struct{}{})
	js.Global().Call("dynascopeInstall", contractHash, getOutputDescriptorAddress(), js.FuncOf(dispatchMethod))
}

// dispatchMethod is called from JavaScript with (handle, method, argument, wallTime). It publishes the JSON result in
// outputDescriptor and returns an HTTP status code.
func dispatchMethod(_ js.Value, args []js.Value) any {
	return writeResponse(func() (any, error) {
		name, argument := args[1].String(), args[2]
		if name == "open" {
			return openDatabase(argument)
		}
		db, err := resolveHandle(int32(args[0].Int()), args[3].Float())
		switch method := methods[name]; {
		case err != nil:
			return nil, err
		case name == "close":
			delete(servers, db)
			delete(databases, int32(args[0].Int()))
			return nil, nil
		case name == "copy":
			return copyDatabase(db, argument)
		case method == nil:
			return nil, &jsapi.Error{Name: "TypeError", Message: "The engine has no method named " + name}
		default:
			return method(db, argument)
		}
	})
}

// resolveHandle returns the open database with the given handle, after advancing its clock to wallTime.
func resolveHandle(handle int32, wallTime float64) (*jsapi.DB, error) {
	db := databases[handle]
	if db == nil {
		return nil, &jsapi.Error{Name: "DatabaseClosedError", Message: "The database is closed."}
	}
	db.Tick(int64(wallTime))
	return db, nil
}

// openDatabase creates a database from the jsapi.OpenRequest in argument, and returns its handle.
func openDatabase(argument js.Value) (any, error) {
	request, err := convertArgument[jsapi.OpenRequest](argument)
	if err != nil {
		return nil, err
	}
	return registerDatabase(sharedEngine.Open(request.Options), request.Settings)
}

// copyDatabase copies db, applies the jsapi.Settings in argument, and returns the copy's handle.
func copyDatabase(db *jsapi.DB, argument js.Value) (any, error) {
	settings, err := convertArgument[jsapi.Settings](argument)
	if err != nil {
		return nil, err
	}
	return registerDatabase(db.Copy(), settings)
}

// registerDatabase applies settings to the new database db, and returns a new handle for it.
func registerDatabase(db *jsapi.DB, settings jsapi.Settings) (int32, error) {
	if _, err := db.Configure(settings); err != nil {
		return 0, err
	}
	lastHandle++
	databases[lastHandle] = db
	return lastHandle, nil
}
