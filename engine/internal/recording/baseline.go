package recording

import (
	"cmp"
	"strings"

	"github.com/dynascope/dynascope/engine/internal/apierror"
	"github.com/dynascope/dynascope/engine/internal/trace"
	"github.com/dynascope/dynascope/engine/internal/wire"
)

// File is a file that should hold a report as JSON.
type File struct {
	// Name identifies the file in error messages.
	Name string `json:"name"`
	Text string `json:"text"`
}

func (f File) decodeReport() (*Report, error) {
	report := &Report{}
	if strings.HasPrefix(f.Text, markdownTitle) {
		return nil, apierror.New("TypeError", f.Name+" is a Markdown report. Only JSON reports can be compared: give --report a name that ends in .json.")
	}
	if wire.Unmarshal([]byte(f.Text), report) != nil {
		return nil, apierror.New("TypeError", f.Name+" is not a report: it is not complete JSON, or a member has the wrong type.")
	}
	return report, report.Validate(f.Name)
}

// Compare passes unless the report in currentFile has gained a Scan, or a shape that costs more than in baselineFile by
// over tolerancePercent. The message describes each shape that differs.
func Compare(baselineFile, currentFile File, tolerancePercent float64) (Verdict, error) {
	baseline, err := baselineFile.decodeReport()
	if err != nil {
		return Verdict{}, err
	}
	current, err := currentFile.decodeReport()
	if err != nil {
		return Verdict{}, err
	}
	c := comparison{tolerancePercent: tolerancePercent}
	baselineTables, currentTables := baseline.listTables(), current.listTables()
	c.compareGroups(baseline.mergeGroups(matchTableNames(baselineTables, currentTables)), current.mergeGroups(matchTableNames(currentTables, baselineTables)))
	if current.RequestCount == 0 && baseline.RequestCount > 0 {
		c = comparison{failures: []string{"FAIL  The new report has no requests. Did the suite use the recorded endpoint?"}}
	}
	conclusion := "No new Scan, and no shape costs more."
	if c.failures != nil {
		conclusion = formatCount(len(c.failures), "failure") + ". If the change is intended, replace the baseline with the new report."
	}
	lines := append(c.failures, c.notes...) //nolint:gocritic // Only the length of failures is used afterwards.
	lines = append(lines, "Baseline: "+baseline.formatConsumption()+".", "New:      "+current.formatConsumption()+".", conclusion)
	return Verdict{len(c.failures) == 0, strings.Join(lines, "\n")}, nil
}

// comparison collects the lines that describe the differences between two reports.
type comparison struct {
	tolerancePercent float64
	failures, notes  []string
}

func (c *comparison) addFailure(g *Group, reason string) {
	c.failures = append(c.failures, "FAIL  "+g.formatLine()+"\n      "+reason+".")
}

func (c *comparison) addNote(label string, g *Group, detail string) {
	c.notes = append(c.notes, label+g.formatLine()+"\n      "+detail+".")
}

// compareGroups compares the groups of two reports, each by the sort key of its shape.
func (c *comparison) compareGroups(baseline, current map[string]*Group) {
	// removedScans lists the Scans that only the baseline has, by table and index. A new Scan there replaces one of them.
	removedScans := map[trace.Source][]string{}
	for _, sortKey := range sortKeys(baseline) {
		if g := baseline[sortKey]; g.ScanCount > 0 && current[sortKey] == nil {
			removedScans[g.getSource()] = append(removedScans[g.getSource()], sortKey)
		}
	}
	for _, sortKey := range sortKeys(current) {
		g := current[sortKey]
		if replaceable := removedScans[g.getSource()]; baseline[sortKey] == nil && g.ScanCount > 0 && len(replaceable) > 0 {
			sortKey = replaceable[0]
			removedScans[g.getSource()] = replaceable[1:]
		}
		c.compareGroup(baseline[sortKey], g)
		delete(baseline, sortKey)
	}
	for _, sortKey := range sortKeys(baseline) {
		c.addNote("gone  ", baseline[sortKey], baseline[sortKey].formatConsumption())
	}
}

