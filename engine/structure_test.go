package engine_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const enginePath = "github.com/dynascope/dynascope/engine"

// The packages that the wasm binary links must also run natively, stay deterministic, and keep the download small.
func TestEngineHasNoForbiddenImports(t *testing.T) {
	command := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../wasm/engine")
	command.Env = append(command.Environ(), "GOOS=js", "GOARCH=wasm")
	listing, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(listing), enginePath+"/internal/core ") {
		t.Fatalf("the dependencies of the wasm binary do not include package core:\n%s", listing)
	}
	forbidden := []string{"syscall/js", "net/http", "os", "sync", "time", "math/rand", "encoding/json", "regexp", "math/big", "fmt"}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		if paths[0] == enginePath {
			t.Errorf("the wasm binary links %s", enginePath)
		}
		for _, path := range paths[1:] {
			if strings.HasPrefix(paths[0], enginePath+"/") && slices.Contains(forbidden, path) {
				t.Errorf("%s imports %s", paths[0], path)
			}
		}
	}
}
