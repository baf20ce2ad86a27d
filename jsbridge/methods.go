//go:build js && wasm

package jsbridge

import (
	"reflect"
	"syscall/js"

	"github.com/norunners/vert"

	"github.com/dynascope/dynascope/engine/jsapi"
)

// method is an engine method as the bridge dispatches it.
type method func(db *jsapi.DB, argument js.Value) (any, error)

// scope is who may call a method. The JavaScript side enforces it.
type scope string

const (
	// remoteScope is for methods of `Database.ask` that do a bounded amount of work, which HTTP endpoints serve too.
	remoteScope scope = "remote"
	// statelessScope is for methods of `Database.ask` that read no data. A client of an endpoint runs them itself.
	statelessScope scope = "stateless"
	// localScope is for the other methods of `Database.ask`. A client of an endpoint runs them on a local copy.
	localScope scope = "local"
	// ownerScope is for methods that only the owner of a handle may call.
	ownerScope scope = "owner"
)

// noResult is the result type of a method that returns null.
type noResult = *struct{}

var methods = map[string]method{}

// declareMethod registers an engine method. Call it from the init function of a feature's file:
//
//	declareMethod("layout", remoteScope, adaptUnaryMethod((*jsapi.DB).Layout))
//
// `make contract` reads these calls, and generates each method's TypeScript signature and comment from the adapted
// function. The name and the scope must therefore be constants, and the function must be a declared one.
func declareMethod(name string, _ scope, implementation method) { methods[name] = implementation }

// adaptNullaryMethod adapts a function that takes no argument.
func adaptNullaryMethod[Result any](call func(*jsapi.DB) (Result, error)) method {
	return func(db *jsapi.DB, _ js.Value) (any, error) { return call(db) }
}

// adaptUnaryMethod adapts a function whose argument is a small struct with `js` tags, which vert reads member by member.
func adaptUnaryMethod[Argument, Result any](call func(*jsapi.DB, Argument) (Result, error)) method {
	return func(db *jsapi.DB, argument js.Value) (any, error) {
		converted, err := convertArgument[Argument](argument)
		if err != nil {
			return nil, err
		}
		return call(db, converted)
	}
}

// adaptJSONMethod adapts a function whose argument is a struct with `json` tags. The argument crosses once, as JSON
// text, so it may be large and may hold items (attr.Item), attribute values (attr.Value) and request bodies (wire.Raw).
func adaptJSONMethod[Argument, Result any](call func(*jsapi.DB, Argument) (Result, error)) method {
	return func(db *jsapi.DB, argument js.Value) (any, error) {
		var decoded Argument
		if err := decodeAsJSON(argument, &decoded); err != nil {
			return nil, err
		}
		return call(db, decoded)
	}
}

// decodeAsJSON serializes argument and decodes the text into the value that target points to.
func decodeAsJSON(argument js.Value, target any) (err error) {
	if argument.IsUndefined() {
		return nil
	}
	// JSON.stringify throws for a BigInt or a cycle, and syscall/js turns that into a panic.
	defer func() {
		panicValue := recover()
		if jsError, ok := panicValue.(js.Error); ok {
			err = &jsapi.Error{Name: "TypeError", Message: "The argument cannot be serialized as JSON: " + jsError.Error()}
		} else if panicValue != nil {
			panic(panicValue)
		}
	}()
	text := js.Global().Get("JSON").Call("stringify", argument).String()
	return jsapi.DecodeJSON([]byte(text), target)
}

// convertArgument converts a JavaScript object to the struct type T. vert does not inline embedded structs, so each of
// those is read from the same object afterwards.
func convertArgument[T any](argument js.Value) (value T, err error) {
	var target any = &value
	err = vert.ValueOf(argument).AssignTo(target)
	structure := reflect.ValueOf(target).Elem()
	for i := 0; err == nil && i < structure.NumField(); i++ {
		if structure.Type().Field(i).Anonymous {
			err = vert.ValueOf(argument).AssignTo(structure.Field(i).Addr().Interface())
		}
	}
	if err != nil {
		return value, &jsapi.Error{Name: "TypeError", Message: findMistypedMember(structure.Type(), argument) + " has the wrong type"}
	}
	return value, nil
}

// findMistypedMember returns the name of the first member of argument that vert cannot assign to its field of structType,
// or "The argument" if there is none. vert's own error has no name.
func findMistypedMember(structType reflect.Type, argument js.Value) string {
	const wholeArgument = "The argument"
	for i := 0; argument.Type() == js.TypeObject && i < structType.NumField(); i++ {
		field := structType.Field(i)
		name := field.Tag.Get("js")
		if field.Anonymous {
			if name = findMistypedMember(field.Type, argument); name != wholeArgument {
				return name
			}
		} else if vert.ValueOf(argument.Get(name)).AssignTo(reflect.New(field.Type).Interface()) != nil {
			return name
		}
	}
	return wholeArgument
}
