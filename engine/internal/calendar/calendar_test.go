package calendar

import (
	"testing"
	"time"
)

func TestFormatTimestampMatchesPackageTime(t *testing.T) {
	// The step is just under one day. The range includes 2000, which is a leap year, and 2100, which is not.
	for milliseconds := int64(0); milliseconds < 4200e9; milliseconds += 86_399_017 {
		if actual, expected := FormatTimestamp(milliseconds), time.UnixMilli(milliseconds).UTC().Format("2006-01-02T15:04:05.000"); actual != expected {
			t.Fatalf("FormatTimestamp(%d) = %s, expected %s", milliseconds, actual, expected)
		}
	}
}
