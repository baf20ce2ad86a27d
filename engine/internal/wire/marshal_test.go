package wire

import (
	"strings"
	"testing"
)

func TestMarshalPanicsOnUntaggedField(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "field Count") {
			t.Errorf("expected a panic that names field Count, got %q", message)
		}
	}()
	Marshal(nil, struct{ Count int }{})
}
