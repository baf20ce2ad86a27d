package main

import "testing"

// In these tests "20 02" is local.get of an i64 base, and "42 n 7c a7" is (i64.const n) i64.add i32.wrap_i64.

func TestFoldAddressOffsets(t *testing.T) {
	for _, test := range []struct{ name, code, expected string }{
		{"load", "20 02 42 08 7c a7  29 03 00", "20 02 a7  29 03 08"},
		{"load that has an offset", "20 02 42 08 7c a7  29 03 7c", "20 02 a7  29 03 84 01"},
		{"largest constant, 4095", "20 02 42 ff 1f 7c a7  2d 00 00", "20 02 a7  2d 00 ff 1f"},
		{"base extended from i32", "20 01 ad 42 08 7c a7  29 03 00", "20 01  29 03 08"},
		{"store of a local", "20 02 42 08 7c a7  20 02  37 03 00", "20 02 a7  20 02  37 03 08"},
		{"store of a constant", "20 01 ad 42 08 7c a7  42 05  37 03 00", "20 01  42 05  37 03 08"},
		{
			"store of a loaded value",
			"20 02 42 08 7c a7  20 02 42 10 7c a7 29 03 00  37 03 00",
			"20 02 a7           20 02 a7 29 03 10           37 03 08",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			expectBytes(t, applyPass(t, foldAddressOffsets, test.code), parseHex(t, test.expected))
		})
	}
}

func TestFoldAddressOffsetsSkipsUnsafeCases(t *testing.T) {
	for name, code := range map[string]string{
		"constant of 4096":                  "20 02 42 80 20 7c a7  29 03 00",
		"constant of 2^32":                  "20 02 42 80 80 80 80 10 7c a7  29 03 00",
		"negative constant":                 "20 02 42 78 7c a7  29 03 00",
		"subtraction":                       "20 02 42 08 7d a7  29 03 00",
		"store of a computed value":         "20 02 42 08 7c a7  20 02 20 02 7e  37 03 00",
		"the sum is the value, not address": "20 01  20 02 42 08 7c a7  36 02 00",
	} {
		t.Run(name, func(t *testing.T) {
			expectBytes(t, applyPass(t, foldAddressOffsets, code), parseHex(t, code))
		})
	}
}

func TestFoldAddressOffsetsPreservesAddresses(t *testing.T) {
	expectResults(t, `
		20 00 ad 42 08 7c a7  20 01  36 02 04   ;; store parameter 1 at parameter 0 + 8 + 4
		20 02 42 f0 00 7c a7  28 02 00          ;; load from 0 + 112
		0b`, "[[96, 5], [100, 7], [104, 9]]", "0,7,7")
}
