package simulate

import "math"

// operationCounter converts the outcomes of a load's consecutive pages to those of its operations. An operation is
// counted as failed at its first page that fails, and otherwise as served at its last page.
type operationCounter struct {
	// pageCount is the number of pages in one operation, which is 1 unless it is a Scan.
	pageCount float64
	// sentPages is the number of pages of the unfinished operation that have been sent, and hasFailed is set if one of
	// them failed.
	sentPages float64
	hasFailed bool
}

// addPages records count pages, of which the first servedPages were served, and returns the numbers of operations
// whose outcome they decide.
func (c *operationCounter) addPages(count, servedPages float64) (served, failed float64) {
	end := c.sentPages + count
	served = math.Floor((c.sentPages + servedPages) / c.pageCount)
	if servedPages < count {
		failed = math.Ceil(end/c.pageCount) - served
	}
	// If the first operation failed in an earlier call, it has already been counted.
	switch {
	case c.hasFailed && served > 0:
		served--
	case c.hasFailed && failed > 0:
		failed--
	}
	c.sentPages = math.Mod(end, c.pageCount)
	c.hasFailed = c.sentPages > 0 && (servedPages < count || c.hasFailed && end < c.pageCount)
	return served, failed
}

// hasUncountedOperation reports whether an operation is unfinished, and none of its pages has failed.
func (c *operationCounter) hasUncountedOperation() bool { return c.sentPages > 0 && !c.hasFailed }
