// Command importmemory copies a wasm binary, and makes the copy import its memory as gojs.memory instead of defining
// it. That lets the Worker give the engine a memory of a fixed size (see ../src/engine.ts). Go's linker has no such
// option.
//
// Usage: importmemory INPUT OUTPUT
package main

import (
	"encoding/binary"
	"errors"
	"log"
	"os"
	"slices"
)

const (
	// headerBytes is the length of the magic number and the version.
	headerBytes     = 8
	importSectionID = 2
	memorySectionID = 5
	// memoryImportPrefix is the module name, the field name and the kind of the new import. Its limits follow.
	memoryImportPrefix = "\x04gojs\x06memory\x02"
)

type section struct {
	id      byte
	content []byte
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: importmemory INPUT OUTPUT")
	}
	input, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	output, err := importMemory(input)
	if err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
	if err := os.WriteFile(os.Args[2], output, 0o644); err != nil {
		log.Fatal(err)
	}
}

// importMemory returns module with its one memory moved from the memory section to the end of the import section.
// Memories have their own index space, so no index in the module changes.
func importMemory(module []byte) ([]byte, error) {
	sections, err := parseSections(module)
	if err != nil {
		return nil, err
	}
	importIndex := slices.IndexFunc(sections, func(s section) bool { return s.id == importSectionID })
	memoryIndex := slices.IndexFunc(sections, func(s section) bool { return s.id == memorySectionID })
	if importIndex < 0 || memoryIndex < 0 {
		return nil, errors.New("expected an import section and a memory section")
	}
	importCount, imports := splitVector(sections[importIndex].content)
	_, limits := splitVector(sections[memoryIndex].content)
	sections[importIndex].content = slices.Concat(binary.AppendUvarint(nil, importCount+1), imports, []byte(memoryImportPrefix), limits)

	output := slices.Clone(module[:headerBytes])
	for _, s := range slices.Delete(sections, memoryIndex, memoryIndex+1) {
		output = append(output, s.id)
		output = binary.AppendUvarint(output, uint64(len(s.content)))
		output = append(output, s.content...)
	}
	return output, nil
}

func parseSections(module []byte) ([]section, error) {
	var sections []section
	for offset := headerBytes; offset < len(module); {
		size, sizeBytes := binary.Uvarint(module[offset+1:])
		start := offset + 1 + sizeBytes
		if sizeBytes <= 0 || size > uint64(len(module)-start) {
			return nil, errors.New("a section is truncated")
		}
		end := start + int(size)
		sections = append(sections, section{module[offset], module[start:end]})
		offset = end
	}
	return sections, nil
}

// splitVector returns the element count of an encoded vector, and the bytes of its elements.
func splitVector(vector []byte) (count uint64, elements []byte) {
	count, countBytes := binary.Uvarint(vector)
	return count, vector[countBytes:]
}
