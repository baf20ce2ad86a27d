package partiql_test

import (
	"testing"

	"github.com/dynascope/dynascope/engine/internal/partiql"
)

func TestOutlineOmitsOnlyValues(t *testing.T) {
	for text, expected := range map[string]string{
		`SELECT a1 FROM "it's 2" WHERE a = 'it''s' AND b > 12.5`:  `SELECT a1 FROM "it's 2" WHERE a = '' AND b > 0.0`,
		`SELECT a[ 12 ], b['it''s'] FROM t WHERE a IN ['x', 'y']`: `SELECT a[ 12 ], b['it''s'] FROM t WHERE a IN ['x', '']`,
		"SELECT * FROM t -- it's\nWHERE a = 'x'":                  "SELECT * FROM t -- it's\nWHERE a = 'x'",
		`SELECT "unclosed`:                                        `SELECT "unclosed`,
	} {
		if actual := string(partiql.AppendOutline(nil, text)); actual != expected {
			t.Errorf("the outline of %s is %s, expected %s", text, actual, expected)
		}
	}
}
