package core_test

import (
	"slices"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
)

func TestFindDuplicateKeysComparesValues(t *testing.T) {
	db := new(core.Engine).Open(core.Options{})
	secondEqualsFirst := []core.DuplicateKey{{Index: 1, FirstIndex: 0}}
	for request, expected := range map[core.DuplicateKeysRequest][]core.DuplicateKey{
		{Values: `[]`}:                            nil,
		{Values: `["N1","N2","N01","N10e-1"]`}:    {{Index: 2, FirstIndex: 0}, {Index: 3, FirstIndex: 0}},
		{Values: `["N-0.0","N0"]`}:                secondEqualsFirst,
		{Values: `["BAQ==","BAR=="]`}:             secondEqualsFirst,
		{Values: `["S1","S1.0","N1","BMQ=="]`}:    nil,
		{Values: `["Nx","Nx","Ny","B?","B??"]`}:   secondEqualsFirst,
		{Values: `["S\u0061","Sa","","S\ud800"]`}: secondEqualsFirst,

		{Values: `["Sa","N1.5","Sa","N1.50"]`, HasSortKey: true}:            secondEqualsFirst,
		{Values: `["Sa","Sb\u0000Sc","Sa\u0000Sb","Sc"]`, HasSortKey: true}: nil,
	} {
		actual, err := db.FindDuplicateKeys(request)
		if err != nil || !slices.Equal(actual, expected) {
			t.Errorf("FindDuplicateKeys(%+v) = %v, %v; expected %v", request, actual, err, expected)
		}
	}
}

func TestFindDuplicateKeysRejectsMalformedValues(t *testing.T) {
	db := new(core.Engine).Open(core.Options{})
	for _, values := range []string{``, `{}`, `[`, `["Sa"]`, `[1,2]`, `["Sa","Sb"`} {
		if _, err := db.FindDuplicateKeys(core.DuplicateKeysRequest{Values: values, HasSortKey: true}); err == nil {
			t.Errorf("FindDuplicateKeys(%s) succeeded; expected an error", values)
		}
	}
}
