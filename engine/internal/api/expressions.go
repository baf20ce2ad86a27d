package api

import (
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/expr"
	"github.com/dynascope/dynascope/engine/internal/store"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// Names of the request members that contain expressions.
const (
	conditionExpression    = "ConditionExpression"
	filterExpression       = "FilterExpression"
	keyConditionExpression = "KeyConditionExpression"
	projectionExpression   = "ProjectionExpression"
	updateExpression       = "UpdateExpression"
)

const valuesWithoutExpressionMessage = "ExpressionAttributeValues can only be specified when using expressions"

// expressions holds the compiled expressions of one request, or of one element of a batch or a transaction. An
// expression that is not specified is nil.
type expressions struct {
	// condition is a write's condition or a read's filter.
	condition, keyCondition *expr.Node
	projection              *expr.Projection
	update                  *expr.Update
	// nestedAttributes are the attributes that the expressions access as a map or a list.
	nestedAttributes []string
	// placeholderBytes is the size of ExpressionAttributeNames and ExpressionAttributeValues.
	placeholderBytes int
}

// wrapExpressionValueError returns the older validator's error for the invalid entry key of ExpressionAttributeValues.
func wrapExpressionValueError(key string, err error) error {
	return apierror.Validation("ExpressionAttributeValues contains invalid value: " + apierror.From(err).Message + " for key " + key)
}

// compileExpressions compiles the expression members of input that parameters names, or their legacy equivalents.
// parameters must be in the order in which DynamoDB's error messages list them.
func (c *call) compileExpressions(input *wire.Node, parameters ...string) (compiled expressions, err error) {
	if err := checkParameterMixing(input, parameters); err != nil {
		return compiled, err
	}
	if err := c.definePlaceholders(input, parameters); err != nil {
		return compiled, err
	}
	if err := compiled.parseLegacyMembers(input); err != nil {
		return compiled, err
	}
	for i, parameter := range parameters {
		// For a read, DynamoDB lists ProjectionExpression first but validates the expressions in reverse order.
		if parameters[0] == projectionExpression {
			parameter = parameters[len(parameters)-1-i]
		}
		switch text := input.Get(parameter); {
		case text == nil:
		case parameter == projectionExpression:
			compiled.projection, err = c.scope.CompileProjection(parameter, text.Text())
		case parameter == updateExpression:
			compiled.update, err = c.scope.CompileUpdate(parameter, text.Text())
		case parameter == keyConditionExpression:
			compiled.keyCondition, err = c.scope.CompileKeyCondition(parameter, text.Text())
		default:
			compiled.condition, err = c.scope.CompileCondition(parameter, text.Text())
		}
		if err != nil {
			return compiled, err
		}
	}
	compiled.nestedAttributes = c.scope.NestedAttributes()
	compiled.placeholderBytes = c.scope.Bytes()
	return compiled, c.scope.CheckAllUsed()
}

// checkKeyPaths rejects a document path that descends into a key attribute of t or of one of its indexes.
func (e *expressions) checkKeyPaths(t *store.Table) error {
	for _, name := range e.nestedAttributes {
		if _, isKey := findAttribute(t.Definition.Attributes, name); isKey {
			kind := "IndexKey: "
			if t.Primary().IsKey(name) {
				kind = "Key: "
			}
			return apierror.Validation("Key attributes must be scalars; list random access '[]' and map lookup '.' are not allowed: " + kind + name)
		}
	}
	return nil
}

// definePlaceholders resets c.scope and defines the ExpressionAttributeNames and ExpressionAttributeValues of input in
// it. It rejects placeholders if input has none of the parameters that could use them.
func (c *call) definePlaceholders(input *wire.Node, parameters []string) error {
	c.scope.Reset()
	if names := input.Get(expressionNamesMember.Name); names != nil {
		if !slices.ContainsFunc(parameters, input.Has) {
			return apierror.Validation("ExpressionAttributeNames can only be specified when using expressions")
		}
		if err := defineEachPlaceholder(names, func(name *wire.Node) error { return c.scope.DefineName(name.Key, name.Text()) }); err != nil {
			return err
		}
	}
	values := input.Get(expressionValuesMember.Name)
	if values == nil {
		return nil
	}
	// A ProjectionExpression cannot use value placeholders. When it is among parameters, it is the first.
	if parameters[0] == projectionExpression {
		parameters = parameters[1:]
	}
	if !slices.ContainsFunc(parameters, input.Has) {
		verb := " is null"
		if len(parameters) > 1 {
			verb = " are null"
		}
		return apierror.Validation(valuesWithoutExpressionMessage + ": " + strings.Join(parameters, " and ") + verb)
	}
	return defineEachPlaceholder(values, func(value *wire.Node) error { return c.scope.DefineValue(value.Key, value.Value()) })
}

// defineEachPlaceholder calls define for each entry of the map placeholders, which must not be empty.
func defineEachPlaceholder(placeholders *wire.Node, define func(*wire.Node) error) error {
	entries := placeholders.Children()
	if len(entries) == 0 {
		return apierror.Validation(placeholders.Key + " must not be empty")
	}
	for i := range entries {
		if err := define(&entries[i]); err != nil {
			return err
		}
	}
	return nil
}
