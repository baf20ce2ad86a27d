//go:build !js

package core_test

import (
	"go/token"
	"go/types"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

const modulePath = "github.com/dynascope/dynascope"

// The struct tag keys that name a field in each serialized format.
const (
	storeTag = "store" // storageformat.Pack and storageformat.Unpack
	jsonTag  = "json"  // wire.Marshal
	jsTag    = "js"    // vert, which reads JavaScript objects
)

// Tags are the storage format and the JavaScript API, so a Go field can be renamed without changing either.
func TestSerializedFieldsHaveExplicitTags(t *testing.T) {
	program := buildWasmProgram(t)
	rootTypes := findSerializedTypes(program)
	checker := tagChecker{t: t, files: program.Fset, visited: map[taggedStruct]bool{}}
	for _, tagKey := range []string{storeTag, jsonTag, jsTag} {
		if len(rootTypes[tagKey]) == 0 {
			t.Errorf("found no type that needs %s tags: findTagKey no longer recognizes its serializer", tagKey)
		}
		for _, root := range rootTypes[tagKey] {
			checker.checkType(root, tagKey)
		}
	}
}

// findSerializedTypes returns the types that program passes to each serializer, by tag key.
//
// All three serializers take their input as an empty interface, so it collects every conversion to an empty interface.
// That includes anonymous structs and the values in a wire.Object.
func findSerializedTypes(program *ssa.Program) map[string][]types.Type {
	rootTypes := map[string][]types.Type{}
	for function := range ssautil.AllFunctions(program) {
		for _, block := range function.Blocks {
			for _, instruction := range block.Instrs {
				conversion, ok := instruction.(*ssa.MakeInterface)
				if ok && conversion.Type().Underlying().(*types.Interface).Empty() && !isPanicValue(conversion) {
					tagKey := findTagKey(conversion)
					rootTypes[tagKey] = append(rootTypes[tagKey], conversion.X.Type())
				}
			}
		}
	}
	return rootTypes
}

// buildWasmProgram returns the SSA form of the engine's wasm program. Only this module's functions have bodies.
func buildWasmProgram(t *testing.T) *ssa.Program {
	config := &packages.Config{Mode: packages.LoadSyntax, Env: append(os.Environ(), "GOOS=js", "GOARCH=wasm")}
	loaded, err := packages.Load(config, modulePath+"/engine/internal/...", modulePath+"/jsbridge")
	if err != nil {
		t.Fatal(err)
	}
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the packages do not compile for wasm")
	}
	program, ssaPackages := ssautil.Packages(loaded, ssa.InstantiateGenerics)
	for _, ssaPackage := range ssaPackages {
		if ssaPackage.Pkg.Name() != "enginetest" {
			ssaPackage.Build()
		}
	}
	return program
}

func isPanicValue(conversion *ssa.MakeInterface) bool {
	return slices.ContainsFunc(*conversion.Referrers(), func(referrer ssa.Instruction) bool {
		_, isPanic := referrer.(*ssa.Panic)
		return isPanic
	})
}

// findTagKey returns the tag key of the serializer that receives the converted value. A value that is not passed
// directly to storageformat or vert is assumed to reach wire.Marshal.
func findTagKey(conversion *ssa.MakeInterface) string {
	for _, referrer := range *conversion.Referrers() {
		call, ok := referrer.(*ssa.Call)
		if !ok || call.Call.StaticCallee() == nil || call.Call.StaticCallee().Pkg == nil {
			continue
		}
		switch call.Call.StaticCallee().Pkg.Pkg.Name() {
		case "storageformat":
			return storeTag
		case "vert":
			return jsTag
		}
	}
	return jsonTag
}

type taggedStruct struct {
	structType *types.Struct
	tagKey     string
}

// tagChecker reports struct fields whose tag is missing or duplicates another field's.
type tagChecker struct {
	t       *testing.T
	files   *token.FileSet
	visited map[taggedStruct]bool
}

// checkType checks every struct that is reachable from root.
func (c *tagChecker) checkType(root types.Type, tagKey string) {
	if tagKey == jsonTag && types.NewMethodSet(root).Lookup(nil, "AppendJSON") != nil {
		return
	}
	switch underlying := root.Underlying().(type) {
	case interface{ Elem() types.Type }:
		c.checkType(underlying.Elem(), tagKey)
	case *types.Struct:
		if key := (taggedStruct{underlying, tagKey}); !c.visited[key] {
			c.visited[key] = true
			c.checkFields(underlying, tagKey, map[string]bool{})
		}
	}
}

// checkFields checks the fields of one struct, and adds their serialized names to usedNames.
func (c *tagChecker) checkFields(structType *types.Struct, tagKey string, usedNames map[string]bool) {
	for i := range structType.NumFields() {
		field := structType.Field(i)
		if tagKey != storeTag && field.Embedded() {
			c.checkFields(field.Type().Underlying().(*types.Struct), tagKey, usedNames)
			continue
		}
		// wire.Marshal and vert skip unexported fields; storageformat does not.
		if tagKey != storeTag && !field.Exported() {
			continue
		}
		name, _, _ := strings.Cut(reflect.StructTag(structType.Tag(i)).Get(tagKey), ",")
		position := c.files.Position(field.Pos())
		if name == "" {
			c.t.Errorf("%s: field %s has no name in a %s tag", position, field.Name(), tagKey)
		} else if usedNames[name] {
			c.t.Errorf("%s: field %s repeats the %s name %q", position, field.Name(), tagKey, name)
		}
		usedNames[name] = true
		c.checkType(field.Type(), tagKey)
	}
}
