package main

import "testing"

func TestAmortizeMemoryGrowthUsesSparePagesAndStopsAtMaximum(t *testing.T) {
	p, err := decodeProgram(parseHex(t, `
		00 61 73 6d 01 00 00 00     ;; magic number and version
		01 06 01 60 01 7f 01 7f     ;; type section: (i32) -> i32
		03 02 01 00                 ;; function section
		05 04 01 01 10 18           ;; memory section: 16 pages, at most 24
		06 01 00                    ;; empty global section
		07 07 01 03 72 75 6e 00 00  ;; export section: "run"
		0a 0f 01 0d 00              ;; code section: one body, without locals
		20 00 40 00                 ;; memory.grow(pages)
		41 e4 00 6c 3f 00 6a 0b     ;; ... * 100 + memory.size
	`))
	expectNoError(t, err)
	p.amortizeMemoryGrowth()
	// A failure subtracts 100. The fourth call cannot add a quarter, so it adds only the missing page.
	const expected = "21,21,21,22,-78,24,-76"
	if actual := runModule(t, p.encode(), "[[1], [3], [1], [1], [3], [2], [1]]"); actual != expected {
		t.Errorf("the module returned %s, expected %s", actual, expected)
	}
}
