package compute

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/replay"
)

// noItem stands for no work-item, and for no pixel.
const noItem = -1

func noWorkItem(format string, args ...any) error {
	return kerneldebug.NoWorkItemError(fmt.Sprintf(format, args...))
}

// trace records one work-item. Only that work-item's group runs, or the work-item alone if it cannot tell the difference.
func (d *Debugger) trace(s *snapshot, request kerneldebug.TraceRequest) (*replay.Record, error) {
	item, err := itemOf(&s.step, request.Item)
	if err != nil {
		return nil, err
	}
	b, err := d.build(s, forTrace, request.Watches...)
	if err != nil {
		return nil, err
	}
	if request.Item.Kind == kerneldebug.ByPixel {
		return d.tracePixel(s, b, request.Item.X, request.Item.Y, item)
	}

	l, err := d.runTraced(s, b, item, noItem)
	if err != nil {
		return nil, err
	}
	return l.readRecord()
}

// itemOf returns the number of a work-item. For a pixel it is the work-item at that place in the launch, or noItem.
func itemOf(step *plan.Step, named kerneldebug.WorkItem) (int, error) {
	size := launchSize(step)
	x := named.X
	y := named.Y
	switch named.Kind {
	case kerneldebug.ByIndex:
		if x < 0 || x >= size[0]*size[1] {
			return 0, noWorkItem("there is no work-item %d; %s has the work-items 0 to %d", x, step.Kernel, size[0]*size[1]-1)
		}
		return x, nil
	case kerneldebug.ByID:
		if x < 0 || y < 0 || x >= size[0] || y >= size[1] {
			return 0, noWorkItem("there is no work-item (%d, %d); the launch of %s is %dx%d", x, y, step.Kernel, size[0], size[1])
		}
		return y*size[0] + x, nil
	default:
	}

	if x < 0 || y < 0 || x >= step.Domain.W || y >= step.Domain.H {
		return 0, noWorkItem("the pixel (%d, %d) is outside the picture of %s, which is %v; pixels count from (0, 0) at the top left", x, y, step.Kernel, step.Domain)
	}
	if item, covered := pixelMapOf(step).itemOf(x, y); covered {
		return item, nil
	}
	return noItem, nil
}

// tracePixel records the work-item that writes a pixel. That is nearly always the guess, so the whole launch runs only if it is not.
func (d *Debugger) tracePixel(s *snapshot, b *debugBuild, x, y, guess int) (*replay.Record, error) {
	index := y*s.step.Domain.W + x
	var record *replay.Record
	if guess != noItem {
		l, err := d.runTraced(s, b, guess, index)
		if err != nil {
			return nil, err
		}
		writer, err := l.readWriter()
		if err != nil {
			return nil, err
		}
		record, err = l.readRecord()
		if err != nil || writer == guess || l.header.Pixels == 0 || l.outcome.CutShort != 0 {
			return record, err
		}
	}

	writer, err := d.findWriter(s, b, index)
	switch {
	case err != nil:
		return nil, err
	case writer == noItem && record == nil:
		size := launchSize(&s.step)
		return nil, noWorkItem("no work-item of %s writes the pixel (%d, %d), and its launch of %dx%d does not reach there", s.step.Kernel, x, y, size[0], size[1])
	case writer == noItem:
		record.Notes = append(record.Notes, fmt.Sprintf("no work-item writes the pixel (%d, %d), so this is the work-item at its place in the launch", x, y))
		return record, nil
	}
	l, err := d.runTraced(s, b, writer, noItem)
	if err != nil {
		return nil, err
	}
	return l.readRecord()
}

// newTraceLaunch returns a whole launch that records no work-item, and notes who writes a pixel unless that is noItem.
func (d *Debugger) newTraceLaunch(s *snapshot, b *debugBuild, pixelIndex int) (*debugLaunch, error) {
	l, err := d.newLaunch(s, b)
	if err != nil {
		return nil, err
	}
	if pixelIndex != noItem {
		l.watchWriters(pixelIndex, 1)
	}
	l.header.TracedX = math.MaxUint32
	l.header.CountsAt = l.reserveZeroed(len(b.table.Debug.Events))
	l.header.HeadAt = l.reserve(2 * instrument.RecordWords)
	return l, nil
}

