package instrument

import (
	"encoding/binary"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
)

// A record has a head and a tail of RecordWords words each. Entries go into the head until it is full or holds MaxHeadSteps steps.
// The rest go into the tail, which is a ring, so that it keeps the last of them. Every event also has a count of all its entries.
//
// An entry is its data, padded to whole words, and then five words: the event, A, the two halves of B, and the length of the
// data. So both parts are read from their ends.
const (
	RecordWords  = 1 << 21
	MaxHeadSteps = 10000
	// MaxEntryBytes is how much of one variable, or of one buffer in local memory, an entry holds.
	MaxEntryBytes = 64 << 10

	trailerWords = 5
)

// The marks of a record. The host uses them to record the steps around these moments too, if those lie between head and tail.
const (
	faultMark = iota // A guard has stopped an access.
	pixelMark        // The work-item has written DebugHeader.FirstPixel.
	// FirstWatchMark is followed by one mark for each further watch. It is set when a watch that is an integer or a bool is true.
	FirstWatchMark
)

// EventKind says what an event is, and what its entries hold.
type EventKind uint8

// The kinds of event.
const (
	FaultEvent   EventKind = iota // A guard has stopped an access. A is the site, and the data is the guard's record.
	LocalEvent                    // A barrier has been passed. A is an object in local memory, and the data is all of it.
	StepEvent                     // B is the call path.
	RoundEvent                    // A round of the loop Index starts. A is its number.
	DeclareEvent                  // A is a variable, B its address if it is addressable, and the data is its value, if it has one.
	WriteEvent                    // A is an object, B an offset, and the data is the value. There is no data if that is not known.
	ReadEvent                     // It is like a WriteEvent, but only for shared memory and for variables that start unset.
	ImageRead                     // A is an image, B the sampler's flags or NoSampler, and the data is an ImageAccess.
	ImageWrite                    // A is an image, and the data is an ImageAccess followed by the colour.
	ReturnEvent                   // The data is the value that a function returns.
	WatchEvent                    // The data is the value of the watch Index. A is not 0 if the watch has read out of bounds.
)

// NoSampler is the B of an ImageRead that has no sampler.
const NoSampler = 1 << 32

// ImageAccess is the coordinates of an access to an image, and the image's size.
type ImageAccess struct {
	At   [4]float32
	Size [4]int32
}

// RecordEvent is a place in the rewritten program that adds entries to the record.
type RecordEvent struct {
	Kind EventKind
	// Step is the step that the event is, or is a part of.
	Step int
	// Type is the type of the data. For an access, Bytes and Space describe the memory, and Object is set if it is always the same.
	Type   *DataType
	Bytes  int
	Space  clc.Space
	Object int
	// Lanes lists the components of a vector that the data goes to, if it does not go to all in order.
	Lanes []int
	// Updates marks an atomic function whose result depends on what the memory holds.
	Updates bool
	Index   int
	// Ahead marks a watch that belongs to the step after it, and not to the step before it.
	Ahead bool
}

// RecordEntry is one occurrence of an event.
type RecordEntry struct {
	Event int
	A     uint32
	B     uint64
	Data  []byte
}

// Entries returns the entries of a head or of a tail, in order. It leaves out the remains of an entry at the start, and stops at
// an entry that a stray write of the kernel's has damaged.
func (d *DebugInfo) Entries(part []byte) (entries []RecordEntry) {
	order := binary.NativeEndian
	for len(part) >= 4*trailerWords {
		trailer := part[len(part)-4*trailerWords:]
		bytes := int(order.Uint32(trailer[16:]))
		start := len(part) - len(trailer) - (bytes+3)/4*4
		event := int(order.Uint32(trailer))
		if start < 0 || event >= len(d.Events) {
			break
		}
		b := uint64(order.Uint32(trailer[8:])) | uint64(order.Uint32(trailer[12:]))<<32
		entries = append(entries, RecordEntry{Event: event, A: order.Uint32(trailer[4:]), B: b, Data: part[start : start+bytes]})
		part = part[:start]
	}
	slices.Reverse(entries)
	return entries
}

