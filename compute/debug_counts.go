package compute

import (
	"cmp"
	"slices"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/lang/instrument"
)

// This file turns the counts of each work-group into the counts and the divergence of each line.

// reserveGroupCounts lays out the counts of the work-groups. Where the driver chooses the groups, those of a GPU are assumed.
func (l *probeLaunch) reserveGroupCounts() {
	step := &l.snapshot.step
	group := step.Local.Sides()
	if group[0] == 0 {
		group = map[int][3]int{1: groups1D[0], 2: groups2D[0]}[step.Dims]
	}
	l.header.GroupWidth = uint32(group[0])
	l.header.GroupHeight = uint32(group[1])
	l.header.GroupsAt = l.reserveZeroed(len(l.groupSizes()) * l.groupWords())
}

func (l *probeLaunch) groupWords() int {
	return len(l.built.table.Debug.Steps) * instrument.GroupCountWords
}

// groupSizes returns the number of work-items in each group, row by row.
func (l *probeLaunch) groupSizes() (sizes []uint32) {
	h := &l.header
	for y := uint32(0); y < h.Height; y += h.GroupHeight {
		for x := uint32(0); x < h.Width; x += h.GroupWidth {
			sizes = append(sizes, min(h.GroupWidth, h.Width-x)*min(h.GroupHeight, h.Height-y))
		}
	}
	return sizes
}

func (l *probeLaunch) readLineCounts() ([]kerneldebug.LineCount, error) {
	info := l.built.table.Debug
	sizes := l.groupSizes()
	data, err := l.read(l.header.GroupsAt, len(sizes)*l.groupWords())
	if err != nil {
		return nil, err
	}
	counts := make([]uint64, len(info.Steps))
	turns := make([]uint64, len(info.Steps))
	for group, size := range sizes {
		for step := range info.Steps {
			at := group*l.groupWords() + step*instrument.GroupCountWords
			counts[step] += uint64(wordAt(data, at))
			turns[step] += uint64(wordAt(data, at+1)) * uint64(size)
		}
	}

	var lines []kerneldebug.LineCount
	var lineTurns []uint64
	for i, step := range info.Steps {
		if step.Kind != instrument.StatementStep || info.Functions[step.Function].Generated {
			continue
		}
		at := slices.IndexFunc(lines, func(line kerneldebug.LineCount) bool {
			return line.Line == step.Position.Line && line.Path == step.Position.Path
		})
		if at < 0 {
			at = len(lines)
			lines = append(lines, kerneldebug.LineCount{Path: step.Position.Path, Line: step.Position.Line})
			lineTurns = append(lineTurns, 0)
		}
		lines[at].Count += counts[i]
		lineTurns[at] += turns[i]
		if lineTurns[at] > 0 {
			lines[at].Idle = 1 - float64(lines[at].Count)/float64(lineTurns[at])
		}
	}
	slices.SortFunc(lines, func(a, b kerneldebug.LineCount) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.Line-b.Line) })
	return lines, nil
}
