package key_test

import (
	"cmp"
	"encoding/hex"
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dynascope/dynascope/engine/internal/attr"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/number"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestHashVectors(t *testing.T) {
	for expected, value := range map[string]attr.Value{
		"8678dd78af8d0d3b44383ce6d2f5842e": attr.String("U001"),
		"dbb4024e815cbaebc04d32a217215d4f": attr.String("東京"),
		"ce212d751674ab5d7a4c2add6a1b39b8": attr.Number(number.Zero),
		"c3a0310aed78739b8c9c4133f23ed717": attr.Number(number.FromInt(1)),
		"6d938a7dea4b900872c4c23551e8e1e0": attr.Binary("\xde\xad\xbe\xef"),
	} {
		if actual := hex.EncodeToString(key.AppendHash(nil, value)); actual != expected {
			t.Errorf("H(%s) = %s, expected %s", value.Text(), actual, expected)
		}
	}
}

// escapeEdgeCases generates binary values from the bytes that escaping treats specially. The values are short, so that
// many are prefixes of others.
var escapeEdgeCases = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]byte{0, 1, 2, 0xfe, 0xff}), 1, 3), func(bytes []byte) attr.Value {
	return attr.Binary(string(bytes))
})

func TestKeyOrderAndRangesMatchValueComparison(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			prefix := key.NewCollectionPrefix(escapeEdgeCases.Draw(t, "partition"))
			a, b, suffixA, suffixB := escapeEdgeCases.Draw(t, "a"), escapeEdgeCases.Draw(t, "b"), escapeEdgeCases.Draw(t, "suffix a"), escapeEdgeCases.Draw(t, "suffix b")
			k, order := key.Key(prefix.Extend(a).Extend(suffixA)), cmp.Compare(a, b)
			for name, isCorrect := range map[string]bool{
				"order":       cmp.Compare(k, key.Key(prefix.Extend(b).Extend(suffixB))) == cmp.Or(order, cmp.Compare(suffixA, suffixB)),
				"collection":  k.TruncateToCollection(1) == key.Key(prefix),
				"=":           prefix.Extend(b).Range().Contains(k) == (order == 0),
				"<":           prefix.SelectBelow(b, false).Contains(k) == (order < 0),
				"<=":          prefix.SelectBelow(b, true).Contains(k) == (order <= 0),
				">":           prefix.SelectAbove(b, false).Contains(k) == (order > 0),
				">=":          prefix.SelectAbove(b, true).Contains(k) == (order >= 0),
				"begins_with": prefix.SelectBeginsWith(b).Contains(k) == strings.HasPrefix(a.Bytes(), b.Bytes()),
			} {
				if !isCorrect {
					t.Fatalf("check %q failed for a = %x, b = %x", name, a.Bytes(), b.Bytes())
				}
			}
		}
	})
}
