package compute

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/instrument"
)

// A launch that may be endless gets a limit on the rounds of each work-item's loops. If it runs into the limit, it runs again with
// a higher one, for as long as that promises to take no more than maxLimitedTime.
const (
	firstLimitOfItem   = 1 << 16
	firstLimitOfLaunch = 1 << 9
	limitGrowth        = 8
	highestLimit       = 1 << 28
	maxLimitedTime     = 3 * time.Second
	// roundsPerGroupRound is how many rounds a round with a barrier counts as in a record, which then has all of local memory.
	roundsPerGroupRound = 256
	noLimit             = math.MaxUint32
)

// debugLaunch is a launch of one of the debugger's builds, with the layout of the debugger's buffer.
type debugLaunch struct {
	*Debugger
	snapshot *snapshot
	built    *debugBuild
	header   instrument.DebugHeader
	// words is the size of the buffer, of which the first zeroedWords start as zeros.
	words, zeroedWords int
	// part is the part of the launch that runs, in work-groups of local.
	part  launchBatch
	local plan.Extent

	// These are the results of the last run.
	outcome instrument.DebugHeader
	report  instrument.Report
}

// newLaunch returns the whole launch of a snapshot, with a buffer that has only a header so far.
func (d *Debugger) newLaunch(s *snapshot, b *debugBuild) (*debugLaunch, error) {
	if s.step.Dims == 3 || s.step.Domain.IsVolume() {
		return nil, fmt.Errorf("%s: %s makes a volume or has a 3D launch, and the debugger follows only kernels that make pictures or geometry; "+
			"--check and printf work", s.step.Place, s.step.Kernel)
	}
	size := launchSize(&s.step)
	l := &debugLaunch{Debugger: d, snapshot: s, built: b, part: launchBatch{global: size}, local: s.step.Local}
	l.header = instrument.DebugHeader{Width: uint32(size[0]), Height: uint32(size[1]), Output: math.MaxUint32, PixelBytes: 1}
	l.reserveZeroed(binary.Size(l.header) / 4)

	if size[0]*size[1] >= math.MaxUint32 {
		return nil, fmt.Errorf("%s: the launch of %s is past the debugger's limit of 2^32 work-items", s.step.Place, s.step.Kernel)
	}
	if l.local.Items() > b.maxGroup {
		if s.needsGroup() {
			const message = "%s: in the debugger, the work-groups of %s may have only %d work-items, so give a smaller --local"
			return nil, fmt.Errorf(message, s.step.Place, s.step.Kernel, b.maxGroup)
		}
		l.local = plan.Extent{}
	}
	return l, nil
}

// needsGroup reports whether a work-item can tell that it runs without the rest of its work-group, or whether the driver
// would refuse such a launch.
func (s *snapshot) needsGroup() bool {
	return s.kernel.UsesLocalMemory || s.kernel.DependsOnWorkGroup || s.kernel.RequiredGroup[0] > 0
}

// reserve adds an array to the buffer, aligned for any type, and returns its place.
func (l *debugLaunch) reserve(words int) uint32 {
	const alignment = 32
	at := l.words
	l.words = (at + words + alignment - 1) / alignment * alignment
	return uint32(at)
}

// reserveZeroed is reserve for an array that starts as zeros. All such arrays must come first.
func (l *debugLaunch) reserveZeroed(words int) uint32 {
	at := l.reserve(words)
	l.zeroedWords = l.words
	return at
}

// watchWriters makes the launch note which work-items write some pixels of its output. It does nothing if there is no output.
func (l *debugLaunch) watchWriters(first, pixels int) {
	step := &l.snapshot.step
	table := l.built.table
	for _, object := range table.Kernels[step.Kernel].Arguments {
		arg := &step.Args[table.Objects[object].Param]
		if !arg.Written() || l.snapshot.layoutOf(arg).Size != step.Domain {
			continue
		}
		if l.header.Pixels == 0 || arg.Uninitialized {
			l.header.Output = uint32(object)
			l.header.PixelBytes = uint32(l.snapshot.layoutOf(arg).Stride())
			l.header.FirstPixel = uint32(first)
			l.header.Pixels = uint32(pixels)
		}
		if arg.Uninitialized {
			break
		}
	}
	l.header.WritersAt = l.reserveZeroed(int(l.header.Pixels))
}

