package compute

import (
	"fmt"
	"math"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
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
		return d.tracePixel(s, b, request, item)
	}

	l, err := d.runTraced(s, b, item, noItem, request.RoundLimit)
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
func (d *Debugger) tracePixel(s *snapshot, b *debugBuild, request kerneldebug.TraceRequest, guess int) (*replay.Record, error) {
	x := request.Item.X
	y := request.Item.Y
	index := y*s.step.Domain.W + x
	var record *replay.Record
	if guess != noItem {
		l, err := d.runTraced(s, b, guess, index, request.RoundLimit)
		if err != nil {
			return nil, err
		}
		writer, err := l.readWriter()
		if err != nil {
			return nil, err
		}
		isFinal := writer == guess || l.header.Pixels == 0 || l.outcome.CutShort != 0
		record, err = l.readRecord()
		if err != nil || isFinal {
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
	l, err := d.runTraced(s, b, writer, index, request.RoundLimit)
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
	l.header.LastStep = math.MaxUint32
	l.header.MarksAt = l.reserveZeroed(l.markCount())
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

// runTraced records a work-item. roundLimit is as in kerneldebug.TraceRequest.
func (d *Debugger) runTraced(s *snapshot, b *debugBuild, item, pixelIndex, roundLimit int) (*debugLaunch, error) {
	l, err := d.newTraceLaunch(s, b, pixelIndex)
	if err != nil {
		return nil, err
	}
	id := [2]int{item % int(l.header.Width), item / int(l.header.Width)}
	l.header.TracedX = uint32(id[0])
	l.header.TracedY = uint32(id[1])

	if !s.needsGroup() {
		l.local = plan.Extent{1, 1}
	}
	if l.local[0] > 0 { // Otherwise the driver chooses the groups, and would choose others for a part of the launch.
		group := l.local.Sides()
		l.part = launchBatch{offset: [3]int{id[0] / group[0] * group[0], id[1] / group[1] * group[1]}, global: group}
	}
	if roundLimit > 0 {
		return l, l.run(uint32(roundLimit), uint32(roundLimit/roundsPerGroupRound))
	}
	return l, l.runLimited(firstLimitOfItem, roundsPerGroupRound)
}
