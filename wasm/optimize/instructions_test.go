package main

import (
	"fmt"
	"testing"
)

func TestDecodeInstructionsFindsInstructionBoundaries(t *testing.T) {
	for name, encoding := range map[string]string{
		"unreachable":              "00",
		"nop":                      "01",
		"block":                    "02 40",
		"loop (result f64)":        "03 7c",
		"if (result i32)":          "04 7f",
		"else":                     "05",
		"end":                      "0b",
		"br 128":                   "0c 80 01",
		"br_if 1":                  "0d 01",
		"br_table 5":               "0e 00 05",
		"br_table 0 128 2":         "0e 02 00 80 01 02",
		"return":                   "0f",
		"call 16384":               "10 80 80 01",
		"call 1, padded":           "10 81 80 80 80 00",
		"call_indirect (type 128)": "11 80 01 00",
		"drop":                     "1a",
		"select":                   "1b",
		"local.get 1":              "20 01",
		"local.set 1":              "21 01",
		"local.tee 1":              "22 01",
		"global.get 1":             "23 01",
		"global.set 1":             "24 01",
		"i32.load offset=128":      "28 02 80 01",
		"i64.load32_u":             "35 02 00",
		"i32.store":                "36 02 00",
		"i64.store32 offset=8":     "3e 02 08",
		"memory.size":              "3f 00",
		"memory.grow":              "40 00",
		"i32.const -1":             "41 7f",
		"i64.const -2^63":          "42 80 80 80 80 80 80 80 80 80 7f",
		"f32.const 1":              "43 00 00 80 3f",
		"f64.const 1":              "44 00 00 00 00 00 00 f0 3f",
		"i32.eqz":                  "45",
		"i64.extend32_s":           "c4",
		"i32.trunc_sat_f32_s":      "fc 00",
		"i64.trunc_sat_f64_u":      "fc 07",
		"memory.copy":              "fc 0a 00 00",
		"memory.fill":              "fc 0b 00",
	} {
		t.Run(name, func(t *testing.T) {
			code, err := decodeInstructions(&reader{data: parseHex(t, encoding+" 0b")})
			if err != nil || len(code) != 2 {
				t.Fatalf("decoded % x with error %v, expected the instruction and end", code, err)
			}
			expectBytes(t, code[0], parseHex(t, encoding))
		})
	}
}

func TestDecodeInstructionsNamesTheOpcodeAndOffsetOfAnError(t *testing.T) {
	for _, test := range []struct{ name, encoding, expected string }{
		{"return_call", "12 00", "unsupported opcode 0x12 at byte offset 2"},
		{"return_call_indirect", "13 00 00", "unsupported opcode 0x13 at byte offset 2"},
		{"typed select", "1c 01 7f", "unsupported opcode 0x1c at byte offset 2"},
		{"table.get", "25 00", "unsupported opcode 0x25 at byte offset 2"},
		{"memory.init", "fc 08 00 00", "unsupported opcode 0xfc 0x08 at byte offset 2"},
		{"data.drop", "fc 09 00", "unsupported opcode 0xfc 0x09 at byte offset 2"},
		{"table.init", "fc 0c 00 00", "unsupported opcode 0xfc 0x0c at byte offset 2"},
		{"i8x16.splat", "fd 0f", "unsupported opcode 0xfd at byte offset 2"},
		{"block with a type index", "02 00", "unsupported block type 0x00 for opcode 0x02 at byte offset 2"},
		{"block of a reference type", "02 63 70", "unsupported block type 0x63 for opcode 0x02 at byte offset 2"},
		{"load with a memory index", "28 42 01 00", "unsupported alignment 66 for opcode 0x28 at byte offset 2"},
		{"64-bit offset", "28 02 80 80 80 80 10", "integer exceeds 32 bits at byte offset 4"},
		{"truncated integer", "10 80", "unexpected end of input at byte offset 4"},
		{"truncated f64.const", "44 00 00", "unexpected end of input at byte offset 5"},
		{"truncated br_table", "0e ff ff ff ff 0f 00", "unexpected end of input at byte offset 9"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := decodeInstructions(&reader{data: parseHex(t, "41 00 "+test.encoding)})
			expectError(t, err, test.expected)
		})
	}
}

func TestDecodeInstructionsRejectsEveryOpcodeOutsideTheAllowlist(t *testing.T) {
	for _, opcodes := range [][2]int{{0x06, 0x0a}, {0x12, 0x19}, {0x1c, 0x1f}, {0x25, 0x27}, {0xc5, 0xfb}, {0xfd, 0xff}} {
		for opcode := opcodes[0]; opcode <= opcodes[1]; opcode++ {
			_, err := decodeInstructions(&reader{data: []byte{byte(opcode), 0, 0}})
			expectError(t, err, fmt.Sprintf("unsupported opcode 0x%02x at byte offset 0", opcode))
		}
	}
}

func TestNewI32ConstEncodesASignedInteger(t *testing.T) {
	for value, expected := range map[int]string{
		0:    "41 00",
		63:   "41 3f",
		64:   "41 c0 00",
		128:  "41 80 01",
		8191: "41 ff 3f",
		8192: "41 80 c0 00",
	} {
		expectBytes(t, newI32Const(value), parseHex(t, expected))
	}
}
