package api

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// DynamoDB has two request validators, which word some errors differently. During 2026 it moved most operations to the
// newer one, in most Regions. Dynascope has the newer wording, except for the errors whose older wording the first
// conformance suite requires. docs/compatibility.md lists them.

// olderWriteErrors holds a part of each message that keeps its older wording, for each kind of single-item write.
var olderWriteErrors = [mutationCheck][]string{
	mutationPut: {"may not be empty", "Input collection", "Null attribute value types", "Can not use both", "ExpressionAttributeValues can only"},
	mutationUpdate: {
		"Invalid UpdateExpression: Syntax error", "Invalid UpdateExpression: The expression can not be empty",
		"Invalid UpdateExpression: An expression attribute value used", "unused in expressions", "Can not use both",
	},
}

// rewordWriteError returns the newer validator's form of err, which a single-item write of the given kind got before its
// table was read. The older validator's form is err itself.
func (c *call) rewordWriteError(kind mutationKind, err error) error {
	apiErr := *apierror.From(err)
	hasPart := func(part string) bool { return strings.Contains(apiErr.Message, part) }
	if apiErr.Name != apierror.ValidationName || c.isTooDeep || hasPart("Item size") || slices.ContainsFunc(olderWriteErrors[kind], hasPart) {
		return err
	}
	if strings.HasPrefix(apiErr.Message, valuesWithoutExpressionMessage) {
		apiErr.Message = valuesWithoutExpressionMessage
	}
	apiErr.Message = "1 validation error detected: " + apiErr.Message
	return &apiErr
}

// rewordActionError returns TransactWriteItems' form of err, which parseMutation returned for the action input.
func rewordActionError(input *wire.Node, err error) error {
	apiErr := *apierror.From(err)
	switch {
	case strings.HasSuffix(apiErr.Message, ": Empty attribute name"):
		apiErr.Message = "Empty attribute name"
	case strings.HasPrefix(apiErr.Message, "Invalid ConditionExpression: Expression size"):
		apiErr.Message += " expression size: " + strconv.Itoa(len(input.Get(conditionExpression).Text()))
	}
	return &apiErr
}

// rewordQueryError returns Query's form of the parse error err. An invalid ConditionalOperator is reported alone.
func rewordQueryError(_ []byte, err error) error {
	const constraint = " at 'conditionalOperator' failed to satisfy constraint: Member must satisfy enum value set: "
	violations, _, found := strings.Cut(apierror.From(err).Message, constraint)
	if !found {
		return err
	}
	return apierror.Validation(violations[strings.LastIndex(violations, "Value '"):] + constraint + "[AND, OR]")
}