func (d *Debugger) findWriter(s *snapshot, b *debugBuild, pixelIndex int) (int, error) {
	l, err := d.newTraceLaunch(s, b, pixelIndex)
	if err == nil {
		err = l.runWhole()
	}
	if err != nil {
		return noItem, err
	}
	return l.readWriter()
}

func (l *debugLaunch) readWriter() (int, error) {
	writers, err := l.read(l.header.WritersAt, int(l.header.Pixels))
	if err != nil || writers == nil {
		return noItem, err
	}
	return int(wordAt(writers, 0)) - 1, nil
}

func (d *Debugger) runTraced(s *snapshot, b *debugBuild, item, pixelIndex int) (*debugLaunch, error) {
	l, err := d.newTraceLaunch(s, b, pixelIndex)
	if err != nil {
		return nil, err
	}
	id := [2]int{item % int(l.header.Width), item / int(l.header.Width)}
	l.header.TracedX = uint32(id[0])
	l.header.TracedY = uint32(id[1])

	if !s.needsGroup() {
		l.local = [2]int{1, 1}
	}
	if l.local[0] > 0 { // Otherwise the driver chooses the groups, and would choose others for a part of the launch.
		group := [2]int{l.local[0], max(l.local[1], 1)}
		l.part = launchBatch{offset: [2]int{id[0] / group[0] * group[0], id[1] / group[1] * group[1]}, global: group}
	}
	return l, l.runLimited(firstLimitOfItem, roundsPerGroupRound)
}

func (l *debugLaunch) readRecord() (*replay.Record, error) {
	h := &l.outcome
	step := &l.snapshot.step
	record := &replay.Record{
		Table: l.built.table, Kernel: step.Kernel, WatchProblems: l.built.watchProblems, Pictures: l.snapshot.pictures(),
		Unfinished: h.CutShort&instrument.SomeItemCut != 0,
		Item:       [2]int{int(l.header.TracedX), int(l.header.TracedY)},
		Index:      int(l.header.TracedY)*int(l.header.Width) + int(l.header.TracedX),
	}
	switch {
	case h.CutShort&instrument.TracedItemCut != 0:
		record.Notes = []string{"a loop seems endless, so the work-item was stopped there; the last steps are those before the stop"}
	case h.CutShort != 0:
		record.Notes = []string{"another work-item of the group was stopped in a loop that seems endless, so what it shares with this one may be wrong"}
	}

	tailAt := l.header.HeadAt + instrument.RecordWords
	tailEnd := h.TailEnd % instrument.RecordWords
	olderWords := 0
	if h.Wrapped != 0 {
		olderWords = instrument.RecordWords - int(tailEnd)
	}
	counts, countsErr := l.read(l.header.CountsAt, len(l.built.table.Debug.Events))
	head, headErr := l.read(l.header.HeadAt, int(min(h.HeadWords, instrument.RecordWords)))
	older, olderErr := l.read(tailAt+tailEnd, olderWords)
	newer, newerErr := l.read(tailAt, int(tailEnd))
	record.Head = head
	record.Tail = slices.Concat(older, newer)
	for event := range len(counts) / 4 {
		record.Counts = append(record.Counts, wordAt(counts, event))
	}
	return record, cmp.Or(countsErr, headErr, olderErr, newerErr)
}

// pictures describes the arguments that are pictures, by their indices.
func (s *snapshot) pictures() map[int]replay.Picture {
	pictures := map[int]replay.Picture{}
	for i := range s.step.Args {
		if s.step.Args[i].Source != plan.FromResource {
			continue
		}
		layout := s.layoutOf(&s.step.Args[i])
		if layout.Format != (pixel.Format{}) && layout.Storage != plan.Cube {
			pictures[i] = replay.Picture{Size: layout.Size, Border: layout.Border, PixelBytes: layout.Stride()}
		}
	}
	return pictures
}
