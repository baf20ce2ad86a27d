//go:build !js

package core_test

import (
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/storageformat"
)

// fieldPaths is a set of paths of stored keys, such as ".Definition.Indexes.Throughput.Maximum".
type fieldPaths map[string]bool

// Zero fields are not stored, so a key in a fixture is a non-zero field. Renaming or removing a tag leaves a key that
// no field reads, and a new field needs a new fixture.
func TestStoreTagsMatchFixtureKeys(t *testing.T) {
	tagged := fieldPaths{}
	for _, root := range findSerializedTypes(buildWasmProgram(t))[storeTag] {
		tagged.addTags("", root)
	}
	stored := readFixtureKeys(t)
	for _, path := range slices.Sorted(maps.Keys(stored)) {
		if !tagged[path] {
			t.Errorf("released stores contain %s, but no field has that store tag", path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(tagged)) {
		if !stored[path] {
			t.Errorf("%s is non-zero in no testdata/store-v*.bin", path)
		}
	}
}

// readFixtureKeys returns the keys of the table definitions, streams and backups in every store fixture.
func readFixtureKeys(t *testing.T) fieldPaths {
	stored := fieldPaths{}
	addFrame := func(frame storageformat.Frame) error {
		return frame.VisitRecords(func(kind byte, content string) error {
			if kind == 'T' {
				stored.addKeys("", attr.Value(content))
			} else if item := attr.Item(content); kind == 'P' && (item.Get("shelf") == attr.String("streams") || item.Get("shelf") == attr.String("backups")) {
				stored.addKeys("", item.Get("content"))
			}
			return nil
		})
	}
	filenames, err := filepath.Glob("testdata/store-v*.bin")
	if err != nil {
		t.Fatal(err)
	}
	for _, filename := range filenames {
		data, err := os.ReadFile(filename)
		if err != nil {
			t.Fatal(err)
		}
		err = new(storageformat.Reader).Read(data, addFrame)
		if err != nil {
			t.Fatalf("%s: %v", filename, err)
		}
	}
	return stored
}

// addTags adds the path of every field that is reachable from root.
func (paths fieldPaths) addTags(prefix string, root types.Type) {
	switch underlying := root.Underlying().(type) {
	case interface{ Elem() types.Type }:
		paths.addTags(prefix, underlying.Elem())
	case *types.Struct:
		for i := range underlying.NumFields() {
			path := prefix + "." + reflect.StructTag(underlying.Tag(i)).Get(storeTag)
			paths[path] = true
			paths.addTags(path, underlying.Field(i).Type())
		}
	}
}

// addKeys adds the path of every map key in value.
func (paths fieldPaths) addKeys(prefix string, value attr.Value) {
	switch value.Type() {
	case attr.L:
		for element := range value.Elements() {
			paths.addKeys(prefix, element)
		}
	case attr.M:
		for name, member := range attr.Item(value).Fields() {
			paths[prefix+"."+name] = true
			paths.addKeys(prefix+"."+name, member)
		}
	}
}
