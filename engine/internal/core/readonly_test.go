package core_test

import (
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

func TestIsReadOnly(t *testing.T) {
	db := enginetest.Open(t)
	for _, test := range []struct {
		operation, request string
		expected           bool
	}{
		{"Scan", `{}`, true},
		{"TransactGetItems", `{}`, true},
		{"SearchVectors", `{}`, true},
		{"PutItem", `{}`, false},
		{"DeleteTable", `{}`, false},
		{"ExecuteStatement", `{"Statement": " select * from T"}`, true},
		{"ExecuteStatement", `{"Statement": "-- comment\nSELECT * FROM T"}`, true},
		{"ExecuteStatement", `{"Statement": "SELECT * FROM T WHERE a = ?", "Parameters": [{"N": "1"}], "Limit": 1}`, true},
		{"ExecuteStatement", `{"Statement": "DELETE FROM T WHERE a = 'select'"}`, false},
		{"ExecuteStatement", `{"Statement": "SELECT"}`, false},
		{"ExecuteStatement", `{"Statement": 1}`, false},
	} {
		actual, err := db.IsReadOnly(core.PrintRequest{Operation: test.operation, Request: []byte(test.request)})
		if err != nil || actual != test.expected {
			t.Errorf("%s %s: got %v, %v", test.operation, test.request, actual, err)
		}
	}
}
