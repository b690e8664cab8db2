package instrument

// DebugHeader is the start of the buffer that a debugger's build takes in place of shadow cells. The host fills it in. A field
// whose name ends in At is the place of an array in that buffer, counted in words of four bytes.
type DebugHeader struct {
	// Width and Height are the size of the whole launch, of which only a part may run.
	Width, Height uint32
	// RoundLimit ends all loops of a work-item once it has made that many rounds. GroupRoundLimit is for loops with a barrier.
	RoundLimit, GroupRoundLimit uint32
	// CutShort is set by the device, to a sum of the flags below.
	CutShort uint32

	// For each of Pixels pixels of the object Output, from FirstPixel on, the writers hold the number of the last work-item that
	// has written it, plus one. PixelBytes is for an output that is a buffer.
	Output, PixelBytes, FirstPixel, Pixels, WritersAt uint32

	// TracedX and TracedY are the global ID of the work-item that is recorded. The other fields are described in recordformat.go.
	TracedX, TracedY                                                 uint32
	CountsAt, HeadAt, HeadWords, HeadSteps, InTail, TailEnd, Wrapped uint32
	// Steps counts the work-item's steps, and the record ends after LastStep. Each of the marks is the step at which something has
	// first happened, or 0.
	Steps, LastStep, MarksAt uint32

	// Each work-item has a value, and the number of times that it has reached the marker. Round says which value is kept.
	ValuesAt, ReachedAt, Round uint32
	// Each work-group has the sum and the maximum of its work-items' counts, for each step.
	GroupsAt, GroupWidth, GroupHeight uint32
}

// The flags of DebugHeader.CutShort.
const (
	SomeItemCut = 1 << iota
	TracedItemCut
	CountOverflow // The sum of a work-group's counts has not fitted into 32 bits.
)

// debugTypes is DebugHeader in OpenCL C, and what a work-item keeps while it runs.
const debugTypes = `
typedef struct {
    uint width, height, round_limit, group_round_limit, cut_short;
    uint output, pixel_bytes, first_pixel, pixels, writers_at;
    uint traced_x, traced_y, counts_at, head_at, head_words, head_steps, in_tail, tail_end, wrapped, steps, last_step, marks_at;
    uint values_at, reached_at, round, groups_at, group_width, group_height;
} _ks_header;

typedef struct {
    __global _ks_header *header;
    uint item;  // the global ID, counted along the rows
    uint rounds, group_rounds, round_limit, group_round_limit;
    uint reached;
    bool cut;   // its loops have been ended, so what it does from here on means nothing
    bool live;  // what it does is recorded, probed or counted
    bool missed; // a guard has stopped an access
#if _KS_COUNTERS
    uint counts[_KS_COUNTERS];
#endif
} _ks_debug_state;
`
