package storageformat

import (
	"strings"
	"testing"
)

func TestUntaggedFieldPanics(t *testing.T) {
	type untagged struct{ Count int }
	for name, call := range map[string]func(){
		"Pack":   func() { Pack(untagged{}) },
		"Unpack": func() { Unpack(Pack(struct{}{}), &untagged{}) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, "field Count") {
					t.Errorf("expected a panic that names field Count, got %q", message)
				}
			}()
			call()
		})
	}
}
