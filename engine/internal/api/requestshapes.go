package api

import (
	"slices"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/wire"
)

// ListUnsupportedOperations returns the names of the DynamoDB operations that the engine rejects by name.
func ListUnsupportedOperations() []string {
	var names []string
	for _, feature := range &unsupportedFeatures {
		names = append(names, strings.Fields(feature.names)...)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return slices.ContainsFunc(unsupportedMembers, func(member wire.Member) bool { return member.Name == name })
	})
}

// DescribeRequests returns the request of each DynamoDB operation that the engine implements, named after the
// operation. Only the contract generator calls it, so the linker omits it from the wasm.
func DescribeRequests() []wire.Description {
	var requests []wire.Description
	for _, op := range &operations {
		if !op.bulk {
			request := wire.DescribeShape(op.shape)
			request.Name = op.name
			requests = append(requests, request)
		}
	}
	return requests
}
