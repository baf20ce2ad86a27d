// Contractgen generates the contract between the engine and TypeScript. `make contract` runs it and formats its output.
//
// Usage, in the module's root directory:
//
//	contractgen DIRECTORY
//
// It writes DIRECTORY/contract/generated/*.ts and DIRECTORY/contract_hash.go, which belong in jsbridge/. Its inputs are
// the declareMethod calls in package jsbridge, the Go types that those methods use, and the engine's request shapes.
//
// A Go type becomes a TypeScript type in a file named after its package, with its doc comments. It keeps its name
// unless names.go specifies another. A string type with constants becomes a union of string literals. A struct field
// is named by its `json` or `js` tag, and is optional if it is omitzero or a pointer that only vert reads; any other
// pointer is nullable. These tags refine a field:
//
//	ts:",optional"      the member may be absent
//	ts:",required"      the member must be present, although the field is a pointer
//	ts:"'a' | Position" the member's TypeScript type, which may use the types of names.go and requests.go
//	variants:"a b"      the struct is a union, and only its variants a and b have this member
//	ts:",discriminant"  the member's value is the name of the variant
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/dynascope/dynascope/engine/internal/api"
)

const modulePath = "github.com/dynascope/dynascope"

func main() {
	log.SetFlags(0)
	log.SetPrefix("contractgen: ")
	if len(os.Args) != 2 {
		log.Fatal("usage: contractgen DIRECTORY")
	}
	files, err := generateFiles()
	if err == nil {
		err = writeFiles(os.Args[1], files)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generateFiles returns the text of every generated file, by its path relative to jsbridge/.
func generateFiles() (map[string]string, error) {
	source, err := loadSource(modulePath+"/jsbridge", modulePath+"/engine/internal/...")
	if err != nil {
		return nil, err
	}
	declarations, err := translateSource(source, typeMappings)
	if err != nil {
		return nil, err
	}
	operations, err := dynamoDBModel.buildOperations(api.DescribeRequests())
	if err != nil {
		return nil, err
	}
	declarations = append(declarations, declareRequestTypes(operations)...)
	declarations = append(declarations, declareShapes(operations)...)
	declarations = append(declarations, declareUnsupportedOperations(api.ListUnsupportedOperations()))
	hash := computeHash(declarations, source.abiVersion())
	declarations = append(declarations, declaration{
		module: "hash",
		name:   "CONTRACT_HASH",
		code:   fmt.Sprintf("/** Identifies this contract. The loader rejects an engine.wasm with another hash. */\nexport const CONTRACT_HASH = %q;", hash),
	})
	files, err := renderModules(declarations)
	if err != nil {
		return nil, err
	}
	files[hashFileName] = renderHashFile(hash)
	return files, nil
}

func writeFiles(directory string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(directory, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
