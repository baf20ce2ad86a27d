package recording

import "strings"

// nameSeparators are the characters that divide a table name into segments.
const nameSeparators = "-_."

// generalizations turn a table name into a pattern, from the most specific to the least.
var generalizations = [...]func(name string) string{
	func(name string) string { return name },
	maskGeneratedSegments,
	maskLastSegment,
}

// matchTableNames maps each of names to its most specific pattern that one of otherNames has too, or else to itself. A
// suite that appends a random ID or the time to its table names then has the same patterns in every run.
func matchTableNames(names, otherNames []string) map[string]string {
	isInNames := map[string]bool{}
	for _, name := range names {
		isInNames[name] = true
	}
	isOtherPattern := map[string]bool{}
	for _, name := range otherNames {
		for _, generalize := range generalizations {
			isOtherPattern[generalize(name)] = true
			// A table that both reports have is the counterpart of no other.
			if isInNames[name] {
				break
			}
		}
	}
	patterns := map[string]string{}
	for _, name := range names {
		patterns[name] = name
		for _, generalize := range generalizations {
			if pattern := generalize(name); isOtherPattern[pattern] {
				patterns[name] = pattern
				break
			}
		}
	}
	return patterns
}

// maskGeneratedSegments replaces with "*" each series of segments of name that look generated. In the first segment, it
// replaces everything from the first digit.
func maskGeneratedSegments(name string) (pattern string) {
	for name != "" {
		// A segment includes the separator before it.
		length := 1 + strings.IndexAny(name[1:]+"-", nameSeparators)
		segment := name[:length]
		name = name[length:]
		digitIndex := strings.IndexAny(segment, "0123456789")
		switch {
		case pattern == "" && digitIndex >= 0:
			pattern = segment[:digitIndex] + "*"
		case pattern == "" || digitIndex < 0 && !isHexSegment(segment):
			pattern += segment
		case !strings.HasSuffix(pattern, "*"):
			pattern += segment[:1] + "*"
		}
	}
	return pattern
}

// isHexSegment reports whether segment is a separator and at least 4 hexadecimal letters, as a part of a UUID can be.
func isHexSegment(segment string) bool {
	return len(segment) > 4 && strings.Trim(segment[1:], "abcdefABCDEF") == ""
}

// maskLastSegment replaces the last segment of name with "*", if it has several. A random ID may have no digit.
func maskLastSegment(name string) string {
	if index := strings.LastIndexAny(name, nameSeparators); index > 0 {
		return name[:index+1] + "*"
	}
	return name
}

// renameTables returns s with each of its table names replaced by its element of newNames.
func (s Shape) renameTables(newNames map[string]string) Shape {
	tables := strings.Split(s.Table, TableSeparator)
	actions := strings.Split(s.Expressions, ActionSeparator)
	for i, table := range tables {
		tables[i] = newNames[table]
		for j, action := range actions {
			actions[j] = strings.TrimSuffix(strings.Replace(action+" ", " "+table+" ", " "+tables[i]+" ", 1), " ")
		}
	}
	s.Table = JoinDistinct(tables, TableSeparator)
	s.Expressions = JoinDistinct(actions, ActionSeparator)
	return s
}
