// Package graphlayout arranges the boxes of a graph in columns, from left to right.
//
// It is a layered layout. A wire that skips columns gets a lane in each of them, so that it passes between the boxes and
// never behind one. A few sweeps then move each box and lane towards its neighbours, which removes most crossings.
package graphlayout

import (
	"cmp"
	"slices"
)

const (
	sweeps = 4
	// laneWeight is how hard a lane pushes a box aside. It is small, so that a chain of boxes stays straight.
	laneWeight = 0.02
)

// Point is a position or a size.
type Point struct{ X, Y float32 }

// Pin is one end of a wire.
type Pin struct {
	Box int
	Y   float32 // The distance from the top of the box.
}

// Wire joins two boxes. It is ignored unless it leads to a box with a higher index.
type Wire struct{ From, To Pin }

// Layout is the result of Arrange.
type Layout struct {
	Positions []Point   // The top left corner of each box.
	Waypoints [][]Point // For each wire, the points at which it enters and leaves each lane.
}

// columnItem is a box or a lane.
type columnItem struct {
	size     Point
	position Point
	weight   float32
	wantedY  float32
	before   []columnLink
	after    []columnLink
}

// columnLink leads to an item of a neighbouring column. The wire between the two is level if this item lies offset below that item.
type columnLink struct {
	other  *columnItem
	offset float32
}

// laneKey identifies a lane. All wires from one pin share their lanes.
type laneKey struct {
	from   Pin
	column int
}

// Arrange lays out boxes of those sizes, with at least the gap between any two.
func Arrange(sizes []Point, wires []Wire, gap Point) Layout {
	columnOf := assignColumns(len(sizes), wires)
	columns := make([][]*columnItem, len(sizes))
	boxes := make([]*columnItem, len(sizes))
	for i, size := range sizes {
		boxes[i] = &columnItem{size: size, weight: 1}
		columns[columnOf[i]] = append(columns[columnOf[i]], boxes[i])
	}

	lanes := map[laneKey]*columnItem{}
	lanesOfWires := make([][]*columnItem, len(wires))
	for i, wire := range wires {
		if wire.From.Box >= wire.To.Box {
			continue
		}
		last := boxes[wire.From.Box]
		lastY := wire.From.Y
		for column := columnOf[wire.From.Box] + 1; column < columnOf[wire.To.Box]; column++ {
			key := laneKey{wire.From, column}
			if lanes[key] == nil {
				lanes[key] = &columnItem{weight: laneWeight}
				columns[column] = append(columns[column], lanes[key])
				join(last, lanes[key], lastY)
			}
			last = lanes[key]
			lastY = 0
			lanesOfWires[i] = append(lanesOfWires[i], last)
		}
		join(last, boxes[wire.To.Box], lastY-wire.To.Y)
	}

	placeColumns(columns, gap)
	layout := Layout{Waypoints: make([][]Point, len(wires))}
	for _, box := range boxes {
		layout.Positions = append(layout.Positions, box.position)
	}
	for i, wireLanes := range lanesOfWires {
		for _, lane := range wireLanes {
			layout.Waypoints[i] = append(layout.Waypoints[i], lane.position, Point{lane.position.X + lane.size.X, lane.position.Y})
		}
	}
	return layout
}

func join(left, right *columnItem, offset float32) {
	left.after = append(left.after, columnLink{right, -offset})
	right.before = append(right.before, columnLink{left, offset})
}

// assignColumns puts each box to the right of all boxes that it reads. A box that reads none goes just before its first reader.
func assignColumns(count int, wires []Wire) []int {
	sources := make([][]int, count)
	readers := make([][]int, count)
	for _, wire := range wires {
		if from, to := wire.From.Box, wire.To.Box; from < to {
			sources[to] = append(sources[to], from)
			readers[from] = append(readers[from], to)
		}
	}

	columnOf := make([]int, count)
	for box := range count {
		for _, source := range sources[box] {
			columnOf[box] = max(columnOf[box], columnOf[source]+1)
		}
	}
	for box := range count {
		if len(sources[box]) == 0 && len(readers[box]) > 0 {
			first := slices.MinFunc(readers[box], func(a, b int) int { return columnOf[a] - columnOf[b] })
			columnOf[box] = columnOf[first] - 1
		}
	}
	return columnOf
}

func placeColumns(columns [][]*columnItem, gap Point) {
	var x float32
	for _, column := range columns {
		var width float32
		for _, it := range column {
			width = max(width, it.size.X)
		}
		for _, it := range column {
			it.position.X = x
			it.size.X = width
		}
		x += width + gap.X
	}

	sweepRight := func() {
		for _, column := range columns {
			alignColumn(column, gap.Y, func(it *columnItem) []columnLink { return it.before })
		}
	}
	for range sweeps {
		sweepRight()
		for _, column := range slices.Backward(columns) {
			alignColumn(column, gap.Y, func(it *columnItem) []columnLink { return it.after })
		}
	}
	sweepRight()
}

// alignColumn moves each item of a column to the mean height of its neighbours on one side, as far as there is room.
func alignColumn(column []*columnItem, gap float32, linksOf func(*columnItem) []columnLink) {
	for _, it := range column {
		it.wantedY = it.position.Y
		if links := linksOf(it); len(links) > 0 {
			var sum float32
			for _, l := range links {
				sum += l.other.position.Y + l.offset
			}
			it.wantedY = sum / float32(len(links))
		}
	}
	slices.SortStableFunc(column, func(a, b *columnItem) int { return cmp.Compare(a.wantedY+a.size.Y/2, b.wantedY+b.size.Y/2) })

	// Items that would overlap are merged into a stack, which lies where its items want it on average.
	var stacks []itemStack
	for _, it := range column {
		next := itemStack{items: []*columnItem{it}, top: it.wantedY, height: it.size.Y + gap, weight: it.weight}
		for last := len(stacks) - 1; last >= 0 && stacks[last].top+stacks[last].height > next.top; last-- {
			next = stacks[last].above(next)
			stacks = stacks[:last]
		}
		stacks = append(stacks, next)
	}
	for _, s := range stacks {
		y := s.top
		for _, it := range s.items {
			it.position.Y = y
			y += it.size.Y + gap
		}
	}
}

// itemStack holds neighbouring items of a column that have only the least gap between them.
type itemStack struct {
	items               []*columnItem
	top, height, weight float32
}

func (s itemStack) above(lower itemStack) itemStack {
	weight := s.weight + lower.weight
	top := (s.weight*s.top + lower.weight*(lower.top-s.height)) / weight
	return itemStack{items: append(s.items, lower.items...), top: top, height: s.height + lower.height, weight: weight}
}
