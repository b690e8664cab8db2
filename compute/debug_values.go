package compute

import (
	"cmp"
	"fmt"
	"image"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// probeLaunch is a whole launch that has left a value for each work-item in the debugger's buffer. A pixel has the value of the
// work-item that has written it, or else of the work-item at its place in the launch.
type probeLaunch struct {
	*debugLaunch
	pixels pixelMap
	stored *clc.Type
	// mostRoundsAt is the word in which Draw finds the most times that any pixel has reached the marker.
	mostRoundsAt uint32
}

// evaluate runs a Probe or Count build over the whole launch.
func (d *Debugger) evaluate(s *snapshot, purpose debugBuildKind, round int, expressions ...kerneldebug.Expression) (*probeLaunch, error) {
	if round < kerneldebug.LastRound || round >= instrument.LastRound {
		return nil, fmt.Errorf("there is no round %d; rounds count from 0", round)
	}
	b, err := d.build(s, purpose, expressions...)
	if err != nil {
		return nil, err
	}
	whole, err := d.newLaunch(s, b)
	if err != nil {
		return nil, err
	}

	l := &probeLaunch{debugLaunch: whole, pixels: pixelMapOf(&s.step), stored: instrument.StoredType(b.table.Debug.Value)}
	l.header.Round = uint32(round) // LastRound becomes instrument.LastRound.
	l.watchWriters(0, s.step.Domain.Pixels())
	l.mostRoundsAt = l.reserveZeroed(1)
	l.header.ReachedAt = l.reserveZeroed(int(l.pixels.Items))
	if purpose == forCounts {
		l.reserveGroupCounts()
	}
	l.header.ValuesAt = l.reserve(l.valueWords())
	return l, l.runWhole()
}

func (l *probeLaunch) valueWords() int { return (int(l.pixels.Items)*l.stored.Bytes + 3) / 4 }

// leastRounds returns how often a work-item must have reached the marker to have a value.
func (l *probeLaunch) leastRounds() uint32 {
	if l.header.Round == instrument.LastRound {
		return 1
	}
	return l.header.Round + 1
}

// evaluateRequest runs a request, and returns its values without their Data, Reached and Rounds.
func (d *Debugger) evaluateRequest(s *snapshot, request kerneldebug.ValuesRequest) (l *probeLaunch, values *kerneldebug.PixelValues, err error) {
	if request.Kind == kerneldebug.StatementCounts {
		l, err = d.evaluate(s, forCounts, kerneldebug.LastRound)
	} else {
		l, err = d.evaluate(s, forProbe, request.Round, request.Expression)
	}
	if err != nil {
		return nil, nil, err
	}

	values = &kerneldebug.PixelValues{Size: s.step.Domain, Scalar: l.stored.Scalar().Name, Components: l.stored.Len, Notes: l.notes()}
	if l.built.table.Debug.Value.Name == "bool" {
		values.Scalar = "bool"
	}
	if request.Kind == kerneldebug.StatementCounts {
		values.Lines, err = l.readLineCounts()
	}
	return l, values, err
}

func (l *probeLaunch) notes() (notes []string) {
	if l.outcome.CutShort&instrument.SomeItemCut != 0 {
		notes = append(notes, fmt.Sprintf("some work-items were stopped after %d rounds of loops that seem endless", l.header.RoundLimit))
	}
	if l.outcome.CutShort&instrument.CountOverflow != 0 {
		notes = append(notes, "a work-group has run a statement more than 2^32 times, so the counts of lines are too low")
	}
	if hits := l.report.Hits(); len(hits) > 0 {
		const note = "%s: some work-item %s; such a read gives zero here, and such a write is dropped"
		notes = append(notes, fmt.Sprintf(note, hits[0].Site.Position.Place(), hits[0].Description()))
	}
	return notes
}

// eachPixel calls visit for each pixel whose work-item has reached the marker, with how often it has.
func (l *probeLaunch) eachPixel(visit func(index, item int, times uint32)) error {
	writers, writersErr := l.read(l.header.WritersAt, int(l.header.Pixels))
	reached, reachedErr := l.read(l.header.ReachedAt, int(l.pixels.Items))
	if err := cmp.Or(writersErr, reachedErr); err != nil {
		return err
	}

	size := l.snapshot.step.Domain
	for index := range size.Pixels() {
		item := noItem
		if writers != nil {
			item = int(wordAt(writers, index)) - 1
		}
		covered := item != noItem && item < int(l.pixels.Items)
		if !covered {
			item, covered = l.pixels.itemOf(index%size.W, index/size.W)
		}
		if covered && wordAt(reached, item) > 0 {
			visit(index, item, wordAt(reached, item))
		}
	}
	return nil
}

func (d *Debugger) valuesOnHost(s *snapshot, request kerneldebug.ValuesRequest) (*kerneldebug.PixelValues, error) {
	l, values, err := d.evaluateRequest(s, request)
	if err != nil {
		return nil, err
	}
	stored, err := l.read(l.header.ValuesAt, l.valueWords())
	if err != nil {
		return nil, err
	}

	pixelBytes := values.Components * values.ScalarBytes()
	values.Data = make([]byte, values.Size.Pixels()*pixelBytes)
	reached := make([]byte, values.Size.Pixels())
	if request.Kind == kerneldebug.ProbeValues {
		values.Reached = reached
	}
	return values, l.eachPixel(func(index, item int, times uint32) {
		values.Rounds = max(values.Rounds, int(times))
		if times >= l.leastRounds() {
			reached[index] = 1
			copy(values.Data[index*pixelBytes:(index+1)*pixelBytes], stored[item*l.stored.Bytes:])
		}
	})
}

func (d *Debugger) find(s *snapshot, condition kerneldebug.Expression) (*kerneldebug.MatchingPixels, error) {
	l, err := d.evaluate(s, forCondition, kerneldebug.LastRound, condition)
	if err != nil {
		return nil, err
	}
	size := s.step.Domain
	matches := &kerneldebug.MatchingPixels{Marks: kernelcheck.NewMarks(size), Notes: l.notes()}
	return matches, l.eachPixel(func(index, _ int, _ uint32) {
		if matches.Count == 0 {
			matches.First = image.Pt(index%size.W, index/size.W)
		}
		matches.Count++
		matches.Marks.Set(index)
	})
}
