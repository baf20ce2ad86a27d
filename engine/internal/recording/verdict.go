package recording

import (
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
)

// maxListedGroups is the number of groups that the message of a matcher lists.
const maxListedGroups = 5

// Verdict is the result of a check of a report.
type Verdict struct {
	Pass bool `json:"pass"`
	// Message describes what the report contains, in English, whether or not the check passed.
	Message string `json:"message"`
}

// limitKinds lists the totals that CheckConsumption can limit.
var limitKinds = [...]struct {
	name, noun string
	measure    func(*Totals) float64
}{
	{"readUnits", "read unit", func(t *Totals) float64 { return t.ReadUnits }},
	{"writeUnits", "write unit", func(t *Totals) float64 { return t.WriteUnits }},
	{"requestCount", "request", func(t *Totals) float64 { return float64(t.RequestCount) }},
}

// CheckConsumption passes if no total of r exceeds the element of limits that has its name.
func (r *Report) CheckConsumption(limits map[string]*float64) (Verdict, error) {
	if err := r.Validate("The value"); err != nil {
		return Verdict{}, err
	}
	pass := true
	rankingMeasure := (*Totals).sumUnits
	var descriptions []string
	for _, kind := range &limitKinds {
		limit, isSet := limits[kind.name]
		if !isSet {
			continue
		}
		if limit == nil || *limit < 0 {
			return Verdict{}, apierror.New("TypeError", "The limit "+kind.name+" must be a finite number of at least 0.")
		}
		descriptions = append(descriptions, formatQuantity(*limit, kind.noun))
		if pass && kind.measure(&r.Totals) > *limit {
			pass = false
			rankingMeasure = kind.measure
		}
	}
	if len(limits) == 0 || len(descriptions) < len(limits) {
		return Verdict{}, apierror.New("TypeError", "The limits must be one or more of readUnits, writeUnits and requestCount, but are {"+strings.Join(sortKeys(limits), ", ")+"}.")
	}
	expectation := "Expected at most " + strings.Join(descriptions, " and ")
	if pass {
		expectation = "Expected more than " + strings.Join(descriptions, " or ")
	}
	return Verdict{pass, expectation + ", but recorded " + r.formatConsumption() + "." + formatGroupList(r.rankGroups(rankingMeasure))}, nil
}

// CheckScans passes if no request of r ran as a Scan.
func (r *Report) CheckScans() (Verdict, error) {
	if err := r.Validate("The value"); err != nil {
		return Verdict{}, err
	}
	var scans []*Group
	scanCount := 0
	for _, g := range r.rankGroups((*Totals).sumUnits) {
		if g.ScanCount > 0 {
			scans = append(scans, g)
			scanCount += g.ScanCount
		}
	}
	if scanCount == 0 {
		return Verdict{true, "Expected a Scan, but recorded none in " + formatCount(r.RequestCount, "request") + "."}, nil
	}
	return Verdict{false, "Expected no Scan, but recorded " + formatInt(scanCount) + "." + formatGroupList(scans)}, nil
}

// formatGroupList returns two indented lines for each of the first of groups.
func formatGroupList(groups []*Group) (text string) {
	for i, g := range groups {
		if i == maxListedGroups {
			return text + "\n  and " + formatCount(len(groups)-i, "more shape")
		}
		text += "\n  " + g.formatLine() + "\n    " + g.formatConsumption()
		if g.ItemsRead > 0 {
			text += "; " + formatCount(g.ItemsRead, "item") + " read, " + formatInt(g.ItemsReturned) + " returned"
		}
	}
	return text
}