// CountSteps returns how many of the entries are steps.
func (d *DebugInfo) CountSteps(entries []RecordEntry) (count int) {
	for _, entry := range entries {
		if d.Events[entry.Event].Kind == StepEvent {
			count++
		}
	}
	return count
}

// recordRuntime writes the record. Only one work-item does that, so it needs no atomics. The others pass a null header, because a
// branch around each call would make a GPU's compiler several times slower, and would keep it from fusing arithmetic as usual.
const recordRuntime = `
#define _KS_DEFINE_EMIT(name, space) \
static __attribute__((noinline)) void name(__global _ks_header *header, uint event, bool is_step, uint a, ulong b, space const uchar *data, uint bytes) { \
    if (!header || header->steps > header->last_step) return; \
    header->steps += is_step; \
    if (header->steps > header->last_step) return; \
    bytes = min(bytes, _KS_MAX_ENTRY_BYTES); \
    uint words = (bytes + 3) / 4 + 5; \
    _KS_WORDS(header, counts_at)[event]++; \
    header->head_steps += is_step && !header->in_tail; \
    if (header->head_steps > _KS_MAX_HEAD_STEPS || header->head_words + words > _KS_RECORD_WORDS) header->in_tail = true; \
    __global uint *part = _KS_WORDS(header, head_at) + (header->in_tail ? _KS_RECORD_WORDS : 0); \
    uint at = header->in_tail ? header->tail_end : header->head_words; \
    _Pragma("nounroll") for (uint i = 0; i < bytes; i++) ((__global uchar *)part)[(4 * at + i) % (4 * _KS_RECORD_WORDS)] = data[i]; \
    at += words; \
    part[(at - 5) % _KS_RECORD_WORDS] = event; \
    part[(at - 4) % _KS_RECORD_WORDS] = a; \
    part[(at - 3) % _KS_RECORD_WORDS] = (uint)b; \
    part[(at - 2) % _KS_RECORD_WORDS] = (uint)(b >> 32); \
    part[(at - 1) % _KS_RECORD_WORDS] = bytes; \
    if (!header->in_tail) { \
        header->head_words = at; \
        return; \
    } \
    header->tail_end = at % _KS_RECORD_WORDS; \
    header->wrapped |= at >= _KS_RECORD_WORDS; \
}
_KS_DEFINE_EMIT(_ks_emit_private, )
_KS_DEFINE_EMIT(_ks_emit_local, __local)

#define _KS_RECORD (_ks->debug.live ? _ks->debug.header : (__global _ks_header *)0)
#define _KS_EMIT(event, a, b, data, bytes) _ks_emit_private(_KS_RECORD, event, false, a, b, (const uchar *)(data), bytes)
#define _KS_STEP(event) _ks_emit_private(_KS_RECORD, event, true, 0, _ks_path, 0, 0)

// The first two events are always a FaultEvent and a LocalEvent.
_KS_INLINE void _ks_record_fault(_ks_state *_ks, uint site, ulong2 details) {
    _ks->debug.missed = true;
    _ks_mark(_ks, _KS_FAULT_MARK);
    _KS_EMIT(0, site, 0, &details, sizeof details);
}

_KS_INLINE void _ks_record_local_memory(_ks_state *_ks) {
#if _KS_KNOWN
    _Pragma("nounroll") for (int i = 0; i < _ks->count && _ks->debug.live; i++)
        if (_ks->spaces[i] == _KS_LOCAL)
            _ks_emit_local(_ks->debug.header, 1, false, _ks->known[i].object, _ks->known[i].size, (__local const uchar *)_ks->known[i].base, _ks->known[i].size);
#endif
}

// Returns a pointer in the form that PointerParts takes apart.
_KS_INLINE ulong _ks_pointer(_ks_region r, ulong address) {
    return address == 0 && r.base != 0 ? 0 : (ulong)r.object << 48 | (address - r.base) & 0xffffffffffff;
}
`
