package core

import (
	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/number"
	"github.com/dynascope/dynascope/engine/internal/partiqlprint"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// PrintedStatement is the result of PrintPartiQL.
type PrintedStatement = partiqlprint.PrintedStatement

// PrintRequest is the request to print.
type PrintRequest struct {
	Operation string   `json:"operation"`
	Request   wire.Raw `json:"request"`
}

// PrintPartiQL returns the PartiQL statement that has exactly the same result and cost as a request, or the reason that
// there is none. It does not run the request.
func (db *DB) PrintPartiQL(call PrintRequest) (PrintedStatement, error) {
	return partiqlprint.Print(call.Operation, call.Request, db.data.Definitions()), nil
}

// ScalarInput is the text of a form field that holds a string, a number or base64.
type ScalarInput struct {
	Type string `json:"type" ts:"\"S\" | \"N\" | \"B\""`
	Text string `json:"text"`
	// SetID identifies the set that the value is a member of. It is 0 for a value outside a set.
	SetID int `json:"setId" ts:",optional"`
	// IsUpperBound is true if the value ends a range that starts at the previous input.
	IsUpperBound bool `json:"isUpperBound" ts:",optional"`
}

// ScalarInputs lists the fields to validate.
type ScalarInputs struct {
	Inputs []ScalarInput `json:"inputs"`
}

// ScalarError is what is wrong with a ScalarInput.
type ScalarError string

// The results of validating a ScalarInput.
const (
	ScalarValid            ScalarError = ""
	ScalarInvalidNumber    ScalarError = "number"
	ScalarNumberOutOfRange ScalarError = "number-range"
	ScalarInvalidBinary    ScalarError = "binary"
	ScalarReversedRange    ScalarError = "reversed-range"
	ScalarRepeatedMember   ScalarError = "repeated-member"
)

// ValidateScalars returns one result for each input: invalid syntax, a number beyond DynamoDB's precision or magnitude,
// an upper bound below its lower bound, equality with an earlier member of the same set, or "" for none of these.
func (*DB) ValidateScalars(request ScalarInputs) ([]ScalarError, error) {
	type setMember struct {
		setID int
		value attr.Value
	}
	seen := map[setMember]bool{}
	results := make([]ScalarError, len(request.Inputs))
	var previous attr.Value
	for i, input := range request.Inputs {
		member := setMember{setID: input.SetID}
		err := wire.Unmarshal(wire.Marshal(nil, wire.Object{input.Type: input.Text}), &member.value)
		switch {
		case input.Type == attr.N.String() && !number.IsNumeric(input.Text):
			results[i] = ScalarInvalidNumber
		case input.Type == attr.N.String() && err != nil:
			results[i] = ScalarNumberOutOfRange
		case input.Type == attr.B.String() && err != nil:
			results[i] = ScalarInvalidBinary
		case input.IsUpperBound && isLess(member.value, previous):
			results[i] = ScalarReversedRange
		case seen[member]:
			results[i] = ScalarRepeatedMember
		case input.SetID != 0 && err == nil:
			seen[member] = true
		}
		previous = member.value
	}
	return results, nil
}

// isLess reports whether a and b have the same ordered type and a comes first.
func isLess(a, b attr.Value) bool {
	order, comparable := attr.Compare(a, b)
	return comparable && order < 0
}

// ItemVersions is an item before and after an edit.
type ItemVersions struct {
	Before attr.Item `json:"before"`
	After  attr.Item `json:"after"`
}

// ListChangedAttributes returns the names of the top-level attributes that an edit changes or removes, and then of those
// that it adds. Values are compared as DynamoDB compares them: 1.50 equals 1.5, and maps and sets have no order.
func (*DB) ListChangedAttributes(versions ItemVersions) (names []string, err error) {
	for name, value := range versions.Before.Fields() {
		if versions.After.Get(name) != value {
			names = append(names, name)
		}
	}
	for name := range versions.After.Fields() {
		if versions.Before.Get(name) == "" {
			names = append(names, name)
		}
	}
	return names, nil
}
