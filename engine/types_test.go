package engine

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/fault"
	"github.com/dynascope/dynascope/engine/internal/recording"
	"github.com/dynascope/dynascope/engine/internal/trace"
)

// addMemberPaths adds the path of each JSON member under a value of type t, such as ".partitions.ranges.from", to types.
func addMemberPaths(types map[string]reflect.Type, path string, t reflect.Type) {
	for slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, t.Kind()) {
		t = t.Elem()
	}
	types[path] = t
	if t.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			addMemberPaths(types, path+"."+name, field.Type)
		}
	}
}

func TestPublicTypesMatchInternalTypes(t *testing.T) {
	for _, test := range []struct {
		public, internal any
		omittedPaths     []string
	}{
		{Trace{}, trace.Trace{}, nil},
		// These members hold item data, which RecordRequests does not request.
		{Report{}, recording.Report{}, []string{".groups.example", ".groups.exampleSetup", ".findings.key"}},
	} {
		public, internal := map[string]reflect.Type{}, map[string]reflect.Type{}
		addMemberPaths(public, "", reflect.TypeOf(test.public))
		addMemberPaths(internal, "", reflect.TypeOf(test.internal))
		for path := range internal {
			if public[path] == nil && !slices.Contains(test.omittedPaths, path) {
				t.Errorf("%T lacks the member %s of %T", test.public, path, test.internal)
			}
		}
		for path, memberType := range public {
			if internal[path] == nil {
				t.Errorf("%T has the member %s, but %T does not", test.public, path, test.internal)
			}
			if strings.Contains(memberType.PkgPath(), "/internal/") {
				t.Errorf("the member %s of %T has the type %v, which other modules cannot name", path, test.public, memberType)
			}
		}
	}
}

func TestEveryFaultKindHasAConstant(t *testing.T) {
	declared := []FaultKind{
		FaultThrottling, FaultProvisionedThroughput, FaultThrottlingException, FaultRequestLimitExceeded, FaultInternalServerError,
		FaultTransactionConflict, FaultUnprocessedItems, FaultUnprocessedKeys, FaultShortPage, FaultErrorAfterWrite,
	}
	choices := fault.ListChoices(nil)
	isSameKind := func(kind FaultKind, choice fault.Choice) bool { return fault.Kind(kind) == choice.Error }
	if !slices.EqualFunc(declared, choices, isSameKind) {
		t.Errorf("got the kinds %v, expected those of %v", declared, choices)
	}
}
