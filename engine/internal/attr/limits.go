package attr

import "github.com/dynascope/dynascope/engine/internal/apierror"

const (
	// MaxItemSize is DynamoDB's limit on the size of an item, in bytes.
	MaxItemSize = 400 << 10
	// MaxDepth is the maximum nesting depth of a value. A top-level attribute has depth 1.
	MaxDepth = 32

	maxNameBytes = 65535
)

// CheckName returns DynamoDB's error if name is empty or too long for an attribute or a map field.
func CheckName(name string) error {
	switch {
	case name == "":
		return apierror.InvalidParameter("Empty attribute name")
	case len(name) > maxNameBytes:
		return apierror.InvalidParameter("Attribute name is too large, must be less than 65536 bytes")
	}
	return nil
}

// NewDepthError returns DynamoDB's error for a value that is nested deeper than MaxDepth.
func NewDepthError() error {
	return apierror.Validation("Nesting Levels have exceeded supported limits: Attributes in the item have nested levels beyond supported limit")
}