// runWhole runs a launch of all work-items. It has no limit if the real launch has ended.
func (l *debugLaunch) runWhole() error {
	if l.snapshot.ended {
		return l.run(noLimit, noLimit)
	}
	return l.runLimited(firstLimitOfLaunch, 1)
}

// runLimited runs the launch with growing limits. A round of a loop with a barrier counts as groupRound rounds.
func (l *debugLaunch) runLimited(limit, groupRound uint32) error {
	for ; ; limit *= limitGrowth {
		mayCompile := !l.built.hasRun
		start := time.Now()
		if err := l.run(limit, limit/groupRound); err != nil {
			return err
		}
		wouldTakeLong := time.Since(start)*limitGrowth > maxLimitedTime
		if l.outcome.CutShort&instrument.SomeItemCut == 0 || limit >= highestLimit || wouldTakeLong && !mayCompile {
			return nil
		}
		if wouldTakeLong { // The time may have been the compiler's, so the same limit is tried again.
			limit /= limitGrowth
		}
	}
}

// run runs the launch once, from the snapshot's state, and waits for it.
func (l *debugLaunch) run(roundLimit, groupRoundLimit uint32) error {
	c := l.context
	r := l.runner
	l.header.RoundLimit = roundLimit
	l.header.GroupRoundLimit = groupRoundLimit
	header, _ := binary.Append(nil, binary.NativeEndian, l.header)
	l.report = l.built.table.NewReport()
	if err := l.prepareBuffers(header); err != nil {
		return err
	}
	memory, err := l.snapshot.freshMemory(c)
	if err != nil {
		return err
	}

	r.steps[0] = l.snapshot.step
	step := &r.steps[0]
	step.Local = l.local
	kernel := l.built.kernel
	own := len(step.Args)
	err = cmp.Or(
		r.prepareSamplers(step),
		r.setArgs(kernel, false, step, memory, &l.snapshot.values),
		kernel.SetMem(own, l.reportBuffer.mem),
		kernel.SetMem(own+1, l.buffer.mem),
		r.setRegionArgs(kernel, own+2, l.built.table, step, memory),
	)
	if err == nil {
		err = cmp.Or(r.enqueue(0, kernel, l.part), c.Queue.Finish())
		r.Status.SetClockRunning(false)
	}
	if err != nil {
		return fmt.Errorf("kernel %s: %w", step.Kernel, explainLaunch(step, err))
	}
	l.built.hasRun = true
	return l.readOutcome()
}

func (l *debugLaunch) prepareBuffers(header []byte) error {
	c := l.context
	if 4*l.words > min(c.Device.MaxBytes, 4*math.MaxUint32) {
		const message = "the debugger needs %d MiB for this, and the largest allocation on %s is %d MiB; use a smaller picture"
		return fmt.Errorf(message, l.words>>18, c.Device.Name, c.Device.MaxBytes>>20)
	}
	if err := cmp.Or(l.reportBuffer.zeroed(c, max(len(l.report.Bytes), 4)), l.buffer.reserve(c, 4*l.words)); err != nil {
		return err
	}
	return cmp.Or(l.buffer.zeroed(c, 4*l.zeroedWords), c.Queue.WriteBuffer(l.buffer.mem, header))
}

func (l *debugLaunch) readOutcome() error {
	header, err := l.read(0, binary.Size(l.outcome)/4)
	if err != nil {
		return err
	}
	if _, err := binary.Decode(header, binary.NativeEndian, &l.outcome); err != nil || len(l.report.Bytes) == 0 {
		return err
	}
	return l.context.Queue.ReadBuffer(l.reportBuffer.mem, l.report.Bytes)
}

// read returns some words of the debugger's buffer.
func (l *debugLaunch) read(at uint32, words int) ([]byte, error) {
	if words == 0 {
		return nil, nil
	}
	data := make([]byte, 4*words)
	return data, l.context.Queue.ReadBufferAt(l.buffer.mem, 4*int(at), data)
}

// wordAt returns a word of what read has returned.
func wordAt(data []byte, index int) uint32 { return binary.NativeEndian.Uint32(data[4*index:]) }
