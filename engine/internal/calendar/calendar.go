// Package calendar parses and formats ISO 8601 dates and times in UTC. It replaces package time, which would add 20 KB
// to the download.
//
// A day number counts days, and a second number counts seconds, since 1 March of the year 0 in the Gregorian calendar.
package calendar

import "strconv"

const secondsPerDay = 24 * 60 * 60

// computeDayNumber returns the day number of a date. Years are counted from March, so that the leap day comes last.
func computeDayNumber(year, month, day int64) int64 {
	month -= 3
	if month < 0 {
		year--
		month += 12
	}
	return year*365 + year/4 - year/100 + year/400 + (153*month+2)/5 + day - 1
}

// ParseDateOrTime parses a date such as 2025-01-31 into a day number, or a time such as 2025-01-31T09:30:00Z into a
// second number, and reports whether text is valid. text must be at least as long as a date.
func ParseDateOrTime(text string) (int64, bool) {
	parseField := func(from, to int) int64 {
		n, _ := strconv.ParseUint(text[from:to], 10, 16)
		return int64(n)
	}
	day := max(computeDayNumber(parseField(0, 4), parseField(5, 7), parseField(8, 10)), 0)
	if len(text) != len("2025-01-31T09:30:00Z") {
		return day, string(AppendDate(nil, day)) == text
	}
	second := day*secondsPerDay + parseField(11, 13)*3600 + parseField(14, 16)*60 + parseField(17, 19)
	return second, string(AppendTime(nil, second)) == text
}

// AppendDate appends the day number day to dst in the format 2025-01-31.
func AppendDate(dst []byte, day int64) []byte {
	year := day/365 + 1
	for computeDayNumber(year, 3, 1) > day {
		year--
	}
	month := (5*(day-computeDayNumber(year, 3, 1))+2)/153 + 3
	if month > 12 {
		year++
		month -= 12
	}
	dst = AppendPadded(append(AppendPadded(dst, year, 4), '-'), month, 2)
	return AppendPadded(append(dst, '-'), day-computeDayNumber(year, month, 1)+1, 2)
}

// AppendTime appends the second number second to dst in the format 2025-01-31T09:30:00Z.
func AppendTime(dst []byte, second int64) []byte {
	dst = AppendPadded(append(AppendDate(dst, second/secondsPerDay), 'T'), second/3600%24, 2)
	dst = AppendPadded(append(dst, ':'), second/60%60, 2)
	return append(AppendPadded(append(dst, ':'), second%60, 2), 'Z')
}

// FormatTimestamp formats milliseconds since the Unix epoch as 2025-01-31T09:30:00.000.
func FormatTimestamp(milliseconds int64) string {
	text := AppendTime(nil, computeDayNumber(1970, 1, 1)*secondsPerDay+milliseconds/1000)
	return string(AppendPadded(append(text[:len(text)-len("Z")], '.'), milliseconds%1000, 3))
}

// AppendPadded appends the non-negative integer n to dst, padded with leading zeros to at least width digits.
func AppendPadded(dst []byte, n int64, width int) []byte {
	rest := n
	for range width - 1 {
		rest /= 10
		if rest == 0 {
			dst = append(dst, '0')
		}
	}
	return strconv.AppendInt(dst, n, 10)
}
