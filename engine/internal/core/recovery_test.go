package core_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dynascope/dynascope/engine/internal/core"
	"github.com/dynascope/dynascope/engine/internal/enginetest"
)

// openContents returns the contents and the restore result of stored, or "damaged" if it causes a DamagedStoreError.
func openContents(t *testing.T, stored memoryStore) string {
	db := enginetest.Open(t)
	result, err := stored.open(db.DB, 100)
	if err == nil {
		return fmt.Sprint(formatContents(db), result)
	}
	if !strings.HasPrefix(err.Error(), "DamagedStoreError") || formatContents(db) != "" {
		t.Fatalf("got %v, and the database holds %s", err, formatContents(db))
	}
	return "damaged"
}

// forEachTail calls visit with stored cut at every byte, both as it is and zero-filled to several lengths. intactBytes is
// the length of the prefix that damaged shares with stored.
func forEachTail(stored memoryStore, visit func(damaged memoryStore, intactBytes int)) {
	for cut := 1; cut <= len(stored); cut++ {
		for _, zeroCount := range []int{0, 1, 9, len(stored) - cut, 4096} {
			damaged := slices.Concat(stored[:cut], make(memoryStore, zeroCount))
			intactBytes := cut
			for intactBytes < min(len(stored), len(damaged)) && stored[intactBytes] == 0 {
				intactBytes++
			}
			visit(damaged, intactBytes)
		}
	}
}

func TestCrashedStoreOpensAtLastCompleteCommit(t *testing.T) {
	stored, states := buildStoreHistory(t)
	forEachTail(stored, func(damaged memoryStore, intactBytes int) {
		expected := "damaged"
		for end := intactBytes; end > 0 && expected == "damaged"; end-- {
			if state, isCommitEnd := states[end]; isCommitEnd {
				expected = fmt.Sprint(state, core.RestoreResult{ValidBytes: end, HasTornTail: end < len(damaged)})
			}
		}
		if actual := openContents(t, damaged); actual != expected {
			t.Fatalf("%d of %d bytes intact: got %s, expected %s", intactBytes, len(damaged), actual, expected)
		}
	})
}

func TestClosedStoreOpensWholeOrNotAtAll(t *testing.T) {
	stored, states := buildStoreHistory(t)
	stored.close(openStored(t, stored).DB)
	forEachTail(stored, func(damaged memoryStore, intactBytes int) {
		expected := "damaged"
		if intactBytes == len(stored) {
			expected = fmt.Sprint(states[intactBytes], core.RestoreResult{ValidBytes: intactBytes, HasTornTail: intactBytes < len(damaged)})
		}
		if actual := openContents(t, damaged); actual != expected {
			t.Fatalf("%d of %d bytes intact: got %s, expected %s", intactBytes, len(damaged), actual, expected)
		}
	})
}

func TestZerosBeforeOtherDataAreNeverATornTail(t *testing.T) {
	stored, _ := buildStoreHistory(t)
	lastNonZero := len(strings.TrimRight(string(stored), "\x00")) - 1
	for start := range lastNonZero {
		for _, length := range []int{1, 4, 13, 100, lastNonZero} {
			damaged := slices.Concat(stored, make(memoryStore, 50))
			clear(damaged[start:min(start+length, lastNonZero)])
			if !slices.Equal(damaged[:len(stored)], stored) && openContents(t, damaged) != "damaged" {
				t.Fatalf("a store with up to %d zeros at byte %d was opened", length, start)
			}
		}
	}
}

func TestStoreWithAnyCorruptByteIsRejected(t *testing.T) {
	stored, _ := buildStoreHistory(t)
	for offset := range stored {
		corrupted := slices.Clone(stored)
		corrupted[offset] ^= 0x10
		if openContents(t, corrupted) != "damaged" {
			t.Fatalf("a store with corruption at byte %d was opened", offset)
		}
	}
}

func TestVersion1StoreIsRecoveredAndUpgradedByItsFirstWrite(t *testing.T) {
	fixture, err := os.ReadFile("testdata/store-v1.bin")
	if err != nil {
		t.Fatal(err)
	}
	stored := memoryStore(fixture)
	db := openStored(t, slices.Concat(stored, make(memoryStore, 4096)))
	if header, _ := db.EncodeClosingHeader(); header != nil || formatContents(db) != formatContents(openStored(t, stored)) {
		t.Errorf("opened with %s and the closing header %v", formatContents(db), header)
	}
	db.CreateTable("Added pk")
	stored.save(db.DB)
	if !strings.HasPrefix(string(stored), "DYNASCOPE\x02") || formatContents(openStored(t, stored)) != formatContents(db) {
		t.Errorf("the upgraded store starts with %q and holds %s", stored[:10], formatContents(openStored(t, stored)))
	}
}
