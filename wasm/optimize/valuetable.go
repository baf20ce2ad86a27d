package main

import "encoding/binary"

// A valueTable maps each program counter (PC) of a function to a value, such as the size of its stack frame or the
// index of its stack map. The ranges are consecutive, and the first starts at PC 0. Nil means that there is no table.
type valueTable []valueRange

// A valueRange gives value to the PCs from the end of the previous range up to, but not including, endPC.
type valueRange struct{ value, endPC int }

// noValue is the runtime's result for a PC without a value. The encoding's first delta is relative to it.
const noValue = -1

// maxEndPC is the end of a range that covers the rest of any function.
const maxEndPC = 1 << pcBits

// decodeValueTable decodes the table that starts data: a series of varint pairs (signed value delta, PC delta).
// A value delta of 0 terminates it, except in the first pair.
func decodeValueTable(data []byte) valueTable {
	in := reader{data: data}
	var table valueTable
	current := valueRange{value: noValue}
	for {
		valueDelta, _ := binary.Varint(in.readInteger())
		if valueDelta == 0 && table != nil {
			return table
		}
		current.value += int(valueDelta)
		current.endPC += in.readUint()
		table = append(table, current)
	}
}

// encode is the inverse of decodeValueTable. Adjacent ranges must have different values.
func (t valueTable) encode() []byte {
	var data []byte
	previous := valueRange{value: noValue}
	for _, current := range t {
		data = binary.AppendVarint(data, int64(current.value-previous.value))
		data = appendUint(data, current.endPC-previous.endPC)
		previous = current
	}
	return append(data, 0)
}

// lookup returns the value for pc.
func (t valueTable) lookup(pc int) int {
	for _, r := range t {
		if pc < r.endPC {
			return r.value
		}
	}
	return noValue
}

// extend returns the table with value given to the PCs from its end up to endPC.
func (t valueTable) extend(value, endPC int) valueTable {
	if last := len(t) - 1; last >= 0 && t[last].value == value {
		t = t[:last]
	}
	return append(t, valueRange{value, endPC})
}
