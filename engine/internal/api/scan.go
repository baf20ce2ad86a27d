package api

import (
	"strconv"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/key"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

const maxSegments = 1_000_000

var scanShape = pagedReadShape.With(
	wire.Integer.Min(1).As("Limit"),
	wire.Integer.Min(0).Max(maxSegments-1).WithViolationFormat(wire.FormatWithoutValue).As("Segment"),
	wire.Integer.Min(1).Max(maxSegments).As("TotalSegments"),
	legacyConditionsShape.As(scanFilter),
).WithOlderValueErrors()

func scan(c *call) error {
	segment := int(c.input.Get("Segment").Int())
	totalSegments := int(c.input.Get("TotalSegments").Int())
	switch {
	case c.input.Has("Segment") && totalSegments == 0:
		return apierror.Validation("The TotalSegments parameter is required but was not present in the request when Segment parameter is present")
	case totalSegments > 0 && !c.input.Has("Segment"):
		return apierror.Validation("The Segment parameter is required but was not present in the request when parameter TotalSegments is present")
	case totalSegments > 0 && segment >= totalSegments:
		return apierror.Validation("The Segment parameter is zero-based and must be less than parameter TotalSegments: Segment: " +
			strconv.Itoa(segment) + " is not less than TotalSegments: " + strconv.Itoa(totalSegments))
	}
	p, err := c.parsePagedRead(projectionExpression, filterExpression)
	if err != nil {
		return err
	}
	p.Scan = true
	p.Range = key.NewSegmentRange(segment, max(totalSegments, 1))
	switch start, err := c.parseStartKey(p.Index); {
	case err != nil:
		return err
	case start == "":
	case !p.Range.Contains(start):
		return apierror.Validation("The provided starting key is invalid: Invalid ExclusiveStartKey. Please use ExclusiveStartKey with correct Segment. TotalSegments: " +
			strconv.Itoa(totalSegments) + " Segment: " + strconv.Itoa(segment))
	default:
		p.Range = p.Range.ResumeAfter(start, false)
	}
	return c.readPage(p)
}
