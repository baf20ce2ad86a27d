package expr

import "github.com/dynascope/dynascope/engine/internal/apierror"

// StatementText is the PartiQL source that the spans of a tree refer to, or "" for a tree that has no source. Its
// methods apply the compile-time checks of parsed expressions to trees that other packages build.
type StatementText string

// NewError returns a ValidationException located at span in the statement.
func (s StatementText) NewError(message string, span apierror.Span, hint apierror.Hint) *apierror.Error {
	return apierror.Validation(message).WithLocation("Statement", string(s), span, hint)
}

// CheckCondition resolves the function calls in condition and validates its operands.
func (s StatementText) CheckCondition(condition *Node) (err error) {
	defer recoverCompileError("", string(s), &err)
	checkTree(condition, roleCondition, true)
	return nil
}

// BuildUpdate validates actions as CheckCondition does a condition, and returns their Update.
func (s StatementText) BuildUpdate(actions []*Node) (update *Update, err error) {
	defer recoverCompileError("", string(s), &err)
	return buildUpdate(actions), nil
}
