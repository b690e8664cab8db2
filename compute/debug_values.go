package compute

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/sys/child"
)

// valuesLaunch is a whole launch that has left a value for each work-item in the debugger's buffer. A pixel has the value of the
// work-item that has written it, or else of the work-item at its place in the launch.
type valuesLaunch struct {
	*debugLaunch
	pixels instrument.PixelMap
	stored *clc.Type
}

// evaluate runs a Probe or Count build over the whole launch.
func (d *Debugger) evaluate(s *snapshot, purpose debugPurpose, round int, expressions ...kerneldebug.Expression) (*valuesLaunch, error) {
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

	l := &valuesLaunch{debugLaunch: whole, pixels: pixelMap(&s.step), stored: instrument.StoredType(b.table.Debug.Value)}
	l.header.Round = uint32(round) // LastRound becomes instrument.LastRound.
	l.watchWriters(0, s.step.Domain.Pixels())
	l.header.ReachedAt = l.reserveZeroed(int(l.pixels.Items))
	if purpose == forCounts {
		l.reserveGroupCounts()
	}
	l.header.ValuesAt = l.reserve(l.valueWords())
	return l, l.runWhole()
}

func (l *valuesLaunch) valueWords() int { return (int(l.pixels.Items)*l.stored.Bytes + 3) / 4 }

// evaluateRequest runs a request, and returns its values without their Data, Reached and Rounds.
func (d *Debugger) evaluateRequest(s *snapshot, request kerneldebug.ValuesRequest) (l *valuesLaunch, values *kerneldebug.Values, err error) {
	if request.Kind == kerneldebug.StatementCounts {
		l, err = d.evaluate(s, forCounts, kerneldebug.LastRound)
	} else {
		l, err = d.evaluate(s, forProbe, request.Round, request.Expression)
	}
	if err != nil {
		return nil, nil, err
	}

	values = &kerneldebug.Values{Size: s.step.Domain, Scalar: l.stored.Scalar().Name, Components: l.stored.Len, Notes: l.notes()}
	if l.built.table.Debug.Value.Name == "bool" {
		values.Scalar = "bool"
	}
	if request.Kind == kerneldebug.StatementCounts {
		values.Lines, err = l.readLineCounts()
	}
	return l, values, err
}

func (l *valuesLaunch) notes() (notes []string) {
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
func (l *valuesLaunch) eachPixel(visit func(index, item int, times uint32)) error {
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
			item, covered = l.pixels.ItemOf(index%size.W, index/size.W)
		}
		if covered && wordAt(reached, item) > 0 {
			visit(index, item, wordAt(reached, item))
		}
	}
	return nil
}

func (d *Debugger) valuesOnHost(s *snapshot, request kerneldebug.ValuesRequest) (*kerneldebug.Values, error) {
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
		if l.header.Round == instrument.LastRound || times > l.header.Round {
			reached[index] = 1
			copy(values.Data[index*pixelBytes:(index+1)*pixelBytes], stored[item*l.stored.Bytes:])
		}
	})
}

func (d *Debugger) find(s *snapshot, condition kerneldebug.Expression) (*kerneldebug.Matches, error) {
	l, err := d.evaluate(s, forCondition, kerneldebug.LastRound, condition)
	if err != nil {
		return nil, err
	}
	size := s.step.Domain
	matches := &kerneldebug.Matches{Marks: kernelcheck.NewMarks(size), Notes: l.notes()}
	return matches, l.eachPixel(func(index, _ int, _ uint32) {
		if matches.Count == 0 {
			matches.First = image.Pt(index%size.W, index/size.W)
		}
		matches.Count++
		matches.Marks.Set(index)
	})
}

// Evaluate is like Answer for a probe or for counts, but leaves the values on the device for Draw.
func (d *Debugger) Evaluate(id kerneldebug.LaunchID, request kerneldebug.ValuesRequest, status *child.StatusPage) (*kerneldebug.Values, error) {
	s, err := d.begin(id, status)
	if err != nil {
		return nil, err
	}
	l, values, err := d.evaluateRequest(s, request)
	if err == nil {
		d.evaluated = l
	}
	return values, err
}

// Draw writes the values of the last Evaluate into an image of floats, as Values.Picture would, and returns their Rounds.
func (d *Debugger) Draw(picture *Memory) (rounds int, err error) {
	l := d.evaluated
	if l == nil {
		return 0, errors.New("there are no values to draw")
	}
	mem, err := picture.Handle()
	if err != nil {
		return 0, err
	}

	kernel := l.built.draw
	size := picture.layout.Size
	pixelMap, _ := binary.Append(nil, binary.NativeEndian, l.pixels)
	err = cmp.Or(
		kernel.SetMem(0, d.buffer.mem),
		kernel.SetMem(1, mem),
		kernel.SetBytes(2, pixelMap),
		kernel.SetBytes(3, binary.NativeEndian.AppendUint32(nil, pixel.NoValueBits)),
		d.context.Queue.Launch(kernel, 2, [2]int{size.W, size.H}, [2]int{}, nil),
		l.readOutcome(),
	)
	return int(l.outcome.MostRounds), err
}