func (s *Shape) getSource() trace.Source { return trace.Source{Table: s.Table, Index: s.Index} }

// compareGroup compares after with before, its counterpart in the baseline or nil.
func (c *comparison) compareGroup(before, after *Group) {
	switch {
	case after.ScanCount > 0 && (before == nil || before.ScanCount == 0):
		c.addFailure(after, "A new Scan: "+after.formatConsumption())
	case after.Shape == overflowShape:
		c.addNote("note  ", after, "The recording exceeded its limit on shapes, so the cost of "+formatCount(after.RequestCount, "request")+" is not compared")
	case before == nil || before.ChargedCount == 0 && after.ChargedCount > 0:
		c.addNote("new   ", after, after.formatConsumption())
	default:
		increase := cmp.Or(c.explainIncrease(before.measureUnits(), after.measureUnits()), c.explainIncrease(before.measureVectorBytes(), after.measureVectorBytes()))
		if increase != "" {
			c.addFailure(after, increase+describeItemsRead(before, after))
		} else if before.Shape != after.Shape || before.RequestCount != after.RequestCount || before.Units != after.Units {
			c.addNote("ok    ", after, after.formatConsumption()+", from "+before.formatConsumption())
		}
	}
}

// describeItemsRead returns a sentence that tells more items from larger ones, or "" if after read as many as before.
func describeItemsRead(before, after *Group) string {
	if before.ItemsRead == after.ItemsRead {
		return ""
	}
	return ". It read " + formatCount(after.ItemsRead, "item") + " in " + formatCount(after.RequestCount, "request") +
		", and the baseline " + formatInt(before.ItemsRead) + " in " + formatInt(before.RequestCount)
}

// consumption is the units or the vector bytes of one group, over the count of its requests or items that consumed any.
type consumption struct {
	// noun names what total and maximum measure, and countNoun what count does.
	noun, countNoun string
	count           int
	total, maximum  float64
}

// measureUnits measures a batch by its items, since a larger batch only stands for more requests.
func (g *Group) measureUnits() consumption {
	if g.BatchItemCount > 0 {
		return consumption{"unit", "item", g.BatchItemCount, g.sumUnits(), g.MaxItemUnits}
	}
	return consumption{"unit", "request", g.ChargedCount, g.sumUnits(), g.MaxUnits}
}

func (g *Group) measureVectorBytes() consumption {
	return consumption{"vector byte", "request", g.ChargedCount, float64(g.VectorBytes), float64(g.MaxVectorBytes)}
}

// explainIncrease returns why after costs more than before, or "" if it does not. A higher count is no increase, provided
// that no request or item costs more than the costliest did before.
func (c *comparison) explainIncrease(before, after consumption) string {
	extraCount := max(0, after.count-before.count)
	allowedPercent := 100 + c.tolerancePercent
	switch {
	case 100*after.maximum > allowedPercent*before.maximum:
		return "Its costliest " + after.countNoun + " consumes " + formatQuantity(after.maximum, after.noun) + ", up from " + formatNumber(before.maximum)
	case 100*after.total > allowedPercent*(before.total+float64(extraCount)*before.maximum):
		return "It consumes " + formatQuantity(after.total, after.noun) + " in " + formatCount(after.count, after.countNoun) +
			", up from " + formatNumber(before.total) + " in " + formatInt(before.count)
	}
	return ""
}

// listTables returns the table names in r, with repetitions.
func (r *Report) listTables() (names []string) {
	for i := range r.Groups {
		names = append(names, strings.Split(r.Groups[i].Table, TableSeparator)...)
	}
	return names
}

// mergeGroups returns the groups of r by sort key, after replacing each table name with its element of tableNames. Groups
// whose shapes become equal are added up.
func (r *Report) mergeGroups(tableNames map[string]string) map[string]*Group {
	groups := map[string]*Group{}
	for i := range r.Groups {
		shape := r.Groups[i].renameTables(tableNames)
		sortKey := shape.buildSortKey()
		if groups[sortKey] == nil {
			groups[sortKey] = &Group{Shape: shape}
		}
		groups[sortKey].addTotals(&r.Groups[i])
	}
	return groups
}
