package spirv

import (
	"encoding/binary"
	"slices"
)

// InstructionList is a module as a plain list of instructions, which can be edited and written back.
type InstructionList struct {
	Instructions []Instruction
	header       [headerWords]uint32
}

// The words of the header.
const (
	versionWord = 1
	boundWord   = 3 // All IDs are less than this word.
)

// List splits a module into its instructions, and leaves out the OpLine instructions. Parse must have accepted the module.
func List(data []byte) *InstructionList {
	words := make([]uint32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, words)
	l := &InstructionList{header: [headerWords]uint32(words)}
	for rest := words[headerWords:]; len(rest) > 0; {
		count := rest[0] >> 16
		if op := Op(rest[0] & 0xffff); op != OpLine {
			l.Instructions = append(l.Instructions, Instruction{Op: op, Words: slices.Clip(rest[1:count])})
		}
		rest = rest[count:]
	}
	return l
}

// MinorVersion returns the 3 of SPIR-V 1.3.
func (l *InstructionList) MinorVersion() int { return int(l.header[versionWord] >> 8 & 0xff) }

// NewID returns an ID that the module does not use yet.
func (l *InstructionList) NewID() ID {
	id := l.header[boundWord]
	l.header[boundWord]++
	return id
}

// Bytes returns the module.
func (l *InstructionList) Bytes() []byte {
	words := slices.Clone(l.header[:])
	for _, in := range l.Instructions {
		words = append(words, uint32(1+len(in.Words))<<16|uint32(in.Op))
		words = append(words, in.Words...)
	}
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}
