package compute

import (
	"cmp"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/instrument"
	"example.com/kernelscope/internal/lang/replay"
)

// This file reads the record of a traced launch.

// A long record gets up to maxMiddleParts further parts, each of which ends stepsAfterMark steps after one of its marks.
const (
	maxMiddleParts = 4
	stepsAfterMark = 1000
)

func (l *debugLaunch) markCount() int { return instrument.FirstWatchMark + len(l.built.watchProblems) }

// readRecord returns the record of the last run. It runs the launch again for the parts that lie between head and tail.
func (l *debugLaunch) readRecord() (*replay.Record, error) {
	h := l.outcome
	record := &replay.Record{
		Table: l.built.table, Kernel: l.snapshot.step.Kernel, WatchProblems: l.built.watchProblems, Pictures: l.snapshot.pictures(),
		Unfinished: h.CutShort&instrument.SomeItemCut != 0,
		Item:       [2]int{int(l.header.TracedX), int(l.header.TracedY)},
		Index:      int(l.header.TracedY)*int(l.header.Width) + int(l.header.TracedX),
	}
	if record.Unfinished {
		record.RoundLimit = int(l.header.RoundLimit)
	}
	switch {
	case record.Unfinished && l.snapshot.ended:
		record.Notes = []string{"the kernel ends, but its loops take too long to record, so they were stopped; the last steps are those before the stop"}
	case h.CutShort&instrument.TracedItemCut != 0:
		record.Notes = []string{"a loop seems endless, so the work-item was stopped there; the last steps are those before the stop"}
	case record.Unfinished:
		record.Notes = []string{"another work-item of the group was stopped in a loop that seems endless, so what it shares with this one may be wrong"}
	}

	head, headErr := l.read(l.header.HeadAt, int(min(h.HeadWords, instrument.RecordWords)))
	last, tailErr := l.readTail()
	marks, marksErr := l.marksInGap(last)
	if err := cmp.Or(headErr, tailErr, marksErr); err != nil {
		return nil, err
	}
	record.Head = head
	for _, mark := range marks {
		middle, err := l.recordUpTo(mark + stepsAfterMark)
		if err != nil {
			return nil, err
		}
		record.Tails = append(record.Tails, middle)
	}
	record.Tails = append(record.Tails, last)
	return record, nil
}

func (l *debugLaunch) readTail() (tail replay.RecordTail, err error) {
	tailAt := l.header.HeadAt + instrument.RecordWords
	tailEnd := l.outcome.TailEnd % instrument.RecordWords
	olderWords := 0
	if l.outcome.Wrapped != 0 {
		olderWords = instrument.RecordWords - int(tailEnd)
	}
	counts, countsErr := l.read(l.header.CountsAt, len(l.built.table.Debug.Events))
	older, olderErr := l.read(tailAt+tailEnd, olderWords)
	newer, newerErr := l.read(tailAt, int(tailEnd))

	tail.Entries = slices.Concat(older, newer)
	for event := range len(counts) / 4 {
		tail.Counts = append(tail.Counts, wordAt(counts, event))
	}
	return tail, cmp.Or(countsErr, olderErr, newerErr)
}

// marksInGap returns, in order, the marked steps of the last run that are in neither its head nor its tail.
func (l *debugLaunch) marksInGap(tail replay.RecordTail) (marks []uint32, err error) {
	h := &l.outcome
	if h.InTail == 0 {
		return nil, nil
	}
	words, err := l.read(l.header.MarksAt, l.markCount())
	if err != nil {
		return nil, err
	}
	info := l.built.table.Debug
	tailSteps := min(info.CountSteps(info.Entries(tail.Entries)), instrument.MaxHeadSteps)
	for i := range l.markCount() {
		// The mark of a watch is set just before its step.
		if mark := wordAt(words, i); mark+1 >= h.HeadSteps && int(mark)+tailSteps <= int(h.Steps) && mark > 0 {
			marks = append(marks, mark)
		}
	}
	slices.Sort(marks)
	return marks[:min(len(marks), maxMiddleParts)], nil
}

// recordUpTo runs the launch again, and returns the entries before a step.
func (l *debugLaunch) recordUpTo(step uint32) (replay.RecordTail, error) {
	shorter := *l
	shorter.header.LastStep = step
	roundLimit := l.header.RoundLimit
	if !l.snapshot.needsGroup() { // Each round is a step, so the work-item need not go on for longer.
		roundLimit = min(roundLimit, step)
	}
	if err := shorter.run(roundLimit, l.header.GroupRoundLimit); err != nil {
		return replay.RecordTail{}, err
	}
	return shorter.readTail()
}

// pictures describes the arguments that are pictures, by their indices.
func (s *snapshot) pictures() map[int]replay.PictureLayout {
	pictures := map[int]replay.PictureLayout{}
	for i := range s.step.Args {
		if s.step.Args[i].Source != plan.FromResource {
			continue
		}
		layout := s.layoutOf(&s.step.Args[i])
		if layout.Format != (pixel.Format{}) && !layout.Size.IsVolume() {
			pictures[i] = replay.PictureLayout{Size: layout.Size, Border: layout.Border, PixelBytes: layout.Stride()}
		}
	}
	return pictures
}
