package page

import (
	"bytes"
	"encoding/binary"
	"go/version"
	"strings"
)

// tableRelease is the release of Go whose function table the constants below describe. The runtime
// may change the table in any release without changing its magic number, and a wrong offset would
// erase what the garbage collector reads. To raise it, compare _func and pcHeader in package runtime.
const tableRelease = "go1.26"

// hasKnownTable reports whether dropLines may edit what a toolchain links, given its GOVERSION.
func hasKnownTable(goVersion string) bool {
	release, _, _ := strings.Cut(goVersion, " ")
	return version.Lang(release) == tableRelease
}

// These describe the runtime's function table.
const (
	// tableMagic begins the table, for WebAssembly.
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	// These are offsets in the table's header.
	headerFunctions, headerNames, headerValues, headerIndex, headerSize = 8, 32, 56, 64, 72
	// These are offsets in a function's record. Each but the name and the count is an offset in
	// the value tables, or 0 for none. The record ends with as many more as the count says.
	recordName, recordStack, recordFile, recordLine, recordCount, recordSize = 4, 16, 20, 24, 28, 44
)

// dropLines erases the file and line tables of some packages' functions from a program's
// memory. Nothing moves, and a stack trace still names those functions. It does nothing
// unless memory holds exactly one function table of the known format.
func dropLines(memory []byte, isDropped func(pkg string) bool) {
	if bytes.Count(memory, []byte(tableMagic)) != 1 {
		return
	}
	table := memory[bytes.Index(memory, []byte(tableMagic)):]
	word := func(in []byte, at int) int { return int(binary.LittleEndian.Uint32(in[at:])) }
	if len(table) < headerSize || word(table, headerNames) != headerSize || word(table, headerIndex) > len(table) {
		return
	}
	names, index := table[headerSize:], table[word(table, headerIndex):]
	values := table[word(table, headerValues):word(table, headerIndex)]

	// Functions share value tables, so only those that no function keeps are erased.
	kept := make([]byte, len(values))
	keep := func(from int) {
		if from != 0 {
			copy(kept[from:], values[from:from+valueTableSize(values[from:])])
		}
	}
	for i := range word(table, headerFunctions) {
		record := index[word(index, 8*i+4):]
		name, _, _ := bytes.Cut(names[word(record, recordName):], []byte{0})
		if isDropped(packageOf(string(name))) {
			clear(record[recordFile:recordCount])
		}
		for _, field := range []int{recordStack, recordFile, recordLine} {
			keep(word(record, field))
		}
		for extra := range word(record, recordCount) {
			keep(word(record, recordSize+4*extra))
		}
	}
	copy(values, kept)
}

// valueTableSize measures pairs of varints, which end at a zero that is not the first.
func valueTableSize(table []byte) (size int) {
	for size == 0 || table[size] != 0 {
		for range 2 {
			_, length := binary.Uvarint(table[size:])
			size += length
		}
	}
	return size + 1
}

// packageOf returns the import path in a function's name, such as "a.example/b.(*T[c/d.E]).F".
func packageOf(function string) string {
	function, _, _ = strings.Cut(function, "[")
	last := strings.LastIndexByte(function, '/') + 1
	name, _, _ := strings.Cut(function[last:], ".")
	return function[:last] + name
}
