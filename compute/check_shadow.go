package compute

import (
	"math/bits"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// The shadow cells of a checked launch are one buffer:
//
//	a cell that is not used | cells of global buffers | maps of written pixels | cells of each work-group in a batch
//
// A work-group's cells hold its votes and the shadow of its local memory. There may not be room for those of all work-groups,
// so the launch is split into batches that use the same cells in turn.

// The most memory that the work-groups of one batch take. On a CPU it is small enough to stay in the caches.
const (
	maxGroupBytesOnGPU = 32 << 20
	maxGroupBytesOnCPU = 16 << 20
)

// granuleSizes holds, by object, the bytes that one shadow cell stands for. An object that is missing has no shadow. A run shows
// which granules the kernel needs, and they are kept for the frames that follow.
type granuleSizes map[int]int

// shadowLayout is the layout of the cells for one run.
type shadowLayout struct {
	cells       int
	maps        map[int]int // by argument, the first cell of its map of written pixels
	batches     []launchBatch
	withoutRoom []int // the objects whose shadow does not fit on the device
}

// launchBatch is a part of a launch.
type launchBatch struct{ offset, global [3]int }

// firstGranules guesses that each output and all local memory is used element by element.
func firstGranules(table *instrument.Table, step *plan.Step) granuleSizes {
	const largest = 16
	g := granuleSizes{}
	kernel := table.Kernels[step.Kernel]
	for _, objects := range [][]int{kernel.Arguments, kernel.Locals} {
		for _, index := range objects {
			object := table.Objects[index]
			if object.Space == clc.Local || object.Space == clc.Global && step.Args[object.Param].Uninitialized {
				g[index] = 1 << bits.TrailingZeros(uint(object.Element|largest))
			}
		}
	}
	return g
}

// refine takes over the granules that a run has asked for, and reports whether any is new.
func (g granuleSizes) refine(table *instrument.Table, report instrument.Report) (changed bool) {
	for object := range table.Objects {
		if wanted := report.WantedGranule(object); wanted > 0 && (g[object] == 0 || wanted < g[object]) {
			g[object] = wanted
			changed = true
		}
	}
	return changed
}

// layOutShadow places the cells for a launch, and writes their places into the report.
func (c *Context) layOutShadow(table *instrument.Table, report instrument.Report, g granuleSizes, step *plan.Step, memory []*Memory) shadowLayout {
	s := shadowLayout{cells: 1, maps: map[int]int{}}
	kernel := table.Kernels[step.Kernel]
	maxCells := min(c.Device.MaxBytes/2, c.Device.Memory/4) / instrument.CellBytes

	// Arguments that are the same buffer share their cells, at the finest granule that any of them needs.
	sharers := map[int][]int{}
	for _, object := range kernel.Arguments {
		if table.Objects[object].Space == clc.Global {
			arg := &step.Args[table.Objects[object].Param]
			sharers[arg.Index] = append(sharers[arg.Index], object)
		}
	}
	for _, object := range kernel.Arguments {
		param := table.Objects[object].Param
		arg := &step.Args[param]
		if arg.Source != plan.FromResource {
			continue
		}
		layout := memory[arg.Index].layout
		if arg.Uninitialized && table.Mode == instrument.Check {
			s.maps[param] = s.cells
			report.SetMap(object, s.cells, layout.Stride())
			s.cells += layout.Size.Pixels()/instrument.CellBytes + 1
		}

		objects := sharers[arg.Index]
		granule := g.finest(objects)
		if granule == 0 || object != objects[0] {
			continue
		}
		cells := layout.UsedBytes()/granule + 1
		if s.cells+cells > maxCells {
			s.withoutRoom = append(s.withoutRoom, object)
			continue
		}
		for _, sharer := range objects {
			report.SetShadow(sharer, s.cells, granule)
		}
		s.cells += cells
	}

	groupCells := layOutLocal(table, report, g, step)
	report.SetLaunch(launchSize(step), s.cells, groupCells)
	s.batches = []launchBatch{{global: launchSize(step)}}
	if groupCells > 0 {
		maxBytes := maxGroupBytesOnCPU
		if c.Device.GPU {
			maxBytes = min(maxGroupBytesOnGPU, c.Device.MaxBytes/4)
		}
		var groups int
		s.batches, groups = splitLaunch(step, max(maxBytes/instrument.CellBytes/groupCells, 1))
		s.cells += groups * groupCells
	}
	return s
}

func (g granuleSizes) finest(objects []int) (granule int) {
	for _, object := range objects {
		if granule == 0 || g[object] > 0 && g[object] < granule {
			granule = g[object]
		}
	}
	return granule
}

// layOutLocal places the cells of one work-group, and returns their number.
func layOutLocal(table *instrument.Table, report instrument.Report, g granuleSizes, step *plan.Step) (cells int) {
	kernel := table.Kernels[step.Kernel]
	cells = 1 // for the votes
	for _, objects := range [][]int{kernel.Arguments, kernel.Locals} {
		for _, index := range objects {
			object := table.Objects[index]
			if object.Space != clc.Local || g[index] == 0 {
				continue
			}
			if object.Param >= 0 {
				object.Bytes = step.Args[object.Param].Index
			}
			report.SetShadow(index, cells, g[index])
			cells += object.Bytes/g[index] + 1
		}
	}
	if cells == 1 && !kernel.Votes {
		return 0
	}
	return cells
}

// launchSize returns a step's global size, with 1 for each dimension that it lacks.
func launchSize(step *plan.Step) [3]int { return step.Global.Sides() }

// splitLaunch splits a launch into batches of at most maxGroups work-groups. It also returns the size of the largest batch.
func splitLaunch(step *plan.Step, maxGroups int) (batches []launchBatch, groups int) {
	global := launchSize(step)
	var size [3]int
	groups = 1
	for i, side := range step.Local.Sides() {
		side = max(side, 1)
		count := min(global[i]/side, maxGroups/groups)
		size[i] = count * side
		groups *= count
	}

	for z := 0; z < global[2]; z += size[2] {
		for y := 0; y < global[1]; y += size[1] {
			for x := 0; x < global[0]; x += size[0] {
				part := [3]int{min(size[0], global[0]-x), min(size[1], global[1]-y), min(size[2], global[2]-z)}
				batches = append(batches, launchBatch{offset: [3]int{x, y, z}, global: part})
			}
		}
	}
	return batches, groups
}
