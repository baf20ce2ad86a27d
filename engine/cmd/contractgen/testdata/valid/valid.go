// Package valid is a bridge that uses every feature of the generator.
package valid

import "github.com/dynascope/dynascope/engine/internal/attr"

type database struct{}

func declareMethod(string, string, any) {}
func adapt(function any) any            { return function }

func init() {
	declareMethod("find", "remote", adapt((*database).Find))
	declareMethod("reset", "owner", adapt(reset))
}

// Find returns the first match.
func (*database) Find(Query) (*Match, error) { return nil, nil }

// reset undoes every Find.
func reset(*database) (*struct{}, error) { return nil, nil }

// Order is a direction.
type Order string

// The orders.
const (
	// Up is the default.
	Up   Order = "up"
	Down Order = "down"
)

type Page struct {
	Size int `js:"size" ts:",optional"`
}

// Query reads up to Limit rows. Limit is checked.
type Query struct {
	Page
	// Limit is a count.
	Limit *int     `js:"limit"`
	Time  *float64 `js:"time" ts:",required"`
	Order Order    `js:"order"`
	Side  string   `js:"side" ts:"'left' | 'right'"`
	cache []byte
}

type Match struct {
	Kind   string             `json:"kind" ts:",discriminant"`
	Parent *Match             `json:"parent"`
	Note   string             `json:"note,omitzero"`
	Items  []attr.Item        `json:"items,omitzero" variants:"rows"`
	Totals map[string][2]bool `json:"totals,omitzero" variants:"rows count"`
}
